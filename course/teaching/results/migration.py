"""Make the record of a results folder of 0.1.0 or 0.2.0. Nothing else may read a report."""

import html
import re
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

from course.answers import Answer
from course.errors import CourseError
from course.files import on_disk
from course.teaching.names.paths import Download
from course.teaching.names.students import Student, identify_students
from course.teaching.results.feedback import TITLE, FileNames, report
from course.teaching.results.markup import render
from course.teaching.results.record import GRADE_AGAIN, RECORD, Mark, Paper, Record, Result, Task
from course.teaching.results.sheet import FUNCTIONS, SHEET, Row, has_sheet, read_sheet
from course.teaching.results.views import AFTER_EXERCISES, BEFORE_EXERCISES, GRADES
from course.teaching.tables import read_csv
from course.teaching.text import printable, spreadsheet_text
from helpers.language import LANGUAGES, ORIGINAL, speaking, tr

_SPARE_GRADES = "grades-complete.csv"  # had every row, if Excel held the other during the run
_QUESTION_ID = r"\d+(?:\.\d+)*"
_PAGE_TITLE = re.compile(rf"<h1>Question ({_QUESTION_ID}) \((\d+) points?\)</h1>")
_STUDENTS_PART = re.compile(r"(?:<section>)?<h2>[^<]*<small>([^<]*)</small></h2>")
_NOT_THE_STUDENTS = re.compile(
    r"<p><mark>(No answer was found|Written outside)[^<]*</mark></p>|<p>\(no answer found\)</p>"
)
_VERDICT = re.compile(r"^\[[\d.]+/(\d+)\] ((\w+).*?)(?=\n\n|\Z)", re.MULTILINE | re.DOTALL)


def is_older_folder(folder: Path) -> bool:
    """Tell whether `folder` has the files of an older release's results."""
    return (folder / GRADES).is_file() and any(
        (folder / name).exists() for name in ("answers", "feedback", SHEET)
    )


def migrate(folder: Path) -> Record:
    """Read the grades, the feedback and the pages of answers. None of them is changed."""
    path = folder / (_SPARE_GRADES if (folder / _SPARE_GRADES).exists() else GRADES)
    names, rows = _read_grades(path)
    reports = [_read_text(on_disk(folder, row["feedback"])) for row in rows]
    questions, answers = _read_pages(folder)
    ids = set(re.findall(rf"^Question ({_QUESTION_ID}): ", "\n".join(reports), re.MULTILINE))
    if has_sheet(folder):
        sheet = read_sheet(folder, [FUNCTIONS])
        ours = range(sheet.columns[FUNCTIONS], sheet.columns["comment"])
        ids |= {
            h for h, at in sheet.columns.items() if at in ours and re.fullmatch(_QUESTION_ID, h)
        }
        if lost := sheet.by_key().keys() - {"", *(row["file"].strip() for row in rows)}:
            raise CourseError(f"{SHEET} has a row for {min(lost)}, and {path} has none. Is it cut?")
    questions |= {id: Task(_ask_points(id, folder)) for id in sorted(ids - questions.keys())}

    worth = {name: int(points) for text in reports for points, _, name in _VERDICT.findall(text)}
    title = next(filter(None, (re.match(r"Feedback on (\S+) for ", t) for t in reports)), None)
    paper = Paper(
        title[1] if title else folder.resolve().name,
        {name: Task(worth.get(name, 0)) for name in names},
        int(_number(rows[0], "possible", path)),
        dict(sorted(questions.items(), key=lambda each: list(map(int, each[0].split("."))))),
    )
    record = Record(paper, downloads=[date.today().isoformat()], are_views_current=True)
    download = Download([tuple(row["file"].split("/")) for row in rows], paper.name)
    free_names = FileNames(row["feedback"] for row in rows)
    for row, text, (student, upload) in zip(
        rows, reports, identify_students([download]), strict=True
    ):
        if not student.platform and not row["id"]:  # a guess, which the sheet has as it was made
            student = Student(row["student"])
        result = Result(row["file"], student, upload, is_finished=True, language=_language(text))
        if row["total"]:
            doubts = row["status"].partition("graded, but ")[2]
            doubts = re.sub(r"(, and )?this student handed in \d+ notebooks", "", doubts)
            result = replace(
                result,
                marks={name: _mark(row, name, text, path) for name in names},
                doubts=[doubts] if doubts else [],
                answers={id: answers.get((id, row["file"]), Answer()) for id in paper.questions},
            )
            if result.total != _number(row, "total", path):
                raise CourseError(f"In {path}, the points of {row['file']} are not its total.")
        else:
            result = replace(result, cause=row["status"].removeprefix("review: "))
        name = row["feedback"] or free_names.next(student)
        record.results.append(
            replace(result, report=text or report(result, paper), report_file=name)
        )
    marks = (each for result in record.results for each in result.marks.items())
    if any(0 < mark.points < paper.exercises[name].points for name, mark in marks):
        record.options["partial_credit"] = True
    return record


def absorb_repeats(record: Record) -> None:
    """A migrated file has no fingerprint, so only grading it again shows it to be the same."""
    migrated = {r.file: place for place, r in enumerate(record.results) if not r.content}
    for new in [r for r in record.results if r.content and r.is_finished and r.file in migrated]:
        old = record.results[place := migrated[new.file]]
        if not old.content and _is_repeat(old, new):
            record.results[place] = replace(old, content=new.content, code=new.code)
            record.results.remove(new)
            record.are_views_current = False


def _is_repeat(old: Result, new: Result) -> bool:
    def as_released(answer: Answer) -> tuple[str, str]:
        return f"<p>{html.escape(answer.text)}</p>", (render(answer) + render(new.stray)).strip()

    points = [[mark.points for mark in each.marks.values()] for each in (old, new)]
    answers = (old.answers[id].html in as_released(answer) for id, answer in new.answers.items())
    return old.is_graded == new.is_graded and points[0] == points[1] and all(answers)


def _read_grades(path: Path) -> tuple[list[str], list[Row]]:
    """Return the exercises' names and the rows."""
    header, *cells = read_csv(path) or [[]]
    if not cells or not {*BEFORE_EXERCISES, *AFTER_EXERCISES} <= set(header):
        raise CourseError(f"{path} lacks its rows or its columns. Put back what grading wrote.")
    rows = [dict(zip(header, map(_as_it_was, row), strict=False)) for row in cells]
    for number, row in enumerate(rows, start=2):
        name = row.get("feedback", "cut")
        is_whole = re.fullmatch(r"feedback/[\w-]+\.txt", name) if name else not row["total"]
        if not is_whole or not row["status"].startswith(("graded", "review: ")):
            raise CourseError(
                f"Row {number} of {path} is cut short, or not as an older release wrote it. "
                "If the folder had a results.json, put that back."
            )
    return header[header.index("id") + 1 : header.index("total")], rows


def _as_it_was(cell: str) -> str:
    bare = re.sub(r"(^|(?<=;))'", "", cell)
    return bare if spreadsheet_text(bare) == cell else cell


def _number(row: Row, column: str, path: Path) -> float:
    if not re.fullmatch(r"\d+([.,]\d+)?", row[column]):
        raise CourseError(f"{path} has {row[column]!r} as {column} of {row['file']}: not a number.")
    return float(row[column].replace(",", "."))


def _mark(row: Row, name: str, text: str, path: Path) -> Mark:
    message = next((told for _, told, of in _VERDICT.findall(text) if of == name), name)
    used = dict(each.partition(": ")[::2] for each in row["libraries"].split(" | "))
    return Mark(_number(row, name, path), message, libraries=tuple(used.get(name, "").split()))


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    except UnicodeDecodeError:
        raise CourseError(f"{path} is no longer in UTF-8. Save it so, or move it away.") from None


def _language(text: str) -> str:
    for language in LANGUAGES:
        with speaking(language):
            if text.startswith(tr(TITLE).partition("{")[0]):
                return language
    return ORIGINAL


def _read_pages(folder: Path) -> tuple[dict[str, Task], dict[tuple[str, str], Answer]]:
    """Return the questions, and the answers by question and file. A page may have been moved."""
    questions, answers = {}, {}
    for path in sorted(folder.rglob("*.htm*")):
        if "<main data-format=" in (text := _read_text(path)):
            raise CourseError(
                f"{folder} has lost its {RECORD}. Put back a copy of it. {GRADE_AGAIN}"
            )
        if title := _PAGE_TITLE.search(text):
            top, *parts = _STUDENTS_PART.split(text[title.end() :])
            wording, _, rubric = top.partition("<aside><h2>Model answer</h2>")
            rubric = rubric.replace("</aside>", "")
            questions[title[1]] = Task(int(title[2]), "", Answer(html=wording), Answer(html=rubric))
            for file, part in zip(parts[::2], parts[1::2], strict=True):
                answer = re.sub(r"</?(section|div|body|html)>", "", _NOT_THE_STUDENTS.sub("", part))
                answers[title[1], printable(html.unescape(file))] = Answer(html=answer.strip())
    return questions, answers


def _ask_points(question: str, folder: Path) -> int:
    problem = f"{folder} has question {question}, but not its page, which says what it is worth."
    if not sys.stdin.isatty():
        raise CourseError(f"{problem} Put the page back, or run this in a terminal to be asked.")
    while not (typed := input(f"{problem}\nHow many points? ").strip()).isdecimal():
        pass
    return int(typed)
