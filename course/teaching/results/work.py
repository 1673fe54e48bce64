"""A student's work: all the files that they handed in, and which of them count."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from course.answers import Answer
from course.files import fingerprint
from course.teaching.names.paths import is_notebook
from course.teaching.names.roster import NOT_LISTED, Member, Roster
from course.teaching.names.students import BLACKBOARD, ROSTER, Student
from course.teaching.results.record import Record, Result
from course.teaching.text import printable
from helpers.language import later, tr

_LISTED_BY_ID = (ROSTER, BLACKBOARD)  # other platforms' ids are not a class list's


@dataclass(frozen=True)
class Work:
    """One student's results, in the order of the downloads."""

    results: list[Result]

    @property
    def student(self) -> Student:
        """The student, as the first download named them."""
        return self.results[0].student

    @property
    def key(self) -> str:
        """What the sheet has under `file`. It tells which version of the work a row is for."""
        last = self.results[-1].download
        file = next(result.file for result in self.results if result.download == last)
        return printable(f"{file} (download {last + 1})" if last else file).strip()

    @property
    def earlier(self) -> list["Work"]:
        """The work as it stood before each later download."""
        ends = sorted({result.download for result in self.results})[1:]
        return [Work([each for each in self.results if each.download < end]) for end in ends]

    @cached_property
    def notebooks(self) -> list[Result]:
        """The files that count: from the last download that had a gradable one, and from any since.

        A receipt or a report beside a notebook is left out.
        """
        since = max((result.download for result in self.results if result.is_graded), default=0)
        recent = [result for result in self.results if result.download >= since]
        with_notebook = {result.download for result in recent if _may_be_the_work(result)}
        notebooks = [r for r in recent if _may_be_the_work(r) or r.download not in with_notebook]
        if (count := sum(result.is_graded for result in notebooks)) > 1:
            doubt = f"this student handed in {count} notebooks"
            return [replace(r, doubts=[*r.doubts, doubt]) if r.is_graded else r for r in notebooks]
        return notebooks

    @property
    def graded(self) -> list[Result]:
        """The notebooks whose written answers are to be marked."""
        return [result for result in self.notebooks if result.is_graded]

    @property
    def language(self) -> str:
        """The language of the student's latest notebook."""
        return (self.graded or self.notebooks)[-1].language

    def to_read(self, question: str) -> list[list[Answer]]:
        """Return, for each notebook, all on which a mark for `question` rests."""
        return [
            [result.answers[question], result.stray, result.evidence.get(question, Answer())]
            for result in self.graded
        ]

    def fingerprint(self, question: str) -> str:
        """Return what ties a saved mark to the answer. Marks files hold it, so it cannot change."""
        texts = [[part.text or part.html for part in parts] for parts in self.to_read(question)]
        return fingerprint(json.dumps(texts).encode())

    def fingerprints(self, question: str) -> list[str]:
        """Return the fingerprint of each version of the answer."""
        return [version.fingerprint(question) for version in (*self.earlier, self)]

    @property
    def is_finished(self) -> bool:
        """Whether the grader has been through all that counts."""
        return all(result.is_finished for result in self.notebooks)

    @property
    def points(self) -> float | None:
        """The functions' points, unless they need the instructor's decision."""
        first, *others = self.notebooks
        # Where there are no functions, as in the project, no doubt can change their points.
        is_sure = first.is_graded and not others and not (first.marks and first.doubts)
        return first.total if is_sure else None

    @property
    def findings(self) -> str:
        """What the grader made of each file that counts."""
        return " | ".join(
            f"{r.file}: {f'{r.total:g} points, ' if r.is_graded else ''}{r.status}"
            for r in self.notebooks
        )

    def timing(self, record: Record) -> str:
        """Say that the work is late, by the platform's word, or was added to the first download."""
        last = self.notebooks[-1]
        sentences = [tr("Late.")] if last.upload.is_late else []
        if last.download:
            again, first = later("Handed in again, and added on {day}."), later("Added on {day}.")
            sentences += [tr(again if self.earlier else first, day=record.downloads[last.download])]
        return " ".join(sentences)

    def member_of(self, roster: Roster, typed_id: str = "") -> Member | None:
        """Return the student's row of a class list."""
        own = roster.numbered(self.student.id) if self.student.platform in _LISTED_BY_ID else None
        return own or roster.find([result.file for result in self.results], typed_id)


class Summary:
    """How a class stands: the `files` that count, those that need a person, and who is late."""

    def __init__(self, record: Record) -> None:
        works, roster = works_of(record), record.roster
        self.files = [result for work in works for result in work.notebooks]
        self.graded = [result for result in self.files if result.is_graded]
        self.late = [(work.student, timing) for work in works if (timing := work.timing(record))]
        self.flagged = [(r.file, r.status) for r in self.files if r.status != "graded"]
        self.absent: list[Member] = []
        if roster:
            members = [work.member_of(roster) for work in works]
            strangers = (work for work, member in zip(works, members, strict=True) if not member)
            self.flagged += [(work.notebooks[0].file, NOT_LISTED) for work in strangers]
            self.absent = roster.without(members)


def works_of(record: Record) -> list[Work]:
    """Return each student's work, in the order in which they were first found."""
    by_student = defaultdict(list)
    for result in record.results:
        by_student[result.student.key].append(result)
    return list(map(Work, by_student.values()))


def _may_be_the_work(result: Result) -> bool:
    return result.is_graded or not result.is_finished or is_notebook((result.file,))
