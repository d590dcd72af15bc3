"""A list item's number in each of Word's formats."""

from ..numerals import cardinal, ordinal, roman


def format_number(number: int, style: str) -> str:
    """Write `number` in a Word number format, or in digits if the format has no such number."""
    match style:
        case "none" | "bullet":
            return ""
        case "decimalZero":
            return f"{number:02}"
        case "lowerRoman" | "upperRoman" if 0 < number < 4000:
            text = roman(number)
        case "lowerLetter" | "upperLetter" if 0 < number <= 780:
            repeats, letter = divmod(number - 1, 26)
            text = chr(ord("a") + letter) * (repeats + 1)
        case "cardinalText" if 0 < number < 100:
            text = cardinal(number).capitalize()
        case "ordinalText" if 0 < number < 100:
            text = ordinal(number).capitalize()
        case "ordinal" if number > 0:
            text = f"{number}{ordinal(number % 100 or 10)[-2:]}"
        case _:
            return str(number)
    return text.upper() if style.startswith("upper") else text
