"""Lesson 19's numbered cases: draw one, show it, and reveal its answer."""

from difflib import ndiff
from functools import cached_property
from numbers import Integral, Real

import numpy as np

from _audit_code import Analysis, f1_of, run, write_code
from _audit_words import CLAIMS, EXPLANATIONS, HANDLED, SAME_IDS, write_brief
from _audit_world import RULE_CUT, SOUND, draw_flaw, draw_fresh_rows, draw_table, draw_world
from helpers.language import tr, wrap

FLAWS = tuple(EXPLANATIONS)
WIDTH = 92


def draw_case(number: int, flaw: str | None = None) -> "Case":
    """Return a case to audit. The same number always gives the same case.

    Parameters
    ----------
    number : int
        Any whole number from 0 up.
    flaw : str, optional
        One of `FLAWS`, to study that kind. Leave it out to test yourself.
    """
    if not isinstance(number, Integral) or number < 0:
        raise ValueError(tr("A case's number must be a whole number from 0 up, such as 7."))
    if flaw is not None:
        _need_a_flaw(flaw)
        return Case(number, flaw, np.random.default_rng([number, 1 + FLAWS.index(flaw)]))
    rng = np.random.default_rng(number)
    return Case(number, draw_flaw(rng), rng)


class Case:
    """A `brief`, a `table`, the `code` of an analysis, and the `claim` that running it gave."""

    def __init__(self, number: int, flaw: str, rng: np.random.Generator) -> None:
        self.number = number
        self._world = draw_world(rng, flaw)
        self.table = draw_table(self._world, rng)
        self._written = run(write_code(self._world, flaw), self.table)
        score, baseline = self._written.score, self._written.baseline
        self.code = self._written.code
        self.brief = write_brief(self._world, rng)
        self.claim = tr(CLAIMS[rng.integers(len(CLAIMS))], score=score, baseline=baseline)
        self._seed_of_use = rng.integers(2**32)

    def __repr__(self) -> str:
        return f"draw_case({self.number})"

    def show(self) -> None:
        """Print the case, without its answer."""
        table = self.table
        size = tr(
            "{rows} rows, {ids} different ids, {columns} x columns. "
            "{positives} rows are positive ({share:.0%}).",
            rows=len(table),
            ids=table.id.nunique(),
            columns=table.filter(regex="^x").shape[1],
            positives=table.y.sum(),
            share=table.y.mean(),
        )
        _section(tr("Case {number}: the brief", number=self.number), *map(_wrapped, self.brief))
        _section(tr("The table"), size, table.iloc[:4, :10].to_string(index=False))
        _section(tr("The code"), self.code)
        _section(tr("The claim"), _wrapped(self.claim))

    def reveal(self, flaw: str | None, f1: float | None) -> None:
        """Print the answer, once you name the `flaw` and the repaired model's `f1` in use."""
        if flaw is None or f1 is None:
            print(tr("First name the flaw, and give the F1 that you expect in use."))
            return
        _need_a_flaw(flaw)
        if not (isinstance(f1, Real) and 0 <= float(f1) <= 1):
            raise ValueError(tr("f1 must be a number from 0 to 1, such as 0.65."))
        self._explain(flaw)
        if self._world.flaw != SOUND:
            changes = ndiff(self.code.splitlines(), self._repaired.code.splitlines())
            title = tr("The repair: remove the lines with -, and add those with +")
            _section(title, *(line for line in changes if not line.startswith("?")))
        _section(tr("The F1 in use"), *self._scores(), tr("You expected {f1:.2f}.", f1=f1))

    def results(self) -> dict[str, float]:
        """Return the F1 that each analysis reports, and what its model scores on fresh rows."""
        fresh = draw_fresh_rows(self._world, np.random.default_rng(self._seed_of_use))
        today = fresh.x1 > RULE_CUT if "baseline" in self._world.risks else np.ones(len(fresh))
        truth = self._written.score_on(fresh)
        is_same = self._repaired is self._written
        return {
            "claim": self._written.score,
            "truth": truth,
            "repair": self._repaired.score,
            "repair_truth": truth if is_same else self._repaired.score_on(fresh),
            "claimed_today": self._written.baseline,
            "repair_today": self._repaired.baseline,
            "today": f1_of(fresh.y, today),
        }

    @cached_property
    def _repaired(self) -> Analysis:
        code = write_code(self._world, SOUND)
        return self._written if code == self.code else run(code, self.table)

    def _scores(self) -> list[str]:
        results = self.results()
        lines = [
            tr("The analyst's code: {claim:.2f} claimed, {truth:.2f} on fresh rows.", **results),
            tr("On that test set, luck can add or remove {luck:.2f}.", luck=self._written.luck()),
        ]
        if self._world.flaw != SOUND:
            lines += [
                tr("Repaired: {repair:.2f} estimated, {repair_truth:.2f} on fresh rows.", **results)
            ]
        if round(results["truth"], 2) != round(results["repair_truth"], 2):
            lines += [tr("The repair changes what is trained, so the two models differ.")]
        lines += [tr("Today's method: {today:.2f} on fresh rows.", **results)]
        if round(results["repair_truth"], 2) <= round(results["today"], 2):
            lines += [tr("So the model is no better than today's method.")]
        return lines

    def _explain(self, guess: str) -> None:
        world = self._world
        lesson, explanation = EXPLANATIONS[world.flaw]
        verdict = tr('Right: the answer is "{flaw}".', flaw=world.flaw)
        if guess != world.flaw:
            verdict = tr('The answer is "{flaw}", not "{guess}".', flaw=world.flaw, guess=guess)
        positives = self._written.variables["test"].y.sum()
        why = tr(
            explanation, late_column=world.late_column, site=world.site, test_positives=positives
        )
        is_missed = lesson and guess != world.flaw
        reread = [tr("Read lesson {lesson} again.", lesson=lesson)] if is_missed else []
        _section(verdict, _wrapped(why), *reread)
        handled = [HANDLED[risk] for risk in HANDLED if risk in world.risks - {world.flaw}]
        handled += [SAME_IDS] if world.has_same_ids else []
        _section(tr("What the analyst did right"), *(_wrapped(tr(text)) for text in handled))


def _need_a_flaw(flaw: str) -> None:
    if flaw not in FLAWS:
        names = ", ".join(f'"{name}"' for name in FLAWS)
        raise ValueError(tr("flaw must be one of {names}, not {flaw!r}.", names=names, flaw=flaw))


def _wrapped(text: str) -> str:
    return wrap(text, WIDTH)


def _section(title: str, *lines: str) -> None:
    print(f"== {title}", *lines, "", sep="\n")
