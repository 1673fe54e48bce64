"""The program inside the sandbox. It calls a student's functions and judges nothing.

It reads pickles from the grader and answers in lines of JSON::

    grader: the notebook's code     runner: READY
    grader: an exercise's inputs    runner: what the function did, then READY again

Each exercise runs in a fork. Where there is none, and after any crash, the runner exits and the
grader starts another.
"""

import ast
import builtins
import contextlib
import importlib
import json
import os
import pickle
import random
import sys
import tempfile
import types
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from course.grading.program import Program
from course.grading.statements import Statement
from helpers.homework.outcomes import call

READY = b"ready\n"
OUT_OF_MEMORY = 86  # an exit status
_REPLIED = 85
_SAFE_TO_PRELOAD = {"helpers", "matplotlib", "numpy", "pandas", "scipy", "sklearn"}


def main() -> None:
    """Serve one notebook until the grader closes the pipe."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    code, limits = pickle.load(requests)
    program = Program(**code)
    can_fork = sys.platform == "linux" and hasattr(os, "fork")  # unsafe on macOS, with NumPy loaded

    while True:
        replies.write(READY)
        replies.flush()
        name, cases = pickle.load(requests)
        statements = [] if program.is_blank(name) else program.needed_for(name)
        imports = sorted(set(_imports(statements)))
        _preload(imports)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            if not can_fork or (child := os.fork()) == 0:
                try:
                    requests.close()
                    os.chdir(folder)
                    tempfile.tempdir = folder
                    if can_fork:
                        _limit(**limits)
                    reply = _try_answer(statements, name, cases)
                    if name in program.syntax_errors:
                        reply["remarks"].insert(0, f"SyntaxError in {program.syntax_errors[name]}")
                    replies.write(_as_line({**reply, "imports": imports}))
                    replies.flush()
                    os._exit(_REPLIED)
                except MemoryError:
                    os._exit(OUT_OF_MEMORY)
                finally:
                    os._exit(1)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != _REPLIED:
            os._exit(status % 256)


def _imports(statements: list[Statement]) -> Iterator[str]:
    for statement in statements:
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _preload(imports: list[str]) -> None:
    """Import the large libraries before the fork, so that later exercises find them loaded."""
    for name in imports:
        if name.partition(".")[0] in _SAFE_TO_PRELOAD:
            # `sklearn.metrics.f1_score` is no module, but trying it loads `sklearn.metrics`.
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def _limit(seconds: int, memory: int) -> None:
    """Have the kernel enforce what the grader, which only looks now and then, could miss."""
    import resource

    limits = {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_CPU: seconds + 10,  # the grader strikes first, unless it was killed
        resource.RLIMIT_FSIZE: 32 * 2**20,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
    }
    if os.getppid() == 1:  # outside the sandbox, the instructor's own processes would count
        limits[resource.RLIMIT_NPROC] = 64
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError):  # the machine's own limit is lower still
            resource.setrlimit(kind, (limit, limit))


def _try_answer(statements: list[Statement], name: str, cases: list[Any]) -> dict[str, Any]:
    if not statements:
        return {"outcomes": [{"attempted": False}] * len(cases), "remarks": []}
    _fix_randomness()
    namespace = _notebook_namespace()
    remarks = _execute(statements, namespace)
    function = namespace.get(name, _never_defined)
    outcomes = []
    for arguments in cases:
        outcome = call(function, arguments)
        if outcome.error and "MemoryError" in outcome.error.partition(":")[0]:
            raise MemoryError
        outcomes.append(vars(outcome))
    return {"outcomes": outcomes, "remarks": remarks}


def _fix_randomness() -> None:
    """Make an answer that draws unseeded random numbers earn the same grade on every run."""
    random.seed(90210)
    np.random.seed(90210)
    # This is where `default_rng()` gets its entropy.
    vars(np.random.bit_generator)["randbits"] = random.Random(90210).getrandbits


def _notebook_namespace() -> dict[str, Any]:
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(builtins).update(
        input=_no_keyboard, exit=sys.exit, quit=sys.exit, display=print, get_ipython=_NoShell
    )
    return vars(module)


def _execute(statements: list[Statement], namespace: dict[str, Any]) -> list[str]:
    """Run the statements and describe those that fail."""
    remarks = []
    while statements:
        too_early = {}
        for statement in statements:
            try:
                exec(statement.code, namespace)
            except MemoryError:
                raise
            except (Exception, SystemExit) as error:
                where = f"{statement.cell}, line {statement.node.lineno}"
                remark = f"{type(error).__name__} in {where}: {error}"
                if isinstance(error, NameError):
                    too_early[remark] = statement
                else:
                    remarks.append(remark)
        # A cell may need one that stands below it, so go round again while that helps.
        if len(too_early) == len(statements):
            return remarks + list(too_early)
        statements = list(too_early.values())
    return remarks


def _as_line(reply: dict[str, Any]) -> bytes:
    return json.dumps(reply).encode("ascii") + b"\n"


class _NoShell:
    """Makes magics and shell lines inside a function do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **options: None


def _no_keyboard(prompt: object = "") -> NoReturn:
    raise EOFError("input() has no keyboard to read while the notebook is being graded")


def _never_defined(*arguments: object) -> NoReturn:
    raise NameError("the statement that defines the function failed")
