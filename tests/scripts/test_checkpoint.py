import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from scripts.recipe.checkpoint import Checkpoint
from spacy_legalcore import set_events
from spacy_legalcore.training import loop


class Stopping(list):
    """Batches that end in a kill at one step, and note which were read."""

    def __init__(self, batches, stop_at):
        super().__init__(batches)
        self.stop_at, self.seen = stop_at, []

    def __getitem__(self, step):
        if step == self.stop_at:
            raise KeyboardInterrupt
        self.seen.append(step)
        return super().__getitem__(step)


def train(tiny_models, path, stop_at=None):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("event_encoder", config={"model": {"name": str(tiny_models / "bert")}})
    nlp.add_pipe("event_tagger")
    reference = nlp.make_doc("Buyer shall pay the fee")
    set_events(reference, [reference[2:3]])
    examples = [Example(nlp.make_doc(reference.text), reference)]
    nlp.initialize(lambda: examples)
    batches = Stopping([examples] * 10, stop_at)
    checkpoint = Checkpoint(path, loop.trained_pipes(nlp, ()), seconds=0)
    loop.train(
        nlp, batches, Adam(1e-2), done=checkpoint.restore(), after_step=checkpoint.save_if_due
    )
    return [pipe.model.to_bytes() for _, pipe in nlp.pipeline], batches.seen


def test_a_resumed_run_equals_an_unbroken_one(tiny_models, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(tiny_models, tmp_path / "checkpoint", stop_at=6)
    resumed = train(tiny_models, tmp_path / "checkpoint")
    assert resumed == (train(tiny_models, tmp_path / "unbroken")[0], [6, 7, 8, 9])
