"""Fill in Moodle's offline grading worksheet, whose words are in the instructor's language.

Its columns are the participant, the name, any others, the status, a group and a marker if the
assignment has them, the grade, its maximum, a stage if it has them, and whether it can be changed.
"""

import contextlib
import re
from collections import Counter
from pathlib import Path

from course.errors import CourseError
from course.files import zip_bytes
from course.markers import any_word_for
from course.teaching.names.students import MOODLE, Student
from course.teaching.returning.totals import Tally, Unsettled
from course.teaching.tables import csv_bytes, read_csv
from course.teaching.text import letters

_PARTICIPANT = re.compile(r"[^\d.]*(\d+)[^\d.]*")  # "Participant 71", in any language
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_NO = re.compile(any_word_for("no"))
_YES_OR_NO = re.compile(f"{any_word_for('yes')}|{any_word_for('no')}")
_AS_IS = (
    "Give Moodle's grading worksheet as it was downloaded, for an assignment that is graded in "
    "points. If it is that, download it with Moodle's language set to English."
)
_UNLOCK = "Unlock it, or remove its override, in the gradebook"
_ADVICE = (
    'In Moodle, upload the grades before the feedback, and tick "Allow updating records that have '
    'been modified more recently". That erases newer comments, so use a fresh worksheet each time.'
)


class Worksheet:
    """The rows of a worksheet, and where in them the grade, its maximum and any group stand."""

    def __init__(self, path: Path, students: list[Student]) -> None:
        self.header, *self.rows = read_csv(path) or [[]]
        if not self.rows or not all(
            _PARTICIPANT.fullmatch(row[0]) and len(row) == len(self.header) for row in self.rows
        ):
            raise CourseError(f"{path} lacks participants, or has rows of another length. {_AS_IS}")
        self.grade, self.maximum = self._grade_columns(path)
        self.by_id = {_PARTICIPANT.sub(r"\1", row[0]): row for row in self.rows}
        self.students, self.group = students, self._group_column(students)
        before = (self.group or self.grade) - 1
        self.status = self.header.index("Status") if "Status" in self.header else before

    def rows_of(self, student: Student) -> list[list[str]]:
        """Return a student's row, or a group's rows. Moodle takes signs out of a folder's name."""
        if self.group:
            rows = [r for r in self.rows if letters(r[self.group]) == letters(student.name)]
            if (alike := len({row[self.group] for row in rows})) != 1:
                raise Unsettled(f"the worksheet has {alike} groups of that name")
            return rows
        if student.id not in self.by_id:
            raise Unsettled("the worksheet has no such participant")
        if not self._is_participant(student):
            raise Unsettled(f"in the worksheet, that id is {self.by_id[student.id][1]}'s")
        return [self.by_id[student.id]]

    def without_work(self) -> list[tuple[list[str], bool]]:
        """Return the rows that are none of the students', and whether each says it has work."""
        theirs: dict[str, str] = {}
        for student in self.students:
            with contextlib.suppress(Unsettled):
                theirs |= {row[0]: row[self.status] for row in self.rows_of(student)}
        submitted = {status.partition(" - ")[0] for status in theirs.values()}
        others = (row for row in self.rows if row[0] not in theirs)
        return [(row, row[self.status].partition(" - ")[0] in submitted) for row in others]

    def locks(self, row: list[str]) -> list[str]:
        """Return the cells of which one may say whether the row's grade can be changed."""
        return row[self.maximum + 1 : self.maximum + 3]

    def unread_locks(self) -> str:
        """Return the heading after the maximum, if it may lock rows in an unknown language."""
        columns = list(map(set, zip(*map(self.locks, self.rows), strict=True)))
        is_known = any(all(map(_YES_OR_NO.fullmatch, column)) for column in columns)
        differs = bool(columns) and len(columns[0]) > 1
        return self.locks(self.header)[0] if differs and not is_known else ""

    def _group_column(self, students: list[Student]) -> int:
        """Go by names, or return 0: a group's folder has an id that may be a participant's too."""

        def named(column: int) -> int:
            groups = {letters(row[column]) for row in self.rows}
            return sum(letters(student.name) in groups for student in students)

        best = max(range(max(2, self.grade - 2), self.grade), key=named, default=0)
        return best if named(best) >= max(1, sum(map(self._is_participant, students))) else 0

    def _is_participant(self, student: Student) -> bool:
        """In blind marking every folder has the first column's word for a name."""
        row, ours = self.by_id.get(student.id, []), _words(student.name)
        is_same = letters(student.name) in map(letters, row[1:2])
        return is_same or any(ours and ours <= _words(cell) for cell in row[:2])

    def _grade_columns(self, path: Path) -> tuple[int, int]:
        headings = [heading.strip().casefold() for heading in self.header]
        if headings.count("grade") == headings.count("maximum grade") == 1:
            return headings.index("grade"), headings.index("maximum grade")
        columns = [set(column) for column in zip(*self.rows, strict=True)]
        numbers = [all(map(_NUMBER.fullmatch, values - {""})) for values in columns]
        found = [
            column
            for column in range(2, len(columns) - 2)
            if numbers[column - 1 : column + 3] == [False, True, True, False]
            and len(columns[column + 1]) == 1
            and "" not in columns[column + 1]
        ]
        if len(found) != 1:
            raise CourseError(f"{path} has no one column for the grade and its maximum. {_AS_IS}")
        return found[0], found[0] + 1


def for_moodle(tally: Tally, possible: int, path: Path) -> dict[str, bytes]:
    """Pack the worksheet with its grades, and the feedback under the ids of the download."""
    worksheet = Worksheet(path, [student for student, _ in tally.everybody])
    for maximum in {row[worksheet.maximum] for row in worksheet.rows}:
        if not _NUMBER.fullmatch(maximum) or float(maximum.replace(",", ".")) != possible:
            raise CourseError(
                f"{path} is out of {re.sub(r'[.,]0+$', '', maximum)}, and the assignment out of "
                f"{possible}. Set Moodle's maximum grade to {possible}, and download it again."
            )
    tally.advice.append(_ADVICE)
    feedback = {}
    names = Counter(letters(student.name) for student in worksheet.students)
    for grade in tally.known_to(MOODLE):
        student = grade.student
        try:
            if worksheet.group and names[letters(student.name)] > 1:
                raise Unsettled("another group has the same name")
            rows = worksheet.rows_of(student)
        except Unsettled as problem:
            tally.leave_out(student, problem)
            continue
        for row in rows:
            if any(map(_NO.fullmatch, worksheet.locks(row))):
                refusal = f"Moodle will not change the grade of {row[0]} to {grade.total}"
                tally.leave_out(student, f"{refusal}. {_UNLOCK}")
                continue
            is_comma = "," in row[worksheet.maximum]
            row[worksheet.grade] = grade.total.replace(".", ",") if is_comma else grade.total
            tally.returned += 1
            if row[worksheet.status].endswith(" late"):
                tally.advice.append(f"{student}: {row[worksheet.status]}")
        name = re.sub(r"[\W_]+", " ", student.name).strip() or "student"
        folder = f"{name}_{student.id}_assignsubmission_file"
        feedback[f"{folder}/feedback.txt"] = grade.feedback.encode()
    for row, has_submitted in worksheet.without_work():
        is_missed = has_submitted and not row[worksheet.grade]
        told = f"{row[0]}, {row[1]}: {'submitted, but ' * is_missed}has no work in these results"
        (tally.problems if is_missed else tally.advice).append(told)
    if column := worksheet.unread_locks():
        tally.problems.append(
            f"The column {column!r} differs between rows, and Moodle skips those that cannot be "
            "changed. To have them named, download the worksheet in English"
        )
    table = csv_bytes([worksheet.header, *worksheet.rows], for_excel=False)
    return {"grades.csv": table, "feedback.zip": zip_bytes(feedback)}


def _words(name: str) -> set[str]:
    return set(filter(None, map(letters, re.split(r"[\s_,]|(?<=\D)(?=\d)", name))))
