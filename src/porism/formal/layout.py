"""A whole Coq project: the library, the files of each paper, and the script that checks them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

HERE = Path(__file__).parent
LIBRARY = "Porism"


def library() -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in (HERE / "library").glob("*.v")}


def project(papers: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """All that a reviewer needs, given each paper's files."""
    files = {f"{LIBRARY}/{name}": text for name, text in library().items()}
    for paper in papers:
        files |= paper
    folders = sorted({name.partition("/")[0] for name in files})
    listing = [f"-Q {folder} {folder}" for folder in folders] + sorted(files)
    return files | {
        "_CoqProject": "".join(f"{line}\n" for line in listing),
        "check": (HERE / "check").read_text("utf-8"),
    }


def write(files: Mapping[str, str], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8", newline="\n")
