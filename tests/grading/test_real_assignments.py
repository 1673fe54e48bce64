"""The course's own labs and homework are graded whole, also as an earlier release had them.

format_1/ holds filled-in templates of format 1, named .json so that nbval leaves them alone. Never
edit them: a change that fails here would cost real students their marks.
"""

import json
import re
from pathlib import Path

import pytest

from course.assignments import find_master, template_of
from support.grading import grade_paths, shared_runners, write_files
from support.homework import ASSIGNMENTS, every_assignment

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


def stored(assignment):
    return assignment.path, template_of(assignment.path)


def with_blanks(assignment, blanks):
    """Return the filled-in template but for `blanks`, with no output to show what was seen."""
    solved, template = (json.loads(path.read_bytes())["cells"] for path in stored(assignment))
    cells, openings = [], tuple(f"def {name}(" for name in blanks)
    for ours, theirs in zip(solved, template, strict=True):
        source = "".join(ours["source"])
        is_filled = "BEGIN SOLUTION" in source and not source.startswith(openings)
        source = re.sub(".* SOLUTION.*", "", source) if is_filled else theirs["source"]
        cells.append({"cell_type": ours["cell_type"], "source": source})
    return json.dumps({"cells": cells}).encode()


@pytest.mark.slow
@every_assignment
def test_a_master_earns_everything_and_a_blank_step_costs_only_itself(tmp_path, assignment):
    # In binary, a step's number has a 0 where any later one has a 1. So one notebook for each
    # digit leaves every step blank above every other that is right.
    names = [exercise.name for exercise in assignment.exercises]
    digits = range((len(names) - 1).bit_length() if assignment.name.startswith("lab") else 0)
    blanks = [[name for n, name in enumerate(names) if not n >> digit & 1] for digit in digits]
    files = {str(n): with_blanks(assignment, each) for n, each in enumerate(blanks)}
    write_files(tmp_path, files)
    paths = [*stored(assignment), *(tmp_path / name for name in files)]
    master, template, *partly = grade_paths(paths[0], paths, tmp_path, shared_runners("isolated"))

    assert master.total == sum(each.points for each in assignment.exercises), master.marks
    assert master.status == "graded, but it still has the master's solution markers"
    assert (template.total, template.status) == (0, "graded, but no function was attempted")
    assert {"Rubric" in answer.text for answer in master.answers.values()} == {True}
    assert template.unanswered == list(assignment.questions)
    for blank, result in zip(blanks, partly, strict=True):
        assert result.status == "graded"
        calls_a_blank = tuple(f"It calls `{name}`" for name in blank)
        for name, mark in result.marks.items():
            if name in blank:
                assert mark.message == f"{name}: not attempted."
            else:
                assert mark.points or mark.cause.startswith(calls_a_blank)
