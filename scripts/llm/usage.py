"""What a task cost in tokens, and what went wrong with its replies."""

from dataclasses import dataclass

from ..evaluation.markdown import render_table
from .client import Reply

_HEADINGS = {
    "requests": "Requests",
    "cached": "Cached",
    "prompt_tokens": "Prompt tokens",
    "reply_tokens": "Reply tokens",
    "without_usage": "No token count",
    "malformed": "Malformed",
    "cut": "Cut",
    "invented": "Invented",
    "too_long": "Too long",
    "shortened": "Shortened",
}


@dataclass
class Usage:
    """Counts of requests, but for the tokens and `invented`, which counts marks and numbers.

    shortened: The server dropped part of the prompt.
    """

    requests: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    without_usage: int = 0
    malformed: int = 0
    cut: int = 0
    invented: int = 0
    too_long: int = 0
    shortened: int = 0

    def add(self, reply: Reply) -> None:
        self.requests += 1
        self.cached += reply.cached
        self.prompt_tokens += reply.prompt_tokens or 0
        self.reply_tokens += reply.reply_tokens or 0
        self.without_usage += reply.prompt_tokens is None
        self.cut += reply.status == "cut"
        self.too_long += reply.status == "too_long"
        self.shortened += reply.shortened


def render_usage(usage: dict[str, dict[str, dict[str, int]]]) -> str:
    """A Markdown table of `Usage` fields, by system and then by task."""
    rows = [
        [system, task, *(counts[field] for field in _HEADINGS)]
        for system, tasks in usage.items()
        for task, counts in tasks.items()
    ]
    return render_table(["System", "Task", *_HEADINGS.values()], rows)
