"""The text of Word's equations, and of the fields that hold it in their instruction."""

import re
from collections import defaultdict

from ..paragraphs import BULLET
from .package import Element, children, local_name

_ARGUMENTS = re.compile(r"((?:\\[A-Za-z]+(?:\\.|-?\d+)? *)+)\(([^()]*)\)")
_ESCAPED = {"\\(": "\ufdd2", "\\)": "\ufdd3", "\\,": "\ufdd4", "\\;": "\ufdd5"}
_APART = "\ufdd6"
_DEEPEST_EQUATION = 20

# Wingdings and Symbol characters that carry meaning in a contract.
_WINGDINGS = {0xA8: "☐", 0x6F: "☐", 0xFE: "☒", 0xFD: "☒", 0x78: "☒", 0xFC: "✓", 0xB7: BULLET}
_SYMBOL = {ord(same): same for same in " !#%&()+,./0123456789:;<=>?[]_"} | {
    0x2D: "-", 0xA3: "≤", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB7: BULLET, 0xB8: "÷",
    0xB9: "≠", 0xBE: "—", 0xD2: "®", 0xD3: "©", 0xD4: "™", 0xE2: "®", 0xE3: "©", 0xE4: "™",
}  # fmt: skip


def symbol(code: int, font: str) -> str:
    if font.startswith(("Wingdings", "Symbol")):
        return (_SYMBOL if font == "Symbol" else _WINGDINGS).get(code & 0xFF, "\ufffd")
    return chr(code) if 0x20 <= code < 0xD000 else "\ufffd"


def instruction_text(instruction: str) -> str:
    """What a MACROBUTTON, GOTOBUTTON, SYMBOL or EQ field shows. For any other, nothing."""
    instruction = re.sub(r"\\\* *(?i:mergeformat|charformat)", "", instruction)
    name, _, rest = instruction.strip().partition(" ")
    match name.upper():
        case "MACROBUTTON" | "GOTOBUTTON":
            return rest.strip().partition(" ")[2].strip()
        case "SYMBOL":
            return _symbol_field(rest.strip())
        case "EQ":
            return _equation_field(rest.strip())
    return ""


def equation(element: Element) -> str:
    """An equation on one line, as in "(a+b)/12" or "r^2"."""
    return _APART + _math(element) + _APART


def part_numbers(text: str) -> str:
    """Keep an equation's parts from joining the numbers and words next to them."""
    return re.sub(rf"(?<=\w){_APART}++(?=\w)", " ", text).replace(_APART, "")


def _math(element: Element) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    parts = [
        (local_name(c), _math(c)) for c in children(element) if not local_name(c).endswith("Pr")
    ]
    part, texts = defaultdict(str, parts), [text for _, text in parts]

    def setting(key: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{key}")
        return default if found is None else next(iter(found.values()), default)

    scripts = "".join(
        sign + _operand(part[key]) for key, sign in (("sub", "_"), ("sup", "^")) if part[key]
    )
    match name:
        case "f":
            return _APART + _fraction(part["num"], part["den"]) + _APART
        case "d":
            return (
                setting("begChr", "(") + setting("sepChr", "|").join(texts) + setting("endChr", ")")
            )
        case "sSub" | "sSup" | "sSubSup" | "sPre":
            return part["e"] + scripts + _APART
        case "rad":
            return f"{_APART}{part['deg']}√{_operand(part['e'])}{_APART}"
        case "nary":
            return f"{setting('chr', '∫')}{scripts} {part['e']}"
        case "func" | "eqArr" | "m" | "mr" | "limLow" | "limUpp":
            return " ".join(texts)
    return "".join(texts)


def _fraction(above: str, below: str) -> str:
    return f"{_operand(above)}/{_operand(below)}"


def _operand(text: str) -> str:
    """In brackets, unless it is one number or name."""
    text = text.strip(f" {_APART}")
    return text if re.fullmatch(r"[\w.,%$]*|\([^()]*\)", text) else f"({text})"


def _symbol_field(arguments: str) -> str:
    if not (number := re.match(r"0[xX]([0-9A-Fa-f]{1,5})|(\d{1,5})", arguments)):
        return "\ufffd"
    code = int(number[1], 16) if number[1] else int(number[2])
    font = re.search(r'\\f *(?:"([^"]*)"|(\S+))', arguments)
    name = (font[1] or font[2] or "") if font else ""
    if code < 256 and "\\u" not in arguments and not name.startswith(("Wingdings", "Symbol")):
        code = ord(bytes([code]).decode("cp1252", "replace"))
    return symbol(code, name)


def _equation_field(text: str) -> str:
    """Resolve switches such as \\f(1,12), from the innermost out."""

    def resolve(match: re.Match[str]) -> str:
        switch = match[1][1].lower()
        parts = re.split(";" if ";" in match[2] else ",", match[2])
        if switch == "f" and len(parts) == 2:
            shown = _APART + _fraction(*map(_unescape, parts)) + _APART
        elif switch == "r":
            shown = f"{''.join(parts[:-1])}√{_operand(parts[-1])}"
        elif switch == "s" and "up" in match[1].lower():
            shown = f"^{_operand(match[2])}"
        else:
            shown = f"({match[2]})" if switch == "b" else " ".join(parts)
        return _hide(shown)

    for escaped, stand_in in _ESCAPED.items():
        text = text.replace(escaped, stand_in)
    for _ in range(_DEEPEST_EQUATION):
        text = _ARGUMENTS.sub(resolve, text)
        text = re.sub(r"(?<![A-Za-z\d])\([^()\\]*\)", lambda plain: _hide(plain[0]), text)
    return _unescape(text)


def _hide(text: str) -> str:
    return text.translate({ord(escaped[1]): stand_in for escaped, stand_in in _ESCAPED.items()})


def _unescape(text: str) -> str:
    return text.translate({ord(stand_in): escaped[1] for escaped, stand_in in _ESCAPED.items()})
