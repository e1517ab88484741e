"""How much a representation changes under the transformations that keep the label."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from ._arguments import Seed, require_integer, substream
from .dataset import Encoding
from .model import HierarchyModel, Sample
from .training import outputs

_PAIRS = 100  # a stream that a `Learner` with the same seed does not train on


@dataclass(frozen=True, kw_only=True)
class Sensitivities:
    """E|h(x) − h(x′)|² over E|h(x) − h(y)|² for an independent y: 0 is invariance, 1 is none."""

    synonyms: float
    """S: x′ redraws the synonyms of one level."""
    displacements: float
    """D: x′ redraws the placements of one level. Zero if s0 = 0."""


def sensitivities(
    network: nn.Module,
    model: HierarchyModel,
    *,
    layer: nn.Module | None = None,
    level: int = 1,
    pairs: int = 500,
    encoding: Encoding | None = None,
    seed: Seed,
) -> Sensitivities:
    """The sensitivities of any module's output, or of the output of its submodule `layer`.

    The module takes inputs of shape (examples, v, d). `encoding` defaults to that of an `LCN`,
    `CNN` or `FCN`, and otherwise to "zero".
    """
    layers = [network if layer is None else layer]
    return sensitivity_table(
        network, model, layers=layers, level=level, pairs=pairs, encoding=encoding, seed=seed
    )[0]


def sensitivity_table(
    network: nn.Module,
    model: HierarchyModel,
    *,
    layers: Sequence[nn.Module],
    level: int = 1,
    pairs: int = 500,
    encoding: Encoding | None = None,
    seed: Seed,
) -> list[Sensitivities]:
    """The sensitivities of several submodules, from the same four forward passes."""
    require_integer("pairs", pairs, least=1)
    x, y = (model.sample(pairs, seed=substream(seed, _PAIRS, stream)) for stream in (0, 1))
    swapped = x.swap_synonyms(level=level, seed=substream(seed, _PAIRS, 2))
    displaced = x.displace(level=level, seed=substream(seed, _PAIRS, 3))
    passes = [_activations(network, layers, each, encoding) for each in (x, y, swapped, displaced)]

    table = []
    for h, *others in zip(*passes, strict=True):
        spread, synonyms, displacements = (_squared_distance(h, other) for other in others)
        if not 0 < spread <= spread + synonyms + displacements < torch.inf:
            raise ValueError(
                "the representation is constant or not finite, so it has no sensitivity: "
                f"its squared distances between independent inputs add up to {spread}"
            )
        table.append(
            Sensitivities(synonyms=synonyms / spread, displacements=displacements / spread)
        )
    return table


def _squared_distance(first: list[Tensor], second: list[Tensor]) -> float:
    slices = zip(first, second, strict=True)
    return sum(float(mse_loss(x, y, reduction="sum")) for x, y in slices)


def _activations(
    network: nn.Module, layers: Sequence[nn.Module], sample: Sample, encoding: Encoding | None
) -> list[list[Tensor]]:
    """Each layer's outputs, in slices."""
    seen: dict[nn.Module, list[Tensor]] = {layer: [] for layer in layers}

    def keep(layer: nn.Module, inputs: object, output: Tensor) -> None:
        if not isinstance(output, Tensor):
            raise TypeError(f"the layer must return one tensor, not a {type(output).__name__}")
        # A copy, because a later in-place layer may overwrite it.
        dtype = torch.promote_types(output.dtype, torch.float32)
        seen[layer].append(output.cpu().to(dtype, copy=True))

    with ExitStack() as hooks:
        for layer in seen:
            hooks.enter_context(layer.register_forward_hook(keep))
        outputs(network, sample, encoding=encoding)
    if any(sum(map(len, slices)) != len(sample) for slices in seen.values()):
        raise ValueError("layer must be a submodule that the network calls once on each input")
    return [seen[layer] for layer in layers]
