"""The names of the annotation formats."""

from enum import StrEnum


class Format(StrEnum):
    INLINE = "inline"
    BRAT = "brat"
    CONLL = "conll"
    MAVEN = "maven"
    OFFSETS = "offsets"
    SPACY = "spacy"
