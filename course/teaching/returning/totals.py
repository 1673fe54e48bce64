"""Add the instructor's marks to the grader's, and name whatever is not settled."""

import re
import unicodedata
from dataclasses import dataclass, replace

from course.teaching.names.students import Student
from course.teaching.results.record import Record
from course.teaching.results.sheet import FUNCTIONS, SHEET, Row, Sheet, is_row_of, maxima
from course.teaching.results.work import Work, works_of
from course.teaching.tables import NO_RESULT
from course.teaching.text import printable
from helpers.language import speaking, tr


class Unsettled(Exception):
    """A student's grade cannot be returned yet. The message says what to do."""


@dataclass(frozen=True)
class Grade:
    """What goes back to one student, who has the id that was typed if the download gave none."""

    student: Student
    work: Work
    marks: dict[str, float]
    comment: str
    feedback: str = ""

    @property
    def total(self) -> str:
        """The sum of the marks, as it is written."""
        return f"{sum(self.marks.values()):g}"


@dataclass(frozen=True)
class Tally:
    """The settled `grades`, everybody's work with the id in the sheet, and what is not settled."""

    grades: list[Grade]
    everybody: list[tuple[Student, Work]]
    problems: list[str]


def add_up(record: Record, sheet: Sheet) -> Tally:
    """Join each student's work to their row of the sheet."""
    tally, numbers = Tally([], [], []), sheet.by_key()
    for work in works_of(record):
        rows = [sheet.rows[number] for number in numbers.pop(work.key, [])]
        typed_id = rows[0]["id"] if rows else ""
        student = replace(work.student, id=work.student.id or typed_id)
        tally.everybody.append((student, work))
        try:
            tally.grades.append(_grade(student, work, rows, maxima(record.paper)))
        except Unsettled as problem:
            tally.problems.append(f"{student}: {problem}")
            for version in work.earlier:
                numbers.pop(version.key, None)
    for row in (sheet.rows[number] for strays in numbers.values() for number in strays):
        if row["student"]:
            tally.problems.append(
                f"{row['student']}: this row's file is not one that counts. "
                "Put it back, or delete the row"
            )
    return tally


def _grade(student: Student, work: Work, rows: list[Row], most: dict[str, int]) -> Grade:
    if not work.is_finished:
        raise Unsettled("not graded yet. Run the same `course grade` again, and it will finish")
    if len(rows) != 1:
        raise Unsettled(f"{SHEET} has {len(rows)} rows for {work.key}, and needs one")
    (row,) = rows
    for name in ("student", "id", *most, "comment"):
        if row[name] == NO_RESULT:
            raise Unsettled(f"{name} is {NO_RESULT}. Open the sheet, and save it")
    if not is_row_of(row, work):
        raise Unsettled(
            f"the row for {work.key} now says {row['student']}, id {row['id'] or 'blank'}, "
            f"and not {work.student.name}, id {work.student.id or 'blank'}. "
            "Were only some of the columns sorted? If not, type those in"
        )
    marks, faults = {}, []
    for name, points in most.items():
        try:
            marks[name] = _mark(row[name], points)
        except Unsettled as fault:
            why = f" ({work.findings})" if name == FUNCTIONS and work.points is None else ""
            faults.append(f"{name} {fault}{why}")
    if faults:
        raise Unsettled("; ".join(faults))
    grade = Grade(student, work, marks, row["comment"])
    with speaking((work.graded or work.notebooks)[-1].language):
        return replace(grade, feedback=printable(_feedback(grade, most)))


def _mark(typed: str, most: int) -> float:
    if not (text := unicodedata.normalize("NFKC", typed).replace("。", ".")):
        raise Unsettled("is blank")
    if text.endswith("%"):
        raise Unsettled(f"is {text}, and must be points. Give the cell the format General")
    if not re.fullmatch(r"-?(\d+|\d*\.\d+|\d+,\d\d?)", text):
        raise Unsettled(f"is {typed!r}, which is not a number")
    if not 0 <= (points := float(text.replace(",", "."))) <= most:
        raise Unsettled(f"is {points:g}, and must be from 0 to {most}")
    return points


def _feedback(grade: Grade, most: dict[str, int]) -> str:
    lines = [
        tr("Your grade: {total} of {most} points.", total=grade.total, most=sum(most.values())),
        "",
    ]
    for name, points in grade.marks.items():
        part = tr("Functions") if name == FUNCTIONS else tr("Question {name}", name=name)
        lines.append(tr("{part}: {points:g} of {most}", part=part, points=points, most=most[name]))
    if grade.comment:
        lines += ["", tr("Your instructor's comment:"), grade.comment]
    lines += ["", tr("The grader's report follows. Where the two differ, the points above count.")]
    for result in grade.work.notebooks:
        lines += ["", result.report.rstrip()]
    return "\n".join(lines) + "\n"
