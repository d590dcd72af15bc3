"""`doc._.parties`."""

from typing import NamedTuple

from spacy.tokens import Doc, Span

from .table import Entry, Table, Window, plain_text

NAMED = "PARTY"
# The head of a party whose legal name is blank or not given is its first alias.
UNNAMED = "UNNAMED_PARTY"
ALIAS = "ALIAS"


class _PartyTable(Table):
    def move(self, entry: Entry, window: Window) -> Entry | None:
        aliases = window.move(entry.parts[0])
        heads = window.move([entry.head]) or [alias._replace(label=UNNAMED) for alias in aliases]
        return Entry(heads[0], [aliases]) if heads else None


PARTIES = _PartyTable("parties", "party_aliases")


class Party(NamedTuple):
    """One side of a contract. `name` is None if its legal name is blank, redacted or not given."""

    name: Span | None
    aliases: list[Span]

    def __str__(self) -> str:
        return plain_text(self.aliases[0] if self.name is None else self.name)


def to_party(doc: Doc, entry: Entry) -> Party:
    name = entry.head.to_span(doc) if entry.head.label == NAMED else None
    return Party(name, [alias.to_span(doc) for alias in entry.parts[0]])


def get_parties(doc: Doc) -> list[Party]:
    return [to_party(doc, entry) for entry in PARTIES.read(doc)]


Doc.set_extension("parties", getter=get_parties, force=True)
