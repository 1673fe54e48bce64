"""A toy assignment, and ways to build and grade submissions of it."""

import csv
import functools
import json
import tempfile
import zipfile
from pathlib import Path

import pytest

from course.errors import CourseError
from course.grading.batch import Grader
from course.grading.notebook import Cell, Notebook
from course.grading.sandbox import isolated_sandbox, trusting_sandbox
from course.grading.submissions import find_submissions
from course.grading.supervisor import Limits
from helpers.homework.model import Assignment, Exercise, Mistake, Question
from support.file_names import on_disk


def double(x):
    return 2 * x


def add_up(x):
    return x.sum()


def numbers(rng, size):
    return (rng.normal(size=size + 1),)


TOY = Assignment(
    "hw9_toy",
    (
        Exercise(double, numbers, 1, [Mistake("You squared it.", lambda x: x**2)]),
        Exercise(add_up, numbers, 2),
    ),
    (Question("9.1", 3), Question("9.2", 3)),
)
SETUP = "import numpy as np\n\nfrom helpers.homework import check, experiment"
STUB = 'def {}(x):\n    """Do it."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
DOUBLE = "def double(x):\n    return np.multiply(x, 2)"
ADD_UP = "def add_up(x):\n    return np.sum(x)"
TEMPLATE = Notebook(
    [
        *(Cell("code", code) for code in (SETUP, STUB.format("double"), STUB.format("add_up"))),
        Cell("markdown", "### Question 9.1\n\nIs 1 < 2?"),
        Cell("markdown", "**Answer 9.1**\n\nYOUR ANSWER HERE"),
        Cell("markdown", "### Question 9.2\n\nWhy?"),
        Cell("markdown", "**Answer 9.2**\n\nYOUR ANSWER HERE"),
        Cell("markdown", "## Hand in\n\nUpload it."),
    ]
)


def notebook_json(*code, markdown=()):
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in code]
    cells += [{"cell_type": "markdown", "source": source} for source in markdown]
    return json.dumps({"cells": cells}, ensure_ascii=False).encode()


def write_files(folder, files):
    for name, content in files.items():
        path = folder / on_disk(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder


def write_zip(target, files):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return target


def isolated_or_skip(scratch, private=()):
    try:
        return isolated_sandbox(scratch, list(private))
    except CourseError as error:
        pytest.skip(str(error).splitlines()[0])


@functools.cache
def _shared(kind):
    scratch = tempfile.TemporaryDirectory()  # cached too, so that it lasts until exit
    prepare = isolated_or_skip if kind == "isolated" else trusting_sandbox
    return prepare(Path(scratch.name), []), scratch


def shared_sandbox(kind):
    """Return the one "isolated" or "trusting" sandbox of this test process."""
    return _shared(kind)[0]


def grade_files(tmp_path, files, sandbox, *, seconds=20, megabytes=1024, workers=1):
    """Grade `files` as the toy assignment, with the reports in `tmp_path / "out"`."""
    submissions = find_submissions(write_files(tmp_path / "class", files), tmp_path)
    grader = Grader(TOY, TEMPLATE, sandbox, Limits(seconds, megabytes * 2**20), seed=2)
    return grader.grade(submissions, tmp_path / "out", workers)


def grade_cells(tmp_path, cells, sandbox, **limits):
    return grade_files(tmp_path, {"ada.ipynb": notebook_json(*cells)}, sandbox, **limits)[0]


def read_grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
