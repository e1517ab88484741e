"""Put one proof through `check`, the same script that a reviewer runs."""

import hashlib
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec
from filelock import FileLock

from porism.formal import layout

HOW_TO_GET_COQ = "Get it with `apt install coq`, `brew install coq` or `opam install coq`"
SOURCES = "formal"
SHOWN_LINES = 25
ADMISSIONS = {"Admitted", "Axiom", "Axioms", "Conjecture", "Conjectures", "Parameter", "Parameters"}


@dataclass(frozen=True)
class Answer:
    accepted: bool
    detail: str

    @property
    def timed_out(self) -> bool:
        return self.detail.endswith("ran out of time or memory")


def coq() -> Path | None:
    """The compiler, if this machine can run the gate."""
    found = shutil.which("coqc")
    return Path(found) if found and shutil.which("bash") else None


def unfinished(proof: Path) -> str:
    """Why this is plainly no proof, as far as one can tell without Coq."""
    files = [proof]
    for file in files:  # which grows by the files beside it that these require
        words, required = _scanned(file.read_text("utf-8-sig"))
        if found := words & ADMISSIONS:
            return f"{'it' if file == proof else file.name} says {min(found)}"
        named = (proof.with_name(f"{name}.v") for name in required)
        files += [other for other in named if other not in files and other.is_file()]
    absent = {"holds", "instance"} - _scanned(proof.read_text("utf-8-sig"))[0]
    return f"it has no theorem named {min(absent)}" if absent else ""


@lru_cache(maxsize=256)  # a paper's proofs share their lemmas
def _scanned(text: str) -> tuple[set[str], list[str]]:
    """The words outside comments, and the names that the text requires."""
    code = re.sub(r"\(\*.*?\*\)", " ", text, flags=re.DOTALL)
    required = " ".join(re.findall(r"\bRequire\b(.*?)\.(?:\s|$)", code, re.DOTALL))
    return set(re.findall(r"\w+", code)), re.findall(r"[\w']+", required)


def fingerprint(files: Mapping[str, str], gate: str, compiler: Path) -> str:
    """It names this very installation of Coq, so an answer copied from elsewhere is never found."""
    installed = compiler.stat()
    facts = (sorted(files.items()), gate, installed.st_ino, installed.st_ctime_ns)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def lay_out(files: Mapping[str, str], paper: str, run: Path) -> Path:
    """Write a paper's project into the run's own folder, once."""
    sources = run / SOURCES / paper
    with FileLock(run / f"coq-{paper}.lock"):
        if not sources.exists():
            layout.write(files, sources)
    return sources


def check(files: Mapping[str, str], gate: str, run: Path) -> Answer:
    """The gates of one paper share their work and answers, within one run and no longer."""
    paper = gate.partition("/")[0]
    script, builds = lay_out(files, paper, run) / "check", run / "coq-builds"
    builds.mkdir(exist_ok=True)
    kept = run / f"coq-{paper}-{Path(gate).stem}.json"
    with FileLock(run / f"coq-{paper}.lock"):
        if not kept.exists():
            kept.write_bytes(msgspec.json.encode(_answer(script, builds, gate)))
        return msgspec.json.decode(kept.read_bytes(), type=Answer)


def _answer(script: Path, builds: Path, gate: str) -> Answer:
    command = ["bash", script.as_posix(), "--build", builds.resolve().as_posix(), gate]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    lines = (done.stderr + done.stdout).splitlines()
    if done.returncode == 0 and lines[-1:] == [f"proved: {gate}"]:
        version = subprocess.check_output(["coqc", "--print-version"], text=True).split()[0]
        return Answer(True, f"accepted by Coq {version}")
    if len(lines) > SHOWN_LINES:  # Coq names the place first, and the cause last
        lines = [*lines[:2], "...", *lines[3 - SHOWN_LINES :]]
    return Answer(False, "\n".join(lines))


def shipped(run: Path) -> dict[str, str]:
    """One project with every paper that this run laid out; empty if there was none."""
    papers = [
        {
            path.relative_to(sources).as_posix(): path.read_text("utf-8")
            for path in sources.glob("*/*.v")
        }
        for sources in run.glob(f"{SOURCES}/*")
    ]
    return layout.project(papers) if papers else {}
