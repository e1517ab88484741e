"""Ways to reduce a rate or an expectation: constants, families and laws that are worth a try."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product, zip_longest
from typing import Any, NamedTuple

from porism.prover.bridges.constants import simple_constants
from porism.prover.oracles.approach import near_the_limit, order_of
from porism.prover.oracles.chance.problems import lowered
from porism.prover.oracles.rates import Family
from porism.prover.terms.core import (
    HALF,
    INFINITY,
    ONE,
    Sort,
    Term,
    absolute,
    number,
    variable,
)
from porism.prover.terms.logic import le
from porism.prover.terms.problems import Problem
from porism.prover.terms.traversal import unknowns

MAX_FAMILIES = 30
STARTS = (1, 1000)
SAMPLE_SIZES = (1, 2, 6)


class Proposal(NamedTuple):
    way: str  # among the kernel's
    choice: tuple[Any, ...]
    share: float  # of the time that is left, for each of its problems
    words: str  # for a verdict, with %s for the reason of the main problem's


def proposals(problem: Problem, family: Family = ()) -> Iterator[Proposal]:
    if family:
        yield from _along(problem, family, share=1)
    elif problem.order is None:
        yield from _on_laws(problem)
    else:
        for constant, found in zip_longest(_constants(problem), _families(problem)):
            yield from [_with_constant(problem, constant)] if constant else ()
            yield from _along(problem, found, share=1 / 4) if found else ()


def in_vain(problem: Problem, family: Family = ()) -> str:
    """What to say if no proposal succeeds. Nothing, if the main problem speaks for the whole."""
    if family:
        return "the family was not shown to meet the hypotheses and to make the ratio diverge"
    if problem.order is not None:
        return "neither a constant nor a family on which the ratio diverges was found"
    is_exact = lowered(problem)[1]
    return (
        ""
        if is_exact
        else "it does not follow from linearity, and no law was found on which it fails"
    )


def empty_bounds(problem: Problem) -> Iterator[tuple[Problem, str]]:
    """That a probability is bounded by what every probability meets, and the words for that."""
    match problem.statement.op, problem.statement.args:
        case ("le" | "lt", (small, large)) | ("ge" | "gt", (large, small)):
            sides = ((small, le(1, large), "1 or more"), (large, le(small, 0), "0 or less"))
            for chance, is_empty, words in sides:
                if chance.op in ("probability", "any"):
                    plain = lowered(replace(problem, statement=is_empty))[0]
                    yield plain, f"; but it says nothing, since the bound is always {words}"


def _on_laws(problem: Problem) -> Iterator[Proposal]:
    if lowered(problem)[1]:
        yield Proposal("by_linearity", (0,), 1, "%s")
        return
    yield from (Proposal("by_linearity", (points,), 1 / 2, "%s") for points in (0, 2, 1, 3))
    has_means = any("sample_mean" in part.ops for part in (problem.statement, *problem.assumptions))
    yield from (Proposal("by_linearity", (points, 1), 1 / 8, "%s") for points in (2, 1))
    is_arbitrary = any(law.op == "arbitrary" for law in problem.law_of.values())
    words = "with a law on two points; %s" if is_arbitrary else "exactly; %s"
    yield from (
        Proposal("on_a_law", (n,), 1 / 2, words) for n in SAMPLE_SIZES[: 3 if has_means else 1]
    )


def _with_constant(problem: Problem, constant: Term) -> Proposal:
    region = " and ".join(map(str, near_the_limit(order_of(problem), constant))) or "all values"
    words = f"with the constant {constant}, for {region}, "
    return Proposal("with_constant", (constant,), 1 / 3, words + "%s")


def _along(problem: Problem, family: Family, share: float) -> Iterator[Proposal]:
    (index,) = (x for x in unknowns(*dict(family).values()) if x.op == "var")
    for start, (which, (f, g)) in product(STARTS, enumerate(order_of(problem).comparisons)):
        words = f"the ratio of {f} to {g} diverges along this family as {index} → ∞"
        yield Proposal("along", (family, start, which), share, words)


def _constants(problem: Problem) -> Iterator[Term]:
    sizes = [absolute(p) for p in order_of(problem).parameters if p.sort is Sort.NUMBER]
    return map(number, simple_constants(sizes))


def _families(problem: Problem) -> Iterator[Family]:
    order, k = order_of(problem), variable("k")
    variables = [member.args[0] for member in problem.domains]
    variables = sorted({x for x in variables if x.op != "family"}, key=str)
    if problem.laws or problem.has_matrices or not order.comparisons:
        return

    def paths(x: Term) -> list[Term]:
        if x in order.limit:
            return [k, k**2] if order.limit[x] is INFINITY else [1 / k, 1 / k**2]
        is_fixed = x in unknowns(*order.parameters)
        return [ONE, HALF, 2 * ONE] if is_fixed else [ONE, k, 1 / k, HALF, k**2]

    some = islice(product(*(enumerate(paths(x)) for x in variables)), 20_000)
    simplest = sorted(some, key=lambda picks: sum(rank for rank, _ in picks))
    moving = (picks for picks in simplest if any(path.free for _, path in picks))
    for picks in islice(moving, MAX_FAMILIES):
        yield tuple((x, path) for x, (_, path) in zip(variables, picks, strict=True))
