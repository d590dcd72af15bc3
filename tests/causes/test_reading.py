"""The steps around the network: candidates, exceptions, duties of a sentence, and notice."""

import numpy
import pytest

from spacy_legalcore import Duty
from spacy_legalcore.models.cause_pairs import LABELS, TERMINATION, Candidates, Event
from spacy_legalcore.models.words import Words
from spacy_legalcore.pipeline.cause_duties import (
    effects_among,
    find_rights,
    sources_among,
    speaks_of_ending,
    whole_phrase,
)
from spacy_legalcore.pipeline.causes import _citations
from spacy_legalcore.quantities.notices import read_notice
from spacy_legalcore.quantities.periods import Period

RIGHTS = """\
1. Buyer may terminate if Seller defaults.

2. Seller may terminate if Buyer defaults.

3. Either party may terminate at any time.

4. """


def candidates(doc, grounds):
    """For a termination in the last sentence."""
    words = Words(doc)
    starts = numpy.flatnonzero(words.opens_sentence)
    labels = numpy.zeros((len(starts), len(LABELS)), dtype=bool)
    for sentence, ground in grounds.items():
        labels[sentence, LABELS.index(ground, LABELS.index("convenience"))] = True
    event = Event(len(starts) - 1, TERMINATION, starts[-1], len(words))
    return Candidates(words, labels, _citations(doc, words))([event])[0][:, 1].tolist()


@pytest.mark.parametrize(
    ("sentence", "left"),
    [
        ("On termination, Buyer shall pay.", [0, 1, 2]),
        ("Except where the termination results from Seller's default, Buyer shall pay.", [1, 2]),
        ("On termination (other than for cause) Buyer shall pay.", [2]),
        ("On termination for any reason other than for convenience, Buyer shall pay.", [0, 1]),
        ("On termination, except under Sections 1 and 3, Buyer shall pay.", [1]),
        ("On termination under Section 2, Buyer shall pay.", [1]),
        ("On termination Buyer shall pay, except for goods lost by Seller's default.", [0, 1, 2]),
    ],
)
def test_an_exception_or_a_citation_rules_sources_out(outliner, sentence, left):
    grounds = {0: "breach", 1: "breach", 2: "convenience"}
    assert candidates(outliner(RIGHTS + sentence), grounds) == left


@pytest.mark.parametrize(
    "right",
    [
        "{0} may terminate if {1} defaults.",
        "If {1} shall fail to perform, {0} may terminate.",
        "If {1} has defaulted, then {0}, at its option, shall have the right to terminate.",
        "This Agreement may be terminated by the {0} if {1} is in default.",
    ],
)
@pytest.mark.parametrize(
    "exception",
    [
        "the termination results from {1}'s default",
        "the termination results from {1}’s uncured material breach under Section 2",
        "the termination results from a default of the {1}",
        "the termination results from a breach of this Agreement by {1}",
        "terminated by {0} for cause",
    ],
)
@pytest.mark.parametrize("names", [("Buyer", "Oak Mills"), ("Party A", "Party B")])
def test_a_default_rules_out_only_the_other_partys_right(outliner, right, exception, names):
    rights = f"{right.format(*names)} {right.format(*names[::-1])} Either party may cancel."
    doc = outliner(
        f"1. Pay.\n\n2. Ending. {rights}\n\n3. Except where {exception.format(*names)}, pay."
    )
    left = candidates(doc, dict.fromkeys((2, 3, 4), "breach"))
    assert {*left} - {0, 1} == {3, 4}


def test_such_termination_is_the_one_just_granted(outliner):
    text = "Buyer may cancel. " + "Seller shall sweep. " * 5 + "Seller may cancel. "
    doc = outliner(text + "On such termination Buyer shall pay.")
    assert candidates(doc, {0: "convenience", 6: "convenience"}) == [6]


def test_candidates_are_few_and_reach_a_far_right(outliner):
    doc = outliner("Buyer may cancel. " + "Seller shall sweep. " * 900 + "Then Buyer shall pay.")
    found = candidates(doc, {0: "convenience"})
    assert 0 in found
    assert len(found) < 50


def duties_of(doc, find, *parts):
    """Each part is a verb, a modality and a condition."""
    return [
        Duty(modality, "other", *[find(doc, verb)] * 2, conditions=[find(doc, c) for c in own])
        for verb, modality, *own in parts
    ]


@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("Upon termination, Buyer shall pay and Seller shall leave.", ["pay", "leave"]),
        ("Upon termination: (a) Buyer shall pay; and (b) Seller shall leave.", ["pay", "leave"]),
        ("Upon termination, Buyer shall pay; Seller shall leave each evening.", ["pay"]),
        ("Buyer shall pay monthly, and Seller shall leave upon termination.", ["leave"]),
    ],
)
def test_a_cause_goes_to_the_duties_that_it_governs(outliner, find, text, verbs):
    doc = outliner(text)
    duties = duties_of(doc, find, ("pay", "obligation"), ("leave", "obligation"))
    effects = effects_among(duties, find(doc, "termination"))
    assert sorted(duty.trigger.text for duty in effects) == sorted(verbs)


def test_the_source_is_the_duty_that_the_event_names(outliner, find):
    doc = outliner("Seller shall pack and shall invoice monthly. Buyer pays on the invoice.")
    duties = duties_of(doc, find, ("pack", "obligation"), ("invoice", "obligation"))
    assert sources_among(duties, find(doc, "the invoice"), "invoice") == duties[1:]


def test_two_rights_in_a_sentence_keep_their_own_grounds(outliner, find):
    doc = outliner("Buyer may cancel at will, Seller may terminate if unpaid, and shall say so.")
    parts = (
        ("cancel", "permission"),
        ("terminate", "permission", "if unpaid"),
        ("say", "obligation"),
    )
    rights = find_rights(duties_of(doc, find, *parts), doc[:], {"convenience": 1, "breach": 1})
    found = [(right.duty.trigger.text, right.ground) for right in rights]
    assert found == [("cancel", "convenience"), ("terminate", "breach")]


@pytest.mark.parametrize(
    ("words", "ground", "is_sole", "days"),
    [
        ("on ninety (90) days' prior written notice", "convenience", True, 90),
        ("by notice of at least 14 days", "convenience", True, 14),
        ("if a breach is not cured within 20 days after notice", "breach", True, 20),
        ("on 30 days' notice, unless the breach is cured within such 30 days", "breach", True, 30),
        (
            "on 30 days' notice, unless the breach is cured within the period of such notice or "
            "cannot be cured in 30 days",
            "breach",
            True,
            30,
        ),
        ("on 30 days' notice, if a breach is not cured within 30 days", "breach", True, None),
        ("on 10 days' notice, if a breach is not cured within 30 days", "breach", True, None),
        ("if a breach is not cured within 20 days, or on bankruptcy", "breach", False, 20),
        ("if a breach is not cured within 20 days, or on bankruptcy", "insolvency", False, None),
        ("if a petition is not dismissed within 60 days", "insolvency", True, None),
        ("by notice given within 30 days after notice of a merger", "transfer", True, None),
        ("on [***] days' notice", "convenience", True, None),
    ],
)
def test_notice(words, ground, is_sole, days):
    found = read_notice(f"Buyer may terminate {words}.", ground, is_sole=is_sole)
    assert found == (days and Period(days, "day"))


@pytest.mark.parametrize(
    ("words", "ground"),
    [
        ("for Cause at any time on written notice", "breach"),
        ("for cause or without cause", "convenience"),
        ("for cause or for any other reason", "convenience"),
        ("other than for cause", "convenience"),
        ("at any time", "convenience"),
    ],
)
def test_for_cause_is_not_for_convenience(outliner, find, words, ground):
    doc = outliner(f"Buyer may terminate {words}.")
    duties = duties_of(doc, find, ("terminate", "permission"))
    assert [own.ground for own in find_rights(duties, doc[:], {"convenience": 1})] == [ground]


@pytest.mark.parametrize(
    ("condition", "found", "whole"),
    [
        ("If Seller wants to meter the power", "wants to", "wants to meter the power"),
        ("If the Project is closed or moved", "the Project is", "the Project is closed"),
        ("If Seller fails to cure within 9 days", "fails to", "fails to cure"),
        ("At the end of the current term", "current term", "end of the current term"),
        ("On written demand", "demand", "written demand"),
        ("Following termination", "termination", "termination"),
    ],
)
def test_a_cause_is_quoted_to_the_ends_of_its_phrase(outliner, find, condition, found, whole):
    doc = outliner(f"{condition} Buyer shall pay.")
    duties = duties_of(doc, find, ("pay", "obligation", condition))
    assert whole_phrase(duties, find(doc, found)).text.removeprefix("Seller ") == whole


def test_outside_a_condition_only_the_phrase_is_completed(outliner, find):
    doc = outliner("Buyer shall pay on the effective date in cash.")
    duties = duties_of(doc, find, ("pay", "obligation"))
    assert whole_phrase(duties, find(doc, "the effective")).text == "the effective date"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Upon expiry or termination of this Agreement", True),
        ("During this Agreement and for two years thereafter", True),
        ("During this Agreement and thereafter", False),
        ("Upon expiration of this Agreement", False),
    ],
)
def test_a_termination_needs_words_of_ending(outliner, find, words, expected):
    doc = outliner(f"{words}, Buyer shall keep the plans secret.")
    assert speaks_of_ending(find(doc, "this Agreement")) == expected
