import re


def test_no_group_has_a_possessive_quantifier(root):
    """Before 3.11.5, Python mismatches them. An atomic group, (?>(?:ab)*), means the same."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    found = [
        f"{path.relative_to(root)}:{number}"
        for folder in ("spacy_legalcore", "scripts")
        for path in (root / folder).rglob("*.py")
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if possessive.search(line)
    ]
    assert not found
