import logging
import sys
import traceback
from contextlib import closing
from dataclasses import replace

import pytest

from scripts.llm.client import KEY_VARIABLE, Client, Endpoint
from scripts.llm.prompts import Message
from spacy_legalcore.errors import LegalCoreError

KEY = "made-up-key-0123"


@pytest.fixture
def ask(server, tmp_path):
    def ask(*questions, **changes):
        endpoint = replace(Endpoint(server.url, "mock", 50, None, 20, 0, 1), **changes)
        with closing(Client(endpoint, tmp_path)) as client:
            return client.ask([(Message("user", question),) for question in questions], "test")

    return ask


def test_a_stopped_run_resumes(server, ask):
    server.script(server.completion("A"), (503, "down", {}), server.completion("B"))
    with pytest.raises(LegalCoreError, match="answered 503: 'down'.*resume"):
        ask("a", "b")
    replies = [(reply.text, reply.cached) for reply in ask("a", "b", "b")]
    assert replies == [("A", True), ("B", False), ("B", True)]
    assert len(server.requests) == 3


def test_nothing_more_is_sent_after_a_failure(server, ask):
    server.answer = lambda request: (404, "no such model", {})
    with pytest.raises(LegalCoreError, match="no such model"):
        ask(*"abcdefgh")
    assert len(server.requests) == 1


def test_the_cache_tells_requests_apart(server, ask, tmp_path):
    ask("a b", "b a")
    for change in {"model": "other"}, {"max_reply_tokens": 9}, {"url": f"{server.url}/other"}:
        ask("a b", **change)
    assert len(server.requests) == 5
    for path in tmp_path.iterdir():
        path.write_text("{")
    with pytest.raises(LegalCoreError, match="json: This cached reply is damaged"):
        ask("a b")


def test_parallel_replies_keep_their_order(server, ask):
    server.answer = lambda request: server.completion(request["messages"][0]["content"])
    assert [reply.text for reply in ask(*"abcdefgh", jobs=4)] == list("abcdefgh")


def test_rate_limits_and_time_outs_are_retried(server, ask):
    failures = [None, (429, "slow down", {"Retry-After-Ms": 1})]
    server.answer = lambda request: failures.pop() if failures else server.completion("A")
    assert ask("a", timeout=0.5, retries=6)[0].text == "A"
    server.answer = lambda request: None
    with pytest.raises(LegalCoreError, match="timed out"):
        ask("b", timeout=0.1)


def test_prompts_that_are_too_long(server, ask):
    refusal = 400, {"error": {"code": "context_length_exceeded"}}, {}
    server.script(refusal, (413, "", {}), server.completion("A", prompt_tokens=9))
    assert [ask("a")[0].status for _ in range(3)] == ["too_long", "too_long", "complete"]
    replies = ask("a", "word " * 9, context_tokens=8)
    assert [reply[:2] for reply in replies] == [("", "too_long")] * 2
    assert len(server.requests) == 3


def test_a_trimmed_prompt_is_counted_and_asked_again(server, ask):
    server.answer = lambda request: server.completion("A", prompt_tokens=2048)
    assert not ask("a")[0].shortened
    assert ask("a", context_tokens=2048)[0].shortened
    assert ask("b", context_tokens=2048)[0].shortened
    assert not ask("b", context_tokens=8192)[0].cached


@pytest.mark.parametrize("reason", ["abort", "content_filter"])
def test_a_reply_that_was_broken_off_is_cut_and_asked_again(server, ask, reason):
    server.script(server.completion("A", reason), server.completion("AB"))
    assert [ask("a")[0][:2] for _ in range(2)] == [("A", "cut"), ("AB", "complete")]


def test_a_request_over_the_whole_rate_limit_does_not_end_the_run(server, ask):
    server.script((429, "Request too large for mock", {}), server.completion("B"))
    assert [reply.status for reply in ask("a", "b")] == ["too_long", "complete"]


def test_a_newer_model_gets_the_parameters_that_it_takes(server, ask):
    renamed = 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.", {}
    fixed = 400, "Unsupported value: 'temperature' does not support 0.", {}
    server.script(renamed, fixed, server.completion("A"), server.completion("B"))
    assert [reply.text for reply in ask("a", "b")] == ["A", "B"]
    assert server.requests[-1]["max_completion_tokens"] == 50
    assert {"max_tokens", "temperature"}.isdisjoint(server.requests[-1])


def test_refusals_are_told_apart_by_their_wording(server, ask):
    too_long = "The prompt has 900 tokens, but at most 512 fit."
    server.script((400, {"detail": too_long}, {}), (400, "max_tokens is not supported", {}))
    assert ask("a")[0].status == "too_long"
    with pytest.raises(LegalCoreError, match="not supported"):
        ask("a")


@pytest.mark.parametrize("body", ["<html>", {"choices": []}, {"choices": [{"message": None}]}, []])
def test_another_kind_of_server(server, ask, body):
    server.script((200, body, {}))
    with pytest.raises(LegalCoreError, match="did not answer with a chat completion"):
        ask("a")


@pytest.mark.parametrize("url", ["", " ", "{host}/v1", "http://me:pw@{host}", "http://{host}?k=pw"])
def test_there_is_no_default_endpoint(server, ask, monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(LegalCoreError, match="no default") as caught:
        ask("a", url=url.format(host=f"127.0.0.1:{server.server_port}"))
    assert "pw" not in str(caught.value)
    assert not server.requests


def test_redirects_are_not_followed(server, ask):
    server.script((307, "", {"Location": f"{server.url}/elsewhere"}))
    with pytest.raises(LegalCoreError, match="redirects"):
        ask("a")
    assert len(server.requests) == 1


def test_a_local_server_gets_no_proxy_and_no_other_key(server, ask, monkeypatch):
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    for name in "OPENAI_API_KEY", "OPENAI_ADMIN_KEY":
        monkeypatch.setenv(name, KEY)
    for name in "OPENAI_ORG_ID", "OPENAI_PROJECT_ID":
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {KEY}")
    ask("a")
    # A request to a proxy would have the whole URL as its path.
    assert server.requests[0]["path"] == "/v1/chat/completions"
    assert KEY not in str(server.requests[0]["headers"])


@pytest.mark.parametrize("status", [400, 401])
def test_the_key_is_sent_and_never_shown(server, ask, monkeypatch, tmp_path, caplog, status):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv(KEY_VARIABLE, f"{KEY}\r\n")
    server.script(server.completion("A"), (status, f"\x1b[2J bad key {KEY}", {}))
    with pytest.raises(LegalCoreError, match=str(status)) as caught:
        ask("a", "b")
    assert server.requests[0]["headers"]["Authorization"] == f"Bearer {KEY}"
    files = [path.read_text() for path in tmp_path.iterdir()]
    shown = "".join([*traceback.format_exception(caught.value), caplog.text, *files])
    assert KEY not in shown and "\x1b" not in shown


def test_setup_mistakes(ask, monkeypatch):
    with pytest.raises(LegalCoreError, match="name of the model"):
        ask("a", model="")
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(LegalCoreError, match='"llm" extra'):
        ask("a")
    monkeypatch.setenv(KEY_VARIABLE, "two\nlines")
    with pytest.raises(LegalCoreError, match="has a space"):
        ask("a")
