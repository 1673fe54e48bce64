"""`course assign`: make what students get from an instructor's own master."""

import argparse
from pathlib import Path

from course.colab import set_up_code, with_set_up
from course.errors import CourseError
from course.files import is_in_use, write_whole
from helpers.language import speaking, tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("master", metavar="MASTER", type=Path, help="a notebook with its .py file beside it")
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder for the handout")
    summary = "add a first cell that installs the course from SOURCE: a git URL or a wheel"
    add("--colab", metavar="SOURCE", help=summary)


def run(arguments: argparse.Namespace) -> int:
    """Write the template, and what `check` needs for the exercises that are not the course's."""
    # Imported here so that `--help` does not wait for Jupyter's libraries.
    import nbformat

    from course.assignments import load_assignment
    from course.handouts import make_template
    from course.teaching.checks_file import record
    from course.teaching.grading.rerun import FIRST_UNUSED_SEED, Keys
    from course.teaching.handout_checks import confirm_handout
    from helpers.homework.catalogue import RECORDING_SUFFIX

    master, out = arguments.master, arguments.out
    assignment = load_assignment(master)
    if assignment.is_project:
        raise CourseError(f"{master} is a project, which hides nothing. Hand it out as it is.")
    if is_in_use(out):
        raise CourseError(f"--out: {out} is already in use. Name a new folder.")
    for exercise in assignment.exercises:
        Keys(exercise, FIRST_UNUSED_SEED)  # stops at one that could not be graded
    recording, checks_file = record(assignment.exercises), master.stem + RECORDING_SUFFIX
    with speaking(assignment.master.language):
        set_up = "" if arguments.colab is None else set_up_code(arguments.colab)
        if set_up and recording:
            note = tr("Each time, also upload {file} under Files.", file=checks_file)
            set_up += f"\n# {note}"
        try:
            notebook = nbformat.reads(master.read_text(encoding="utf-8-sig"), as_version=4)
            notebook = nbformat.v4.upgrade(notebook)  # the cells that are added have ids
            handout = make_template(notebook, assignment.name)
            confirm_handout(notebook, handout, assignment)
        except (CourseError, ValueError, nbformat.ValidationError) as error:
            raise CourseError(f"{master}: {error}") from error
    content = f"{nbformat.writes(handout)}\n".encode()
    files = {master.name: with_set_up(content, set_up) if set_up else content}
    if recording:
        files[checks_file] = f"{recording}\n".encode()
    for name, content in files.items():
        write_whole(out / name, content)
    points = assignment.possible + sum(assignment.questions.values())
    print(f"Give students what is in {out}: {' and '.join(files)}. It is worth {points} points.")
    return 0
