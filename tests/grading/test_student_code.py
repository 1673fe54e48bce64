"""What real notebooks hold, and what each thing costs."""

import sys

import pytest

from support.grading import ADD_UP, CHECKS, DOUBLE, SETUP, STUB, grade_cells, shared_runners

SHORT = 0.5  # the seconds allowed where a step never ends, since the test must wait them out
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
    "input above it": [f"name = input()\nprint(name.title())\nimport math\n{DOUBLE}"],
    "Colab's drive above it": [
        f"from google.colab import drive\ndrive.mount('/content')\nopen('/content/a')\n{DOUBLE}"
    ],
    "crashing cells": ["import os\nos.abort()", f"{DOUBLE}\nos._exit(0)"],
    "a module of its own": ["%%writefile mine.py\nFACTOR = 2", "from mine import *", BY_FACTOR],
    "pictures": ["import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\n" + DOUBLE],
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
        "%matplotlib inline\n!pip install nothing\n%conda install nothing\nnp.sum?\nFACTOR = 2",
        "%%bash\nFACTOR=3",
        "%%time\ndef double(x):\n    !ls\n    y = %time FACTOR * x\n    display(y)\n    return y",
    ],
    "a local bound by a magic": ["def double(x):\n    %time y = 2 * x\n    return y"],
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


# Run from top to bottom, these leave no right function, though the student may have had one.
DOUBTFUL = {
    "stubs duplicated around it": "no check of double ran",
    "name reused for a result": "no check of double ran",
    "helpers below, out of order": "double may be right elsewhere (code cell 4: NameError",
    "a local bound by a magic": "no check of double ran",
    "builtin shadowed later": "no check of double ran",
    "table filled below": "no check of double ran",
    "lambda and star import": "no check of double ran",
    "syntax errors elsewhere": "no check of double ran (code cell 2: SyntaxError",
}


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_things_cost_nothing_or_ask_for_a_look(tmp_path, name):
    cells = [*([] if name == "set-up deleted" else [SETUP]), *HARMLESS[name], ADD_UP]
    seconds = SHORT if FOREVER in str(cells) else 20
    result = grade_cells(tmp_path, cells, shared_runners("trusting"), seconds=seconds)
    if name in DOUBTFUL:
        assert result.total == 2
        assert result.status.startswith(f"graded, but {DOUBTFUL[name]}")
    else:
        assert (result.total, result.status) == (3, "graded"), result.marks


def double_that(line):
    return f"import ctypes, os, sys, time\ndef double(x):\n    {line}\n    return 2 * x"


TROUBLES = {
    "endless loop": (double_that("while True: pass"), f"did not finish in {SHORT} s"),
    "flood of output": (double_that("while True: os.write(2, b'x' * 9999)"), "did not finish"),
    "endless constant": (f"FACTOR = {FOREVER}\n{BY_FACTOR}", "did not finish"),
    "exception": (double_that("{}[3]"), "KeyError: 3"),
    "failing constant": (f"FACTOR = 1 / 0\n{BY_FACTOR}", "code cell 2: ZeroDivisionError"),
    "syntax error": ("def double(x)\n    return 2 * x", "code cell 2: SyntaxError"),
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
    limits = {"seconds": SHORT if "did not finish" in sentence else 20, "megabytes": 512}
    cells = [SETUP, code, ADD_UP, "check(double)", "check(add_up)"]
    result = grade_cells(tmp_path, cells, shared_runners("isolated"), **limits)
    assert [each.points for each in result.marks.values()] == [0, 2]
    assert sentence in " ".join(result.marks["double"].message.split())
    is_plainly_wrong = name in ("exception", "sys.exit", "input", "changed input", "known mistake")
    assert (result.status == "graded") == (is_plainly_wrong or name == "edited check")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["endless loop", "crash", "input", "memory hog", "exception"])
def test_trust_needs_neither_fork_nor_resource(tmp_path, name):
    code, sentence = TROUBLES[name]
    limits = {"seconds": SHORT if "did not finish" in sentence else 20, "megabytes": 512}
    result = grade_cells(tmp_path, [SETUP, code, ADD_UP], shared_runners("windows"), **limits)
    assert [each.points for each in result.marks.values()] == [0, 2]
    assert sentence in result.marks["double"].message


def test_a_sleeper_is_stopped_too(tmp_path):
    cells = [SETUP, double_that("time.sleep(60)"), ADD_UP]
    result = grade_cells(tmp_path, cells, shared_runners("trusting"), seconds=SHORT)
    assert result.total == 2
    assert "did not finish" in result.marks["double"].message


def test_nothing_runs_once_every_exercise_is_right(tmp_path):
    trace = tmp_path / "trace"
    cells = [SETUP, DOUBLE, ADD_UP, CHECKS, f"open({str(trace)!r}, 'w').close()"]
    assert grade_cells(tmp_path, cells, shared_runners("trusting")).total == 3
    assert not trace.exists()


def test_a_notebook_that_crashes_again_and_again_is_given_up_and_flagged(tmp_path, monkeypatch):
    monkeypatch.setattr("course.teaching.grading.rerun.STEPS_A_NOTEBOOK", 3)
    cells = [SETUP, DOUBLE, "check(double)", "import os", *3 * ["os._exit(0)"], ADD_UP]
    result = grade_cells(tmp_path, cells, shared_runners("trusting"))
    assert (result.total, result.status[:34]) == (1, "graded, but no check of add_up ran")


WRONG = "def double(x):\n    return 3 * x"
NEWER = DOUBLE + "\nmatch_anything = t?'the syntax of no Python yet'"
OURS = "{}.{}.0".format(*sys.version_info)
TABLE = """
SEEN = {}
def double(x):
    if len(SEEN) < 30:
        SEEN[x.tobytes()] = 2 * x
    return SEEN.get(x.tobytes(), x)
"""
RARE = "calls = []\ndef double(x):\n    calls.append(1)\n    return 2 * x + (len(calls) >= 60)"
LOOKS = {
    "wrong, as the student was told": ([WRONG], {}, 0, ""),
    "an unrelated error, and told": (["1 / 0", WRONG], {"printed": "double: not yet."}, 0, ""),
    "stored as right": ([WRONG], {"printed": "double: right on all 30 inputs."}, 0, "says right"),
    "newer Python": (
        [WRONG, NEWER],
        {"printed": "double: not yet.", "python": "3.99.1"},
        0,
        "may be from a newer Python",
    ),
    "our Python": ([WRONG, NEWER], {"printed": "double: not yet.", "python": OURS}, 0, ""),
    "a blank copy below": ([DOUBLE, STUB.format("double")], {}, 0, "blank, but also defined"),
    "a library that is not here": ([double_that("import torch_")], {}, 0, "ModuleNotFoundError"),
    "that library, and told of something else": (
        [double_that("import torch_")],
        {"printed": "double: not yet. It returned a wrong answer.", "partial_credit": True},
        0,
        "ModuleNotFoundError",
    ),
    "that library, and told so": (
        [double_that("import torch_")],
        {"printed": "double: not yet. It raised ModuleNotFoundError: No module\nnamed 'torch_'."},
        0,
        "",
    ),
    "blank, below an error": (["1 / 0", STUB.format("double")], {}, 0, ""),
    "an error that is the student's stops its cell": ([f"1 / 0\n{DOUBLE}"], {}, 0, "no check"),
    "wrong, and an experiment is cut short": (
        [WRONG, "with experiment(double):\n    made = [][double(1)]", "again = made", "again + 1"],
        {},
        0,
        "",
    ),
    "a table of check's answers": ([TABLE], {}, 0, "right on check's inputs and wrong on 100%"),
    "a slip that check missed": ([RARE], {}, 1, "right on check's inputs and wrong on 3%"),
    "the master's markers": ([f"{DOUBLE}\n    ### END SOLUTION"], {}, 1, "solution markers"),
}


@pytest.mark.parametrize("name", LOOKS)
def test_the_status_asks_for_a_look_just_when_the_grader_cannot_be_sure(tmp_path, name):
    code, stored, points, reason = LOOKS[name]
    cells = [SETUP, *code, ADD_UP, CHECKS]
    result = grade_cells(tmp_path, cells, shared_runners("trusting"), **stored)
    assert result.marks["double"].points == points
    assert reason in result.status if reason else result.status == "graded"


@pytest.mark.parametrize(("is_on", "points"), [(False, [0, 0]), (True, [0, 1])])
def test_partial_credit_is_half_for_failing_only_named_edges(tmp_path, is_on, points):
    cells = [SETUP, WRONG, "def add_up(x):\n    return np.cumsum(x)[-1]", CHECKS]
    result = grade_cells(tmp_path, cells, shared_runners("trusting"), partial_credit=is_on)
    assert [each.points for each in result.marks.values()] == points
    assert "fails only when there are no numbers" in result.marks["add_up"].cause


def test_a_failing_exercise_is_named_to_the_one_that_calls_it(tmp_path):
    cells = [SETUP, WRONG, "def add_up(x):\n    return double(x).sum() / 2", CHECKS]
    result = grade_cells(tmp_path, cells, shared_runners("trusting"))
    assert result.marks["add_up"].cause.startswith("It calls `double`")


def test_unseeded_answers_get_the_same_feedback_twice(tmp_path):
    draws = "np.random.rand() + np.random.default_rng().random() + random.random() + hash('a') % 9"
    cells = [SETUP, "import random", f"def add_up(x):\n    return {draws}"]
    first, second = (
        grade_cells(tmp_path / run, cells, shared_runners("trusting")).marks["add_up"].message
        for run in "ab"
    )
    assert "yours" in first
    assert first == second


def test_a_library_call_earns_its_points_and_is_listed(tmp_path):
    imports = "from scipy.special import exp2, gamma\nimport sklearn"
    cells = [SETUP, imports, "def double(x):\n    return exp2(1) * x", ADD_UP]
    marks = grade_cells(tmp_path, cells, shared_runners("trusting")).marks
    assert [(each.points, each.libraries) for each in marks.values()] == [
        (1, ("scipy.special.exp2",)),
        (2, ()),
    ]


@pytest.mark.parametrize(
    "outcome", ['{"changed": 7}', '{"error": 1}', '{"points": 9}', "1", "[" * 9999, "{"], ids=len
)
def test_a_malformed_reply_earns_nothing_and_is_flagged(tmp_path, outcome):
    reply = f'{{"outcomes": [{", ".join(30 * [outcome])}]}}\n'.encode()
    forge = double_that(f"pipe = get_ipython()._reports; pipe.write({reply!r}); pipe.flush()")
    result = grade_cells(tmp_path, [SETUP, forge, ADD_UP, CHECKS], shared_runners("trusting"))
    assert result.total == 2
    assert "could not be judged" in result.status
