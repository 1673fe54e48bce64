"""Start a runner for one notebook, talk to it from outside, and end it when it passes a limit."""

import contextlib
import os
import pickle
import socket
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE, TimeoutExpired
from typing import IO, Any

import psutil

from course.errors import CourseError
from course.teaching.grading.sandbox import Sandbox
from helpers.language import later

SECONDS, MEGABYTES = 30, 2048  # the usual limits
MAX_REPLY_BYTES = 16 * 2**20
MAX_PROCESSES = 16
STEPS_A_NOTEBOOK = 20  # a whole notebook may take as long as this many of the slowest steps
_POLL_SECONDS = 0.1
_START_LAUNCHER = "from course.teaching.grading.inside.launcher import main; main()"
_START_RUNNER = "from course.teaching.grading.inside.runner import Runner; Runner.create().serve()"

_Started = tuple[psutil.Process, set[psutil.Process], Any, Any]  # a connection's first fields


@dataclass(frozen=True)
class Limits:
    """What one step may use: seconds of computing or sleeping, and bytes of memory."""

    seconds: int
    memory: int

    @property
    def out_of_memory(self) -> str:
        return later("It needed more than {size:,} MB of memory.", size=self.memory >> 20)


class Trouble(Exception):
    """The runner gave no reply. The message is a sentence for the student."""


class Runners:
    """Starts runners in a sandbox: forks of a launcher on Linux, and new processes elsewhere."""

    def __init__(self, sandbox: Sandbox, forks: bool = sys.platform == "linux") -> None:
        self.sandbox, self.forks = sandbox, forks
        self.idle: list[_Launcher] = []

    @contextlib.contextmanager
    def start(self, limits: Limits, stop: threading.Event) -> Iterator["Connection"]:
        """Yield a runner, and afterwards end it and everything that it started."""
        if stop.is_set():
            raise InterruptedError
        with (
            self._forked(limits) if self.forks else self._spawned() as started,
            contextlib.closing(Connection(*started, limits, stop)) as connection,
        ):
            yield connection

    def close(self) -> None:
        """End the launchers."""
        while self.idle:
            self.idle.pop().close()

    @contextlib.contextmanager
    def _spawned(self) -> Iterator[_Started]:
        process = self.sandbox.start(_START_RUNNER, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        try:
            yield psutil.Process(process.pid), set(), process.stdin, process.stdout
        finally:
            process.kill()
            process.wait()

    @contextlib.contextmanager
    def _forked(self, limits: Limits) -> Iterator[_Started]:
        launcher = self._launcher()
        try:
            yield launcher.root, launcher.own, *launcher.fork(limits)
        finally:
            if launcher.is_ready(within=10):
                self.idle.append(launcher)
            else:
                launcher.close()

    def _launcher(self) -> "_Launcher":
        with contextlib.suppress(IndexError):
            while (launcher := self.idle.pop()).process.poll() is not None:
                launcher.close()
            return launcher
        return _Launcher(self.sandbox)


class _Launcher:
    def __init__(self, sandbox: Sandbox) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.process = sandbox.start(
                _START_LAUNCHER, stdin=theirs, stdout=DEVNULL, stderr=DEVNULL
            )
        self.root = psutil.Process(self.process.pid)
        if not self.is_ready(within=600):
            self.close()
            raise CourseError("Python could not load the course's libraries to run the notebooks.")
        self.own = set(_family(self.root))

    def is_ready(self, within: float) -> bool:
        self.socket.settimeout(within)
        with contextlib.suppress(OSError):
            return self.socket.recv(1) != b""
        return False

    def fork(self, limits: Limits) -> tuple[IO[bytes], IO[bytes]]:
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        message = b"%d %d" % (limits.seconds * STEPS_A_NOTEBOOK, limits.memory)
        socket.send_fds(self.socket, [message], [their_input, their_output])
        os.close(their_input)
        os.close(their_output)
        return os.fdopen(requests, "wb"), os.fdopen(replies, "rb")

    def close(self) -> None:
        self.socket.close()
        # bubblewrap exits by itself, and only once the sandbox is empty.
        _kill(_family(self.root)[1:] or [self.root])
        with contextlib.suppress(TimeoutExpired):
            self.process.wait(2)
        self.process.kill()
        self.process.wait()


@dataclass
class Connection:
    """The pipes to one runner. `spent` counts its seconds, and `deadline` is when it is stopped."""

    root: psutil.Process
    spared: set[psutil.Process]  # those that are not the student's
    requests: IO[bytes]
    replies: IO[bytes]
    limits: Limits
    stop: threading.Event

    def __post_init__(self) -> None:
        self.exchange = threading.Thread()
        self.cpu = self.spent = 0.0
        self.deadline: float = self.limits.seconds * STEPS_A_NOTEBOOK  # starting up is no step
        self.looked = time.monotonic()

    def begin_step(self) -> None:
        """Start the time limit afresh."""
        self.deadline = self.spent + self.limits.seconds

    def ask(self, *requests: object) -> bytes:
        """Send the `requests`, if any, and return the next line that comes back."""
        lines: list[bytes] = []
        # Pipes have no portable timeout, so a thread waits on them while this one keeps watch.
        self.exchange = threading.Thread(target=self._exchange, args=(requests, lines), daemon=True)
        self.exchange.start()
        is_done = False
        while not is_done:
            is_done = self._exchange_ends_within(_POLL_SECONDS)
            if time.monotonic() >= self.looked + _POLL_SECONDS:
                self._enforce_limits()
        line = lines[0] if lines else b""
        if line.endswith(b"\n"):
            return line
        if len(line) == MAX_REPLY_BYTES:
            raise Trouble(later("It returned more than {size} MB.", size=MAX_REPLY_BYTES >> 20))
        raise Trouble(later("It crashed or ended Python."))

    def close(self) -> None:
        """End the runner and everything that it started."""
        _kill(self._processes())
        if self._exchange_ends_within(1):
            for pipe in (self.requests, self.replies):
                with contextlib.suppress(OSError):
                    pipe.close()

    def _processes(self) -> list[psutil.Process]:
        return [process for process in _family(self.root) if process not in self.spared]

    def _exchange(self, requests: tuple[object, ...], lines: list[bytes]) -> None:
        with contextlib.suppress(OSError):
            for request in requests:
                self.requests.write(pickle.dumps(request))
                self.requests.flush()
            lines.append(self.replies.readline(MAX_REPLY_BYTES))

    def _exchange_ends_within(self, seconds: float) -> bool:
        if self.exchange.is_alive():
            self.exchange.join(seconds)
        return not self.exchange.is_alive()

    def _enforce_limits(self) -> None:
        processes = self._processes()
        cpu, memory, is_runnable = _usage(processes)
        # Waiting for a core is not counted, so that a busy machine changes no grade. Nor is
        # more than has passed on the clock, whatever the system says of a new process.
        if cpu > self.cpu:
            self.spent += min(cpu - self.cpu, time.monotonic() - self.looked)
        elif not is_runnable:
            self.spent += _POLL_SECONDS
        self.cpu, self.looked = cpu, time.monotonic()
        if self.stop.is_set():
            raise InterruptedError
        if len(processes) > MAX_PROCESSES:
            raise Trouble(later("It started too many processes."))
        if memory > self.limits.memory:
            raise Trouble(self.limits.out_of_memory)
        if self.spent > self.deadline:
            raise Trouble(
                later(
                    "It did not finish in {allowed} seconds. Is there an endless loop?",
                    allowed=self.limits.seconds,
                )
            )


def _family(root: psutil.Process) -> list[psutil.Process]:
    try:
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _usage(processes: list[psutil.Process]) -> tuple[float, int, bool]:
    """Return the CPU time, with that of ended children, the memory, and whether any can run."""
    cpu, memory, is_runnable = 0.0, 0, False
    for process in processes:
        with contextlib.suppress(psutil.Error):
            times = process.cpu_times()
            cpu += times.user + times.system + times.children_user + times.children_system
            memory += process.memory_info().rss
            # Other systems call a sleeping process running too.
            is_runnable |= psutil.LINUX and process.status() == psutil.STATUS_RUNNING
    return cpu, memory, is_runnable
