"""Work that was filled in under an earlier release must still be graded whole.

format_1/ holds filled-in templates of format 1, named .json so that nbval leaves them alone. Never
edit them: a change that fails here would cost real students their marks.
"""

import json
from pathlib import Path

import pytest

from course.assignments import find_master, template_of
from support.grading import grade_paths, shared_runners
from support.homework import ASSIGNMENTS

FROZEN = Path(__file__).with_name("format_1")


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_format_1_earns_full_marks_and_keeps_its_answers(tmp_path, name):
    paths, questions = [FROZEN / f"{name}.json"], ASSIGNMENTS[name].questions
    (result,) = grade_paths(find_master(name), paths, tmp_path, shared_runners("trusting"))
    assert result.status == "graded", result.marks
    assert result.total + sum(questions.values()) == 20
    answers = [answer.text for answer in result.answers.values()]
    assert answers == len(questions) * ["Because of the noise."]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in ASSIGNMENTS if name.startswith("lab")])
def test_a_blank_step_of_a_lab_costs_only_itself(tmp_path, name):
    """With no stored output to tell the grader what the student saw."""
    master, exercises = find_master(name), ASSIGNMENTS[name].exercises
    solved, blank = (
        json.loads(path.read_bytes())["cells"] for path in (master, template_of(master))
    )
    for exercise in exercises:
        cells = []
        for ours, theirs in zip(solved, blank, strict=True):
            lines = (
                ours["source"] if "BEGIN SOLUTION" in "".join(ours["source"]) else theirs["source"]
            )
            lines = theirs["source"] if lines[0].startswith(f"def {exercise.name}(") else lines
            source = [line for line in lines if " SOLUTION" not in line]
            cells.append({"cell_type": ours["cell_type"], "source": source})
        (tmp_path / exercise.name).write_text(json.dumps({"cells": cells}), encoding="utf-8")
    paths = [tmp_path / exercise.name for exercise in exercises]
    results = grade_paths(master, paths, tmp_path / "out", shared_runners("trusting"))
    for exercise, result in zip(exercises, results, strict=True):
        assert result.status == "graded"
        lost = [
            mark for name, mark in result.marks.items() if not mark.points and name != exercise.name
        ]
        assert all(mark.cause.startswith(f"It calls `{exercise.name}`") for mark in lost)
        assert result.marks[exercise.name].message == f"{exercise.name}: not attempted."
