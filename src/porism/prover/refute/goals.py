"""A statement as a goal for the attack: with no quantifier whose variable a point can name.

A goal is a special case of its statement. Whatever the attack finds is checked against that.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from porism.prover.refute.draws import Style
from porism.prover.terms.core import QUANTIFIERS, Term, call, variable
from porism.prover.terms.definedness import holds
from porism.prover.terms.definitions import unfold, unfolded
from porism.prover.terms.logic import REALS, all_of, conjuncts, implies, negate
from porism.prover.terms.meanings import membership
from porism.prover.terms.shapes import SIZED, has_matrices
from porism.prover.terms.traversal import ordered, substitute, subterms, unknowns

ENTRY = variable("#entry")
CALCULUS = ("derivative", "integral", "limit")


class Block(NamedTuple):
    """The variables that stand for the entries of a matrix, row by row."""

    entries: tuple[Term, ...]
    columns: int
    properties: frozenset[str]


@dataclass(frozen=True, eq=False)
class Goal:
    hypotheses: tuple[Term, ...]
    statement: Term
    # For the variables that are gone, in the order of their going. Each may mention later ones.
    formulas: Mapping[Term, Term] = field(default_factory=dict)
    styles: Mapping[Term, Style] = field(default_factory=dict)  # for those that must have one
    blocks: Mapping[Term, Block] = field(default_factory=dict)  # by each of their entries

    @classmethod
    def of(cls, hypotheses: Sequence[Term], statement: Term) -> "Goal":
        premises: list[Term] = []
        statement = _opened(statement, "forall", premises)
        known = [_opened(hypothesis, "exists", []) for hypothesis in hypotheses]
        while statement.op == "implies":
            premise, statement = statement.args
            premises.append(premise)
        parts = (part for formula in (*known, *premises) for part in _parts(formula))
        return cls(tuple(dict.fromkeys(parts)), statement)

    def given(self, formulas: Mapping[Term, Term], without: Sequence[Term] = ()) -> "Goal":
        kept = (substitute(h, formulas) for h in self.hypotheses if h not in without)
        return replace(
            self,
            hypotheses=tuple(kept),
            statement=substitute(self.statement, formulas),
            formulas={**self.formulas, **formulas},
        )

    @cached_property
    def nodes(self) -> list[Term]:
        return list(subterms(*map(unfolded, (*self.hypotheses, self.statement)), inside=True))

    @cached_property
    def variables(self) -> list[Term]:
        found = unknowns(*self.hypotheses, self.statement, *self.formulas.values())
        return [x for x in found if x not in self.formulas]

    @cached_property
    def sizes(self) -> list[Term]:
        """The numbers that say how long a range is, or which entry is meant."""
        ends = [end for node in self.nodes for end in _counts(node)]
        lengths = {x for end in ends for x in end.free if x.op == "var"}
        shares = {x for end in ends if "floor" in end.ops or "mul" in end.ops for x in end.free}
        indices = {x for node in self.nodes if node.op == "apply" for x in node.free}
        indices.update(
            *(node.args[1].free for node in self.nodes if node.op in ("iterate", "mpow"))
        )
        found = (lengths - shares) | ((lengths | indices) & self._declared_integers)
        return [x for x in self.variables if x in found and x.op == "var"]

    @cached_property
    def _declared_integers(self) -> set[Term]:
        found = set()
        for formula in self.hypotheses:
            while formula.op == "forall":
                formula = formula.args[0]
            for part in conjuncts(formula):
                if part.op == "integer" and (x := part.args[0]).op in ("var", "apply"):
                    found.add(x.family if x.op == "apply" else x)
        return found

    @cached_property
    def integers(self) -> set[Term]:
        return self._declared_integers | set(self.sizes)

    @cached_property
    def domains(self) -> dict[Term, tuple[Term, Term]]:
        """For each hypothesis on all entries alike: the family, and what `ENTRY` must meet."""
        found = {}
        for hypothesis in self.hypotheses:
            body, indices = hypothesis, []
            while body.op == "forall" and body.args[2] is REALS:
                body, index, _ = body.args
                indices.append(index)
            for use in (n for n in subterms(body) if n.op == "apply" and n.args == tuple(indices)):
                condition = substitute(body, {use: ENTRY})
                if "apply" not in condition.ops and condition.free.isdisjoint(indices):
                    found[hypothesis] = use.family, condition
        return found

    @cached_property
    def constraints(self) -> list[Term]:
        return [hypothesis for hypothesis in self.hypotheses if hypothesis not in self.domains]

    @cached_property
    def is_finite(self) -> bool:
        """Whether only the overlap of two balls can leave the conclusion open at an instance."""
        nodes = subterms(self.statement, inside=True)
        return not any(is_endless(n) or n.op in ("oo", "mean", *CALCULUS[1:]) for n in nodes)

    @cached_property
    def may_fail(self) -> bool:
        """Whether an evaluation could ever show the statement to fail."""
        return _may_fail(unfolded(self.statement))

    @cached_property
    def conditions(self) -> list[Term]:
        """That a divisor is not 0. Drawing seldom breaks the statement so."""
        parts = conjuncts(holds(self.statement)) if self.statement.size < 2000 else []
        return [part for part in parts if part.op == "ne" and part not in self.hypotheses]

    @cached_property
    def has_slack(self) -> bool:
        """Whether the statement can come nearer to failing. An identity is no nearer anywhere."""
        parts = conjuncts(unfolded(self.statement))
        while any(part.op == "forall" for part in parts):
            parts = conjuncts(*(part.args[0] if part.op == "forall" else part for part in parts))
        return any(part.op != "eq" or part.ops & {"max", "abs", "ite", "maxover"} for part in parts)

    @cached_property
    def degree(self) -> int:
        """An evaluation costs about this power of the length."""
        depths: dict[Term, int] = {}
        for node in self.nodes:
            own = 4 if node.op == "mean" else any(end.free for end in _ends(node))
            depths[node] = own + max((depths[arg] for arg in node.args), default=0)
        return max(depths.values())

    @cached_property
    def has_endless_range(self) -> bool:
        return any(node.op == "range" and "oo" in node.ops for node in self.nodes)

    @cached_property
    def is_about_sequences(self) -> bool:
        """Whether each endless quantifier runs over a range of integers."""
        nodes = subterms(*self.constraints, inside=True)
        return all(node.args[2].op == "range" for node in nodes if is_endless(node))

    @cached_property
    def is_of_numbers(self) -> bool:
        """Whether it is a formula in a few numbers, which may as well be irrational."""
        is_plain = self.statement.ops.isdisjoint({"mean", "recur", *QUANTIFIERS})
        return is_plain and not self.has_matrices and all(x.op == "var" for x in self.variables)

    @cached_property
    def has_matrices(self) -> bool:
        return bool(self.blocks) or has_matrices(self.statement, *self.hypotheses)

    @cached_property
    def dimensions(self) -> list[Term]:
        """The numbers on which the shapes of its matrices depend."""
        nodes = subterms(*self.nodes, *self.formulas.values(), inside=True)
        found = {n for node in nodes if node.op in SIZED for size in node.args for n in size.free}
        return ordered(found.intersection(self.variables))


def is_endless(formula: Term) -> bool:
    if formula.op not in QUANTIFIERS:
        return False
    domain = formula.args[2]
    return domain.op != "finite" and (domain.op != "range" or "oo" in domain.ops)


def _may_fail(formula: Term) -> bool:
    match formula.op, formula.args:
        case "and" | "or", parts:
            return (any if formula.op == "and" else all)(map(_may_fail, parts))
        case "implies", (_, conclusion):
            return _may_fail(conclusion)
        case "exists", (body, x, _) if is_endless(formula):
            # Finitely many values stand for all only where x is just compared with others.
            uses = (node for node in subterms(body, inside=True) if x in node.free)
            return x.op == "var" and all(node.op not in ("mul", "pow", "apply") for node in uses)
        case "forall", (body, *_):
            return _may_fail(body)
    return True


def _ends(node: Term) -> Sequence[Term]:
    return _counts(node.args[2] if node.op in QUANTIFIERS else node) if node.bound else ()


def _counts(node: Term) -> Sequence[Term]:
    if node.op in ("sum", "msum", "product", "maxover", "range", "subsets"):
        return node.outside
    return node.args[-1:] if node.op in ("iid", "recur") else ()


def _parts(formula: Term) -> Iterator[Term]:
    for part in conjuncts(formula):
        yield from _parts(unfold(part)) if part.op == "use" else [part]


def _opened(
    formula: Term, op: str, domains: list[Term], bound: frozenset[Term] = frozenset()
) -> Term:
    """Free the variable of each endless quantifier of this kind, so that a point can name it."""
    if QUANTIFIERS.isdisjoint(formula.ops):
        return formula
    match formula.op, formula.args:
        case "use", _:
            return _opened(unfold(formula), op, domains, bound)
        case "and" | "or", parts:
            return formula.with_args(_opened(part, op, domains, bound) for part in parts)
        case "implies", (premise, conclusion):
            dual = negate(_opened(negate(premise), op, domains, bound))
            return call("implies", dual, _opened(conclusion, op, domains, bound))
        case quantifier, (body, x, domain) if quantifier == op and is_endless(formula):
            inside = membership(x, domain)
            if op == "forall" and inside.free.isdisjoint(bound):
                domains.append(inside)
                return _opened(body, op, domains, bound)
            join = implies if op == "forall" else all_of
            return join(inside, _opened(body, op, domains, bound))
        case "forall" | "exists", (body, x, domain) if not is_endless(formula):
            return formula.with_args((_opened(body, op, domains, bound | {x}), x, domain))
    return formula
