"""Read a learning curve against a target error, by the rule of lesson 05."""

from dataclasses import dataclass
from numbers import Real
from textwrap import fill

import numpy as np
from numpy.typing import ArrayLike

from helpers.diagnosis.curve import GROWTH, HOW_TO_GET_ERRORS, Curve
from helpers.language import later, tr
from helpers.selection import standard_error

STEEP_FALL = 1 / 5  # of J_cv, for four times the rows
WIDE_GAP = 1 / 5  # of J_cv
NEAR_GUESSING = 1 / 3  # an error rate

NAMES = {
    "high bias": later("high bias (underfitting)"),
    "high variance": later("high variance (overfitting)"),
    "both": later("both high bias and high variance"),
    "memorises": later("the model memorises (the gap is wide, but J_cv is not clearly falling)"),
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
        "Try better features, and also a stronger penalty. If J_cv is no better than a baseline's, "
        "there may be nothing to learn."
    ),
    "neither": later("Confirm it once on the test set."),
    "too noisy to say": later("Validate on more rows, to tell J_cv from the target."),
}
ANSWERS = {True: later("yes"), False: later("no"), None: later("cannot tell")}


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
    reason : str
        Why `more_data_helps` is what it is.
    rows, train_error, cv_error, standard_error
        The largest size, the mean J_train and J_cv there, and the standard error of that J_cv.
    fall, gap : float
        The evidence, as shares of J_cv: its fall for each fourfold growth in the rows so far, and
        J_cv − J_train. Curves flatten, so `fall` is no forecast.
    """

    diagnosis: str
    more_data_helps: bool | None
    reason: str
    reaches_target: bool | None
    rows: int
    target: float
    train_error: float
    cv_error: float
    standard_error: float
    fall: float
    gap: float

    @property
    def advice(self) -> str:
        """What to try next."""
        advice = tr(ADVICE[self.diagnosis])
        if not self.more_data_helps or self.diagnosis == "neither":
            return advice
        if self.reaches_target is False:
            return tr("{advice} More training rows should help, but not by enough.", advice=advice)
        return tr("{advice} More training rows should help.", advice=advice)

    @property
    def summary(self) -> str:
        """The diagnosis and the answer about more data, in one line."""
        return tr(
            "{diagnosis}; more data helps: {answer}",
            diagnosis=tr(NAMES[self.diagnosis]),
            answer=tr(ANSWERS[self.more_data_helps]),
        )

    def __repr__(self) -> str:
        train, cv, spread = (
            _rounded(value, like=self.cv_error or self.target)
            for value in (self.train_error, self.cv_error, self.standard_error)
        )
        return tr(
            "Diagnosis: {diagnosis}\n"
            "At {rows:,} rows: J_train {train}, J_cv {cv} (standard error {spread}), "
            "target {target}\n"
            "Fall of J_cv for 4 times the rows, so far: {fall:.0%} (steep if over 20%)\n"
            "Gap, as a share of J_cv: {gap:.0%} (wide if over 20%)\n"
            "At {more:,} rows, will J_cv\n"
            "  fall by 10% or more?  {falls} ({reason})\n"
            "  meet the target?      {meets}\n",
            diagnosis=tr(NAMES[self.diagnosis]),
            rows=self.rows,
            train=train,
            cv=cv,
            spread=spread,
            target=_rounded(self.target, like=self.target),
            fall=self.fall,
            gap=self.gap,
            more=GROWTH * self.rows,
            falls=tr(ANSWERS[self.more_data_helps]),
            reason=tr(self.reason),
            meets=tr(ANSWERS[self.reaches_target]),
        ) + fill(tr("Next: {advice}", advice=self.advice), width=88, subsequent_indent="  ")


def read_learning_curve(
    sizes: ArrayLike, train_errors: ArrayLike, cv_errors: ArrayLike, *, target: float
) -> CurveReading:
    """Diagnose a model from its learning curve, and say what more data would do.

    More data helps if J_cv is falling steeply and the gap is wide. It does not if neither holds,
    unless the model is a classifier that is little better than guessing.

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
    helps, reason = _more_data_helps(curve)
    return CurveReading(
        diagnosis=_diagnose(curve, helps, target),
        more_data_helps=helps,
        reason=reason,
        reaches_target=_reaches_target(curve, helps, target),
        rows=int(curve.sizes[-1]),
        target=float(target),
        train_error=float(curve.train[-1].mean()),
        cv_error=float(curve.cv[-1].mean()),
        standard_error=float(standard_error(curve.cv[-1])),
        fall=curve.fall,
        gap=curve.gap,
    )


def _more_data_helps(curve: Curve) -> tuple[bool | None, str]:
    """Return the answer, and the reason for it."""
    steep, wide = curve.fall > STEEP_FALL, curve.gap > WIDE_GAP
    if steep and wide:
        earlier_low, _ = curve.band(curve.sizes[-1] / GROWTH)
        _, high = curve.band(curve.sizes[-1])
        if high >= earlier_low:
            return None, later("the bands overlap, so the fall may be luck")
        return True, later("the fall is steep and the gap is wide")
    if steep or wide:
        return None, later("the fall and the gap disagree")
    if curve.error_rate() > NEAR_GUESSING:  # a level curve can drop once the pattern shows
        return None, later("the classifier may not have found the pattern yet")
    return False, later("the fall is slow and the gap is narrow")


def _diagnose(curve: Curve, helps: bool | None, target: float) -> str:
    low, high = curve.band(curve.sizes[-1])
    if high <= target:
        return "neither"
    if low <= target:
        return "too noisy to say"
    if curve.gap <= WIDE_GAP:
        return "high bias"
    if not helps:  # a forest has a wide gap even on pure noise
        return "memorises"
    return "high variance" if curve.train[-1].mean() <= target else "both"


def _reaches_target(curve: Curve, helps: bool | None, target: float) -> bool | None:
    """Curves flatten, so hope for the same fall again, and count on half of it."""
    low, high = curve.band(curve.sizes[-1])
    if high * (1 - curve.fall / 2 if helps else 1) <= target:
        return True
    return False if helps is not None and low * (1 - curve.fall) > target else None


def _rounded(value: float, like: float) -> str:
    """Write `value` with as many decimals as give `like` three digits."""
    decimals = int(np.clip(2 - np.floor(np.log10(like)), 0, 12)) if like else 0
    return f"{value:,.{decimals}f}"
