"""Gather the lemmas from which a formula about traces, norms and values of functions follows."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto

from porism.prover.oracles import budget
from porism.prover.oracles.ratios import canonical
from porism.prover.oracles.words import gap, normal
from porism.prover.search.matrices.atoms import atomised, atoms
from porism.prover.search.matrices.certificates import Certificates, varies
from porism.prover.search.matrices.forms import Forms
from porism.prover.terms.core import ONE, Term, call, operands
from porism.prover.terms.logic import le
from porism.prover.terms.traversal import substitute

MAX_ATOMS = 200
CERTIFICATE_SECONDS = 3.0


class Reach(IntEnum):
    """How many lemmas are drawn in. Few make the question about numbers easy; many make it true."""

    NORMS = auto()  # The inequalities between a norm and those of its parts.
    NEAR = auto()  # Norms as traces and eigenvalues, and the sign of each trace.
    PAIRS = auto()  # Both, and Cauchy–Schwarz between the traces that are present.
    FAR = auto()  # Also for traces that are not.


class Inequalities:
    def __init__(self, forms: Forms) -> None:
        self.forms, self.traces, self.stock = forms, forms.traces, forms.stock
        self.certificates = Certificates(forms)
        self.tried: set[tuple[object, ...]] = set()
        self.sources: list[Callable[[Term, Reach], Iterable[Term]]] = []  # of facts about an atom

    def shown(self, goal: Term, *, cheaply: bool = False) -> Term | None:
        """The goal's terms must be defined, unless it is a disjunction."""
        for attempt in self._attempts(atomised(goal), cheaply):
            if attempt is not None:
                return self.stock.restated(attempt, goal)
        return None

    def _attempts(self, goal: Term, cheaply: bool) -> Iterator[Term | None]:
        if goal.op in ("eq", "le") and (zero := self.traces.vanishing(normal(gap(goal)))):
            yield self.stock.combined(goal, [(ONE, zero)])
        if goal.op == "eq" and (square := _squared(goal)):
            zero = self.traces.vanishing(normal(gap(square)))
            yield zero and self.stock.decided(goal, [zero, *self._of_lengths(goal)])
        if goal.op in ("le", "lt", "ne"):
            yield self.stock.quickly(goal)
        has_norms = any(x.op in ("norm", "frobenius", "det") for x in atoms(goal))
        is_linear = goal.op in ("le", "eq") and varies(goal) and not has_norms
        if self.certificates.hints or (is_linear and not cheaply):
            yield self._by_certificates(goal)
        for reach in (Reach.NORMS, Reach.NEAR) if has_norms else (Reach.NEAR,):
            yield self.with_lemmas(goal, reach)
        if not cheaply:
            yield self._by_certificates(goal)
            yield self.with_lemmas(goal, Reach.PAIRS)
            yield self.with_lemmas(goal, Reach.FAR) if self.stock.thorough else None

    def _is_new(self, *attempt: object) -> bool:
        key = (*attempt, len(self.stock.known), len(self.traces.algebra.rules))
        is_new = key not in self.tried
        self.tried.add(key)
        return is_new

    def _by_certificates(self, goal: Term) -> Term | None:
        for claims in sufficient(goal) if self._is_new(goal) else ():
            found = []
            with budget.allow(CERTIFICATE_SECONDS):
                for claim in claims:
                    if not (fact := self.certificates.found(claim)):
                        break
                    found.append(fact)
            budget.check()
            if len(found) == len(claims):
                if claims == [goal]:
                    return found[0]
                if fact := self.stock.decided(goal, [*found, *self._of_lengths(goal)]):
                    return fact
        return None

    def _of_lengths(self, formula: Term) -> Iterator[Term]:
        yield from (fact for fact in self.stock.scalars if not varies(fact))
        for x in atoms(formula):
            yield from self._defining(x, Reach.NEAR) if x.op in ("frobenius", "norm") else ()

    def square_hypotheses(self) -> None:
        """‖g‖ ≤ G is of more use as ‖g‖² ≤ G²."""
        for fact in list(self.stock.scalars):
            if (square := _squared(fact)) and varies(square):
                found = self.stock.decided(square, [fact, *self._of_lengths(fact)])
                if found:
                    self.stock.add(found)

    def with_lemmas(self, goal: Term, reach: Reach) -> Term | None:
        if not self._is_new(goal, reach):
            return None
        facts = self._gathered(goal, reach)
        values = self.traces.values([goal, *facts], facts)
        others = (fact for fact in (*self.stock.scalars, *facts) if fact.op != "eq")
        simpler = [values.of(f) if atoms(f) else f for f in others]
        useful = (fact for fact in (*simpler, *values.left) if not _is_trivial(fact))
        found = self.stock.decided(values.simplified(goal), useful, is_tidy=True)
        return found and values.back(found, goal)

    def _gathered(self, goal: Term, reach: Reach) -> list[Term]:
        """True facts about the goal's atoms, about theirs in turn, and so on."""
        facts: dict[Term, None] = {}
        seen: dict[Term, None] = {}

        def include(new: Iterable[Term], *terms: Term) -> None:
            """Add the facts, and all that defines their atoms."""
            added = dict.fromkeys(new)
            facts.update(added)
            queue = atoms(*terms, *added)
            for x in queue:
                if x not in seen and len(seen) < MAX_ATOMS:
                    seen[x] = None
                    is_idle = x.op == "det" and "det" not in goal.ops and atoms(goal)
                    found = dict.fromkeys(() if is_idle else self._defining(x, reach))
                    facts.update(found)
                    links = self.traces.links(x) if x.op == "trace" else ()
                    queue += atoms(*found, *links)

        is_wide = reach is Reach.FAR or not atoms(goal)
        include(
            self.traces.of_rules() if is_wide else (),
            goal,
            *self.stock.scalars,
        )
        tried: set[Term] = set()
        for turn in range(3 if reach is Reach.FAR else 2):
            present = self.traces.among(*seen)
            members = self.forms.squares(x for x in present if x not in tried)
            tried.update(present)
            if turn == 0:
                members = self.forms.trials(members, widely=is_wide)
                members = (
                    self.forms.with_partners(present, members) if reach is Reach.FAR else members
                )
            pairs = ((form, u) for form, us in members.items() for u in us)
            include(self.stock.tidied(f) for pair in pairs for f in self.forms.nonnegative(*pair))
            if turn == 0 and reach >= Reach.PAIRS:
                present = self.traces.among(*seen)
                include(map(self.stock.tidied, self.forms.across(present, members)))
        return list(facts)

    def _defining(self, x: Term, reach: Reach) -> Iterator[Term]:
        return (fact for source in self.sources for fact in source(x, reach))


def sufficient(goal: Term) -> Iterator[list[Term]]:
    """Sets of inequalities, with fewer roots and kinks, from which the goal may follow."""
    if goal.op == "eq":
        for one, other in zip(
            sufficient(le(*goal.args)), sufficient(le(*goal.args[::-1])), strict=False
        ):
            yield one + other
    elif goal.op == "le":
        kink = next((part for part in operands("add", goal.args[0]) if part.op == "abs"), None)
        if kink is not None:
            sides = (substitute(goal, {kink: kink.args[0] * sign}) for sign in (1, -1))
            yield list(sides)
        if (square := _squared(goal)) is not None:
            yield [square]
        elif varies(goal) and kink is None:
            yield [goal]


def _squared(formula: Term) -> Term | None:
    """With both sides squared, if that removes all its lengths."""
    if formula.op not in ("le", "lt", "eq") or all(x.op != "frobenius" for x in atoms(formula)):
        return None
    square = call(formula.op, *(atomised(canonical(side**2)) for side in formula.args))
    return square if all(x.op != "frobenius" for x in atoms(square)) else None


def _is_trivial(formula: Term) -> bool:
    if formula.op not in ("le", "eq") or not all(side.is_number for side in formula.args):
        return False
    left, right = (side.value for side in formula.args)
    return left == right or (formula.op == "le" and left < right)
