"""Grade a class: run the submissions in parallel, and record each as it comes back."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from tqdm import tqdm

from course.answers import Answer, split_label, stray_text, written_answers
from course.assignments import Assignment, confirm_assignment
from course.errors import CourseError
from course.files import fingerprint
from course.markers import OPEN_RUBRIC
from course.notebooks import DELIMITER, NeedsReview, Notebook, read_notebook, student_source
from course.teaching.grading.points import Marker
from course.teaching.grading.processes import Limits, Runners
from course.teaching.grading.rerun import Keys, Rerun, Supervisor
from course.teaching.grading.submissions import Submission
from course.teaching.results.feedback import report
from course.teaching.results.record import Paper, Record, Result, Task
from course.teaching.results.views import AFTER_EXERCISES, BEFORE_EXERCISES, GRADES
from helpers.language import later

# The record is written whole. So that a large one costs no more than a small one for each
# student, it is saved again only after this many times as long as its last saving took.
_WORK_BETWEEN_SAVINGS = 20

#: Fills in a blank result from a notebook, or raises `NeedsReview`.
Judge = Callable[[Result, Notebook, Event], Result]


def paper_of(assignment: Assignment) -> Paper:
    """Return what the record keeps of an assignment."""
    exercises = {each.name: Task(each.points or 0, each.lesson) for each in assignment.exercises}
    if taken := exercises.keys() & {*BEFORE_EXERCISES, *AFTER_EXERCISES}:
        raise CourseError(f"Rename the exercise {taken.pop()}: {GRADES} has such a column.")
    questions = {id: _question(id, assignment) for id in assignment.questions}
    return Paper(assignment.name, exercises, assignment.possible, questions, assignment.path.stem)


def _question(id: str, assignment: Assignment) -> Task:
    master, points = assignment.master, assignment.questions[id]
    task = task_in(master, id, points)
    asking = (e for e in assignment.editions if id in e.questions())
    translations = {edition.language: task_in(edition, id, points) for edition in asking}
    # Where an instructor has edited her copy of a question, its translations no longer hold.
    is_unedited = translations.pop(master.language, None) == task
    return replace(task, translations=translations) if is_unedited else task


def task_in(master: Notebook, question: str, points: int) -> Task:
    """Return a question as students get it, and its model answer or else any open rubric."""
    asking = master.questions()[question]
    asked = student_source(asking.source, asking.kind).partition(OPEN_RUBRIC)[0]
    rubric = Answer(asking.source.partition(OPEN_RUBRIC)[2].strip(), asking.pictures)
    for cell in master.cells:
        label, text = split_label(cell.source)
        if label == question and DELIMITER.search(text):
            kept = "\n".join(line for line in text.splitlines() if not DELIMITER.search(line))
            rubric = Answer(kept.strip(), cell.pictures)
    return Task(points, "", Answer(asked, asking.pictures), rubric or Answer())


def grade_all(
    judge: Judge, record: Record, waiting: dict[int, Submission], out: Path, workers: int
) -> None:
    """Save `record` in `out` first, then as the results at the `waiting` places come in."""
    record.save(out)
    stop, next_saving = Event(), 0.0
    pool = ThreadPoolExecutor(workers)  # threads suffice: each mostly waits for its own process
    try:
        places = {
            pool.submit(grade_one, judge, submission, record.results[place], stop): place
            for place, submission in waiting.items()
        }
        for done in tqdm(as_completed(places), "Grading", len(places), unit="file", disable=None):
            result = done.result()
            record.results[places[done]] = replace(result, report=report(result, record.paper))
            if (started := time.monotonic()) >= next_saving:
                record.save(out)
                next_saving = started + _WORK_BETWEEN_SAVINGS * (time.monotonic() - started)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)  # and wait, since each thread has a process to end
        record.save(out)


def grade_one(judge: Judge, submission: Submission, blank: Result, stop: Event) -> Result:
    """Return `blank` with its marks, or with the cause for having none."""
    blank = replace(blank, is_finished=True, code=blank.content)
    try:
        if submission.path is None:
            raise NeedsReview(submission.problem)
        notebook = read_notebook(submission.path, submission.file)
        code = fingerprint(ascii(notebook.code).encode())
        blank = replace(blank, language=notebook.language, code=code)
        return judge(blank, notebook, stop)
    except NeedsReview as cause:
        return replace(blank, cause=cause.args[0])


@dataclass
class Grader:
    """Grades submissions of one assignment, all on the same inputs."""

    assignment: Assignment
    runners: Runners
    limits: Limits
    seed: int
    partial_credit: bool = False
    so_far: Callable[[Result], None] | None = None  # gets the result after each function's trial

    def __post_init__(self) -> None:
        self.template = self.assignment.master.for_students()
        editions = [self.template, *(each.for_students() for each in self.assignment.editions)]
        self.given = Notebook([cell for edition in editions for cell in edition.cells])
        self.keys = {each.name: Keys(each, self.seed) for each in self.assignment.exercises}
        # The first cell stands in for a student's deleted imports, unless it is already a task.
        first = Notebook([cell for cell in self.template.cells if cell.kind == "code"][:1])
        self.set_up = "" if set(first.functions()) & set(self.keys) else "".join(first.code)

    def judge(self, blank: Result, notebook: Notebook, stop: Event) -> Result:
        confirm_assignment(notebook, self.assignment)
        supervisor = Supervisor([self.set_up, *notebook.code], self.keys, self.limits)
        if so_far := self.so_far:
            supervisor.after_trial = lambda rerun: so_far(self._marked(blank, notebook, rerun))
        return self._marked(blank, notebook, supervisor.run(self.runners, stop))

    def _marked(self, blank: Result, notebook: Notebook, rerun: Rerun) -> Result:
        marker = Marker(notebook, rerun, set(self.template.checks()), self.partial_credit)
        marks = {name: marker.mark(keys) for name, keys in self.keys.items()}
        doubts = [mark.doubt for mark in marks.values() if mark.doubt]
        if marks and not any(mark.is_attempted for mark in marks.values()):
            doubts.insert(0, later("no function was attempted"))
        if any(DELIMITER.search(cell.source) for cell in notebook.cells):
            doubts.append(later("it still has the master's solution markers"))
        answers = written_answers(notebook, self.assignment.questions, self.given)
        stray = stray_text(notebook)
        return replace(blank, marks=marks, doubts=doubts, answers=answers, stray=stray)
