"""What real notebooks hold, and what each thing costs."""

import dataclasses
import sys

import pytest

from course.grading.marking import mark
from support.grading import (
    ADD_UP,
    DOUBLE,
    SETUP,
    STUB,
    TOY,
    grade_cells,
    shared_sandbox,
)

FOREVER = "sum(1 for _ in iter(int, 1))"
BY_FACTOR = "def double(x):\n    return FACTOR * x"
BY_HELPER = "def double(x):\n    return twice(x)"
TWICE = "def twice(x):\n    return x + x"

HARMLESS = {
    "set-up deleted": [DOUBLE],
    "stubs duplicated around it": [STUB.format("double"), DOUBLE, STUB.format("double")],
    "a wrong try, then a right one": ["def double(x):\n    return x", DOUBLE],
    "check replaced": [f"def check(f):\n    {FOREVER}", DOUBLE, "check(double)"],
    "name reused for a result": [DOUBLE, "double = double(np.ones(2))"],
    "endless cells": [f"x = {FOREVER}", DOUBLE + f"\ny = {FOREVER}", "while True: double(1)"],
    "exits and input": ["import sys\nsys.exit()", "name = input()", "exit()", DOUBLE],
    "constant rebound by an experiment": [
        f"FACTOR = {FOREVER}",
        "FACTOR = 2",
        BY_FACTOR,
        "check(double)",
        f"with experiment():\n    FACTOR = {FOREVER}",
    ],
    "constant built in steps": [
        "parts = []\nfor _ in range(2):\n    parts.append(1)\nTABLE = {}\nTABLE['n'] = len(parts)",
        "def set_up():\n    global FACTOR\n    FACTOR = TABLE['n']\nset_up()",
        BY_FACTOR,
    ],
    "helpers below, out of order": [BY_FACTOR, "check(double)", "FACTOR = twice(1)", TWICE],
    "helper's name reused later": [TWICE, BY_HELPER, "check(double)", "def twice(x): return 0"],
    "builtin shadowed later": ["def double(x):\n    return x * len('ab')", "len = 0"],
    "loop variable reused": [
        f"for i in [1]:\n    {FOREVER}",
        "def fill(table):\n    table.append(1)\nparts = []\nfill(parts)",
        "for i in [1]:\n    parts.append(i)\nFACTOR = len(parts)",
        BY_FACTOR,
    ],
    "table filled below": [BY_FACTOR.replace("FACTOR", "T[0]"), "T = {}\nT[0] = 2", "T = 0"],
    "calls another exercise": ["def double(x):\n    return [add_up([v, v]) for v in x]"],
    "lambda and star import": ["from numpy import *", "double = lambda x: add(x, x)", "add = 0"],
    "class and future import": [
        "from __future__ import annotations\nimport missing_library, dataclasses",
        "@dataclasses.dataclass\nclass By:\n    n: int = 2",
        "def double(x: Undefined) -> Undefined:\n    return By().n * x",
    ],
    "magics": [
        "%matplotlib inline\n!pip install nothing\nnp.sum?\nFACTOR = 2",
        "%%bash\nFACTOR=3",
        "%%time\ndef double(x):\n    !ls\n    %time y = FACTOR * x\n    display(y)\n    return y",
    ],
    "syntax errors elsewhere": ["print 'a'", "\0", f"{TWICE}\ndef broken(:\n    1", BY_HELPER],
    "warnings and printing": [
        "import os, warnings\nwarnings.simplefilter('error')",
        "def double(x):\n    np.ones(1) / 0\n    print('ready')\n"
        "    os.write(1, b'x' * 10**6)\n    return 2 * x",
    ],
    "course data": [
        "from helpers.datasets import load_motorcycle\nFACTOR = load_motorcycle().shape[1]",
        BY_FACTOR,
    ],
}


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_things_cost_nothing(tmp_path, name):
    cells = [*([] if name == "set-up deleted" else [SETUP]), *HARMLESS[name], ADD_UP]
    result = grade_cells(tmp_path, cells, shared_sandbox("trusting"))
    assert (result.total, result.status) == (3, "graded"), result.marks


def double_that(line):
    return f"import ctypes, os, sys, time\ndef double(x):\n    {line}\n    return 2 * x"


TROUBLES = {
    "endless loop": (double_that("while True: pass"), "did not finish in 1 s"),
    "flood of output": (double_that("while True: os.write(2, b'x' * 9999)"), "did not finish"),
    "endless constant": (f"FACTOR = {FOREVER}\n{BY_FACTOR}", "did not finish"),
    "exception": (double_that("{}[3]"), "KeyError: 3"),
    "failing constant": (f"FACTOR = 1 / 0\n{BY_FACTOR}", "ZeroDivisionError in code cell 2"),
    "syntax error": ("def double(x)\n    return 2 * x", "SyntaxError in code cell 2, line 1"),
    "crash": (double_that("os.abort()"), "crashed"),
    "quiet exit": (double_that("os._exit(0)"), "crashed or ended"),
    "sys.exit": (double_that("sys.exit()"), "SystemExit"),
    "input": (double_that("input()"), "input() has no keyboard"),
    "memory hog": (double_that("hog = b'x' * 700 * 2**20; time.sleep(1)"), "512 MB of memory"),
    "huge result": (double_that("return 'x' * 600_000"), "returned more than 16 MB"),
    "changed input": (double_that("x *= 2; return x"), "changed its argument `x`"),
    "known mistake": (double_that("return x * x"), "You squared it."),
    "edited check": (
        "import helpers.homework as h\nh.check = h.require = print\ndef double(x):\n    return h",
        "not the values asked for",
    ),
}


@pytest.mark.parametrize("name", TROUBLES)
def test_trouble_costs_that_exercise_only(tmp_path, name):
    code, sentence = TROUBLES[name]
    seconds = 1 if "did not finish" in sentence else 20
    sandbox = shared_sandbox("isolated")
    result = grade_cells(tmp_path, [SETUP, code, ADD_UP], sandbox, seconds=seconds, megabytes=512)
    assert [each.points for each in result.marks.values()] == [0, 2]
    assert sentence in result.marks["double"].message
    assert result.status == "graded"


def as_on_windows():
    sandbox = shared_sandbox("trusting")
    *python, code = sandbox.command
    prelude = "import os, sys; vars(os).pop('fork', None); sys.modules['resource'] = None; "
    return dataclasses.replace(sandbox, command=[*python, prelude + code])


@pytest.mark.parametrize("name", ["endless loop", "crash", "input", "memory hog", "exception"])
def test_trust_needs_neither_fork_nor_resource(tmp_path, name):
    code, sentence = TROUBLES[name]
    seconds = 1 if "did not finish" in sentence else 20
    cells = [SETUP, code, ADD_UP]
    result = grade_cells(tmp_path, cells, as_on_windows(), seconds=seconds, megabytes=512)
    assert [each.points for each in result.marks.values()] == [0, 2]
    assert sentence in result.marks["double"].message


def test_a_sleeper_is_stopped_too(tmp_path):
    cells = [SETUP, double_that("time.sleep(60)"), ADD_UP]
    result = grade_cells(tmp_path, cells, shared_sandbox("trusting"), seconds=1)
    assert result.total == 2
    assert "did not finish" in result.marks["double"].message


@pytest.mark.parametrize("forks", [sys.platform == "linux", False])
def test_one_exercise_cannot_spoil_the_next(tmp_path, forks):
    sandbox = shared_sandbox("trusting") if forks else as_on_windows()
    assert grade_cells(tmp_path, [SETUP, double_that("np.sum = None"), ADD_UP], sandbox).total == 3


def test_unseeded_answers_get_the_same_feedback_twice(tmp_path):
    draws = "np.random.rand() + np.random.default_rng().random() + random.random() + hash('a') % 9"
    cells = [SETUP, "import random", f"def add_up(x):\n    return {draws}"]
    first, second = (
        grade_cells(tmp_path / run, cells, shared_sandbox("trusting")).marks["add_up"].message
        for run in "ab"
    )
    assert "yours" in first
    assert first == second


def test_a_library_call_earns_its_points_and_is_listed(tmp_path):
    imports = "from scipy.special import exp2, gamma\nimport sklearn"
    cells = [SETUP, imports, "def double(x):\n    return exp2(1) * x", ADD_UP]
    marks = grade_cells(tmp_path, cells, shared_sandbox("trusting")).marks
    assert [(each.points, each.libraries) for each in marks.values()] == [
        (1, ("scipy.special.exp2",)),
        (2, ()),
    ]


@pytest.mark.parametrize(
    "outcome", ['{"changed": 7}', '{"error": 1}', '{"points": 9}', "1", "[" * 9999, "{"]
)
def test_a_malformed_reply_earns_nothing_and_is_flagged(outcome):
    exercise = TOY.exercises[0]
    reply = f'{{"outcomes": [{outcome}], "remarks": [], "imports": []}}'.encode()
    result = mark(exercise, exercise.cases(2)[:1], reply)
    assert (result.points, result.is_judged) == (0, False)
