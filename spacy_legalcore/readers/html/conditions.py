"""Whether the condition of a @media or @supports rule holds, in a laptop's browser."""

import operator
import re

_SIZES = {"width": 1280, "height": 800}
_PIXELS = {"px": 1, "": 1, "em": 16, "rem": 16, "pt": 4 / 3, "in": 96, "cm": 37.8, "mm": 3.78}
_FEATURES = {
    "orientation": "landscape", "prefers-color-scheme": "light", "hover": "hover",
    "pointer": "fine", "scripting": "enabled", "forced-colors": "none",
}  # fmt: skip
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_INNERMOST = re.compile(r"([\w-]*)\(([^()]*)\)")
_LOGIC = re.compile(r"(?:\s*(?:not|only|and|or|true|false)\b)+\s*")


def holds(condition: str, medium: str | None) -> bool:
    """medium: "screen" or "print". None is for @supports, where a browser knows every feature."""

    def resolve(match: re.Match[str]) -> str:
        name = match[1] if match[1] in ("not", "and", "or") else ""
        if _LOGIC.fullmatch(match[2]):
            value = _combine(match[2].split(), medium)
        else:
            value = _has_feature(match[2]) if medium else "-ms-" not in match[2]
        return f" {name} {str(value).lower()} "

    condition, count = condition.lower(), 1
    while count:
        condition, count = _INNERMOST.subn(resolve, condition)
    return any(_combine(query.split(), medium) for query in condition.split(","))


def _combine(words: list[str], medium: str | None) -> bool:
    values = [w in ("true", "all", medium) for w in words if w not in ("not", "only", "and", "or")]
    return (any(values) if "or" in words else all(values)) != (words[:1] == ["not"])


def _has_feature(test: str) -> bool:
    test = re.sub(r"\s|device-", "", test)
    name, _, wanted = test.partition(":")
    if name[:4] in ("min-", "max-"):
        test = name[4:] + (">=" if name[:4] == "min-" else "<=") + wanted
    elif wanted:
        return _FEATURES.get(name, "no-preference") == wanted
    parts = re.split("([<>]=?)", test)
    sizes = [_SIZES.get(part, _length(part)) for part in parts[::2]]
    steps = zip(sizes, parts[1::2], sizes[1:], strict=False)
    return len(parts) > 1 and all(_COMPARISONS[sign](a, b) for a, sign, b in steps)


def _length(text: str) -> float:
    found = re.fullmatch(r"(\d*\.?\d+)([a-z]*)", text)
    return float(found[1]) * _PIXELS.get(found[2], float("nan")) if found else float("nan")
