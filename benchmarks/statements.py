"""The share of labelled statements that is settled in 10 s of CPU time each, by kind.

Where a statement is algebraic, z3 alone gets the same time. Either of its answers counts.
The exit status is 1 if an answer is wrong.
"""

import argparse
import sys
from collections import Counter

from porism.prover.kernel.questions import Question
from porism.prover.oracles import smt
from porism.prover.oracles.lemmas import is_opaque
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import BINDERS
from porism.prover.terms.logic import negate
from porism.prover.terms.traversal import subterms
from tests.search.statements import load

LISTS = ("unseen", "practice", "families")
SECONDS = 10


def by_z3_alone(case):
    """Whether it answers, or None if it cannot read the statement."""
    problem = read_problem(case.statement, case.domains, list(case.assume))
    question = Question(problem)
    formulas = [*question.facts.formulas, negate(question.goals[0])]
    nodes = list(subterms(*formulas))
    if problem.has_matrices or any(is_opaque(t) or t.op in ("integer", *BINDERS) for t in nodes):
        return None
    return smt.check(formulas, question.facts.is_integer, "nlsat", SECONDS).status != "unknown"


def measure(name, with_z3):
    total, settled, wrong = Counter(), Counter(), 0
    for case in load(name):
        verdict = case.settle(SECONDS).verdict
        rows = {case.kind: verdict == case.expected, "all": verdict == case.expected}
        if with_z3 and (alone := by_z3_alone(case)) is not None:
            rows |= {"those that z3 can read": rows["all"], "those, by z3 alone": alone}
        total.update(rows.keys())
        settled.update(row for row, is_settled in rows.items() if is_settled)
        wrong += verdict not in (case.expected, "inconclusive")
        if verdict != case.expected:
            print(f"  {verdict}: {case}", flush=True)
    for row in total:
        print(f"{name}, {row}: {settled[row]} of {total[row]}")
    print(f"{name}: {wrong} wrong")
    return wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", choices=LISTS, action="append", help=f"default: {LISTS[0]}")
    parser.add_argument("--z3", action="store_true", help="compare with z3 alone")
    options = parser.parse_args()
    return int(sum(measure(name, options.z3) for name in options.list or LISTS[:1]) > 0)


if __name__ == "__main__":
    sys.exit(main())
