"""Add the instructor's marks to the grader's, and name whatever is not settled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from course.teaching.names.students import Student
from course.teaching.results.marks import SavedMark, SavedMarks
from course.teaching.results.record import Paper, Record, Task
from course.teaching.results.rubric import rubric_of
from course.teaching.results.sheet import FUNCTIONS, SHEET, Row, Sheet, is_row_of, maxima
from course.teaching.results.work import Work, works_of
from course.teaching.tables import NO_RESULT
from course.teaching.text import printable
from helpers.language import later, speaking, tr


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


@dataclass
class Tally:
    """The settled `grades`, and everybody's work with the id in the sheet.

    Packing for a platform counts what is `returned`, and adds to what the instructor is told.
    """

    grades: list[Grade] = field(default_factory=list)
    everybody: list[tuple[Student, Work]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what is left out
    advice: list[str] = field(default_factory=list)
    returned: int = 0

    def leave_out(self, student: object, why: object) -> None:
        """Note why something of a student's is not returned."""
        self.problems.append(f"{student}: {why}")

    def known_to(self, platform: str) -> Iterator[Grade]:
        """Yield the grades whose id is their own on that platform, and leave out the others."""
        ours = ("", platform)
        count = Counter(student.id for student, _ in self.everybody if student.platform in ours)
        for grade in self.grades:
            if not (who := grade.student).id:
                self.leave_out(who, f"id is blank. Type the one that {platform} has")
            elif who.platform not in ours:
                self.leave_out(who, f"this is a {who.platform} id. Enter {grade.total} by hand")
            elif count[who.id] > 1:
                cure = "If both are theirs, add the later file again with --student"
                self.leave_out(who, f"another row has the same id. {cure}")
            else:
                yield grade


def add_up(record: Record, sheet: Sheet, saved: SavedMarks) -> Tally:
    """Join each student's work to their row of the sheet, and to the marks from the pages."""
    tally, numbers = Tally(), sheet.by_key()
    for work in works_of(record):
        rows = [sheet.rows[number] for number in numbers.pop(work.key, [])]
        typed_id = rows[0]["id"] if rows else ""
        student = replace(work.student, id=work.student.id or typed_id)
        tally.everybody.append((student, work))
        try:
            tally.grades.append(_grade(student, work, rows, saved, record.paper))
        except Unsettled as problem:
            tally.leave_out(student, problem)
            for version in work.earlier:
                numbers.pop(version.key, None)
    for row in (sheet.rows[number] for strays in numbers.values() for number in strays):
        if row["student"]:
            cure = "Put it back, or delete the row"
            tally.leave_out(row["student"], f"this row's file is not one that counts. {cure}")
    return tally


def _grade(student: Student, work: Work, rows: list[Row], saved: SavedMarks, paper: Paper) -> Grade:
    if not work.is_finished:
        raise Unsettled("not graded yet. Run the same `course grade` again, and it will finish")
    if len(rows) != 1:
        raise Unsettled(f"{SHEET} has {len(rows)} rows for {work.key}, and needs one")
    (row,), most = rows, maxima(paper)
    for name in ("student", "id", *most, "comment"):
        if row[name] == NO_RESULT:
            raise Unsettled(f"{name} is {NO_RESULT}. Open the sheet, and save it")
    if not is_row_of(row, work):
        raise Unsettled(
            f"the row for {work.key} now says {row['student']}, id {row['id'] or 'blank'}, "
            f"and not {work.student.name}, id {work.student.id or 'blank'}. "
            "Were only some of the columns sorted? If not, type those in"
        )
    marks, reasons, faults = {}, {}, []
    for name, points in most.items():
        try:
            on_pages = saved.get((work.student, name), [])
            current = [mark for mark in on_pages if mark.answer == work.fingerprint(name)]
            marks[name] = _agreed(_typed(row[name], points), current, on_pages)
            reasons[name] = current
        except Unsettled as fault:
            why = f" ({work.findings})" if name == FUNCTIONS and work.points is None else ""
            faults.append(f"{name} {fault}{why}")
    if faults:
        raise Unsettled("; ".join(faults))
    grade = Grade(student, work, marks, row["comment"])
    with speaking(work.language):
        return replace(grade, feedback=printable(_feedback(grade, reasons, paper)))


def _agreed(typed: float | None, current: list[SavedMark], ever: list[SavedMark]) -> float:
    """Return the points on which the sheet and the marks for the `current` answer all agree."""
    given = [mark for mark in current if mark.points is not None]
    points = {each for each in (typed, *(mark.points for mark in given)) if each is not None}
    if len(points) > 1 or len({tuple(mark.ticks) for mark in given if mark.ticks}) > 1:
        in_sheet = [] if typed is None else [f"{typed:g} in {SHEET}"]
        raise Unsettled(f"has different marks: {', and '.join([*map(str, given), *in_sheet])}")
    if points:
        return points.pop()
    if void := next((mark for mark in ever if mark.points is not None), None):
        raise Unsettled(f"has changed since it got {void}. Mark it again")
    raise Unsettled("is blank")


def _typed(typed: str, most: int) -> float | None:
    if not (text := unicodedata.normalize("NFKC", typed).replace("。", ".")):
        return None
    if text.endswith("%"):
        raise Unsettled(f"is {text}, and must be points. Give the cell the format General")
    if not re.fullmatch(r"-?(\d+|\d*\.\d+|\d+,\d\d?)", text):
        raise Unsettled(f"is {typed!r}, which is not a number")
    if not 0 <= (points := float(text.replace(",", "."))) <= most:
        raise Unsettled(f"is {points:g}, and must be from 0 to {most}")
    return points


def _feedback(grade: Grade, reasons: dict[str, list[SavedMark]], paper: Paper) -> str:
    most = maxima(paper)
    title = tr("Your grade: {total} of {most} points.", total=grade.total, most=sum(most.values()))
    lines = [title, ""]
    for name, points in grade.marks.items():
        if name == FUNCTIONS and not paper.exercises:
            continue
        part = tr("Functions") if name == FUNCTIONS else tr("Question {name}", name=name)
        lines.append(tr("{part}: {points:g} of {most}", part=part, points=points, most=most[name]))
        if reasons[name]:
            lines += _reasons(reasons[name], paper.questions[name], grade.work.language)
    if grade.comment:
        lines += ["", tr("Your instructor's comment:"), grade.comment]
    if paper.exercises:
        text = later("The grader's report follows. Where the two differ, the points above count.")
        for part in (tr(text), *(result.report.rstrip() for result in grade.work.notebooks)):
            lines += ["", part]
    return "\n".join(lines) + "\n"


def _reasons(marks: list[SavedMark], task: Task, language: str) -> list[str]:
    """Return the lines under a question's points: each box of its rubric, and the comments."""
    rubric, lines = rubric_of(task).fingerprint, []
    given = [m for m in marks if m.points is not None and m.rubric == rubric]
    # Points that were typed with no tick do not say which boxes were earned.
    if ticked := next((mark for mark in given if mark.ticks or not mark.points), None):
        boxes = dict(enumerate(rubric_of(task.in_language(language)).boxes, start=1))
        for number, box in boxes.items():
            verdict = later("Earned: {box}") if number in ticked.ticks else later("Missed: {box}")
            lines.append(tr(verdict, box=box.text))
        earned = sum(box.points for number, box in boxes.items() if number in ticked.ticks)
        if boxes and (change := (ticked.points or 0) - earned):
            lines.append(tr("Adjusted by your marker: {change:+g}", change=change))
    comments = dict.fromkeys(mark.comment.strip() for mark in marks)
    lines += [tr("Comment: {comment}", comment=comment) for comment in comments if comment]
    return [f"    {line}" for line in lines]
