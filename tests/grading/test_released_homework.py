"""Homework that was filled in under an earlier release must still be graded whole.

format_1/ holds filled-in templates of format 1, without their prose, named .json so that nbval
leaves them alone. Never edit them: a change that fails here would cost real students their marks.
"""

from pathlib import Path

import pytest

from course.assignments import find_master
from support.grading import grade_paths, shared_runners


@pytest.mark.parametrize("name", [f"hw{number}" for number in range(1, 7)])
def test_format_1_earns_full_marks_and_keeps_its_answers(tmp_path, name):
    path = Path(__file__).parent / "format_1" / f"{name}.json"
    (result,) = grade_paths(find_master(name), [path], tmp_path, shared_runners("trusting"))
    assert (result.total, result.status) == (14, "graded"), result.marks
    assert [answer.text for answer in result.answers.values()] == 2 * ["Because of the noise."]
