"""The options of `course gradescope`, and the zip that it writes."""

import argparse
import json
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from course.assignments import exercise_file, find_master, load_assignment
from course.colab import requirements
from course.errors import CourseError
from course.files import write_whole, zip_bytes
from course.teaching.grading.stage import own_files
from helpers.language import LANGUAGES, edition_folder, translations_folder
from helpers.paths import HOME, PACKAGE, course_folder

SETTINGS = "settings.json"
_SCRIPTS = ("setup.sh", "run_autograder")
_ONLY_FOR_EDITING = ("jupyterlab", "ipykernel", "nbclient", "nbformat")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("homework", metavar="HW", help="the assignment, such as hw4, or the path of a master")
    add("--out", metavar="FILE", type=Path, help="default: HW-autograder.zip")
    add("--partial-credit", action="store_true", help="half points for failing only named edges")


def run(arguments: argparse.Namespace) -> int:
    """Write a zip that holds this installation's grader, so that both give the same grades."""
    master = find_master(arguments.homework)
    assignment = load_assignment(master)
    if assignment.is_project:
        raise CourseError("The project has nothing to run. Mark it with `course grade project`.")
    out = arguments.out or Path(f"{assignment.name}-autograder.zip")
    if out.exists():
        raise CourseError(f"{out} exists, and is never overwritten. Name another with --out.")
    exercises = exercise_file(master)
    paths = dict(_course_files())
    paths |= {f"assignment/{path.name}": path for path in exercises.parent.glob("_*.py")}
    paths |= {f"assignment/{master.name}": master, f"assignment/{master.stem}.py": exercises}
    settings = {"master": f"assignment/{master.name}", "partial_credit": arguments.partial_credit}
    texts = {name: Path(__file__).with_name(name).read_text("utf-8") for name in _SCRIPTS}
    texts |= {SETTINGS: json.dumps(settings), "requirements.txt": "".join(_requirements())}
    texts["python-version"] = "{}.{}".format(*sys.version_info)
    files = {name: text.encode() for name, text in texts.items()}
    files |= {name: path.read_bytes() for name, path in paths.items()}
    write_whole(out, zip_bytes(files, executable=_SCRIPTS))
    print(f"Upload {out} as the autograder, and set its points to {assignment.possible}.")
    return 0


def _course_files() -> Iterator[tuple[str, Path]]:
    content = [course_folder("data"), course_folder("notebooks") / "exercises"]
    for language in LANGUAGES:
        content += [edition_folder("notebooks", language) / name for name in ("homework", "labs")]
        content += [translations_folder(language) / name for name in ("messages", "exercises")]
    folders = {Path(__file__).parents[2]: "course", PACKAGE: "helpers"}
    folders |= {folder: folder.relative_to(HOME).as_posix() for folder in content}
    for folder, name in folders.items():
        for path in own_files(folder):
            yield f"{name}/{path.relative_to(folder).as_posix()}", path


def _requirements() -> Iterator[str]:
    for name in sorted({*requirements(), "ipython"}):
        if not name.startswith(_ONLY_FOR_EDITING):
            yield f"{name}=={metadata.version(name)}\n"
