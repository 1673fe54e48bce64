"""Enter a download in the record, before any of it is graded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from course.errors import CourseError
from course.files import fingerprint
from course.teaching.grading.submissions import Submission
from course.teaching.names.paths import Download, is_notebook
from course.teaching.names.students import (
    CANVAS,
    ROSTER,
    Sender,
    Student,
    Upload,
    identify_students,
)
from course.teaching.results.feedback import FileNames, report
from course.teaching.results.record import Record, Result
from course.teaching.results.work import Work, works_of
from course.teaching.text import tell
from helpers.language import later

_GONE = later("it was gone from the download when the run was finished")
_PASSED_OVER = (
    "{0.student}: {0.file} is older than what counts, and was passed over. "
    "To go back to it, add it alone with --student."
)


def add_download(
    record: Record, submissions: Sequence[Submission], template: str, sender: str | None = None
) -> dict[int, Submission]:
    """Add the files that `record` lacks, and return those to grade by their place in it.

    A file that it has, under any name, changes nothing. With a `sender`, all of them are that
    student's latest work, whatever their paths say.
    """
    known = _Known(record, template)
    senders = known.senders(submissions, sender)
    found = [
        Result(each.file, student, upload, len(record.downloads), _content(each))
        for each, (student, upload) in zip(submissions, senders, strict=True)
    ]
    if sender and _take_from_guessed(record, found):
        known = _Known(record, template)
    by_student, waiting = defaultdict(list), dict[int, Submission]()
    for new, submission in zip(found, submissions, strict=True):
        by_student[new.student.key].append((new, submission))
    names, found_again = FileNames(result.report_file for result in record.results), set()

    def append(result: Result) -> int:
        name = names.next(result.student)
        record.results.append(replace(result, download=len(record.downloads), report_file=name))
        return len(record.results) - 1

    if sender and found[0].student.key not in known.works:
        tell(f"{found[0].student} had no work in these results, and gets a new row.")
    for key, files in by_student.items():
        fresh, unchanged = [], []
        for new, submission in files:
            found_again |= set(same := known.places_of(new))
            if known.has_later_work(new, same):
                tell(_PASSED_OVER.format(new))
            elif same:
                unchanged.append((new, submission))
                waiting |= {p: submission for p in same if not known.results[p].is_finished}
            else:
                fresh.append((new, submission))
        if not fresh:
            continue
        if known.works and not sender:
            known.confirm_name(fresh[0][0], is_alone=len(by_student) == 1)
        if any(known.may_be_anothers(new) for new, _ in fresh):
            for result in known.works[key].graded:  # both count, so that a person decides
                append(result)
        elif not any(new.upload.id for new, _ in fresh):
            fresh = unchanged + fresh  # nothing says that the new file replaces those beside it
        waiting |= {append(new): submission for new, submission in fresh}
    if record.results[-1].download == len(record.downloads):
        record.downloads.append(date.today().isoformat())
    record.are_views_current &= not waiting
    _give_up_the_gone(record, found_again)
    return waiting


class _Known:
    """What a record had before a download."""

    def __init__(self, record: Record, template: str) -> None:
        self.roster, self.template = record.roster, template
        self.results, self.words = list(record.results), Download([], template).own_words
        self.works = {work.student.key: work for work in works_of(record)}
        self.places = defaultdict(list)
        for place, result in enumerate(self.results):
            self.places[result.content].append(place)
            self.places[result.file].append(place)
        self.usual_words = {"", *map(self._words_for_work, self.results)}
        with_id = [work for work in self.works.values() if work.student.id]
        self.has_ids = 2 * len(with_id) > len(self.works)

    def senders(self, submissions: Sequence[Submission], sender: str | None) -> list[Sender]:
        """Return who sent each file: the `sender` if one is named, or else whom its path names."""
        if sender:
            found = [(self._student_called(sender), Upload(is_vouched=True))] * len(submissions)
        else:
            paths = defaultdict(list)
            for result in self.results:
                paths[result.download].append(tuple(result.file.split("/")))
            every = [*paths.values(), [submission.parts for submission in submissions]]
            downloads = [Download(each, self.template) for each in every]
            students = {result.student for result in self.results}
            found = identify_students(downloads, students, self.roster, self.usual_words)
        # The class list knows a student who comes back by another way, such as by mail.
        listed = {
            (ROSTER, member.number): work.student
            for work in self.works.values()
            if self.roster and (member := work.member_of(self.roster))
        }
        return [(listed.get(student.key, student), upload) for student, upload in found]

    def _student_called(self, text: str) -> Student:
        """Return the student of that id or name: of the results, of the class list, or else new."""
        students = [work.student for work in self.works.values()]
        members = self.roster.members if self.roster else []
        for group in (students, [Student(each.name, each.number, ROSTER) for each in members]):
            named = [student for student in group if student.name.casefold() == text.casefold()]
            found = [student for student in group if student.id == text] or named
            if len(found) > 1:
                raise CourseError(
                    f"--student: {text} may be {' or '.join(map(str, found))}. Give the id."
                )
            if found:
                return found[0]
        return Student(text)

    def places_of(self, new: Result) -> list[int]:
        """Return where the record has this very file."""
        places = sorted({*self.places[new.content], *self.places[new.file]})
        return [place for place in places if self._is_same(self.results[place], new)]

    def has_later_work(self, new: Result, same: list[int]) -> bool:
        """Tell whether what counts is more recent than `new`, which is at the places `same`."""
        work = self.works.get(new.student.key)
        if work is None or new.upload.is_vouched:
            return False
        return _is_older(self.results[same[-1]] if same else new, work)

    def _is_same(self, old: Result, new: Result) -> bool:
        work, is_theirs = self.works[old.student.key], old.student.key == new.student.key
        if new.upload.is_vouched:
            return is_theirs and old.content == new.content and not _is_older(old, work)
        if old.content == new.content:  # as it may be for classmates too
            return old.file == new.file or (is_theirs and old.upload.id == new.upload.id)
        # Blackboard's receipt changes once there is a grade.
        return not is_notebook((old.file,)) and old.is_finished and bool(old.cause and work.graded)

    def confirm_name(self, new: Result, is_alone: bool) -> None:
        """Refuse a file that would found a student under a name that the next one may have too."""
        names_nobody = set(map(self.words, new.file.split("/"))) <= self.usual_words
        is_by_mail = is_alone and self.has_ids and not new.student.platform
        if not new.student.id and (names_nobody or is_by_mail):
            raise CourseError(
                f"Nothing in the path {new.file} says whose it is, so nothing was added. "
                "First add it alone, with --student and the student's id or name."
            )

    def may_be_anothers(self, new: Result) -> bool:
        """Tell whether only a doubtful guess makes `new` that student's."""
        work = self.works.get(new.student.key)
        if not work or new.upload.is_vouched or new.upload.is_late or not is_notebook((new.file,)):
            return False
        if new.student.platform == CANVAS:  # with no classmate, the id may be a class's number
            return len(self.works) == 1
        ours, theirs = self._words_for_work(new), self._words_for_work(work.notebooks[0])
        # A folder with one notebook is taken for a student's, but may be a section's.
        return not new.student.id and ours not in theirs and theirs not in ours

    def _words_for_work(self, result: Result) -> str:
        """Return what a file is called, unless that is its student's name."""
        words = self.words(result.file.rpartition("/")[2])
        return "" if words.casefold() in result.student.name.casefold() else words


def _content(submission: Submission) -> str:
    try:
        content = submission.path.read_bytes() if submission.path else submission.problem.encode()
    except OSError as error:  # grading will say so
        content = str(error.strerror).encode()
    return fingerprint(content)


def _is_older(result: Result, work: Work) -> bool:
    """Tell whether it came, or by the platform's word was uploaded, before what now counts."""
    if result.download <= work.results[-1].download:
        return result.download < work.notebooks[0].download
    return 0 < result.upload.id < max(each.upload.id for each in work.notebooks)


def _take_from_guessed(record: Record, found: list[Result]) -> bool:
    """Drop files that were added under a guessed name and now have their student. Tell if any."""
    named, before = {(new.file, new.content): new.student for new in found}, list(record.results)
    for result in before:
        is_guessed = result.download and not result.student.id and not result.upload.is_vouched
        student = named.get((result.file, result.content), result.student)
        if is_guessed and student.key != result.student.key:
            record.results.remove(result)
            tell(f"{result.file} no longer counts for {result.student}.")
    return len(record.results) < len(before)


def _give_up_the_gone(record: Record, found_again: set[int]) -> None:
    """A download that is given again without a file that was never graded will not bring it."""
    downloads = {record.results[place].download for place in found_again}
    for place, result in enumerate(record.results):
        if not result.is_finished and result.download in downloads and place not in found_again:
            gone = replace(result, is_finished=True, cause=_GONE, content="gone")
            record.results[place] = replace(gone, report=report(gone, record.paper))
            record.are_views_current = False
