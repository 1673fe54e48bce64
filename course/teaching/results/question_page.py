"""A question's page, on which its answers are marked."""

import base64
import hashlib
from collections import Counter
from dataclasses import dataclass, replace

from markupsafe import Markup

from course.answers import Answer
from course.pages import page
from course.teaching.results.alike import groups_of, matches
from course.teaching.results.marks import MARKS_FORMAT
from course.teaching.results.markup import LONGEST_ANSWER, render, render_line
from course.teaching.results.record import Record, Task
from course.teaching.results.rubric import rubric_of
from course.teaching.results.work import Work
from helpers.language import LANGUAGES, ORIGINAL, speaking, tr


@dataclass(frozen=True)
class _Entry:
    """A student's answer. Markers share them out by `place`, which later work does not change."""

    work: Work
    place: int
    fingerprint: str
    group: int | None  # of answers that are alike; none if it is blank
    is_like_model: bool


def question_page(record: Record, works: list[Work], question: str) -> str:
    """Return the page, in the language that most of the class wrote in."""
    task = record.paper.questions[question]
    entries = _entries(works, question, task)
    languages = [code for code, _ in Counter(e.work.language for e in entries).most_common()]
    languages = languages or [ORIGINAL]
    script = page("marking.js")
    with speaking(languages[0]):
        return page(
            "question.html",
            title=f"{record.paper.name} · " + tr("Question {name}", name=question),
            language=languages[0],
            record=record,
            question=question,
            most=task.points,
            rubric=rubric_of(task).fingerprint,
            editions={code: _edition(task, code) for code in languages},
            entries=entries,
            sizes=Counter(entry.group for entry in entries if entry.group is not None),
            firsts={e.group: number for number, e in reversed(list(enumerate(entries, start=1)))},
            render=render,
            marks_format=MARKS_FORMAT,
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _entries(works: list[Work], question: str, task: Task) -> list[_Entry]:
    """Return the answers in an order that hides the names: alike ones together, blanks last."""
    places = {work.student.key: place for place, work in enumerate(works)}
    graded = [work for work in works if work.graded]
    texts = [" ".join(_words(r.answers[question]) for r in w.graded).strip() for w in graded]
    editions = (task, *task.translations.values())
    models = [text for e in editions for text in (_words(e.rubric), rubric_of(e).model_answer)]
    entries = [
        _Entry(w, places[w.student.key], w.fingerprint(question), group if text else None, is_like)
        for w, text, group, is_like in zip(
            graded, texts, groups_of(texts), matches(texts, models), strict=True
        )
    ]
    entries.sort(key=lambda entry: entry.fingerprint)
    rank = {entry.group: place for place, entry in enumerate(entries)}
    like_model = {entry.group for entry in entries if entry.is_like_model}
    return sorted(entries, key=lambda e: (e.group is None, e.group in like_model, rank[e.group]))


def _words(answer: Answer) -> str:
    return (answer.text or Markup(answer.html).striptags())[:LONGEST_ANSWER]


def _edition(task: Task, language: str) -> dict[str, object]:
    task = task.in_language(language)
    return {
        "name": LANGUAGES[language].name,
        "wording": render(replace(task.wording, text=task.wording.text.partition("\n")[2])),
        "rubric": render(task.rubric),
        "boxes": [(render_line(box.text), box.points) for box in rubric_of(task).boxes],
    }
