"""Writes an ONNX model's protobuf. The onnx package takes a second to import, for these few fields.

The field numbers are those of onnx.proto.
"""

import struct
from collections.abc import Sequence

import torch

RUNTIME = "com.microsoft"
TYPES = {torch.float32: 1, torch.int8: 3, torch.int64: 7}

Field = tuple[int, int | float | str | bytes]


def _varint(value: int) -> bytes:
    groups = [value >> shift & 0x7F for shift in range(0, value.bit_length() or 1, 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])


def _message(*fields: Field) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        elif isinstance(value, float):
            parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _attribute(name: str, value: int | float | str) -> bytes:
    field, kind = {float: (2, 1), int: (3, 2), str: (4, 3)}[type(value)]
    return _message((1, name), (field, value), (20, kind))


def _typed_name(name: str, dtype: torch.dtype) -> bytes:
    return _message((1, name), (2, _message((1, _message((1, TYPES[dtype]))))))


class GraphWriter:
    def __init__(self) -> None:
        self._fields: list[Field] = []

    def constant(self, value: torch.Tensor) -> str:
        name = f"constant{len(self._fields)}"
        sizes = ((1, size) for size in value.shape)
        data = value.contiguous().numpy().tobytes()
        self._fields.append((5, _message(*sizes, (2, TYPES[value.dtype]), (8, name), (9, data))))
        return name

    def node(
        self,
        op: str,
        *inputs: str | torch.Tensor,
        domain: str = "",
        **attributes: int | float | str,
    ) -> str:
        """RETURNS (str): The name of its output."""
        sources = [(1, own if isinstance(own, str) else self.constant(own)) for own in inputs]
        settings = ((5, _attribute(*pair)) for pair in attributes.items())
        name = f"node{len(self._fields)}"
        self._fields.append((1, _message(*sources, (2, name), (4, op), *settings, (7, domain))))
        return name

    def to_bytes(self, names: Sequence[str], dtype: torch.dtype, output: str) -> bytes:
        """names, dtype: Of the inputs."""
        inputs = ((11, _typed_name(name, dtype)) for name in names)
        graph = _message(
            *self._fields, (2, "encoder"), *inputs, (12, _typed_name(output, torch.float32))
        )
        opsets = ((8, _message((1, name), (2, n))) for name, n in (("", 17), (RUNTIME, 1)))
        return _message((1, 8), (7, graph), *opsets)
