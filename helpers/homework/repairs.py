"""Find the fault in a wrong answer, by trying small changes to its code until one is right."""

import ast
import copy
import difflib
import inspect
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.homework.calling import call_on, definition_of, uses
from helpers.homework.changes import SETTING, small_changes, variables_in
from helpers.homework.drawings import panels_of
from helpers.homework.recorded import RecordedKey
from helpers.homework.verdicts import AnswerKey

SECONDS = 3.0  # for the whole search
SECONDS_IN_LOOPS = 0.3  # for one call, since a change may make a loop endless


def repair(function: Callable[..., Any], key: AnswerKey) -> list[str]:
    """Return the lines to take out and to put in, if one small change makes `function` right."""
    # An instructor's own exercise may be an exam. A plot's rules could be met by a senseless one.
    if isinstance(key, RecordedKey) or panels_of(key.expected[0]):
        return []
    if not (source := _code_of(function)):
        return []
    # A change must not harm the notebook's data. It gets copies of what the function reads, and
    # none of the names that it assigns: without `errors = []`, it would fill the notebook's list.
    home, own = inspect.unwrap(function).__globals__, variables_in(source)
    around = {name: value for name, value in home.items() if name not in own}
    try:
        around |= copy.deepcopy({name: home[name] for name in uses(function).variables})
    except TypeError:  # it holds an open file, say
        return []
    order = sorted(range(len(key.cases)), key=key.bulk)

    def is_right(code: str) -> bool:
        for index in order:
            try:
                changed = _defined(code, around)[function.__name__]
            except Exception:  # not every change is even Python
                return False
            if not key.is_right(index, *call_on(changed, [key.cases[index]], key.probe)):
                order.sort(key=lambda each: each != index)  # so that the next change fails sooner
                return False
        return True

    end = time.monotonic() + SECONDS
    # A change must not make an infinity: on one, NumPy's `lstsq` and `svd` hang past interrupting.
    with warnings.catch_warnings(action="ignore"), np.errstate(divide="raise", over="raise"):
        if is_right(source):  # so the fault is not in this code, but in what the notebook holds
            return []
        for code in dict.fromkeys(small_changes(source, _settings_of(key))):
            if time.monotonic() > end:
                break
            if is_right(code):
                old, new = (ast.unparse(ast.parse(each)).splitlines() for each in (source, code))
                lines = list(difflib.unified_diff(old, new, n=1))[2:]
                return [f"  {line}" for line in lines if line[0] != "@" and line.strip()]
    return []


def _code_of(function: Callable[..., Any]) -> str:
    """Return `function` and its helpers, with one statement on each line, or "" if unknown."""
    home = getattr(inspect.unwrap(function), "__globals__", {})
    trees = [*(definition_of(home[n]) for n in uses(function).functions), definition_of(function)]
    return "\n".join(map(ast.unparse, filter(None, trees))) if all(trees) else ""


def _settings_of(key: AnswerKey) -> list[str]:
    """Return what a task has to state: its constants and estimators, and its simple arguments."""
    nodes = ast.walk(ast.parse(_code_of(key.exercise.reference)))
    texts = (ast.unparse(node) for node in nodes if isinstance(node, ast.expr))
    arguments = zip(key.exercise.parameters, key.cases[0], strict=False)
    simple = [name for name, value in arguments if isinstance(value, int | float | str)]
    return [*simple, *filter(SETTING.fullmatch, texts)]


def _defined(code: str, around: dict[str, Any]) -> dict[str, Any]:
    """Run the definitions in `code`, with a time limit on each of their loops."""
    end = time.monotonic() + SECONDS_IN_LOOPS

    def in_time() -> bool:
        if time.monotonic() > end:
            raise TimeoutError
        return True

    tree, test = ast.parse(code), ast.parse("_in_time()", mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(test))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, test)
    names = around | {"_in_time": in_time}
    exec(compile(ast.fix_missing_locations(tree), "<repair>", "exec"), names)
    return names
