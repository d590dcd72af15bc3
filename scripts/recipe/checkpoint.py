"""The weights and the optimizer's state on disk, so that a stopped stage goes on."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from spacy.pipeline import TrainablePipe

from spacy_legalcore.safe_write import safe_write


class Checkpoint:
    """seconds (float): The least time between two saves."""

    def __init__(self, path: Path, pipes: Iterable[TrainablePipe], seconds: float = 180.0) -> None:
        self.path, self.seconds = path, seconds
        self._shims: list[Any] = [shim for pipe in pipes for shim in pipe.model.shims]
        self._saved_at = time.monotonic()

    def save_if_due(self, done: int) -> None:
        if time.monotonic() - self._saved_at < self.seconds:
            return
        tensors = {"done": torch.tensor(done)}
        for s, shim in enumerate(self._shims):
            for p, parameter in enumerate(shim.trained):
                state = {"weight": parameter.detach(), **shim.adam.state.get(parameter, {})}
                tensors |= {f"{s}.{p}.{name}": value.contiguous() for name, value in state.items()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with safe_write(self.path) as file:
            file.write(safetensors.torch.save(tensors))
        self._saved_at = time.monotonic()

    def restore(self) -> int:
        """RETURNS (int): How many steps had been taken."""
        if not self.path.exists():
            return 0
        tensors = safetensors.torch.load_file(self.path)
        done = int(tensors.pop("done"))
        parameters = [shim.trained for shim in self._shims]
        for key, value in tensors.items():
            s, p, name = key.split(".")
            parameter, adam = parameters[int(s)][int(p)], self._shims[int(s)].adam
            if name == "weight":
                parameter.data.copy_(value)
            else:
                adam.state[parameter][name] = value.to(parameter.device, copy=True)
        return done
