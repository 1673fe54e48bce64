"""Pictures of bias, variance and learning curves."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import LogLocator
from numpy.typing import ArrayLike

from helpers.diagnosis.curve import Curve
from helpers.language import later, tr
from helpers.plots.style import MODEL, MUTED, OTHERS, TRAIN, TRUTH, VALIDATION, new_axes
from helpers.selection import standard_error

PART_COLOURS = {later("noise"): MUTED, later("bias²"): OTHERS[1], later("variance"): OTHERS[3]}


def plot_learning_curve(
    sizes: ArrayLike,
    train_errors: ArrayLike,
    cv_errors: ArrayLike,
    *,
    target: float | None = None,
    title: str = "",
    ylabel: str = later("mean squared error"),
    ax: Axes | None = None,
) -> Axes:
    """Draw the errors that `read_learning_curve` takes, with bands of one standard error."""
    curve = Curve.checked(sizes, train_errors, cv_errors)
    ax = new_axes(ax)
    _plot_errors(ax, curve.sizes, curve.train, curve.cv)
    if target is not None:
        ax.axhline(target, color=MUTED, linestyle=":", label=tr("target"))
    ax.set(xlabel=tr("training rows"), ylabel=tr(ylabel), title=title, ylim=(0, None))
    ax.legend(loc="upper right")
    return ax


def plot_validation_curve(
    values: ArrayLike,
    train_errors: ArrayLike,
    cv_errors: ArrayLike,
    *,
    xlabel: str,
    ylabel: str = later("mean squared error"),
    ax: Axes | None = None,
) -> Axes:
    """Draw both errors, a row a value and a column a fold, against a hyperparameter."""
    ax = new_axes(ax)
    _plot_errors(ax, np.asarray(values), np.asarray(train_errors), np.asarray(cv_errors))
    ax.set(xlabel=xlabel, ylabel=tr(ylabel), ylim=(0, None))
    ax.legend(loc="upper center")
    return ax


def plot_many_fits(
    x: ArrayLike, fits: ArrayLike, truth: ArrayLike, *, shown: int = 25, ax: Axes | None = None
) -> Axes:
    """Draw the first few rows of `fits`, the average of them all, and the truth."""
    ax = new_axes(ax)
    x, fits, truth = np.ravel(x), np.asarray(fits), np.asarray(truth)
    curves = [np.column_stack([x, fit]) for fit in fits[:shown]]
    label = tr("{count} fits", count=len(curves))
    ax.add_collection(LineCollection(curves, color=MODEL, alpha=0.25, linewidth=0.8, label=label))
    ax.plot(x, fits.mean(axis=0), color=MODEL, label=tr("average fit"))
    ax.plot(x, truth, "--", color=TRUTH, linewidth=1.4, label=tr("truth"))
    span = np.ptp(truth)
    ax.set(xlabel="$x$", ylabel="$y$", ylim=(truth.min() - 0.3 * span, truth.max() + 0.2 * span))
    ax.locator_params(axis="x", nbins=5)
    ax.legend(loc="upper center")
    return ax


def plot_error_parts(parts: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Stack the columns `noise`, `bias²` and `variance`, with a bar for each row."""
    ax = new_axes(ax)
    places, bottom = np.arange(len(parts)), np.zeros(len(parts))
    for name, colour in PART_COLOURS.items():
        heights = parts.rename(columns=tr)[tr(name)].to_numpy()
        ax.bar(places, heights, bottom=bottom, color=colour, label=tr(name))
        bottom = bottom + heights
    ax.set_xticks(places, [f"{value:g}" for value in parts.index])
    ax.set(
        xlabel=parts.index.name, ylabel=tr("expected squared error"), ylim=(0, 1.2 * bottom.max())
    )
    ax.grid(visible=False, axis="x")
    ax.legend(loc="upper center", ncols=3)
    return ax


def plot_parts_of_one(parts: dict[str, float], *, ax: Axes | None = None) -> Axes:
    """Draw one model's `noise`, `bias²` and `variance` side by side, each with its value."""
    ax = new_axes(ax)
    names = list(map(tr, PART_COLOURS))
    heights = pd.Series(parts).rename(tr)[names].clip(lower=0)
    bars = ax.bar(names, heights, color=list(PART_COLOURS.values()))
    ax.bar_label(bars, fmt="%.4f")
    ax.set(ylabel=tr("part of the expected squared error"), ylim=(0, 1.15 * max(0.12, *heights)))
    ax.grid(visible=False, axis="x")
    return ax


def plot_remedies(changes: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw the median and middle 80% of each (model, remedy) column of after/before ratios."""
    ax = new_axes(ax)
    low, median, high = changes.quantile([0.1, 0.5, 0.9]).to_numpy()
    rows = np.arange(changes.shape[1])
    ax.axvline(1, color=MUTED, linewidth=1.2)
    ax.hlines(rows, low, high, color=VALIDATION, linewidth=3, alpha=0.5)
    ax.plot(median, rows, "s", color=VALIDATION, markersize=7)
    ax.set_yticks(rows, [f"{model}: {remedy}" for model, remedy in changes])
    ax.set(
        xscale="log",
        xlabel=tr("validation error after ÷ before (log scale)"),
        ylim=(rows[-1] + 0.5, -0.5),
    )
    ax.xaxis.set_major_locator(LogLocator(base=2))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    return ax


def _plot_errors(ax: Axes, x: np.ndarray, train: np.ndarray, cv: np.ndarray) -> None:
    kinds = [(train, TRAIN, "o-", later("training")), (cv, VALIDATION, "s-", later("validation"))]
    for errors, colour, line, label in kinds:
        mean, spread = errors.mean(axis=1), standard_error(errors)
        ax.plot(x, mean, line, color=colour, label=tr(label))
        ax.fill_between(x, mean - spread, mean + spread, color=colour, alpha=0.2, linewidth=0)
