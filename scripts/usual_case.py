"""Count how contracts write each word in mid-sentence, for reading passages in capitals."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import typer

from spacy_legalcore.structure.capitals import USUAL_CASE

# After two words in lower case, neither a heading nor a sentence begins.
_WORDS = re.compile(r" (?=[a-z]++ [a-z]++,? ([A-Za-z]++)( [A-Za-z]++)?)")
_FEWEST_FOR_WORD, _FEWEST_FOR_PAIR = 2, 8


def usual_case(
    folder: Annotated[Path, typer.Argument(help="A folder of contracts, as .txt files.")],
) -> None:
    """Rewrite the list of the usual forms of words. Each contract has one vote on each."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted(folder.glob("*.txt")):
        found = _WORDS.findall(" ".join(path.read_text(encoding="utf-8").split()))
        counts = Counter(word for word, _ in found) + Counter(a + b for a, b in found if b)
        for key, form in {form.lower(): form for form, _ in counts.most_common()[::-1]}.items():
            votes[key][form] += 1
    usual = {key: forms.most_common(1)[0] for key, forms in votes.items()}
    words = {k: form for k, (form, n) in usual.items() if " " not in k and n >= _FEWEST_FOR_WORD}
    pairs = [
        form
        for key, (form, n) in usual.items()
        if n >= _FEWEST_FOR_PAIR and " " in key and form.istitle()
        if form != " ".join(words.get(word, "") for word in key.split())
    ]
    listed = {"words": " ".join(sorted(words.values())), "pairs": sorted(pairs)}
    USUAL_CASE.write_text(json.dumps(listed) + "\n", encoding="utf-8")
    typer.echo(f"{len(words)} words and {len(pairs)} pairs")
