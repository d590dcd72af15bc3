"""Floors under both shipped pipelines, on development data and on texts of our own."""

from itertools import islice

import pytest
from spacy.training import Example

from scripts.recipe.contracts import CONTRACT, DEV, split_of
from scripts.recipe.corpus import build_corpus
from scripts.recipe.labels import CHAINS, DUTIES, LINKS, Labelled, by_contract, read_rows
from scripts.recipe.manifest import Manifest
from scripts.recipe.predictions import predict
from spacy_legalcore import what_follows
from spacy_legalcore.readers import read_contract
from spacy_legalcore.scoring.causes import score_causes
from spacy_legalcore.scoring.duties import score_duties
from spacy_legalcore.scoring.events import score_clusters, score_events
from spacy_legalcore.tokenizer import blank_pipeline

both = pytest.mark.parametrize("pipeline", ["nlp", "fast_nlp"])
FLOORS = {
    "nlp": {"events_f": 0.79, "coref_muc_f": 0.6, "duties_f": 0.86, "causes_f": 0.67},
    "fast_nlp": {"events_f": 0.77, "coref_muc_f": 0.6, "duties_f": 0.77, "causes_f": 0.6},
}


def passages(root, shared_data, kind):
    """The development passages of one kind, from the shortest contracts on."""
    rows = by_contract({kind: read_rows(root / f"assets/model-labelled/{kind}.jsonl")})
    paths = [*shared_data.glob("cuad/unlabelled/*.txt")]
    paths = [path for path in paths if path.name in rows and split_of(path.name) == DEV]
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    for path in sorted(paths, key=lambda path: (path.stat().st_size, path.name)):
        contract = nlp(read_contract(path).to_doc(nlp))
        contract.user_data[CONTRACT] = path.name
        labelled = Labelled(contract, rows[path.name])
        yield from (labelled.passage(*bounds, kind) for bounds in labelled.ranges(kind))


def check(request, pipeline, docs, scorer, score, given=False):
    found = predict(request.getfixturevalue(pipeline), docs, gold_mentions=given)
    assert scorer([*map(Example, found, docs)])[score] >= FLOORS[pipeline][score]


@both
def test_events(request, pipeline, root, shared_data):
    entries = build_corpus(shared_data / "legalcore", Manifest.read(root / "assets/legalcore.json"))
    docs = [own.doc for own in entries if (own.fold, own.convention) == (1, "full")]
    check(request, pipeline, docs[:3], score_events, "events_f")


@both
@pytest.mark.parametrize(
    ("kind", "scorer", "score", "count"),
    [
        (LINKS, score_clusters, "coref_muc_f", 12),
        (DUTIES, score_duties, "duties_f", 8),
        (CHAINS, score_causes, "causes_f", 6),
    ],
)
def test_passages(request, pipeline, root, shared_data, kind, scorer, score, count):
    docs = [*islice(passages(root, shared_data, kind), count)]
    check(request, pipeline, docs, scorer, score, given=kind == LINKS)


@both
def test_a_sample_of_our_own(request, pipeline, root):
    text = (root / "samples/supply-agreement.txt").read_text(encoding="utf-8")
    doc = request.getfixturevalue(pipeline)(text)
    assert len(doc.spans["events"]) > 25 and doc._.event_clusters
    assert {"obligation", "permission"} <= {duty.modality for duty in doc._.duties}
    assert {right.ground for right in doc._.termination_rights} >= {"breach", "convenience"}
    assert len(what_follows(doc, "termination")) >= 2
    assert "Governing Law" in {span.label_ for span in doc.spans["key_clauses"]}
