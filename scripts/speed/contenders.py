"""What is timed. Each loader returns a function that processes a list of texts."""

from collections import deque
from collections.abc import Callable
from typing import Any

import spacy
import torch
import transformers
from spacy.language import Language
from spacy.util import minibatch

Runner = Callable[[list[str]], None]

_SENTENCES_PER_BATCH = 32
_CHUNK_PIECES = 512


def _runner(nlp: Language) -> Runner:
    def run(texts: list[str]) -> None:
        deque(nlp.pipe(texts, batch_size=1), maxlen=0)

    return run


def load_pipeline(model: str) -> Runner:
    return _runner(spacy.load(model))


def load_float_pipeline(model: str) -> Runner:
    return _runner(spacy.load(model, config={"components.event_encoder.model.int8": False}))


def load_stock_encoder(model: str) -> Runner:
    """spacy-transformers with its default settings, and nothing after it."""
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": model}})
    nlp.initialize()
    return _runner(nlp)


def load_paper_pipeline(models: list[str]) -> Runner:
    """T5 writing each sentence out, then RoBERTa reading the contract in chunks.

    The weights are the pretrained ones, so T5 is made to write as much as it reads. That favours
    this contender: it writes no marks, and scores no pairs.
    """
    t5_name, encoder_name = models
    t5: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(t5_name)
    encoder = transformers.AutoModel.from_pretrained(encoder_name)
    t5_tokenizer, tokenizer = map(transformers.AutoTokenizer.from_pretrained, models)
    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")

    @torch.no_grad()
    def run(texts: list[str]) -> None:
        for doc in splitter.pipe(texts):
            sentences = sorted((sentence.text for sentence in doc.sents), key=len)
            for batch in minibatch(sentences, _SENTENCES_PER_BATCH):
                inputs = t5_tokenizer(batch, padding=True, return_tensors="pt")
                length = int(inputs["attention_mask"].sum(dim=1).float().mean())
                t5.generate(**inputs, min_new_tokens=length, max_new_tokens=length)
            ids = tokenizer(" ".join(doc.text.split()), return_tensors="pt", verbose=False)
            for chunk in ids["input_ids"].split(_CHUNK_PIECES, dim=1):
                encoder(input_ids=chunk)

    return run


LOADERS: dict[str, Callable[[Any], Runner]] = {
    "pipeline": load_pipeline,
    "float": load_float_pipeline,
    "stock": load_stock_encoder,
    "paper": load_paper_pipeline,
}
