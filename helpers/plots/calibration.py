"""Figures for scores that claim to be probabilities, and for the cost of acting on them."""

import pandas as pd
from matplotlib.axes import Axes
from scipy.special import logit
from scipy.stats import binomtest

from helpers.language import tr
from helpers.plots.style import MODEL, OTHERS, TRUTH, new_axes

COLOURS = (OTHERS[2], MODEL, TRUTH)  # raw, calibrated, true


def plot_calibration(tables: dict[str, pd.DataFrame], *, ax: Axes | None = None) -> Axes:
    """Draw raw, then calibrated, bins of (mean score, share positive, rows), with 95% intervals."""
    ax = new_axes(ax)
    ax.plot([0, 1], [0, 1], "--", color=TRUTH, linewidth=1.4, label=tr("perfect calibration"))
    for (name, table), colour in zip(tables.items(), COLOURS, strict=False):
        for score, share, rows in table.dropna().itertuples(index=False):
            interval = binomtest(round(share * rows), rows).proportion_ci(method="wilson")
            ax.vlines(score, *interval, color=colour, alpha=0.45)
        ax.plot(table.iloc[:, 0], table.iloc[:, 1], "o-", color=colour, label=tr(name))
    ax.set(xlabel=tr("mean score in the bin"), ylabel=tr("share of the bin that is positive"))
    ax.legend(loc="upper left")
    return ax


def plot_costs(costs: pd.DataFrame, threshold: float, *, ax: Axes | None = None) -> Axes:
    """Draw the costs of raw, calibrated and true probabilities against the index's thresholds."""
    ax = new_axes(ax)
    for (name, cost), colour, line in zip(costs.items(), COLOURS, ("-", "-", "--"), strict=False):
        ax.plot(logit(costs.index), cost, line, color=colour, label=tr(name))
    ax.axvline(logit(threshold), color=TRUTH, linewidth=1, label=tr("threshold from the formula"))
    ticks = [0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999]
    ax.set_xticks(logit(ticks), map(str, ticks))
    ax.set(xlabel=tr("threshold $t$ (stretched near 0 and 1)"), ylabel=tr("mean cost per row"))
    ax.locator_params(axis="y", steps=[1, 2, 5, 10])
    ax.yaxis.set_major_formatter("{x:.2f}")  # equally wide at every cost, so the label stays put
    ax.set(xlim=logit([costs.index.min(), costs.index.max()]), ylim=(0, 2.5 * costs.min().max()))
    ax.legend(loc="lower center", ncols=4, columnspacing=1.2)
    return ax
