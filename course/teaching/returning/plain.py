"""Plain totals and text files, and with a class list a sheet that any platform can import."""

from collections import Counter

from openpyxl import Workbook

from course.teaching.names.roster import Member, Roster
from course.teaching.results.feedback import FileNames
from course.teaching.results.work import absent
from course.teaching.returning.parcel import Parcel
from course.teaching.returning.totals import Grade, Tally
from course.teaching.tables import csv_bytes, put, workbook_bytes
from course.teaching.text import printable, spreadsheet_text


def for_folder(tally: Tally, most: dict[str, int], roster: Roster | None, title: str) -> Parcel:
    """Pack each student's marks and feedback."""
    parcel, grades, names = Parcel(), tally.grades, FileNames()
    if roster:
        listed = _on_the_list(tally, roster, parcel)
        grades = list(listed.values())
        parcel.files[f"class_list{roster.suffix}"] = _filled_in(roster, listed, title or "total")
    parts = [name if name.isalpha() else f"question {name}" for name in most]
    rows = [["student", "id", *parts, "total", "possible", "comment", "feedback"]]
    for grade in grades:
        who = map(spreadsheet_text, (grade.student.name, grade.student.id))
        points = [*(f"{each:g}" for each in grade.marks.values()), grade.total]
        name = names.next(grade.student)
        rows.append([*who, *points, str(sum(most.values())), spreadsheet_text(grade.comment), name])
        parcel.files[name] = grade.feedback.encode()
    parcel.files["grades.csv"], parcel.returned = csv_bytes(rows, for_excel=True), len(grades)
    return parcel


def _on_the_list(tally: Tally, roster: Roster, parcel: Parcel) -> dict[Member, Grade]:
    """Return the grade of each member who has exactly one, and name the other grades."""
    members = {
        work.student.key: work.member_of(roster, "" if work.student.id else student.id)
        for student, work in tally.everybody
    }
    count, listed = Counter(members.values()), {}
    for grade in tally.grades:
        if (member := members[grade.work.student.key]) is None:
            cure = f"Enter {grade.total} by hand" if grade.work.student.id else "Type it as the id"
            parcel.problems.append(
                f"{grade.student}: no one number on the class list fits the path's number and "
                f"name. {cure}"
            )
        elif count[member] > 1:
            parcel.problems.append(f"{grade.student}: another row is also {member}'s")
        else:
            listed[member] = grade
    if missing := absent(roster, list(members.values())):
        parcel.advice.append(f"Handed in nothing, so left blank: {', '.join(map(str, missing))}")
    return listed


def _filled_in(roster: Roster, listed: dict[Member, Grade], title: str) -> bytes:
    """Keep the names and numbers alone: an old mark in another column would undo a newer one."""
    kept = sorted({roster.number_column, *roster.name_columns})
    # Blackboard knows a column by what follows its title, as in "Lab 1 [Total Pts: 20] |4711".
    heading = next((each for each in roster.header if each.split(" [")[0] == title), title)
    texts = [[*(roster.header[column] for column in kept), heading]]
    texts += [[row[column] for column in kept] for row in roster.rows]
    totals = [[], *([listed[each].total] if each in listed else [""] for each in roster.members)]
    if roster.suffix == ".csv":
        number = kept.index(roster.number_column)  # which the platform must read as it is
        rows = (
            [t if at == number and t.isalnum() else spreadsheet_text(t) for at, t in enumerate(row)]
            for row in texts
        )
        return csv_bytes((a + b for a, b in zip(rows, totals, strict=True)), for_excel=True)
    book = Workbook()
    for line, (row, total) in enumerate(zip(texts, totals, strict=True), start=1):
        for column, text in enumerate(row, start=1):
            put(book.active, line, column, printable(text))
        if any(total):
            put(book.active, line, len(row) + 1, float(total[0]))
    return workbook_bytes(book)
