"""Terms are many small objects, for which Python's collector would take a tenth of a run."""

import atexit
import gc

import pytest

ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def collect_less_often(config: pytest.Config) -> None:
    """Until the run ends. What has been imported so far is not searched for cycles at all."""
    before = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    gc.freeze()
    atexit.register(gc.freeze)  # Python's last search would hold up the exit by a second.
    if hasattr(config, "workerinput"):
        config.add_cleanup(gc.freeze)  # A worker's process ends with its run.
    else:
        config.add_cleanup(gc.unfreeze)
        config.add_cleanup(lambda: gc.set_threshold(*before))
