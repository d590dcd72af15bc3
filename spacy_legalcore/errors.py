"""The exceptions that the library raises for bad input."""

from os import PathLike


class LegalCoreError(ValueError):
    """Input that the library cannot use. The message says why."""


class FormatError(LegalCoreError):
    """A file that cannot be read or written as asked."""

    def __init__(
        self, message: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, path, line)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class AnnotationError(LegalCoreError):
    """Mentions, links or sections that are missing or contradict each other."""
