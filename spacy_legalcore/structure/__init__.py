"""Contract text to the character offsets of its sections and sentences."""

from .outline import Section, Structure, find_structure

__all__ = ["Section", "Structure", "find_structure"]
