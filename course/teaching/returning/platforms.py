"""The tables and the feedback files that Canvas and Moodle take back, and plain ones."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from course.errors import CourseError
from course.teaching.reports.feedback import file_names
from course.teaching.reports.grades import read_csv
from course.teaching.reports.text import spreadsheet_text
from course.teaching.returning.totals import Grade, label

_PARTICIPANT = re.compile(r"[^\d.]*(\d+)[^\d.]*")  # "Participant 71", in any language


@dataclass
class Parcel:
    """The rows of the grades' file, the feedback by file name, and what could not be packed."""

    rows: list[list[str]]
    feedback: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    returned: int = 0

    def known_to(self, platform: str, grades: list[Grade]) -> list[Grade]:
        """Return the grades whose id is their own on that platform, and name the others."""
        count, known = Counter(grade.student.id for grade in grades), []
        for grade in grades:
            if not grade.student.id:
                self.problems.append(f"{grade.student.name}: id is blank")
            elif grade.student.platform not in ("", platform):
                self.problems.append(
                    f"{label(grade.student)}: this is a {grade.student.platform} id"
                )
            elif count[grade.student.id] > 1:
                self.problems.append(f"{label(grade.student)}: another row has the same id")
            else:
                known.append(grade)
        return known


def for_folder(grades: list[Grade], maxima: dict[str, int]) -> Parcel:
    """Pack plain totals, and a text file for each student."""
    parts = [name if name.isalpha() else f"question {name}" for name in maxima]
    parcel = Parcel([["student", "id", *parts, "total", "possible", "comment", "feedback"]])
    for grade, name in zip(grades, file_names([each.student for each in grades]), strict=True):
        who = map(spreadsheet_text, (grade.student.name, grade.student.id))
        points = [*(f"{each:g}" for each in grade.marks.values()), grade.total]
        texts = [spreadsheet_text(grade.comment), f"feedback/{name}"]
        parcel.rows.append([*who, *points, str(sum(maxima.values())), *texts])
        parcel.feedback[name] = grade.feedback
    parcel.returned = len(grades)
    return parcel


def for_canvas(grades: list[Grade], possible: int, title: str) -> Parcel:
    """Pack a file for the gradebook's import, and feedback for "Re-Upload Submissions"."""
    parcel = Parcel(
        [["Student", "ID", "Section", title], ["Points Possible", "", "", str(possible)]]
    )
    for grade in parcel.known_to("Canvas", grades):
        student = grade.student
        is_anonymous = student.name == "anon"
        if is_anonymous or not student.id.isdecimal():
            parcel.problems.append(
                f"{label(student)}: Canvas imports by user id only. Enter {grade.total} by hand"
            )
        else:
            parcel.rows.append([spreadsheet_text(student.name), student.id, "", grade.total])
            parcel.returned += 1
        # Canvas reads the first two numbers in the name, so the student's own name stays out of it.
        start = "anon" if is_anonymous else "feedback"
        name = f"{start}_{student.id}_{student.attachment}_notes.ipynb"
        if student.attachment and student.id.isalnum():
            parcel.feedback[name] = _as_notebook(grade.feedback)
        else:
            parcel.problems.append(
                f"{label(student)}: no Canvas file to attach feedback to. Use `--to folder`"
            )
    return parcel


def _as_notebook(text: str) -> str:
    """Wrap `text`, since Canvas hands it to the student under the name of their own notebook."""
    cell = {"cell_type": "raw", "id": "feedback", "metadata": {}, "source": text.splitlines(True)}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1)


def for_moodle(grades: list[Grade], possible: int, worksheet: Path) -> Parcel:
    """Fill in the offline grading worksheet, whose words are in the instructor's language."""
    parcel = Parcel(read_csv(worksheet))
    body = parcel.rows[1:]
    column = _maximum_column(parcel.rows, worksheet)
    if (maximum := _number(body[0][column])) != possible:
        raise CourseError(
            f"{worksheet} is out of {maximum:g}, and the assignment out of {possible}. "
            f"Set Moodle's maximum grade to {possible}, and download the worksheet again."
        )
    by_id = {found[1]: row for row in body if (found := _PARTICIPANT.fullmatch(row[0]))}
    for grade in parcel.known_to("Moodle", grades):
        if (row := by_id.get(grade.student.id)) is None:
            parcel.problems.append(f"{label(grade.student)}: the worksheet has no such participant")
            continue
        row[column - 1] = grade.total.replace(".", ",") if "," in row[column] else grade.total
        name = re.sub(r"[\W_]+", " ", grade.student.name).strip() or "student"
        folder = f"{name}_{grade.student.id}_assignsubmission_file"
        parcel.feedback[f"{folder}/feedback.txt"] = grade.feedback
        parcel.returned += 1
    return parcel


def _maximum_column(rows: list[list[str]], worksheet: Path) -> int:
    """Find "Maximum grade", after "Grade": the last column that is one number throughout."""
    has_participants = len(rows) > 1 and all(_PARTICIPANT.fullmatch(row[0]) for row in rows[1:])
    if has_participants and len({len(row) for row in rows}) == 1:
        for column in reversed(range(2, len(rows[0]))):
            values = {row[column] for row in rows[1:]}
            if len(values) == 1 and _number(values.pop()):
                return column
    raise CourseError(
        f"{worksheet} lacks participants or a maximum grade. Give Moodle's grading worksheet as it "
        "was downloaded, for an assignment that is graded in points."
    )


def _number(text: str) -> float:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else 0
