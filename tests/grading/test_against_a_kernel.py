"""The grade is what `check` says in a real kernel, whatever was done to the notebook."""

import random
import re
import sys

import pytest
from jupyter_client.manager import start_new_kernel

from course.assignments import find_master, read_master
from support.grading import (
    SETUP,
    TOY_FOLDER,
    grade_cells,
    grade_paths,
    notebook_json,
    shared_runners,
    write_files,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def right_in_kernel():
    """Return a function that runs cells afresh, and names the exercises that `check` passed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
        manager, client = start_new_kernel(startup_timeout=180, cwd=str(TOY_FOLDER))

    def run(cells):
        printed = []
        for cell in ["%reset -f -s", *cells]:
            client.execute_interactive(
                cell,
                stop_on_error=False,
                timeout=180,
                output_hook=lambda message: printed.append(message["content"].get("text", "")),
            )
        return set(re.findall(r"^(\w+): right on all", "".join(printed), re.MULTILINE))

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def earned(result):
    return {name for name, mark in result.marks.items() if mark.points}


BY_HELPER = "def double(x):\n    return twice(x)"
TWICE, THRICE = "def twice(x):\n    return x + x", "def twice(x):\n    return 3 * x"
BY_FACTOR = "def double(x):\n    return FACTOR * x"
TRY, CHECK = "double(np.ones(2))", "check(double)"
WRAPS = (
    "import functools\ndef doubled(f):\n    return functools.wraps(f)(lambda x: 2 * f(x))\n"
    "def double(x):\n    return x\ndouble = doubled(double)"
)
SETS = (
    "from sklearn.preprocessing import StandardScaler\nscaler = StandardScaler()\n"
    "_ = scaler.set_params(with_mean=False, with_std=False)\n"
    "def double(x):\n    return 2 * scaler.fit_transform(x[:, None]).ravel()"
)
AWKWARD = {
    "a helper mended after a try": (True, [THRICE, BY_HELPER, TRY, TWICE, CHECK]),
    "a constant mended after a try": (True, ["FACTOR = 3", BY_FACTOR, TRY, "FACTOR = 2", CHECK]),
    "a helper broken after a try": (False, [TWICE, BY_HELPER, TRY, THRICE, CHECK]),
    "a star import last": (
        True,
        ["def double(x):\n    return max(2, 1) * x", CHECK, "from numpy import *"],
    ),
    "a decorator applied by hand": (True, [WRAPS, CHECK]),
    "a setting made in an assignment": (True, [SETS, CHECK]),
    "a value from an experiment": (True, ["with experiment():\n    FACTOR = 2", BY_FACTOR, CHECK]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_notebook(tmp_path, right_in_kernel, name):
    is_right, cells = AWKWARD[name]
    result = grade_cells(tmp_path, [SETUP, *cells], shared_runners("trusting"))
    assert earned(result) == right_in_kernel([SETUP, *cells]) == ({"double"} if is_right else set())
    assert not result.marks["double"].doubt


def test_a_scratch_copy_below_the_checks_costs_nothing(tmp_path, right_in_kernel):
    master = find_master("hw1")
    solved = [re.sub("### (BEGIN|END).*", "", cell) for cell in read_master(master).code[:11]]
    (own,) = [cell for cell in solved if cell.startswith("def clipped_errors")]
    cells = [*solved, own.replace("h(inside)", "h(x[held])")]
    assert cells[-1] != own
    write_files(tmp_path, {"ada": notebook_json(*cells)})
    (result,) = grade_paths(master, [tmp_path / "ada"], tmp_path, shared_runners("trusting"))
    assert (result.total, result.status) == (14, "graded")
    assert earned(result) == right_in_kernel(cells)


def test_newer_syntax_keeps_its_points_or_is_flagged(tmp_path):
    nested = 'info = {"n": 2}\ndef double(x):\n    return int(f"{info["n"]}") * x'
    cells = [SETUP, nested, CHECK]
    mark = grade_cells(tmp_path, cells, shared_runners("trusting"), python="3.12.1").marks["double"]
    assert mark.points == 1 if sys.version_info >= (3, 12) else "newer Python" in mark.doubt


HONEST = [
    "FACTOR = 2",
    "def twice(x):\n    return FACTOR * x",
    BY_HELPER,
    CHECK,
    "def add_up(x):\n    return sum(twice(x)) / FACTOR",
    "check(add_up)",
]
ADDED = [
    *(TRY, CHECK, "check(add_up)", "1 / 0", "print 'a'", "del FACTOR", "from numpy import *"),
    *("FACTOR += 1", "FACTOR = 3", "FACTOR = 2", TWICE, THRICE, BY_FACTOR, "sum = 0"),
    *("double = double(np.ones(1))", "def add_up(x):\n    return x.sum()", "%time FACTOR = 2"),
    *("def double(x):\n    return x", "def add_up(x):\n    raise NotImplementedError()"),
]


def edited(seed):
    rng, cells = random.Random(seed), list(HONEST)
    for _ in range(rng.randint(1, 5)):
        place = rng.randrange(len(cells))
        kind = rng.choice(["add", "add", "repeat", "move"])
        cell = rng.choice(ADDED) if kind == "add" else cells[place]
        if kind == "move":
            del cells[place]
        cells.insert(rng.randint(0, len(cells)), cell)
    return [SETUP, *cells]


def test_generated_edits(tmp_path, right_in_kernel):
    seen = set()
    for seed in range(60):
        cells = edited(seed)
        result = grade_cells(tmp_path / str(seed), cells, shared_runners("trusting"))
        right = right_in_kernel([*cells, CHECK, "check(add_up)"])  # or right at the end
        assert earned(result) == right, cells
        seen.add(frozenset(right))
    assert len(seen) == 4, "the edits must lead to every combination of right and wrong"
