"""The results of the bundled suite's measured cases, kept while all that they can read is the same.

Only that suite has them, since only there is it known what a check reads. A case with a symbolic
step or an exact counterexample is never kept, and certificates go through their checkers again.
"""

from collections.abc import Generator

import msgspec
import pytest

from porism import _suite
from porism.checks.certificates import require_valid
from porism.ledger.evidence import Covers, Kind, Outcome
from porism.plugin.options import home_of, is_fresh, run_of
from porism.plugin.transport import CaseResult, decode_result, encode_result
from porism.recheck.kinds import Rejected
from porism.sweeps.point import Address, Point
from porism.sweeps.seeds import digest
from porism.sweeps.store import Store
from porism.sweeps.trees import Trees


class Reuse:
    """It reads and writes a paper's results together, as each visit looks over the whole source."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        named = [Trees(roots) for roots in _suite.sources()]
        since, fresh = run_of(config).began, is_fresh(config)
        self._store = Store(home_of(config), named, since=since, fresh=fresh)
        self._recalled: dict[Address, dict[str, str]] = {}
        self._new: dict[Address, dict[str, str]] = {}

    def earlier(self, item: pytest.Item) -> CaseResult | None:
        if (paper := _paper(item)) not in self._recalled:
            beside = (other for other in item.session.items if other.path.parent == paper.file)
            self._recalled[paper] = self._store.recall(paper, list(map(self._point, beside)))
        text = self._recalled[paper].get(self._point(item).key)
        try:
            result = decode_result(text or "")
            for name, text in result.certificates.items():
                require_valid(name, text)
        except (msgspec.MsgspecError, ValueError, Rejected):
            return None
        return result if is_measured(result) else None

    def note(self, item: pytest.Item, result: CaseResult) -> None:
        """For a case that went as expected."""
        if is_measured(result):
            self._new.setdefault(_paper(item), {})[self._point(item).key] = encode_result(result)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            for paper, results in self._new.items():
                self._store.keep(paper, results)

    def _point(self, item: pytest.Item) -> Point:
        options = map(self._config.getoption, ("claims_profile", "claims_seed"))
        return Point(digest(item.nodeid, *options), {})


def applies_to(config: pytest.Config) -> bool:
    return config.rootpath.resolve() == _suite.SUITE and not config.getoption("claims_mutate")


def is_measured(result: CaseResult) -> bool:
    return all(
        item.kind is not Kind.SYMBOLIC
        and item.covers not in (Covers.STATEMENT, Covers.DERIVATION)
        and not (item.stalled or (item.is_exact and item.outcome is Outcome.DISAGREES))
        for item in result.evidence
    )


def _paper(item: pytest.Item) -> Address:
    return Address("cases", item.path.parent.name, item.path.parent, 0)
