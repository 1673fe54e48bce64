"""What `check`, `require` and `experiment` say, and private exercises."""

import re
import subprocess
import sys
import textwrap
import warnings

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from helpers.homework import check, experiment, require
from helpers.homework.verdicts import AnswerKey
from support.file_names import on_disk
from support.homework import ASSIGNMENTS, EXERCISES, verdict
from support.notebooks import ROOT

right = EXERCISES["clip_and_scale"].reference


def changes_its_input(X_train, X_cv):
    answer = right(X_train, X_cv)
    X_cv -= 1
    return answer


def fails_on_wide_tables(X_train, X_cv):
    return right(X_train, X_cv) if X_train.shape[1] < 4 else {}["wide"]


@pytest.mark.parametrize(
    ("function", "sentence"),
    [
        (lambda train, cv: None, "It returns None on every input"),
        (
            lambda train, cv: right(train, cv).T,
            "It returned an array of shape (2, 3) where an array of shape (3, 2) was expected.",
        ),
        (lambda train, cv: 1.5, "It returned a single number where an array of shape (3, 2)"),
        (lambda train, cv: "done", "It returned a string where"),
        (lambda train, cv: (train, cv), "It returned a sequence of length 2 that is not an array"),
        (lambda train, cv: right(train, cv).astype(str), "It returned a sequence of length 3"),
        (lambda train, cv: Ridge(), "It returned an object of type Ridge, not the values"),
        (lambda train, cv: (row for row in cv), "It returned an object of type generator"),
        (lambda train, cv: 1 // 0, "It raised ZeroDivisionError: "),
        (lambda train, cv: sys.exit(), "It raised SystemExit."),
        (lambda train: train, "It raised TypeError: "),
        (fails_on_wide_tables, "It raised KeyError: 'wide'."),
        (changes_its_input, "It changed its argument `X_cv`. Use a copy."),
        (lambda train, cv: cv * np.nan, "Yours has NaN or infinity"),
    ],
)
def test_a_fault_gets_a_plain_sentence(function, sentence):
    result = verdict("clip_and_scale", function)
    assert not result.passed
    assert re.match(re.sub(r"\d+", r"\\d+", re.escape(sentence)), result.cause), result.cause


@pytest.mark.parametrize(
    ("name", "value", "sentence"),
    [
        ("best_within_budget", [True, False, True], "a mask of True and False"),
        ("widespread_words", ["free", "free"], "holds the same item twice"),
        (
            "group_effects",
            {"z": 1.0},
            "a dict with the keys ['z'] where a dict with the keys ['a',",
        ),
        ("ridge_towards", [1.0, 2.0, 3.0], "where a tuple of 2 parts was expected"),
    ],
)
def test_the_expected_form_is_spelt_out(name, value, sentence):
    assert sentence in verdict(name, lambda *arguments: value).cause


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("balanced_folds", lambda y, k: np.arange(len(y))),
        ("balanced_folds", lambda y, k: np.argsort(np.argsort(y)) % k + 0.5),
        ("triage", lambda p, *costs: np.full(len(p), -1)),
        ("best_band", lambda *given: EXERCISES["best_band"].reference(*given)[::-1]),
        ("best_band", lambda *given: (np.nan, np.nan)),
        ("orthonormal_groups", lambda X, groups: np.eye(*X.shape)),
    ],
)
def test_an_open_exercise_refuses_answers_that_break_its_rules(name, answer):
    assert not verdict(name, answer).passed


def test_an_unknown_mistake_gets_a_small_input_that_can_be_pasted():
    message = verdict("clip_and_scale", lambda train, cv: right(train, cv) + 1).message
    inputs, expected, yours = re.split("expected:|yours:", message.partition(":\n")[2])
    namespace = {"np": np}
    exec(textwrap.dedent(inputs), namespace)
    answer = right(namespace["X_train"], namespace["X_cv"])
    assert answer.size <= 6
    assert np.allclose(eval(expected.strip()), answer)
    assert np.allclose(eval(yours.strip()), answer + 1)


def test_printing_and_warnings_cost_nothing_and_stay_out_of_the_output(capsys):
    def clip_and_scale(X_train, X_cv):
        print("debugging")
        print("more", file=sys.stderr)
        np.log(np.zeros(1))
        return right(X_train, X_cv)

    count = len(EXERCISES["clip_and_scale"].cases(0))
    with warnings.catch_warnings(action="error"):
        assert check(clip_and_scale) is None
        require(clip_and_scale)
    assert capsys.readouterr() == (f"clip_and_scale: right on all {count} inputs.\n", "")


@pytest.mark.parametrize(
    ("given", "sentence"),
    [("triage", "Pass the function itself"), (None, "Pass the function"), (len, "No exercise is")],
)
def test_check_prints_where_require_raises(given, sentence, capsys):
    check(given)
    assert capsys.readouterr().out.startswith(sentence)
    with pytest.raises(AssertionError, match=sentence):
        require(given)


def test_an_interrupt_stops_a_check():
    def triage(*arguments):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(triage)


def test_an_experiment_hides_only_unwritten_functions(capsys):
    with experiment():
        raise NotImplementedError
    assert "not attempted" in capsys.readouterr().out
    with pytest.raises(ValueError, match="a real fault"), experiment():
        raise ValueError("a real fault")


def test_the_courses_version_stands_in_only_while_an_experiment_runs(capsys):
    notebook = {}
    exec("def clip_and_scale(X_train, X_cv):\n    return 0", notebook)
    own = notebook["clip_and_scale"]
    with experiment(own):
        assert notebook["clip_and_scale"](np.array([[2.0], [6.0]]), np.array([[5.0]])) == 0.5
    assert notebook["clip_and_scale"] is own
    assert "Until yours is right" in capsys.readouterr().out
    with experiment(right):
        assert capsys.readouterr().out == ""


def test_check_loads_no_slow_library():
    code = (
        "import sys, helpers.homework as h\ndef triage(): ...\nh.check(triage)\nprint(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "numpy" in loaded
    assert not {"sklearn", "scipy", "pandas", "matplotlib"} & set(loaded)


def test_the_exercise_in_the_docs_works_as_a_private_one(tmp_path):
    page = (ROOT / "docs" / "assignments.md").read_text(encoding="utf-8")
    path = tmp_path / on_disk("私人 exercises.py")
    path.write_text(page.split("```python\n")[1].split("```")[0], encoding="utf-8-sig")
    *public, added = ASSIGNMENTS["hw4"].with_exercises_from(path).exercises
    assert [each.name for each in public] == [each.name for each in ASSIGNMENTS["hw4"].exercises]
    key = AnswerKey(added)
    assert key.judge(key.outcomes(added.reference)).passed
    for hint, outcomes in key.mistakes:
        assert hint in key.judge(outcomes).cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must set EXERCISES"),
        ("EXERCISES = [len]", "must set EXERCISES"),
        ("EXERCISES = [Exercise(lambda: 0, None, 1)]", "with `def`"),
        ("def triage(): ...\nEXERCISES = [Exercise(triage, None, 1)]", "two exercises called"),
        ("def own(): ...\nEXERCISES = [Exercise(own, None)]", "needs `points`"),
    ],
)
def test_a_bad_private_file_is_refused_with_its_cause(text, cause, tmp_path):
    path = tmp_path / "private.py"
    path.write_text(f"from helpers.homework.model import Exercise\n{text}", encoding="utf-8")
    with pytest.raises(ValueError, match=cause):
        ASSIGNMENTS["hw4"].with_exercises_from(path)
