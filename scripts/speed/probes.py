"""One measurement, in a process of its own so that its peak memory is its own.

It reads a request as JSON from standard input, and prints the result as its last line.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle, islice
from time import perf_counter
from typing import Any

import spacy
import torch

from spacy_legalcore.readers import read_contract

from .contenders import LOADERS, Runner, load_pipeline

_WARM_UP = "Buyer shall pay the price on delivery. " * 40
_REPEATED = {
    "one word repeated": "payment ",
    "underscores": "______",
    "dots": "......",
    "digits": "12345.",
}


def peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def _best_seconds(run: Runner, texts: list[str], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = perf_counter()
        run(texts)
        times.append(perf_counter() - start)
    return min(times)


def throughput(contender: str, model: Any, paths: list[str], repeats: int) -> dict[str, float]:
    """Loading is timed up to the first result, since some of it waits for the first text."""
    texts = [read_contract(path).text for path in paths]
    start = perf_counter()
    run = LOADERS[contender](model)
    run([_WARM_UP])
    load_seconds = perf_counter() - start
    words = sum(len(text.split()) for text in texts)
    return {
        "words": words,
        "words_per_second": words / _best_seconds(run, texts, repeats),
        "load_seconds": load_seconds,
        "peak_megabytes": peak_megabytes(),
    }


def shares(model: str, paths: list[str]) -> dict[str, float]:
    """Each step's share of the time, on contracts that the process has not seen before."""
    nlp = spacy.load(model)
    nlp(_WARM_UP)
    seconds: defaultdict[str, float] = defaultdict(float)
    steps: list[tuple[str, Any]] = [("tokenizer", nlp.make_doc), *nlp.pipeline]
    for path in paths:
        value: Any = read_contract(path).text
        for name, step in steps:
            start = perf_counter()
            value = step(value)
            seconds[name] += perf_counter() - start
    return {name: spent / sum(seconds.values()) for name, spent in seconds.items()}


def scaling(model: str, paths: list[str], long_words: int, repeats: int) -> dict[str, Any]:
    """One long text against the same text in ten parts."""
    run = load_pipeline(model)
    run([_WARM_UP])
    real = re.findall(r"\S+\s*", "\n\n".join(read_contract(path).text for path in paths))
    words = {"contracts": list(islice(cycle(real), long_words))}
    words |= {name: [unit] * long_words for name, unit in _REPEATED.items()}
    results = {}
    for name, units in words.items():
        size = long_words // 10
        parts = ["".join(units[start : start + size]) for start in range(0, long_words, size)]
        short, long = (_best_seconds(run, texts, repeats) for texts in (parts, ["".join(units)]))
        results[name] = {"seconds": long, "ratio": long / short, "peak_megabytes": peak_megabytes()}
    return results


def size_limit(model: str, paths: list[str], characters: int) -> dict[str, float]:
    """The contracts, joined into one text of that length."""
    text = "\n\n".join(read_contract(path).text for path in paths)
    text = (text * (characters // len(text) + 1))[:characters]
    seconds = _best_seconds(load_pipeline(model), [text], 1)
    return {"characters": characters, "seconds": seconds, "peak_megabytes": peak_megabytes()}


def endurance(model: str, paths: list[str]) -> dict[int, float]:
    """The peak memory after the first two contracts and after each quarter of them."""
    nlp = spacy.load(model)
    marks = {2, *(len(paths) * quarter // 4 for quarter in range(1, 5))}
    docs = nlp.pipe(read_contract(path).text for path in paths)
    return {done: peak_megabytes() for done, _ in enumerate(docs, 1) if done in marks}


if __name__ == "__main__":
    request = json.load(sys.stdin)
    torch.set_num_threads(request.pop("threads"))
    probes: list[Callable] = [throughput, shares, scaling, size_limit, endurance]
    probe = {function.__name__: function for function in probes}[request.pop("probe")]
    print("\n" + json.dumps(probe(**request)))
