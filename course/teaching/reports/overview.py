"""class.html: how the class did on each exercise, and what to teach again."""

import html
from collections import Counter

from course.assignments import Assignment
from course.teaching.grading.results import Result
from course.teaching.reports.markup import page
from helpers.homework.model import Exercise
from helpers.paths import course_folder

MOST_MISTAKES = 5


def overview(assignment: Assignment, results: list[Result]) -> str:
    """Return the page."""
    graded = [result for result in results if result.is_graded]
    rows = "".join(_pass_rate(exercise, graded) for exercise in assignment.exercises)
    body = f"<p>{len(graded)} of {len(results)} files were graded.</p>\n"
    body += f"<table><tr><th>Exercise<th colspan=2>Right<th>Not attempted</tr>\n{rows}</table>\n"
    body += "".join(_mistakes(exercise, graded) for exercise in assignment.exercises)
    flagged = [(r.file, r.status) for r in results if r.status != "graded"]
    flagged += [
        (r.file, f"no answer found to {', '.join(r.unanswered)}") for r in graded if r.unanswered
    ]
    if flagged:
        body += f"<section><h2>To look at</h2>{_table(sorted(flagged))}</section>"
    return page(f"The class on {assignment.name}", body)


def _pass_rate(exercise: Exercise, graded: list[Result]) -> str:
    marks = [result.marks[exercise.name] for result in graded]
    right = sum(mark.points == exercise.points for mark in marks)
    share = right / max(len(marks), 1)
    return (
        f"<tr><td><code>{exercise.name}</code><td><meter value={share:.2f}></meter>"
        f"<td>{right} of {len(marks)} ({share:.0%})"
        f"<td>{sum(not mark.is_attempted for mark in marks)}</tr>\n"
    )


def _mistakes(exercise: Exercise, graded: list[Result]) -> str:
    causes = Counter(filter(None, (result.marks[exercise.name].cause for result in graded)))
    if not causes:
        return ""
    rows = [(str(count), cause) for cause, count in causes.most_common(MOST_MISTAKES)]
    if others := causes.total() - sum(int(count) for count, _ in rows):
        rows.append((str(others), "Other mistakes."))
    advice = ""
    if exercise.lesson:
        files = course_folder("notebooks").glob(f"{exercise.lesson}_*.ipynb")
        name = next((path.stem for path in files), exercise.lesson).replace("_", " ")
        advice = f" <small>revisit lesson {html.escape(name)}</small>"
    return f"<section><h2><code>{exercise.name}</code>{advice}</h2>{_table(rows)}</section>\n"


def _table(rows: list[tuple[str, str]]) -> str:
    lines = (f"<tr><td>{html.escape(a)}<td>{html.escape(b)}</tr>\n" for a, b in rows)
    return f"<table>{''.join(lines)}</table>"
