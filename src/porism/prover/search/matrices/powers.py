"""What can be learnt of the inverses, roots and powers that a problem mentions."""

from itertools import permutations

from porism.prover.oracles.words import monomial, polynomial, spelt
from porism.prover.search.matrices.atoms import atoms
from porism.prover.search.matrices.knowledge import Knowledge, invertible, semidefinite
from porism.prover.terms.core import ONE, Term, call
from porism.prover.terms.logic import ne
from porism.prover.terms.shapes import is_square, scaled, shape, total


def examine(known: Knowledge) -> None:
    for x in atoms(*known.stock.scalars):
        if x.op == "det" and known.stock.quickly(ne(x, 0)):
            known.notice(call("inverse", *x.args))
    _find_signs(known)
    if known.stock.thorough:
        _bring_in_inverses(known)
        _find_signs(known)
        _compare(known)


def _find_signs(known: Knowledge) -> None:
    """Draw the consequences of the rules, and see which inverses and powers are definite."""
    lemma = known.stock.lemma
    known.complete()
    for power in [power for power in known.powers if power not in known.examined]:
        known.examined.add(power)
        base = power.args[0]
        if power.op != "root" and known.learns(semidefinite(base), 0):
            if power.op == "mpow":
                known.assume(*lemma("power of a semidefinite matrix", A=base, j=power.args[1]))
            else:
                known.assume(*lemma("semidefinite and invertible", A=base))
                known.assume(*lemma("definite", A=base)[2:3])
    for a, b in permutations(known.powers, 2):
        if a.op == "root" and shape(a) == shape(b):
            known.assume(*lemma("root commutes", A=a.args[0], B=b))


def _bring_in_inverses(known: Knowledge) -> None:
    """Those that exist, though the problem does not mention them."""
    for matrix in list(known.forms.semidefinite):
        if known.forms.is_definite(matrix) and matrix not in known.powers:
            known.notice(call("inverse", matrix))
    for lead, rule in list(known.algebra.rules.items()):
        if len(lead) == 2 and is_square(lead[0]) and rule.replacement.terms == {(): ONE}:
            known.assume(*known.stock.lemma("one-sided inverse", A=lead[0], B=lead[1])[:1])
    for inverse in list(known.forms.inverses):
        _push_through(known, inverse.args[0])


def _push_through(known: Knowledge, base: Term) -> None:
    """If c + uᵀu is invertible and c is not 0, so is c + uuᵀ (Sylvester)."""
    p = polynomial(base)
    word = known.algebra.lead(p) if p else ()
    u, v = word[: len(word) // 2], word[len(word) // 2 :]
    if word and set(p.terms) == {(), word} and known.algebra.mirrored(u) == v:
        one = monomial((), shape(spelt(v))[0])
        turned = (monomial(v + u) * p.terms[word] + one * p.terms[()]).term()
        if shape(turned)[0] is not ONE and known.learns(invertible(turned), 0):
            known.notice(call("inverse", turned))


def _compare(known: Knowledge) -> None:
    for a, b in permutations(known.powers, 2):
        if a.op == b.op != "mpow" and shape(a) == shape(b):
            low, high = a.args[0], b.args[0]
            is_monotone = a.op == "root" or all(map(known.forms.is_definite, (low, high)))
            if is_monotone and known.learns(semidefinite(total(high, scaled(-1, low))), 0):
                name = "root keeps the order" if a.op == "root" else "inverse reverses the order"
                known.assume(*known.stock.lemma(name, A=low, B=high))
