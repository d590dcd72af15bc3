"""The clause tagger's terms and its view of nearby words, on an untrained encoder."""

import numpy
import pytest
import spacy
import torch
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_legalcore.models.architectures import get_module
from spacy_legalcore.models.terms import TermScorer
from spacy_legalcore.models.words import Words
from spacy_legalcore.pipeline.head import LISTENER

# The encoder knows none of the words that tell these apart.
TEXT = "Buyer shall insure zebras. Buyer shall audit walruses. Buyer shall pay."


def make(tiny_models, sizes=None, **settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("event_encoder", config={"model": {"name": str(tiny_models / "bert")}})
    model = {"@architectures": "spacy-legalcore.ClauseTagger.v1", "tok2vec": LISTENER}
    nlp.add_pipe("clause_tagger", config={"model": model | (sizes or {"n_terms": 50}), **settings})
    nlp.add_pipe("event_cleaner")
    reference = nlp.make_doc(TEXT)
    reference.spans["key_clauses"] = [
        Span(reference, 0, 5, "Cover"),
        Span(reference, 5, 10, "Audit"),
    ]
    reference.spans["animals"] = [Span(reference, 3, 4, "Animal")]
    examples = [Example(nlp.get_pipe("contract_sections")(nlp.make_doc(TEXT)), reference)]
    nlp.initialize(lambda: examples)
    optimizer = Adam(5e-4)
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    return nlp


@pytest.fixture(scope="module")
def trained(tiny_models):
    return make(tiny_models, spans_key="animals")


def terms_of(nlp, text):
    words = Words(nlp.get_pipe("contract_sections")(nlp.make_doc(text)))
    terms = get_module(nlp.get_pipe("clause_tagger").model).inputs(words)[-1]
    return terms, int(words.opens_sentence.sum())


def judge(nlp, text):
    """Each sentence's logits for Audit and Cover, from its terms alone."""
    terms, n_sentences = terms_of(nlp, text)
    scorer = get_module(nlp.get_pipe("clause_tagger").model).terms
    return scorer(torch.from_numpy(terms), n_sentences).detach().numpy()


def test_it_learns_and_reloads(trained, tmp_path):
    trained.to_disk(tmp_path)
    docs = trained(TEXT), spacy.load(tmp_path)(TEXT)
    found, again = ([(s.start, s.label_, s.kb_id_) for s in d.spans["key_clauses"]] for d in docs)
    assert [own[:2] for own in found] == [(0, "Cover"), (5, "Audit")]
    assert again == found
    assert [span.text for span in docs[1].spans["animals"]] == ["zebras"]


def test_terms_are_blind_to_case_endings_and_neighbours(trained):
    plain = judge(trained, "Buyer shall insure zebras.")
    assert plain[0, 1] > 0 > plain[0, 0]
    assert judge(trained, "Buyer shall pay. Buyer shall INSURE ZEBRA.")[1:] == pytest.approx(plain)


def test_a_heading_gives_terms_to_its_own_section(trained):
    def by_sentence(title):
        text = f"1. Price. Buyer shall pay.\n\n2. {title}. Buyer shall sign.\n\n3. End. It is done."
        terms = terms_of(trained, text)[0]
        return [{*terms[terms >> 40 == n]} for n in numpy.unique(terms >> 40)]

    one, other = by_sentence("Audit"), by_sentence("Insurance")
    differs = [a != b for a, b in zip(one, other, strict=True)]
    assert sum(differs) >= 2
    assert not differs[0] and not differs[-1]


@pytest.mark.parametrize("text", ["", " ", "Quux", "§"])
def test_a_text_without_known_terms_has_no_clause(trained, text):
    assert not trained(text).spans["key_clauses"]


def test_the_terms_kept_are_the_commonest_in_labelled_sentences():
    scorer, second = TermScorer(2, 1), 1 << 40
    docs = [[2, 4, 6, second + 8], [4, 6, second + 8], [6, second + 8]]
    scorer.choose_terms((numpy.array(terms), numpy.array([True, False])) for terms in docs)
    assert scorer.known.tolist() == [4, 6]
    assert scorer.rarity[0] > scorer.rarity[1] > 0


def test_passages_read_together_get_their_own_logits(tiny_models):
    nlp = make(tiny_models, {"nearby_depth": 2, "dropout": 0.0}, spans_key="animals")
    doc = nlp(TEXT)
    assert [span.text for span in doc.spans["animals"]] == ["zebras"]
    module = get_module(nlp.get_pipe("clause_tagger").model).train()
    passages = []
    for text in (TEXT, "Pay.", TEXT):
        words = Words(nlp.get_pipe("contract_sections")(nlp.make_doc(text)))
        vectors = torch.rand(len(words), module.project.in_features)
        passages.append((vectors, *map(torch.from_numpy, module.inputs(words))))
    alone, together = module(*passages[2]), module.together(passages)
    assert [len(own) for own in together] == [len(module(*own)) for own in passages]
    # The last sentence, and its last word, are too far from the passage before to see it.
    for part in (slice(4, 6), slice(-2, None)):
        assert torch.allclose(together[2][part], alone[part], atol=1e-4)
