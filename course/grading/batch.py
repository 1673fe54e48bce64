"""Grade a class: run the submissions in parallel, and judge and record each as it comes back."""

import threading
import warnings
from dataclasses import dataclass, field
from pathlib import Path

from joblib import Parallel, delayed
from tqdm import tqdm

from course.errors import CourseError
from course.grading.marking import mark
from course.grading.notebook import NeedsReview, Notebook, confirm_assignment, read_notebook
from course.grading.reports import Reports, Result
from course.grading.sandbox import Sandbox
from course.grading.students import identify_students
from course.grading.submissions import Submission
from course.grading.supervisor import Limits, Trouble, run_exercises
from course.grading.written import written_answers
from helpers.homework.judging import judge
from helpers.homework.model import Arguments, Assignment, Exercise
from helpers.homework.outcomes import call


@dataclass(frozen=True)
class _Attempt:
    """What a worker brings back. Judging stays in the main thread, as it redirects output."""

    cause: str = ""
    replies: dict[str, bytes | Trouble] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)


class Grader:
    """Grades submissions of one assignment, all on the same inputs."""

    def __init__(
        self,
        assignment: Assignment,
        template: Notebook,
        sandbox: Sandbox,
        limits: Limits,
        seed: int,
    ) -> None:
        self.assignment, self.template = assignment, template
        self.sandbox, self.limits = sandbox, limits
        self.cases = {exercise.name: _cases(exercise, seed) for exercise in assignment.exercises}

    def grade(self, submissions: list[Submission], out: Path, workers: int) -> list[Result]:
        """Write the reports to `out`, and return a result for each submission."""
        students = identify_students([each.parts for each in submissions], self.assignment.notebook)
        results = [
            Result(submission.file, student, cause="the run was interrupted before this file")
            for submission, student in zip(submissions, students, strict=True)
        ]
        reports = Reports(out, self.assignment, self.template, results)
        stop = threading.Event()
        busy = [threading.Lock() for _ in submissions]

        def run(index: int) -> tuple[int, _Attempt]:
            with busy[index]:
                return index, self._run(submissions[index], stop)

        # Threads suffice: each only waits for a process of its own.
        parallel = Parallel(workers, backend="threading", return_as="generator_unordered")
        attempts = parallel(map(delayed(run), range(len(submissions))))
        try:
            for index, attempt in tqdm(attempts, "Grading", len(submissions), unit="file"):
                self._judge(attempt, results[index])
                reports.add(index)
        finally:
            stop.set()
            reports.finish()
            with warnings.catch_warnings(action="ignore"):  # joblib's, about unfinished tasks
                attempts.close()
            for lock in busy:  # joblib does not wait for threads, and each has a process to end
                with lock:
                    pass
        return results

    def _run(self, submission: Submission, stop: threading.Event) -> _Attempt:
        if submission.path is None:
            return _Attempt(submission.problem)
        try:
            notebook = read_notebook(submission.path, submission.file)
            confirm_assignment(notebook, self.assignment)
        except NeedsReview as cause:
            return _Attempt(str(cause))
        answers = written_answers(notebook, self.assignment.questions, self.template)
        code = {"cells": notebook.code, "template": self.template.code, "exercises": [*self.cases]}
        try:
            replies = run_exercises(code, self.cases, self.sandbox, self.limits, stop)
        except Trouble as trouble:
            return _Attempt(f"its code could not be read ({trouble})", answers=answers)
        functions = notebook.functions()
        missing = [name for name in self.cases if name not in functions]
        doubts = [f"it has no `def` for {', '.join(missing)}"] if missing else []
        return _Attempt("", replies, doubts, answers)

    def _judge(self, attempt: _Attempt, result: Result) -> None:
        marks = {
            exercise.name: mark(exercise, self.cases[exercise.name], attempt.replies[exercise.name])
            for exercise in self.assignment.exercises
            if attempt.replies
        }
        doubts = attempt.doubts + [
            f"{name} could not be judged" for name, each in marks.items() if not each.is_judged
        ]
        if not any(each.is_attempted for each in marks.values()):
            doubts.append("no function was attempted")
        result.cause, result.answers = attempt.cause, attempt.answers
        result.doubts, result.marks = doubts, marks


def _cases(exercise: Exercise, seed: int) -> list[Arguments]:
    """Generate inputs, making sure that a faulty private exercise does not zero the class."""
    try:
        cases = exercise.cases(seed)
        verdict = judge(exercise, cases, [call(exercise.reference, case) for case in cases])
    except Exception as error:
        raise CourseError(f"The exercise {exercise.name} is faulty: {error!r}") from error
    if not verdict.passed:
        raise CourseError(
            f"The exercise {exercise.name} fails its own reference.\n{verdict.message}"
        )
    return cases
