"""Turn the outcomes of a student's function into a verdict, with the reason in words."""

import inspect
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from helpers.homework.calling import Outcome, Uses, call_on, source_of
from helpers.homework.differences import difference
from helpers.homework.forms import WrongForm, agree, conform, show_answer, show_argument
from helpers.homework.model import Arguments, Exercise
from helpers.language import CHINESE, later, tr, wrap

CHECK_SEED = 0
WIDTH = 78  # JupyterLab breaks a longer line in the middle of a word
RIGHT = later("{name}: right on all {count} inputs.")
NOT_YET = later("{name}: not yet. {reason}")
BLANK = later("{name}: not attempted.")


@dataclass(frozen=True)
class Verdict:
    """Whether an answer is right. `message` is what `check` prints, and `cause` is its reason."""

    passed: bool
    message: str
    cause: str = ""
    attempted: bool = True
    share_right: float = 0.0
    fails_only_edges: bool = False


class AnswerKey:
    """An exercise's inputs under one seed, and what its reference and mistakes make of them."""

    def __init__(self, exercise: Exercise, seed: int = CHECK_SEED) -> None:
        self.exercise, self.probe = exercise, source_of(exercise.probe)
        self.cases = exercise.cases(seed)
        edges = [name for name, _ in exercise.edge_cases()]
        self.edges = [""] * (len(self.cases) - len(edges)) + edges
        reference, probe = exercise.reference, exercise.probe
        self.expected = [probe(reference, *c) if probe else reference(*c) for c in self.cases]

    def outcomes(self, function: Callable[..., Any]) -> list[Outcome]:
        """Call `function` on every input."""
        return list(call_on(function, self.cases, self.probe))

    @cached_property
    def mistakes(self) -> list[tuple[str, list[Outcome]]]:
        """Each known mistake's hint and outcomes."""
        return [(each.hint, self.outcomes(each.function)) for each in self.exercise.mistakes]

    def judge(
        self, outcomes: Sequence[Outcome], uses: Uses | None = None, failing: Sequence[str] = ()
    ) -> Verdict:
        """Judge one outcome a case. `failing` names the wrong exercises that the answer calls."""
        name = self.exercise.name
        if not failing and not any(outcome.attempted for outcome in outcomes):
            return Verdict(False, tr(BLANK, name=name), attempted=False)
        wrong = [i for i in range(len(self.cases)) if not self.is_right(i, outcomes[i])]
        if not wrong:
            return Verdict(True, tr(RIGHT, name=name, count=len(self.cases)), share_right=1)
        shown = min(wrong, key=self._bulk)
        edges = dict.fromkeys(filter(None, (self.edges[index] for index in wrong)))
        # The task's example may well show an edge, so it does not count as an ordinary input.
        ordinary = (i for i in wrong if self.cases[i] is not self.exercise.example)
        only_edges = bool(edges) and all(self.edges[index] for index in ordinary)
        hint = self._hint(outcomes)
        cause = hint or self._fault(shown, outcomes) or self._pattern(outcomes)
        if failing:
            cause = tr(
                "It calls `{name}`, which is not right yet. Mend that first.", name=failing[0]
            )
        sentences = [cause]
        if uses and uses.ignores and not failing:
            sentences.append(tr("It never uses its argument `{name}`.", name=uses.ignores[0]))
        if only_edges and not (hint and len(edges) > 1):  # some of several are beside the point
            names = tr(", and when ").join(map(tr, edges))
            sentences.append(tr("It fails only when {edges}.", edges=names))
        reason = " ".join(filter(None, sentences)) or tr("It returned a wrong answer.")
        right = len(self.cases) - len(wrong)
        tally = tr("It is right on {right} of {count} inputs.", right=right, count=len(self.cases))
        lines = [
            wrap(tr(NOT_YET, name=name, reason=reason), WIDTH),
            wrap(f"{tally} {self._introduce(shown)}", WIDTH),
            *self._example(shown, outcomes[shown]),
        ]
        return Verdict(False, "\n".join(lines), reason, True, right / len(self.cases), only_edges)

    def is_right(self, index: int, outcome: Outcome) -> bool:
        """Tell whether `outcome` is right for the case at `index`."""
        if outcome.value is None or outcome.changed is not None:
            return False
        if self.exercise.rules and self._broken_rule(index, outcome.value):
            return False
        if self.exercise.rules and self.exercise.essence is None:
            return True
        return self._equivalent(index, outcome.value, self.expected[index])

    def _read(self, index: int, value: Any) -> Any:
        if self.exercise.probe and self.exercise.rules:  # a drawing, say, has no fixed shape
            return value
        return conform(value, self.expected[index])

    def _broken_rule(self, index: int, value: Any) -> str:
        for rule, holds in self.exercise.rules.items():
            try:
                with np.errstate(all="ignore"):
                    if not holds(self._read(index, value), *self.cases[index]):
                        return rule
            except (WrongForm, LookupError, TypeError, ValueError, ArithmeticError):
                return rule  # too strange an answer for the rule even to be applied
        return ""

    def _equivalent(self, index: int, value: Any, other: Any) -> bool:
        try:
            answer = conform(value, other)
        except WrongForm:
            return False
        with np.errstate(all="ignore"):  # a wrong answer may hold inf or NaN
            if essence := self.exercise.essence:
                answer, other = (essence(each, *self.cases[index]) for each in (answer, other))
            return agree(answer, other, self.exercise.tolerance)

    def _hint(self, outcomes: Sequence[Outcome]) -> str:
        """Return the hint of the known mistake that behaves like the answer on every input."""
        for hint, known in self.mistakes:
            if all(map(self._behave_alike, range(len(known)), outcomes, known)):
                return tr(hint)
        return ""

    def _behave_alike(self, index: int, ours: Outcome, known: Outcome) -> bool:
        if ours.value is None or known.value is None or ours.changed != known.changed:
            kinds = [(o.value, o.changed, o.unusable, o.error.split(":")[0]) for o in (ours, known)]
            return kinds[0] == kinds[1] and ours.attempted == known.attempted
        try:
            return self._equivalent(index, ours.value, conform(known.value, self.expected[index]))
        except WrongForm:
            return show_answer(ours.value) == show_answer(known.value)

    def _fault(self, index: int, outcomes: Sequence[Outcome]) -> str:
        """Say what keeps the outcome at `index` from being compared, or which rule it breaks."""
        outcome = outcomes[index]
        if not outcome.attempted:
            return tr("It reached a `raise NotImplementedError()`, its own or another function's.")
        if outcome.error:
            return tr("It raised {error}.", error=outcome.error.rstrip(".。"))
        if outcome.unusable:
            return tr(
                "It returned an object of type {unusable}, not the values asked for.",
                unusable=outcome.unusable,
            )
        if outcome.changed is not None:
            argument = self.exercise.parameters[outcome.changed]
            return tr("It changed its argument `{argument}`. Use a copy.", argument=argument)
        if all(each.value is None and not each.error for each in outcomes):
            return tr("It returns None on every input, as `print`, `.sort()` or no `return` would.")
        try:
            self._read(index, outcome.value)
        except WrongForm as form:
            return str(form)
        rule = self._broken_rule(index, outcome.value)
        return tr("It breaks this rule: {rule}", rule=tr(rule)) if rule else ""

    def _pattern(self, outcomes: Sequence[Outcome]) -> str:
        if self.exercise.essence:  # many answers are right, so ours is no yardstick
            return ""
        pairs, lengths = [], []
        for index, outcome in enumerate(outcomes):
            try:
                pairs.append((self._read(index, outcome.value), self.expected[index]))
            except WrongForm:
                return ""
            lengths.append(_sizes(self.exercise.parameters, self.cases[index]))
        return difference(pairs, lengths, self.exercise.tolerance)

    def _bulk(self, index: int) -> tuple[bool, int]:
        """Rank inputs by the work of following them by hand, with the task's example first."""
        text = "".join(map(show_argument, self.cases[index]))
        decimals = len(re.findall(r"\.\d*[1-9]", text))
        return self.cases[index] is not self.exercise.example, len(text) + 5 * decimals

    def _introduce(self, index: int) -> str:
        how = f"{tr(inspect.getdoc(self.exercise.probe) or '')} " if self.exercise.probe else ""
        if self.cases[index] is self.exercise.example:
            return how + tr("It fails on the task's example:")
        if self.edges[index]:
            return how + tr("It fails on this one, where {edge}:", edge=tr(self.edges[index]))
        return how + tr("It fails on this one:")

    def _example(self, index: int, outcome: Outcome) -> list[str]:
        named = zip(self.exercise.parameters, self.cases[index], strict=False)
        lines = [_wrap_code(f"    {name} = {show_argument(value)}") for name, value in named]
        if not (self.exercise.probe and self.exercise.rules):
            is_open = self.exercise.essence or self.exercise.rules
            label = tr("one right answer") if is_open else tr("expected")
            lines.append(_wrap_code(f"{label}: {show_answer(self.expected[index])}"))
            if (yours := outcome.value) is not None:
                try:
                    yours = self._read(index, yours)  # puts sets and dicts in the expected order
                except WrongForm:
                    yours = outcome.value
                space = "\u3000" if re.search(f"[{CHINESE}]", label) else " "
                label = tr("yours").rjust(len(label), space)
                lines.append(_wrap_code(f"{label}: {show_answer(yours)}"))
        if outcome.line:
            lines += [tr("The error came from this line:"), f"    {outcome.line}"]
        if outcome.printed.strip():
            lines += [
                tr("On this input it printed:"),
                textwrap.indent(outcome.printed.rstrip(), "    "),
            ]
        return lines


def _sizes(parameters: list[str], arguments: Arguments) -> dict[str, float]:
    """Return the counts that an answer is often wrongly multiplied or divided by."""
    sizes: dict[str, float] = {}
    for name, value in zip(parameters, arguments, strict=False):
        if isinstance(value, int | float):
            sizes[name] = value
        elif isinstance(value, list | tuple) or np.ndim(value):
            sizes[f"len({name})"] = len(value)
        if isinstance(value, np.ndarray) and value.ndim == 2:
            sizes[f"{name}.shape[1]"] = value.shape[1]
    return sizes


def _wrap_code(text: str) -> str:
    """Break a long line only after a comma outside a string, so that it can still be pasted."""
    lines = [""]
    for piece in re.findall(r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^,])+,?""", text):
        if lines[-1] and len(lines[-1] + piece) > WIDTH:
            lines.append(" " * 7)
        lines[-1] += piece
    return "\n".join(lines)
