"""marks.xlsx: a row for each student, in which the instructor marks and settles."""

import itertools
import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from course.errors import CourseError
from course.files import place_aside, write_whole
from course.teaching.results.markup import render
from course.teaching.results.record import Paper, Record
from course.teaching.results.work import Work, works_of
from course.teaching.tables import open_workbook, put, read_workbook, sheet_of, workbook_bytes
from course.teaching.text import printable, tell

SHEET, TAB = "marks.xlsx", "marks"
FUNCTIONS = "functions"
_WIDTHS = {"student": 24, "id": 12, "comment": 45, "note": 70, "file": 45}
_TO_FILL = PatternFill("solid", fgColor="FFF2CC")
_LONGEST_NOTE = 30_000  # a cell holds 32,767 characters

Row = dict[str, str]


@dataclass(frozen=True)
class Sheet:
    """Each heading's column, and by its number each row's text. Both count from 1."""

    columns: dict[str, int]
    rows: dict[int, Row]
    header_row: int = 1

    def by_key(self) -> dict[str, list[int]]:
        """Return the numbers of the rows that have each text under `file`."""
        numbers = defaultdict(list)
        for number, row in self.rows.items():
            numbers[row["file"]].append(number)
        return dict(numbers)


def maxima(paper: Paper) -> dict[str, int]:
    """Return the most points that each column of marks can hold."""
    return {FUNCTIONS: paper.possible} | {id: task.points for id, task in paper.questions.items()}


def has_sheet(folder: Path) -> bool:
    """Tell whether there is a workbook. An empty file, which a full disk leaves, is none."""
    return (folder / SHEET).is_file() and (folder / SHEET).stat().st_size > 0


def read_sheet(folder: Path, marks: list[str]) -> Sheet:
    """Read the workbook, which must have the columns `marks`."""
    path = folder / SHEET
    lines = read_workbook(path, TAB)
    top, header = next(((n, line) for n, line in lines.items() if "student" in line), (1, []))
    for name in ("student", "id", *marks, "comment", "file"):
        if header.count(name) != 1:
            raise CourseError(f"{path} must have one column headed {name}.")
    blank = dict.fromkeys(header, "")
    rows = {
        n: blank | dict(zip(header, line, strict=False)) for n, line in lines.items() if n > top
    }
    return Sheet({name: number for number, name in enumerate(header, start=1)}, rows, top)


def is_row_of(row: Row, work: Work) -> bool:
    """Tell whether a row has the student's name and id. Where there was no id, one may be typed."""
    name, id = (printable(text).strip() for text in (work.student.name, work.student.id))
    return row["student"] == name and id in ("", row["id"])


def update_sheet(folder: Path, record: Record) -> None:
    """Give all finished work its row.

    A row says which version of the work it is for. So this can be repeated at any time, as when a
    copy of the workbook from before an update was saved over it.
    """
    most, is_new = maxima(record.paper), not has_sheet(folder)
    headings = ["student", "id", *most, "comment", "note", "file"]
    sheet = Sheet({name: number for number, name in enumerate(headings, start=1)}, {})
    sheet = sheet if is_new else read_sheet(folder, list(most))
    if not (changes := _changes(sheet, record)) and not is_new:
        return
    path = folder / SHEET
    book = _new_book(headings) if is_new else open_workbook(path, rich_text=True)
    tab = sheet_of(book, TAB)
    for number, values in changes.items():
        for name in values.keys() & sheet.columns.keys():
            cell = put(tab, number, sheet.columns[name], values[name])
            cell.alignment = Alignment(vertical="top", wrap_text=name in ("comment", "note"))
            if name in most:
                cell.fill = _TO_FILL if cell.value is None else PatternFill()
    if added := [number for number in changes if number not in sheet.rows]:
        for name, points in most.items():
            letter = get_column_letter(sheet.columns[name])
            tab.add_data_validation(_at_most(points, f"{letter}{added[0]}:{letter}{added[-1]}"))
    if not is_new:  # openpyxl writes back no charts, and no results of formulas
        copy = shutil.copy2(path, place_aside(folder, SHEET))
        tell(f"{SHEET} has changed: if it is open, close it. The one before is {copy}.")
    write_whole(path, workbook_bytes(book))


def _changes(sheet: Sheet, record: Record) -> dict[int, dict[str, Any]]:
    """Return the cells to set in each row."""
    works, numbers = works_of(record), sheet.by_key()
    keys = {version.key for work in works for version in (work, *work.earlier)}
    # A row whose file was typed over is named by `course return`, and must not get a twin.
    strays = [row for row in sheet.rows.values() if row["file"] and row["file"] not in keys]
    last = max((numbers[key][-1] for key in keys & numbers.keys()), default=sheet.header_row)
    free = (number for number in itertools.count(last + 1) if number not in sheet.rows)
    changes: dict[int, dict[str, Any]] = {}
    for work in works:
        if not work.is_finished or work.key in numbers:
            continue
        if before := next((each for each in work.earlier if each.key in numbers), None):
            number = numbers[before.key][0]
            if is_row_of(row := sheet.rows[number], work):
                changes[number] = _resubmitted(row, before, work, record)
        elif not any(is_row_of(row, work) for row in strays):
            name, id = printable(work.student.name), printable(work.student.id)
            marks = dict.fromkeys(record.paper.questions) | {FUNCTIONS: work.points}
            texts = {"comment": "", "note": _note(work, record, work.points), "file": work.key}
            changes[next(free)] = {"student": name, "id": id, **marks, **texts}
    return changes


def _resubmitted(row: Row, before: Work, work: Work, record: Record) -> dict[str, Any]:
    """A mark belongs to what was read. Where that has changed, the mark moves into the note."""
    changed = [id for id in record.paper.questions if _answers(before, id) != _answers(work, id)]
    values: dict[str, Any] = dict.fromkeys(changed)
    if row[FUNCTIONS] in ("", "" if before.points is None else f"{before.points:g}"):  # not typed
        values[FUNCTIONS] = work.points
    elif not _has_same_functions(before, work):
        values[FUNCTIONS] = None
        changed.insert(0, FUNCTIONS)
    void = " ".join(
        f"Mark column {name} again: it had {row[name]}." for name in changed if row[name]
    )
    if void:
        tell(f"{work.student}: {void}")
    notes = [
        void,
        row["comment"] and "The comment is on the earlier work.",
        _note(work, record, values.get(FUNCTIONS, 0)),
        row.get("note") and f"Earlier: {row['note']}",
    ]
    return values | {"note": " ".join(filter(None, notes))[:_LONGEST_NOTE], "file": work.key}


def _answers(work: Work, question: str) -> list[str]:
    return ["".join(map(render, parts)).strip() for parts in work.to_read(question)]


def _has_same_functions(before: Work, work: Work) -> bool:
    pairs = zip(before.notebooks, work.notebooks, strict=True)
    return len(before.notebooks) == len(work.notebooks) and all(
        old.code in ("", new.code) and (old.status, old.total) == (new.status, new.total)
        for old, new in pairs
    )


def _note(work: Work, record: Record, points: float | None) -> str:
    notes = [work.timing(record)]
    notes += [f"Type the functions' points. {work.findings}"] if points is None else []
    notes += [f"No answer to {id} was found." for result in work.graded for id in result.unanswered]
    counting, since = {result.file for result in work.notebooks}, work.notebooks[0].download
    others = (r.file for r in work.results if r.download >= since and r.file not in counting)
    notes += [f"Also handed in {file}." for file in others]
    return printable(" ".join(filter(None, notes)))[:_LONGEST_NOTE]


def _new_book(headings: list[str]) -> Workbook:
    book = Workbook()
    tab = book.active
    tab.title, tab.freeze_panes = TAB, "B2"
    for number, name in enumerate(headings, start=1):
        put(tab, 1, number, name).font = Font(bold=True)
        tab.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 11)
    return book


def _at_most(points: int, cells: str) -> DataValidation:
    validation = DataValidation("decimal", "0", str(points), sqref=cells, allowBlank=True)
    validation.showErrorMessage = validation.showInputMessage = True
    validation.prompt = validation.error = f"From 0 to {points}"
    return validation
