"""Claims that are stronger than a goal, and that an induction can carry along."""

from collections.abc import Iterator

from porism.prover.kernel import ranges
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import canonical, factored, polynomial_in, summands
from porism.prover.oracles.words import gap
from porism.prover.search.families import numbers
from porism.prover.search.instances import entries_of
from porism.prover.search.matrices.atoms import atomised, atoms
from porism.prover.terms.core import ONE, Term, add, mul, operands
from porism.prover.terms.logic import le
from porism.prover.terms.shapes import size
from porism.prover.terms.traversal import fresh, substitute, subterms, transform


def of_iterates(goal: Term, m: Term) -> Iterator[tuple[Term, Term]]:
    """Potentials that the goal suggests, each with the m at which it starts."""
    if goal.op == "le" and (first := _first(goal, m)) is not None:
        is_geometric = any(t.op in ("pow", "exp") and m in t.args[-1].free for t in subterms(goal))
        stronger = _contraction if is_geometric else _potential
        yield from ((claim, first) for claim in stronger(goal, m, first))


def with_last_terms(goal: Term) -> Iterator[Term]:
    """A sum that nearly telescopes leaves a last term, which the claim must carry along."""
    if goal.op != "le":
        return
    slack, s = goal.args[1] - goal.args[0], fresh("s", goal)
    for term in (t for t in numbers.atoms(slack) if t.op == "sum"):
        line = polynomial_in(substitute(slack, {term: s}), s) or ()
        ahead = [c * m for c, m in summands(term.args[0]) if _looks_ahead(m, term.args[1])]
        if len(line) == 2 and ahead:
            last = ranges.at(term.with_args((add(*ahead), *term.args[1:])), term.args[3])
            yield le(canonical(line[1] * last), slack)


def _looks_ahead(monomial: Term, k: Term) -> bool:
    lags = (canonical(index - k) for entry in entries_of(monomial) for index in entry.args)
    return any(lag.is_whole and lag.value > 0 for lag in lags)


def _first(goal: Term, m: Term) -> Term | None:
    """The m at which nothing has happened yet: a sum is empty, or else an iterate is the first."""
    nodes = list(subterms(goal))
    empty = [size(m - t.args[3] + t.args[2] - 1) for t in nodes if t.op in ("sum", "msum")]
    initial = [size(t.args[1]) for t in nodes if t.op == "iterate" and not t.args[1].free]
    found = (index for index in (empty or initial if initial else ()) if index.is_whole)
    return min(found, key=lambda index: index.value, default=None)


def _moved(term: Term, first: Term, m: Term) -> Term:
    """With the iterates at m in place of those at the start."""

    def rule(node: Term) -> Term:
        is_initial = node.op == "iterate" and not node.args[1].free
        return (
            node.with_args((node.args[0], size(node.args[1] - first + m))) if is_initial else node
        )

    return transform(term, rule)


def _contraction(goal: Term, m: Term, first: Term) -> Iterator[Term]:
    """In e(t) ≤ c·ρ^t·V(0), it may be V and not e that contracts."""
    factors = operands("mul", goal.args[1])
    rate = mul(*(factor for factor in factors if m in factor.free))
    start = mul(*(factor for factor in factors if _moved(factor, first, m) is not factor))
    if start is not ONE and m not in start.free:
        shifted = (
            substitute(rate, {m: m - first}) if not _is_unit(substitute(rate, {m: first})) else rate
        )
        yield le(_moved(start, first, m), shifted * start)


def _is_unit(rate: Term) -> bool:
    return Facts().normal(rate) is ONE


def _potential(goal: Term, m: Term, first: Term) -> Iterator[Term]:
    """In e(t) ≤ V(0)/c(t), it is often c(t)·e(t) + V(t) that never grows."""
    slack = canonical(atomised(gap(goal)))
    initial = [x for x in atoms(slack) if _moved(x, first, m) is not x and m not in x.free]
    lines = [polynomial_in(slack, x) for x in initial]
    slopes = [line[1] for line in lines if line and len(line) == 2]
    if not slopes or len(slopes) < len(initial):
        return
    rate = mul(*(factor**count for factor, count in factored(slopes[0])[1] if m in factor.free))
    start = add(*(canonical(slope / rate) * x for slope, x in zip(slopes, initial, strict=True)))
    if m not in start.free:
        reserve = canonical(slack / rate) - _moved(start, first, m)
        yield le(substitute(reserve, {m: first}), reserve)
