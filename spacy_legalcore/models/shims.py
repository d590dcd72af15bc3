"""Torch modules inside Thinc models: saved without pickle."""

from collections.abc import Callable
from typing import Any

import safetensors.torch
import torch
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device, xp2torch

from .encoder import WindowEncoder
from .weights import dump_weights, load_weights

# `spacy train` has one learning rate, and new layers need a higher one than a pretrained encoder.
_HEAD_RATE_FACTOR = 5.0


def to_array(model: Model, tensor: torch.Tensor) -> Any:
    if model.ops.device_type == "gpu" and tensor.is_cuda and tensor.numel():
        return model.ops.xp.from_dlpack(tensor.detach())
    return model.ops.xp.asarray(tensor.detach().cpu().numpy())


def to_tensor(array: Any, device: torch.device) -> torch.Tensor:
    # DLPack cannot pass an empty array from the GPU.
    return xp2torch(array, device=device) if array.size else torch.zeros(array.shape, device=device)


class EncoderShim(PyTorchShim):
    def __init__(self, encoder: WindowEncoder) -> None:
        super().__init__(encoder)
        self.module = encoder

    def to_bytes(self) -> bytes:
        return self.module.to_bytes()

    def from_bytes(self, data: bytes) -> "EncoderShim":
        self.module.from_bytes(data)
        if (device := get_torch_default_device()).type != "cpu":
            self.module.transformer.to(device)
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        self.module.build()
        super().to_device(device_type, device_id)


class HeadShim(PyTorchShim):
    """Holds a module that is built once the encoder's width is known."""

    def __init__(self, build: Callable[[int], torch.nn.Module]) -> None:
        super().__init__(None)
        self._build = build

    @property
    def module(self) -> Any:
        return self._model

    def build(self, width: int) -> None:
        self._model = self._build(width).to(get_torch_default_device())

    def finish_update(self, optimizer: Optimizer) -> None:
        before = [parameter.detach().clone() for parameter in self.module.parameters()]
        super().finish_update(optimizer)
        for parameter, old in zip(self.module.parameters(), before, strict=True):
            parameter.data = torch.lerp(old, parameter.data, _HEAD_RATE_FACTOR)

    def to_bytes(self) -> bytes:
        return b"" if self.module is None else dump_weights(self.module)

    def from_bytes(self, data: bytes) -> "HeadShim":
        if data:
            self.build(safetensors.torch.load(data)["project.weight"].shape[1])
            load_weights(self.module, data)
        return self
