"""How sure is a score, or the difference between two models scored on the same rows?

Each interval takes one of two arguments for rows that are not independent, with a value a row:
`groups`, for rows that may be right or wrong all together, or `times`, for rows in time order.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from helpers._checks import complete_column, finite_values, same_length, share, some, time_ranks
from helpers.language import tr


class Interval(NamedTuple):
    """An estimate and the ends of its confidence interval."""

    estimate: float
    low: float
    high: float


def paired_interval(
    y: ArrayLike,
    predicted_a: ArrayLike,
    predicted_b: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    times: ArrayLike | None = None,
    confidence: float = 0.95,
) -> Interval:
    """Estimate classifier A's error rate minus B's, so that a positive difference favours B.

    A row scores +1 if only A is wrong, -1 if only B is, and 0 otherwise. One imaginary +1 and one
    -1 are added, since few disagreements would give too narrow a t interval for the mean score.
    """
    same_length(y=y, predicted_a=predicted_a, predicted_b=predicted_b, groups=groups, times=times)
    labels = complete_column("y", y)
    scores = _mistakes("predicted_a", predicted_a, labels)
    scores -= _mistakes("predicted_b", predicted_b, labels)
    codes, weight = _clusters(scores, groups, times)
    _require_two(codes, "y")
    return _padded_interval(scores, codes, weight, [-1, 1], share("confidence", confidence))


def share_interval(
    hits: ArrayLike, *, groups: ArrayLike | None = None, times: ArrayLike | None = None
) -> Interval:
    """Estimate the share of true `hits`, such as a recall, with a 95% interval; NaN if no rows.

    Two imaginary hits and two misses keep the interval from collapsing at 0 or 1.
    """
    if np.size(hits) == 0:
        return Interval(np.nan, np.nan, np.nan)
    same_length(hits=hits, groups=groups, times=times)
    values = finite_values("hits", hits)
    if not np.isin(values, [0, 1]).all():
        raise ValueError(tr("hits must hold only True and False, or 1 and 0."))
    return _padded_interval(values, *_clusters(values, groups, times), [0, 0, 1, 1], 0.95)


def loss_interval(
    losses: ArrayLike,
    *,
    relative_to: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    times: ArrayLike | None = None,
) -> Interval:
    """Estimate a mean loss, or its ratio to another model's on the same rows, with a 95% interval.

    It is a t interval for the logarithm, widened by one imaginary loss larger than any seen,
    because a sample that lacks the rare large losses looks both better and surer than it is.
    """
    n = same_length(losses=losses, relative_to=relative_to, groups=groups, times=times)
    values = _losses("losses", losses)
    units = np.ones(n) if relative_to is None else _losses("relative_to", relative_to)
    if units.sum() == 0:
        raise ValueError(tr("relative_to is 0 in every row, so there is no ratio."))
    codes, weight = _clusters(values, groups, times)
    _require_two(codes, "losses")
    totals = np.bincount(codes, values)
    ratio, margin = _ratio_and_margin(totals, np.bincount(codes, units), codes, 0.95)
    ends = ratio * np.exp(np.array([-margin, margin]) / (ratio or 1))
    # 6 and 12 come from simulation: the first covers long tails, the second small samples.
    unseen = 6 * min(totals.max(), weight * values.max()) + 12 * weight * values.mean()
    shared = 0 if relative_to is None else unseen  # a surprise would hit the other model too
    low, high = (ends * units.sum() + unseen) / (units.sum() + shared)
    return Interval(ratio, float(min(ends[0], low)), float(max(ends[1], high)))


def few_rows_hold_most(losses: ArrayLike) -> bool:
    """Tell whether the worst five rows (one in twenty, below 100) hold over half of the loss."""
    few = np.clip(same_length(losses=losses) // 20, 1, 5)
    values = np.sort(_losses("losses", losses))
    return bool(values[-few:].sum() > values.sum() / 2)


def _clusters(values: NDArray[Any], groups: Any, times: Any) -> tuple[NDArray[np.intp], float]:
    """Number the independent clusters of rows, and say how many rows an imaginary one counts as."""
    if groups is not None and times is not None:
        raise ValueError(tr("Give groups or times, not both."))
    if groups is not None:
        codes = pd.factorize(complete_column("groups", groups))[0]
        return codes, _typical_size(codes)
    if times is None:
        return np.arange(len(values)), 1
    # Neighbours in time are alike, but a block of √n is no single event: measure how alike.
    codes = np.argsort(np.argsort(time_ranks(times), kind="stable")) // math.isqrt(len(values))
    centred = values - values.mean()
    return codes, max(1, np.sum(np.bincount(codes, centred) ** 2) / (centred @ centred or 1))


def _padded_interval(
    scores: NDArray[Any], codes: NDArray[Any], weight: float, imaginary: list[int], level: float
) -> Interval:
    totals = np.append(np.bincount(codes, scores), weight * np.array(imaginary))
    sizes = np.append(np.bincount(codes), [weight] * len(imaginary))
    centre, margin = _ratio_and_margin(totals, sizes, codes, level)
    estimate = float(scores.mean())
    low, high = min(centre - margin, estimate), max(centre + margin, estimate)
    return Interval(estimate, float(max(low, min(imaginary))), float(min(high, max(imaginary))))


def _ratio_and_margin(
    totals: NDArray[Any], units: NDArray[Any], codes: NDArray[np.intp], confidence: float
) -> tuple[float, float]:
    """Return Σ totals / Σ units over independent clusters, and t times its standard error."""
    ratio = totals.sum() / units.sum()
    standard_error = np.linalg.norm(totals - ratio * units) / units.sum()
    clusters = len(codes) / _typical_size(codes)  # their number, if all have one size
    t = stats.t.ppf((1 + confidence) / 2, max(clusters - 1, 1))
    return float(ratio), float(t * standard_error)


def _typical_size(codes: NDArray[np.intp]) -> float:
    """Return the mean size of a random row's cluster. Large ones are what a sample can miss."""
    return float(np.sum(np.bincount(codes) ** 2.0) / len(codes))


def _require_two(codes: NDArray[np.intp], name: str) -> None:
    if codes.max() < 1:
        cause = (
            tr("{name} has only one row", name=name)
            if len(codes) == 1
            else tr("groups has only one group")
        )
        raise ValueError(tr("{cause}: an interval needs at least two groups or rows.", cause=cause))


def _losses(name: str, values: ArrayLike) -> NDArray[np.float64]:
    losses = finite_values(name, values)
    if (losses < 0).any():
        raise ValueError(
            tr("{name} has negative values. Give squared or absolute errors.", name=name)
        )
    return losses


def _mistakes(name: str, predicted: ArrayLike, labels: NDArray[Any]) -> NDArray[np.float64]:
    """Return 1 for each wrong prediction, after checking that it uses the labels of y."""
    column = complete_column(name, predicted)
    classes, used = pd.unique(labels).tolist(), pd.unique(column).tolist()
    if any(isinstance(value, float) and value % 1 for value in classes):
        raise ValueError(
            tr("y must hold class labels, but holds fractions: {some}.", some=some(classes))
        )
    if any(isinstance(value, float) and value % 1 for value in used):
        raise ValueError(
            tr(
                "{name} holds scores, not labels: {some}. Apply a threshold.",
                name=name,
                some=some(used),
            )
        )
    # A small sample can lack a class, so a label that is not in y is not enough to refuse.
    unknown, unused = set(used) - set(classes), set(classes) - set(used)
    other_type = isinstance(used[0], str) != isinstance(classes[0], str)
    renamed = unknown and unused and (len(classes) == 2 or len(unused) == len(classes) > 1)
    if other_type or renamed:
        raise ValueError(
            tr(
                "{name} uses the labels {some}, but y uses {others}.",
                name=name,
                some=some(used),
                others=some(classes),
            )
        )
    return (column != labels).astype(float)
