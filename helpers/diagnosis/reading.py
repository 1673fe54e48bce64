"""Read a learning curve against a target error."""

from dataclasses import dataclass
from numbers import Real
from textwrap import fill

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from helpers.diagnosis.curve import GROWTH, HOW_TO_GET_ERRORS, Curve, margin
from helpers.language import later, tr

NAMES = {
    "high bias": later("high bias"),
    "high variance": later("high variance"),
    "both": later("both high bias and high variance"),
    "memorises": later("the model memorises its training rows, so J_train says nothing about bias"),
    "neither": later("the target is met"),
    "too noisy to say": later("too noisy to say"),
}
ADVICE = {
    "high bias": later(
        "Try better features, a more flexible model or a weaker penalty. If none lowers J_train, "
        "the target may be below the noise."
    ),
    "high variance": later("Try a stronger penalty, fewer features or a simpler model."),
    "both": later("Try better features or another kind of model, then a penalty to close the gap."),
    "memorises": later(
        "Try better features, and also a stronger penalty. Let J_cv decide between them."
    ),
    "neither": later("Confirm it once on the test set."),
    "too noisy to say": later("Validate on more rows, to tell J_cv from the target."),
}
HELPS = {
    True: later("yes (J_cv is still falling, and has room to fall further)"),
    False: later("no (the curves have nearly met, so J_cv has little room to fall)"),
    None: later("cannot tell"),
}
REACHES = {True: later("yes"), False: later("no"), None: later("cannot tell")}


@dataclass(frozen=True, repr=False)
class CurveReading:
    """What a learning curve says at its largest size. Print it for a report in words.

    Attributes
    ----------
    diagnosis : str
        "high bias", "high variance", "both", "memorises", "neither" or "too noisy to say".
    more_data_helps, reaches_target : bool or None
        Whether four times the rows should cut J_cv by 10% or more, and whether they should bring
        it to `target`. None if the curve cannot tell.
    rows, train_error, cv_error, standard_error
        The largest size, the mean J_train and J_cv there, and the standard error of that J_cv.
    fall_by_slope, fall_by_gap
        The evidence, as shares of J_cv. Neither is a forecast by itself. The first is a range.
    """

    diagnosis: str
    more_data_helps: bool | None
    reaches_target: bool | None
    rows: int
    target: float
    train_error: float
    cv_error: float
    standard_error: float
    fall_by_slope: tuple[float, float]
    fall_by_gap: float

    @property
    def advice(self) -> str:
        """What to try next."""
        advice = tr(ADVICE[self.diagnosis])
        if not self.more_data_helps or self.diagnosis == "neither":
            return advice
        if self.reaches_target is False:
            return tr("{advice} More training rows should help, but not by enough.", advice=advice)
        return tr("{advice} More training rows should help.", advice=advice)

    def __repr__(self) -> str:
        train, cv, spread = (
            _rounded(value, like=self.cv_error or self.target)
            for value in (self.train_error, self.cv_error, self.standard_error)
        )
        return tr(
            "Diagnosis: {diagnosis}\n"
            "At {rows:,} rows: J_train {train}, J_cv {cv} (standard error {spread}), "
            "target {target}\n"
            "At {more:,} rows, will J_cv\n"
            "  fall by 10% or more?  {falls}\n"
            "  meet the target?      {meets}\n",
            diagnosis=tr(NAMES[self.diagnosis]),
            rows=self.rows,
            train=train,
            cv=cv,
            spread=spread,
            target=_rounded(self.target, like=self.target),
            more=GROWTH * self.rows,
            falls=tr(HELPS[self.more_data_helps]),
            meets=tr(REACHES[self.reaches_target]),
        ) + fill(tr("Next: {advice}", advice=self.advice), width=88, subsequent_indent="  ")


def read_learning_curve(
    sizes: ArrayLike, train_errors: ArrayLike, cv_errors: ArrayLike, *, target: float
) -> CurveReading:
    """Diagnose a model from its learning curve, and say what more data would do.

    Parameters
    ----------
    sizes : array-like of shape (n_sizes,)
        Increasing numbers of training rows: at least three, the last at least three times the
        first. Sizes from a tenth of the rows to all of them serve best.
    train_errors, cv_errors : array-like of shape (n_sizes, n_folds)
        Errors, where lower is better and 0 is perfect. scikit-learn's ``learning_curve`` returns
        scores: pass ``-scores`` for a ``neg_`` scorer and ``1 - scores`` for accuracy.
    target : float
        The error that would be good enough, in the same units.
    """
    curve = Curve.checked(sizes, train_errors, cv_errors)
    if isinstance(target, bool) or not isinstance(target, Real) or not 0 <= float(target) < np.inf:
        raise ValueError(
            tr(
                "target must be an error, a finite number of at least 0, not {target!r}.",
                target=target,
            )
        )
    if len(curve.sizes) < 3 or curve.sizes[-1] < 3 * curve.sizes[0]:
        raise ValueError(
            tr(
                "sizes shows too little of the curve: it needs at least 3 sizes, the last at "
                "least 3 times the first, but is {curve}.",
                curve=curve.sizes.astype(int).tolist(),
            )
        )
    if curve.looks_like_scores():
        raise ValueError(
            tr(
                "train_errors lies above cv_errors, as it would if they were scores. "
                "{how} If they are errors, then either the two are swapped, or the "
                "validation rows are easier than the training rows and the gap cannot be read.",
                how=tr(HOW_TO_GET_ERRORS),
            )
        )
    return CurveReading(
        diagnosis=_diagnose(curve, target),
        more_data_helps=_more_data_helps(curve),
        reaches_target=_reaches_target(curve, target),
        rows=int(curve.sizes[-1]),
        target=float(target),
        train_error=float(curve.train[-1].mean()),
        cv_error=float(curve.cv[-1].mean()),
        standard_error=float(stats.sem(curve.cv[-1])),
        fall_by_slope=(curve.fall_by_slope(-1), curve.fall_by_slope(+1)),
        fall_by_gap=3 / 8 * curve.gap(),  # in least squares, half the gap shrinks like 1 / n
    )


def _diagnose(curve: Curve, target: float) -> str:
    """Split the shortfall: J_cv − target = (J_train − target) + (J_cv − J_train)."""
    train, cv = curve.train[-1], curve.cv[-1]
    shortfall, gap = cv.mean() - target, cv.mean() - train.mean()
    if shortfall + margin(cv) <= 0:
        return "neither"
    if not _clearly_above(cv, target):
        return "too noisy to say"
    if curve.memorises():
        return "memorises"
    if gap < cv.mean() / 10:  # the curves have met, however near the target is
        return "high bias"
    if train.mean() <= target:
        return "high variance"
    return "both" if gap >= shortfall / 4 and _clearly_above(cv - train, 0) else "high bias"


def _clearly_above(folds: NDArray[np.float64], level: float) -> bool:
    # One wild fold widens the margin without end, so five or more that all agree also count.
    unanimous = len(folds) >= 5 and folds.min() > level
    return bool(unanimous or folds.mean() - margin(folds) > level)


def _more_data_helps(curve: Curve) -> bool | None:
    # A logistic score, fitted to the tuning sets of tests/benchmarks/learning_curve_verdicts.py
    slope, gap, rate = curve.fall_by_slope(), curve.gap(), curve.error_rate()
    score = np.sqrt(gap) * (3.5 + 11.5 * slope) + 7.2 * curve.train_fall() - 3.75
    if curve.memorises():
        score -= 1.3
    elif not np.isnan(rate):
        score += 4.4 / np.sqrt(1 + rate * curve.sizes[-1])  # few mistakes, so a rough curve
    if score > 0.55 and slope > 0:
        return True
    overall, recent = curve.fall_by_slope(recency=0), curve.fall_by_slope(recency=2)
    steepens = recent > max(overall, 0.05) and curve.fall_by_slope(-3, recency=2) > 0
    may_drop = steepens or rate > 1 / 3 or gap > (0.15 if overall < 0.03 else 1 / 3)
    return False if score < -0.65 and not may_drop else None


def _reaches_target(curve: Curve, target: float) -> bool | None:
    cv, slope = curve.cv[-1], curve.fall_by_slope(-1)
    # Slope and gap each promise too much: curves flatten, and some gaps never close.
    room = slope if curve.memorises() else 3 / 8 * curve.gap() + curve.train_fall() / 4
    if (cv.mean() + margin(cv)) * (1 - np.sqrt(slope * room) / 2) <= target:
        return True
    if curve.memorises() or not _clearly_above(cv, target):
        return None
    # A level stretch can end in a cliff, so in the best case the whole gap closes from above.
    best_fall = max(curve.fall_by_slope(+1), 3 / 4 * curve.gap() + curve.train_fall())
    floor = curve.train[-1].mean() - curve.train_fall() * cv.mean()
    return False if _clearly_above(cv * max(1 - best_fall, floor / cv.mean()), target) else None


def _rounded(value: float, like: float) -> str:
    """Write `value` with as many decimals as give `like` three digits."""
    decimals = int(np.clip(2 - np.floor(np.log10(like)), 0, 12)) if like else 0
    return f"{value:,.{decimals}f}"
