"""Build the `measure` fixture, and the store that it shares with figures."""

import shlex
from pathlib import Path

import pytest

from porism import _suite
from porism.plugin.options import announcer, home_of, is_fresh, opened, run_of
from porism.sweeps.cluster import Cluster
from porism.sweeps.measure import Measure
from porism.sweeps.store import Store
from porism.sweeps.trees import Trees


def measure_for(request: pytest.FixtureRequest) -> Measure:
    config = request.config
    run, announce = run_of(config), announcer(config)
    store = store_for(config)
    cluster = None
    if (address := config.getoption("claims_cluster")) is not None:
        cluster = Cluster(address, run.directory.name, announce)
        request.addfinalizer(cluster.close)
    return Measure(opened(run.directory), config.getoption("claims_seed"), store, announce, cluster)


def store_for(config: pytest.Config) -> Store:
    named = [_trees(line, config.rootpath) for line in config.getini("claims_reuse")]
    named += map(Trees, _suite.trees())
    return Store(home_of(config), named, since=run_of(config).began, fresh=is_fresh(config))


def _trees(line: str, root: Path) -> Trees:
    roots = tuple((root / Path(word).expanduser()).resolve() for word in shlex.split(line))
    for path in roots:
        if not path.exists():  # a misspelt tree would go unwatched
            raise FileNotFoundError(f"claims_reuse names {path}, which does not exist")
    return Trees(roots)
