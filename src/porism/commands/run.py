"""Check the papers that come with Porism, from any folder.

It takes pytest's options, such as `-n auto`, `--claim 'lasso.*'` or `claims/lasso`. The report goes
to reports/ and the caches to .porism/, both in the current folder. Given a path of your own, it
runs that alone, as pytest does.
"""

import argparse
import shlex
import sys
from pathlib import Path

from porism.commands import _bundled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [pytest options]"
    parser.set_defaults(pytest_options=[])


def run(args: argparse.Namespace) -> int:
    _bundled.cache_kernels_under(Path.cwd())
    import pytest

    options = args.pytest_options
    selection = _bundled.select(options)
    if not selection.own_paths:
        return pytest.main(_bundled.pytest_arguments(options, selection, Path.cwd()))
    if selection.own_paths != selection.paths:
        own = selection.own_paths[0]
        print(f"porism run: {own} is no part of the bundled suite: run it apart", file=sys.stderr)
        return pytest.ExitCode.USAGE_ERROR
    command = shlex.join(["porism", "run", *selection.paths])
    return pytest.main([*options, "--assert=plain", f"--override-ini=claims_command={command}"])
