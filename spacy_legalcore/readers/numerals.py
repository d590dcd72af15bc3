"""A list item's number in each of Word's formats."""

_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip
_UNITS = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth", "ty": "tieth",
}  # fmt: skip


def format_number(number: int, style: str) -> str:
    """Write `number` in a Word number format, or in digits if the format has no such number."""
    match style:
        case "none" | "bullet":
            return ""
        case "decimalZero":
            return f"{number:02}"
        case "lowerRoman" | "upperRoman" if 0 < number < 4000:
            text = _roman(number)
        case "lowerLetter" | "upperLetter" if 0 < number <= 780:
            repeats, letter = divmod(number - 1, 26)
            text = chr(ord("a") + letter) * (repeats + 1)
        case "cardinalText" if 0 < number < 100:
            text = _cardinal(number).capitalize()
        case "ordinalText" if 0 < number < 100:
            text = _ordinal(number).capitalize()
        case "ordinal" if number > 0:
            text = f"{number}{_ordinal(number % 100 or 10)[-2:]}"
        case _:
            return str(number)
    return text.upper() if style.startswith("upper") else text


def _roman(number: int) -> str:
    text = ""
    for letters, value in _ROMAN.items():
        count, number = divmod(number, value)
        text += letters * count
    return text


def _cardinal(number: int) -> str:
    if number < 20:
        return _UNITS[number - 1]
    tens, units = divmod(number, 10)
    return _TENS[tens - 2] + (f"-{_UNITS[units - 1]}" if units else "")


def _ordinal(number: int) -> str:
    words = _cardinal(number)
    for ending, replacement in _ORDINALS.items():
        if words.endswith(ending):
            return words.removesuffix(ending) + replacement
    return f"{words}th"
