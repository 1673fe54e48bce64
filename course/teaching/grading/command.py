"""The options of `course grade`."""

import argparse
from collections.abc import Callable
from pathlib import Path

FIRST_UNUSED_SEED = 2  # `check` has 0 and `require` has 1
SECONDS, MEGABYTES = 30, 2048


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "homework",
        metavar="HW",
        help="the assignment, such as hw1 or project, or the path of a master",
    )
    add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder, a zip or one notebook")
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder for the results")
    add("--add", action="store_true", help="add late work to the results that are in DIR")
    add("--student", metavar="ID", help="with --add: whose work this is, by id or name")
    add("--roster", metavar="FILE", type=Path, help="a class list, as .csv or .xlsx")
    add("--trust", action="store_true", help="run student code with no isolation")
    add("--exercises", metavar="FILE", type=Path, help="a Python file of private exercises")
    summary = "half points for failing only named edges"
    add("--partial-credit", action="store_true", default=None, help=summary)
    summary = f"chooses the inputs (default: {FIRST_UNUSED_SEED})"
    add("--seed", metavar="N", type=_at_least(FIRST_UNUSED_SEED), help=summary)
    for option, metavar, least, default, summary in (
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
    from course.teaching.grading.run import grade_download

    grade_download(arguments)
    return 0


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 2**32:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to 2**32 - 1")
        return int(text)

    return whole_number
