from datetime import date

import pytest

from spacy_legalcore import slice_doc
from spacy_legalcore.annotations.amendments import is_amended, is_deleted
from spacy_legalcore.annotations.fact_rows import fact_fields

CONTRACT = """This Lease is made on <signed|1 March 2027> between
<party|Oak Ltd> and <party|Ann Lee>.

1. Term. <term|This Lease ends on <end|31 May 2029>.> <renews_automatically|It renews for
<renewal|one year> unless Lee gives <notice|30 days>' notice.>

2. Rent. Lee shall pay $900 by 1 April 2028. Oak shall send a receipt.

3. Repairs. Oak shall mend the roof.

4. Law. <governing_law|The law of <law|Ohio> applies.>

"""
OPENING = """<amends|AMENDMENT NO. 1>

<amends|This Amendment is made on <signed|5 May 2028>, and amends the
<amended|Lease> dated 1 March 2027.>

1. """
PHRASES = ["Lee shall pay", "Oak shall send", "Oak shall mend"]


def words(doc, phrase):
    start = doc.text.index(phrase)
    return doc.char_span(start, start + len(phrase), alignment_mode="expand")


def test_a_contract_is_no_amendment(read):
    assert (
        read(f"{CONTRACT}5. Changes. <amends|Only a writing amends this Lease.>")._.amendments == []
    )


def test_an_amendment_names_what_it_amends(read):
    doc = read(f"{OPENING}<change|Section 3 is deleted.>")
    (amendment,) = doc._.amendments
    assert (amendment.appended, amendment.amends.text) == (False, "Lease")
    assert amendment.dated == date(2027, 3, 1)
    assert (doc._.term.signed.iso, doc._.term.expires.iso) == ("2028-05-05", None)
    assert [reference.status for reference in doc._.references] == ["external"]


@pytest.mark.parametrize("before", ["", CONTRACT])
@pytest.mark.parametrize(
    "change",
    [
        "The term, which ends on <deleted|31 May 2029>, is extended to <end|31 May 2031>.",
        'In Section 1, "<deleted|31 May 2029>" is replaced with "<end|31 May 2031>".',
        'Section 1 is amended to read: "This Lease ends on <end|31 May 2031>."',
        "The term is extended through <end|31 May 2031>.",
    ],
)
def test_an_extended_term_gives_the_new_expiry(read, before, change):
    assert read(f"{before}{OPENING}<change term|{change}>")._.term.expires.iso == "2031-05-31"


def test_an_extension_by_a_period_needs_the_old_end(read):
    change = f"{OPENING}<change term|The term is extended by <renewal|two years>.>"
    term = read(CONTRACT + change)._.term
    assert (term.expires.iso, term.notice_by.iso) == ("2031-05-31", "2031-05-01")
    assert read(change)._.term.expires.value is None


def test_quoted_words_are_deleted_as_a_whole(read):
    doc = read(
        f'{OPENING}<change|The words "Lee <deleted|shall paint the door by> 1 May 2029" are '
        'replaced with "Oak shall wash it".>'
    )
    assert is_deleted(words(doc, "1 May 2029"))
    assert not is_deleted(words(doc, "Oak shall wash"))


@pytest.mark.parametrize(
    ("change", "changed", "expires"),
    [
        ("Section 2 is deleted.", PHRASES[:2], "2029-05-31"),
        (
            'In Section 2, "<deleted|1 April 2028>" becomes "1 July 2028".',
            PHRASES[:1],
            "2029-05-31",
        ),
        ("Section 1 is deleted.", [], None),
        ("All dates are put off by a month.", PHRASES, None),
    ],
)
def test_an_appended_amendment_marks_what_it_changes(read, change, changed, expires):
    doc = read(f"{CONTRACT}{OPENING}<change|{change}>")
    assert [amendment.appended for amendment in doc._.amendments] == [True]
    assert [phrase for phrase in PHRASES if is_amended(words(doc, phrase))] == changed
    assert (doc._.term.signed.iso, doc._.term.expires.iso) == ("2027-03-01", expires)
    assert (doc._.term.notice_by.value is None) == (expires is None)


def test_a_changed_law_has_no_value(read):
    doc = read(f"{CONTRACT}{OPENING}<change|Section 4 is deleted.>")
    assert (doc._.governing_law.value, doc._.governing_law.source.text) == (None, "Ohio")
    assert fact_fields(doc)["amendments"][0]["changed"][0]["section"] == "4"


def test_the_last_amendment_holds(read):
    first = f"{OPENING}<change term|The term is extended to <end|31 May 2031>.>\n\n"
    second = first.replace("NO. 1", "NO. 2").replace("2031", "2033")
    doc = read(CONTRACT + first + second)
    assert (len(doc._.amendments), doc._.term.expires.iso) == (2, "2033-05-31")


def test_a_slice_stays_marked(read):
    doc = read(f"{CONTRACT}{OPENING}<change|Section 3 is deleted.>")
    part = slice_doc(words(doc, "Oak shall mend the roof."))
    assert is_amended(part[:])
