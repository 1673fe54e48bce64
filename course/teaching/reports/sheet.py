"""marks.xlsx: a row for each student, in which the instructor marks and settles."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from course.errors import CourseError
from course.teaching.grading.students import Student, named_by_platform
from course.teaching.reports.answers import read_questions
from course.teaching.reports.grades import read_grades

SHEET = "marks.xlsx"
FUNCTIONS = "functions"
_WIDTHS = {"student": 24, "id": 12, "comment": 45, "note": 70, "file": 45}
_TO_FILL = PatternFill("solid", fgColor="FFF2CC")


@dataclass(frozen=True)
class Work:
    """A student's rows of grades.csv."""

    student: Student
    rows: list[dict[str, str]]

    @property
    def key(self) -> str:
        """The file by which the sheet's row is known, wherever the instructor moves it."""
        return self.rows[0]["file"]

    @property
    def notebooks(self) -> list[dict[str, str]]:
        """The rows that could hold the homework, so not a receipt or a report beside it."""
        found = [row for row in self.rows if row["total"] or ".ipynb" in row["file"].lower()]
        return found or self.rows

    @property
    def unsettled(self) -> str:
        """Why the functions' points need the instructor's decision, if they do."""
        if [row["status"] for row in self.notebooks] == ["graded"]:
            return ""
        return " | ".join(
            f"{row['file']}: {row['total'] and row['total'] + ' points, '}{row['status']}"
            for row in self.notebooks
        )


def read_class(folder: Path) -> tuple[list[Work], dict[str, int]]:
    """Return each student's work, and the most points that each column of marks can hold."""
    rows = read_grades(folder)
    by_student, attachments = defaultdict(list), {}
    named = named_by_platform([tuple(row["file"].split("/")) for row in rows])
    for row, student in zip(rows, named, strict=True):
        student = student or Student(row["student"], row["id"])
        by_student[student].append(row)
        if student not in attachments or (row["total"] and student.attachment):
            attachments[student] = student  # Canvas gives feedback the name of the file it answers
    maxima = {FUNCTIONS: int(rows[0]["possible"])}
    maxima |= {question.id: question.points for question in read_questions(folder)}
    return [Work(attachments[student], own) for student, own in by_student.items()], maxima


def write_sheet(folder: Path, unanswered: Mapping[str, list[str]]) -> None:
    """Create the workbook. A cell is left blank wherever a person must give the points."""
    works, maxima = read_class(folder)
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "marks", "B2"
    header = ["student", "id", *maxima, "comment", "note", "file"]
    sheet.append(header)
    for work in works:
        points = None if work.unsettled else float(work.notebooks[0]["total"])
        notes = [f"Type the functions' points. {work.unsettled}"] if work.unsettled else []
        for row in work.rows:
            notes += [f"No answer to {each} was found." for each in unanswered.get(row["file"], [])]
            notes += [] if row in work.notebooks else [f"Also handed in {row['file']}."]
        texts = [None, " ".join(notes)[:30_000], work.key]
        sheet.append(
            [work.student.name, work.student.id, points, *[None] * (len(maxima) - 1), *texts]
        )
    for number, (name, column) in enumerate(zip(header, sheet.columns, strict=True), start=1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = _WIDTHS.get(name, 11)
        column[0].font = Font(bold=True)
        for cell in column:
            cell.alignment = Alignment(vertical="top", wrap_text=name in ("comment", "note"))
            if name not in maxima or cell.row == 1:
                cell.number_format = "@"
            if isinstance(cell.value, str):
                cell.data_type = "s"  # or a name that begins with = becomes a formula
            elif cell.value is None and name in maxima:
                cell.fill = _TO_FILL
        if name in maxima:
            sheet.add_data_validation(
                _between_0_and(maxima[name], f"{letter}2:{letter}{sheet.max_row}")
            )
    content = io.BytesIO()
    book.save(content)
    with (folder / SHEET).open("xb") as file:  # "x": typed marks are never overwritten
        file.write(content.getvalue())


def _between_0_and(most: int, cells: str) -> DataValidation:
    words = f"From 0 to {most}"
    return DataValidation(
        "decimal",
        "0",
        str(most),
        showErrorMessage=True,
        showInputMessage=True,
        allowBlank=True,
        sqref=cells,
        prompt=words,
        error=words,
    )


def read_sheet(folder: Path, needed: list[str]) -> list[dict[str, object]]:
    """Return the workbook's rows by column heading, with formulas as their last results."""
    path = folder / SHEET
    try:
        book = load_workbook(path, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise CourseError(f"{path} cannot be read as a workbook ({error}).") from None
    sheet = book["marks"] if "marks" in book else book.worksheets[0]
    rows = [row for row in sheet.values if any(cell not in (None, "") for cell in row)]
    header = [str(cell).strip() for cell in rows[0]] if rows else []
    for name in needed:
        if header.count(name) != 1:
            raise CourseError(f"{path} must have one column headed {name}, in its first row.")
    return [dict(zip(header, row, strict=True)) for row in rows[1:]]
