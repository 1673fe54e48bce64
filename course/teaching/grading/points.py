"""Turn a rerun into points, and say where a person should look."""

import re
import sys
from dataclasses import dataclass

from course.notebooks import Notebook
from course.teaching.grading.rerun import Keys, Rerun, Trial
from course.teaching.results.record import Mark
from helpers.homework.verdicts import NOT_YET, Verdict
from helpers.language import ORIGINAL, current_language, later, speaking, tr

# An honest slip that `check`'s 30 inputs all miss is rare, so it misses most fresh ones too.
# A table of `check`'s answers does not.
LEAST_SHARE_OF_FRESH = 0.75
_LONGEST_MESSAGE = 10_000
_LIBRARY = re.compile(r"(sklearn|scipy|helpers(?!\.homework))(\.[\w.*]{1,100})?")
_NOT_HERE = ("NameError", "ImportError", "ModuleNotFoundError", "FileNotFoundError")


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
                doubt = _only_on_checks_inputs(name, trial)
        elif not verdict.passed:
            doubt = self._doubt(name, trials, verdict)
        with speaking(language := self.notebook.language):
            lines = [(verdict if language == ORIGINAL else self._verdict(keys, trial)).message]
            if not verdict.passed and self.rerun.incidents and doubt:
                lines.append(tr("Possibly the cause: {cause}", cause=tr(self._incident())))
            if self.partial_credit and verdict.fails_only_edges:
                points = possible / 2
                lines.append(tr("Half the points, since it is right on all the ordinary inputs."))
        return Mark(
            points,
            "\n".join(lines)[:_LONGEST_MESSAGE],
            verdict.cause,
            verdict.attempted,
            doubt,
            tuple(filter(_LIBRARY.fullmatch, trial.uses.imports if trial else ()))[:20],
        )

    def _verdict(self, keys: Keys, trial: Trial | None) -> Verdict:
        """Judge `trial` again, in the language in use, now that the others' results are known."""
        name = keys.exercise.name
        if trial is None or trial.trouble or trial.shown is None:
            cause = tr(trial.trouble) if trial else tr("No function of that name was defined.")
            is_attempted = trial is not None or self._definitions(name) > 0
            return Verdict(False, tr(NOT_YET, name=name, reason=cause), cause, is_attempted)
        if trial.fresh and not trial.is_right:
            return keys.fresh.judge(trial.fresh_outcomes, trial.uses)
        failing = [
            other
            for other in trial.uses.functions
            if self.rerun.trials.get(other) and not self.rerun.is_right(other)
        ]
        if not failing and current_language() == ORIGINAL:
            return trial.shown
        return keys.shown.judge(trial.outcomes, trial.uses, failing)

    def _doubt(self, name: str, trials: list[Trial], verdict: Verdict) -> str:
        """Say why the student's own `check` may have said something else, if it may have."""
        because = _aside(self._incident()) if self.rerun.incidents else ""
        stored = {each for cell in self.notebook.cells for each in cell.verdicts()}
        if (name, True) in stored:
            return later(
                "{name}'s stored output says right, but the rerun does not{because}",
                name=name,
                because=because,
            )
        if not self._definitions(name) and not trials:
            return later("it has no `def` for {name}", name=name)
        if name in self.checked and not any(trial.at_check for trial in trials):
            return later("no check of {name} ran{because}", name=name, because=because)
        if not verdict.attempted and self._definitions(name) > 1:
            return later(
                "{name} is blank, but also defined elsewhere{because}", name=name, because=because
            )
        if not verdict.attempted:
            return ""  # the template's own line was reached, whatever else went wrong
        errors = (outcome.error for trial in trials for outcome in trial.outcomes)
        hindrances = [error for error in errors if error.startswith(_NOT_HERE)]
        hindrances += [trial.trouble for trial in trials if trial.trouble]
        # A stored "not yet" may have had another reason, so it must show this very one.
        hindrances = [each for each in hindrances if not self._shows(each)]
        is_told = (name, False) in stored and not self._newer_syntax()
        if hindrances or (because and not is_told):
            because = because or _aside(hindrances[0])
            return later("{name} may be right elsewhere{because}", name=name, because=because)
        return ""

    def _incident(self) -> str:
        """Describe the first cell that failed, or one that a newer Python may accept."""
        cell = self._newer_syntax() or min(self.rerun.incidents)
        text = later(
            "code cell {cell}: {error}", cell=cell, error=later(self.rerun.incidents[cell])
        )
        if not self._newer_syntax():
            return text
        ours = ".".join(map(str, sys.version_info[:2]))
        return later(
            "{text}; this is Python {ours}, and the notebook may be from a newer Python",
            text=text,
            ours=ours,
        )

    def _newer_syntax(self) -> int:
        """Return the first cell with a syntax error, unless the student's Python was no newer."""
        version = tuple(map(int, re.findall(r"\d{1,3}", str(self.notebook.python))[:2]))
        if len(version) == 2 and version <= sys.version_info[:2]:
            return 0
        incidents = self.rerun.incidents.items()
        return min((cell for cell, text in incidents if text.startswith("SyntaxError")), default=0)

    def _shows(self, text: str) -> bool:
        """Tell whether a stored output holds `text`, however its lines were broken."""
        printed = "".join(cell.printed for cell in self.notebook.cells)
        return "".join(text.rstrip(".").split()) in "".join(printed.split())

    def _definitions(self, name: str) -> int:
        return self.notebook.functions().count(name)


def _only_on_checks_inputs(name: str, trial: Trial) -> str:
    if trial.fresh is None:
        return later("{name} is right on check's inputs and cut short on fresh ones", name=name)
    return later(
        "{name} is right on check's inputs and wrong on {share:.0%} of fresh ones",
        name=name,
        share=1 - trial.fresh.share_right,
    )


def _aside(reason: str) -> str:
    return later(" ({reason})", reason=reason)


def _merit(trial: Trial) -> tuple[bool, ...]:
    shown = trial.shown
    if shown is None:
        return False, False, False, True
    return trial.is_right, shown.passed, shown.fails_only_edges, shown.attempted
