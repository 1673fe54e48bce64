"""An assignment is a master notebook and a file of exercises. Find the two, and join them."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from course.errors import CourseError
from course.markers import ANSWER_LABEL, LESSON_TITLE, POINTS, question_in
from course.notebooks import FORMAT_VERSION, NeedsReview, Notebook, read_notebook, short_name
from helpers.homework.model import Exercise, read_exercises
from helpers.language import TRANSLATIONS, later
from helpers.paths import course_folder

#: The project's notebook is its own master. It is made from this lesson, and lies beside it.
PROJECT, PROJECT_LESSON = "project", "14_your_own_data.ipynb"
_NOTEBOOKS = course_folder("notebooks")


@dataclass(frozen=True)
class Assignment:
    """A master with its exercises, and the points of each written question by its id."""

    path: Path
    master: Notebook
    exercises: tuple[Exercise, ...]
    questions: dict[str, int]
    is_project: bool = False  # then it has no exercises, and nothing is run

    @property
    def name(self) -> str:
        """The short name, such as ``"hw3"``."""
        return short_name(self.path)

    @property
    def possible(self) -> int:
        """What the functions are worth together."""
        return sum(exercise.points or 0 for exercise in self.exercises)

    @cached_property
    def editions(self) -> list[Notebook]:
        """The master in each language that has it. For a copy, those of the course's own."""
        folder, name = self.path.resolve().parent.name, self.path.name
        if len(beside := read_editions(f"{folder}/{name}", _notebooks_around(self.path))) > 1:
            return beside
        own = course_masters().get(self.name)
        return read_editions(f"{own.parent.name}/{name}" if own else name)

    def with_exercises_from(self, path: Path) -> "Assignment":
        """Return a copy that also has the ``EXERCISES`` of an instructor's own Python file."""
        if self.is_project:
            raise CourseError("--exercises: a project is never run, so it can have none.")
        added = _exercises_in(path)
        for name, exercise in added.items():
            if name in (each.name for each in self.exercises):
                raise CourseError(f"{path}: {self.name} would have two exercises called {name}.")
            if exercise.points is None:
                raise CourseError(f"{path}: {name} is in no master, so it needs `points`.")
        return replace(self, exercises=(*self.exercises, *added.values()))


def course_masters() -> dict[str, Path]:
    """Return the course's masters by short name.

    A wheel has none. There the templates serve, which have the same exercises and points.
    """
    folders = ("labs", "homework", "solutions")
    paths = [path for name in folders for path in sorted((_NOTEBOOKS / name).glob("*.ipynb"))]
    return {short_name(path): path for path in paths}


def template_of(master: Path) -> Path:
    """Return where the students' copy of one of the course's masters is stored."""
    folder = "labs" if master.name.startswith("lab") else "homework"
    return master.parent.parent / folder / master.name


def find_master(name: str) -> Path:
    """Return the master for a short name, such as ``"hw3"``, or for a path."""
    masters = course_masters() | {PROJECT: _NOTEBOOKS / f"{PROJECT}.ipynb"}
    if name in masters:
        return masters[name]
    if name.endswith(".ipynb"):
        return Path(name)
    raise CourseError(f"HW must be a master's path or one of {', '.join(masters)}, not {name!r}.")


def read_master(path: Path) -> Notebook:
    try:
        master = read_notebook(path, path.name)
        master.for_students()
    except NeedsReview as cause:
        raise CourseError(f"The master {path} is unusable: {cause}.") from None
    except ValueError as fault:
        raise CourseError(f"A cell of the master {path} {fault}.") from None
    return master


def exercise_file(master: Path) -> Path:
    """Return exam.py beside exam.ipynb, or ../exercises/hw3.py for hw3_spam.ipynb."""
    beside = master.with_suffix(".py")
    apart = _notebooks_around(master) / "exercises" / f"{short_name(master)}.py"
    for path in (beside, apart):
        if path.is_file():
            return path
    raise CourseError(f"{master} has no file of exercises. Expected {beside} or {apart}.")


def read_editions(name: str, notebooks: Path = _NOTEBOOKS) -> list[Notebook]:
    """Return each language's version of a notebook: the course's, or one in `notebooks`."""
    paths = (notebooks / code / name for code in ("", *TRANSLATIONS))
    return [read_master(path) for path in paths if path.is_file()]


def _notebooks_around(master: Path) -> Path:
    edition = master.resolve().parent.parent
    return edition.parent if edition.name in TRANSLATIONS else edition


def load_assignment(path: Path) -> Assignment:
    """Return what a master asks and what it is worth, or name where its two files disagree."""
    master = read_master(path)
    points, questions = _tasks(master, path)
    if not points and master.assignment == PROJECT:
        return Assignment(path, master, (), questions, is_project=True)
    defined = _exercises_in(file := exercise_file(path))
    if missing := [name for name in points if name not in defined]:
        raise CourseError(f"{path} grades {', '.join(missing)}, which {file} does not define.")
    for name, exercise in defined.items():
        if name not in points:
            raise CourseError(
                f"{file} defines {name}, which {path} does not grade. "
                "Take it out of EXERCISES, or give it its cells in the master."
            )
        if exercise.points not in (None, points[name]):
            raise CourseError(
                f"{file} gives {name} {exercise.points} points, and its master {points[name]}. "
                "Only the master needs to say."
            )
    exercises = tuple(replace(defined[name], points=worth) for name, worth in points.items())
    return Assignment(path, master, exercises, questions)


def confirm_assignment(notebook: Notebook, assignment: Assignment) -> None:
    """Raise `NeedsReview` unless `notebook` answers `assignment`. Its functions decide."""
    functions = set(notebook.functions())
    found = len(functions & {exercise.name for exercise in assignment.exercises})
    for name, others in _course_functions().items():
        if name != assignment.name and len(functions & others) > found:
            raise NeedsReview(later("wrong assignment: it looks like {name}", name=name))
    if notebook.cells and LESSON_TITLE.match(notebook.cells[0].source):
        raise NeedsReview(later("wrong assignment: it looks like a lesson"))
    if assignment.exercises and not found:
        raise NeedsReview(
            later("wrong assignment: it defines none of {name}'s functions", name=assignment.name)
        )
    if notebook.format not in (None, FORMAT_VERSION):
        raise NeedsReview(later("its template is from another version of the course"))


@cache
def _course_functions() -> dict[str, set[str]]:
    return {name: set(read_master(path).checks()) for name, path in course_masters().items()}


def _exercises_in(file: Path) -> dict[str, Exercise]:
    try:
        return {exercise.name: exercise for exercise in read_exercises(file)}
    except Exception as error:
        raise CourseError(f"{file}: {type(error).__name__}: {error}") from error


def _tasks(master: Notebook, path: Path) -> tuple[dict[str, int], dict[str, int]]:
    """Return the points of each exercise, and of each question.

    A task is a `check` or an answer's label, and is worth what the heading above it says.
    nbgrader goes by the cell's metadata, so that must agree if it is there.
    """
    questions: dict[str, int] = {}
    exercises, stated, asked = {}, None, ""
    for number, cell in enumerate(master.cells, start=1):
        where, text = f"Cell {number} of {path}", cell.source if cell.kind == "markdown" else ""
        names, label = Notebook([cell]).checks(), ANSWER_LABEL.match(text)
        if asked and (POINTS.search(text) or question_in(text)):
            break
        asked, stated = question_in(text) or asked, POINTS.search(text) or stated
        if not names and not label:
            if cell.points:
                raise CourseError(
                    f"{where} has points, but neither a `check` nor an answer's label."
                )
            continue
        if stated is None or len(names) > 1:
            raise CourseError(f"{where} needs a heading with whole points, as in '(2 points)'.")
        points = int(stated[1])
        if cell.points not in (None, points):
            raise CourseError(
                f"{where} is worth {points} points by its heading, and {cell.points} by the "
                "`points` in its nbgrader metadata. Make the two agree: JupyterLab edits a cell's "
                "metadata under Property Inspector > Advanced Tools."
            )
        if not label:
            exercises[names[0]] = points
        elif question_in(stated.string) == label["id"] and label["id"] not in questions:
            questions[label["id"]] = points
        else:
            raise CourseError(
                f"{where} must follow the one cell that begins '### Question {label['id']}'."
            )
        stated, asked = None, ""
    if asked:
        raise CourseError(
            f"Question {asked} of {path} has no answer. Follow it with a cell that begins "
            f"exactly **Answer {asked}**"
        )
    if not exercises and not questions:
        raise CourseError(f"{path} has no `check` and no question, so it is not a master.")
    return exercises, questions
