"""grades.csv: a row for each file."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from course.assignments import Assignment
from course.errors import CourseError
from course.teaching.grading.results import Result
from course.teaching.reports.text import original_text, spreadsheet_text

GRADES = "grades.csv"
SPARE_GRADES = "grades-complete.csv"  # on Windows, a file that is open in Excel cannot be written
_BEFORE = ("file", "student", "id")
_AFTER = ("total", "possible", "status", "libraries", "feedback")


class GradesFile:
    """Keeps every row that it is given on disk, also while another program holds the file."""

    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self.path = folder / GRADES
        self.names = [exercise.name for exercise in assignment.exercises]
        self.possible = sum(exercise.points or 0 for exercise in assignment.exercises)
        if taken := set(self.names) & {*_BEFORE, *_AFTER}:
            raise CourseError(f"Rename the exercise {taken.pop()}: {GRADES} has such a column.")
        self.rows: list[list[object]] = []

    def add(self, result: Result, feedback: str) -> None:
        """Append a row."""
        self.rows.append(self._row(result, feedback))
        try:
            write_csv(self.path, self.rows[-1:], "a")
        except PermissionError:
            self._rewrite()

    def replace(self, results: Iterable[tuple[Result, str]]) -> None:
        """Write the whole file anew, from each result and its feedback's path."""
        self.rows = [self._row(*pair) for pair in results]
        self._rewrite()

    def _rewrite(self) -> None:
        draft = self.path.with_name("unfinished.tmp")  # an interruption must not leave half a file
        write_csv(draft, [[*_BEFORE, *self.names, *_AFTER], *self.rows], "w")
        try:
            draft.replace(self.path)
        except PermissionError:
            self.path = draft.replace(self.path.with_name(SPARE_GRADES))

    def _row(self, result: Result, feedback: str) -> list[object]:
        libraries = [
            f"{name}: {' '.join(mark.libraries)}"
            for name, mark in result.marks.items()
            if mark.libraries
        ]
        return [
            *map(spreadsheet_text, (result.file, result.student.name, result.student.id)),
            *(f"{result.marks[name].points:g}" if result.is_graded else "" for name in self.names),
            f"{result.total:g}" if result.is_graded else "",
            self.possible,
            spreadsheet_text(result.status),
            " | ".join(libraries),
            feedback,
        ]


def grades_path(folder: Path) -> Path:
    """Return the file that has every row."""
    return folder / (SPARE_GRADES if (folder / SPARE_GRADES).exists() else GRADES)


def read_grades(folder: Path) -> list[dict[str, str]]:
    """Return the rows of a results folder."""
    path = grades_path(folder)
    if not path.is_file():
        raise CourseError(f"{folder} has no {GRADES}. Name a folder that `course grade` wrote.")
    rows = read_csv(path)
    if len(rows) < 2 or not {*_BEFORE, *_AFTER} <= set(rows[0]):
        raise CourseError(
            f"{path} lacks its rows or its comma-separated columns. Was it saved by a spreadsheet?"
        )
    return [dict(zip(rows[0], map(original_text, row), strict=False)) for row in rows[1:]]


def read_csv(path: Path) -> list[list[str]]:
    """Return the rows of a UTF-8 file, but for empty ones."""
    csv.field_size_limit(2**31 - 1)  # Moodle's worksheet holds whole online texts
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [row for row in csv.reader(file) if any(row)]
    except (UnicodeDecodeError, csv.Error) as error:
        raise CourseError(f"{path} is not a CSV file in UTF-8 ({error}).") from None


def write_csv(path: Path, rows: Sequence[Sequence[object]], mode: str) -> None:
    """Write with a byte-order mark, without which Excel does not take a file for UTF-8."""
    with path.open(mode, encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
