"""Running every probe, and laying out the results."""

import json
import os
import platform
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from cpuinfo import get_cpu_info

from spacy_legalcore.batch.sources import find_contracts
from spacy_legalcore.errors import LegalCoreError

_PACKAGES = ("spacy", "spacy-transformers", "transformers", "torch", "onnxruntime")
# With the default length of the long text, this gives spaCy's limit of a million characters.
_CHARACTERS_PER_WORD = 20
_TITLES = {
    "pipeline": "The whole pipeline",
    "one thread": "The same on one thread",
    "float": "The same weights through torch, in float32",
    "stock": "A stock spacy-transformers encoder alone",
    "paper": "The paper's pipeline: T5 generating, then RoBERTa",
}


@dataclass(frozen=True, kw_only=True)
class Plan:
    model: str
    stock: str
    paper: list[str]
    threads: int
    n_timed: int
    n_streamed: int
    long_words: int
    repeats: int


def run_benchmark(folder: Path, plan: Plan) -> dict[str, Any]:
    sources = find_contracts([folder])
    if sources.errors or not folder.is_dir():
        raise LegalCoreError(f"{folder} must be a folder of contracts to time.")
    by_size = [str(path) for path in sorted(sources.contracts, key=lambda p: p.stat().st_size)]
    # Evenly spaced by size, so that they are as long as the folder's are.
    count = min(plan.n_timed, len(by_size))
    timed = [by_size[(2 * i + 1) * len(by_size) // (2 * count)] for i in range(count)]
    median = [timed[count // 2]]
    # Two contracts are in hand at once. The largest go first, so that any later rise is growth.
    queue = chain(by_size[:-3:-1], cycle(map(str, sources.contracts)))
    streamed = [*islice(queue, plan.n_streamed)]

    def probe(name: str, threads: int = plan.threads, **request: Any) -> Any:
        print(f"Measuring {name} {request.get('contender', '')}", file=sys.stderr)
        return _in_new_process({"probe": name, "threads": threads, **request})

    def throughput(contender: str, model: Any, threads: int = plan.threads) -> dict[str, float]:
        # The paper's pipeline would take an hour over them all.
        paths, repeats = (median, 1) if contender == "paper" else (timed, plan.repeats)
        request = {"contender": contender, "model": model, "paths": paths, "repeats": repeats}
        return probe("throughput", threads, **request) | {"threads": threads}

    return {
        "machine": {
            "processor": get_cpu_info().get("brand_raw", platform.machine()),
            "cpus": os.cpu_count(),
            "python": platform.python_version(),
            **{name: version(name) for name in _PACKAGES},
        },
        "contenders": {
            "pipeline": throughput("pipeline", plan.model),
            "one thread": throughput("pipeline", plan.model, 1),
            "float": throughput("float", plan.model),
            "stock": throughput("stock", plan.stock),
            "paper": throughput("paper", plan.paper),
        },
        "shares": probe("shares", model=plan.model, paths=timed),
        "long_words": plan.long_words,
        "scaling": probe(
            "scaling",
            model=plan.model,
            paths=timed,
            long_words=plan.long_words,
            repeats=plan.repeats,
        ),
        "size_limit": probe(
            "size_limit",
            model=plan.model,
            paths=timed,
            characters=_CHARACTERS_PER_WORD * plan.long_words,
        ),
        "endurance": probe("endurance", model=plan.model, paths=streamed),
        "start_up": _time_start_up(plan),
    }


def _time_start_up(plan: Plan) -> dict[str, float]:
    """Seconds for each command. They take turns, so that a busy moment hits them all."""
    with TemporaryDirectory() as folder:
        line = Path(folder) / "line.txt"
        line.write_text("Buyer shall pay the price within 30 days.", encoding="utf-8")
        ours = ["-m", "spacy_legalcore"]
        commands = {
            "import spacy": ["-c", "import spacy"],
            "legalcore --help": [*ours, "--help"],
            "legalcore extract, on one line": [*ours, "extract", str(line), "--model", plan.model],
        }
        best = dict.fromkeys(commands, float("inf"))
        for name, arguments in [*commands.items()] * plan.repeats:
            start = perf_counter()
            subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
            best[name] = min(best[name], perf_counter() - start)
    return best


def _in_new_process(request: dict[str, Any]) -> Any:
    command = [sys.executable, "-m", f"{__package__}.probes"]
    done = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise LegalCoreError(f"Measuring {request['probe']} failed: {cause}")
    return json.loads(done.stdout.splitlines()[-1])


def render_benchmark(results: dict[str, Any]) -> str:
    ours = results["contenders"]["pipeline"]["words_per_second"]
    long_words = results["long_words"]
    contenders = (
        f"{_TITLES[name]} | {row['threads']} | {row['words']:,} | {row['words_per_second']:,.0f} | "
        f"{ours / row['words_per_second']:.1f} | {row['peak_megabytes']:,.0f} | "
        f"{row['load_seconds']:.1f}"
        for name, row in results["contenders"].items()
    )
    scaling = (
        f"{name} | {row['seconds']:.2f} | {row['ratio']:.2f} | {row['peak_megabytes']:,.0f}"
        for name, row in results["scaling"].items()
    )
    limit, start_up = results["size_limit"], results["start_up"]
    commands = (
        f"{name} | {seconds:.2f} | {seconds / start_up['import spacy']:.2f}"
        for name, seconds in start_up.items()
    )
    parts = [
        ", ".join(f"{name}: {value}" for name, value in results["machine"].items()),
        _table(
            "Contender | Threads | Words | Words a second | Times as long | Peak MB | Load, s",
            contenders,
        ),
        _table(
            "Step | Share of the time", (f"{k} | {v:.1%}" for k, v in results["shares"].items())
        ),
        _table(
            f"{long_words:,} words of | Seconds | Time per word against {long_words // 10:,} | "
            "Peak MB so far",
            scaling,
        ),
        f"One text of {limit['characters']:,} characters takes {limit['seconds']:.1f} s, "
        f"and peaks at {limit['peak_megabytes']:,.0f} MB.",
        _table("Command | Seconds | Against the import", commands),
        _table("Contracts | Peak MB", (f"{k} | {v:,.0f}" for k, v in results["endurance"].items())),
    ]
    return "\n\n".join(parts) + "\n"


def _table(header: str, rows: Iterable[str]) -> str:
    lines = [header, " | ".join("---" for _ in header.split("|")), *rows]
    return "\n".join(f"| {line} |" for line in lines)
