"""Load the libraries once, and run each notebook in a fork. They take longer than most notebooks.

Standard input is a socket, on which the grader sends a new pair of pipes for each notebook. This
process never reads those, so no fork inherits a trace of an earlier notebook. In a sandbox it is
process 1, which nothing inside can signal. After each notebook it ends every other process and
empties the scratch space, and unless all is then as it was, it exits and the sandbox with it.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import resource
import signal
import socket
import sys
from pathlib import Path

from course.teaching.grading.inside import LIBRARIES
from course.teaching.grading.inside.runner import Runner

_HELPERS = ("helpers.datasets", "helpers.plots", "helpers.sparsity")
_SCRATCH = (Path("/tmp"), Path("/dev/shm"))
_PR_SET_DUMPABLE = 4


def main() -> None:
    """Serve notebooks until the grader closes the socket."""
    for name in (*LIBRARIES, "matplotlib.backends.backend_agg", *_HELPERS):
        importlib.import_module(name)
    runner, is_isolated = Runner.create(), os.getpid() == 1
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets only signals that it handles
    _allow_tracing(False)
    gc.freeze()  # or each fork's first collection would copy every page
    grader = socket.socket(fileno=0)
    pristine = _tidy_sandbox() if is_isolated else None
    while True:
        grader.sendall(b"!")
        limits, pipes, *_ = socket.recv_fds(grader, 100, 2)
        if not pipes:
            return
        if (child := os.fork()) == 0:
            try:
                os.setsid()
                for pipe, stream in zip(pipes, (0, 1), strict=True):
                    os.dup2(pipe, stream)  # which also closes the socket
                _allow_tracing(True)
                _limit(is_isolated, *map(int, limits.split()))
                runner.serve()
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)
        os.waitpid(child, 0)
        with contextlib.suppress(OSError):
            os.killpg(child, signal.SIGKILL)
        if is_isolated and _tidy_sandbox() != pristine:
            sys.exit()


def _allow_tracing(is_allowed: bool) -> None:
    """Open or close this process's memory and files to others of the same user."""
    if ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, int(is_allowed), 0, 0, 0):
        raise OSError("prctl failed")


def _tidy_sandbox() -> list[object]:
    """End and remove what a notebook left, and return all else that it could have changed."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    kinds = [kind for name, kind in vars(resource).items() if name.startswith("RLIMIT_")]
    return [
        list(map(_empty, _SCRATCH)),
        [path.read_bytes() for path in sorted(Path("/proc/sysvipc").glob("*"))],
        [resource.getrlimit(kind) for kind in kinds],
        (os.nice(0), os.sched_getscheduler(0), os.sched_getaffinity(0)),
    ]


def _empty(folder: Path) -> list[object]:
    """Remove all that can be removed, and describe the rest."""
    rest: list[object] = [folder, folder.stat().st_mode]
    for path in sorted(folder.iterdir()):
        is_folder = path.is_dir() and not path.is_symlink()
        # A mount is read-only, and large: the libraries, if they are installed under /tmp.
        inside = _empty(path) if is_folder and not path.is_mount() else [path]
        try:
            path.rmdir() if is_folder else path.unlink()
        except OSError:
            rest += inside
    return rest


def _limit(is_isolated: bool, seconds: int, memory: int) -> None:
    """Have the kernel enforce what the grader, which only looks now and then, could miss."""
    mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    limits = {
        resource.RLIMIT_AS: mapped + memory,
        resource.RLIMIT_CPU: seconds + 10,  # the grader strikes first, unless it was killed
        resource.RLIMIT_FSIZE: 32 * 2**20,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
    }
    if is_isolated:  # outside the sandbox, the instructor's own processes would count
        limits[resource.RLIMIT_NPROC] = 64
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError):  # the machine's own limit is lower still
            resource.setrlimit(kind, (limit, limit))
