"""What `check`, `require` and `experiment` say, and private exercises."""

import json
import re
import subprocess
import sys
import textwrap
import warnings

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from course.errors import CourseError
from helpers.homework import check, experiment, require
from helpers.homework.verdicts import AnswerKey
from support.file_names import on_disk
from support.homework import ASSIGNMENTS, EXERCISES, told, verdict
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
        (lambda train, cv: (train, cv), "It returned a tuple of 2 parts where an array"),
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
        ("ridge_towards", (1.0, 2.0, 3.0), "a tuple of 3 parts where a tuple of 2 parts"),
        ("ridge_by_hand", (1.0, 2.0), "Part 2 of your answer is a single number where an array"),
        ("group_length_path", {"a": 1.5}, "Part 'a' of your answer is a single number where"),
        ("training_vocabulary", [1, 2], "where a list of length 2 that holds strings"),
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


def test_a_tuple_is_shown_as_one_in_an_answer_and_in_an_input():
    message = verdict("train_and_cv_errors", lambda *given: (1, 2, 3)).message
    assert "yours: (1, 2, 3)" in message
    assert "folds = [(np.array([0, 1]), np.array([2, 3]))," in message


@pytest.mark.parametrize(
    "body",
    ["raise NotImplementedError()\n    return 1, 2, 3", "n = 1\n    raise NotImplementedError()"],
)
def test_a_raise_that_was_left_in_an_answer_is_pointed_out(body):
    code = 'def three_sizes(beta):\n    """Do it."""\n    {}\ncheck(three_sizes)'
    assert told(code.format("raise NotImplementedError()")) == "three_sizes: not attempted.\n"
    assert told(code.format(body)).endswith("your answer:\n    raise NotImplementedError()\n")


SIZES = "def three_sizes(beta):\n    return sum(beta != 0), sum(abs(beta)), sum(beta**2) ** 0.5\n"


@pytest.mark.parametrize("text", ['{"format": 1, "exerc', "", "[]", json.dumps({"format": 2})])
def test_a_recording_that_cannot_be_read_is_named_and_stops_nothing(text, tmp_path, monkeypatch):
    (tmp_path / "exam.checks.json").write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    first, second, *_ = told(SIZES + "check(three_sizes)").splitlines()
    assert first.startswith("three_sizes: right")
    assert second.startswith("exam.checks.json is damaged")
    assert "exam.checks.json is damaged" in told("def own(x): ...\ncheck(own)")


@pytest.mark.parametrize(
    ("module", "lines"),
    [
        ("by_name", "from by_name import tripled\nEXERCISES = [Exercise(tripled, numbers)]"),
        ("by_star", "from by_star import *\nEXERCISES = [READY]"),
    ],
)
def test_a_reference_may_come_from_another_file(module, lines, tmp_path, monkeypatch):
    shared = "from helpers.homework.model import Exercise\nnumbers = lambda rng, size: (size,)\n"
    reference = "def tripled(x):\n    return 3 * x\nREADY = Exercise(tripled, numbers)"
    (tmp_path / f"{module}.py").write_text(shared + reference, encoding="utf-8")
    (tmp_path / "exam.py").write_text(shared + lines, encoding="utf-8")
    (tmp_path / "other.py").write_text("1 / 0\nEXERCISES = []", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert told("def tripled(x): return x + x + x\ncheck(tripled)").startswith("tripled: right")


def test_data_from_the_notebook_is_named_but_a_constant_is_not():
    code = "{0} = np.ones(3)\ndef three_sizes(beta): return {0} * beta[0]\ncheck(three_sizes)"
    assert "It takes `slopes` from the notebook" in told(code.format("slopes"))
    assert "from the notebook" not in told(code.format("ONES"))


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
    for mistake in added.mistakes:
        assert mistake.hint in key.judge(key.outcomes(mistake.function)).cause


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
    with pytest.raises(CourseError, match=cause):
        ASSIGNMENTS["hw4"].with_exercises_from(path)
