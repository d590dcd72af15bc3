"""Who acts in a passive clause: the one after "by", and never the one who receives."""

from .wording import MODALS, Row, Wording, is_adverb, word_set

_RECEIVES = word_set(
    "paid repaid given furnished provided supplied sent offered granted allowed afforded issued "
    "awarded notified informed advised consulted reimbursed refunded compensated indemnified"
)


def with_agent(words: Wording, row: Row) -> Row:
    """In "Buyer shall be given notice", Buyer is part of the action, and bears no duty."""
    if (party := row.party) is None:
        return row
    if words[row.action.stop] == "by" and 0 < party.start - row.action.stop <= 2:
        return row._replace(action=range(row.action.start, party.stop))
    between = [w for w in words.text[party.stop : row.trigger.start] if not is_adverb(w)]
    is_subject = between[-1:] == ["be"] and {*between[:-1]} <= MODALS | {"not", "is", "to"}
    is_agent = "by" in (words[party.start - 1], words[party.start - 2])
    receives = is_subject and not is_agent and words[row.trigger.start] in _RECEIVES
    if receives and row.modality in ("obligation", "prohibition"):
        start = min(party.start, row.action.start)
        return row._replace(party=None, action=range(start, row.action.stop))
    return row
