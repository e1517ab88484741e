"""The suite that comes with Porism."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# Inside the package, or the checkout if the install is editable.
SUITE = PACKAGE / "suite" if (PACKAGE / "suite").is_dir() else PACKAGE.parents[1]


def papers() -> list[str]:
    return sorted(path.parent.name for path in SUITE.glob("claims/*/conftest.py"))


def trees() -> list[tuple[Path, ...]]:
    """Its own `claims_reuse`, which holds wherever it is run from: what each paper's code reads."""
    theory = PACKAGE / "theory"
    shared = [*sorted(theory.glob("*.py")), *sorted(SUITE.glob("fixtures/*.py"))]
    shared.append(PACKAGE / "checks" / "convex.py")
    return [(SUITE / "fixtures" / paper, theory / paper, *shared) for paper in papers()]


def sources() -> list[tuple[Path, ...]]:
    """For each paper, all that its checks can read: its claims, its fixtures and all of Porism."""
    shared = [*sorted(SUITE.glob("*.py")), *sorted(SUITE.glob("*/__init__.py")), PACKAGE]
    return [(SUITE / "claims" / paper, SUITE / "fixtures" / paper, *shared) for paper in papers()]
