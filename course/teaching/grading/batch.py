"""Grade a class: run the submissions in parallel, and record each as it comes back."""

import threading
import warnings
from dataclasses import replace
from pathlib import Path

from joblib import Parallel, delayed
from tqdm import tqdm

from course.assignments import Assignment, confirm_assignment, in_every_language
from course.notebooks import DELIMITER, NeedsReview, Notebook, read_notebook
from course.teaching.grading.marking import Marker
from course.teaching.grading.processes import Limits, Runners
from course.teaching.grading.rerun import Keys, Supervisor
from course.teaching.grading.results import Result
from course.teaching.grading.students import identify_students
from course.teaching.grading.submissions import Submission
from course.teaching.grading.written import stray_text, written_answers
from course.teaching.reports.folder import Reports
from helpers.language import later


class Grader:
    """Grades submissions of one assignment, all on the same inputs."""

    def __init__(
        self,
        assignment: Assignment,
        master: Notebook,
        runners: Runners,
        limits: Limits,
        seed: int,
        partial_credit: bool = False,
    ) -> None:
        self.assignment, self.master, self.template = assignment, master, master.for_students()
        self.given = Notebook(self.template.cells + in_every_language(assignment))
        self.runners, self.limits, self.partial_credit = runners, limits, partial_credit
        self.keys = {exercise.name: Keys(exercise, seed) for exercise in assignment.exercises}
        # The first cell stands in for a student's deleted imports, unless it is already a task.
        first = Notebook([cell for cell in self.template.cells if cell.kind == "code"][:1])
        self.set_up = "" if set(first.functions()) & set(self.keys) else "".join(first.code)

    def grade(self, submissions: list[Submission], out: Path, workers: int) -> list[Result]:
        """Write the reports to `out`, and return a result for each submission."""
        students = identify_students([each.parts for each in submissions], self.assignment.notebook)
        results = [
            Result(submission.file, student, cause="the run was interrupted before this file")
            for submission, student in zip(submissions, students, strict=True)
        ]
        reports = Reports(out, self.assignment, self.master, results)
        stop = threading.Event()
        busy = [threading.Lock() for _ in submissions]

        def run(index: int) -> tuple[int, Result]:
            with busy[index]:
                return index, self.grade_one(submissions[index], results[index], stop)

        # Threads suffice: each mostly waits for a process of its own.
        parallel = Parallel(workers, backend="threading", return_as="generator_unordered")
        finished = parallel(map(delayed(run), range(len(submissions))))
        progress = tqdm(desc="Grading", total=len(submissions), unit="file", disable=None)
        try:
            for index, result in finished:
                results[index] = result
                reports.add(index)
                progress.update()
        finally:
            stop.set()
            progress.close()
            reports.finish()
            with warnings.catch_warnings(action="ignore"):  # joblib's, about unfinished tasks
                finished.close()
            for lock in busy:  # joblib does not wait for threads, and each has a process to end
                with lock:
                    pass
        return results

    def grade_one(self, submission: Submission, blank: Result, stop: threading.Event) -> Result:
        """Return `blank` filled in for `submission`."""
        if submission.path is None:
            return replace(blank, cause=submission.problem)
        try:
            notebook = read_notebook(submission.path, submission.file)
            blank = replace(blank, language=notebook.language)
            confirm_assignment(notebook, self.assignment)
        except NeedsReview as cause:
            return replace(blank, cause=cause.args[0])
        supervisor = Supervisor([self.set_up, *notebook.code], self.keys, self.limits)
        rerun = supervisor.run(self.runners, stop)
        marker = Marker(notebook, rerun, set(self.template.checks()), self.partial_credit)
        marks = {name: marker.mark(keys) for name, keys in self.keys.items()}
        doubts = [mark.doubt for mark in marks.values() if mark.doubt]
        if marks and not any(mark.is_attempted for mark in marks.values()):
            doubts.insert(0, later("no function was attempted"))
        if any(DELIMITER.search(cell.source) for cell in notebook.cells):
            doubts.append(later("it still has the master's solution markers"))
        answers = written_answers(notebook, self.assignment.questions, self.given)
        return replace(
            blank, cause="", marks=marks, doubts=doubts, answers=answers, stray=stray_text(notebook)
        )
