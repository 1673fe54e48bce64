"""Work that was filled in under an earlier release must still be graded whole.

format_1/ holds filled-in templates of format 1, named .json so that nbval leaves them alone. Never
edit them: a change that fails here would cost real students their marks.
"""

from pathlib import Path

import pytest

from course.assignments import find_master
from support.grading import grade_paths, shared_runners
from support.homework import ASSIGNMENTS

FROZEN = Path(__file__).with_name("format_1")


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * n.startswith("lab")) for n in ASSIGNMENTS]
)
def test_format_1_earns_full_marks_and_keeps_its_answers(tmp_path, name):
    paths, questions = [FROZEN / f"{name}.json"], ASSIGNMENTS[name].questions
    (result,) = grade_paths(find_master(name), paths, tmp_path, shared_runners("trusting"))
    assert result.status == "graded", result.marks
    assert result.total + sum(questions.values()) == 20
    answers = [answer.text for answer in result.answers.values()]
    assert answers == len(questions) * ["Because of the noise."]
