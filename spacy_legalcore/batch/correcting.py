"""`extract --corrections`. Workers hand over whole Docs, so only one process holds the files."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from spacy.lang.en import English
from spacy.tokens import DocBin
from spacy.vocab import create_vocab

from ..consequences import narrow_record
from ..corrections.aligning import find_corrections
from ..corrections.applying import apply_decisions
from ..corrections.file import ReviewedContract, read_corrections
from ..errors import FormatError, LegalCoreError
from ..records import Record, to_record
from .extractor import Failure, describe_failure
from .outputs import Extracted, render
from .pool import extract_files
from .settings import OutputFormat, Settings


class Corrections:
    """The contracts of some corrections files, and which of them a run has met."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._files = {path: read_corrections(path) for path in paths}
        self._contracts: dict[str, ReviewedContract] = {}
        self._applied: set[str] = set()
        for path, contracts in self._files.items():
            for key, contract in contracts.items():
                if self._contracts.setdefault(key, contract) != contract:
                    raise FormatError(
                        f"another file corrects {contract.title} too; "
                        "load both in the review page, and save them as one",
                        path,
                    )

    def extract_files(
        self, paths: Iterable[Path], settings: Settings, format: OutputFormat, jobs: int
    ) -> Generator[Extracted | Failure, None, None]:
        with closing(extract_files(paths, settings, OutputFormat.SPACY, jobs)) as results:
            for result in results:
                if isinstance(result, Failure):
                    yield result
                    continue
                try:
                    yield self._correct(result, format, settings)
                except LegalCoreError as error:
                    yield describe_failure(result.source, error)

    def unapplied(self) -> list[str]:
        """A message for each contract whose text the run did not meet."""
        return [
            f"{path}: not applied: none of the contracts has the text of {contract.title}"
            for path, contracts in self._files.items()
            for key, contract in contracts.items()
            if key not in self._applied
        ]

    @property
    def has_unused_file(self) -> bool:
        return any(self._applied.isdisjoint(contracts) for contracts in self._files.values())

    def _correct(self, result: Extracted, format: OutputFormat, settings: Settings) -> Extracted:
        # A vocab that was shared would keep every word of the archive.
        vocab = create_vocab("en", English.Defaults)
        (doc,) = DocBin().from_bytes(result.piece).get_docs(vocab)
        warnings = list(result.warnings)

        def record() -> Record:
            only = settings.duties_only
            whole = to_record(doc, result.source, result.model, duties_only=only, warnings=warnings)
            return narrow_record(whole, doc, settings.after, settings.on)

        uncorrected = ()
        if found := find_corrections(doc.text, self._contracts, result.source):
            if settings.after and format is OutputFormat.ICS:
                uncorrected = render(doc, record(), format).piece
            apply_decisions(doc, found.contract)
            self._applied.add(found.key)
            warnings += found.warnings
        corrected = render(doc, record(), format, found.contract if found else None, uncorrected)
        return corrected._replace(source_checksum=result.source_checksum)
