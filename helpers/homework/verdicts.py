"""Turn the outcomes of a student's function into a verdict, with the reason in words."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from helpers.homework.calling import Outcome, Unusable, Uses, call_on, source_of
from helpers.homework.differences import difference
from helpers.homework.drawings import describe, panels_of, points_of
from helpers.homework.forms import WrongForm, agree, conform, show_answer, show_argument
from helpers.homework.model import Arguments, Exercise
from helpers.language import tr, wrap
from helpers.verdict_lines import NOT_YET, RIGHT, WIDTH

CHECK_SEED = 0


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
        self.name, self.parameters = exercise.name, exercise.parameters
        self.cases = exercise.cases(seed)
        edges = [name for name, _ in exercise.edge_cases()]
        self.edges = [""] * (len(self.cases) - len(edges)) + edges

    @cached_property
    def expected(self) -> list[Any]:
        """The reference's answers. A function that is not yet written needs none."""
        reference, probe = self.exercise.reference, self.exercise.probe
        return [probe(reference, *c) if probe else reference(*c) for c in self.cases]

    def outcomes(self, function: Callable[..., Any]) -> list[Outcome]:
        """Call `function` on every input."""
        return list(call_on(function, self.cases, self.probe))

    def outcome(self, function: Callable[..., Any], index: int) -> Outcome:
        """Call `function` on the case at `index`."""
        return next(call_on(function, [self.cases[index]], self.probe))

    @cached_property
    def mistakes(self) -> list[tuple[str, Callable[[int], Outcome]]]:
        """Each known mistake's hint, and its outcome by case. One case rules most mistakes out."""
        return [(m.hint, cache(partial(self.outcome, m.function))) for m in self.exercise.mistakes]

    def judge(
        self, outcomes: Sequence[Outcome], uses: Uses | None = None, failing: Sequence[str] = ()
    ) -> Verdict:
        """Judge one outcome a case. `failing` names the wrong exercises that the answer calls."""
        if not failing and not any(outcome.attempted for outcome in outcomes):
            lines = [tr("{name}: not attempted.", name=self.name)]
            if outcomes[0].line:
                lines += [tr("It stops at this line. Delete it, and `return` your answer:")]
                lines += [f"    {outcomes[0].line}"]
            return Verdict(False, "\n".join(lines), attempted=False)
        wrong = [i for i in range(len(self.cases)) if not self.is_right(i, outcomes[i])]
        if not wrong:
            return Verdict(True, tr(RIGHT, name=self.name, count=len(self.cases)), share_right=1)
        shown = min(wrong, key=self._bulk)
        # The task's example may well show an edge, so it does not count as an ordinary input.
        edges = {self.edges[i] for i in wrong if self.cases[i] is not self.exercise.example}
        only_edges = bool(edges) and "" not in edges
        hint = self._hint(outcomes)
        sentences = [hint or self._fault(shown, outcomes), *_misuses(uses or Uses())]
        if not any(sentences):
            sentences.append(self._pattern(outcomes))
        # An edge is the cause only if it alone parts the inputs that fail from those that pass.
        alike = [i for i, edge in enumerate(self.edges) if edge == self.edges[shown]]
        if only_edges and wrong == alike and not hint:
            edge = tr(self.edges[shown])
            sentences.append(tr("Of the inputs tried, it fails only when {edge}.", edge=edge))
        if failing:
            sentences = [
                tr("It calls `{name}`, which is not right yet. Mend that first.", name=failing[0])
            ]
        reason = " ".join(filter(None, sentences)) or tr("It returned a wrong answer.")
        right = len(self.cases) - len(wrong)
        tally = tr("It is right on {right} of {count} inputs.", right=right, count=len(self.cases))
        lines = [
            wrap(tr(NOT_YET, name=self.name, reason=reason), WIDTH),
            wrap(f"{tally} {self._introduce(shown)}", WIDTH),
            *self.show_input(shown),
            *self._show_outcome(shown, outcomes[shown]),
        ]
        return Verdict(False, "\n".join(lines), reason, True, right / len(self.cases), only_edges)

    def is_right(self, index: int, outcome: Outcome) -> bool:
        """Tell whether `outcome` is right for the case at `index`."""
        if outcome.value is None or outcome.changed is not None:
            return False
        if any(self._broken_rules(index, outcome.value)):
            return False
        if self.exercise.rules and self.exercise.essence is None:
            return True
        return self._equivalent(index, outcome.value, self.expected[index])

    def _read(self, index: int, value: Any) -> Any:
        if self.exercise.probe and self.exercise.rules:  # a drawing, say, has no fixed shape
            return value
        return conform(value, self.expected[index])

    def _broken_rules(self, index: int, value: Any) -> Iterator[str]:
        for rule, holds in self.exercise.rules.items():
            try:
                with np.errstate(all="ignore"):
                    is_kept = bool(holds(self._read(index, value), *self.cases[index]))
            except (WrongForm, LookupError, TypeError, ValueError, ArithmeticError):
                is_kept = False  # too strange an answer for the rule even to be applied
            if not is_kept:
                yield rule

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
        """Return the hint of the known mistake that behaves like the answer."""
        for hint, known in self.mistakes:
            if all(self._behave_alike(i, ours, known(i)) for i, ours in enumerate(outcomes)):
                return tr(hint)
        # Two ways to write one mistake may part at an edge. Then its wrong values must identify it.
        ordinary = [i for i, edge in enumerate(self.edges) if not edge]
        for hint, known in self.mistakes:
            if all(self._behave_alike(i, outcomes[i], known(i)) for i in ordinary) and any(
                known(i).value is not None and not self.is_right(i, known(i)) for i in ordinary[1:]
            ):
                return tr(hint)
        return ""

    def _behave_alike(self, index: int, ours: Outcome, known: Outcome) -> bool:
        if ours.value is None or known.value is None or ours.changed != known.changed:
            kinds = [(o.value, o.changed, o.unusable, o.error.split(":")[0]) for o in (ours, known)]
            return kinds[0] == kinds[1] and ours.attempted == known.attempted
        if self.exercise.rules and self.is_right(index, ours) and self.is_right(index, known):
            return True
        if panels_of(self.expected[index]):  # wording is free, so go by the points and rules
            broken, by_known = ({*self._broken_rules(index, o.value)} for o in (ours, known))
            return broken >= by_known and points_of(ours.value) == points_of(known.value)
        try:
            return self._equivalent(index, ours.value, conform(known.value, self.expected[index]))
        except WrongForm:
            return agree(ours.value, known.value, self.exercise.tolerance)

    def _fault(self, index: int, outcomes: Sequence[Outcome]) -> str:
        """Say what keeps the outcome at `index` from being compared, or which rule it breaks."""
        outcome = outcomes[index]
        if not outcome.attempted:
            return tr("It reached a `raise NotImplementedError()`, its own or another function's.")
        if outcome.error.startswith(f"{Unusable.__name__}: "):
            return tr(outcome.error.partition(": ")[2])
        if "truth value of an array" in outcome.error:
            return tr(
                "It uses a whole array as one True or False. For arrays, write (a == b) & (c == d) "
                "with these brackets, and use np.maximum, np.where or np.any, not max or `if`."
            )
        if outcome.error:
            return tr("It raised {error}.", error=outcome.error.rstrip(".。"))
        if outcome.unusable:
            return tr(
                "It returned an object of type {unusable}, not the values asked for.",
                unusable=outcome.unusable,
            )
        if outcome.changed is not None:
            argument = self.parameters[outcome.changed]
            return tr("It changed its argument `{argument}`. Use a copy.", argument=argument)
        if not all(panel["series"] for panel in panels_of(outcome.value)):
            return tr("It left the given axes with no line or point. Draw on them, with `plot`.")
        if all(each.value is None and not each.error for each in outcomes):
            return tr("It returns None on every input, as `print`, `.sort()` or no `return` would.")
        try:
            self._read(index, _as_returned(outcome))
        except WrongForm as form:
            return str(form)
        rule = next(self._broken_rules(index, outcome.value), "")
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
            lengths.append(_sizes(self.parameters, self.cases[index]))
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
        return how + tr("It fails on this one:")

    def show_input(self, index: int) -> list[str]:
        """Return the case at `index` as lines of code."""
        named = zip(self.parameters, self.cases[index], strict=False)
        return [_wrap_code(f"    {name} = {show_argument(value)}") for name, value in named]

    def _show_outcome(self, index: int, outcome: Outcome) -> list[str]:
        expected, yours = self.expected[index], _as_returned(outcome)
        if panels_of(expected):
            lines = _show_drawing(tr("One right drawing shows:"), expected)
            lines += _show_drawing(tr("Yours shows:"), yours)
        else:
            is_open = self.exercise.essence or self.exercise.rules
            label = tr("one right answer") if is_open else tr("expected")
            lines = [_wrap_code(f"{label}: {show_answer(expected)}")]
            if yours is not None:
                with suppress(WrongForm):
                    yours = self._read(index, yours)  # puts sets and dicts in the expected order
                label = tr("yours").rjust(len(label), " " if label.isascii() else "\u3000")
                lines.append(_wrap_code(f"{label}: {show_answer(yours)}"))
        if outcome.line:
            lines += [tr("The error came from this line:"), f"    {outcome.line}"]
        if outcome.printed.strip():
            printed = textwrap.indent(outcome.printed.rstrip(), "    ")
            lines += [tr("On this input it printed:"), printed]
        return lines


def _misuses(uses: Uses) -> Iterator[str]:
    if uses.ignores:
        yield tr("It never uses its argument `{name}`.", name=uses.ignores[0])
    if names := [name for name in uses.variables if not name.isupper()]:  # a constant is harmless
        yield tr("It takes `{name}` from the notebook, not from its arguments.", name=names[0])


def _as_returned(outcome: Outcome) -> Any:
    is_tuple = outcome.is_tuple and isinstance(outcome.value, list)
    return tuple(outcome.value) if is_tuple else outcome.value


def _show_drawing(heading: str, value: Any) -> list[str]:
    lines = []
    for number, panel in enumerate(panels := panels_of(value), 1):
        lines += [f"  {tr('panel {number}', number=number)}"] * (len(panels) > 1)
        lines += [_wrap_code(f"    {line}") for line in describe(panel)]
    return [heading, *lines] if lines else []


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
    for piece in re.findall(
        r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\([^()]{,24}\)|[^,])+,?""", text
    ):
        if lines[-1] and len(lines[-1] + piece) > WIDTH:
            lines.append(" " * 7)
        lines[-1] += piece
    return "\n".join(lines)
