"""Figures for fitting a curve and choosing its degree."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from helpers.language import later, tr
from helpers.plots.style import MODEL, MUTED, TEST, TRAIN, TRUTH, VALIDATION, draw_ring, new_axes

Rows = tuple[ArrayLike, ArrayLike]


def plot_fit(
    model: BaseEstimator,
    train: Rows,
    validation: Rows | None = None,
    *,
    truth: Callable[[np.ndarray], np.ndarray] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw `(X, y)` rows with one feature, a fitted model's curve and, if known, the truth.

    The y axis is fitted to the rows, so a wild curve leaves the frame instead of squashing it.
    """
    ax = new_axes(ax)
    ax.scatter(*train, s=20, color=TRAIN, alpha=0.8, linewidths=0, label=tr("training"))
    if validation is not None:
        ax.scatter(*validation, s=28, color=VALIDATION, marker="s", label=tr("validation"))
    grid = np.linspace(ax.dataLim.xmin, ax.dataLim.xmax, 300)
    low, high = ax.dataLim.intervaly
    if truth is not None:
        ax.plot(grid, truth(grid), "--", color=TRUTH, linewidth=1.4, label=tr("truth $f(x)$"))
    ax.plot(grid, model.predict(grid[:, None]), color=MODEL, label=tr("fit $h(x)$"))
    span = high - low
    ax.set(xlabel="$x$", ylabel="$y$", ylim=(low - 0.1 * span, high + 0.3 * span))
    ax.legend(loc="upper center", ncols=4, columnspacing=1.2, handletextpad=0.4)
    return ax


def plot_errors_by_degree(errors: pd.DataFrame, *, noise: float, ax: Axes | None = None) -> Axes:
    """Draw the columns `J_train` and `J_cv` against the index, and ring the lowest `J_cv`."""
    ax = new_axes(ax)
    ax.plot(errors["J_train"], "o-", color=TRAIN, label=tr("training, $J_\\mathrm{train}$"))
    ax.plot(errors["J_cv"], "s-", color=VALIDATION, label=tr("validation, $J_\\mathrm{cv}$"))
    draw_ring(ax, errors["J_cv"].idxmin(), errors["J_cv"].min(), tr("lowest validation error"))
    ax.axhline(noise**2, linestyle="--", color=TRUTH, linewidth=1.2, label=tr("noise, $\\sigma^2$"))
    ax.set(xlabel=tr("degree $d$"), ylabel=tr("mean squared error"), xticks=errors.index)
    ax.set_ylim(bottom=0)
    ax.legend(labelspacing=0.8)
    return ax


def plot_wins(winners: ArrayLike, degrees: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw the share of repeats that each degree won."""
    ax = new_axes(ax)
    degrees = np.asarray(degrees)
    shares = 100 * (np.asarray(winners)[:, None] == degrees).mean(axis=0)
    colours = [MODEL if share == shares.max() else MUTED for share in shares]
    bars = ax.bar(degrees, shares, color=colours)
    ax.bar_label(bars, fmt="%.0f", fontsize=9)
    ax.set(xlabel=tr("degree $d$ that won on validation"), ylabel=tr("share of repeats (%)"))
    ax.set_xticks(degrees)
    ax.grid(visible=False, axis="x")
    return ax


def plot_validation_and_test(cases: dict[str, pd.DataFrame], *, ax: Axes | None = None) -> Axes:
    """For each case, draw the median and the middle half of its `J_cv` and of its `J_test`."""
    ax = new_axes(ax)
    rows = np.arange(len(cases))
    kinds = [
        ("J_cv", later("validation"), VALIDATION, "s", -0.13),
        ("J_test", later("test"), TEST, "D", 0.13),
    ]
    for column, label, colour, marker, shift in kinds:
        quartiles = [errors[column].quantile([0.25, 0.5, 0.75]) for errors in cases.values()]
        low, median, high = np.transpose(quartiles)
        ax.hlines(rows + shift, low, high, color=colour, linewidth=3, alpha=0.5)
        ax.plot(median, rows + shift, marker, color=colour, markersize=9, label=tr(label))
    ax.set_yticks(rows, list(cases))
    ax.set(xlabel=tr("mean squared error: median and middle half"), ylim=(len(cases) - 0.5, -0.5))
    ax.set_xlim(left=0)
    ax.grid(visible=False, axis="y")
    ax.legend(loc="center left")
    return ax
