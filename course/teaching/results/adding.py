"""Enter a download in the record, before any of it is graded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from course.errors import CourseError
from course.files import fingerprint
from course.teaching.grading.submissions import Submission
from course.teaching.names.paths import Download
from course.teaching.names.students import ROSTER, identify_students
from course.teaching.results.feedback import FileNames
from course.teaching.results.record import Record, Result
from course.teaching.results.work import works_of


@dataclass
class Intake:
    """The files to grade, by their place in the record, and what to tell the instructor."""

    waiting: dict[int, Submission] = field(default_factory=dict)
    news: list[str] = field(default_factory=list)


def add_download(record: Record, submissions: Sequence[Submission], template: str) -> Intake:
    """Add the files that `record` lacks. One that it has, under any name, changes nothing."""
    works = {work.student.key: work for work in works_of(record)}
    places = defaultdict(list)
    for place, result in enumerate(record.results):
        places[result.content].append(place)
    intake, names = Intake(), FileNames(result.report_file for result in record.results)
    found = _unfinished_results(record, submissions, template)
    for submission, new in zip(submissions, found, strict=True):
        same = [p for p in places[new.content] if _is_same_file(record.results[p], new)]
        work = works.get(new.student.key)
        if same:
            intake.waiting |= {p: submission for p in same if not record.results[p].is_finished}
            if work and record.results[same[-1]].download < work.notebooks[0].download:
                intake.news.append(f"{new.student}: {new.file} was replaced, and stays so")
        elif work and 0 < new.upload.id < max(result.upload.id for result in work.notebooks):
            intake.news.append(f"{new.student}: {new.file} is older than what counts; passed over")
        elif record.downloads and not new.student.id and _names_nobody(new, template):
            raise CourseError(
                f"Nothing in the path {new.file} says whose it is. "
                "Put the student's name or number in it. Nothing was added."
            )
        else:
            intake.waiting[len(record.results)] = submission
            record.results.append(replace(new, report_file=names.next(new.student)))
    if record.results[-1].download == len(record.downloads):
        record.downloads.append(date.today().isoformat())
    return intake


def _unfinished_results(
    record: Record, submissions: Sequence[Submission], template: str
) -> list[Result]:
    paths = defaultdict(list)
    for result in record.results:
        paths[result.download].append(tuple(result.file.split("/")))
    downloads = [Download(each, template) for each in paths.values()]
    downloads.append(Download([submission.parts for submission in submissions], template))
    senders = identify_students(downloads, {r.student for r in record.results}, record.roster)
    results = [
        Result(each.file, student, upload, len(record.downloads), _content(each))
        for each, (student, upload) in zip(submissions, senders, strict=True)
    ]
    if not (roster := record.roster):
        return results
    # The class list knows a student who comes back by another way, such as by mail.
    known = {m.number: work.student for work in works_of(record) if (m := work.member_of(roster))}
    return [
        replace(new, student=known.get(new.student.id, new.student))
        if new.student.platform == ROSTER
        else new
        for new in results
    ]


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


def _names_nobody(result: Result, template: str) -> bool:
    return not any(map(Download([], template).own_words, result.file.split("/")))
