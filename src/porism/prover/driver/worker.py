"""The child process that does the deciding, so that a time limit can always stop it.

It is a fresh interpreter, not a fork, so it inherits no threads and never imports the caller's
main module. It is reused until it has to be killed.
"""

import atexit
import contextlib
import faulthandler
import gc
import os
import pickle
import queue
import signal
import struct
import subprocess
import sys
import threading
import time
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from porism.prover.driver.decision import Outcome

ENGINE = "porism.prover.driver.engine"
STARTUP_SECONDS = 120
MEMORY_BYTES = 4 << 30

_BOOT = (
    "import sys; sys.path[:] = sys.argv[1:]; from porism.prover.driver.worker import serve; serve()"
)


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # sympy's guesses depend on the order of sets, and so on the hash seed.
            env=os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        self.requests = self.process.stdin
        self.replies = _listen(self.process.stdout)
        self.ready = False

    def ask(self, engine: str, problem: object, timeout: float, *more: object) -> Outcome | None:
        """The reply, or None if the process died. Raises queue.Empty when time is up."""
        if not self.ready:
            with contextlib.suppress(queue.Empty):
                self.ready = self.replies.get(timeout=STARTUP_SECONDS) is True
        if not self.ready:
            raise RuntimeError("the prover's process did not start; its error is on stderr")
        try:
            _send(self.requests, (engine, problem, timeout, *more))
        except BrokenPipeError:
            return None
        reply: Outcome | None = self.replies.get(timeout=timeout)
        return reply

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(BrokenPipeError):
            self.requests.close()


_idle: list[_Worker] = []


def solve(problem: object, timeout: float, *more: object, engine: str = ENGINE) -> Outcome:
    """Ask the engine module's `settle`. The clock starts once the worker has its libraries."""
    for _ in range(2):  # A rare crash in native code seldom comes again in a fresh process.
        worker, outcome = _take(), None
        try:
            outcome = worker.ask(engine, problem, timeout, *more)
        except queue.Empty:
            return Outcome(f"timed out after {timeout:g} s", timed_out=True)
        finally:
            if outcome is None:
                worker.kill()
            else:
                _idle.append(worker)
        if (status := worker.process.returncode) not in (-signal.SIGSEGV, -signal.SIGABRT):
            break
    return outcome or Outcome(f"the prover's process died (status {status})")


def _take() -> _Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return _Worker()
        if worker.process.poll() is None:
            return worker
        worker.kill()


@atexit.register
def _kill_idle() -> None:
    while _idle:
        _idle.pop().kill()


def _disown() -> None:
    """A forked copy of the caller must neither use its workers nor hold their pipes open."""
    while _idle:
        _idle.pop().requests.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _listen(stream: IO[bytes]) -> "queue.SimpleQueue[Any]":
    """A queue of the stream's messages, with None after the last."""
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def pump() -> None:
        with stream, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(stream))
        messages.put(None)

    threading.Thread(target=pump, daemon=True).start()
    return messages


def serve() -> None:
    """The child's main loop. No thread reads stdin: on Windows, that hangs the import of numpy."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Native libraries print their complaints to stdout.
    import_module(ENGINE)
    _set_aside()
    _limit_memory()
    threading.Thread(target=_watch, args=[os.getppid()], daemon=True).start()
    sys.setrecursionlimit(4000)
    sys.set_int_max_str_digits(0)
    with Path(os.devnull).open("w") as nowhere, contextlib.suppress(EOFError, BrokenPipeError):
        _send(replies, True)
        while True:
            engine, problem, timeout, *more = pickle.load(sys.stdin.buffer)
            # This timer runs on every system, and even while native code holds the interpreter.
            faulthandler.dump_traceback_later(timeout + 2, exit=True, file=nowhere)
            outcome = import_module(engine).settle(problem, timeout, *more)
            faulthandler.cancel_dump_traceback_later()
            _send(replies, outcome)
            _set_aside()
    os._exit(0)


def _set_aside() -> None:
    """A search for cycles among all that earlier problems left would use up a tactic's share."""
    gc.collect()
    gc.freeze()


def _watch(parent: int) -> None:
    """End with the parent, and on macOS, which ignores the limit on memory, at that limit."""
    while os.getppid() == parent:
        if sys.platform == "darwin":
            import resource

            if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > MEMORY_BYTES:
                break
        time.sleep(0.2)
    os._exit(1)


def _limit_memory() -> None:
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION (class 9) with only its ProcessMemoryLimit set.
        limits = struct.pack("<16xI92xQ24x", 0x100, MEMORY_BYTES)
        job = c_void_p(windll.kernel32.CreateJobObjectW(None, None))
        windll.kernel32.SetInformationJobObject(job, 9, limits, len(limits))
        windll.kernel32.AssignProcessToJobObject(job, c_void_p(-1))
    else:
        import resource

        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
