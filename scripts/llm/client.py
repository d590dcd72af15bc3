"""Chat completions from the one endpoint that the user named, cached on disk."""

import hashlib
import json
import os
import re
import sys
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple
from unittest import mock

from tqdm import tqdm

from spacy_legalcore.errors import FormatError, LegalCoreError
from spacy_legalcore.safe_write import safe_write

from .prompts import Prompt

# Not OPENAI_API_KEY, which would hand one provider's key to whichever endpoint is named.
KEY_VARIABLE = "LEGALCORE_LLM_KEY"

# No credentials or query, so that the address is safe to print.
_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(/[\w./~%:@-]*)?", re.I | re.A)
_LOOPBACK = re.compile(r"localhost|127(\.[0-9]+){3}|\[::1\]", re.IGNORECASE)
# Servers share no code for a prompt that does not fit, so their wording has to do.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|max(imum)?[ _-]model[ _-]len|too long|too many tokens"
    r"|(prompt|input).{0,60}(exceed|at most|must be <=)",
    re.IGNORECASE,
)
# A rate limit that no wait can cure, as one request is over the whole allowance.
_NEVER_FITS = re.compile(r"request (is )?too large", re.IGNORECASE)
_FINISHED = (None, "", "stop", "eos", "eos_token", "end_turn", "stop_sequence")
# A server that trims a prompt reports the size of its context, or a few tokens under it.
_FULL_CONTEXT = 0.99


@dataclass(frozen=True)
class Endpoint:
    """context_tokens: The model's limit, for a server that trims or overruns it."""

    url: str
    model: str
    max_reply_tokens: int
    context_tokens: int | None
    timeout: float
    retries: int
    jobs: int


class Reply(NamedTuple):
    """Token counts are None where the server gave none.

    aborted: The server broke the reply off before its limit, as a content filter does.
    shortened: The server dropped part of the prompt.
    """

    text: str
    status: Literal["complete", "cut", "too_long"]
    prompt_tokens: int | None = 0
    reply_tokens: int | None = 0
    cached: bool = False
    aborted: bool = False
    shortened: bool = False

    @property
    def worth_keeping(self) -> bool:
        """The others may come out better once the server has a longer context, or is well again."""
        return not (self.status == "too_long" or self.aborted or self.shortened)


class Client:
    def __init__(self, endpoint: Endpoint, cache: Path) -> None:
        address = _URL.fullmatch(endpoint.url)
        if address is None:
            raise LegalCoreError(
                "Give the endpoint's URL, as in http://127.0.0.1:8000/v1; there is no default. "
                f"It must have no password or query: a key goes in {KEY_VARIABLE}."
            )
        if not endpoint.model.strip():
            raise LegalCoreError("Give the name of the model, as the endpoint knows it.")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise LegalCoreError(f"{KEY_VARIABLE} has a space or a character that is not ASCII.")
        try:
            import openai
        except ImportError as error:
            raise LegalCoreError(
                'The LLM benchmark needs the "llm" extra. Run: pip install -e ".[llm]"'
            ) from error
        self.endpoint = endpoint
        self._cache = cache
        self._refused: set[str] = set()
        # The library would send OpenAI's headers, organisation and project to any endpoint.
        others = {name: value for name, value in os.environ.items() if "OPENAI_" not in name}
        with mock.patch.dict(os.environ, others, clear=True):
            self._openai = openai.OpenAI(
                base_url=endpoint.url,
                api_key=self._key or "none",  # The library insists on a key of some kind.
                timeout=endpoint.timeout,
                max_retries=endpoint.retries,
                # A redirect, or a proxy in front of a local server, would send contracts elsewhere.
                http_client=openai.DefaultHttpxClient(
                    follow_redirects=False, trust_env=not _LOOPBACK.fullmatch(address[1])
                ),
            )

    def close(self) -> None:
        self._openai.close()

    def ask(self, prompts: Sequence[Prompt], description: str) -> list[Reply]:
        """One reply for each prompt. A repeated prompt is sent once."""
        self._cache.mkdir(parents=True, exist_ok=True)
        distinct = list(dict.fromkeys(prompts))
        by_prompt = {}
        jobs = self.endpoint.jobs
        progress = tqdm(desc=description, total=len(distinct), disable=None)
        with ThreadPoolExecutor(jobs) as pool, progress:
            # A few at a time, so that nothing more is sent after a failure or an interruption.
            waiting: deque[tuple[Prompt, Future[Reply]]] = deque()
            for n, prompt in enumerate(distinct, 1):
                waiting.append((prompt, pool.submit(self._reply, prompt)))
                while waiting and (len(waiting) == jobs or n == len(distinct)):
                    asked, future = waiting.popleft()
                    by_prompt[asked] = future.result()
                    progress.update()
        replies = []
        for prompt in prompts:
            replies.append(reply := by_prompt[prompt])
            by_prompt[prompt] = reply._replace(cached=reply.worth_keeping)
        return replies

    def _reply(self, prompt: Prompt) -> Reply:
        limit = self.endpoint.context_tokens
        if limit is not None and fewest_tokens(prompt) > limit:
            return Reply("", "too_long")
        reply = self._cached_reply(prompt)
        if limit is not None and (reply.prompt_tokens or 0) > limit:
            return reply._replace(text="", status="too_long")
        return reply

    def _cached_reply(self, prompt: Prompt) -> Reply:
        request = {
            "model": self.endpoint.model,
            "messages": [message._asdict() for message in prompt],
            "max_tokens": self.endpoint.max_reply_tokens,
            "temperature": 0,
        }
        identity = json.dumps([self.endpoint.url.rstrip("/"), request])
        path = self._cache / f"{hashlib.sha256(identity.encode()).hexdigest()}.json"
        if path.exists():
            try:
                reply = Reply(**json.loads(path.read_bytes()))
            except (ValueError, TypeError) as error:
                raise FormatError("This cached reply is damaged. Delete it.", path) from error
            if not self._was_shortened(prompt, reply):
                return reply._replace(cached=True)
        reply = self._send(request)
        reply = reply._replace(shortened=self._was_shortened(prompt, reply))
        if reply.worth_keeping:
            with safe_write(path) as file:
                file.write(json.dumps(reply._asdict()).encode())
        return reply

    def _was_shortened(self, prompt: Prompt, reply: Reply) -> bool:
        tokens, limit = reply.prompt_tokens or 0, self.endpoint.context_tokens
        fills_context = limit is not None and _FULL_CONTEXT * limit <= tokens <= limit
        return fills_context or 0 < tokens < fewest_tokens(prompt)

    def _send(self, request: dict[str, Any]) -> Reply:
        import openai

        sent = {name: value for name, value in request.items() if name not in self._refused}
        if "max_tokens" not in sent:
            sent["max_completion_tokens"] = request["max_tokens"]
        try:
            response = self._openai.chat.completions.with_raw_response.create(**sent)
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            # The body is left out, as servers quote part of the key in it.
            raise self._failure(f"answered {error.status_code}: check {KEY_VARIABLE}") from None
        except openai.APIStatusError as error:
            status, body = error.status_code, error.response.text
            if status == 400 and (name := _refused_parameter(body)) in sent:
                if name == "temperature" and name not in self._refused:
                    print("The model refuses temperature 0, so its own is used.", file=sys.stderr)
                self._refused.add(name)
                return self._send(request)
            if status == 429 and _NEVER_FITS.search(body):
                return Reply("", "too_long")
            if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(body)):
                return Reply("", "too_long")
            if error.response.is_redirect:
                raise self._failure("redirects elsewhere: give the final address") from None
            shown = body.replace(self._key, "[key]") if self._key else body
            raise self._failure(f"answered {status}: {shown[:300]!r}") from None
        except openai.APITimeoutError:
            raise self._failure(f"timed out after {self.endpoint.timeout:g} seconds") from None
        except openai.APIConnectionError:
            raise self._failure("cannot be reached") from None
        try:
            return _read_completion(json.loads(response.content))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failure("did not answer with a chat completion") from None

    def _failure(self, what: str) -> LegalCoreError:
        return LegalCoreError(
            f"{self.endpoint.url} {what}. Replies so far are cached; run again to resume."
        )


def fewest_tokens(prompt: Prompt) -> int:
    """A lower bound that needs no tokenizer: each word is at least one token."""
    return sum(len(message.content.split()) for message in prompt)


def _refused_parameter(body: str) -> str:
    """Newer OpenAI models have another name for the reply limit, and some fix the temperature."""
    if not re.search(r"unsupported|not support", body, re.IGNORECASE):
        return ""
    if "max_completion_tokens" in body:
        return "max_tokens"
    return "temperature" if "temperature" in body else ""


def _read_completion(completion: dict[str, Any]) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    text = choice["message"].get("content")
    reason = choice.get("finish_reason")
    return Reply(
        text if isinstance(text, str) else "",
        "complete" if reason in _FINISHED else "cut",
        usage.get("prompt_tokens"),
        usage.get("completion_tokens"),
        aborted=reason not in (*_FINISHED, "length"),
    )
