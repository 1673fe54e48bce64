"""Write grades.csv, the feedback and the gathered answers, as each submission is finished."""

import csv
import html
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from course.errors import CourseError
from course.grading.marking import Mark
from course.grading.notebook import Notebook
from course.grading.students import Student
from course.grading.written import wording
from helpers.homework.model import Assignment, Question

_LONGEST_ANSWER = 20_000
# Control characters, halves of surrogate pairs, and the marks that reverse the reading direction.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
# Where lists are separated by semicolons, Excel starts a new cell after each one.
_FORMULA_START = re.compile(r"(^|(?<=;))(?=[\s\"]{0,300}[=+\-@＝＋－＠])")
_NUMBER_OR_DATE = re.compile(
    r"\d[\d\s.,:/e+%-]*|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]?\d+",
    re.IGNORECASE,
)
_SHORT_INTEGER = re.compile(r"[1-9]\d{0,10}")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_PAGE_TOP = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 1rem }}
p {{ white-space: pre-wrap; overflow-wrap: anywhere }}
h2 {{ font-size: 1rem; border-top: 1px solid #8886; padding-top: 1rem; overflow-wrap: anywhere }}
small {{ font-weight: normal; opacity: 0.7 }}
</style>
<h1>{title}</h1>
<p>{wording}</p>
"""


@dataclass
class Result:
    """One row of the grades. Without `marks` it has no total, and `cause` says why."""

    file: str
    student: Student
    cause: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)

    @property
    def total(self) -> int:
        """The points earned by the functions."""
        return sum(mark.points for mark in self.marks.values())

    @property
    def status(self) -> str:
        """`graded`, `graded, but ...` or `review: ...`."""
        if not self.marks:
            return f"review: {self.cause}"
        return f"graded, but {', and '.join(self.doubts)}" if self.doubts else "graded"


class Reports:
    """The files in the output folder. Each result is on disk once `add` returns."""

    def __init__(
        self, folder: Path, assignment: Assignment, template: Notebook, results: list[Result]
    ) -> None:
        self.folder, self.assignment, self.template = folder, assignment, template
        self.results = results
        self.possible = sum(exercise.points for exercise in assignment.exercises)
        names = [exercise.name for exercise in assignment.exercises]
        self.header = ["file", "student", "id", *names]
        self.header += ["total", "possible", "status", "libraries", "feedback"]
        for name in names:
            if self.header.count(name) > 1:
                raise CourseError(f"Rename the exercise {name}: grades.csv has such a column.")
        self.feedback_names = _feedback_names(results)
        (folder / "feedback").mkdir(parents=True)  # fails if another run got here first
        (folder / "answers").mkdir()
        self._write_shared_files(range(0))

    def add(self, index: int) -> None:
        """Record the finished result at `index`."""
        result = self.results[index]
        _write(self._feedback_of(index), self._feedback(result), "x")
        for question in self.assignment.questions:
            _write(self._page_of(question), _answer_section(result, question), "a")
        _write_rows(self.folder / "grades.csv", [self._row(index)], "a")

    def finish(self) -> None:
        """Put the shared files in order, with a row for every file, finished or not."""
        notebooks = Counter(result.student for result in self.results if result.marks)
        for result in self.results:
            if result.marks and (count := notebooks[result.student]) > 1:
                result.doubts.append(f"this student handed in {count} notebooks")
        self._write_shared_files(range(len(self.results)))

    def _write_shared_files(self, indices: range) -> None:
        draft = self.folder / "unfinished.tmp"  # an interruption must not leave half a file
        _write_rows(draft, [self.header, *map(self._row, indices)], "w")
        draft.replace(self.folder / "grades.csv")
        for question in self.assignment.questions:
            top = _PAGE_TOP.format(
                title=f"Question {question.id} ({question.points} points)",
                wording=html.escape(wording(question, self.template).partition("\n")[2].strip()),
            )
            sections = (_answer_section(self.results[index], question) for index in indices)
            _write(draft, top + "".join(sections), "w")
            draft.replace(self._page_of(question))

    def _feedback_of(self, index: int) -> Path:
        # Spelt in UTF-8, since the locale's encoding may lack the letters of a name.
        return self.folder / "feedback" / os.fsdecode(self.feedback_names[index].encode("utf-8"))

    def _page_of(self, question: Question) -> Path:
        return self.folder / "answers" / f"question_{question.id}.html"

    def _row(self, index: int) -> list[object]:
        result = self.results[index]
        marks = [result.marks.get(exercise.name) for exercise in self.assignment.exercises]
        libraries = [
            f"{name}: {' '.join(mark.libraries)}"
            for name, mark in result.marks.items()
            if mark.libraries
        ]
        return [
            *map(spreadsheet_text, (result.file, result.student.name, result.student.id)),
            *(mark.points if mark else "" for mark in marks),
            result.total if result.marks else "",
            self.possible,
            spreadsheet_text(result.status),
            " | ".join(libraries),
            f"feedback/{self.feedback_names[index]}" if self._feedback_of(index).exists() else "",
        ]

    def _feedback(self, result: Result) -> str:
        parts = [f"Feedback on {self.assignment.name} for {result.student.name}\n{result.file}"]
        if not result.marks:
            parts.append(
                f"This file was not graded, and your instructor will see why:\n{result.cause}."
            )
        else:
            parts.append(f"Functions: {result.total} of {self.possible} points.")
            for exercise in self.assignment.exercises:
                mark = result.marks[exercise.name]
                parts.append(f"[{mark.points}/{exercise.points}] {mark.message}")
            parts += [
                f"Question {key}: {'marked separately' if text else 'no answer found'}."
                for key, text in result.answers.items()
            ]
        return "\n\n".join(parts) + "\n"


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before what Excel would run as a formula, or turn into a number or date."""
    text = _FORMULA_START.sub("'", re.sub(r"[\t\n]", " ", _printable(text)))
    is_mangled = _NUMBER_OR_DATE.fullmatch(text) and not _SHORT_INTEGER.fullmatch(text)
    return f"'{text}" if is_mangled else text


def _answer_section(result: Result, question: Question) -> str:
    if question.id not in result.answers:
        return ""
    text = result.answers[question.id] or "(no answer found)"
    if len(text) > _LONGEST_ANSWER:
        text = text[:_LONGEST_ANSWER] + "\n(cut here: the rest is in the notebook)"
    name, file, text = map(html.escape, (result.student.name, result.file, text))
    return f"<h2>{name} <small>{file}</small></h2>\n<p>{text}</p>\n"


def _feedback_names(results: list[Result]) -> list[str]:
    """Name each file after its student, in a way that is legal and unique on every system."""
    names = []
    seen: Counter[str] = Counter()
    for result in results:
        name = re.sub(r"\W+", "_", result.student.name)[:40].strip("_") or "student"
        if result.student.id or _WINDOWS_DEVICE.fullmatch(name):
            name += f"_{result.student.id[:20]}"
        seen[name.casefold()] += 1
        count = seen[name.casefold()]
        names.append(f"{name}.txt" if count == 1 else f"{name}-{count}.txt")
    return names


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def _write(path: Path, text: str, mode: str) -> None:
    with path.open(mode, encoding="utf-8") as file:
        file.write(_printable(text))


def _write_rows(path: Path, rows: Sequence[Sequence[object]], mode: str) -> None:
    # Excel takes a CSV file for UTF-8 only if it begins with a byte-order mark.
    with path.open(mode, encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
