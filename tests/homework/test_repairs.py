"""`check` finds the one small change that a wrong answer needs, and harms nothing on the way."""

import numpy as np
import pytest

from helpers.homework import repairs
from support.homework import run_cell, told

SHRINK = "def move_towards_zero(z, cut):\n    {}\ncheck(move_towards_zero)"
FOLDS = """def fold_mses(model, X, y, folds):
    errors = []
    for k in range(folds.max() + 1):
        held = folds == k
        model.fit(X[~held], y[~held])
        errors.append(np.mean((model.predict(X[held]) - y[held]) ** 2))
    return errors
check(fold_mses)"""
POWERS = """from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
def scaled_powers(degree):
    return make_pipeline(StandardScaler(), PolynomialFeatures(degree), Ridge(alpha=1))
check(scaled_powers)"""
RIGHT_SHRINK = SHRINK.format("return np.sign(z) * np.maximum(np.abs(z) - cut, 0)")


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(repairs, "SECONDS", 60)  # for a busy machine


def change_in(text):
    lines = text.partition("One small change")[2].splitlines()
    return [line[2:] for line in lines if line[2:3] in ("+", "-")]


@pytest.mark.parametrize(
    ("code", "right", "slip"),
    [
        (RIGHT_SHRINK, "- cut", "+ cut"),
        (RIGHT_SHRINK, "maximum", "minimum"),
        (RIGHT_SHRINK, "cut, 0", "cut, 1"),
        (RIGHT_SHRINK, "np.abs(z)", "np.abs(cut)"),
        (RIGHT_SHRINK, "np.sign(z)", "z"),
        (RIGHT_SHRINK, "return np", "np"),
        (FOLDS, "    return errors", "        return errors"),
        (FOLDS, "range(folds", "range(1, folds"),
        (FOLDS, "** 2", "* 2"),
        (POWERS, "(StandardScaler()", "(MinMaxScaler()"),
        (POWERS, "Features(degree)", "Features(3)"),
    ],
)
def test_a_slip_is_undone(code, right, slip):
    wrong = code.replace(right, slip)
    out, into = change_in(told(wrong))
    assert out[1:] in wrong.splitlines()
    assert into[1:] in code.splitlines()


def test_a_line_is_moved_out_of_a_loop():
    loop = "    for k in range(folds.max() + 1):\n"
    wrong = FOLDS.replace(f"    errors = []\n{loop}", f"{loop}        errors = []\n")
    assert change_in(told(wrong)) == ["+    errors = []", "-        errors = []"]


def test_a_slip_in_a_helper_is_found_too():
    helper = "def size(z):\n    return np.abs(z) + 1\n"
    assert change_in(told(helper + RIGHT_SHRINK.replace("np.abs", "size"))) == [
        "-    return np.abs(z) + 1",
        "+    return np.abs(z)",
    ]


def test_a_known_mistake_gets_its_hint_and_no_code():
    text = told(SHRINK.format("return np.maximum(z - cut, 0)"))
    assert "negative values become 0" in text
    assert not change_in(text)


def test_a_change_that_makes_a_loop_endless_is_given_up(monkeypatch):
    monkeypatch.setattr(repairs, "SECONDS_IN_LOOPS", 0.005)
    body = "i = 0\n    while i < 3:\n        i += 1\n    return np.cos(z + cut)"
    text = told(SHRINK.format(body))
    assert "not yet" in text
    assert not change_in(text)


def test_no_change_makes_an_infinity_on_which_a_solver_would_hang():
    body = "solve(z / (z * 0 + 1))\n    return np.cos(z + cut)"
    seen = run_cell("seen = []\nsolve = seen.append\n" + SHRINK.format(body))["seen"]
    assert len(seen) > 100
    assert not [each for each in seen if isinstance(each, np.ndarray) and np.isinf(each).any()]


def test_a_variable_of_the_notebook_is_not_taken_for_a_dropped_one():
    body = "out = []\n    out.append(np.cos(z + cut))\n    return out[0]"
    assert run_cell("out = []\n" + SHRINK.format(body))["out"] == []


def test_the_notebooks_data_and_function_are_left_alone():
    body = "own = table\n    own = own + cut\n    return z * own.sum()"  # `+=` would change `table`
    notebook = run_cell("table = np.ones(2)\n" + SHRINK.format(body))
    assert notebook["table"].tolist() == [1, 1]
    assert notebook["move_towards_zero"](np.ones(1), 1) == 4


@pytest.mark.parametrize(
    ("code", "mended"),
    [
        (  # `count_nonzero(b - 1)` passes too, because no input has a coefficient of 1
            "def group_penalty(beta, groups):\n"
            "    parts = [beta[groups == g] for g in set(groups)]\n"
            "    return sum([np.count_nonzero(b) ** 0.5 * np.linalg.norm(b) for b in parts])\n"
            "check(group_penalty)",
            "np.size(b)",
        ),
        (FOLDS.replace("np.mean((", "np.mean(").replace(") ** 2))", ") ** 2)"), "** 2))"),
    ],
)
def test_the_change_is_one_that_a_person_would_make(code, mended):
    assert mended in change_in(told(code))[1]


def test_an_answer_that_changes_its_argument_is_told_just_that():
    text = told(SHRINK.format("z -= np.clip(z, -cut, cut)\n    return z"))
    assert "It changed its argument `z`" in text
    assert not change_in(text)
