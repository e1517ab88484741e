"""Shares of CPU time, so that a busy machine gives each method the same effort as an idle one."""

import signal
import sys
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


@contextmanager
def interrupting(seconds: float) -> Iterator[None]:
    """As `allow`, for Python code that never looks at the clock."""
    with allow(seconds):
        check()
        if sys.platform == "win32":
            yield
            return
        signal.signal(signal.SIGVTALRM, lambda *_: check())
        try:
            # It repeats, because Python drops an exception that is raised inside a finaliser.
            signal.setitimer(signal.ITIMER_VIRTUAL, max(remaining(), 0.001), 0.05)
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
