"""Start again if pytest took the report's folder for a test path.

pytest looks for its configuration before it knows a plugin's options. So in `--claims-report DIR`
it reads a DIR that exists as a path to test, looks for the project there, and silently runs without
the real project's settings. Written as one word, the option is safe.
"""

import os
import re

import pytest

OPTION = "--claims-report"


def restart_if_misled(config: pytest.Config) -> int | None:
    """The exit status of the run that took this one's place, if one had to."""
    if hasattr(config, "workerinput") or not _may_mislead(config):
        return None
    words = list(config.invocation_params.args)
    from_environment = os.environ.get("PYTEST_ADDOPTS", "")
    while OPTION in words[:-1]:
        at = words.index(OPTION)
        words[at : at + 2] = [f"{OPTION}={words[at + 1]}"]
    joined = re.sub(rf"{OPTION}\s+", f"{OPTION}=", from_environment)
    if (tuple(words), joined) == (config.invocation_params.args, from_environment):
        return None
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_ADDOPTS", joined)
        return pytest.main(words, config.invocation_params.plugins)


def _may_mislead(config: pytest.Config) -> bool:
    """A folder below the current one leads pytest to the same project."""
    if (chosen := config.getoption("claims_report")) is None or config.getoption("inifilename"):
        return False
    here = config.invocation_params.dir.resolve()
    folder = (here / chosen).resolve()
    return folder.exists() and not folder.is_relative_to(here)
