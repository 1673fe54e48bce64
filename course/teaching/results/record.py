"""results.json: everything that grading found. Every report is made from it, and none is read."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course.answers import Answer
from course.errors import CourseError
from course.files import write_whole
from course.teaching.names.roster import Roster
from course.teaching.names.students import Student, Upload
from helpers.language import ORIGINAL, tr

RECORD = "results.json"
RECORD_FORMAT = 2  # 1 had no translations or evidence, and its pages could not mark
GRADE_AGAIN = "Or grade the same download into a new folder, and copy marks.xlsx and marks/ there."


@dataclass(frozen=True)
class Mark:
    """The points for one exercise, and what to tell the student.

    `cause` is the mistake, if any. `doubt` says why the points are not sure, and `libraries` names
    what the answer takes from scikit-learn, SciPy or `helpers`.
    """

    points: float
    message: str
    cause: str = ""
    is_attempted: bool = True
    doubt: str = ""
    libraries: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    """One file that was found. Once it `is_finished` it has marks, or a `cause` for having none.

    `cause` and `doubts` are English, for the instructor. The `report` is in the student's language.
    """

    file: str
    student: Student
    upload: Upload = field(default_factory=Upload)
    download: int = 0  # its place in the record's `downloads`
    content: str = ""  # a fingerprint of the file
    code: str = ""  # and of its code alone
    is_finished: bool = False
    cause: str = ""
    language: str = ORIGINAL
    marks: dict[str, Mark] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)
    stray: Answer = field(default_factory=Answer)
    report: str = ""
    report_file: str = ""
    evidence: dict[str, Answer] = field(default_factory=dict)  # outputs to show with an answer

    @property
    def is_graded(self) -> bool:
        """Whether the file was a notebook of this assignment, and was run."""
        return self.is_finished and not self.cause

    @property
    def total(self) -> float:
        """The points earned by the functions."""
        return sum(mark.points for mark in self.marks.values())

    @property
    def status(self) -> str:
        """`graded`, `graded, but ...` or `review: ...`."""
        if not self.is_graded:
            cause = tr(self.cause) or "the run was interrupted before this file"
            return tr("review: {cause}", cause=cause)
        doubts = tr(", and ").join(map(tr, self.doubts))
        return tr("graded, but {doubts}", doubts=doubts) if doubts else tr("graded")

    @property
    def unanswered(self) -> list[str]:
        return [question for question, answer in self.answers.items() if not answer]


@dataclass(frozen=True)
class Task:
    """An exercise with the `lesson` that teaches it, or a question with its wording and rubric."""

    points: int
    lesson: str = ""
    wording: Answer = field(default_factory=Answer)
    rubric: Answer = field(default_factory=Answer)
    translations: dict[str, "Task"] = field(default_factory=dict)

    def in_language(self, language: str) -> "Task":
        """Return the question as that language's edition has it, or else as the master does."""
        return self.translations.get(language, self)


@dataclass(frozen=True)
class Paper:
    """What was set: the exercises by name, what they are worth together, and the questions."""

    name: str
    exercises: dict[str, Task]
    possible: int
    questions: dict[str, Task]
    template: str = ""  # the name of its notebook

    def outline(self, in_full: bool) -> str:
        """Return the same text for two papers whose marks can stand in one sheet."""
        names = (name + f" ({task.points})" * in_full for name, task in self.exercises.items())
        questions = (f"question {id} for {task.points}" for id, task in self.questions.items())
        return ", ".join([f"{' '.join(names)} for {self.possible} points", *questions])


@dataclass
class Record:
    """A class's results. `views` has a fingerprint of each report, as it was last written."""

    paper: Paper
    options: dict[str, Any] = field(default_factory=dict)  # those that the points depend on
    roster: Roster | None = None
    downloads: list[str] = field(default_factory=list)  # the day on which each was added
    results: list[Result] = field(default_factory=list)
    views: dict[str, str] = field(default_factory=dict)
    are_views_current: bool = False

    @property
    def is_finished(self) -> bool:
        """Whether the last run came to its end."""
        return self.are_views_current and all(result.is_finished for result in self.results)

    def take_in(self, paper: Paper) -> None:
        """Complete the stored paper from the assignment as it now is, or refuse another."""
        is_migrated = "seed" not in self.options  # from reports, which did not hold all of it
        ours, theirs = (each.outline(in_full=not is_migrated) for each in (self.paper, paper))
        if ours != theirs:
            raise CourseError(
                f"These results are of another assignment. It set {ours}, and this one {theirs}."
            )
        if is_migrated:
            self.paper = paper
        for id, task in self.paper.questions.items():
            # A missing rubric or translation is added. Boxes that may be ticked are never replaced.
            new = paper.questions[id]
            is_translated = task.rubric == new.rubric and new.translations
            if new != task and (is_translated or not task.rubric):
                self.paper.questions[id], self.are_views_current = new, False

    def save(self, folder: Path) -> None:
        """Write all of the record, or leave the last one whole."""
        document = {"format": RECORD_FORMAT, **asdict(self)}
        write_whole(folder / RECORD, json.dumps(document).encode())


def read_record(folder: Path) -> Record:
    path = folder / RECORD
    try:
        fields = json.loads(path.read_bytes())
        if (stored_format := fields.pop("format")) > RECORD_FORMAT:
            raise CourseError(f"{path} is from a newer version of the course. Update yours.")
        fields["are_views_current"] &= stored_format == RECORD_FORMAT
        paper = fields["paper"]
        for kind in ("exercises", "questions"):
            paper[kind] = {name: _task(each) for name, each in paper[kind].items()}
        fields["paper"], fields["results"] = Paper(**paper), list(map(_result, fields["results"]))
        return Record(**fields | {"roster": fields["roster"] and Roster(**fields["roster"])})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{path} is damaged ({error!r:.100}). Put back a copy of it. {GRADE_AGAIN}"
        ) from None


def _task(fields: dict[str, Any]) -> Task:
    texts: dict[str, Any] = {key: Answer(**fields[key]) for key in ("wording", "rubric")}
    texts["translations"] = {code: _task(t) for code, t in fields.get("translations", {}).items()}
    return Task(**fields | texts)


def _result(fields: dict[str, Any]) -> Result:
    fields["student"], fields["upload"] = Student(**fields["student"]), Upload(**fields["upload"])
    for kind in ("answers", "evidence"):
        fields[kind] = {id: Answer(**each) for id, each in fields.get(kind, {}).items()}
    fields["marks"] = {
        name: Mark(**each | {"libraries": tuple(each["libraries"])})
        for name, each in fields["marks"].items()
    }
    fields["stray"] = Answer(**fields["stray"])
    return Result(**fields)
