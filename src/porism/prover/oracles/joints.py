"""The joints of an argument: how what was shown of other problems bears on this one.

Each function gives the problems that must hold for that, or raises ValueError. Nothing is taken
from the check that proposes a joint: domains, sizes, laws and readings are all compared here.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from porism.prover.oracles.chance.problems import of_one_draw, presupposed, with_existence
from porism.prover.oracles.readings import (
    READ_OTHERWISE,
    has_two_readings,
    is_complex,
    require_same_reading,
)
from porism.prover.oracles.reductions import Reduction
from porism.prover.terms.core import BINDERS, COMPLEX, TRUE, Term, arity, call
from porism.prover.terms.definedness import loses_a_gap
from porism.prover.terms.definitions import premises_of
from porism.prover.terms.functions import require_sort, to_core
from porism.prover.terms.logic import (
    COMPLEXES,
    INTEGERS,
    NATURALS,
    REALS,
    all_of,
    conjuncts,
    eq,
    le,
)
from porism.prover.terms.problems import (
    Problem,
    complex_variables,
    is_complex_matrix,
    is_complex_set,
    values_in,
)
from porism.prover.terms.shapes import has_matrices, sizes_in, space
from porism.prover.terms.traversal import substitute, unknowns

Values = tuple[tuple[Term, Term], ...]

TRUSTS = "steps"
HOLDS = ("proved", "follows")
_FOLLOWS = dict.fromkeys(HOLDS, "follows")
_WEAKENINGS = {"lt": ["le", "eq"], "gt": ["ge", "eq"], "le": ["eq"], "ge": ["eq"], "eq": []}


def by_lemma(problem: Problem, lemma: Problem, values: Values) -> Reduction:
    """The lemma's conclusion, at these values, may be assumed."""
    problem = _with_laws_of(problem, lemma, values)
    conclusion, needs = _instance(problem, lemma, values)
    main = replace(problem, assumptions=(*problem.assumptions, conclusion))
    return _joint(main, {verdict: verdict for verdict in HOLDS}, lemma, *needs)


def as_instance(problem: Problem, lemma: Problem, values: Values) -> Reduction:
    conclusion, needs = _instance(_with_laws_of(problem, lemma, values), lemma, values)
    _require(conclusion is problem.statement, f"{conclusion} is not {problem.statement}")
    return _joint(lemma, _FOLLOWS, *needs)


def by_chain(problem: Problem, *links: Term) -> Reduction:
    """From a = b, b ≤ c and c < d to a < d, for numbers or for matrices."""
    whole = problem.statement
    sign, *signs = (relation.op.removeprefix("m") for relation in (whole, *links))
    _require(sign in _WEAKENINGS and sign in signs, "no line is as strong as the whole")
    _require(set(signs) <= {sign, *_WEAKENINGS[sign]}, "the chain turns round")
    ends = [whole.args[0], *(side for link in links for side in link.args), whole.args[1]]
    _require(ends[::2] == ends[1::2], "the lines do not meet")
    if len({is_complex(relation, problem) for relation in (whole, *links)}) > 1:
        _require(not any(map(has_two_readings, links)), READ_OTHERWISE)
    first, *others = (replace(problem, statement=link) for link in links)
    return _joint(first, _FOLLOWS, *others, *_open(problem, _taken_for_granted(problem, links)))


def by_induction(problem: Problem, t: Term, start: Term) -> Reduction:
    """Over the integers from `start` on, of: if the hypotheses on t hold, the statement does."""
    formula, on_t = problem.statement, [h for h in problem.hypotheses if t in h.free]
    others = [member for member in (*problem.domains, *problem.laws) if member.args[0] is not t]
    fixed = [start, *others, *sizes_in(formula, *on_t)]
    _require(t.op == "var" and t not in {*unknowns(*fixed), *problem.law_of}, f"{t} cannot vary")
    _require(problem.order is None, "a rate has one constant for all cases")
    _require_constant(problem, start)
    _require(not is_complex(call("add", t, start), problem), "the bounds are complex")
    apart = replace(
        problem,
        domains=tuple(member for member in problem.domains if member not in on_t),
        assumptions=tuple(h for h in problem.assumptions if h not in on_t),
    )

    def case(statement: Term, value: Term, *assumed: Term) -> Problem:
        given = (*apart.assumptions, *assumed, *(substitute(h, {t: value}) for h in on_t))
        return replace(apart, statement=statement, assumptions=tuple(dict.fromkeys(given)))

    counted = call("member", t, INTEGERS), le(start, t)
    first = case(substitute(formula, {t: start}), start)
    following = case(substitute(formula, {t: t + 1}), t + 1, *counted, *on_t, formula)
    earlier = case(all_of(*on_t), t + 1, *counted)
    needs = _asked(problem, [call("member", start, INTEGERS), *counted])
    for each in (first, following):  # Only at the last t is it given that an expectation exists.
        needs += _asked(each, _taken_for_granted(problem, [each.statement]))
    needs += _asked(earlier, existence(problem, on_t))
    return _joint(first, _FOLLOWS, following, earlier, *needs)


def with_example(problem: Problem, other: Problem) -> Reduction:
    """What meets the hypotheses of a `proved` problem meets any part of them."""
    premises = premises_of(problem.statement)
    needs = problem.hypotheses
    if other.statement is not problem.statement:
        needs = (*with_existence(problem).hypotheses, *premises)
    _require(set(needs) <= set(other.hypotheses), "its hypotheses are others")
    variables = unknowns(problem.statement, *problem.hypotheses)
    _require(_complex_in(other).intersection(variables) == _complex_in(problem), "it is complex")
    return Reduction(problem, dict.fromkeys(HOLDS, "proved"), {other: ""}, TRUSTS)


def existence(problem: Problem, formulas: Iterable[Term]) -> list[Term]:
    """What gives their expectations and probabilities a value, as 0 < Y does for E[log Y]."""
    bare = replace(problem, statement=TRUE, assumptions=())
    needs = conjuncts(*presupposed(bare, formulas))
    return [need for need in needs if not need.free.isdisjoint(problem.law_of)]


def granted(problem: Problem) -> list[Term]:
    """It is a printed hypothesis that an unknown law gives each expectation a value."""
    named = (f for f in (problem.statement, *problem.assumptions) if f.ops.isdisjoint(BINDERS))
    known = {x for x, law in problem.law_of.items() if law.op != "arbitrary"}
    needs = existence(problem, of_one_draw(problem, all_of(*named)))
    return [need for need in needs if need.free.isdisjoint(known)]


def _with_laws_of(problem: Problem, lemma: Problem, values: Values) -> Problem:
    """An argument may draw a variable of its own, independent of all that the problem names."""
    taken = unknowns(problem.statement, *problem.hypotheses)
    new = (substitute(drawn, dict(values)) for drawn in lemma.laws if drawn.args[0] not in taken)
    problem = replace(problem, laws=(*problem.laws, *new))
    _require(not (lemma.laws and complex_variables(problem.domains)), "a variable is complex")
    for law in problem.law_of.values():
        _require(law.free.isdisjoint(problem.law_of), f"{law} depends on a random variable")
    return problem


def _instance(problem: Problem, lemma: Problem, values: Values) -> tuple[Term, list[Problem]]:
    """The lemma's conclusion at the values, and all that must hold here for it to be true."""
    variables = unknowns(lemma.statement, *lemma.hypotheses)
    moves = dict(values)
    _require(lemma.order is None, "a rate is no premise")
    _require(moves.keys() <= set(variables) - lemma.law_of.keys(), "a value is for no variable")
    conclusion, *hypotheses = (substitute(f, moves) for f in (lemma.statement, *lemma.hypotheses))
    needs: list[Term] = []
    for x in (x for x in variables if x not in lemma.law_of):
        needs += _standing_for(problem, lemma, x, moves)
    for x, law in (hypothesis.args for hypothesis in hypotheses if hypothesis.op == "drawn"):
        needs += _same_law(x, law, problem.law_of.get(x, x))
    for formula in (lemma.statement, *lemma.hypotheses):
        require_same_reading(formula, lemma, moves, problem)
    needs += (hypothesis for hypothesis in hypotheses if hypothesis.op != "drawn")
    needs += _taken_for_granted(problem, [conclusion, *hypotheses])
    return conclusion, _open(problem, needs)


def _same_law(x: Term, law: Term, own: Term) -> list[Term]:
    """At p = 1/3, one of them has the mass 1 − 1/3 where the other has 2/3."""
    _require((law.op, len(law.args)) == (own.op, len(own.args)), f"{x} has another law here")
    return [eq(a, b) for a, b in zip(law.args, own.args, strict=True) if a is not b]


def _standing_for(
    problem: Problem, lemma: Problem, x: Term, moves: dict[Term, Term]
) -> Iterator[Term]:
    """That x has a value of its own kind, whatever domain the lemma gives it."""
    value, like = substitute(x, moves), x.with_args(substitute(n, moves) for n in x.args)
    require_sort(value, x.sort)
    _require(arity(value) == arity(x), f"{value} cannot stand for {x}")
    _require_constant(problem, value)
    may_be_complex = x in _complex_in(lemma)
    if x.op == "var":
        if value.op != "var" or (is_complex(value, problem) and not may_be_complex):
            yield call("member", value, COMPLEXES if may_be_complex else REALS)
        return
    is_real = value.free.isdisjoint(_complex_in(problem)) and not value.ops & COMPLEX
    _require(is_real or may_be_complex, f"{value} may be complex, and {x} is real")
    members = [substitute(m, moves) for m in lemma.domains if m.args[0] is x]
    if x.op == "matrix":
        if (value.op, value.args) != (like.op, like.args):
            yield call("member", value, space(like))
    elif x.op == "sequence" or has_matrices(*(member.args[1] for member in members)):
        is_declared = set(members) <= set(problem.domains)
        is_alike = is_declared and (value.op, value.args) == (x.op, like.args)
        _require(is_alike, f"{value} is not declared here as the premise declares {x}")
    elif value.op != "family":
        _require(not (value.op == "table" and value.args[1].op == "matrix"), f"{x} takes numbers")
        # A limit is that of a sequence or of a function by its form, which a formula may change.
        has_limit = "limit" in all_of(lemma.statement, *lemma.hypotheses).ops
        _require(not has_limit, f"beside a limit, only a family can stand for {x}")
        given = to_core(all_of(*lemma.hypotheses))
        _require(not loses_a_gap(given, x, value), f"a hypothesis has {x} at a partial index")
        yield call("member", value, Term("families", [REALS] * (arity(x) + 1)))


def _taken_for_granted(problem: Problem, formulas: Sequence[Term]) -> list[Term]:
    """What formulas from elsewhere say by merely naming a matrix or an expectation."""
    given = (problem.statement, *problem.hypotheses)
    names = [x.name for x in unknowns(*given, *formulas)]
    _require(len(set(names)) == len(names), "two variables have one name")
    sizes = (n for n in sizes_in(*formulas) if n not in sizes_in(*given))
    values = conjuncts(*presupposed(problem, formulas))
    return [*(call("member", n, NATURALS) for n in sizes), *values]


def _require_constant(problem: Problem, value: Term) -> None:
    """E[aX] = a E[X] holds for a number a, and not for a random one."""
    _require(not values_in(value, problem.law_of), f"{value} is random")


def _complex_in(problem: Problem) -> set[Term]:
    matrices = (member.args[0] for member in problem.domains if is_complex_matrix(member))
    pairs = (member.args for member in problem.domains)
    families = (x for x, over in pairs if over.op == "families" and is_complex_set(over.args[0]))
    return {*complex_variables(problem.domains), *matrices, *families}


def _open(problem: Problem, needs: Sequence[Term]) -> list[Problem]:
    given = granted(problem) if problem.laws else ()
    return _asked(problem, [need for need in needs if need not in given])


def _asked(problem: Problem, needs: Sequence[Term]) -> list[Problem]:
    return [replace(problem, statement=need) for need in needs if need not in problem.hypotheses]


def _joint(main: Problem, carries: dict[str, str], *conditions: Problem) -> Reduction:
    return Reduction(main, carries, dict.fromkeys(conditions, ""), TRUSTS, HOLDS)


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise ValueError(reason)
