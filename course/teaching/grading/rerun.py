"""Run a notebook from top to bottom, and judge its functions wherever the runner offers them.

Student code may have written every byte that comes back, so none of it is trusted.
"""

import json
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import matplotlib

from course.errors import CourseError
from course.teaching.grading.processes import STEPS_A_NOTEBOOK, Connection, Limits, Runners, Trouble
from helpers.homework.calling import Outcome, Uses, from_source, source_of
from helpers.homework.model import Exercise
from helpers.homework.verdicts import AnswerKey, Verdict
from helpers.language import ORIGINAL, later, speaking

FIRST_UNUSED_SEED = 2  # `check` has 0 and `require` has 1
_UNREADABLE = later("What it returned could not be judged.")
_CALLING = threading.Lock()  # a call redirects the output of every thread


class _SharedKey(AnswerKey):
    """A key for several threads. Its known mistakes are called by whichever needs them first."""

    def outcome(self, function: Callable[..., Any], index: int) -> Outcome:
        with _CALLING, speaking(ORIGINAL):
            return super().outcome(function, index)


class Keys:
    """An exercise's answer keys: for the inputs that `check` shows, and for fresh ones."""

    def __init__(self, exercise: Exercise, seed: int) -> None:
        self.exercise = exercise
        try:
            if exercise.probe:
                matplotlib.use("agg")  # or a probe that draws would open windows on a desktop
                # As the sandbox runs it, so that a missing import shows here.
                probe = from_source(source_of(exercise.probe))
                probe(exercise.reference, *exercise.cases(seed)[0])
            self.shown = _SharedKey(exercise)
            self.fresh = AnswerKey(replace(exercise, example=None, edges={}, mistakes=()), seed)
            # Now, or the first wrong plot would run the reference in a thread, beside others.
            _ = self.shown.expected, self.fresh.expected
            verdicts = [k.judge(k.outcomes(exercise.reference)) for k in (self.shown, self.fresh)]
        except Exception as error:
            raise CourseError(f"The exercise {exercise.name} is faulty: {error!r}") from error
        for verdict in verdicts:  # a faulty exercise must not zero the class
            if not verdict.passed:
                raise CourseError(
                    f"The exercise {exercise.name} fails its own reference.\n{verdict.message}"
                )


@dataclass
class Trial:
    """One try of a function. `fresh` is judged only if `shown` is right."""

    at_check: bool
    uses: Uses
    outcomes: list[Outcome] = field(default_factory=list)
    fresh_outcomes: list[Outcome] = field(default_factory=list)
    shown: Verdict | None = None
    fresh: Verdict | None = None
    trouble: str = ""  # what cut it short

    @property
    def is_right(self) -> bool:
        """Whether nothing is left to decide."""
        return self.fresh is not None and self.fresh.passed


@dataclass
class Rerun:
    """Each exercise's trials, and by cell number what went wrong outside them."""

    trials: dict[str, dict[tuple[int, int], Trial]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    incidents: dict[int, str] = field(default_factory=dict)

    def is_right(self, name: str) -> bool:
        return any(trial.is_right for trial in self.trials[name].values())


class Supervisor:
    """Reruns one notebook. Cell 0 is the template's set-up, in case the student's is gone."""

    def __init__(self, cells: list[str], keys: dict[str, Keys], limits: Limits) -> None:
        self.cells, self.keys, self.limits = cells, keys, limits
        self.rerun = Rerun()
        self.after_trial: Callable[[Rerun], None] = lambda _: None
        self.step, self.skipped = (0, 0), set[tuple[int, int]]()
        self.trial: Trial | None = None
        self.seconds_left = float(limits.seconds * STEPS_A_NOTEBOOK)

    def run(self, runners: Runners, stop: threading.Event) -> Rerun:
        """After a crash or a limit, start again without the step that met it."""
        for _ in range(STEPS_A_NOTEBOOK):
            with runners.start(self.limits, stop) as connection:
                try:
                    self._follow(connection)
                    return self.rerun
                except Trouble as trouble:
                    self._note(trouble.args[0])
                except InterruptedError:
                    raise
                except Exception:  # one strange value must not stop the class
                    self._note(_UNREADABLE)
            self.seconds_left -= connection.spent
            if self.seconds_left <= 0 or self.step in self.skipped:
                break
            self.skipped.add(self.step)
        self.rerun.incidents[self.step[0]] = later(
            "Grading gave up here, after too long or too many crashes."
        )
        return self.rerun

    def _note(self, trouble: str) -> None:
        if self.trial is None:
            self.rerun.incidents[self.step[0]] = trouble
        else:
            self.trial.trouble = trouble

    def _follow(self, connection: Connection) -> None:
        job = {"cells": self.cells, "exercises": list(self.keys), "skipped": self.skipped}
        requests: tuple[object, ...] = (job,)
        while not all(map(self.rerun.is_right, self.keys)):
            self.trial = None
            report, requests = json.loads(connection.ask(*requests)), ()
            if connection.spent > self.seconds_left:
                raise Trouble(later("The notebook as a whole took too long."))
            match report:
                case {"step": [int(cell), int(number)]} if 0 <= cell <= len(self.cells):
                    self.step = (cell, number)
                    connection.begin_step()
                case {"error": str(error), "cell": int(cell)} if 0 <= cell < len(self.cells):
                    self.rerun.incidents.setdefault(cell, error[:200])
                case {"trial": str(name), "at_check": bool(at_check), "uses": dict(uses)}:
                    if not self.rerun.is_right(name):
                        self._try(connection, self.keys[name], Trial(at_check, _read_uses(uses)))
                        self.after_trial(self.rerun)
                    requests = (None,)
                case {"end": True}:
                    return
                case _:
                    raise ValueError(report)

    def _try(self, connection: Connection, keys: Keys, trial: Trial) -> None:
        self.trial = self.rerun.trials[keys.exercise.name][self.step] = trial
        trial.outcomes = self._outcomes(connection, keys.shown)
        trial.shown = keys.shown.judge(trial.outcomes, trial.uses)
        if trial.shown.passed:
            connection.begin_step()
            trial.fresh_outcomes = self._outcomes(connection, keys.fresh)
            trial.fresh = keys.fresh.judge(trial.fresh_outcomes, trial.uses)

    def _outcomes(self, connection: Connection, key: AnswerKey) -> list[Outcome]:
        report = json.loads(connection.ask((key.cases, key.probe)))
        outcomes = [Outcome(**fields) for fields in report["outcomes"]]
        for outcome, arguments in zip(outcomes, key.cases, strict=True):
            texts = [outcome.error, outcome.line, outcome.unusable, outcome.printed]
            if not _is_texts(texts) or outcome.changed not in (None, *range(len(arguments))):
                raise ValueError(outcome)
            if outcome.error.startswith("MemoryError"):
                raise Trouble(self.limits.out_of_memory)
        return outcomes


def _read_uses(fields: dict[str, Any]) -> Uses:
    if not all(map(_is_texts, fields.values())):
        raise ValueError(fields)
    return Uses(**fields)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
