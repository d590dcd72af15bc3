"""What a duty's sentence and list add to the parts that the model found."""

from spacy.tokens import Doc

from ..annotations.duties import Duty
from ..annotations.whole_quantities import snap_quantities
from .alternatives import find_alternatives
from .passives import with_agent
from .phrases import finish_phrases
from .qualifiers import find_qualifiers
from .wording import Wording


def complete_duties(doc: Doc, duties: list[Duty]) -> list[Duty]:
    """The duties with whole phrases and quantities, their qualifiers and their alternatives."""
    if not duties:
        return []
    words = Wording(doc)
    duties = sorted(map(snap_quantities, duties), key=lambda duty: duty.trigger.start)
    triggers = {words.locate(duty.trigger).start for duty in duties}
    rows = [with_agent(words, finish_phrases(words, words.row(own), triggers)) for own in duties]
    duties = [snap_quantities(words.with_parts(*pair)) for pair in zip(duties, rows, strict=True)]
    rows = list(map(words.row, duties))
    found = zip(find_qualifiers(words, rows), find_alternatives(words, rows), strict=True)
    for duty, (qualifiers, others) in zip(duties, found, strict=True):
        sums = list(map(words.locate, duty.amounts))
        duty.qualifiers = [words.span(own) for own in qualifiers if own not in sums]
        duty.alternatives = [duties[i].trigger for i in others]
    return duties
