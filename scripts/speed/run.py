"""Running every probe, and laying out the results."""

import json
import os
import platform
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import Any

from cpuinfo import get_cpu_info

from spacy_legalcore.batch.sources import find_contracts
from spacy_legalcore.errors import LegalCoreError

_PACKAGES = ("spacy", "spacy-transformers", "transformers", "torch", "onnxruntime")
# A text file of about 2,500 words. The stock encoder slows down on longer ones.
_TIMED_BYTES = 16_500
_LOADS = {"default": "en_legalcore.load()", "fast": "en_legalcore.load(fast=True)"}
_STOCK = "A stock spacy-transformers encoder alone"


@dataclass(frozen=True, kw_only=True)
class Plan:
    stock: str
    threads: int
    n_timed: int
    n_streamed: int
    long_words: int
    repeats: int
    is_short: bool


def run_benchmark(folder: Path, plan: Plan) -> dict[str, Any]:
    sources = find_contracts([folder])
    if sources.errors or not folder.is_dir():
        raise LegalCoreError(f"{folder} must be a folder of contracts to time.")
    sizes = {str(path): path.stat().st_size for path in sources.contracts}
    timed = sorted(sizes, key=lambda path: abs(sizes[path] - _TIMED_BYTES))[: plan.n_timed]
    # Two contracts are in hand at once. The largest go first, so that any later rise is growth.
    streamed = [*sorted(sizes, key=sizes.__getitem__)[-2:], *sizes][: plan.n_streamed]

    def probe(name: str, contender: str, **request: Any) -> Any:
        print(f"Measuring {name}: {contender}", file=sys.stderr)
        return _in_new_process(probe=name, contender=contender, threads=plan.threads, **request)

    contenders = {title: own for own, title in _LOADS.items()} | {_STOCK: plan.stock}
    results: dict[str, Any] = {
        "machine": {
            "processor": get_cpu_info().get("brand_raw", platform.machine()),
            "cpus": os.cpu_count(),
            "threads": plan.threads,
            "python": platform.python_version(),
            **{name: version(name) for name in _PACKAGES},
        },
        "contenders": {
            title: probe("throughput", own, paths=timed, repeats=plan.repeats)
            for title, own in contenders.items()
        },
        "start_up": _time_start_up(plan.repeats),
    }
    if not plan.is_short:
        results["long_words"] = plan.long_words
        results["shares"] = {own: probe("shares", own, paths=timed) for own in _LOADS}
        results["long"] = {
            title: probe("scaling", own, paths=timed, long_words=plan.long_words)
            | probe("endurance", own, paths=streamed)
            for own, title in _LOADS.items()
        }
    return results


def _time_start_up(repeats: int) -> dict[str, float]:
    """Seconds to the first result. They take turns, so that a busy moment hits them all."""
    programs = {"import spacy": "import spacy"} | {
        load: f"import en_legalcore; {load}('Buyer shall pay the price within 30 days.')"
        for load in _LOADS.values()
    }
    best = dict.fromkeys(programs, float("inf"))
    for name, program in [*programs.items()] * repeats:
        start = perf_counter()
        subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
        best[name] = min(best[name], perf_counter() - start)
    return best


def _in_new_process(**request: Any) -> Any:
    command = [sys.executable, "-m", f"{__package__}.probes"]
    done = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise LegalCoreError(f"Measuring {request['probe']} failed: {cause}")
    return json.loads(done.stdout.splitlines()[-1])


def render_benchmark(results: dict[str, Any]) -> str:
    stock, start_up = results["contenders"][_STOCK], results["start_up"]
    contenders = (
        f"{title} | {row['words_per_second']:,.0f} | "
        f"{row['words_per_second'] / stock['words_per_second']:.2f} | "
        f"{row['words_per_cpu_second']:,.0f} | {row['peak_megabytes']:,.0f}"
        for title, row in results["contenders"].items()
    )
    starts = (f"{k} | {v:.1f} | {v / start_up['import spacy']:.2f}" for k, v in start_up.items())
    parts = [
        ", ".join(f"{name}: {value}" for name, value in results["machine"].items()),
        _table(
            f"On {stock['words']:,} words | Words a second | Against the stock encoder | "
            "Words a CPU-second | Peak MB",
            contenders,
        ),
        _table("Start-up | Seconds | Against the import", starts),
    ]
    if "long" in results:
        default, fast = results["shares"].values()
        shares = (f"{step} | {default[step]:.1%} | {fast.get(step, 0):.1%}" for step in default)
        long = (
            f"{title} | {row['seconds']:.1f} | {row['ratio']:.2f} | {row['peak_megabytes']:,.0f} | "
            f"{row['first_megabytes']:,.0f} | {row['last_megabytes']:,.0f}"
            for title, row in results["long"].items()
        )
        parts += [
            _table("Share of the time | Default | Fast", shares),
            _table(
                f"Long inputs | Seconds for {results['long_words']:,} words | Against ten parts | "
                "Peak MB | Peak MB on the two largest contracts | After the whole run",
                long,
            ),
        ]
    return "\n\n".join(parts) + "\n"


def _table(header: str, rows: Iterable[str]) -> str:
    lines = [header, " | ".join("---" for _ in header.split("|")), *rows]
    return "\n".join(f"| {line} |" for line in lines)
