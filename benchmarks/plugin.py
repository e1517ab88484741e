"""What the plugin costs: `python -m benchmarks.plugin`.

Beside a project without claims, and on generated suites of up to 3,000 claims. Times are CPU
times. Python may keep bytecode, in a temporary folder, as it does in an ordinary installation.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median

PAIRS = 15
CLAIMS_A_FILE, PAPERS = 10, 5
# Fixed costs flatter the ratio of 1,000 to 100, so the steps between sizes are shown too.
SIZES = (1, 100, 1000, 3000)

HEAD = "import pytest, sympy\nfrom porism import Claim, Source\nx = sympy.Symbol('x')\n"
CLAIM = """
c{n} = Claim("paper{paper}.claim-{n}", title="Claim {n}", given=[x > 0], formula={n} * x + 1,
    states=r"The value is $\\formula$.", false_formulas={{"nil": 0}}, uses={uses},
    source=Source("Generated", origin="derived"), expect="supported")

@c{n}.check
@pytest.mark.parametrize("size", [1, 2])
def test_{n}(size, numeric, formula):
    numeric.close("the value", {n} * size + 1, formula, at={{x: size}}, rtol=1e-9)
"""
# The report is written between the last test and the end of the session.
CLOCK = """
import json, time, pytest
marks = {}
def pytest_sessionstart(): marks["start"] = time.process_time()
def pytest_collection_finish(): marks["collected"] = time.process_time()
def pytest_runtest_logfinish(): marks["checked"] = time.process_time()
def pytest_sessionfinish():
    with open("marks.json", "w") as file:
        json.dump(marks | {"reported": time.process_time()}, file)
"""


def cpu_seconds(project: Path, *options: str) -> float:
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(project.parent / "bytecode")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *options]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=project, env=environment, check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def project_with(folder: Path, files: dict[str, str]) -> Path:
    folder.mkdir()
    for name, text in (files | {"pytest.ini": "[pytest]\n"}).items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def overhead(scratch: Path) -> None:
    tests = "".join(f"def test_{n}(): pass\n" for n in range(50))
    project = project_with(scratch / "unrelated", {"test_unrelated.py": tests})
    cpu_seconds(project)
    pairs = [(cpu_seconds(project, "-p", "no:porism"), cpu_seconds(project)) for _ in range(PAIRS)]
    without, added = median(a for a, _ in pairs), median(b - a for a, b in pairs)
    print(f"50 unrelated tests take {without * 1e3:.0f} ms without the plugin. It adds")
    print(f"{added * 1e3:.0f} ms (median of {PAIRS} pairs; the target is under 50 ms).\n")


def phases(scratch: Path, claims: int) -> dict[str, float]:
    files = {"conftest.py": CLOCK}
    for n in range(claims):
        number, place = divmod(n, CLAIMS_A_FILE)
        paper, name = number % PAPERS, f"test_{number}.py"
        uses = [f"paper{paper}.claim-{n - 1}"] if place else []
        files[name] = files.get(name, HEAD) + CLAIM.format(n=n, paper=paper, uses=uses)
    project = project_with(scratch / f"suite{claims}", files)
    cpu_seconds(project)
    marks = json.loads((project / "marks.json").read_bytes())
    return {
        "collect": marks["collected"] - marks["start"],
        "check": marks["checked"] - marks["collected"],
        "report": marks["reported"] - marks["checked"],
    }


def scaling(scratch: Path) -> None:
    phases(scratch, 2)  # compiles the libraries
    runs = {claims: phases(scratch, claims) for claims in SIZES}
    sizes = "".join(f"{claims:>8}" for claims in SIZES)
    print(f"{'claims':<10}{sizes}{'ratio':>8}   ms for each added claim")
    for phase in runs[1]:
        cost = {claims: run[phase] for claims, run in runs.items()}
        seconds = "".join(f"{value:>7.2f}s" for value in cost.values())
        steps = ", ".join(f"{1e3 * (cost[b] - cost[a]) / (b - a):.1f}" for a, b in pairwise(SIZES))
        print(f"{phase:<10}{seconds}{cost[1000] / cost[100]:>8.1f}   {steps}")
    print("The ratio is of 1,000 claims to 100; linear cost gives at most 10.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        overhead(Path(folder))
        scaling(Path(folder))
