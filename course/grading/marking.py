"""Turn a rerun into points, and say where a person should look."""

import re
import sys
from dataclasses import dataclass

from course.grading.rerun import Keys, Rerun, Trial
from course.notebooks import Notebook
from helpers.homework.verdicts import Verdict

# An honest slip that `check`'s 30 inputs all miss is rare, so it misses most fresh ones too.
# A table of `check`'s answers does not.
LEAST_SHARE_OF_FRESH = 0.75
_LONGEST_MESSAGE = 10_000
_LIBRARY = re.compile(r"(sklearn|scipy|helpers(?!\.homework))(\.[\w.*]{1,100})?")
_NOT_HERE = ("NameError", "ImportError", "ModuleNotFoundError", "FileNotFoundError")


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
class Marker:
    """Marks one notebook. `checked` names the exercises whose `check` the students were given."""

    notebook: Notebook
    rerun: Rerun
    checked: set[str]
    partial_credit: bool = False

    def mark(self, keys: Keys) -> Mark:
        """Give an exercise the points of its best trial."""
        name, possible = keys.exercise.name, keys.exercise.points or 0
        trials = list(self.rerun.trials[name].values())
        trial = max(reversed(trials), key=_merit, default=None)
        verdict = self._verdict(keys, trial)
        points: float = possible if verdict.passed else 0
        doubt = ""
        if trial and trial.shown and trial.shown.passed and not trial.is_right:
            if name in self.checked:
                share = trial.fresh.share_right if trial.fresh else 1
                points = possible if share >= LEAST_SHARE_OF_FRESH else 0
                failure = f"wrong on {1 - share:.0%} of" if trial.fresh else "cut short on"
                doubt = f"{name} is right on check's inputs and {failure} fresh ones"
        elif not verdict.passed:
            doubt = self._doubt(name, trials, verdict)
        lines = [verdict.message]
        if not verdict.passed and self.rerun.incidents:
            lines.append(f"Possibly the cause: {self._incident()}")
        if self.partial_credit and verdict.fails_only_edges:
            points = possible / 2
            lines.append("Half the points, since it is right on all the ordinary inputs.")
        return Mark(
            points,
            "\n".join(lines)[:_LONGEST_MESSAGE],
            verdict.cause,
            verdict.attempted,
            doubt,
            tuple(filter(_LIBRARY.fullmatch, trial.uses.imports if trial else ()))[:20],
        )

    def _verdict(self, keys: Keys, trial: Trial | None) -> Verdict:
        name = keys.exercise.name
        if trial is None:
            cause = "No function of that name was defined."
            return Verdict(False, f"{name}: not yet. {cause}", cause, self._definitions(name) > 0)
        if trial.trouble or trial.shown is None:
            return Verdict(False, f"{name}: not yet. {trial.trouble}", trial.trouble)
        if trial.shown.passed:
            return trial.shown if trial.is_right or trial.fresh is None else trial.fresh
        failing = [
            other
            for other in trial.uses.functions
            if self.rerun.trials.get(other) and not self.rerun.is_right(other)
        ]
        return keys.shown.judge(trial.outcomes, trial.uses, failing) if failing else trial.shown

    def _doubt(self, name: str, trials: list[Trial], verdict: Verdict) -> str:
        """Say why the student's own `check` may have said something else, if it may have."""
        because = f" ({self._incident()})" if self.rerun.incidents else ""
        if self._stored(name, "right on all"):
            return f"{name}'s stored output says right, but the rerun does not{because}"
        if not self._definitions(name) and not trials:
            return f"it has no `def` for {name}"
        if name in self.checked and not any(trial.at_check for trial in trials):
            return f"no check of {name} ran{because}"
        if not verdict.attempted and self._definitions(name) > 1:
            return f"{name} is blank, but also defined elsewhere{because}"
        told = self._stored(name, "not yet" if verdict.attempted else "not attempted")
        if told and not self._newer_syntax():
            return ""
        errors = (outcome.error for trial in trials for outcome in trial.outcomes)
        hindrances = [error for error in errors if error.startswith(_NOT_HERE)]
        hindrances += [trial.trouble for trial in trials if trial.trouble]
        if hindrances or because:
            return f"{name} may be right elsewhere{because or f' ({hindrances[0]})'}"
        return ""

    def _incident(self) -> str:
        """Describe the first cell that failed, or one that a newer Python may accept."""
        cell = self._newer_syntax() or min(self.rerun.incidents)
        text = f"code cell {cell}: {self.rerun.incidents[cell].rstrip('.')}"
        if self._newer_syntax():
            ours = ".".join(map(str, sys.version_info[:2]))
            text += f"; this is Python {ours}, and the notebook may be from a newer Python"
        return text

    def _newer_syntax(self) -> int:
        """Return the first cell with a syntax error, unless the student's Python was no newer."""
        version = tuple(map(int, re.findall(r"\d{1,3}", str(self.notebook.python))[:2]))
        if len(version) == 2 and version <= sys.version_info[:2]:
            return 0
        incidents = self.rerun.incidents.items()
        return min((cell for cell, text in incidents if text.startswith("SyntaxError")), default=0)

    def _stored(self, name: str, words: str) -> bool:
        return any(f"\n{name}: {words}" in f"\n{cell.printed}" for cell in self.notebook.cells)

    def _definitions(self, name: str) -> int:
        return self.notebook.functions().count(name)


def _merit(trial: Trial) -> tuple[bool, ...]:
    shown = trial.shown
    if shown is None:
        return False, False, False, True
    return trial.is_right, shown.passed, shown.fails_only_edges, shown.attempted
