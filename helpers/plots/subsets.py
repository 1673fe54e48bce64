"""Figures for best-subset selection: what it finds, what it costs, and when it wins."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.language import later, tr
from helpers.plots.penalties import METHOD_COLOURS, method_colour
from helpers.plots.style import MODEL, MUTED, OTHERS, TRUTH, TWO_PANELS, new_axes

BEST = METHOD_COLOURS["best subset"]
SIZE_LABEL = later("columns in the subset, k")


def plot_all_subsets(subsets: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw each subset's `RSS` against its `size`, and join the best of each size."""
    ax = new_axes(ax)
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(subsets))
    is_best = subsets["RSS"] == subsets.groupby("size")["RSS"].transform("min")
    others = subsets.assign(size=subsets["size"] + jitter)[~is_best]
    ax.scatter(others["size"], others["RSS"] / 1e6, s=7, color=MUTED, alpha=0.6, linewidths=0)
    best = subsets[is_best]
    ax.plot(best["size"], best["RSS"] / 1e6, "o-", color=BEST, label=tr("best of its size"))
    ax.set(xlabel=tr(SIZE_LABEL), ylabel=tr("RSS (millions)"), xticks=best["size"])
    ax.legend(loc="upper right")
    return ax


def plot_l0_choice(rss: np.ndarray, lam: float, *, figure: Figure) -> None:
    """Draw RSS + λk against k, and beside it the size that wins at each λ."""
    figure.set_size_inches(TWO_PANELS)
    left, right = figure.subplots(1, 2)
    sizes = np.arange(len(rss))
    totals = (rss + lam * sizes) / 1e6
    winner = totals.argmin()
    left.plot(sizes, rss / 1e6, "o-", color=MUTED, linewidth=1, markersize=3, label="RSS")
    left.plot(sizes, totals, "o-", color=BEST, label="RSS + λk")
    left.plot(winner, totals[winner], "o", color=MODEL, fillstyle="none", markersize=13)
    low, high = rss[-1] / 1e6, max(rss[2] / 1e6, totals[winner])
    left.set(xlabel=tr(SIZE_LABEL), ylabel=tr("millions"), xticks=sizes[::2])
    left.set_ylim(low - 0.1 * (high - low), high + 1.2 * (high - low))
    left.locator_params(axis="y", nbins=4)
    left.legend(loc="upper center")

    # On an axis of log10(λ): a real log axis typesets its ticks, too slowly for a slider.
    powers = np.linspace(1, 6.5, 1200)
    winners = (rss + 10 ** powers[:, None] * sizes).argmin(axis=1)
    reigning, firsts, lengths = np.unique(winners, return_index=True, return_counts=True)
    right.hlines(reigning, powers[firsts], powers[firsts + lengths - 1], color=BEST, linewidth=5)
    right.plot(np.log10(lam), winner, "o", color=MODEL, fillstyle="none", markersize=13)
    right.set_xticks([2, 4, 6], ["100", "10,000", "1,000,000"])
    right.set(xlabel=tr("λ (log scale)"), ylabel=tr("winning size"), yticks=sizes)


def plot_search_cost(nodes: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw the `nodes` of each `problem` against `p`, as median and range, below 2 to the p."""
    ax = new_axes(ax)
    widths = np.unique(nodes["p"])
    ax.plot(widths, 2.0**widths, "--", color=TRUTH, linewidth=1.4, label=tr("subsets, $2^p$"))
    problems = nodes.groupby("problem", sort=False)
    for (problem, runs), colour in zip(problems, (MODEL, OTHERS[4], MUTED), strict=True):
        counts = runs.groupby("p")["nodes"]
        ax.plot(counts.median(), "o-", color=colour, label=tr("nodes: {problem}", problem=problem))
        ax.fill_between(widths, counts.min(), counts.max(), color=colour, alpha=0.15, linewidth=0)
    ax.set(xlabel=tr("columns, p"), ylabel=tr("count (log scale)"), yscale="log", xticks=widths)
    ax.legend()
    return ax


def plot_contest(errors: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw each method's mean error by the index level `noise`, with two standard errors."""
    ax = new_axes(ax)
    by_noise = errors.rename_axis(index=tr).groupby(tr("noise"))
    means, margins = by_noise.mean(), 2 * by_noise.sem()
    for method in errors:
        mean, margin, colour = means[method], margins[method], method_colour(method)
        ax.plot(mean, "o-", color=colour, label=tr(method))
        ax.fill_between(mean.index, mean - margin, mean + margin, color=colour, alpha=0.15, lw=0)
    ax.set_xscale("log")
    ax.set_xticks(means.index, [f"{noise:g}" for noise in means.index])
    ax.minorticks_off()
    ax.set(xlabel=tr("noise σ (log scale)"), ylabel=tr("excess error, as a share of σ²"))
    ax.update_datalim([(means.index[0], 0)])
    ax.autoscale_view()
    return ax
