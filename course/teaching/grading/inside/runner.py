"""Run one notebook in IPython, as a kernel would, and report what its functions return.

The grader sends pickles, and gets lines of JSON::

    grader: the job             runner: {"step": [cell, n]}, before each statement and each trial
                                runner: {"error": ...}, after a statement that failed
                                runner: {"trial": name, ...}, at a `check` and at the end
    grader: inputs, or None     runner: {"outcomes": ...}, and waits for more inputs or None
                                runner: {"end": true}
"""

import ast
import builtins
import dis
import json
import os
import pickle
import random
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any, NoReturn

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from helpers import homework
from helpers.homework import notebook
from helpers.homework.calling import call_on, uses

_CHECK = re.compile(r"\bcheck\s*\(")
# What a notebook meets here and not at home: no keyboard, no such library, no file, no network.
_NOT_HERE = (EOFError, ImportError, OSError)
_INSTALLERS = ("pip", "uv", "conda", "mamba", "micromamba")


def _nothing(*arguments: object, **options: object) -> Any:
    return None


class Runner(InteractiveShell):
    """A shell with no screen, keyboard or system shell, which announces each statement."""

    system = enable_gui = ask_exit = _nothing
    showtraceback = showsyntaxerror = showindentationerror = _nothing

    @classmethod
    def create(cls) -> "Runner":
        """Return the shell of this process."""
        return cls.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def serve(self) -> None:
        """Take a job from standard input, and report on standard output."""
        self._requests, self._reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        job = pickle.load(self._requests)
        self._exercises, self._skipped = job["exercises"], job["skipped"]
        self._open_steps: list[tuple[int, int]] = []
        self._from_experiments: set[str] = set()
        self._lacked_something = False
        self._prepare()

        cells = job["cells"]
        self._last_check = max(
            (i for i, cell in enumerate(cells) if _CHECK.search(cell)), default=0
        )
        for self._cell, source in enumerate(cells):
            self._steps = 0
            self._run(source)
        self._cell, self._steps = len(cells), 0
        for name in self._exercises:
            if callable(function := self.user_ns.get(name)):
                self._offer(name, function, at_check=False)
        self._report(end=True)

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run a statement, and tell whether its cell stops. No error of our making stops it."""
        if code_obj.co_names[:1] == ("experiment",):
            # It may be skipped or cut short, so what it sets need not be as the student had it.
            self._from_experiments |= _names_set_by(code_obj)
            if self._cell > self._last_check:
                return False
        with self._step() as is_allowed:
            if not is_allowed or not await super().run_code(code_obj, result, async_=async_):
                return False
        error, result.error_in_exec = result.error_in_exec, None
        if self._from_experiments & {*code_obj.co_names, getattr(error, "name", None)}:
            self._from_experiments |= _names_set_by(code_obj)
            return False
        self._report_error(error)
        # From then on, any error may follow from what was lacking.
        self._lacked_something |= isinstance(error, _NOT_HERE)
        return not self._lacked_something

    def getoutput(self, *arguments: Any, **options: Any) -> list[str]:
        return []

    def enable_matplotlib(self, gui: object = None) -> tuple[str, str]:
        return "agg", "agg"  # nobody sees the pictures, so none is rendered

    def _prepare(self) -> None:
        tempfile.tempdir = tempfile.mkdtemp()
        os.chdir(tempfile.tempdir)
        sys.path.append(tempfile.tempdir)  # for a module that the notebook writes itself
        for name in _INSTALLERS:
            self.register_magic_function(_nothing, "line", name)
        for name in ("script", "sx", "system", "!", "bash", "sh", "cmd"):
            self.register_magic_function(_nothing, "cell", name)
        self.ast_transformers.append(_OneImportEach())
        vars(builtins)["input"] = _no_keyboard
        for module in (homework, notebook):
            vars(module).update(check=self._check, require=_nothing, experiment=_experiment)
        # An answer that draws unseeded random numbers must earn the same grade on every run.
        random.seed(90210)
        np.random.seed(90210)
        vars(np.random.bit_generator)["randbits"] = random.Random(90210).getrandbits

    def _run(self, source: str) -> None:
        result = self.run_cell(source, store_history=True)
        if result.error_before_exec is not None:
            self._report_error(result.error_before_exec)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def _check(self, function: Callable[..., Any]) -> None:
        if (name := getattr(function, "__name__", None)) in self._exercises:
            self._offer(str(name), function, at_check=True)

    def _offer(self, name: str, function: Callable[..., Any], at_check: bool) -> None:
        with self._step() as is_allowed:
            if is_allowed:
                self._report(trial=name, at_check=at_check, uses=vars(uses(function)))
                while request := pickle.load(self._requests):
                    self._report(outcomes=[vars(each) for each in call_on(function, *request)])

    @contextmanager
    def _step(self) -> Iterator[bool]:
        """Tell the grader what is running, so that after a crash it can go on without that."""
        self._steps += 1
        self._open_steps.append(step := (self._cell, self._steps))
        self._report(step=step)
        try:
            yield step not in self._skipped
        finally:
            self._open_steps.pop()
            if self._open_steps:
                self._report(step=self._open_steps[-1])

    def _report_error(self, error: BaseException) -> None:
        self._report(error=f"{type(error).__name__}: {error}"[:200], cell=self._cell)

    def _report(self, **fields: object) -> None:
        self._reports.write(json.dumps(fields).encode("ascii") + b"\n")
        self._reports.flush()


class _OneImportEach(ast.NodeTransformer):
    """So that ``import torch, math`` gives `math` where there is no `torch`."""

    def visit_Import(self, node: ast.Import) -> list[ast.Import]:
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]


def _names_set_by(code: CodeType) -> set[str]:
    steps = dis.get_instructions(code)
    return {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}


_usual_experiment = notebook.experiment


def _experiment(*needed: object) -> Any:
    # The references are not here to stand in, so a block that counts on them may well fail.
    return suppress(Exception) if needed else _usual_experiment()


def _no_keyboard(prompt: object = "") -> NoReturn:
    raise EOFError("input() has no keyboard to read while the notebook is being graded")
