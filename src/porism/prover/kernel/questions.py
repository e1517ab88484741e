"""What a plain problem asks, and which theorems answer it."""

from collections.abc import Mapping
from typing import NamedTuple

from porism.prover.kernel.findings import Finding, issued
from porism.prover.kernel.quantifiers import is_value_for
from porism.prover.kernel.theorems import Theorem, require
from porism.prover.oracles.complex_parts import Splitter, Unsupported, real_proofs_apply
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import (
    as_hypothesis,
    computes_with_infinity,
    extended,
    may_be_infinite,
    names_infinity,
)
from porism.prover.terms.core import (
    COMPLEX,
    CONNECTIVES,
    FALSE,
    IMAGINARY_UNIT,
    INFINITY,
    QUANTIFIERS,
    TRUE,
    ZERO,
    Sort,
    Term,
    call,
)
from porism.prover.terms.definedness import defined, holds, loses_a_gap, spelt_out
from porism.prover.terms.definitions import premises_of, unfolded
from porism.prover.terms.derivatives import expand_derivatives
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import all_of, for_all, negate
from porism.prover.terms.problems import Problem, complex_variables
from porism.prover.terms.shapes import shape, space
from porism.prover.terms.traversal import fresh, substitute, transform, unknowns

Point = Mapping[Term, Term]


class Instance(NamedTuple):
    """Values for the variables, and a theorem about them that has no hypotheses."""

    point: Point
    theorem: Theorem


class Question:
    """The problem in the core of the language, with two real variables for each complex one."""

    def __init__(self, problem: Problem) -> None:
        require(not problem.laws and problem.order is None, "it must be reduced first")
        self.problem = problem
        self.parts = {
            z: (fresh(f"re({z})", *problem.domains), fresh(f"im({z})", *problem.domains))
            for z in complex_variables(problem.domains)
            if z.op == "var"
        }
        self._oracles: set[str] = set()
        formulas = (problem.statement, *problem.assumptions)
        self.real_proofs_apply = real_proofs_apply(problem.domains, formulas)
        self.statement = self._read(problem.statement)
        self.hypotheses = [as_hypothesis(self._read(h)) for h in problem.hypotheses]
        self.facts = Facts(map(holds, self.hypotheses))
        # A series that diverges to oo exceeds 5. It is enough to prove either of these.
        self.goals = [
            holds(extended(self.statement, how)) for how in (names_infinity, may_be_infinite)
        ]
        self.premise = holds(as_hypothesis(all_of(*premises_of(self.statement))))

    def is_complex(self, formula: Term) -> bool:
        return bool(formula.ops & COMPLEX or formula.free & self.parts.keys())

    def _read(self, formula: Term) -> Term:
        """Roots and logarithms take principal values only in a relation between complex numbers."""
        if "use" in formula.ops:
            formula = transform(formula, self._opened)
        if computes_with_infinity(formula):
            raise Unsupported(formula)
        if not self.is_complex(formula):
            return transform(expand_derivatives(to_core(formula)), _marked_sequence)
        if formula.op == "not":
            return negate(self._read(formula.args[0]))
        if formula.op in CONNECTIVES:
            return formula.with_args(map(self._read, formula.args))
        if formula.ops & QUANTIFIERS:
            raise Unsupported(formula)
        self._oracles.add("complex parts")
        return Splitter(self.parts).split(to_core(unfolded(formula), complex_valued=True))

    def _opened(self, term: Term) -> Term:
        """A use means what it unfolds to, so it is opened where the reading depends on that."""
        if term.op != "use":
            return term
        if "limit" in term.args[0].ops or self.is_complex(term):
            return unfolded(term)
        is_formula = term.sort is Sort.TRUTH
        core = to_core(unfolded(term)) if is_formula and may_be_infinite(term) else TRUE
        return term if extended(core, may_be_infinite) is core else unfolded(term)

    def met(self, point: Point) -> Term:
        """That the point meets the hypotheses and the premise."""
        return self._at(point, self.premise)

    def broken(self, point: Point) -> Term:
        """That the point meets the hypotheses, and the statement is false or undefined there."""
        return self._at(point, negate(self.goals[-1]))

    def _at(self, point: Point, formula: Term) -> Term:
        whole = all_of(*self.facts.formulas, formula)
        point = {x: point[x] for x in unknowns(whole, *self.problem.domains) if x in point}
        if any(loses_a_gap(whole, x, value) for x, value in point.items()):
            whole = spelt_out(whole)
        require(not any(value.free for value in point.values()), "a value has variables")
        # Being of the right shape goes without saying for a variable, but not for its value.
        shaped = (m for m in self.problem.domains if m.args[0].args and m.args[0] in point)
        conditions = [
            to_core(call("member", *(substitute(a, point) for a in m.args))) for m in shaped
        ]
        conditions += (self._is_value(x, point) for x in point)
        return all_of(*conditions, substitute(whole, point))

    def _is_value(self, x: Term, point: Point) -> Term:
        """A function of a matrix needs a value only at the matrices for which it was declared."""
        value = point[x]
        if x.op != "family" or value.op != "table" or value.args[1].op != "matrix":
            return is_value_for(x, value)
        body, u, _ = value.args
        declared = [m.args[1].args[1:] for m in self.problem.domains if m.args[0] is x]
        is_right = [[shape(substitute(on, point)) for on in sets] for sets in declared] == [
            [shape(u)]
        ]
        require(is_right and body.sort is Sort.NUMBER, "a function of something else")
        return for_all(defined(body), u, space(u))

    def witness(self, point: Point) -> dict[Term, Term]:
        """The point in the problem's own variables. A number that it leaves open may be any."""
        found = {}
        declared = (member.args[0] for member in self.problem.domains)
        for x in dict.fromkeys([*declared, *unknowns(self.problem.statement, *self.hypotheses)]):
            if x in self.parts:
                re, im = (point.get(part, ZERO) for part in self.parts[x])
                found[x] = re + im * IMAGINARY_UNIT
            elif (x in point or x.op == "var") and not any(x in p for p in self.parts.values()):
                found[x] = point.get(x, ZERO)
        return found

    def proved(self, theorem: Theorem, example: Instance) -> Finding:
        self._require_proof(theorem)
        _require(example.theorem, Facts(), self.met(example.point))
        return self._finding("proved", theorem, example.theorem)

    def follows(self, theorem: Theorem) -> Finding:
        """Less than proved: nothing here shows that the hypotheses can be met."""
        self._require_proof(theorem)
        require(self.premise is TRUE, "the premise may never hold")
        return self._finding("follows", theorem)

    def refuted(self, witness: Instance) -> Finding:
        _require(witness.theorem, Facts(), self.broken(witness.point))
        return self._finding("refuted", witness.theorem)

    def vacuous(self, conflict: Theorem, theorem: Theorem | None = None) -> Finding:
        """A premise counts only in a proved implication: it may be undefined, and not unmet."""
        if theorem is not None:
            self._require_proof(theorem)
        _require(conflict, self.facts.assuming(self.premise) if theorem else self.facts, FALSE)
        return self._finding("vacuous", conflict)

    def _require_proof(self, theorem: Theorem) -> None:
        _require(theorem, self.facts, *self.goals)

    def _finding(self, verdict: str, *theorems: Theorem) -> Finding:
        require(verdict == "refuted" or self.real_proofs_apply, "the matrices may be complex")
        oracles = self._oracles.union(*(theorem.trusts for theorem in theorems))
        return issued(self.problem, verdict, "kernel", *sorted(oracles))


def _require(theorem: Theorem, facts: Facts, *conclusions: Term) -> None:
    require(type(theorem) is Theorem and theorem.conclusion in conclusions, "another conclusion")
    require(theorem.rests_on(facts), "the theorem assumes too much")


def _marked_sequence(term: Term) -> Term:
    """A sum or product up to the variable makes a limit at oo that of a sequence."""
    is_far = term.op == "limit" and term.args[2] is INFINITY
    is_sequence = is_far and _ends_a_sum(term.args[1], unfolded(term.args[0]))
    return Term("limit", term.args, "n") if is_sequence else term


def _ends_a_sum(n: Term, term: Term) -> bool:
    if term.op in ("sum", "product") and n in term.args[3].free:
        return True
    parts = term.outside if n in term.bound else term.args
    return any(_ends_a_sum(n, part) for part in parts if n in part.free)
