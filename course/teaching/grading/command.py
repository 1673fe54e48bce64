"""The options of `course grade`, and what it tells the instructor."""

from __future__ import annotations

import argparse
import contextlib
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from course.errors import CourseError

if TYPE_CHECKING:
    from course.assignments import Assignment
    from course.teaching.grading.results import Result

FIRST_UNUSED_SEED = 2  # `check` has 0 and `require` has 1
SECONDS, MEGABYTES = 30, 2048
_MOST_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options of `course grade`."""
    add = parser.add_argument
    add("homework", metavar="HW", help="the assignment, such as hw1, or the path of a master")
    add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder, a zip or one notebook")
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder for the results")
    add("--trust", action="store_true", help="run student code with no isolation")
    add("--exercises", metavar="FILE", type=Path, help="a Python file of private exercises")
    add("--partial-credit", action="store_true", help="half points for failing only named edges")
    for option, metavar, least, default, summary in (
        ("--seed", "N", FIRST_UNUSED_SEED, FIRST_UNUSED_SEED, "chooses the inputs"),
        ("--time-limit", "SECONDS", 1, SECONDS, "for each statement and each check"),
        ("--memory-limit", "MB", 512, MEGABYTES, "memory for each notebook"),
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

    from course.assignments import exercise_file, find_master, read_master
    from course.teaching.grading.batch import Grader
    from course.teaching.grading.processes import Limits, Runners
    from course.teaching.grading.sandbox import isolated_sandbox, trusting_sandbox
    from course.teaching.grading.submissions import MB, find_submissions

    out: Path = arguments.out
    master = find_master(arguments.homework)
    assignment = _assignment(master, arguments.exercises)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise CourseError(
            f"--out: {out} is already in use, and is never overwritten. Name a new folder."
        )
    limits = Limits(arguments.time_limit, arguments.memory_limit * MB)
    affordable = max(1, psutil.virtual_memory().available // limits.memory)
    workers = arguments.workers or min(joblib.cpu_count(), affordable)

    with contextlib.ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        scratch = Path(stack.enter_context(folder))
        (scratch / "unpacked").mkdir()
        submissions = find_submissions(arguments.submissions, scratch / "unpacked")
        out.mkdir(parents=True, exist_ok=True)  # only what exists can be hidden from the sandbox
        private = [arguments.submissions, out, master, exercise_file(master)]
        private += [arguments.exercises] if arguments.exercises else []
        prepare = trusting_sandbox if arguments.trust else isolated_sandbox
        runners = stack.enter_context(contextlib.closing(Runners(prepare(scratch, private))))
        options = (arguments.seed, arguments.partial_credit)
        grader = Grader(assignment, read_master(master), runners, limits, *options)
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


def _assignment(master: Path, exercises: Path | None) -> Assignment:
    from course.assignments import load_assignment

    assignment = load_assignment(master)
    try:
        return assignment.with_exercises_from(exercises) if exercises else assignment
    except Exception as error:
        raise CourseError(f"--exercises: {exercises}: {type(error).__name__}: {error}") from error


def _summarise(results: list[Result], out: Path) -> None:
    from course.teaching.reports.grades import grades_path
    from course.teaching.reports.sheet import SHEET
    from course.teaching.reports.text import printable

    flagged = [result for result in results if result.status != "graded"]
    for result in flagged[:_MOST_LISTED]:
        print(printable(f"  {result.file!r}: {result.status}"))
    if len(flagged) > _MOST_LISTED:
        print(f"  and {len(flagged) - _MOST_LISTED} more")
    graded = sum(result.is_graded for result in results)
    print(f"Graded {graded} of {len(results)} files, with {len(flagged)} to look at.")
    if not graded:
        print("Is that the right assignment and download? To try again, name a new --out folder.")
        return
    if unanswered := sum(len(result.unanswered) for result in results):
        print(f"Written answers not found: {unanswered}. They are flagged on their pages.")
    print(f"Grades: {grades_path(out)}\nThe class at a glance: {out / 'class.html'}")
    print(f"Next: read {out / 'answers'}, fill in {out / SHEET}, and run `course return`.")


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 2**32:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to 2**32 - 1")
        return int(text)

    return whole_number
