"""Roman numerals and number words."""

_LETTERS = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip
UNDER_TWENTY = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth", "ty": "tieth",
}  # fmt: skip


def roman(number: int) -> str:
    text = ""
    for letters, value in _LETTERS.items():
        count, number = divmod(number, value)
        text += letters * count
    return text


def cardinal(number: int) -> str:
    if number < 20:
        return UNDER_TWENTY[number - 1]
    tens, units = divmod(number, 10)
    return TENS[tens - 2] + (f"-{UNDER_TWENTY[units - 1]}" if units else "")


def ordinal(number: int) -> str:
    words = cardinal(number)
    for ending, replacement in _ORDINALS.items():
        if words.endswith(ending):
            return words.removesuffix(ending) + replacement
    return f"{words}th"


# Outlines count no higher, and C, D and M are likelier to be letters.
ROMAN = {roman(value): value for value in range(1, 60)}
