"""Results with given answers, for which nothing is run, and marks as a page saves them."""

import html
import json
import re
import uuid
from dataclasses import replace

from course.assignments import find_master, load_assignment, read_master
from course.teaching.grading.batch import paper_of
from course.teaching.names.students import Student
from course.teaching.results.folder import write_views
from course.teaching.results.record import Answer, Mark, Record, Result
from course.teaching.results.sheet import update_sheet
from support.rounds import type_in

LAB = find_master("lab4")


def lab_paper(master=LAB):
    return paper_of(replace(load_assignment(LAB), path=master, master=read_master(master)))


def write_results(out, answers, chinese=()):
    """Write results of lab 4 in which only question 4.1 is left to mark, and nothing else earns."""
    record = Record(paper := lab_paper(), downloads=["2026-10-01"])
    for number, (name, text) in enumerate(answers.items()):
        result = Result(
            f"{name}.ipynb",
            Student(name),
            content=name,
            is_finished=True,
            language="zh" if name in chinese else "en",
            marks=dict.fromkeys(paper.exercises, Mark(0, "")),
            answers=dict.fromkeys(paper.questions, Answer()) | {"4.1": Answer(text)},
            report_file=f"feedback/{number}.txt",
        )
        record.results.append(result)
    out.mkdir(exist_ok=True)
    update_sheet(out, record)
    write_views(out, record)
    type_in(out, {name: {"4.2": 0, "4.3": 0} for name in answers}, by="student")
    return out


def read_page(results, question):
    """Return what a page says of itself, and of each answer by its student."""
    text = (results / "answers" / f"question_{question}.html").read_text("utf-8")
    page, *answers = (
        {name: html.unescape(value) for name, value in re.findall(r'data-(\w+)="([^"]*)"', tag)}
        | {"html": inside}
        for tag, inside in re.findall(
            r"<(?:main|section) ([^>]*)>(.*?)(?=<section|</main)", text, re.S
        )
    )
    return page, {answer["student"]: answer for answer in answers}


def save_marks(results, question, name, points, **fields):
    """Put a file in marks/ that gives each student their `points`, and return the marks' ids."""
    page, answers = read_page(results, question)
    usual = {"marker": name, "replaces": [], "ticks": [], "rubric": page["rubric"], "comment": ""}
    marks = [
        {key: answers[student][key] for key in ("student", "file", "answer")}
        | {"id": uuid.uuid4().hex, "points": given, **usual, **fields}
        for student, given in points.items()
    ]
    file = {"format": 1, "assignment": page["assignment"], "question": question}
    file |= {"most": int(page["most"]), "marks": marks}
    (results / "marks" / f"{name}.json").write_text(json.dumps(file), encoding="utf-8")
    return [mark["id"] for mark in marks]
