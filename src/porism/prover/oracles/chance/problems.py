"""A problem about random variables as one about numbers, and its special cases."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from porism.prover.oracles.chance.expectations import Expectations, law_on, needs, outcomes_of
from porism.prover.oracles.chance.gaussian import is_tame
from porism.prover.oracles.chance.polynomials import Beyond
from porism.prover.oracles.reductions import Reduction
from porism.prover.oracles.signs import SignTable
from porism.prover.terms.core import COMPLEX, TRUE, Term, add, call, mul, number, variable
from porism.prover.terms.definitions import premises_of
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import (
    NATURALS,
    REALS,
    all_of,
    any_of,
    conjuncts,
    eq,
    exists,
    integer,
    le,
    lt,
    ne,
)
from porism.prover.terms.problems import MAX_SIZE, Problem, values_in
from porism.prover.terms.traversal import (
    free_variables,
    fresh,
    ordered,
    substitute,
    subterms,
    transform,
)

NO_LAW = "the statement follows, but no law that meets the hypotheses was found"
_MEASURES = ("expect", "probability", "any")


def by_linearity(problem: Problem, points: int, samples: int = 0) -> Reduction:
    """Hypotheses on expectations need a law that meets them, on so many points and samples.

    Where even then one has no exact value, no law need give it the value that meets them.
    """
    general, is_exact = lowered(problem)
    premises = premises_of(problem.statement)
    given = with_existence(problem)
    given = replace(given, statement=call("implies", *premises, TRUE) if premises else eq(0, 0))
    if is_exact or lowered(given)[1]:
        verdicts = ["vacuous", "proved", *["refuted"] * is_exact]
        return Reduction(general, {verdict: verdict for verdict in verdicts}, {}, "expectations")
    if not points:
        return Reduction(general, {"vacuous": "vacuous"}, {}, "expectations")
    given = on_points(_rewritten(given, _with_copies_alike), points)
    given = sized(given, samples) if samples else given
    example, is_law = lowered(given, disjoint_events=bool(samples))
    carries = {"proved": "proved" if is_law else "follows"}
    return Reduction(general, carries, {example: NO_LAW}, "expectations")


def on_a_law(problem: Problem, samples: int) -> Reduction:
    """Where every expectation is exact, a counterexample is a real one."""
    lowered(problem)  # It refuses a sample whose size is bound, which no hypothesis can fix.
    special = sized(on_points(with_existence(problem), 2), samples)
    special, is_exact = lowered(special, disjoint_events=True)
    return Reduction(special, {"refuted": "refuted"} if is_exact else {}, {}, "expectations")


def with_existence(problem: Problem) -> Problem:
    """With the printed hypothesis that an unknown law gives each expectation a value."""
    statement = problem.statement
    doubtful = dict.fromkeys([*_partial(problem, statement), *_steep(problem, statement)])
    return replace(problem, assumptions=(*problem.assumptions, *map(exists, doubtful)))


def presupposed(problem: Problem, formulas: Iterable[Term]) -> list[Term]:
    """What these formulas take for granted of laws and samples, and the problem does not."""
    own, whole = _measures(problem.statement), all_of(*formulas)
    values = [_needs(m) for m in _partial(problem, whole) if m not in own]
    named = _measures(all_of(problem.statement, *problem.assumptions))
    values += (_converges(problem, m) for m in _steep(problem, whole) if m not in named)
    known = _counts(problem.statement, *problem.assumptions)
    counts = (n for n in _counts(whole) if n not in known and not (n.is_whole and n.value > 0))
    return [*values, *(call("member", n, NATURALS) for n in counts)]


def of_one_draw(problem: Problem, formula: Term) -> list[Term]:
    """Its averages that need no less than of one draw. 1/(mean(Y) − Y) needs less than Y ≠ Y."""

    def is_mixed(measure: Term) -> bool:
        values = values_in(measure.args[0], problem.law_of)
        return len(values) > 1 and any(value.op == "sample_mean" for value in values)

    return [m for m in _measures(formula) if not any(map(is_mixed, _measures(m)))]


def new_moments(problem: Problem, term: Term) -> list[Term]:
    """The expectations under an unknown law that may not exist, as the problem names none."""
    unknown = _of_law(problem, "arbitrary")
    named = {m for formula in (problem.statement, *problem.assumptions) for m in _measures(formula)}
    return [m for m in _measures(term) if m.op == "expect" and m.free & unknown and m not in named]


def plainly_exist(problem: Problem) -> bool:
    """Whether all the expectations and probabilities of the statement have values everywhere."""
    measures = _measures(problem.statement)
    return (
        all(needs(part) == [] for law in problem.law_of.values() for part in law.args)
        and all(_needs(m) is TRUE for m in measures)
        and not any(_grows(m, _of_law(problem, "gaussian")) for m in measures)
    )


def _of_law(problem: Problem, kind: str) -> set[Term]:
    return {x for x, law in problem.law_of.items() if law.op == kind}


def _grows(measure: Term, unbounded: set[Term]) -> bool:
    """Whether what is averaged may grow too fast in these variables to have a mean."""
    return measure.op == "expect" and not is_tame(_averaged(measure), unbounded)


def _steep(problem: Problem, formula: Term) -> list[Term]:
    """The expectations that no unknown law may let exist, as none does E exp(Z² + Y)."""
    unknown, unbounded = _of_law(problem, "arbitrary"), _of_law(problem, "gaussian")
    return [m for m in _measures(formula) if m.free & unknown and _grows(m, unbounded)]


def _converges(problem: Problem, measure: Term) -> Term:
    """That it exists over the known laws, whatever values the other variables take."""
    unknown = ordered(measure.free & _of_law(problem, "arbitrary"))
    values = {x: fresh(f"a value of {x.name}", measure, *problem.hypotheses) for x in unknown}
    inner = {m: m for m in _measures(measure.args[0])}
    there = exists(substitute(measure, values | inner))
    return any_of(*(ne(x, value) for x, value in values.items()), there)


def _with_copies_alike(term: Term) -> Term:
    """Outside an expectation, a sample mean can take at least the values of its term."""
    if term.op == "sample_mean":
        return term.args[0]
    if term.op in _MEASURES or "sample_mean" not in term.ops:
        return term
    return term.with_args(map(_with_copies_alike, term.args))


def _rewritten(problem: Problem, rule: Callable[[Term], Term]) -> Problem:
    statement, *assumptions = map(rule, (problem.statement, *problem.assumptions))
    return replace(problem, statement=statement, assumptions=tuple(assumptions))


def _counts(*formulas: Term) -> list[Term]:
    nodes = subterms(*formulas, inside=True)
    return [node.args[1] for node in nodes if node.op in ("sample_mean", "any")]


def _partial(problem: Problem, formula: Term) -> list[Term]:
    """The expectations and probabilities to which an unknown law may give no value."""
    unknown = _of_law(problem, "arbitrary")
    return [m for m in _measures(formula) if not unknown.isdisjoint(_needs(m).free)]


def _measures(formula: Term) -> list[Term]:
    return [term for term in subterms(formula, inside=True) if term.op in _MEASURES]


def _needs(measure: Term, *facts: Term) -> Term:
    """Where what is averaged has a value, given that the averages inside it have."""
    signs = SignTable(conjuncts(*map(to_core, facts)))  # They know that tanh never divides by 0.
    names: dict[Term, Term] = {}

    def held(term: Term) -> Term:
        """An inner average is one number: √E[Y] asks nothing of each value of Y."""
        if term.op in _MEASURES:
            return names.setdefault(term, fresh(f"average {len(names)}", measure))
        return term.with_args(map(held, term.args)) if term.ops & {*_MEASURES} else term

    conditions = needs(held(_with_copies_alike(measure.args[0])))
    inner = {name: term for term, name in names.items()}
    found = (transform(need, lambda node: inner.get(node, node)) for need in conditions)
    return all_of(*(need for need in found if not signs.knows(to_core(_averaged(need)))))


def _averaged(measure: Term) -> Term:
    means = (*_MEASURES, "sample_mean")
    return transform(measure, lambda node: node.args[0] if node.op in means else node)


def lowered(problem: Problem, disjoint_events: bool = False) -> tuple[Problem, bool]:
    """The problem in numbers alone, and whether it says exactly what the original does."""
    if problem.order is not None:
        raise TypeError("a rate is reduced first")
    laws, given = problem.law_of, (problem.statement, *problem.hypotheses)
    for formula in (formula for formula in given if formula.ops & COMPLEX):
        if formula.op == "drawn" or any(_needs(m) is not TRUE for m in _measures(formula)):
            raise Beyond("an expectation is real, and cannot take principal values")
    expectations = Expectations(laws, *given, disjoint_events=disjoint_events)
    statement, *assumptions = map(expectations.lowered, (problem.statement, *problem.assumptions))
    if any(part.size > MAX_SIZE for part in (statement, *assumptions)):
        raise Beyond(f"written out, an expectation has more than {MAX_SIZE} nodes")
    free = free_variables(statement, *assumptions)
    values = [x for x in free if x in expectations.laws]
    for x in (x for x in values if x in expectations.means):  # Nothing assumes that it exists.
        if not _needs(expectations.means[x], *assumptions).free.isdisjoint(laws):
            raise Beyond(f"{x} may be undefined with positive probability")
    supports = [_support(x, laws[x]) for x in values if x in laws]
    assumptions += [part for part in (*supports, *expectations.facts) if part is not TRUE]
    declared = {member.args[0] for member in problem.domains}
    new = [x for x in free_variables(statement, *assumptions) if x not in declared]
    domains = (*problem.domains, *(call("member", x, REALS) for x in new))
    is_exact = not expectations.unknowns and expectations.means.keys().isdisjoint(values)
    return Problem(statement, domains, tuple(assumptions)), is_exact


def _support(x: Term, law: Term) -> Term:
    """The condition that the variable can take the value x."""
    match law.op, law.args:
        case "discrete", _:
            return any_of(*(all_of(eq(x, value), lt(0, mass)) for value, mass in outcomes_of(law)))
        case "successes", (n, p):
            ends = any_of(eq(x, 0), lt(0, p)), any_of(eq(x, n), lt(p, 1))
            return all_of(integer(x), le(0, x), le(x, n), *ends)
    return TRUE


def on_points(problem: Problem, points: int) -> Problem:
    """Give the variables of unknown law a joint law on so many points, with free values.

    The hypotheses hold at each point. The statement, which is to be met or broken, is at the first.
    """
    laws = problem.law_of
    unknown = [x for x, law in laws.items() if law.op == "arbitrary"]
    if not unknown:
        return problem
    outcome, indices = variable("the outcome"), range(1, points + 1)
    masses = [variable(f"probability of outcome {i}") for i in indices[:-1]]
    masses.append(1 - add(*masses))
    tables = [{x: variable(f"{x.name} in outcome {i}") for x in unknown} for i in indices]

    def random_value(x: Term) -> Term:
        # Lagrange's polynomial through the table: unlike cases, it folds once the outcome is known.
        return add(
            *(
                mul(table[x], *((outcome - j) / (i - j) for j in indices if j != i))
                for i, table in zip(indices, tables, strict=True)
            )
        )

    def inside(node: Term) -> Term:
        is_measure = node.op in _MEASURES
        return substitute(node, {x: random_value(x) for x in unknown}) if is_measure else node

    def at(part: Term, points: list[dict[Term, Term]]) -> Term:
        part = transform(part, inside)
        if values_in(part, laws).isdisjoint(unknown):
            return part
        return all_of(*(substitute(part, table) for table in points))

    assumptions = (*(at(h, tables) for h in problem.assumptions), *(lt(0, m) for m in masses))
    drawn = call("drawn", outcome, law_on(zip(map(number, indices), masses, strict=True)))
    statement = at(problem.statement, tables[:1])
    return Problem(statement, problem.domains, assumptions, (*problem.laws, drawn))


def sized(problem: Problem, n: int) -> Problem:
    """Let every sample mean of a symbolic size have n samples."""
    sizes: list[Term] = []

    def pin(node: Term) -> Term:
        if node.op != "sample_mean" or node.args[1].is_whole:
            return node
        sizes.append(eq(node.args[1], n))
        return call("sample_mean", node.args[0], n)

    problem = _rewritten(problem, lambda part: transform(part, pin))
    return replace(problem, assumptions=(*problem.assumptions, *dict.fromkeys(sizes)))
