"""What follows from facts about matrices without any search: rules, forms and bounds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy

from porism.prover.kernel.theorems import Theorem, Unproved
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.words import Word, gap, normal, polynomial
from porism.prover.search.matrices.atoms import atomised, atoms, is_about_numbers
from porism.prover.search.matrices.determinants import Determinants
from porism.prover.search.matrices.forms import Forms
from porism.prover.search.matrices.inequalities import Inequalities
from porism.prover.search.matrices.norms import Norms
from porism.prover.search.matrices.rewriting import Algebra
from porism.prover.search.matrices.stock import Stock
from porism.prover.search.matrices.structure import OPERATIONS, Structure
from porism.prover.search.matrices.traces import Traces
from porism.prover.search.prover import Prover
from porism.prover.terms.core import ONE, Term, call
from porism.prover.terms.logic import ne
from porism.prover.terms.shapes import has_matrices, identity, is_matrix, scaled, shape, zeros_like
from porism.prover.terms.traversal import subterms

STEPS, THOROUGH_STEPS = 40, 150  # Overlaps resolved at a time.


def semidefinite(m: Term) -> Term:
    return call("mle", zeros_like(m), normal(m))


def definite(m: Term) -> Term:
    return call("mlt", zeros_like(m), normal(m))


def invertible(m: Term) -> Term:
    return ne(call("det", normal(m)), 0)


class Knowledge:
    """It grows as the tactics work on one goal. The prover's strategy is for their subgoals."""

    def __init__(self, prover: Prover, facts: Facts, known: Sequence[Term], goal: Term) -> None:
        """What is `known` has been promised under the facts."""
        self.prover, self.stock = prover, Stock(prover, facts, goal)
        self.algebra = Algebra(self.stock)
        self.traces = Traces(self.algebra)
        self.forms = Forms(self.traces)
        self.numbers = Inequalities(self.forms)
        self.norms, self.determinants = Norms(self.forms), Determinants(self.forms)
        self.structure = Structure(self.traces)
        self.numbers.sources += [self.norms.facts, self.determinants.facts]
        self.stock.settlers.append(self.traces.equation)
        self.steps = THOROUGH_STEPS if prover.is_thorough else STEPS
        self.powers: list[Term] = []  # The letters for inverses, roots and symbolic powers.
        self.examined: set[Term] = set()
        self._noticed: set[Term] = set()
        given = self.stock.with_conditions(known)
        self.assume(*sorted(given, key=_urgency))
        self.notice(*given)

    @staticmethod
    def of(prover: Prover, facts: Facts) -> Knowledge:
        """For a tactic that `prove` has set to work."""
        known: Knowledge = prover.notes["knowledge", facts.formulas]
        return known

    def prove(self, goal: Term, depth: int) -> Theorem:
        if found := self.stock.lookup(goal):
            return self.stock.theorem(found)
        facts, notes = self.stock.facts, self.prover.notes
        key = ("knowledge", facts.formulas)
        outer, notes[key] = notes.get(key), self
        try:
            return self.prover.attack(facts, goal, depth)
        finally:
            notes[key] = outer

    def learns(self, goal: Term, depth: int) -> bool:
        with suppress(Unproved):
            self.assume(self.stock.lookup(goal) or self.prove(goal, depth).conclusion)
            return True
        return False

    @contextmanager
    def supposing(self, *formulas: Term) -> Iterator[None]:
        """All that is learnt inside the block is forgotten after it, but for the doubts."""
        parts = [self, self.stock, self.algebra, self.forms, self.numbers.certificates, self.norms]
        parts += [self.determinants, self.structure, self.numbers]
        saved = [dict(vars(part)) for part in parts]
        for state in (vars(part) for part in parts):
            state.update({k: copy(v) for k, v in state.items() if isinstance(v, list | dict | set)})
        try:
            self.stock.facts = self.stock.facts.assuming(*formulas)
            self.assume(*formulas)
            yield
        finally:
            doubts = self.algebra.doubts if formulas else []
            for part, state in zip(parts, saved, strict=True):
                vars(part).update(state)
            self.algebra.doubts += doubts

    def complete(self) -> None:
        self.algebra.complete(self.steps)

    def assume(self, *facts: Term) -> None:
        for fact in facts:
            if not self.stock.add(fact):
                continue
            match fact.op, fact.args:
                case "meq", _:
                    self.algebra.assume(fact)
                case "mle", _:
                    self.forms.semidefinite.append(normal(gap(fact)))
                    self.assume(self.stock.lemma("semidefinite", A=normal(gap(fact)))[0])
                case "mlt", _:
                    self.assume(*self.stock.lemma("definite", A=normal(gap(fact)))[:2])
                case "not", (Term(op="meq", args=(left, right)),):
                    self.assume(*self.stock.lemma("distinct", X=left, Y=right))

    def notice(self, *terms: Term) -> None:
        """Take in what the letters and norms of these terms mean. The terms must be defined."""
        for term in subterms(*filter(has_matrices, terms)):
            if term not in self._noticed:
                self._noticed.add(term)
                self._notice(term)

    def _notice(self, term: Term) -> None:
        match term.op, term.args:
            case "norm" | "frobenius", _:
                self.assume(*self.norms.note(term))
            case "det", (matrix,):
                self.determinants.note(matrix)
            case "inverse" | "root" | "mpow", _ if normal(term).op == term.op:
                self._take_power(normal(term))
            case "diag", (v,):
                self.saturate([term])
                self.forms.probes.append(normal(call("ones", *shape(v))))
            case op, _ if op in (*OPERATIONS, "beside"):
                self.saturate([term])
        if is_matrix(term) and shape(term)[1] is ONE and normal(term).op in ("matrix", "ones"):
            self.forms.vectors += [normal(term)] if normal(term) not in self.forms.vectors else []

    def _take_power(self, letter: Term) -> None:
        if letter in self.powers:
            return
        base, lemma = letter.args[0], self.stock.lemma
        if letter.op == "inverse":
            found = lemma("inverse", A=base)[:2] + lemma("inverse of a symmetric matrix", A=base)
            self.forms.inverses += [letter] if found else []
        elif letter.op == "root":
            found = lemma("root", A=base) + lemma("root commutes", A=base, B=base)
        else:
            k = letter.args[1]
            found = lemma("power", A=base, j=k)[:1] + lemma(
                "power of a transpose", A=base, B=base, j=k
            )
        if found:
            self.powers.append(letter)
            self.assume(*found)

    def name_loops(self, *terms: Term) -> None:
        """Make a rule of each number such as yᵀA⁻¹x, as updates of rank one need."""
        nodes = subterms(*terms, *self.stock.scalars)
        for x in self.traces.among(*(atomised(t) for t in nodes if t.op == "trace")):
            if shape(x.args[0])[0] is ONE:
                self.assume(self.stock.combined(call("meq", x.args[0], scaled(x, identity(1)))))

    def saturate(self, terms: Iterable[Term], until: Callable[[], object] = bool) -> None:
        """Take in the laws of products, diagonals and blocks, as far as these terms call for."""
        terms = [
            term for term in terms if not term.ops.isdisjoint((*OPERATIONS, "beside", "apply"))
        ]
        for _ in range(5 if terms else 0):
            if until():
                break
            words, new = self._words(terms), list[Term]()
            for x in (x for term in terms for x in atoms(normal(term))):
                new += self.structure.congruence(x)
                for word in self._words(x.args) if x.op == "trace" else ():
                    words.append(word + word[:1])
                    new += self.structure.of_trace(word)
            new += self.structure.facts(words)
            if not new:
                break
            self.assume(*new)
            terms += (side for fact in new for side in fact.args if fact.op != "le")
            terms = list(dict.fromkeys(terms))

    def _words(self, terms: Iterable[Term]) -> list[Word]:
        polynomials = [polynomial(term) for term in terms if is_matrix(term)]
        reduced = map(self.algebra.reduce, polynomials)
        return list(dict.fromkeys(word for p in (*polynomials, *reduced) for word in p.terms))


def _urgency(formula: Term) -> tuple[int, int]:
    """Numbers come first, as they decide which rules can be made; inverses follow symmetry."""
    if is_about_numbers(formula):
        return 0, 0
    return 1 + bool(formula.ops & {"inverse", "root"}), formula.size
