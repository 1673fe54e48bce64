"""`course grade`: enter a download in the record, grade it, and tell the instructor."""

import contextlib
import signal
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

import joblib
import psutil

from course.assignments import exercise_file, find_master, load_assignment
from course.errors import CourseError
from course.files import is_in_use
from course.teaching.grading.batch import Grader, Judge, grade_all, paper_of
from course.teaching.grading.processes import MEGABYTES, SECONDS, Limits, Runners
from course.teaching.grading.project import ProjectReader
from course.teaching.grading.rerun import FIRST_UNUSED_SEED
from course.teaching.grading.sandbox import isolated_sandbox, trusting_sandbox
from course.teaching.grading.submissions import MB, Submission, find_submissions
from course.teaching.names.roster import read_roster
from course.teaching.results.adding import add_download
from course.teaching.results.folder import bring_up_to_date, has_results, locked, open_record
from course.teaching.results.marks import MARKS
from course.teaching.results.record import RECORD, Paper, Record
from course.teaching.results.sheet import SHEET
from course.teaching.results.views import CLASS_PAGE, GRADES
from course.teaching.results.work import Summary
from course.teaching.text import tell

_DEFAULTS = {"seed": FIRST_UNUSED_SEED, "partial_credit": False}
_MOST_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "homework",
        metavar="HW",
        help="the assignment, such as hw1 or project, or the path of a master",
    )
    add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder, a zip or one notebook")
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder for the results")
    add("--add", action="store_true", help="add late work to the results that are in DIR")
    add("--student", metavar="ID", help="with --add: whose work this is, by id or name")
    add("--roster", metavar="FILE", type=Path, help="a class list, as .csv or .xlsx")
    add("--trust", action="store_true", help="run student code with no isolation")
    add("--exercises", metavar="FILE", type=Path, help="a Python file of private exercises")
    summary = "half points for failing only named edges"
    add("--partial-credit", action="store_true", default=None, help=summary)
    summary = f"chooses the inputs (default: {FIRST_UNUSED_SEED})"
    add("--seed", metavar="N", type=_at_least(FIRST_UNUSED_SEED), help=summary)
    for option, metavar, least, default, summary in (
        ("--time-limit", "SECONDS", 1, SECONDS, "for each statement and each check"),
        ("--memory-limit", "MB", 512, MEGABYTES, "memory for each notebook"),
    ):
        summary += " (default: %(default)s)"
        add(option, metavar=metavar, type=_at_least(least), default=default, help=summary)
    summary = "submissions graded at once (default: one a core, as far as memory allows)"
    add("--workers", metavar="N", type=_at_least(1), help=summary)


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 2**32:
            raise ArgumentTypeError(f"must be a whole number from {least} to 2**32 - 1")
        return int(text)

    return whole_number


def run(arguments: Namespace) -> int:
    """Grade the submissions. Files flagged for review do not change the exit status."""
    out, master = arguments.out, find_master(arguments.homework)
    assignment = load_assignment(master)
    if arguments.exercises:
        assignment = assignment.with_exercises_from(arguments.exercises)
    if arguments.add and not has_results(out):
        raise CourseError(f"--add: {out} has no results to add to.")
    if arguments.student and not arguments.add:
        raise CourseError("--student goes with --add.")
    if is_in_use(out) and not arguments.add and not (out / RECORD).is_file():
        raise _in_use(out)
    with contextlib.ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        scratch = Path(stack.enter_context(folder))
        submissions = find_submissions(arguments.submissions, scratch, without=out)
        out.mkdir(parents=True, exist_ok=True)  # only what exists can be hidden from the sandbox
        stack.enter_context(locked(out))
        paper = paper_of(assignment)
        record = _record(arguments, paper, submissions)
        known, was_finished = len(record.results), record.is_finished
        waiting = add_download(record, submissions, paper.template, arguments.student)
        if known and not arguments.add and (was_finished or len(record.results) > known):
            raise _in_use(out)  # without --add, a run can only be finished
        if known:  # at once: from here on, the earlier results are not the whole class
            record.save(out)

        limits = Limits(arguments.time_limit, arguments.memory_limit * MB)
        if assignment.is_project:
            judge: Judge = ProjectReader(assignment).judge
        else:
            runners = stack.enter_context(contextlib.closing(_runners(arguments, master, scratch)))
            judge = Grader(assignment, runners, limits, **record.options).judge
        affordable = max(1, psutil.virtual_memory().available // limits.memory)
        workers = arguments.workers or min(joblib.cpu_count(), affordable)
        # `kill` should tidy up as Ctrl-C does.
        usual_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGTERM, usual_handler)
        try:
            grade_all(judge, record, waiting, out, workers)
        except KeyboardInterrupt:
            bring_up_to_date(out, record)
            print("Interrupted. Run the same command again, and it will finish.", file=sys.stderr)
            raise
        except CourseError as error:
            raise CourseError(f"{error} Mend that, and the same command will finish.") from error
        bring_up_to_date(out, record)
    if known:
        print(f"Files that were new or unfinished: {len(waiting)}.")
    _summarise(record, out)
    return 0


def _runners(arguments: Namespace, master: Path, scratch: Path) -> Runners:
    private = [arguments.submissions, arguments.out, master, exercise_file(master)]
    private += filter(None, [arguments.exercises, arguments.roster])
    prepare = trusting_sandbox if arguments.trust else isolated_sandbox
    return Runners(prepare(scratch, private))


def _in_use(out: Path) -> CourseError:
    return CourseError(
        f"--out: {out} is already in use, and is never overwritten. Name a new folder, or put late "
        "work into these results with --add."
    )


def _record(arguments: Namespace, paper: Paper, submissions: list[Submission]) -> Record:
    """Return the record to add to. All in it is graded alike, so its options stand."""
    out = arguments.out
    record = open_record(out) if has_results(out) else Record(paper)
    record.take_in(paper)
    for name, default in _DEFAULTS.items():
        given = getattr(arguments, name)
        stored = record.options.setdefault(name, given or default)
        if given not in (None, stored):
            raise CourseError(
                f"{out} was graded with another choice of --{name.replace('_', '-')}, and all "
                "in it is graded alike. Leave that option out."
            )
    if arguments.roster:
        files = [result.file for result in record.results] + [each.file for each in submissions]
        record.roster = read_roster(arguments.roster, files, paper.template)
        record.are_views_current = False
    return record


def _summarise(record: Record, out: Path) -> None:
    summary = Summary(record)
    _list(f"{file!r}: {why}" for file, why in summary.flagged)
    _list(f"{student}: {timing}" for student, timing in summary.late)
    graded, files, flagged = len(summary.graded), len(summary.files), len(summary.flagged)
    print(f"Graded {graded} of {files} files, with {flagged} to look at.")
    if unanswered := sum(len(result.unanswered) for result in summary.files):
        print(f"Written answers not found: {unanswered}. They are flagged on their pages.")
    if record.roster:
        tell(f"Handed in nothing: {', '.join(map(str, summary.absent)) or 'nobody'}.")
    if summary.graded:
        print(f"Grades: {out / GRADES}\nThe class at a glance: {out / CLASS_PAGE}")
        print(
            f"Next: mark on the pages in {out / 'answers'}, put the files that they save in "
            f"{out / MARKS}, settle the rest in {out / SHEET}, and run `course return`."
        )
    else:
        print("Is that the right assignment and download? To try again, name a new folder.")


def _list(lines: Iterable[str]) -> None:
    lines = list(lines)
    for line in lines[:_MOST_LISTED]:
        tell(f"  {line}")
    if len(lines) > _MOST_LISTED:
        print(f"  and {len(lines) - _MOST_LISTED} more")
