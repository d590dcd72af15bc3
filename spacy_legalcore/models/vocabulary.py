"""Cutting a multilingual-sized vocabulary down to what English contracts need."""

import json
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer


def cut_vocabulary(
    tokenizer: Tokenizer, used: Iterable[int], size: int
) -> tuple[Tokenizer, list[int]]:
    """A Unigram tokenizer with `size` pieces, and their old ids. Any other is left whole.

    It keeps the Latin characters, the pieces that recur in `used`, and then the commonest.
    """
    stored = json.loads(tokenizer.to_str())
    if stored["model"]["type"] != "Unigram" or len(stored["model"]["vocab"]) <= size:
        return tokenizer, list(range(tokenizer.get_vocab_size()))
    pieces, counts = stored["model"]["vocab"], Counter(used)
    # The special tokens come first, and so keep their ids.
    special = [token for i, token in enumerate(stored["added_tokens"]) if token["id"] == i]

    def need(i: int) -> tuple[bool, bool, int]:
        text = pieces[i][0].removeprefix("▁")
        return not (i < len(special) or (len(text) <= 1 and text < "ɐ")), counts[i] < 2, i

    kept = sorted(sorted(range(len(pieces)), key=need)[:size])
    stored["model"]["vocab"], stored["added_tokens"] = [pieces[i] for i in kept], special
    return Tokenizer.from_str(json.dumps(stored)), kept
