"""Homework that was filled in under an earlier release must still be graded whole.

format_1/ holds filled-in templates of format 1, without their prose, named .json so that nbval
leaves them alone. Never edit them: a change that fails here would cost real students their marks.
"""

from pathlib import Path

import pytest

from course.grading.batch import Grader
from course.grading.notebook import read_template
from course.grading.submissions import Submission
from course.grading.supervisor import Limits
from helpers.homework.assignments import ASSIGNMENTS
from support.grading import shared_sandbox


@pytest.mark.parametrize("name", [f"hw{number}" for number in range(1, 7)])
def test_format_1_earns_full_marks_and_keeps_its_answers(tmp_path, name):
    assignment, path = ASSIGNMENTS[name], Path(__file__).parent / "format_1" / f"{name}.json"
    sandbox = shared_sandbox("trusting")
    grader = Grader(assignment, read_template(assignment), sandbox, Limits(30, 2**31), seed=2)
    (result,) = grader.grade([Submission(("student",), path)], tmp_path, workers=1)
    assert (result.total, result.status) == (14, "graded"), result.marks
    assert list(result.answers.values()) == 2 * ["Because of the noise."]
