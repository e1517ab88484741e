"""Answers kept between runs, for a suite that asks for that.

A verdict comes back only through the kernel. What is taken on trust is that a search found
nothing, and only while the prover's source is the same.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from porism.prover.driver import worker
from porism.prover.driver.decision import Outcome
from porism.prover.terms.problems import Problem


class Shelf(Protocol):
    def get(self, key: str) -> str | None: ...
    def put(self, key: str, text: str) -> None: ...


_shelves: list[Shelf | None] = [None]


@contextmanager
def keeping(shelf: Shelf | None) -> Iterator[None]:
    _shelves.append(shelf)
    try:
        yield
    finally:
        _shelves.pop()


def solve(problem: Problem, timeout: float, *plan: object) -> Outcome:
    """`plan` is the rest of what the engine takes."""
    if (shelf := _shelves[-1]) is None:
        return worker.solve(problem, timeout, *plan)
    from porism.prover.driver import stored  # It loads z3, which only the worker needs otherwise.

    settled, left_open = stored.key_of(problem, *plan), stored.key_of(problem, *plan, _source())
    with suppress(Exception):  # A damaged or outdated record costs a search.
        if (text := shelf.get(settled)) is not None:
            outcome = stored.rechecked(problem, text, timeout)
            if outcome.verdict != "inconclusive":
                return outcome
    with suppress(Exception):
        seconds, reason, tried, met, text = json.loads(shelf.get(left_open) or "")
        if seconds >= timeout:
            outcome = stored.rechecked(problem, text, timeout) if text else Outcome("")
            return outcome._replace(reason=str(reason), tried=int(tried), met=int(met))
    outcome = worker.solve(problem, timeout, *plan)
    if outcome.is_exhausted:
        parts = [timeout, outcome.reason, outcome.tried, outcome.met, outcome.record]
        shelf.put(left_open, json.dumps(parts))
    elif outcome.verdict != "inconclusive":
        shelf.put(settled, outcome.record)
    return outcome


@cache
def _source() -> str:
    files = sorted(p for p in Path(__file__).parents[1].rglob("*") if p.suffix in (".py", ".toml"))
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
