"""The speed and memory of the quick profile: `python -m benchmarks.suite --against CHECKOUT`.

`porism run` starts from nothing, which means no stored measurement or proof and no compiled numba
code, and then runs again with everything stored. Coq is hidden from it; `make formal` times that.
Another checkout, such as one of the last release, is run in the same way as the baseline. Only
Python's bytecode is written to either.
"""

import argparse
import compileall
import json
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

PORISM = "import sys, porism.cli; sys.exit(porism.cli.main())"
ONE_CLAIM = "abstraction.ps-one"
SECONDS_BETWEEN_SAMPLES = 0.2
# Each figure's name, and the most that it may be of release 0.1.0's.
FIGURES = {
    "from nothing, -n 2 (s)": None,
    "everything stored, -n 2 (s)": 0.4,
    f"{ONE_CLAIM}, stored (s)": 1 / 3,
    "largest worker (GB)": None,
    "index.html (MB)": None,
}


class Run(NamedTuple):
    seconds: float
    peak_bytes: int  # of the largest worker, with its prover
    verdicts: dict[str, str]


def run(project: Path, home: Path, *options: str) -> Run:
    command = [sys.executable, "-c", PORISM, "run", "-q", "--claims-report=report", *options]
    environment = os.environ | {
        "CI": "",
        "NUMBA_CACHE_DIR": str(home / "numba"),
        "PATH": str(Path(sys.executable).parent),
        "PYTHONPATH": str(project / "src"),
    }
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=home, env=environment, stdout=log, stderr=log)
        while True:
            with suppress(psutil.TimeoutExpired):
                status = process.wait(SECONDS_BETWEEN_SAMPLES)
                break
            with suppress(psutil.NoSuchProcess):
                peak = max([peak, *map(resident_bytes, process.children())])
        seconds = time.perf_counter() - began
        if status:
            log.seek(0)
            print(f"{log.read()[-3000:]}\nThis run of {project} was red: {' '.join(options)}")
    claims = json.loads((home / "report" / "claims.json").read_bytes())["claims"]
    return Run(seconds, peak, {claim["id"]: claim["verdict"] for claim in claims})


def resident_bytes(worker: psutil.Process) -> int:
    return sum(part.memory_info().rss for part in [worker, *worker.children(recursive=True)])


def figures(project: Path) -> list[float]:
    for folder in ("src", "claims", "fixtures"):
        compileall.compile_dir(project / folder, quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        cold = run(project, home, "-n2")
        page = (home / "report" / "index.html").stat().st_size
        stored = run(project, home, "-n2")
        one = run(project, home, "--claim", ONE_CLAIM)
    if stored.verdicts != cold.verdicts:
        sys.exit(f"Two runs of {project} disagree on a verdict.")
    return [cold.seconds, stored.seconds, one.seconds, cold.peak_bytes / 1e9, page / 1e6]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="a checkout to compare with")
    baseline = parser.parse_args().against
    ours = figures(Path(__file__).resolve().parents[1])
    theirs = figures(baseline.resolve()) if baseline else [None] * len(ours)
    for (name, target), here, there in zip(FIGURES.items(), ours, theirs, strict=True):
        ratio = f"{here / there:8.2f} of {there:.1f}" if there else ""
        aim = f"; the target is {target:.2f}" if there and target else ""
        print(f"{name:<36}{here:8.1f}{ratio}{aim}")


if __name__ == "__main__":
    main()
