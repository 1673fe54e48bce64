"""An assignment is a master notebook and a file of exercises. Find the two, and join them."""

import re
from dataclasses import replace
from pathlib import Path

from course.errors import CourseError
from course.notebooks import NeedsReview, Notebook, read_notebook
from helpers.homework.model import Assignment, Exercise, Question, read_exercises
from helpers.paths import course_folder

_EXERCISE_ID, _QUESTION_ID = re.compile(r"test_(\w+)"), re.compile(r"answer_(\w+)")
_STATED_POINTS = re.compile(r"^#+ .*\((\d+) points?\)", re.MULTILINE)


def course_masters() -> dict[str, Path]:
    """Return the course's masters by short name.

    A wheel has none. There the templates serve, which have the same exercises and points.
    """
    notebooks = course_folder("notebooks")
    folders = ("labs", "homework", "solutions")
    paths = [path for name in folders for path in sorted((notebooks / name).glob("*.ipynb"))]
    return {short_name(path): path for path in paths}


def short_name(master: Path) -> str:
    """Return ``"hw3"`` for ``hw3_spam.ipynb``."""
    return master.stem.partition("_")[0]


def template_of(master: Path) -> Path:
    """Return where the students' copy of one of the course's masters is stored."""
    folder = "labs" if master.name.startswith("lab") else "homework"
    return master.parent.parent / folder / master.name


def find_master(name: str) -> Path:
    """Return the master for a short name, such as ``"hw3"``, or for a path."""
    masters = course_masters()
    if name in masters:
        return masters[name]
    if name.endswith(".ipynb"):
        return Path(name)
    raise CourseError(f"HW must be a master's path or one of {', '.join(masters)}, not {name!r}.")


def read_master(path: Path) -> Notebook:
    """Read a master, or say why that cannot be done."""
    try:
        return read_notebook(path, path.name)
    except NeedsReview as cause:
        raise CourseError(f"The master {path} is unusable: {cause}.") from None


def exercise_file(master: Path) -> Path:
    """Return exam.py beside exam.ipynb, or ../exercises/hw3.py for hw3_spam.ipynb."""
    beside = master.with_suffix(".py")
    apart = master.resolve().parent.parent / "exercises" / f"{short_name(master)}.py"
    for path in (beside, apart):
        if path.is_file():
            return path
    raise CourseError(f"{master} has no file of exercises. Expected {beside} or {apart}.")


def load_assignment(master: Path) -> Assignment:
    """Return what the master asks and what it is worth, or name where the two files disagree."""
    points, questions = _graded_cells(master)
    file = exercise_file(master)
    try:
        defined = {exercise.name: exercise for exercise in read_exercises(file)}
    except Exception as error:
        raise CourseError(f"{file}: {type(error).__name__}: {error}") from error
    if missing := [name for name in points if name not in defined]:
        raise CourseError(f"{master} grades {', '.join(missing)}, which {file} does not define.")
    if spare := [name for name in defined if name not in points]:
        raise CourseError(
            f"{file} defines {', '.join(spare)}, which {master} does not grade. "
            "Take it out of EXERCISES, or give it its cells in the master."
        )
    exercises = tuple(_worth(defined[name], worth, file) for name, worth in points.items())
    return Assignment(master.stem, exercises, tuple(questions))


def _worth(exercise: Exercise, points: int, file: Path) -> Exercise:
    if exercise.points not in (None, points):
        raise CourseError(
            f"{file} gives {exercise.name} {exercise.points} points, and its master {points}. "
            "Only the master needs to say."
        )
    return replace(exercise, points=points)


def _graded_cells(master: Path) -> tuple[dict[str, int], list[Question]]:
    """Read nbgrader's metadata, and hold it against the points that the headings promise."""
    exercises, questions, stated = {}, [], None
    for number, cell in enumerate(read_master(master).cells, start=1):
        if cell.kind == "markdown" and (heading := _STATED_POINTS.search(cell.source)):
            stated = int(heading[1])
        if cell.points is None:
            continue
        where, name = f"Cell {number} of {master}", str(cell.grade_id)
        if not isinstance(cell.points, int | float) or cell.points < 0 or cell.points % 1:
            raise CourseError(f"{where} must be worth a whole number of points.")
        points = int(cell.points)
        if stated not in (None, points):
            raise CourseError(
                f"{where} ({name}) is worth {points} points in its metadata, "
                f"but its heading says {stated}."
            )
        if found := _EXERCISE_ID.fullmatch(name):
            exercises[found[1]] = points
        elif found := _QUESTION_ID.fullmatch(name):
            questions.append(Question(found[1].replace("_", "."), points))
        else:
            raise CourseError(f"{where} is graded, so its id must be test_FUNCTION or answer_1_2.")
        stated = None
    return exercises, questions
