"""The master rules, and a mismatch with its file of exercises is named."""

import pytest

from course.assignments import load_assignment
from course.errors import CourseError
from support.grading import TOY_FOLDER


def load(tmp_path, master=("", ""), exercises=("", "")):
    for suffix, change in {".json": master, ".py": exercises}.items():
        text = (TOY_FOLDER / "hw9_toy").with_suffix(suffix).read_text(encoding="utf-8")
        assert change[0] in text
        (tmp_path / "hw9_toy").with_suffix(suffix).write_text(text.replace(*change), "utf-8")
    return load_assignment(tmp_path / "hw9_toy.json")


def test_points_come_from_the_master(tmp_path):
    assignment = load(tmp_path, master=("Double (1 point)", "Double (5 points)"))
    assert [(each.name, each.points) for each in assignment.exercises] == [
        ("double", 5),
        ("add_up", 2),
    ]
    assert assignment.questions == {"9.1": 3, "9.2": 3}


NBGRADER = '"check(double)", "metadata": {"nbgrader": {"grade": true, "points": 4}}'


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"master": ("check(add_up)", "")}, "defines add_up, which .* does not grade"),
        ({"master": ("check(add_up)", "check(total)")}, "grades total, which .* does not define"),
        ({"master": ('"check(double)"', NBGRADER)}, "1 points by its heading, and 4 by"),
        ({"master": (" (2 points)", "")}, "Cell 7 .* needs a heading"),
        ({"master": ("Answer 9.2", "Answer 9.3")}, "must follow .* Question 9.3"),
        ({"master": ("### END SOLUTION", "")}, "no END SOLUTION"),
        ({"exercises": ("(double, numbers,", "(double, numbers, 7,")}, "gives double 7 points"),
        ({"exercises": ("import numpy", "import nothing")}, "hw9_toy.py: ModuleNotFoundError"),
    ],
)
def test_a_mismatch_is_named(tmp_path, change, cause):
    with pytest.raises(CourseError, match=cause):
        load(tmp_path, **change)
