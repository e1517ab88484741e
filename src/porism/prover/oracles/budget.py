"""Shares of CPU time, so that a busy machine gives each method the same effort as an idle one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an Exception, so that no library's catch-all swallows it."""


class TooLarge(Exception):
    """A method gave up because an intermediate result would explode."""


_deadlines = [float("inf")]


def remaining() -> float:
    return _deadlines[-1] - time.process_time()


def check() -> None:
    if len(_deadlines) > 1 and remaining() <= 0:
        raise OutOfTime


@contextmanager
def allow(seconds: float) -> Iterator[None]:
    """Run the block, and leave it early once it has used its share or grown too large."""
    _deadlines.append(min(_deadlines[-1], time.process_time() + seconds))
    try:
        yield
    except (OutOfTime, TooLarge):
        pass
    finally:
        _deadlines.pop()
