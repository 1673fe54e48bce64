"""A toy assignment, and ways to build and grade submissions of it."""

import atexit
import csv
import functools
import json
import tempfile
import zipfile
from pathlib import Path

import pytest

from course.assignments import load_assignment
from course.errors import CourseError
from course.teaching.grading.batch import Grader, grade_all, paper_of
from course.teaching.grading.processes import Limits, Runners
from course.teaching.grading.sandbox import isolated_sandbox, trusting_sandbox
from course.teaching.grading.submissions import Submission, find_submissions
from course.teaching.results.adding import add_download
from course.teaching.results.folder import bring_up_to_date
from course.teaching.results.record import Record
from support.file_names import on_disk

TOY_FOLDER = Path(__file__).with_name("toy")
TOY = load_assignment(TOY_FOLDER / "hw9_toy.json")
TEMPLATE = TOY.master.for_students()
SETUP = TEMPLATE.code[0]
STUB = 'def {}(x):\n    """Do it."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
DOUBLE = "def double(x):\n    return np.multiply(x, 2)"
ADD_UP = "def add_up(x):\n    return np.sum(x)"
CHECKS = "check(double)\ncheck(add_up)"


def notebook_json(*code, markdown=(), printed="", python=None):
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in code]
    cells += [{"cell_type": "markdown", "source": source} for source in markdown]
    cells[0]["outputs"] = [{"output_type": "stream", "text": printed}]
    metadata = {"language_info": {"version": python}}
    return json.dumps({"cells": cells, "metadata": metadata}, ensure_ascii=False).encode()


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
def shared_runners(kind):
    """Return this test process's "isolated" or "trusting" runners, or those of "windows"."""
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    prepare = isolated_or_skip if kind == "isolated" else trusting_sandbox
    runners = Runners(prepare(Path(scratch.name), []))
    if kind == "windows":
        without = "import os, sys; vars(os).pop('fork', None); sys.modules['resource'] = None"
        runners.sandbox.command.append(f"{without}; exec(sys.argv[1])")
        runners.forks = False
    atexit.register(scratch.cleanup)
    atexit.register(runners.close)
    return runners


def grade_files(tmp_path, files, runners, *, seconds=20, megabytes=1024, workers=1, **options):
    """Grade `files` as the toy assignment, with the reports in `tmp_path / "out"`."""
    submissions = find_submissions(write_files(tmp_path / "class", files), tmp_path)
    limits = Limits(seconds, megabytes * 2**20)
    grader = Grader(TOY, runners, limits, 2, **options)
    return grade_into(tmp_path / "out", grader, submissions, workers)


def grade_into(out, grader, submissions, workers=1):
    record = Record(paper_of(grader.assignment))
    waiting = add_download(record, submissions, record.paper.template)
    grade_all(grader.judge, record, waiting, out, workers)
    bring_up_to_date(out, record)
    return record.results


def grade_cells(tmp_path, cells, runners, printed="", python=None, **options):
    notebook = notebook_json(*cells, printed=printed, python=python)
    return grade_files(tmp_path, {"ada.ipynb": notebook}, runners, **options)[0]


@functools.cache
def _grader_of(master):
    """Its answer keys take seconds to make."""
    return Grader(load_assignment(master), None, Limits(30, 2**31), 2)


def grade_paths(master, paths, out, runners):
    """Grade stored notebooks as the assignment of `master`."""
    grader = _grader_of(master)
    grader.runners = runners
    files = [Submission((f"student{number}",), path) for number, path in enumerate(paths)]
    return grade_into(out, grader, files)


def read_grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
