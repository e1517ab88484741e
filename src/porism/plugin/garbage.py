"""Terms are many small objects, for which Python's collector would take a tenth of a run."""

import gc

import pytest

ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def collect_less_often(config: pytest.Config) -> None:
    """Until the run ends. What has been imported so far is not searched for cycles at all."""
    before = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    gc.freeze()
    config.add_cleanup(gc.unfreeze)
    config.add_cleanup(lambda: gc.set_threshold(*before))
