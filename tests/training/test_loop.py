import pytest
import torch

from spacy_legalcore.training import loop


def train(checkpoint, stop_at=None):
    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Dropout(), torch.nn.Linear(4, 1))
    seen = []

    def get_loss(batch, done):
        if batch == stop_at:
            raise KeyboardInterrupt
        seen.append(batch)
        return module(torch.full((3, 4), float(batch))).float().square().mean()

    loop.optimize([(module, 0.1)], range(10), get_loss, title="test", seed=0, checkpoint=checkpoint)
    return module[1].weight.tolist(), seen


def test_a_resumed_run_equals_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "checkpoint", stop_at=6)
    assert train(tmp_path / "checkpoint") == (train(None)[0], [6, 7, 8, 9])
