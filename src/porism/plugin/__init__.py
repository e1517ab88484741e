"""The pytest plugin.

Every pytest process on the machine loads it, so the modules imported here import only pytest and
the standard library. The rest loads when a claim is collected.
"""

from contextlib import ExitStack

import pytest

from porism.plugin import badges
from porism.plugin.cases import claim_of
from porism.plugin.collector import Collector
from porism.plugin.controller import Controller
from porism.plugin.fixtures import (
    claims_profile,
    exact,
    formula,
    measure,
    numeric,
    plot,
    seed,
    statistical,
    symbolic,
)
from porism.plugin.garbage import collect_less_often
from porism.plugin.options import MARKERS, add_options, is_exploring, shelf_of
from porism.plugin.restart import restart_if_misled

__all__ = [
    "claims_profile",
    "exact",
    "formula",
    "measure",
    "numeric",
    "plot",
    "seed",
    "statistical",
    "symbolic",
]


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    return restart_if_misled(config)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    claims = list(dict.fromkeys(filter(None, map(claim_of, items))))
    if claims and not is_exploring(session.config):
        from porism.plugin.borrowing import borrowed_items
        from porism.prover.driver.memory import keeping

        collect_less_often(session.config)
        stack = ExitStack()
        stack.enter_context(keeping(shelf_of(session.config, "proofs")))
        session.config.add_cleanup(stack.close)
        items += borrowed_items(session, claims)


def pytest_configure(config: pytest.Config) -> None:
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)
    config.pluginmanager.register(Collector(config), "porism-collector")
    if is_exploring(config):
        from porism.plugin.exploring.explorer import install

        install(config)
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Controller(config), "porism-controller")
        config.pluginmanager.register(badges, "porism-badges")
