"""`course assign`: make what students get from an instructor's own master."""

import argparse
from pathlib import Path
from typing import Any

from course.errors import CourseError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options of `course assign`."""
    add = parser.add_argument
    add("master", metavar="MASTER", type=Path, help="a notebook with its .py file beside it")
    add(
        "--out",
        metavar="DIR",
        type=Path,
        required=True,
        help="a new folder for the students' files",
    )


def run(arguments: argparse.Namespace) -> int:
    """Write the template, and what `check` needs for the exercises that are not the course's."""
    # Imported here so that the other commands, and `--help`, start at once.
    import nbformat

    from course.assignments import load_assignment
    from course.handouts import make_template
    from course.teaching.checks_file import record
    from course.teaching.grading.command import FIRST_UNUSED_SEED
    from course.teaching.grading.rerun import Keys
    from helpers.homework.catalogue import RECORDING_SUFFIX

    master, out = arguments.master, arguments.out
    assignment = load_assignment(master)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise CourseError(f"--out: {out} is already in use. Name a new folder.")
    try:
        notebook = nbformat.reads(master.read_text(encoding="utf-8-sig"), as_version=4)
        files = {master.name: nbformat.writes(make_template(notebook, assignment.name))}
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{master}: {error}") from error
    for exercise in assignment.exercises:
        Keys(exercise, FIRST_UNUSED_SEED)  # stops at one that could not be graded
    _rehearse(notebook, master, [exercise.name for exercise in assignment.exercises])
    if recording := record(assignment.exercises):
        files[master.stem + RECORDING_SUFFIX] = recording
    out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (out / name).write_text(text + "\n", encoding="utf-8", newline="\n")
    points = sum(each.points or 0 for each in assignment.exercises)
    points += sum(each.points for each in assignment.questions)
    print(f"Give students what is in {out}: {' and '.join(files)}. It is worth {points} points.")
    return 0


def _rehearse(notebook: Any, master: Path, exercises: list[str]) -> None:
    """Run the master, whose cells must all work and whose solutions must pass."""
    from nbformat.v4 import new_code_cell

    from course.running import run_cells

    tests = ["from helpers.homework import require", *(f"require({name})" for name in exercises)]
    notebook.cells.append(new_code_cell("\n".join(tests)))
    try:
        run_cells(notebook, master.resolve().parent)
    except CourseError as error:
        raise CourseError(f"{master} must run, and its solutions must pass. {error}") from None
