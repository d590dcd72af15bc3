"""The readers on other people's contracts, which are not part of the repository."""

import re
from difflib import SequenceMatcher

import pytest

import spacy_legalcore.pipeline.sections  # noqa: F401
from spacy_legalcore.readers import read_contract
from spacy_legalcore.tokenizer import blank_pipeline

CITATION = re.compile(r"Sections? (\d+(?:\.\d+)*(?:\([a-z]\))?)(?: \(([A-Z][^()]+)\))?")


@pytest.fixture(scope="module")
def outliner():
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    return nlp


def pdf_pairs(shared_data, nlp):
    """Each PDF's Doc and its text file's, and the tokens that are the same word in both."""
    paths = sorted((shared_data / "formats" / "pdf").iterdir())
    assert paths
    for path in paths:
        (text_path,) = (shared_data / "cuad").glob(f"*/{path.stem}.txt")
        docs = [nlp(read_contract(source).to_doc(nlp)) for source in (path, text_path)]
        yield *docs, align(*docs)


def align(first, second):
    """Pair equal words, in order and then in passages that one text has elsewhere."""
    left = [[t for t in doc if t.text[0].isalnum()] for doc in (first, second)]
    pairs = {}
    for shortest in (1, 3, 3):
        matcher = SequenceMatcher(None, *([t.text for t in side] for side in left), autojunk=False)
        for a, b, size in matcher.get_matching_blocks():
            if size >= shortest:
                pairs.update((left[0][a + n].i, left[1][b + n].i) for n in range(size))
        taken = set(pairs.values())
        left = [[t for t in left[0] if t.i not in pairs], [t for t in left[1] if t.i not in taken]]
    return pairs


def agreement(pairs, items, name):
    """Pooled F1 between the two readings, where `items` gives tuples of token indices."""
    shared = total = 0
    for from_pdf, from_text, aligned in pairs:
        found, expected = items(from_pdf), items(from_text)
        same = len({tuple(aligned.get(i) for i in item) for item in found} & expected)
        print(f"{name}: {len(found)} in the PDF, {len(expected)} in the text, {same} in both")
        shared += same
        total += len(found) + len(expected)
    print(f"{name}: F1 {200 * shared / total:.1f}")
    return 200 * shared / total


def words(span):
    return tuple(token.i for token in span if token.text[0].isalnum())


def test_pdf_events_agree_with_the_text_file(shared_data, fast_nlp):
    def events(doc):
        return {words(span) for span in doc.spans["events"]}

    assert agreement(pdf_pairs(shared_data, fast_nlp), events, "events") >= 97


def test_pdf_words_and_sentences_agree_with_the_text_file(shared_data, outliner):
    pairs = list(pdf_pairs(shared_data, outliner))
    assert agreement(pairs, lambda doc: {(i,) for i in words(doc)}, "words") >= 99
    # The text files have lost many paragraph breaks, so the PDFs rightly have more sentences.
    kept = []
    for from_pdf, from_text, aligned in pairs:
        starts = {aligned.get(i) for sentence in from_pdf.sents for i in words(sentence)[:1]}
        expected = {i for sentence in from_text.sents for i in words(sentence)[:1]}
        kept += [i in starts for i in expected & set(aligned.values())]
    print(f"sentence starts: {sum(kept)} of the text's {len(kept)} are in the PDF")
    assert sum(kept) >= 0.97 * len(kept)


@pytest.mark.parametrize(
    "name",
    [
        "docx/common-paper-csa-with-ai.docx",
        "docx/common-paper-software-license-agreement.docx",
        "html/LearnCW_0001140361-21-010426_nt10022269x1_ex10-2.htm",
        "text/common-paper-CSA.md",
    ],
)
def test_section_labels_match_the_cross_references(shared_data, outliner, name):
    contract = read_contract(shared_data / "formats" / name)
    doc = outliner(contract.to_doc(outliner))
    sections = list(doc.spans["sections"])

    def has_title(section, title):
        # "Section 6.3 (Warranties from Provider)" draws on the headings of both 6 and 6.3.
        outer = [s for s in sections if s.start <= section.start and section.end <= s.end]
        opening = {token.lower_[:6] for s in outer for token in s[:12]}
        return {word[:6] for word in re.findall(r"\w+", title.lower())} <= opening

    citations = set(CITATION.findall(" ".join(contract.text.split())))
    assert citations
    wrong = [
        (label, title)
        for label, title in sorted(citations)
        if not any(s.label_ == label and has_title(s, title) for s in sections)
    ]
    print(f"{name}: {len(citations) - len(wrong)} of {len(citations)} citations")
    assert wrong == []
