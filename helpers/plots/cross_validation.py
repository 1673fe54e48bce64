"""Figures for folds, standard errors and intervals."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from helpers.language import tr
from helpers.plots.style import MODEL, MUTED, TEST, TRAIN, VALIDATION, draw_ring, new_axes
from helpers.selection import one_standard_error, standard_error


def plot_folds(folds: Sequence[tuple[np.ndarray, np.ndarray]], *, ax: Axes | None = None) -> Axes:
    """Draw a strip for each `(training rows, validation rows)`, with a cell for each row."""
    ax = new_axes(ax)
    n = sum(map(len, folds[0]))
    held_out = [np.isin(np.arange(n), validation) for _, validation in folds]
    edges = np.arange(n + 1) - 0.5, np.arange(len(folds) + 1) + 0.5
    ax.pcolormesh(*edges, held_out, cmap=ListedColormap([TRAIN, VALIDATION]), edgecolors="white")
    ax.set(xlabel=tr("row"), ylabel=tr("round"), yticks=range(1, len(folds) + 1))
    ax.invert_yaxis()
    ax.grid(visible=False)
    parts = [
        Patch(color=TRAIN, label=tr("training")),
        Patch(color=VALIDATION, label=tr("validation")),
    ]
    ax.legend(handles=parts, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def plot_one_standard_error(errors: ArrayLike, names: Sequence, *, ax: Axes | None = None) -> Axes:
    """Draw each model's mean fold error with its standard error, and the rule's choice.

    `errors` has a row for each of `names`, simplest first, and a column for each fold.
    """
    ax = new_axes(ax)
    errors = np.asarray(errors)
    means, standard_errors = errors.mean(axis=1), standard_error(errors)
    best, chosen = means.argmin(), one_standard_error(errors)
    places = np.arange(len(names))
    ax.vlines(places, means - standard_errors, means + standard_errors, VALIDATION, linewidth=1.4)
    ax.plot(places, means, "s", color=VALIDATION, label=tr("mean ± one standard error"))
    limit = means[best] + standard_errors[best]
    ax.axhline(limit, color=MUTED, linewidth=1.2, label=tr("lowest mean + its standard error"))
    draw_ring(ax, chosen, means[chosen], tr("simplest model under the line"))
    ax.set_xticks(places, [str(name) for name in names])
    ax.set(ylabel=tr("cross-validation error"), xlim=(-0.5, len(names) - 0.5))
    ax.legend(labelspacing=0.8)
    return ax


def plot_bootstrap(means: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw the histogram of resampled means, and the ends of their middle 95%."""
    ax = new_axes(ax)
    ax.hist(means, bins=40, color=TEST, alpha=0.7)
    ends = np.quantile(np.asarray(means), [0.025, 0.975])
    ax.vlines(ends, 0, ax.get_ylim()[1], MODEL, label=tr("ends of the middle 95%"))
    ax.set_ylabel(tr("number of resamples"))
    ax.legend(loc="upper right")
    return ax


def plot_intervals(intervals: Mapping[str, Sequence[float]], *, ax: Axes | None = None) -> Axes:
    """Draw each `(estimate, low, high)`, given as shares, in per cent."""
    ax = new_axes(ax)
    estimate, low, high = 100 * np.transpose(list(intervals.values()))
    rows = np.arange(len(intervals))
    ax.axvline(0, color=MUTED, linewidth=1.2)
    ax.hlines(rows, low, high, color=VALIDATION, linewidth=3, alpha=0.6)
    ax.plot(estimate, rows, "s", color=VALIDATION, markersize=8)
    ax.set_yticks(rows, list(intervals))
    ax.set(xlabel=tr("error rate (%), with its 95% interval"), ylim=(len(rows) - 0.5, -0.5))
    ax.grid(visible=False, axis="y")
    return ax
