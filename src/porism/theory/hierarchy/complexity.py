"""P*, the number of training examples at which the test error falls to a target."""

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

import torch
from torch import nn

from ._arguments import Seed, require_choice, require_integer, require_positive, substream
from .grammar import Grammar
from .model import HierarchyModel, Rule, Sample
from .networks import ARCHITECTURES, Network
from .training import Engine, Outcome, Recipe, error_rate, train

Architecture = str | Callable[[HierarchyModel], nn.Module]

_GRAMMAR, _TRAINING_SET, _TEST_SET, _WEIGHTS, _BATCHES = range(5)

_STEP = 1.4
_WIDEST_BRACKET = 1.5
_REACH = 64


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One network, trained on `size` examples."""

    size: int
    error: float
    outcome: Outcome
    epochs: int


@dataclass(frozen=True, kw_only=True)
class SampleComplexity:
    """`value` is P*; it is None if the search was inconclusive, and `reason` then says why."""

    value: float | None
    reason: str | None = None
    trials: tuple[Trial, ...]


@dataclass(frozen=True)
class Learner:
    """An architecture on one model, with nested training sets and one initialisation."""

    architecture: Architecture
    model: HierarchyModel
    _: KW_ONLY
    seed: Seed
    recipe: Recipe = field(default_factory=Recipe)
    engine: Engine = "auto"
    test_size: int = 4000

    def __post_init__(self) -> None:
        if isinstance(self.architecture, nn.Module):
            raise TypeError(
                "architecture must be a function from the HierarchyModel to a module, and not the "
                "module itself: each size trains a fresh one"
            )
        if not callable(self.architecture):
            require_choice("architecture", self.architecture, tuple(ARCHITECTURES))
        require_integer("test_size", self.test_size, least=1)

    @cached_property
    def test_set(self) -> Sample:
        return self.model.sample(self.test_size, seed=substream(self.seed, _TEST_SET))

    def training_set(self, size: int) -> Sample:
        return self.model.sample(size, seed=substream(self.seed, _TRAINING_SET))

    def fit(self, size: int) -> tuple[nn.Module, Trial]:
        """Train a fresh network on the first `size` examples, and test it."""
        # The bundled networks draw nothing from torch, whose seeding can outlast a small training.
        is_bundled = isinstance(self.architecture, str) and self.recipe.optimiser is None
        with nullcontext() if is_bundled else _seeded_torch(substream(self.seed, _WEIGHTS)):
            network = self._build()
            width = network.width if isinstance(network, Network) else self.recipe.width
            training = train(
                network,
                self.training_set(size),
                recipe=replace(self.recipe, width=width),
                seed=substream(self.seed, _BATCHES),
                engine=self.engine,
            )
            error = error_rate(
                network, self.test_set, encoding=self.recipe.encoding, engine=self.engine
            )
        epochs = len(training.losses)
        return network, Trial(size=size, error=error, outcome=training.outcome, epochs=epochs)

    def sample_complexity(
        self, *, target: float = 0.1, guess: float | None = None, max_size: int | None = None
    ) -> SampleComplexity:
        """Search from `guess`, on at most `max_size` examples (by default 64 times the guess)."""
        grammar = self.model.grammar
        if not 1 / self.test_size < target < 1 - 1 / grammar.classes:
            raise ValueError(
                f"target must lie between one test error, {1 / self.test_size:.3g}, and the error "
                f"of guessing, {1 - 1 / grammar.classes:.3g}, not {target}"
            )
        if guess is None:
            # The exponent favours neither the LCN's law at L = 3 nor the CNN's.
            guess = 3 * grammar.classes * grammar.m**grammar.levels * (self.model.s0 + 1) ** 2.5
        require_positive("guess", guess)
        max_size = math.ceil(_REACH * guess) if max_size is None else max_size
        require_integer("max_size", max_size, least=1)
        return find_crossing(
            lambda size: self.fit(size)[1],
            target=target,
            guess=guess,
            max_size=max_size,
            resolution=0.5 / self.test_size,
        )

    def _build(self) -> nn.Module:
        if isinstance(self.architecture, str):
            return ARCHITECTURES[self.architecture](
                self.model,
                width=self.recipe.width,
                encoding=self.recipe.encoding,
                seed=substream(self.seed, _WEIGHTS),
            )
        network = self.architecture(self.model)
        if not isinstance(network, nn.Module):
            raise TypeError(f"architecture must return a torch module, not {network!r}")
        # A function that hands out one module again would else carry training from size to size.
        return copy.deepcopy(network)


@contextmanager
def _seeded_torch(seed: Seed) -> Iterator[None]:
    """For a module's own initialisation and dropout. The caller's generators are put back."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    devices = range(torch.accelerator.device_count() if accelerator else 0)
    with torch.random.fork_rng(devices, device_type=accelerator.type if accelerator else "cuda"):
        torch.manual_seed(int(substream(seed).generate_state(1)[0]))
        yield


def sample_complexity(
    architecture: Architecture,
    *,
    v: int,
    s: int,
    levels: int,
    s0: int,
    seed: Seed,
    m: int | None = None,
    classes: int | None = None,
    rule: Rule = "A",
    recipe: Recipe | None = None,
    target: float = 0.1,
    guess: float | None = None,
    max_size: int | None = None,
) -> SampleComplexity:
    """Measure P* by training on a random grammar.

    `architecture` is "lcn", "cnn", "fcn", or a function from the `HierarchyModel` to a torch
    module that maps inputs of shape (examples, v, d) to logits. It trains on the module's device.

    The grammar depends on the seed but not on s0, the rule or the architecture, so calls that
    differ in those are paired. The default recipe has width 32 for up to 36 rules, else 64.
    """
    grammar = Grammar.random(
        v=v, s=s, levels=levels, m=m, classes=classes, seed=substream(seed, _GRAMMAR)
    )
    recipe = recipe or Recipe(width=default_width(grammar))
    model = HierarchyModel(grammar, s0=s0, rule=rule)
    learner = Learner(architecture, model, seed=seed, recipe=recipe)
    return learner.sample_complexity(target=target, guess=guess, max_size=max_size)


def default_width(grammar: Grammar) -> int:
    return 32 if grammar.v * grammar.m * grammar.levels <= 36 else 64


def find_crossing(
    run: Callable[[int], Trial], *, target: float, guess: float, max_size: int, resolution: float
) -> SampleComplexity:
    """Bracket the target error within a factor 1.5 in size, then interpolate on log-log axes.

    A failed training ends the search. Its error looks like a lack of data, and following it would
    only lead to larger and slower failures.
    """
    trials: list[Trial] = []
    too_few: Trial | None = None
    enough: Trial | None = None

    def inconclusive(reason: str) -> SampleComplexity:
        return SampleComplexity(value=None, reason=reason, trials=tuple(trials))

    size = min(max(1, round(guess)), max_size)
    while True:
        trial = run(size)
        trials.append(trial)
        if trial.outcome != "converged":
            return inconclusive(
                f"training on {size} examples ended {trial.outcome} after {trial.epochs} epochs"
            )
        too_few, enough = (trial, enough) if trial.error > target else (too_few, trial)

        if too_few and enough:
            if enough.size <= max(_WIDEST_BRACKET * too_few.size, too_few.size + 1):
                value = _interpolate(too_few, enough, target, resolution)
                return SampleComplexity(value=value, trials=tuple(trials))
            size = round(math.sqrt(too_few.size * enough.size))
        elif too_few:
            if size == max_size:
                return inconclusive(f"the error is still {trial.error:.3f} at max_size = {size}")
            size = min(
                max_size, math.ceil(size * (_STEP**2 if trial.error > 3 * target else _STEP))
            )
        else:
            if size == 1:
                return inconclusive("one example already meets the target")
            size = max(1, int(size / (_STEP**2 if trial.error < target / 5 else _STEP)))


def _interpolate(too_few: Trial, enough: Trial, target: float, resolution: float) -> float:
    fall = math.log(too_few.error / max(enough.error, resolution))
    share = math.log(too_few.error / target) / fall
    return float(too_few.size * (enough.size / too_few.size) ** share)
