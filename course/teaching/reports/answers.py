"""answers/question_N.html: one question, its rubric, and everybody's answer to it."""

import html
import re
from dataclasses import replace
from pathlib import Path

from course.assignments import Question
from course.notebooks import Notebook
from course.teaching.grading.results import Result
from course.teaching.grading.written import rubric, wording
from course.teaching.reports.markup import page, render

_TITLE = re.compile(r"<title>Question (\S+) \((\d+) points?\)</title>")
_NO_RUBRIC = (
    "<p>An installed wheel has no model answers. To see the rubric here, give "
    "<code>course grade</code> the path of the master, in <code>notebooks/solutions</code>.</p>"
)


def page_path(folder: Path, question: Question) -> Path:
    """Return where a results folder keeps that question's page."""
    return folder / "answers" / f"question_{question.id}.html"


def page_top(question: Question, master: Notebook) -> str:
    """Return the page with no answers yet."""
    asked, guide = wording(question, master), rubric(question, master)
    body = render(replace(asked, text=asked.text.partition("\n")[2]))
    body += f"<aside><h2>Model answer</h2>\n{render(guide) if guide.text else _NO_RUBRIC}</aside>\n"
    return page(f"Question {question.id} ({question.points} points)", body)


def section(result: Result, question: Question) -> str:
    """Return one student's part of the page."""
    if (answer := result.answers.get(question.id)) is None:
        return ""
    body = render(answer) or "<p><mark>No answer was found. Look in the notebook.</mark></p>"
    if result.stray.text:
        body += f"<p><mark>Written outside the answers:</mark></p>{render(result.stray)}"
    name, file = map(html.escape, (result.student.name, result.file))
    return f"<section><h2>{name} <small>{file}</small></h2>\n<div>{body}</div></section>\n"


def read_questions(folder: Path) -> list[Question]:
    """Return the questions of a results folder, from the titles of their pages."""
    questions = []
    for path in (folder / "answers").glob("question_*.html"):
        with path.open(encoding="utf-8", errors="replace") as file:
            if title := _TITLE.search(file.read(2000)):
                questions.append(Question(title[1], int(title[2])))
    return sorted(questions, key=lambda each: [part.zfill(9) for part in each.id.split(".")])
