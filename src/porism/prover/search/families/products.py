"""Products: their signs, and by induction the sums that bound their logarithms."""

from collections.abc import Iterator
from functools import partial

from porism.prover.kernel import logic, ranges
from porism.prover.kernel.theorems import Theorem
from porism.prover.search.families.lemmas import Lemma
from porism.prover.search.families.summation import Summation
from porism.prover.terms.core import Term, call, exp, log
from porism.prover.terms.logic import all_of, eq, le
from porism.prover.terms.traversal import fresh


def product_sign(over: Summation, term: Term) -> Iterator[Lemma]:
    def signed(relation: str) -> Theorem:
        over.prover.discharge(over.at_k, over.prover.prove(over.known, call(relation, 0, factor)))
        return over.prover.apply(over.facts, ranges.product_sign, relation, term, over.k)

    if relation := over.sign(factor := ranges.at(term, over.k)):
        yield partial(signed, relation)


def product_bounds(over: Summation, term: Term) -> Iterator[Lemma]:
    factor, n = ranges.at(term, over.k), fresh("n", term, *over.known.formulas)
    (low, high), sign = over.ends, over.sign(factor)

    def by_induction(claim: Term) -> Theorem:
        return over.prover.apply(over.facts, logic.induction, claim, n, low - 1, high, 1)

    def exp_of_the_sum(body: Term) -> Term:
        over.add(over.value(body))
        return exp(ranges.over(over.sum(body), low, n))

    P = ranges.over(term, low, n)
    if sign and over.holds(le(factor, 1)):
        yield partial(by_induction, all_of(le(0, P), le(P, 1)))
    elif over.holds(le(1, factor)):
        yield partial(by_induction, le(1, P))
    if sign:
        yield partial(by_induction, all_of(le(0, P), le(P, exp_of_the_sum(factor - 1))))
    if sign == "lt":
        yield partial(by_induction, eq(P, exp_of_the_sum(log(factor))))
