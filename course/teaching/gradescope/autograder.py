"""Grade one submission on Gradescope, whose containers cannot be counted on for bubblewrap.

This process is root's, and judges. The notebook runs as `nobody`, who can neither read the
references nor write the results.
"""

import contextlib
import json
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from course.assignments import Assignment, find_master, load_assignment, read_master
from course.errors import CourseError
from course.teaching.gradescope.command import SETTINGS
from course.teaching.grading.batch import Grader
from course.teaching.grading.command import FIRST_UNUSED_SEED, MEGABYTES, SECONDS
from course.teaching.grading.processes import Limits, Runners
from course.teaching.grading.results import Result
from course.teaching.grading.sandbox import trusting_sandbox
from course.teaching.grading.students import Student
from course.teaching.grading.submissions import MB, find_submissions
from course.teaching.reports.text import printable
from helpers.language import speaking, tr


def grade(root: Path, scratch: Path) -> dict[str, Any]:
    """Return the content of results.json."""
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    master = find_master(str(root / "source" / settings["master"]))
    assignment, limits = load_assignment(master), Limits(SECONDS, MEGABYTES * MB)
    (scratch / "unpacked").mkdir(mode=0o700)
    try:
        submissions = find_submissions(root / "submission", scratch / "unpacked")
    except CourseError as error:
        return _refusal([str(error)])
    with contextlib.closing(Runners(trusting_sandbox(scratch, [], user="nobody"))) as runners:
        partial = settings["partial_credit"]
        grader = Grader(
            assignment, read_master(master), runners, limits, FIRST_UNUSED_SEED, partial
        )
        results = [
            grader.grade_one(each, Result(each.file, Student("")), threading.Event())
            for each in submissions
        ]
    graded = [result for result in results if result.is_graded]
    with speaking("zh" if any(result.language == "zh" for result in results) else "en"):
        if len(graded) != 1:
            return _refusal([f"{result.file}: {_status(result)}" for result in results])
        return _scores(graded[0], assignment)


def _status(result: Result) -> str:
    """Here the status is shown to the student."""
    if not result.is_graded:
        return tr("review: {cause}", cause=tr(result.cause))
    doubts = tr(", and ").join(map(tr, result.doubts))
    return tr("graded, but {doubts}", doubts=doubts) if doubts else tr("graded")


def _scores(result: Result, assignment: Assignment) -> dict[str, Any]:
    tests = [
        {
            "name": exercise.name + (tr(" (needs a look)") if mark.doubt else ""),
            "score": mark.points,
            "max_score": exercise.points,
            "output": printable(f"{mark.message}\n{tr(mark.doubt)}".strip()),
            "output_format": "text",
        }
        for exercise, mark in zip(assignment.exercises, result.marks.values(), strict=True)
    ]
    return _report(_status(result)) | {"score": result.total, "tests": tests}


def _refusal(reasons: list[str]) -> dict[str, Any]:
    advice = tr(
        "Nothing was graded. Hand in exactly one notebook of this assignment, and try again."
    )
    return _report("\n".join([advice, *reasons[:20]])) | {"score": 0}


def _report(text: str) -> dict[str, Any]:
    return {"output": printable(text), "output_format": "text"}


def main(root: Path) -> None:
    """Write the results under `root`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch).chmod(0o755)
        report = grade(root, Path(scratch))
    (root / "results" / "results.json").write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
