"""Two rules to beat: a word list finds the events, and a shared stem nearby links them."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from spacy.attrs import LOWER
from spacy.tokens import Doc

from spacy_legalcore.annotations.conventions import is_verbs_only
from spacy_legalcore.annotations.events import Link, get_mentions, set_events, set_links
from spacy_legalcore.errors import LegalCoreError

from .folders import END_TO_END, GOLD_MENTIONS, predictions_path, save_docs
from .folds import Folds, other_folds, write_notes

STEM_LETTERS = 4
NEARBY_CHARACTERS = 300


def write_baselines(folds: Folds, folder: Path) -> None:
    """Write both rules' predictions, each fold's with word lists learnt from the others."""
    if len(folds) < 2:
        raise LegalCoreError("The word list is learnt from other folds, and the corpus has one.")
    for fold, docs in folds.items():
        training = other_folds(folds, fold)
        word_lists = {
            verbs_only: learn_word_list(
                [doc for doc in training if is_verbs_only(doc) == verbs_only] or training
            )
            for verbs_only in (False, True)
        }
        tagged = [tag_words(doc.copy(), word_lists[is_verbs_only(doc)]) for doc in docs]
        save_docs(predictions_path(folder, fold, END_TO_END), map(link_stems, tagged))
        given = (link_stems(doc.copy()) for doc in docs)
        save_docs(predictions_path(folder, fold, GOLD_MENTIONS), given)
    write_notes(
        folder,
        told_convention=True,
        description="Word list from the other folds; links between mentions that share their "
        f"first {STEM_LETTERS} letters within {NEARBY_CHARACTERS} characters.",
    )


def learn_word_list(docs: Iterable[Doc]) -> dict[int, float]:
    """The lower-cased words that are a mention more often than not, with how often."""
    seen: Counter[int] = Counter()
    marked: Counter[int] = Counter()
    for doc in docs:
        words = doc.to_array(LOWER).tolist()
        seen.update(words)
        marked.update(words[span.start] for span in get_mentions(doc) if len(span) == 1)
    return {word: count / seen[word] for word, count in marked.items() if 2 * count > seen[word]}


def tag_words(doc: Doc, word_list: dict[int, float]) -> Doc:
    words = doc.to_array(LOWER).tolist()
    scores = {i: word_list[word] for i, word in enumerate(words) if word in word_list}
    set_events(doc, [doc[i : i + 1] for i in scores], scores.values())
    return doc


def link_stems(doc: Doc) -> Doc:
    mentions = get_mentions(doc)
    latest: dict[str, int] = {}
    links = []
    for i, mention in enumerate(mentions):
        stem = mention.text[:STEM_LETTERS].lower()
        if stem in latest:
            gap = mention.start_char - mentions[latest[stem]].end_char
            if gap <= NEARBY_CHARACTERS:
                links.append(Link(latest[stem], i))
        latest[stem] = i
    set_links(doc, mentions, links)
    return doc
