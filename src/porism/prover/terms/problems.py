"""A statement with its hypotheses. It is all that the kernel is shown, and all that is printed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from porism.prover.terms.core import Term, call
from porism.prover.terms.logic import COMPLEXES, all_of, le
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import fresh, substitute, unknowns

MAX_SIZE = 50_000


class Order(NamedTuple):
    """What a rate says: for some value of `constant`, `bound` holds near the limit."""

    constant: Term  # Nothing else in the problem has its name.
    bound: Term
    limit: dict[Term, Term]  # Each variable goes to oo, or to 0 from above.
    parameters: tuple[Term, ...]  # all that the constant may depend on
    comparisons: list[tuple[Term, Term]]  # none, unless it is an O, Ω or Θ


@dataclass(frozen=True)
class Problem:
    """A statement and its hypotheses as written."""

    statement: Term
    domains: tuple[Term, ...]  # a `member` for each, and none for a random variable
    assumptions: tuple[Term, ...]
    laws: tuple[Term, ...] = ()  # a `drawn` for each random variable
    doubt: str = ""  # why sympy may have changed the statement before Porism saw it

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return self.laws + self.domains + self.assumptions

    def says_the_same(self, other: "Problem") -> bool:
        """Whatever the order of the hypotheses."""
        mine, theirs = (
            (p.statement, {*p.domains}, {*p.assumptions}, {*p.laws}, p.doubt) for p in (self, other)
        )
        return mine == theirs

    def with_variables_of(self, *others: "Problem") -> "Problem":
        """With the domain or the law of each variable that it lacks."""
        whole = self
        for other in others:
            own = {member.args[0] for member in (*whole.domains, *whole.laws)}
            domains = (member for member in other.domains if member.args[0] not in own)
            laws = (drawn for drawn in other.laws if drawn.args[0] not in own)
            whole = replace(whole, domains=(*whole.domains, *domains), laws=(*whole.laws, *laws))
        return whole

    @property
    def has_matrices(self) -> bool:
        return has_matrices(self.statement, *self.assumptions)

    @property
    def functions(self) -> dict[str, int]:
        """The undefined functions, each with its number of arguments."""
        variables = unknowns(self.statement, *self.hypotheses)
        return {x.name: int(x.value) for x in variables if x.op == "family"}

    @property
    def law_of(self) -> dict[Term, Term]:
        return {drawn.args[0]: drawn.args[1] for drawn in self.laws}

    @property
    def order(self) -> Order | None:
        if self.statement.op != "rate":
            return None
        body, old, *scope = self.statement.args
        constant = fresh(old, self.statement, *self.hypotheses)
        pairs = comparisons(body.name, *body.args) if body.op == "order" else []
        bounds = (le(call("abs", f), constant * call("abs", g)) for f, g in pairs)
        bound = all_of(*bounds) if pairs else substitute(body, {old: constant})
        limit = {part.args[0]: part.args[1] for part in scope if part.op == "tends"}
        return Order(constant, bound, limit, tuple(scope[len(limit) :]), pairs)


def comparisons(letter: str, f: Any, g: Any) -> list[tuple[Any, Any]]:
    """Pairs of which the first is, in size, at most a constant times the second."""
    return {"O": [(f, g)], "Omega": [(g, f)], "Theta": [(f, g), (g, f)]}[letter]


def values_in(term: Term, laws: Mapping[Term, Term]) -> set[Term]:
    """The random variables and means that occur outside every expectation and probability."""
    if term in laws or term.op == "sample_mean":
        return {term}
    if term.op in ("expect", "probability", "any"):
        return set()
    return set().union(*(values_in(arg, laws) for arg in term.args))


def is_complex_set(domain: Term) -> bool:
    parts = domain.args if domain.op in ("union", "intersection", "complement") else ()
    return domain is COMPLEXES or "I" in domain.ops or any(map(is_complex_set, parts))


def complex_variables(members: Sequence[Term]) -> list[Term]:
    real = {member.args[0] for member in members if not is_complex_set(member.args[1])}
    return [x for x in dict.fromkeys(member.args[0] for member in members) if x not in real]


def is_complex_matrix(member: Term) -> bool:
    return member.op == "member" and member.args[1].op == "matrices" and bool(member.args[1].name)
