"""Talk to a runner from outside, and end it when it passes a limit."""

import contextlib
import os
import pickle
import signal
import subprocess
import threading
from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import psutil

from course.grading.runner import OUT_OF_MEMORY, READY
from course.grading.sandbox import Sandbox

MAX_REPLY_BYTES = 16 * 2**20
MAX_PROCESSES = 16
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Limits:
    """What one exercise may use: seconds of computing or sleeping, and bytes of memory."""

    seconds: int
    memory: int


class Trouble(Exception):
    """The runner gave no reply. The message is a sentence for the student."""


def run_exercises(
    code: dict[str, list[str]],
    cases: dict[str, list[Any]],
    sandbox: Sandbox,
    limits: Limits,
    stop: threading.Event,
) -> dict[str, bytes | Trouble]:
    """Return the unchecked reply to each exercise's `cases`, or why there was none.

    `code` holds the arguments of `Program`. Raises `Trouble` if a runner cannot even read it.
    """
    replies: dict[str, bytes | Trouble] = {}
    waiting = deque(cases)
    while waiting:
        with contextlib.closing(_Runner(sandbox, limits, stop)) as runner:
            if runner.ask((code, vars(limits))) != READY:
                raise Trouble("It crashed or ended Python.")
            processes_at_rest = len(runner.processes())
            while waiting:
                name = waiting.popleft()
                try:
                    replies[name] = runner.ask((name, cases[name]))
                    # Whatever an exercise left running must not be there for the next one.
                    if runner.ask(None) != READY or len(runner.processes()) > processes_at_rest:
                        break
                except Trouble as trouble:
                    replies.setdefault(name, trouble)
                    break
    return replies


class _Runner:
    def __init__(self, sandbox: Sandbox, limits: Limits, stop: threading.Event) -> None:
        if stop.is_set():
            raise InterruptedError
        self.sandbox, self.limits, self.stop = sandbox, limits, stop
        self.process = subprocess.Popen(
            sandbox.command,
            env=sandbox.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.root = psutil.Process(self.process.pid)
        self.exchange = threading.Thread()
        self.cpu = self.spent = 0.0

    def ask(self, request: object) -> bytes:
        """Send `request`, unless it is None, and return the next line that comes back."""
        lines: list[bytes] = []
        # Pipes have no portable timeout, so a thread waits on them while this one keeps watch.
        self.exchange = threading.Thread(target=self._exchange, args=(request, lines), daemon=True)
        self.cpu, self.spent = _usage(self.processes()).cpu, 0.0
        self.exchange.start()
        while not self._exchange_ends_within(_POLL_SECONDS):
            if self.process.poll() is not None:  # something that it started holds the pipe open
                self._exchange_ends_within(1)
                break
            self._enforce_limits()
        line = lines[0] if lines else b""
        if line.endswith(b"\n"):
            return line
        if len(line) == MAX_REPLY_BYTES:
            raise Trouble(f"It returned more than {MAX_REPLY_BYTES >> 20} MB.")
        with contextlib.suppress(subprocess.TimeoutExpired):
            if self.process.wait(1) == OUT_OF_MEMORY:
                raise self._out_of_memory()
        raise Trouble("It crashed or ended Python.")

    def processes(self) -> list[psutil.Process]:
        """Return the process started here, followed by all its descendants."""
        try:
            return [self.root, *self.root.children(recursive=True)]
        except psutil.Error:
            return []

    def close(self) -> None:
        """End the runner and everything that it started."""
        for descendant in self.processes()[1:]:
            with contextlib.suppress(psutil.Error):
                descendant.kill()
        if self.sandbox.is_isolated:
            # bubblewrap exits by itself, and only once the sandbox is empty.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(2)
        elif hasattr(os, "killpg"):
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        if self._exchange_ends_within(1):
            for pipe in filter(None, (self.process.stdin, self.process.stdout)):
                with contextlib.suppress(OSError):
                    pipe.close()

    def _exchange(self, request: object, lines: list[bytes]) -> None:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(OSError):
            if request is not None:
                self.process.stdin.write(pickle.dumps(request))
                self.process.stdin.flush()
            lines.append(self.process.stdout.readline(MAX_REPLY_BYTES))

    def _exchange_ends_within(self, seconds: float) -> bool:
        if self.exchange.is_alive():
            self.exchange.join(seconds)
        return not self.exchange.is_alive()

    def _enforce_limits(self) -> None:
        processes = self.processes()
        cpu, memory, is_runnable = _usage(processes)
        # Waiting for a core is not counted, so that a busy machine changes no grade.
        if cpu > self.cpu:
            self.spent += cpu - self.cpu
        elif not is_runnable:
            self.spent += _POLL_SECONDS
        self.cpu = cpu
        allowed = self.limits.seconds
        if self.stop.is_set():
            raise InterruptedError
        if len(processes) > MAX_PROCESSES:
            raise Trouble("It started too many processes.")
        if memory > self.limits.memory:
            raise self._out_of_memory()
        if self.spent > allowed:
            raise Trouble(f"It did not finish in {allowed} seconds. Is there an endless loop?")

    def _out_of_memory(self) -> Trouble:
        return Trouble(f"It needed more than {self.limits.memory >> 20:,} MB of memory.")


class _Usage(NamedTuple):
    cpu: float  # with that of children that have ended
    memory: int
    is_runnable: bool


def _usage(processes: list[psutil.Process]) -> _Usage:
    cpu, memory, is_runnable = 0.0, 0, False
    for process in processes:
        with contextlib.suppress(psutil.Error):
            times = process.cpu_times()
            cpu += times.user + times.system + times.children_user + times.children_system
            memory += process.memory_info().rss
            # Other systems call a sleeping process running too.
            is_runnable |= psutil.LINUX and process.status() == psutil.STATUS_RUNNING
    return _Usage(cpu, memory, is_runnable)
