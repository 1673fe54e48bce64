"""Plain totals and text files, and with a class list a sheet that any platform can import."""

import re
from collections import Counter
from dataclasses import replace

from openpyxl import Workbook

from course.teaching.names.roster import NOT_LISTED, Member, Roster
from course.teaching.results.feedback import FileNames
from course.teaching.returning.totals import Grade, Tally
from course.teaching.tables import csv_bytes, put, workbook_bytes
from course.teaching.text import printable, spreadsheet_text

_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")


def for_folder(
    tally: Tally, most: dict[str, int], roster: Roster | None, title: str
) -> dict[str, bytes]:
    """Pack each student's marks and feedback."""
    files, grades, names = {}, tally.grades, FileNames()
    if roster:
        listed = _on_the_list(tally, roster)
        grades = list(listed.values())
        files[f"class_list{roster.suffix}"] = _filled_in(roster, listed, title or "total")
    parts = [name if name.isalpha() else f"question {name}" for name in most]
    rows = [["student", "id", *parts, "total", "possible", "comment", "feedback"]]
    for grade in grades:
        who = map(spreadsheet_text, (grade.student.name, grade.student.id))
        points = [*(f"{each:g}" for each in grade.marks.values()), grade.total]
        name = names.next(grade.student)
        rows.append([*who, *points, str(sum(most.values())), spreadsheet_text(grade.comment), name])
        files[name] = grade.feedback.encode()
    tally.returned = len(grades)
    return files | {"grades.csv": csv_bytes(rows, for_excel=True)}


def _on_the_list(tally: Tally, roster: Roster) -> dict[Member, Grade]:
    """Return the grade of each member who has exactly one, and name the other grades."""
    members = {
        work.student.key: work.member_of(roster, "" if work.student.id else student.id)
        for student, work in tally.everybody
    }
    count, listed = Counter(members.values()), {}
    for grade in tally.grades:
        student, member = grade.student, members[grade.work.student.key]
        if member is None and grade.work.student.id:
            tally.leave_out(student, f"{NOT_LISTED}. Enter {grade.total} by hand")
        elif member is None:
            tally.leave_out(student, f"{NOT_LISTED}. Type the number under id")
        elif count[member] > 1:
            tally.leave_out(student, f"another row is also {member}'s")
        else:
            numbered = replace(student, id=student.id or member.number)
            listed[member] = replace(grade, student=numbered)
    if missing := roster.without(members.values()):
        tally.advice.append(f"Handed in nothing, so no grade: {', '.join(map(str, missing))}")
    return listed


def _filled_in(roster: Roster, listed: dict[Member, Grade], title: str) -> bytes:
    """Keep the names and numbers alone: an old mark in another column would undo a newer one."""
    kept = sorted({roster.number_column, *roster.name_columns})
    # Blackboard knows a column by what follows its title, as in "Lab 1 [Total Pts: 20] |4711".
    heading = next((each for each in roster.header if each.split(" [")[0] == title), title)
    rows = [[*(roster.header[column] for column in kept), heading]]
    for member, row in zip(roster.members, roster.rows, strict=True):
        # A grade that the list already has, such as one for work on paper, must not be blanked.
        had = row[roster.header.index(heading)] if heading in roster.header else ""
        rows += [[*(row[at] for at in kept), listed[member].total if member in listed else had]]
    if roster.suffix == ".csv":  # the platform must read numbers as they are
        safe = ([t if _NUMBER.fullmatch(t) else spreadsheet_text(t) for t in row] for row in rows)
        return csv_bytes(safe, for_excel=True)
    book = Workbook()
    for line, row in enumerate(rows, start=1):
        for column, text in enumerate(row, start=1):
            is_points = column == len(row) and _NUMBER.fullmatch(text)
            put(book.active, line, column, float(text) if is_points else printable(text) or None)
    return workbook_bytes(book)
