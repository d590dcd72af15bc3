"""A Doc from another reader, built the way spacy-layout builds its own."""

from spacy.tokens import Doc, DocBin, Span, SpanGroup

from spacy_legalcore.records import event_rows

BLOCKS = [
    ("section_header", "1. Fees"),
    ("text", "Customer shall pay each invoice within thirty (30) days."),
    ("table", "TABLE"),
    ("text", "Carrier shall deliver the goods."),
]


def layout_doc(nlp):
    words, spaces, bounds = [], [], []
    for label, text in BLOCKS:
        tokens = nlp.make_doc(text)
        bounds.append((len(words), len(words) + len(tokens), label))
        words += [*(token.text for token in tokens), "\n\n"]
        spaces += [*(bool(token.whitespace_) for token in tokens), False]
    doc = Doc(nlp.vocab, words, spaces)
    spans = [Span(doc, *bound, span_id=number) for number, bound in enumerate(bounds, 1)]
    doc.spans["layout"] = SpanGroup(doc, name="layout", attrs={"dpi": 72}, spans=spans)
    doc.user_data["boxes"] = [[0, 0, 612, 792]]
    return doc


def layout_of(doc):
    group = doc.spans["layout"]
    return group.attrs, [(span.label_, span.text, span.id) for span in group]


def test_another_readers_span_groups_survive_the_pipeline(nlp):
    expected = ({"dpi": 72}, [(*block, number) for number, block in enumerate(BLOCKS, 1)])
    for doc in (nlp(layout_doc(nlp)), *nlp.pipe([layout_doc(nlp)])):
        assert layout_of(doc) == expected
        assert doc.user_data == {"boxes": [[0, 0, 612, 792]]}
        (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
        assert layout_of(stored) == expected
        found = {(row["section"], row["text"]) for row in event_rows(doc)}
        assert found >= {("1", "pay"), ("1", "deliver")}
