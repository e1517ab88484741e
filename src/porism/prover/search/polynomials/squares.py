"""Write the gap as a sum of squares, each times a product of facts, and multiples of equations.

A numerical solver finds Gram matrices, which are rounded to rationals. An inequality with a case of
equality has only singular ones, which no rounding keeps semidefinite. So their kernels are rounded
first, and the search is repeated in what is left (facial reduction).
"""

import math
import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, islice
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat
from scipy import linalg, sparse

from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.ratios import Polynomial
from porism.prover.oracles.values import fraction, rational
from porism.prover.search.polynomials.rings import Ring, Sign
from porism.prover.search.semidefinite import greatest_last
from porism.prover.terms.core import ONE, add, call

MAX_BASIS = 28
MAX_ENTRIES = 1300
MAX_REDUCTIONS = 5
MARGIN = 1e-6  # An eigenvalue below this is taken for 0, where the largest coefficient is 1.

Square = tuple[fmpq, Polynomial]


class Block(NamedTuple):
    """The product of the facts, times a sum of squares of combinations of the basis."""

    facts: tuple[Sign, ...]
    basis: list[Polynomial]

    def places(self) -> list[tuple[int, int]]:
        return [(i, j) for i in range(len(self.basis)) for j in range(i + 1)]

    def weight(self) -> Polynomial:
        return math.prod(sign.polynomial for sign in self.facts)

    def columns(self) -> list[Polynomial]:
        weight, basis = self.weight(), self.basis
        return [weight * basis[i] * basis[j] * (1 + (i != j)) for i, j in self.places()]


def by_squares(ring: Ring) -> Theorem:
    equations = [sign for sign in ring.signs if sign.relation == "eq"]
    for factor in _factors(ring):
        rest = ring.gap * factor
        blocks = list(_blocks(ring, int(rest.total_degree()), equations))
        parts = []
        for block, squares in _decomposed(rest, blocks, equations):
            for c, q in squares:
                rest -= c * q**2 * block.weight()
                square = call("pow", ring.term(q), 2)
                parts.append(call("mul", fraction(c), square, *map(ring.stated, block.facts)))
        for sign in equations if parts else ():
            quotient, rest = divmod(rest, sign.polynomial)
            parts.append(call("mul", ring.term(quotient), ring.stated(sign)))
        if parts:
            positive = ONE if factor.is_one() else ring.stated(Sign("lt", factor))
            return ring.certified(ring.prepared(), add(*parts), positive)
    raise Unproved("no sum of squares was found")


def _remainder(polynomial: Polynomial, equations: Sequence[Sign]) -> Polynomial:
    return reduce(operator.mod, (sign.polynomial for sign in equations), polynomial)


def _generators(ring: Ring) -> list[Polynomial]:
    polynomials = [ring.gap, *(sign.polynomial for sign in ring.signs)]
    degrees = zip(*(polynomial.degrees() for polynomial in polynomials), strict=True)
    return [x for x, own in zip(ring.context.gens(), degrees, strict=True) if max(own) > 0]


def _factors(ring: Ring) -> Iterator[Polynomial]:
    """Positive factors of growing degree, each of which leaves more room for squares."""
    positive = [
        s.polynomial for s in ring.signs if (s.relation, s.polynomial.total_degree()) == ("lt", 1)
    ]
    step = ring.one if ring.one in _generators(ring) else sum(positive)
    yield ring.one**0
    yield from (step, step**2) if step else ()


def _monomials(generators: Sequence[Polynomial], degree: int) -> list[Polynomial]:
    choices = islice(combinations_with_replacement(generators, degree), 10 * MAX_BASIS)
    return [math.prod(choice, start=generators[0] ** 0) for choice in choices]


def _blocks(ring: Ring, degree: int, equations: Sequence[Sign]) -> Iterator[Block]:
    """Products of few facts first, for as long as the program stays small."""
    generators, room = _generators(ring), MAX_ENTRIES
    signs = [sign for sign in ring.signs if sign.relation != "eq"]
    for facts in (facts for count in range(5) for facts in combinations(signs, count)):
        half, is_odd = divmod(degree - sum(int(s.polynomial.total_degree()) for s in facts), 2)
        if half >= 0 and (not is_odd or ring.one in generators):
            basis = [m for m in _monomials(generators, half) if _remainder(m, equations) == m]
            entries = math.comb(len(basis) + 1, 2)
            require(len(basis) <= MAX_BASIS, "the degree is too high")
            if 0 < entries <= room:
                room -= entries
                yield Block(facts + (Sign("lt", ring.one),) * is_odd, basis)
    if ring.goal.op == "lt" and ring.one in generators:
        yield Block((Sign("lt", ring.one**degree),), [ring.one**0])


def _decomposed(
    target: Polynomial, blocks: list[Block], equations: Sequence[Sign]
) -> list[tuple[Block, list[Square]]]:
    """The squares of each block, or nothing."""
    scale = max(map(abs, target.coeffs()), default=1)
    for _ in range(MAX_REDUCTIONS):
        columns = [*(column for block in blocks for column in block.columns()), target / scale]
        system = _coefficients([_remainder(column, equations) for column in columns])
        solution = _solved(system, blocks) if blocks else None
        if solution is None or solution[-1] < -10 * MARGIN:
            break
        for exact in _roundings(system, solution[:-1]) if solution[-1] > MARGIN else ():
            values = iter([value * scale for value in exact])
            found = [(block, _squares(block, values)) for block in blocks]
            if all(weight > 0 for _, squares in found for weight, _ in squares):
                return found
        floats = iter(solution)
        smaller = [_reduced(block, floats) for block in blocks]
        if smaller == blocks:
            break
        blocks = [block for block in smaller if block.basis]
    return []


def _coefficients(columns: Sequence[Polynomial]) -> fmpq_mat:
    """A row for each monomial, with its coefficients in the columns, unless it is redundant."""
    terms = [dict(column.terms()) for column in columns]
    monomials = list(dict.fromkeys(monomial for column in terms for monomial in column))
    turned = fmpq_mat([[column.get(monomial, 0) for monomial in monomials] for column in terms])
    rows = turned.transpose().tolist()
    return fmpq_mat([rows[place] for place in _echelon(turned)[1]])


def _echelon(matrix: fmpq_mat) -> tuple[fmpq_mat, list[int]]:
    echelon, rank = matrix.rref()
    pivots = [0]
    for row in range(rank):
        pivots.append(next(at for at in range(pivots[-1], matrix.ncols()) if echelon[row, at]))
    return echelon, pivots[1:]


def _solved(system: fmpq_mat, blocks: list[Block]) -> list[float] | None:
    """The entries, and last the least eigenvalue, which is made as great as possible."""
    is_diagonal = np.array([i == j for block in blocks for i, j in block.places()])
    floats = np.array([[float(x) if x else 0.0 for x in row] for row in system.tolist()])
    rows = [
        [floats[:, :-1], None, -floats[:, -1:]],
        [None, -np.ones((1, 1)), np.ones((1, 1))],
        [sparse.diags(np.where(is_diagonal, 1, math.sqrt(2))), -1.0 * is_diagonal[:, None], None],
    ]
    return greatest_last(sparse.bmat(rows), len(floats), 1, [len(block.basis) for block in blocks])


def _roundings(system: fmpq_mat, solution: list[float]) -> Iterator[list[fmpq]]:
    """Exact solutions nearby, the plainest first."""
    echelon, pivots = _echelon(system)
    require(len(solution) not in pivots, "the coefficients cannot agree")
    for denominator in (12, 12 * 10**2, 12 * 10**4, 12 * 10**7):
        values = [fmpq(round(value * denominator), denominator) for value in solution]
        errors = echelon * fmpq_mat(len(values) + 1, 1, [*values, fmpq(-1)])
        for at, place in enumerate(pivots):
            values[place] -= errors[at, 0]
        yield values


def _squares(block: Block, values: Iterator[fmpq]) -> list[Square]:
    """By LDLᵀ. A weight that is not positive shows that the matrix is not definite."""
    size, found = len(block.basis), []
    gram = fmpq_mat(size, size)
    for i, j in block.places():
        gram[i, j] = gram[j, i] = next(values)
    for i in range(size):
        if (pivot := gram[i, i]) <= 0:
            return [(pivot, block.basis[i])]
        row = fmpq_mat([[gram[i, j] / pivot for j in range(size)]])
        found.append((pivot, sum(c * q for c, q in zip(row.entries(), block.basis, strict=True))))
        gram -= row.transpose() * row * pivot
    return found


def _reduced(block: Block, values: Iterator[float]) -> Block:
    """With a rational basis of the Gram matrix's range, if one is in sight."""
    gram = np.zeros((len(block.basis),) * 2)
    for i, j in block.places():
        gram[i, j] = gram[j, i] = next(values)
    eigenvalues, vectors = np.linalg.eigh(gram)
    span = vectors[:, eigenvalues > 10 * MARGIN].T
    if len(span) in (0, len(gram)):
        return block if len(span) else block._replace(basis=[])
    pivots = linalg.qr(span, pivoting=True)[2][: len(span)]
    rows = [list(map(_recognised, row)) for row in np.linalg.solve(span[:, pivots], span)]
    basis = [sum(c * q for c, q in zip(row, block.basis, strict=True)) for row in rows]
    return block._replace(basis=basis)


def _recognised(value: float) -> fmpq:
    near = (Fraction(value).limit_denominator(bound) for bound in (1, 4, 12, 40, 150, 1000))
    return rational(next(x for x in near if abs(x - value) < 2e-3))
