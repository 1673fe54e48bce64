"""A file for the import into Canvas's gradebook, and feedback for "Re-Upload Submissions"."""

import json
from collections.abc import Callable

from course.files import zip_bytes
from course.teaching.names.students import CANVAS
from course.teaching.returning.totals import Tally
from course.teaching.tables import csv_bytes
from course.teaching.text import spreadsheet_text


def _as_notebook(text: str) -> bytes:
    cell = {"cell_type": "raw", "id": "feedback", "metadata": {}, "source": text.splitlines(True)}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


# Canvas hands feedback over under the name of the student's own file, so it must be of that kind.
_WRAPPERS: dict[str, Callable[[str], bytes]] = {
    ".ipynb": _as_notebook,
    ".zip": lambda text: zip_bytes({"feedback.txt": text.encode()}),
    **dict.fromkeys((".txt", ".py", ".json"), str.encode),
}


def for_canvas(tally: Tally, possible: int, title: str) -> dict[str, bytes]:
    """Pack the grades under the users' ids, and the feedback under those of their files."""
    feedback = {}
    rows = [["Student", "ID", "Section", title], ["Points Possible", "", "", str(possible)]]
    for grade in tally.known_to(CANVAS):
        student = grade.student
        is_anonymous = student.name == "anon"
        if is_anonymous or not student.id.isdecimal():
            tally.leave_out(student, f"Canvas imports by user id only. Enter {grade.total} by hand")
        else:
            rows.append([spreadsheet_text(student.name), student.id, "", grade.total])
            tally.returned += 1
        results = (*grade.work.results, *grade.work.notebooks, *grade.work.graded)
        uploads = [r.upload for r in results if r.upload.id and r.upload.suffix in _WRAPPERS]
        if uploads and student.id.isalnum():
            # Canvas reads the first two numbers in the name, so the student's own stays out of it.
            start, upload = "anon" if is_anonymous else "feedback", uploads[-1]
            name = f"{start}_{student.id}_{upload.id}_notes{upload.suffix}"
            feedback[name] = _WRAPPERS[upload.suffix](grade.feedback)
        else:
            tally.leave_out(student, "no Canvas file to attach feedback to. Use `--to folder`")
    tally.advice += [f"In Canvas, first set the assignment's points to {possible}: imports won't."]
    return {"grades.csv": csv_bytes(rows, for_excel=False), "feedback.zip": zip_bytes(feedback)}
