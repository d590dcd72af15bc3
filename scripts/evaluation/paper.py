"""Figures quoted from Wei et al., Findings of ACL 2025 (arXiv 2502.12509), Tables 5 to 13.

None is measured here. They are percentages on all 100 documents, as precision, recall and F1.
"""

from collections.abc import Sequence
from typing import Any

from spacy_legalcore.scoring.metrics import COREF_METRICS, PRF_NAMES

from .folders import END_TO_END, GOLD_MENTIONS

_SUPERVISED_DETECTION = {
    "T5-small": "98.7 98.0 98.4",
    "T5-base": "99.1 98.6 98.9",
    "T5-large": "99.0 98.5 98.8",
}
# By number of examples: none, one, two.
_LLM_DETECTION = {
    "GPT-4": ("72.5 39.0 50.7", "70.9 79.6 75.0", "79.6 75.9 77.7"),
    "Llama-3.1": ("52.3 47.7 49.9", "47.3 70.8 56.7", "51.5 68.7 58.9"),
    "Mistral-Nemo": ("66.5 37.4 47.9", "73.1 40.8 52.4", "67.2 45.5 54.3"),
    "Qwen-2.5": ("83.4 48.7 61.5", "80.4 54.4 64.9", "82.8 47.6 60.5"),
}
# MUC, B3, CEAFe and BLANC.
_SUPERVISED_COREF = {
    GOLD_MENTIONS: "51.9 64.4 57.5  94.2 97.0 95.6  95.6 94.0 94.8  66.6 84.3 72.3",
    END_TO_END: "50.5 58.3 54.1  94.6 96.5 95.5  95.3 94.2 94.8  67.7 81.3 72.6",
}
_LLM_COREF = {
    GOLD_MENTIONS: {
        "GPT-4": (
            "10.9 11.4 11.1  92.9 93.5 93.2  87.3 87.3 87.3  9.5 9.4 9.4",
            "8.2 2.3 3.6  98.1 93.1 95.5  91.3 91.3 91.3  4.8 1.1 1.7",
            "6.7 7.3 7.0  92.5 93.3 92.9  86.7 86.7 86.7  4.5 5.0 4.8",
        ),
        "Llama-3.1": (
            "6.0 25.4 9.7  68.9 94.5 79.7  64.5 64.5 64.5  0.3 18.9 0.5",
            "4.7 21.0 7.7  67.8 94.2 78.8  64.3 64.3 64.3  0.3 14.2 0.5",
            "4.7 20.5 7.6  68.0 94.1 78.9  64.3 64.3 64.3  0.2 15.5 0.5",
        ),
        "Mistral-Nemo": (
            "2.2 8.1 3.4  72.8 93.3 81.8  69.0 69.0 69.0  0.4 4.9 0.8",
            "4.2 17.0 6.8  70.6 93.9 80.6  66.5 66.5 66.5  0.3 11.5 0.5",
            "1.7 3.3 2.2  85.6 93.1 89.2  80.3 80.3 80.3  0.2 1.7 0.4",
        ),
        "Qwen-2.5": (
            "4.4 7.4 5.6  87.7 93.3 90.5  81.9 81.9 81.9  0.3 4.1 0.5",
            "5.9 16.5 8.7  79.9 93.8 86.3  75.6 75.6 75.6  0.6 10.8 1.1",
            "5.8 10.9 7.6  86.3 93.4 89.7  81.1 81.1 81.1  0.5 7.2 0.9",
        ),
    },
    END_TO_END: {
        "GPT-4": (
            "1.0 0.4 0.5  32.7 33.3 33.0  67.1 36.3 47.1  0.5 0.1 0.2",
            "0.4 0.1 0.2  60.3 58.2 59.2  65.3 74.8 69.8  0.03 0.0 0.1",
            "1.9 1.7 1.8  60.7 63.1 61.9  70.6 69.3 69.9  0.6 0.7 0.6",
        ),
        "Llama-3.1": (
            "5.2 19.9 8.2  26.4 44.0 33.0  33.2 35.5 34.3  0.2 14.8 0.5",
            "4.2 17.8 6.8  30.2 45.0 36.2  30.3 48.5 37.2  0.3 13.1 0.5",
            "5.0 21.0 8.0  32.0 48.1 38.1  33.2 47.7 39.0  0.2 13.4 0.4",
        ),
        "Mistral-Nemo": (
            "2.3 6.9 3.5  30.2 45.9 36.4  46.4 35.5 40.1  0.5 5.0 1.0",
            "3.6 13.2 5.7  28.3 49.0 35.8  43.1 31.8 36.6  0.3 8.1 0.5",
            "1.5 2.8 1.9  35.5 44.5 39.5  53.2 41.8 46.8  0.2 1.3 0.3",
        ),
        "Qwen-2.5": (
            "2.8 4.8 3.5  39.3 48.2 43.3  64.4 42.1 50.9  0.2 2.4 0.4",
            "2.4 6.1 3.5  41.1 54.2 46.7  57.7 45.5 50.8  0.2 2.7 0.4",
            "2.9 5.0 3.7  39.0 47.8 43.0  63.7 41.5 50.3  0.2 2.7 0.4",
        ),
    },
}
# On gold mentions, the LLMs with two examples: local and cross-section MUC; then the counts of
# false and missed links that are local, cross-section and overall.
_BY_LOCALITY = {
    "RoBERTa-base": ("43.1 63.9 51.5  44.6 45.8 45.2", (624, 227), (530, 519), (988, 580)),
    "GPT-4": ("3.0 3.7 3.3  9.2 8.1 8.6", (1116, 914), (545, 623), (1633, 1509)),
    "Llama-3.1": ("1.5 1.5 1.5  2.2 20.6 4.0", (902, 935), (6103, 538), (6825, 1293)),
    "Mistral-Nemo": ("1.5 1.5 1.5  0.7 2.5 1.2", (921, 935), (2255, 661), (3154, 1574)),
    "Qwen-2.5": ("2.7 3.2 2.9  4.1 12.1 6.2", (1075, 919), (1899, 596), (2908, 1449)),
}


def quote_paper(shots: Sequence[int]) -> dict[str, Any]:
    """The supervised systems, and the LLMs with those numbers of examples, nested like ours."""
    systems: dict[str, Any] = {
        f"{model}, teacher-forced": {END_TO_END: _scores(["detection"], row)}
        for model, row in _SUPERVISED_DETECTION.items()
    }
    systems["RoBERTa-base"] = {
        setting: _scores(COREF_METRICS, row) for setting, row in _SUPERVISED_COREF.items()
    }
    systems["RoBERTa-base"][GOLD_MENTIONS] |= _by_locality("RoBERTa-base")
    for model, detection in _LLM_DETECTION.items():
        for n in shots:
            system = {s: _scores(COREF_METRICS, rows[model][n]) for s, rows in _LLM_COREF.items()}
            system[END_TO_END] |= _scores(["detection"], detection[n])
            if n == 2:
                system[GOLD_MENTIONS] |= _by_locality(model)
            systems[f"{model}, {n}-shot"] = system
    return systems


def _scores(metrics: Sequence[str], row: str) -> dict[str, Any]:
    values = (round(float(value) / 100, 5) for value in row.split())
    return {metric: {part: {"value": next(values)} for part in PRF_NAMES} for metric in metrics}


def _by_locality(model: str) -> dict[str, Any]:
    row, *counts = _BY_LOCALITY[model]
    errors = {
        scope: {
            "false": {"value": false},
            "missed": {"value": missed},
            "false_share": {"value": round(false / (false + missed), 5)},
        }
        for scope, (false, missed) in zip(
            ("local", "cross_section", "overall"), counts, strict=True
        )
    }
    return _scores(["local_muc", "cross_section_muc"], row) | {"errors": errors}
