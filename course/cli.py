"""Parse the command line and hand over to the command's own module."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from course.errors import CourseError

FOR_WHOM = {"studying": "", "authoring": "for authors: ", "teaching": "for instructors: "}
COMMANDS = {
    "start": ("studying.start", "copy the lessons and homework to a folder and open JupyterLab"),
    "progress": ("studying.progress", "show what you have done, and what to do next"),
    "refresh": ("authoring.refresh", "rebuild what an edit has outdated, in every language"),
    "translate": ("authoring.translation.command", "list what needs translating"),
    "quiz": ("teaching.exams.command", "write an exam, for paper, Canvas and Moodle"),
    "grade": ("teaching.grading.command", "grade a folder or zip of submissions"),
    "return": ("teaching.returning.command", "add up the marks, ready for Canvas or Moodle"),
    "assign": ("teaching.assign", "make what students get from a master of your own"),
    "slides": ("teaching.slides.command", "write a lecture for each lesson, as one HTML file"),
    "gradescope": ("teaching.gradescope.command", "write an autograder zip for Gradescope"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one `course` command and return its exit status."""
    parser = argparse.ArgumentParser(prog="course", description="The course Judging Models.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    words = sys.argv[1:] if argv is None else argv
    for name, (place, purpose) in COMMANDS.items():
        summary = FOR_WHOM[place.partition(".")[0]] + purpose
        command = commands.add_parser(name, help=summary, description=summary)
        if name in words:  # so that no command waits for another's libraries
            module = import_module(f"course.{place}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)

    # Without this, a kernel named python3 in the user's home wins over the course's own.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A folder's name may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return arguments.run(arguments)
    except (CourseError, OSError) as error:
        print(f"course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
