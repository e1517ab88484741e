"""The three architectures of the papers, in the mean-field parametrisation."""

from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ._arguments import Seed, require_choice, require_integer, require_memory, substream
from .dataset import ENCODINGS, Encoding
from .model import HierarchyModel

BIAS_SCALE = 0.1


class PatchLayer(nn.Module):
    """ReLU(scale · W[n]ᵀ patch_n + 0.1 b[n]) on consecutive, disjoint patches of the flat input.

    `weight` has shape (patches, inputs of a patch, outputs); with one patch it is shared by all.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, scale: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)
        self.bias = None if bias is None else nn.Parameter(bias)
        self.scale = scale

    def forward(self, inputs: Tensor) -> Tensor:
        patches = inputs.reshape(len(inputs), -1, self.weight.shape[1])
        if len(self.weight) == 1:
            z = self.scale * (patches @ self.weight.squeeze(0))
        else:
            z = self.scale * torch.bmm(patches.transpose(0, 1), self.weight).transpose(0, 1)
        return torch.relu(z if self.bias is None else z + BIAS_SCALE * self.bias)


class Network(nn.Module):
    """L hidden layers, one a level, and the readout βᵀh_L / H. All parameters start N(0, 1).

    Inputs have shape (examples, v, d). The "white" encoding adds a bias at every position of every
    hidden layer, as the authors' code does; with "zero", an empty patch stays exactly zero.
    """

    name: ClassVar[str]

    def __init__(
        self, model: HierarchyModel, *, width: int = 32, encoding: Encoding = "zero", seed: Seed
    ) -> None:
        super().__init__()
        width = require_integer("width", width, least=1)
        require_choice("encoding", encoding, ENCODINGS)
        self.width, self.encoding = width, encoding
        grammar, K = model.grammar, model.patch
        self.input_shape = (grammar.v, model.dimension)

        positions = [K**depth for depth in reversed(range(grammar.levels))]
        channels = [grammar.v] + [width] * (grammar.levels - 1)
        plans = [self._plan(n, K, c) for n, c in zip(positions, channels, strict=True)]
        count = sum(a * b * c for (a, b, c), _ in plans)
        count += width * sum(positions) if encoding == "white" else 0
        require_memory(
            f"the {count} parameters of this {self.name.upper()}",
            4 * count,
            advice="lower width, s0 or levels",
        )

        rng = np.random.default_rng(substream(seed))

        def normal(*shape: int) -> Tensor:
            return torch.from_numpy(rng.standard_normal(shape, dtype=np.float32))

        self.layers = nn.Sequential()
        for n, (shape, fan_in) in zip(positions, plans, strict=True):
            bias = normal(n, width).reshape(-1, shape[2]) if encoding == "white" else None
            self.layers.append(PatchLayer(normal(*shape), bias, fan_in**-0.5))
        self.readout = nn.Parameter(normal(width, grammar.classes))

    def forward(self, inputs: Tensor) -> Tensor:
        if tuple(inputs.shape[1:]) != self.input_shape:
            v, d = self.input_shape
            raise ValueError(f"inputs must have shape (n, {v}, {d}), not {tuple(inputs.shape)}")
        top: Tensor = self.layers(inputs.transpose(1, 2))
        return top.flatten(1) @ self.readout / self.width

    def _plan(self, positions: int, K: int, channels: int) -> tuple[tuple[int, int, int], int]:
        """The weight shape of a layer with this many output positions, and its fan-in."""
        raise NotImplementedError


class LCN(Network):
    """Locally connected: filter and stride K, with separate weights at every position."""

    name = "lcn"

    def _plan(self, positions: int, K: int, channels: int) -> tuple[tuple[int, int, int], int]:
        return (positions, K * channels, self.width), channels


class CNN(Network):
    """Convolutional: filter and stride K, with the weights shared by all positions."""

    name = "cnn"

    def _plan(self, positions: int, K: int, channels: int) -> tuple[tuple[int, int, int], int]:
        return (1, K * channels, self.width), channels


class FCN(Network):
    """Fully connected, with as many units in each layer as the LCN has."""

    name = "fcn"

    def _plan(self, positions: int, K: int, channels: int) -> tuple[tuple[int, int, int], int]:
        inputs = positions * K * channels
        return (1, inputs, positions * self.width), positions * channels


ARCHITECTURES: dict[str, type[Network]] = {kind.name: kind for kind in (LCN, CNN, FCN)}
