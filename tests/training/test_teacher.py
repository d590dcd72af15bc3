import pytest
import torch

from spacy_legalcore import set_events
from spacy_legalcore.models.tagger import decode_mentions
from spacy_legalcore.models.words import Words
from spacy_legalcore.tokenizer import blank_pipeline
from spacy_legalcore.training.recipe import Recipe
from spacy_legalcore.training.teacher import T5Teacher

RECIPE = Recipe(epochs=250, batch_size=2, encoder_rate=1e-2)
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
    teacher = T5Teacher(str(tiny_models / "t5"))
    teacher.train(docs, RECIPE, "test")
    return teacher


def mentions(tags):
    return decode_mentions(tags, 0.5)[0].tolist()


def test_the_prefix_tells_the_convention(teacher, docs):
    assert list(map(mentions, teacher.tag([*map(Words, docs)], [False, True]))) == [FULL, VERBS]


def test_teacher_forcing_reads_the_same_marks(teacher, docs):
    assert mentions(teacher.tag_forced(docs[0])) == FULL
    assert mentions(teacher.tag_forced(docs[1])) == VERBS


def test_even_an_untrained_model_gives_each_word_a_probability(tiny_models, sample_text):
    torch.manual_seed(0)
    documents = [Words(doc) for doc in blank_pipeline().pipe([sample_text, "", "pay"])]
    for words, tags in zip(
        documents, T5Teacher(str(tiny_models / "t5")).tag(documents), strict=True
    ):
        assert tags.shape == (len(words), 3)
        assert (tags > -1e-6).all()
        assert tags.sum(axis=1) == pytest.approx(1)
