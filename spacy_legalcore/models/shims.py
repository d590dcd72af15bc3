"""Torch modules inside Thinc models: updated by torch's own AdamW, and saved without pickle."""

from collections.abc import Callable
from typing import Any

import safetensors.torch
import torch
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device, xp2torch

from .encoder import WindowEncoder
from .weights import dump_weights, load_weights

# A config has one learning rate, and new layers need a higher one than a pretrained encoder.
HEAD_RATE_FACTOR = 10.0
_N_LABELS = "n_labels"


def to_array(model: Model, tensor: torch.Tensor) -> Any:
    if model.ops.device_type == "gpu" and tensor.is_cuda and tensor.numel():
        return model.ops.xp.from_dlpack(tensor.detach())
    return model.ops.xp.asarray(tensor.detach().cpu().numpy())


def to_tensor(array: Any, device: torch.device) -> torch.Tensor:
    # DLPack cannot pass an empty array from the GPU.
    if not array.size:
        return torch.zeros(array.shape, device=device)
    return xp2torch(array.astype("f", copy=False), device=device)


class TorchShim(PyTorchShim):
    """Takes its rate, decay and clipping from Thinc's optimizer, which is itself far slower."""

    rate_factor = 1.0
    _adam: torch.optim.Optimizer | None = None

    @property
    def module(self) -> Any:
        return self._model

    @property
    def trained(self) -> list[torch.nn.Parameter]:
        return [parameter for parameter in self.module.parameters() if parameter.requires_grad]

    @property
    def adam(self) -> torch.optim.Optimizer:
        if self._adam is None:
            self._adam = torch.optim.AdamW(self.trained, eps=1e-6, fused=True)
        return self._adam

    def finish_update(self, optimizer: Optimizer) -> None:
        rate = optimizer.learn_rate * self.rate_factor
        for parameter in self.trained:
            # Adam would move a rare word's row as far as a common one's, and so learn it by heart.
            if parameter.grad is not None and parameter.grad.is_sparse:
                parameter.data.add_(parameter.grad, alpha=-rate)
                parameter.grad = None
        learning = [parameter for parameter in self.trained if parameter.grad is not None]
        if not learning:
            return
        self.adam.param_groups[0].update(lr=rate, weight_decay=optimizer.L2)
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(learning, optimizer.grad_clip)
        self.adam.step()
        self.adam.zero_grad()


class EncoderShim(TorchShim):
    def __init__(self, encoder: WindowEncoder) -> None:
        super().__init__(encoder)

    def to_bytes(self) -> bytes:
        return self.module.to_bytes()

    def from_bytes(self, data: bytes) -> "EncoderShim":
        self.module.from_bytes(data)
        self._adam = None
        if (device := get_torch_default_device()).type != "cpu":
            self.module.transformer.to(device)
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        self.module.build()
        super().to_device(device_type, device_id)


class HeadShim(TorchShim):
    """Holds a module that is built once the encoder's width is known.

    The module has a first layer `project`, from whose stored size that width is read.
    """

    rate_factor = HEAD_RATE_FACTOR
    # For a module whose labels come from its training data: how many it has of each kind.
    n_labels: tuple[int, ...] | None = None

    def __init__(self, build: Callable[..., torch.nn.Module]) -> None:
        super().__init__(None)
        self._build = build

    def build(self, width: int) -> None:
        sizes = () if self.n_labels is None else (self.n_labels,)
        self._model, self._adam = self._build(width, *sizes).to(get_torch_default_device()), None

    def to_bytes(self) -> bytes:
        if self.module is None:
            return b""
        extra = {} if self.n_labels is None else {_N_LABELS: torch.tensor(self.n_labels)}
        return dump_weights(self.module, extra=extra)

    def from_bytes(self, data: bytes) -> "HeadShim":
        if data:
            tensors = safetensors.torch.load(data)
            self.n_labels = tuple(tensors[_N_LABELS].tolist()) if _N_LABELS in tensors else None
            self.build(tensors["project.weight"].shape[1])
            load_weights(self.module, data)
        return self
