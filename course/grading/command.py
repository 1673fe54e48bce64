"""The options of `course grade`, and what it tells the instructor."""

from __future__ import annotations

import argparse
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from course.errors import CourseError

if TYPE_CHECKING:
    from course.grading.reports import Result
    from helpers.homework.model import Assignment

_FIRST_UNUSED_SEED = 2  # `check` has 0 and `require` has 1
_MOST_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options of `course grade`."""
    add = parser.add_argument
    add("homework", metavar="HW", help="the assignment, such as hw1")
    add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder, a zip or one notebook")
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder for the results")
    add("--trust", action="store_true", help="run student code with no isolation")
    add("--exercises", metavar="FILE", type=Path, help="a Python file of private exercises")
    for option, metavar, least, default, summary in (
        ("--seed", "N", _FIRST_UNUSED_SEED, _FIRST_UNUSED_SEED, "chooses the inputs"),
        ("--time-limit", "SECONDS", 1, 30, "CPU time for each exercise"),
        ("--memory-limit", "MB", 512, 2048, "memory for each exercise"),
    ):
        summary += " (default: %(default)s)"
        add(option, metavar=metavar, type=_at_least(least), default=default, help=summary)
    summary = "submissions graded at once (default: one a core, as far as memory allows)"
    add("--workers", metavar="N", type=_at_least(1), help=summary)


def run(arguments: argparse.Namespace) -> int:
    """Grade the submissions. Files flagged for review do not change the exit status."""
    # Imported here so that the other commands, and `--help`, start at once.
    import joblib
    import psutil

    from course.grading.batch import Grader
    from course.grading.notebook import read_template
    from course.grading.sandbox import isolated_sandbox, trusting_sandbox
    from course.grading.submissions import MB, find_submissions
    from course.grading.supervisor import Limits

    out: Path = arguments.out
    assignment = _assignment(arguments.homework, arguments.exercises)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise CourseError(
            f"--out: {out} is already in use, and is never overwritten. Name a new folder."
        )
    template = read_template(assignment)
    limits = Limits(arguments.time_limit, arguments.memory_limit * MB)
    affordable = max(1, psutil.virtual_memory().available // limits.memory)
    workers = arguments.workers or min(joblib.cpu_count(), affordable)

    with tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        (scratch / "unpacked").mkdir()
        submissions = find_submissions(arguments.submissions, scratch / "unpacked")
        out.mkdir(parents=True, exist_ok=True)  # only what exists can be hidden from the sandbox
        private = [path for path in (arguments.submissions, out, arguments.exercises) if path]
        prepare = trusting_sandbox if arguments.trust else isolated_sandbox
        grader = Grader(assignment, template, prepare(scratch, private), limits, arguments.seed)
        # `kill` should tidy up as Ctrl-C does.
        usual_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            results = grader.grade(submissions, out, workers)
        except KeyboardInterrupt:
            print(f"Interrupted. What was finished is in {out}.", file=sys.stderr)
            raise
        finally:
            signal.signal(signal.SIGTERM, usual_handler)
    _summarise(results, out)
    return 0


def _assignment(name: str, exercises: Path | None) -> Assignment:
    from helpers.homework.assignments import ASSIGNMENTS

    if name not in ASSIGNMENTS:
        raise CourseError(f"HW must be one of {', '.join(ASSIGNMENTS)}, not {name!r}.")
    if exercises is None:
        return ASSIGNMENTS[name]
    try:
        return ASSIGNMENTS[name].with_exercises_from(exercises)
    except Exception as error:
        raise CourseError(f"--exercises: {exercises}: {type(error).__name__}: {error}") from error


def _summarise(results: list[Result], out: Path) -> None:
    flagged = [result for result in results if result.status != "graded"]
    for result in flagged[:_MOST_LISTED]:
        print(f"  {result.file!r}: {result.status}")  # repr, since a name can hold terminal codes
    if len(flagged) > _MOST_LISTED:
        print(f"  and {len(flagged) - _MOST_LISTED} more")
    graded = sum(bool(result.marks) for result in results)
    print(f"Graded {graded} of {len(results)} files, with {len(flagged)} to look at.")
    print(f"Grades: {out / 'grades.csv'}")


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 2**32:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to 2**32 - 1")
        return int(text)

    return whole_number
