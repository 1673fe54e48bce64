"""Enter a download in the record, before any of it is graded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from course.errors import CourseError
from course.files import fingerprint
from course.teaching.grading.submissions import Submission
from course.teaching.names.paths import Download, is_notebook
from course.teaching.names.students import CANVAS, ROSTER, Student, Upload, identify_students
from course.teaching.results.feedback import FileNames, report
from course.teaching.results.record import Record, Result
from course.teaching.results.work import Work, works_of
from helpers.language import later

_GONE = later("it was gone from the download when the run was finished")


@dataclass
class Intake:
    """The files to grade, by their place in the record, and what to tell the instructor."""

    waiting: dict[int, Submission] = field(default_factory=dict)
    news: list[str] = field(default_factory=list)


def add_download(
    record: Record, submissions: Sequence[Submission], template: str, sender: str | None = None
) -> Intake:
    """Add the files that `record` lacks. One that it has, under any name, changes nothing.

    With a `sender`, all of them are that student's latest work, whatever their paths say.
    """
    found = _unfinished_results(record, submissions, template, sender)
    if sender:  # it may have been added before, under a guessed name
        ours = {(new.file, new.content) for new in found}
        record.results = [
            r for r in record.results if r.student.id or (r.file, r.content) not in ours
        ]
    works, places = {work.student.key: work for work in works_of(record)}, defaultdict(list)
    for place, result in enumerate(record.results):
        places[result.content].append(place)
    known = [
        [p for p in places[new.content] if not sender and _is_same_file(record.results[p], new)]
        for new in found
    ]
    # Where no upload's id orders them, a notebook still counts beside what is new of its student's.
    renewed = {
        n.student.key for n, same in zip(found, known, strict=True) if not same and not n.upload.id
    }
    wording = Download([], template)
    usual = _usual_words(works, wording)
    intake, names = Intake(), FileNames(result.report_file for result in record.results)
    for submission, new, same in zip(submissions, found, known, strict=True):
        work = works.get(new.student.key)
        is_replaced = (
            work and same and record.results[same[-1]].download < work.notebooks[0].download
        )
        if is_replaced or (work and not same and _is_older(new, work)):
            intake.news.append(
                f"{new.student}: {new.file} is older than what counts, and was passed over. "
                "To go back to it, add it alone with --student."
            )
        elif same and new.student.key not in renewed:
            intake.waiting |= {p: submission for p in same if not record.results[p].is_finished}
        else:
            if record.downloads and not sender and not same:
                _confirm_sender(new, work, len(works), wording, usual)
            intake.waiting[len(record.results)] = submission
            record.results.append(replace(new, report_file=names.next(new.student)))
    if record.results[-1].download == len(record.downloads):
        record.downloads.append(date.today().isoformat())
    record.are_views_current &= not intake.waiting
    _give_up_the_gone(record, [place for same in known for place in same])
    return intake


def _unfinished_results(
    record: Record, submissions: Sequence[Submission], template: str, sender: str | None
) -> list[Result]:
    if sender:
        senders = [(_student_called(sender, record), Upload())] * len(submissions)
    else:
        paths = defaultdict(list)
        for result in record.results:
            paths[result.download].append(tuple(result.file.split("/")))
        downloads = [Download(each, template) for each in paths.values()]
        downloads.append(Download([submission.parts for submission in submissions], template))
        senders = identify_students(downloads, {r.student for r in record.results}, record.roster)
    # The class list knows a student who comes back by another way, such as by mail.
    listed = {}
    if roster := record.roster:
        members = ((work.member_of(roster), work.student) for work in works_of(record))
        listed = {(ROSTER, member.number): student for member, student in members if member}
    return [
        Result(each.file, listed.get(who.key, who), upload, len(record.downloads), _content(each))
        for each, (who, upload) in zip(submissions, senders, strict=True)
    ]


def _student_called(text: str, record: Record) -> Student:
    """Return the student of that id or name: of the results, of the class list, or a new one."""
    students = [work.student for work in works_of(record)]
    members = record.roster.members if record.roster else []
    for group in (students, [Student(member.name, member.number, ROSTER) for member in members]):
        found = [s for s in group if s.id == text] or [s for s in group if s.name == text]
        if len(found) > 1:
            raise CourseError(
                f"--student: {text} may be {' or '.join(map(str, found))}. Give the id."
            )
        if found:
            return found[0]
    return Student(text)


def _content(submission: Submission) -> str:
    try:
        content = submission.path.read_bytes() if submission.path else submission.problem.encode()
    except OSError as error:  # grading will say so
        content = str(error.strerror).encode()
    return fingerprint(content)


def _is_same_file(known: Result, new: Result) -> bool:
    """Of two with one content. Classmates may well hand in the same bytes."""
    is_same_upload = known.student.key == new.student.key and known.upload.id == new.upload.id
    return is_same_upload or known.file == new.file


def _is_older(new: Result, work: Work) -> bool:
    return 0 < new.upload.id < max(result.upload.id for result in work.notebooks)


def _confirm_sender(
    new: Result, work: Work | None, students: int, download: Download, usual: set[str]
) -> None:
    """Refuse where only a guess would let one student's notebook replace what may be another's."""
    words = set(map(download.own_words, new.file.split("/"))) - {""}
    if not new.student.id and words <= usual:
        doubt = f"Nothing in the path {new.file} says whose it is."
    elif work is None or not is_notebook((new.file,)):
        return
    else:
        ours, theirs = (
            download.own_words(r.file.rpartition("/")[2]) for r in (new, work.notebooks[0])
        )
        # With no classmate, what looks like Canvas's id may be the number of a class.
        is_lone = new.student.platform == CANVAS and students == 1 and not new.upload.is_late
        if not is_lone and (new.student.id or ours in theirs or theirs in ours):
            return
        doubt = f"{new.file} would replace {work.notebooks[0].file}, but may be somebody else's."
    raise CourseError(f"{doubt} Nothing was added. First add it alone, with --student NAME.")


def _usual_words(works: dict[tuple[str, str], Work], download: Download) -> set[str]:
    """Return what students called their files, where that is not their own name."""
    files = ((r.student, r.file.rpartition("/")[2]) for w in works.values() for r in w.notebooks)
    return {
        download.own_words(file) for who, file in files if download.own_words(file) not in who.name
    }


def _give_up_the_gone(record: Record, found_again: list[int]) -> None:
    """A download that is given again without a file that was never graded will not bring it."""
    downloads, places = {record.results[p].download for p in found_again}, set(found_again)
    for place, result in enumerate(record.results):
        if not result.is_finished and result.download in downloads and place not in places:
            gone = replace(result, is_finished=True, cause=_GONE, content="gone")
            record.results[place] = replace(gone, report=report(gone, record.paper))
            record.are_views_current = False
