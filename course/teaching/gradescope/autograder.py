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

from course.assignments import Assignment, load_assignment
from course.errors import CourseError
from course.files import write_whole
from course.teaching.gradescope.command import SETTINGS
from course.teaching.grading.batch import Grader, grade_one
from course.teaching.grading.processes import SECONDS, Limits, Runners
from course.teaching.grading.rerun import FIRST_UNUSED_SEED
from course.teaching.grading.sandbox import trusting_sandbox
from course.teaching.grading.submissions import MB, find_submissions
from course.teaching.names.students import Student
from course.teaching.results.record import Result
from course.teaching.text import printable
from helpers.language import ORIGINAL, speaking, tr

# By default Gradescope gives 768 MB, which this process shares, and ten minutes on the clock.
# Past either, the score is 0.
LIMITS = Limits(SECONDS, 450 * MB)
CLOCK_SECONDS = 8 * 60


def grade(root: Path, scratch: Path, stop: threading.Event) -> None:
    """Write results.json, and write it again after each function, in case the run is cut short."""

    def write(report: dict[str, Any]) -> None:
        write_whole(root / "results" / "results.json", json.dumps(report).encode())

    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    assignment = load_assignment(root / "source" / settings["master"])
    try:
        submissions = find_submissions(root / "submission", scratch)
    except CourseError as error:
        return write(_refusal([str(error)]))

    def so_far(result: Result) -> None:
        with speaking(result.language):
            write(_scores(result, assignment) | _cut_short())

    with contextlib.closing(Runners(trusting_sandbox(scratch, [], user="nobody"))) as runners:
        options = (FIRST_UNUSED_SEED, settings["partial_credit"], so_far)
        judge = Grader(assignment, runners, LIMITS, *options).judge
        write(_cut_short() | {"score": 0})
        try:
            results = [grade_one(judge, s, Result(s.file, Student("")), stop) for s in submissions]
        except InterruptedError:
            return None
    graded = [result for result in results if result.is_graded]
    languages = (result.language for result in results if result.language != ORIGINAL)
    with speaking(next(languages, ORIGINAL)):
        if len(graded) != 1:
            return write(_refusal([f"{result.file}: {result.status}" for result in results]))
        return write(_scores(graded[0], assignment))


def _scores(result: Result, assignment: Assignment) -> dict[str, Any]:
    most = {exercise.name: exercise.points for exercise in assignment.exercises}
    tests = [
        {
            "name": name + (tr(" (needs a look)") if mark.doubt else ""),
            "score": mark.points,
            "max_score": most[name],
            **_output(f"{mark.message}\n{tr(mark.doubt)}".strip()),
        }
        for name, mark in result.marks.items()
    ]
    return _output(result.status) | {"score": result.total, "tests": tests}


def _cut_short() -> dict[str, Any]:
    return _output(tr("Grading stopped before the end of the notebook. Tell your instructor."))


def _refusal(reasons: list[str]) -> dict[str, Any]:
    advice = tr(
        "Nothing was graded. Hand in exactly one notebook of this assignment, and try again."
    )
    return _output("\n".join([advice, *reasons[:20]])) | {"score": 0}


def _output(text: str) -> dict[str, Any]:
    return {"output": printable(text), "output_format": "text"}


def main(root: Path) -> None:
    stop = threading.Event()
    clock = threading.Timer(CLOCK_SECONDS, stop.set)
    clock.daemon = True
    clock.start()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch).chmod(0o755)
        grade(root, Path(scratch), stop)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
