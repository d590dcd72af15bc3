import json
import re

import pytest
from typer.testing import CliRunner

from scripts.__main__ import app
from scripts.evaluation.folders import save_docs
from spacy_legalcore.annotations.events import set_clusters
from spacy_legalcore.annotations.sections import SECTIONS
from spacy_legalcore.errors import LegalCoreError
from spacy_legalcore.tokenizer import blank_pipeline

PARTIES = [["Acme", "Bolt"], ["Crux", "Dyna", "Echo"]]
VERBS_ONLY = {"Bolt", "Echo"}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, nlp = tmp_path_factory.mktemp("corpus"), blank_pipeline()
    nlp.add_pipe("sentencizer")
    for fold, parties in enumerate(PARTIES):
        docs = []
        for party in parties:
            doc = nlp(f"{party} pays and ships. 12. Then {party} pays.")
            doc.cats["verbs_only"] = float(party in VERBS_ONLY)
            doc.spans[SECTIONS] = []
            words = [[doc[t.i : t.i + 1] for t in doc if t.text == w] for w in ("pays", "ships")]
            set_clusters(doc, words)
            docs.append(doc)
        save_docs(folder / f"fold-{fold}.spacy", docs)
    return folder


@pytest.fixture
def benchmark(server, corpus, tmp_path):
    def benchmark(options="", corpus=corpus):
        arguments = [corpus, "--url", server.url, "--model", "mock", "--output", tmp_path]
        command = ["benchmark-llm", *map(str, arguments), *options.split()]
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert "| Malformed |" in result.stdout
        return json.loads((tmp_path / "tables.json").read_text())

    def answer_rightly(request):
        question = request["messages"][-1]["content"]
        if question.startswith("<sentence>"):
            return server.completion(re.sub("pays|ships", r"<e>\g<0></e>", question))
        return server.completion(json.dumps([re.findall(r"n=(\d+)>pays", question)]))

    server.answer = answer_rightly
    return benchmark


def test_right_answers_score_100_and_a_second_run_sends_nothing(benchmark, server, tmp_path):
    tables = benchmark()
    assert list(tables["systems"]) == ["mock, 0-shot", "mock, 1-shot", "mock, 2-shot"]
    for system in tables["systems"].values():
        for setting in "gold-mentions", "end-to-end":
            assert system[setting]["all"]["documents"] == 5
            assert system[setting]["all"]["mean"]["f1"]["value"] == 1
    page = (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert "| mock, 1-shot | detection | 10 | 0 | 10000 | 70 | 0 | 0 | 0 | 0 | 0 | 0 |" in page
    assert "| Paper: GPT-4, 1-shot | – | 70.9 | 79.6 | 75.0 |" in page
    server.requests.clear()
    assert benchmark()["systems"] == tables["systems"]
    assert not server.requests


def test_examples_come_from_other_folds_and_follow_the_convention(benchmark, server):
    benchmark("--shots 1 --shots 2")
    for request in server.requests:
        instruction, *examples, question = (m["content"] for m in request["messages"])
        party, *shown = (re.search("[A-E][a-z]{3}", q)[0] for q in [question, *examples[::2]])
        assert len(set(shown)) == len(shown) in (1, 2)
        assert not set(shown) & set(next(fold for fold in PARTIES if party in fold))
        assert (shown[0] in VERBS_ONLY) == (party in VERBS_ONLY)
        if question.startswith("<sentence>"):
            assert ("verbs only" in instruction) == (party in VERBS_ONLY)
        else:
            assert examples[1] == "[[1, 3]]"


def test_bad_replies_are_counted_and_their_documents_scored(benchmark, server):
    server.script(
        server.completion("[[1, 3, 99]]", prompt_tokens=None),
        server.completion("[[1, 3], [2,", "length"),
        server.completion(None),
        (400, {"error": {"message": "The prompt is too long."}}, {}),
        server.completion("[]", prompt_tokens=20),
    )
    tables = benchmark("--shots 0 --setting gold-mentions")
    assert (
        tables["systems"]["mock, 0-shot"]["gold-mentions"]["all"]["muc"]["recall"]["value"] == 0.4
    )
    assert tables["usage"]["mock, 0-shot"]["coreference, gold-mentions"] == {
        "requests": 5,
        "cached": 0,
        "prompt_tokens": 2020,
        "reply_tokens": 21,
        **dict.fromkeys(
            ["without_usage", "malformed", "cut", "invented", "too_long", "shortened"], 1
        ),
    }


def test_end_to_end_sees_no_gold_mentions(benchmark, server):
    server.script(server.completion("Acme <e>owes</e> and <e>ships</e>."), server.completion("No."))
    tables = benchmark("--shots 0 --setting end-to-end --fold 0 --max-documents 1")
    detection = tables["systems"]["mock, 0-shot"]["end-to-end"]["all"]["detection"]
    assert [part["value"] for part in detection.values()] == [1, 0.33333, 0.5]
    usage = tables["usage"]["mock, 0-shot"]
    assert (usage["detection"]["invented"], usage["detection"]["malformed"]) == (1, 1)
    assert usage["coreference, end-to-end"]["requests"] == 0


def test_a_trial_run_says_so_and_replaces_earlier_predictions(benchmark, server, tmp_path):
    benchmark("--shots 0 --fold 1")
    server.requests.clear()
    tables = benchmark("--shots 0 --fold 0 --max-words 3 --setting gold-mentions")
    assert "excerpts" in tables["systems"]["mock, 0-shot"]["description"]
    assert "Then" not in server.requests[0]["messages"][-1]["content"]
    assert [path.name for path in tmp_path.glob("0-shot/*.spacy")] == ["fold-0.gold-mentions.spacy"]


def test_too_few_examples_is_found_before_any_request(benchmark, server, corpus, tmp_path):
    (tmp_path / "fold-0.spacy").write_bytes((corpus / "fold-0.spacy").read_bytes())
    with pytest.raises(LegalCoreError, match="1-shot prompts need"):
        benchmark(corpus=tmp_path)
    assert not server.requests
