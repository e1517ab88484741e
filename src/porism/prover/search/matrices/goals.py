"""Prove one relation from what is known: that a matrix is zero, semidefinite or invertible."""

from itertools import permutations

from porism.prover.kernel import logic, matrices
from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.oracles.words import Polynomial, gap, monomial, normal, polynomial, spelt
from porism.prover.search.matrices import spectra
from porism.prover.search.matrices.atoms import atomised, atoms, is_about_numbers
from porism.prover.search.matrices.book import Fact, assumed
from porism.prover.search.matrices.certificates import varies
from porism.prover.search.matrices.forms import Form
from porism.prover.search.matrices.knowledge import Knowledge
from porism.prover.search.matrices.rewriting import Parts, Use
from porism.prover.terms.core import FALSE, HALF, ONE, ZERO, Term, call
from porism.prover.terms.logic import eq, le, lt, ne, negate
from porism.prover.terms.shapes import (
    identity,
    inner,
    is_square,
    product,
    scaled,
    shape,
    total,
    transposed,
    zeros_like,
)
from porism.prover.terms.traversal import subterms


class Goals:
    """Each method returns None if it finds no proof. The terms of a goal must be defined."""

    def __init__(self, known: Knowledge, *, may_split: bool) -> None:
        self.may_split = may_split  # Whether a coefficient in doubt will lead to cases.
        self.known, self.book, self.algebra = known, known.book, known.algebra
        self.numbers = known.numbers

    def shown(self, goal: Term) -> Fact | None:
        if found := self.book.lookup(goal):
            return found
        self.known.notice(*(goal.args if goal.op != "or" else ()))
        for x in atoms(*(fact.formula for fact in self.book.scalars)):
            if x.op == "det" and self.book.quickly(ne(x, 0)):
                self.known.notice(call("inverse", *x.args))
        self._examine_powers()
        if self.book.thorough:
            self._enrich()
        if goal.op == "meq":
            self.known.saturate([gap(goal)], until=lambda: self.known.traces.equation(goal))
        elif goal.op in ("mle", "mlt", "eq", "le", "lt"):
            lengths = (x**2 for x in atoms(goal) if x.op == "frobenius")
            self.known.saturate([gap(goal), *lengths])
        match goal.op, goal.args:
            case "meq", _:
                return self._equal(goal)
            case "mle" | "mlt", _:
                found = self.positive(normal(gap(goal)), strictly=goal.op == "mlt")
                return found and self.book.restated(found, goal)
            case "not", (Term(op="meq", args=(x, y)),):
                is_apart = self._kept(self.numbers.shown(lt(0, _squared(call("meq", x, y)))))
                return (
                    next(iter(self.book.lemma("positive distance", X=x, Y=y)), None)
                    if is_apart
                    else None
                )
            case "ne", (Term(op="det", args=(m,)), zero) if zero is ZERO:
                found = self.invertible(normal(m))
                return found and self.book.restated(found, goal)
        return self._of_numbers(goal) if is_about_numbers(goal) else None

    def _kept(self, fact: Fact | None) -> Fact | None:
        self.known.assume(*filter(None, [fact]))
        return fact

    def _of_numbers(self, goal: Term) -> Fact | None:
        bounded = atoms(atomised(goal.args[0] if goal.op in ("le", "lt") else goal))
        norms = [x for x in bounded if x.op == "norm"] + self._stretches(bounded)
        return (
            self.numbers.shown(goal, cheaply=True)
            or (self._at_singular_vectors(goal, norms) if norms else None)
            or self._by_eigenvalues(goal)
            or self.numbers.shown(goal)
            or self._by_denial(goal)
        )

    def _by_denial(self, goal: Term) -> Fact | None:
        """A certificate proves no strict inequality, but it may contradict a strict hypothesis."""
        strict = [f for f in self.book.scalars if f.formula.op == "lt" and varies(f.formula)]
        for fact in [*strict, *filter(None, [self.book.quickly(lt(0, 1))])]:
            if goal.op == "lt" and varies(goal):
                with self.known.supposing():
                    self.known.assume(assumed(negate(goal)))
                    opposite = self.numbers.certificates.found(negate(fact.formula))
                    if absurd := opposite and self.book.decided(FALSE, [fact, opposite]):
                        return self._denied(goal, negate(goal), absurd)
        return None

    def _stretches(self, bounded: list[Term]) -> list[Term]:
        """For each length ‖My‖, the norm of M, if MᵀM is a function of a simpler matrix."""
        found = []
        for x in (x for x in bounded if x.op == "frobenius"):
            for m in self.known.norms.leading_factors(*x.args):
                grams = (normal(product(a, transposed(a))) for a in (m, transposed(m)))
                if len(polynomial(m).terms) + m.size > 4 and any(
                    h for g in grams for h in spectra.simpler(self.known, g)
                ):
                    found.append(call("norm", m))
                    break
        return found

    def _examine_powers(self) -> None:
        """Draw the consequences of the rules, and see which inverses and powers are definite."""
        self.algebra.complete(self.known.steps)
        for power in [power for power in self.known.powers if power not in self.known.examined]:
            self.known.examined.add(power)
            base, lemma = power.args[0], self.book.lemma
            if power.op != "root" and self._kept(self.positive(base, cheaply=True)):
                if power.op == "mpow":
                    self.known.assume(
                        *lemma("power of a semidefinite matrix", A=base, j=power.args[1])
                    )
                else:
                    self.known.assume(*lemma("semidefinite and invertible", A=base))
                    self.known.assume(*lemma("definite", A=base)[2:3])
        for a, b in permutations(self.known.powers, 2):
            if "root" in (a.op, b.op) and a.op == "root" and shape(a) == shape(b):
                self.known.assume(*self.book.lemma("root commutes", A=a.args[0], B=b))

    def _enrich(self) -> None:
        """Bring in inverses that the problem does not mention, and the order between powers."""
        known, lemma = self.known, self.book.lemma
        for matrix in list(known.forms.semidefinite):
            if known.forms.is_definite(matrix) and matrix not in known.powers:
                known.notice(call("inverse", matrix))
        for lead, rule in list(self.algebra.rules.items()):
            if len(lead) == 2 and is_square(lead[0]) and rule.replacement.terms == {(): ONE}:
                known.assume(*lemma("one-sided inverse", A=lead[0], B=lead[1])[:1])
        for inverse in list(known.forms.inverses):
            self._push_through(inverse.args[0])
        self._examine_powers()
        for a, b in permutations(known.powers, 2):
            if a.op == b.op != "mpow" and shape(a) == shape(b):
                is_monotone = a.op == "root" or all(
                    known.forms.is_definite(x.args[0]) for x in (a, b)
                )
                rise = normal(total(b.args[0], scaled(-1, a.args[0])))
                if is_monotone and self._kept(self.positive(rise, cheaply=True)):
                    name = (
                        "root keeps the order" if a.op == "root" else "inverse reverses the order"
                    )
                    known.assume(*lemma(name, A=a.args[0], B=b.args[0]))

    def _push_through(self, base: Term) -> None:
        """If c + uᵀu is invertible and c is not 0, so is c + uuᵀ (Sylvester)."""
        p = polynomial(base)
        word = self.algebra.lead(p) if p else ()
        u, v = word[: len(word) // 2], word[len(word) // 2 :]
        if word and set(p.terms) == {(), word} and self.algebra.mirrored(u) == v:
            one = monomial((), shape(spelt(v))[0])
            turned = (monomial(v + u) * p.terms[word] + one * p.terms[()]).term()
            if shape(turned)[0] is not ONE and self._kept(
                self.invertible(normal(turned), cheaply=True)
            ):
                self.known.notice(call("inverse", turned))

    def _by_rewriting(self, goal: Term) -> Fact | None:
        for _ in range(4):
            if found := self.known.traces.equation(goal):
                return found
            self.algebra.complete(self.known.steps)
        return None

    def _by_multiplying(self, goal: Term) -> Fact | None:
        """M⁻¹ = N if MN = I."""
        for one, other in (goal.args, goal.args[::-1]):
            if one.op == "inverse":
                is_unit = call("meq", product(*one.args, other), identity(shape(one)[0]))
                self.known.saturate([gap(is_unit)])
                if (found := self._by_rewriting(is_unit)) and (
                    laws := self.book.lemma("inverse", A=one.args[0])
                ):
                    sign = ONE if one is goal.args[0] else -ONE
                    parts: Parts = [
                        (-sign, Use((one,), found, ())),
                        (sign, Use((), laws[1], (other,))),
                    ]
                    return self.algebra.certified(goal, parts)
        return None

    def _equal(self, goal: Term) -> Fact | None:
        found = self._by_rewriting(goal) or self._by_multiplying(goal)
        if not found and any(
            ONE in shape(t) for t in subterms(*self.known.forms.inverses) if t.op == "matrix"
        ):
            self.known.name_loops(goal, *(fact.formula for fact in self.book.scalars))
            found = self._by_rewriting(goal)
        if not found and self.may_split and any(self.algebra.uncertain()):
            return None
        found = found or self.known.traces.equation(goal, lambda c: self.numbers.shown(eq(0, c)))
        for root, other in (goal.args, goal.args[::-1]):
            if not found and root.op == "root" and self._kept(self.positive(normal(other))):
                self.known.assume(*self.book.lemma("root is unique", A=root.args[0], B=other))
                found = self.known.traces.equation(goal)
        if not found and self._kept(self._of_numbers(le(_squared(goal), 0))):
            (found,) = self.book.lemma("zero distance", X=goal.args[0], Y=goal.args[1])
        return found

    def positive(self, m: Term, *, strictly: bool = False, cheaply: bool = False) -> Fact | None:
        goal = call("mlt" if strictly else "mle", zeros_like(m), m)
        if found := self.book.lookup(goal):
            return found
        self._by_products(m)
        self.known.saturate([transposed(m)])
        if not self.known.traces.equation(call("meq", transposed(m), m)):
            return None
        candidates = [*spectra.simpler(self.known, m), zeros_like(m), *([] if cheaply else [m])]
        for h in candidates:
            if found := self._at_eigenvector(goal, h, cheaply or (h is not candidates[-2])):
                return found
        if (
            strictly
            and not cheaply
            and self._kept(self.positive(m))
            and self._kept(self._without_kernel(m))
        ):
            return self.book.lemma("semidefinite and invertible", A=m)[0]
        return None

    def _by_products(self, m: Term) -> None:
        for word in polynomial(m).terms:
            for letter in (x for x in word if x.op in ("kron", "hadamard")):
                self._by_factors(letter)

    def _by_factors(self, letter: Term) -> None:
        a, b = letter.args
        if is_square(a) and is_square(b) and all(self._kept(self.positive(x)) for x in (a, b)):
            self.known.assume(
                *self.book.lemma("Kronecker product of semidefinite matrices", A=a, D=b)
                if letter.op == "kron"
                else self.book.lemma("Schur product theorem", A=a, B=b)
            )

    def _at_eigenvector(self, goal: Term, h: Term, cheaply: bool) -> Fact | None:
        m = goal.args[1]
        with self.known.supposing():
            if not (
                chosen := spectra.at_eigenvector(
                    self.known, "least eigenvector", {"A": m, "B": h}, h
                )
            ):
                return None
            claims, discharged = chosen
            claim = claims[goal.op == "mlt"]
            self.known.saturate([claim.formula.args[0].args[1]])
            sign = self.numbers.shown(claim.formula.args[0], cheaply=cheaply)
            if sign is None:
                return None
            return discharged(
                self.book.by(goal, matrices.detached, claim.formula, using=[claim, sign])
            )

    def _at_singular_vectors(self, goal: Term, norms: list[Term]) -> Fact | None:
        """With each operator norm as the length of an image."""
        if not norms:
            return self.numbers.shown(goal, cheaply=not self.book.thorough)
        (m,), rest = norms[0].args, norms[1:]
        for x in (m, normal(transposed(m)))[: 1 + (not rest)]:
            gram = normal(product(transposed(x), x))
            for h in [*spectra.simpler(self.known, gram), *([gram] if x is m else [])]:
                with self.known.supposing():
                    self.known.assume(
                        *self.book.lemma("norm of a transpose", V=x, X=m)[: x is not m]
                    )
                    at = {"X": x, "D": h}
                    if chosen := spectra.at_eigenvector(
                        self.known, "greatest singular vector", at, h
                    ):
                        self.known.assume(*chosen[0])
                        if found := self._at_singular_vectors(goal, rest):
                            return chosen[1](found)
        return None

    def _by_eigenvalues(self, goal: Term) -> Fact | None:
        """A trace is a sum of eigenvalues, so it is enough that each has the sign."""
        if goal.op not in ("le", "lt") or not (p := _as_trace(normal(gap(goal)), self.known)):
            return None
        m, n = ((p + p.T) * HALF).term(), p.shape[0]
        is_positive = call(f"m{goal.op}", zeros_like(m), m)
        for h in spectra.simpler(self.known, m):
            if self._kept(self._at_eigenvector(is_positive, h, cheaply=True)):
                is_strict = (
                    self.book.lemma("trace of a definite matrix", A=m) if goal.op == "lt" else []
                )
                found = is_strict or [self.known.forms.square(Form(m, identity(n)), identity(n))]
                self.known.assume(*found)
                return self.numbers.shown(goal, cheaply=True)
        return None

    def invertible(self, m: Term, *, cheaply: bool = False) -> Fact | None:
        goal = ne(call("det", m), 0)
        if found := self.book.quickly(goal):
            return found
        if self._kept(self.positive(m, strictly=True, cheaply=True)):
            return self.book.quickly(goal)
        self.known.determinants.note(m)
        if cheaply or m.op not in ("madd", "above"):
            found = self.numbers.shown(goal, cheaply=True)
        return found or (
            None if cheaply else self._without_kernel(m) or self.numbers.shown(goal, cheaply=True)
        )

    def _without_kernel(self, m: Term) -> Fact | None:
        """For a square matrix, either side will do."""
        determinant = call("det", m)
        for by_numbers in (False, True):
            for side in dict.fromkeys([m, normal(transposed(m))]):
                singular = assumed(eq(determinant, 0))
                with self.known.supposing():
                    self.known.assume(
                        singular, *self.book.lemma("determinant of a transpose", B=side, A=m)
                    )
                    if absurd := self._with_null_vector(side, by_numbers):
                        return self._denied(ne(determinant, 0), singular.formula, absurd)
                    doubts = self.algebra.doubts
                self.algebra.doubts += doubts
        return None

    def _with_null_vector(self, m: Term, by_numbers: bool) -> Fact | None:
        z = spectra.unit_vector(self.known, shape(m)[0])
        (is_unit, is_null), discharged = self.book.obtained("null vector", A=m, z=z)
        self.known.assume(is_null)
        vanishes = le(inner(z, z), 0)
        if by_numbers:
            self.algebra.complete(self.known.steps)
            self.known.forms.probes.append(z)
            self.known.assume(is_unit)
            found = self.numbers.shown(vanishes, cheaply=not self.book.thorough)
        else:
            self.known.saturate([product(m, z)])
            self.known.name_loops(*(fact.formula for fact in self.book.scalars))
            for _ in range(self.known.steps // 4):
                self.algebra.complete(10)
                if not self.algebra.reduce(polynomial(z)):
                    break
            zero = self.known.traces.vanishing(normal(inner(z, z)))
            found = zero and self.book.combined(vanishes, [(-ONE, zero)])
        absurd = found and self.book.decided(FALSE, map(self.book.tidied, [found, is_unit]))
        return absurd and discharged(absurd)

    def _denied(self, goal: Term, denial: Term, absurd: Fact) -> Fact:
        in_vain = self.book.by(goal, logic.cases, goal, using=[absurd])
        return self.book.by_cases(goal, {denial: in_vain, goal: assumed(goal)})


def _squared(equation: Term) -> Term:
    left, right = equation.args
    return call("frobenius", total(left, scaled(-1, right))) ** 2


def _as_trace(number: Term, known: Knowledge) -> Polynomial | None:
    """A matrix with this trace, if the number is linear in traces of one shape."""
    parts = []
    for x in known.traces.among(number):
        line = polynomial_in(number, x)
        if line and len(line) == 2:
            parts.append([monomial(word) * line[1] for word in known.traces.spellings(x)])
            number = line[0]
    for n in dict.fromkeys(p.shape[0] for ways in parts for p in ways if p.shape[0] is not ONE):
        chosen = [next((p for p in ways if p.shape[0] is n), None) for ways in parts]
        if all(chosen) and not known.traces.among(number):
            p = sum(filter(None, chosen), start=monomial((), n) * canonical(number / n))
            if any(spectra.simpler(known, ((p + p.T) * HALF).term())):
                return p
    return None
