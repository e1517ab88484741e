"""A sum of chains as a torch module, with the objective that the Lasso minimises."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from porism.theory._arguments import refuse_masks
from porism.theory.lasso._arguments import Number
from porism.theory.lasso.atoms import Atom


class ChainNetwork(nn.Module):
    """f(x) = ξ + Σ_i α_i·|w_iK … |w_i2·|w_i1·x + c_i1| + c_i2| … + c_iK|, in float64.

    With m chains and K activations, `first` is m × d, `inner` is m × (K − 1), `biases` is m × K.
    """

    def __init__(self, first: Any, inner: Any, biases: Any, alpha: Any, xi: Any) -> None:
        super().__init__()
        self.first, self.inner, self.biases, self.alpha, self.xi = (
            nn.Parameter(torch.tensor(np.asarray(part, dtype=np.float64)))
            for part in (first, inner, biases, alpha, xi)
        )

    @classmethod
    def from_atoms(
        cls, terms: Sequence[tuple[Number, Atom]], xi: Number, *, dimension: int, depth: int
    ) -> "ChainNetwork":
        """The cheapest weights for ξ + Σ z·g: each layer takes the factor |z|^(1/depth)."""
        z = np.array([z for z, _ in terms], dtype=float)
        theta = np.array([(*g.u, g.a, *g.b) for _, g in terms], dtype=float)
        u, offsets = np.split(theta.reshape(len(z), dimension + depth - 1), [dimension], axis=1)
        gamma = np.abs(z)[:, None] ** (1 / depth)
        biases = -offsets * gamma ** np.arange(1, depth)
        return cls(gamma * u, gamma.repeat(depth - 2, axis=1), biases, np.sign(z) * gamma[:, 0], xi)

    @property
    def depth(self) -> int:
        return self.biases.shape[1] + 1

    def forward(self, inputs: Any) -> Tensor:
        """One output for each row of `inputs`."""
        x, d = self._tensor(inputs), self.first.shape[1]
        if x.ndim == 1 and d == 1:
            x = x[:, None]
        if x.shape[-1:] != (d,):
            raise ValueError(f"inputs must have {d} columns, but has shape {tuple(x.shape)}")
        signal = torch.abs(x @ self.first.T + self.biases[:, 0])
        for weight, bias in zip(self.inner.T, self.biases.T[1:], strict=True):
            signal = torch.abs(weight * signal + bias)
        return signal @ self.alpha + self.xi

    def objective(self, inputs: Any, targets: Any, beta: Number) -> Tensor:
        """J = ½ Σ (f − y)² + (β/L) Σ_i (‖w_i1‖₁^L + Σ_l |w_il|^L + |α_i|^L)."""
        outputs = self(inputs)
        error = outputs - self._tensor(targets).reshape(outputs.shape)
        sizes = torch.column_stack([self.first.abs().sum(dim=1), self.inner, self.alpha]).abs()
        penalty = float(beta) / self.depth * (sizes**self.depth).sum()
        return torch.as_tensor(error.square().sum() / 2 + penalty)

    def _tensor(self, values: Any) -> Tensor:
        if not isinstance(values, Tensor):
            refuse_masks("the data", values)
            values = torch.tensor(np.array(values, dtype=np.float64))
        return torch.as_tensor(values).to(self.alpha)
