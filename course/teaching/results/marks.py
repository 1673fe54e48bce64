"""marks/*.json: what markers saved from the questions' pages. The files are only ever read.

A mark names the marks that it replaces. So neither the files' names nor anybody's clock decides
which marks stand, and a copy of a file changes nothing.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from course.errors import CourseError
from course.teaching.names.students import Student
from course.teaching.results.record import Paper, Record
from course.teaching.results.work import Work, works_of
from course.teaching.text import printable, tell

MARKS, MARKS_FORMAT = "marks", 1


@dataclass(frozen=True)
class SavedMark:
    """What one marker made of one answer. pages/marking.js writes these fields."""

    id: str
    replaces: list[str]
    marker: str
    student: str
    file: str
    answer: str  # its fingerprint
    points: float | None  # none if it was withdrawn, or is only a comment
    ticks: list[int]  # the boxes that were ticked, from 1
    rubric: str  # the boxes' fingerprint
    comment: str
    saved_in: str

    def __str__(self) -> str:
        boxes = f" for box {'+'.join(map(str, self.ticks))}" if self.ticks else ""
        return f"{self.points:g}{boxes} from {self.marker} in {self.saved_in}"


SavedMarks = dict[tuple[Student, str], list[SavedMark]]  # by student and question


def read_marks(folder: Path, record: Record) -> SavedMarks:
    """Return the marks that nobody has replaced, or refuse a file that is not for these results."""
    owners, standing = _Owners(record), {}
    found: dict[tuple[Student, str], dict[object, SavedMark]] = defaultdict(dict)
    for path in filter(Path.is_file, sorted((folder / MARKS).rglob("[!.]*"))):
        name = path.relative_to(folder).as_posix()
        if ".json" not in path.name.lower():
            tell(f"{name} was not read: a page saves its marks as .json.")
            continue
        question, marks = _read_file(path, name, record.paper)
        strangers = []
        for mark in marks:
            if student := owners.of(mark, question):
                # A copy counts once. One that was edited by hand is another mark.
                found[student, question].setdefault((mark.id, mark.points, *mark.ticks), mark)
            else:
                strangers.append(mark.student)
        if 2 * len(strangers) > len(marks):
            raise _refused(
                name, f"is for another class: this one has no such answer by {strangers[0]}"
            )
        if strangers:
            tell(f"{name} has marks that fit no answer: {', '.join(strangers)}.")
    for key, distinct in found.items():
        replaced = {id for mark in distinct.values() for id in mark.replaces}
        standing[key] = [mark for mark in distinct.values() if mark.id not in replaced]
    return standing


class _Owners:
    """Finds whose answer a mark is for, among all that each student ever handed in."""

    def __init__(self, record: Record) -> None:
        self.named: dict[str, list[Work]] = defaultdict(list)
        self.with_file: dict[str, list[Work]] = defaultdict(list)
        for work in works_of(record):
            self.named[printable(str(work.student))].append(work)
            for file in {result.file for result in work.results}:
                self.with_file[printable(file)].append(work)

    def of(self, mark: SavedMark, question: str) -> Student | None:
        # Grading again with a class list, or adding with --student, can give a file another name.
        students = [
            work.student
            for work in self.named.get(mark.student) or self.with_file[mark.file]
            if mark.answer in work.fingerprints(question)
        ]
        return students[0] if len(students) == 1 else None


def _read_file(path: Path, name: str, paper: Paper) -> tuple[str, list[SavedMark]]:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > MARKS_FORMAT:
            raise CourseError(f"{path} is from a newer version of the course. Update yours.")
        assignment, question, most = fields["assignment"], fields["question"], fields["most"]
        if assignment != paper.name:
            raise _refused(name, f"is for {assignment}, and these results are for {paper.name}")
        if question not in paper.questions or paper.questions[question].points != most:
            raise _refused(name, f"is for another question {question}, worth {most} points")
        marks = [SavedMark(**each, saved_in=name) for each in fields["marks"]]
        if not all(_is_sound(mark, most) for mark in marks):
            raise ValueError("a mark has an impossible value")
    except (ValueError, KeyError, TypeError) as error:
        raise _refused(name, f"is damaged, or was not saved by a page ({error!r:.100})") from None
    return question, marks


def _is_sound(mark: SavedMark, most: int) -> bool:
    texts = [mark.id, *mark.replaces, mark.marker, mark.student, mark.file, mark.comment]
    return (
        all(isinstance(text, str) for text in texts)
        and all(isinstance(tick, int) for tick in mark.ticks)
        and (mark.points is None or 0 <= mark.points <= most)
    )


def _refused(name: str, cause: str) -> CourseError:
    return CourseError(printable(f"{name} {cause}. Move it out of {MARKS}/, and run this again."))
