"""A stand-in for the trained pipeline, with words that make it fail, die or wait."""

import os
import signal
import time
from pathlib import Path

import torch
from spacy.language import Language

import spacy_legalcore.pipeline.facts  # noqa: F401
import spacy_legalcore.pipeline.sections  # noqa: F401
from spacy_legalcore.annotations.events import set_clusters, set_events
from spacy_legalcore.tokenizer import blank_pipeline

STEMS = {"pay": "pay", "payment": "pay", "deliver": "deliver", "delivery": "deliver", "ends": "end"}


@Language.component("rule_events")
def rule_events(doc):
    _misbehave(doc.text)
    mentions = [doc[token.i : token.i + 1] for token in doc if token.text in STEMS]
    set_events(doc, mentions, [0.9] * len(mentions))
    stems = sorted({STEMS[mention.text] for mention in mentions})
    set_clusters(doc, [[m for m in mentions if STEMS[m.text] == stem] for stem in stems])
    duties = []
    for mention in mentions:
        if mention.start > 1 and doc[mention.start - 1].text == "shall":
            limit = doc[mention.end : mention.end + 3]
            times = [limit] if limit.text == "within 30 days" else []
            party = doc[mention.start - 2 : mention.start - 1]
            duties.append(
                spacy_legalcore.Duty("obligation", "other", mention, mention, party, times=times)
            )
    doc._.duties = duties
    return doc


@Language.component("rule_causes")
def rule_causes(doc):
    """Delivery sets off each duty that has a time."""
    timed = [duty for duty in doc._.duties if duty.times]
    words = [mention for mention in doc.spans["events"] if mention.text == "deliver"]
    doc._.causes = [spacy_legalcore.Cause(span, "delivery", timed) for span in words]
    return doc


def _misbehave(text):
    """A contract of the form `ORDER FILE` obeys the order for as long as the file exists."""
    order, _, name = text.partition("\n")[0].partition(" ")
    flag = Path(name)
    if order == "RAISE":
        raise RuntimeError("a bug\nover two lines")
    if order in ("DIE", "DIE-ONCE") and flag.exists():
        if order == "DIE-ONCE":
            flag.unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "WAIT" and flag.exists():
        flag.write_text(f"threads: {torch.get_num_threads()}")
        while flag.exists():
            time.sleep(0.05)


def build():
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("rule_events")
    nlp.meta.update(name="rules", version="1.0.0")
    return nlp
