"""One measurement, in a process of its own so that its peak memory is its own.

It reads a request as JSON from standard input, and prints the result as its last line.
"""

import json
import re
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from time import perf_counter, process_time
from typing import Any

import spacy
import torch
from spacy.language import Language

import en_legalcore
from spacy_legalcore.readers import read_contract

_WARM_UP = "Buyer shall pay the price on delivery. " * 40


def peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def load(contender: str) -> Language:
    """contender (str): "default", "fast", or an encoder to run alone with spaCy's own settings."""
    if contender in ("default", "fast"):
        nlp = en_legalcore.load(fast=contender == "fast")
    else:
        nlp = spacy.blank("en")
        nlp.add_pipe("transformer", config={"model": {"name": contender}})
        nlp.initialize()
    nlp(_WARM_UP)
    return nlp


def _seconds(nlp: Language, texts: Iterable[str]) -> tuple[float, float]:
    """On the clock, and on the processors."""
    start, cpu_start = perf_counter(), process_time()
    deque(nlp.pipe(texts, batch_size=1), maxlen=0)
    return perf_counter() - start, process_time() - cpu_start


def throughput(nlp: Language, paths: list[str], repeats: int) -> dict[str, float]:
    texts = [read_contract(path).text for path in paths]
    words = sum(len(text.split()) for text in texts)
    seconds, cpu_seconds = min(_seconds(nlp, texts) for _ in range(repeats))
    return {
        "words": words,
        "words_per_second": words / seconds,
        "words_per_cpu_second": words / cpu_seconds,
        "peak_megabytes": peak_megabytes(),
    }


def shares(nlp: Language, paths: list[str]) -> dict[str, float]:
    """Each step's share of the processors' time."""
    seconds: defaultdict[str, float] = defaultdict(float)
    steps: list[tuple[str, Any]] = [("tokenizer", nlp.make_doc), *nlp.pipeline]
    for path in paths:
        value: Any = read_contract(path).text
        for name, step in steps:
            start = process_time()
            value = step(value)
            seconds[name] += process_time() - start
    return {name: spent / sum(seconds.values()) for name, spent in seconds.items()}


def scaling(nlp: Language, paths: list[str], long_words: int) -> dict[str, float]:
    """One long text against the same text in ten parts."""
    real = re.findall(r"\S+\s*", "\n\n".join(read_contract(path).text for path in paths))
    words, size = list(islice(cycle(real), long_words)), long_words // 10
    _, short = _seconds(nlp, ("".join(words[i : i + size]) for i in range(0, long_words, size)))
    seconds, long = _seconds(nlp, ["".join(words)])
    return {"seconds": seconds, "ratio": long / short, "peak_megabytes": peak_megabytes()}


def endurance(nlp: Language, paths: list[str]) -> dict[str, float]:
    """The peak memory after the first two contracts, and after them all."""
    docs = nlp.pipe(read_contract(path).text for path in paths)
    peaks = [peak_megabytes() for _ in docs]
    return {"first_megabytes": peaks[:2][-1], "last_megabytes": peaks[-1]}


def measure(probe: str, contender: str, threads: int, **request: Any) -> dict[str, float]:
    torch.set_num_threads(threads)
    probes: list[Callable] = [throughput, shares, scaling, endurance]
    return {own.__name__: own for own in probes}[probe](load(contender), **request)


if __name__ == "__main__":
    print("\n" + json.dumps(measure(**json.load(sys.stdin))))
