"""A run whose answers are stored does none of the work of finding them."""

import subprocess
import sys

STORED_RUN = """
import pathlib, sys, sympy
from porism import decide
from porism.files import Shelf
from porism.prover import attack
from porism.prover.driver import memory, worker
from porism.rates import BigO

n = sympy.Symbol("n")
with memory.keeping(Shelf(pathlib.Path(sys.argv[1]), "proofs")):
    rate = BigO(1 / n**2, 1 / n, limit={n: sympy.oo}, constant_depends_on=[])
    found = [decide(rate, timeout=99), decide("x > 0", timeout=99), attack("x = x", timeout=99)]
print(*(decision.verdict for decision in found))
searches = {"porism.prover.search", "porism.prover.refute"}
print(bool(worker._idle), bool(searches & sys.modules.keys()))
"""


def test_stored_answers_need_neither_the_child_nor_the_searches(tmp_path):
    command = [sys.executable, "-c", STORED_RUN, str(tmp_path)]
    first, again = (subprocess.check_output(command, text=True).splitlines() for _ in range(2))
    assert first == ["proved refuted inconclusive", "True False"]
    assert again == ["proved refuted inconclusive", "False False"]
