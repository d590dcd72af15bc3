"""A contract file to text."""

from .contract import Contract
from .files import SUFFIXES, read_contract

__all__ = ["SUFFIXES", "Contract", "read_contract"]
