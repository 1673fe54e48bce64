"""Add the instructor's marks to the grader's, and name whatever is not settled."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from course.teaching.grading.students import Student
from course.teaching.reports.feedback import language_of
from course.teaching.reports.folder import on_disk
from course.teaching.reports.sheet import FUNCTIONS, SHEET, Work, read_class, read_sheet
from helpers.language import speaking, tr


class Unsettled(Exception):
    """A student's grade cannot be returned yet. The message says what to do."""


@dataclass(frozen=True)
class Grade:
    """What goes back to one student."""

    student: Student
    marks: dict[str, float]
    comment: str
    feedback: str

    @property
    def total(self) -> str:
        """The sum of the marks, as it is written."""
        return f"{sum(self.marks.values()):g}"


def add_up(folder: Path) -> tuple[list[Grade], list[str], dict[str, int]]:
    """Return the settled grades, a sentence on each student who has none, and the maxima."""
    works, maxima = read_class(folder)
    rows = defaultdict(list)
    for row in read_sheet(folder, ["student", "id", *maxima, "comment", "file"]):
        rows[_text(row["file"])].append(row)
    grades, problems = [], []
    for work in works:
        try:
            grades.append(_grade(work, rows.pop(work.key.strip(), []), maxima, folder))
        except Unsettled as problem:
            problems.append(f"{label(work.student)}: {problem}")
    for row in (row for unknown in rows.values() for row in unknown if row["student"]):
        problems.append(f"{row['student']}: this row's file is not the one that grading gave it")
    return grades, problems, maxima


def label(student: Student) -> str:
    """Return a student's name, with the id if there is one."""
    return f"{student.name} ({student.id})" if student.id else student.name


def _grade(
    work: Work, rows: list[dict[str, object]], maxima: dict[str, int], folder: Path
) -> Grade:
    if len(rows) != 1:
        raise Unsettled(f"{SHEET} has {len(rows)} rows for {work.key}, and needs one")
    (row,) = rows
    student = replace(work.student, id=work.student.id or _text(row["id"]))
    if (_text(row["student"]), _text(row["id"])) != (student.name.strip(), student.id):
        raise Unsettled(
            f"the row for {work.key} now says {row['student']}, id {row['id']}. "
            "Were only some of the columns sorted?"
        )
    marks, faults = {}, []
    for name, most in maxima.items():
        try:
            marks[name] = _mark(row[name], most)
        except Unsettled as fault:
            why = f" ({work.unsettled})" if name == FUNCTIONS and work.unsettled else ""
            faults.append(f"{name} {fault}{why}")
    if faults:
        raise Unsettled("; ".join(faults))
    grade = Grade(student, marks, _text(row["comment"]), "")
    names = [Path(each["feedback"]).name for each in work.notebooks if each["feedback"]]
    reports = [on_disk(folder / "feedback", name).read_text("utf-8-sig") for name in names]
    with speaking("zh" if "zh" in map(language_of, reports) else "en"):
        return replace(grade, feedback=_feedback(grade, reports, maxima))


def _mark(cell: object, most: int) -> float:
    if not _text(cell):
        raise Unsettled("is blank")
    try:
        points = float(re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", _text(cell)))
    except ValueError:
        points = math.nan
    if math.isnan(points):
        raise Unsettled(f"is {_text(cell)!r}, which is not a number")
    if not 0 <= points <= most:
        raise Unsettled(f"is {points:g}, and must be from 0 to {most}")
    return points


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _feedback(grade: Grade, reports: list[str], maxima: dict[str, int]) -> str:
    lines = [
        tr("Your grade: {total} of {most} points.", total=grade.total, most=sum(maxima.values())),
        "",
    ]
    for name, points in grade.marks.items():
        part = tr("Functions") if name == FUNCTIONS else tr("Question {name}", name=name)
        lines.append(
            tr("{part}: {points:g} of {most}", part=part, points=points, most=maxima[name])
        )
    if grade.comment:
        lines += ["", tr("Your instructor's comment:"), grade.comment]
    lines += ["", tr("The grader's report follows. Where the two differ, the points above count.")]
    for report in reports:
        lines += ["", report.rstrip()]
    return "\n".join(lines) + "\n"
