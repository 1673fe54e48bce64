"""The reports of a results folder, each made from the record alone."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from course.pages import page
from course.teaching.results.question_page import question_page
from course.teaching.results.record import Record, Result
from course.teaching.results.work import Summary, Work, works_of
from course.teaching.tables import csv_bytes
from course.teaching.text import printable, spreadsheet_text
from helpers.paths import course_folder

GRADES, CLASS_PAGE = "grades.csv", "class.html"
BEFORE_EXERCISES = ("file", "student", "id")
AFTER_EXERCISES = ("total", "possible", "status", "libraries", "feedback")
MOST_MISTAKES = 5


def views(record: Record) -> dict[str, Callable[[], bytes]]:
    """Return, by its path, the function that makes each report."""
    works = works_of(record)
    pages = {CLASS_PAGE: partial(_class_page, record)}
    for question in record.paper.questions:
        pages[f"answers/question_{question}.html"] = partial(question_page, record, works, question)
    pages |= {r.report_file: partial(str, r.report) for r in record.results if r.is_finished}
    texts = {name: partial(_encoded, text) for name, text in pages.items()}
    return {GRADES: partial(_grades, record, works), **texts}


def _encoded(text: Callable[[], str]) -> bytes:
    return printable(text()).encode()


def _grades(record: Record, works: list[Work]) -> bytes:
    names = list(record.paper.exercises)
    rows = [[*BEFORE_EXERCISES, *names, *AFTER_EXERCISES]]
    for work in works:
        counting = {result.report_file: result for result in work.notebooks}
        for result in (counting.get(each.report_file, each) for each in work.results):
            is_replaced = result.download < work.notebooks[0].download
            marks, counts = result.marks, result.is_graded and not is_replaced
            who = map(spreadsheet_text, (result.file, result.student.name, result.student.id))
            points = [f"{marks[name].points:g}" if counts else "" for name in names]
            points += [f"{result.total:g}" if counts else "", str(record.paper.possible)]
            used = (f"{n}: {' '.join(m.libraries)}" for n, m in marks.items() if m.libraries)
            status = "replaced by later work" if is_replaced else result.status
            notes = map(spreadsheet_text, (status, " | ".join(used)))
            feedback = result.report_file if result.is_finished else ""
            rows.append([*who, *points, *notes, feedback])
    return csv_bytes(rows, for_excel=True)


def _class_page(record: Record) -> str:
    summary = Summary(record)
    lacking = (result for result in summary.graded if result.unanswered)
    unanswered = [(r.file, f"no answer found to {', '.join(r.unanswered)}") for r in lacking]
    return page(
        "class.html",
        title=f"The class on {record.paper.name}",
        summary=summary,
        exercises=[_exercise(record, name, summary.graded) for name in record.paper.exercises],
        flagged=sorted(summary.flagged + unanswered),
    )


def _exercise(record: Record, name: str, graded: list[Result]) -> dict[str, object]:
    task, marks = record.paper.exercises[name], [result.marks[name] for result in graded]
    causes = Counter(mark.cause for mark in marks if mark.cause)
    mistakes = [(count, cause) for cause, count in causes.most_common(MOST_MISTAKES)]
    if others := causes.total() - sum(count for count, _ in mistakes):
        mistakes.append((others, "Other mistakes."))
    lessons = course_folder("notebooks").glob(f"{task.lesson}_*.ipynb")
    return {
        "name": name,
        "right": sum(mark.points == task.points for mark in marks),
        "blank": sum(not mark.is_attempted for mark in marks),
        "mistakes": mistakes,
        "lesson": next((path.stem for path in lessons), task.lesson).replace("_", " "),
    }
