"""What the workers of a run measured, read from the run's directory when it ends."""

from pathlib import Path

from porism.ledger.records import Measurement

WAITS_FILE = "waits"
REUSED_FILE = "reused"


def seconds_waited(run_directory: Path) -> float:
    """How long workers stood idle, in all, while another computed a point that they needed."""
    return sum(map(float, _words(run_directory / "measurements" / WAITS_FILE)))


def measurements_of(run_directory: Path) -> list[Measurement]:
    """What a run measured, for its report."""
    found = []
    for folder in sorted(run_directory.glob("measurements/*/")):
        reused = set(_words(folder / REUSED_FILE))
        points = reused.union(path.stem for path in folder.glob("*.json"))
        found.append(Measurement(name=folder.name, points=len(points), reused=len(reused)))
    return found


def _words(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split() if path.exists() else []
