import pytest
import torch
from thinc.api import Adam

from scripts.recipe import teacher as _  # noqa: F401
from scripts.recipe.t5 import T5Marker
from spacy_legalcore import set_events
from spacy_legalcore.models.tagger import decode_mentions
from spacy_legalcore.models.words import Words
from spacy_legalcore.tokenizer import blank_pipeline
from spacy_legalcore.training.loop import train
from spacy_legalcore.training.reader import make_example

FULL, VERBS = [[2, 3], [4, 6], [7, 8]], [[2, 3]]


@pytest.fixture(scope="module")
def docs():
    docs = list(blank_pipeline().pipe(["Customer shall pay by wire transfer on delivery"] * 2))
    for doc, mentions in zip(docs, (FULL, VERBS), strict=True):
        set_events(doc, [doc[start:end] for start, end in mentions])
    docs[1].cats["verbs_only"] = 1.0
    return docs


@pytest.fixture(scope="module")
def teacher(tiny_models, docs):
    nlp = blank_pipeline()
    teacher = nlp.add_pipe("t5_tagger", config={"checkpoint": str(tiny_models / "t5")})
    nlp.initialize()
    train(nlp, [[make_example(nlp, doc) for doc in docs]] * 250, Adam(1e-2))
    return teacher


def mentions(tags):
    return decode_mentions(tags, 0.5)[0].tolist()


def test_the_prefix_tells_the_convention(teacher, docs):
    assert list(map(mentions, teacher.marker.tag([*map(Words, docs)], [False, True]))) == [
        FULL,
        VERBS,
    ]


def test_it_leaves_its_probabilities_for_the_tagger(teacher, docs):
    doc = docs[0].copy()
    teacher.teach([doc])
    sure = [(s.start, s.label_) for s in doc.spans["taught_events"] if float(s.kb_id_) > 0.5]
    assert sure == [(2, "B"), (4, "B"), (5, "I"), (7, "B")]


def test_teacher_forcing_reads_the_same_marks(teacher, docs):
    assert mentions(teacher.marker.tag_forced(docs[0])) == FULL
    assert mentions(teacher.marker.tag_forced(docs[1])) == VERBS


def test_even_an_untrained_model_gives_each_word_a_probability(tiny_models, sample_text):
    torch.manual_seed(0)
    documents = [Words(doc) for doc in blank_pipeline().pipe([sample_text, "", "pay"])]
    for words, tags in zip(
        documents, T5Marker(str(tiny_models / "t5")).tag(documents), strict=True
    ):
        assert tags.shape == (len(words), 3)
        assert (tags > -1e-6).all()
        assert tags.sum(axis=1) == pytest.approx(1)
