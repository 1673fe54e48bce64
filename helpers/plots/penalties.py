"""Figures for Ridge and Lasso: how they shrink, their geometry, and their paths."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from helpers.language import later, tr
from helpers.plots.style import MODEL, MUTED, OTHERS, TRUTH, VALIDATION, new_axes
from helpers.selection import standard_error

# Each method keeps its colour through the three lessons on sparsity.
METHOD_COLOURS = {
    later("least squares"): MUTED,
    later("Ridge"): OTHERS[1],
    "Lasso": OTHERS[2],
    later("best subset"): OTHERS[3],
    later("Group Lasso"): MODEL,
}


def method_colour(method: str) -> str:
    """Return the colour of a method, named in English or in the notebook's language."""
    return {tr(name): colour for name, colour in METHOD_COLOURS.items()}[tr(method)]


def draw_zero_lines(ax: Axes) -> None:
    """Draw the two axes through the origin, in place of a grid."""
    ax.grid(False)
    ax.axhline(0, color="#BBBBBB", linewidth=0.8, zorder=0)
    ax.axvline(0, color="#BBBBBB", linewidth=0.8, zorder=0)


def plot_shrinkage(z: np.ndarray, rules: Mapping[str, np.ndarray], *, figure: Figure) -> None:
    """Draw each method's coefficient against the least-squares coefficient `z`."""
    figure.set_size_inches(8.6, 3.7)
    axes = figure.subplots(1, len(rules), sharey=True)
    for ax, (method, coefs) in zip(axes, rules.items(), strict=True):
        draw_zero_lines(ax)
        ax.plot(z, z, ":", color=MUTED, linewidth=1.2, label=tr("no penalty"))
        jumps = np.flatnonzero(np.abs(np.diff(coefs)) > 2 * np.diff(z)) + 1
        broken = np.insert(np.column_stack([z, coefs]), jumps, np.nan, axis=0)
        ax.plot(*broken.T, color=method_colour(method), linewidth=2.6)
        ax.set(title=tr(method), xlabel=tr("least-squares coefficient $z$"), aspect="equal")
    axes[0].set_ylabel(tr("penalised coefficient $\\hat\\beta$"))
    axes[0].legend(loc="upper left")


def plot_contact(method: str, X: np.ndarray, trail: np.ndarray, *, ax: Axes | None = None) -> Axes:
    """Draw the ball of "Lasso" or "Ridge", and the ellipse of equal RSS that touches it.

    `trail` holds the solutions from λ = 0, which is least squares, up to the λ to draw.
    """
    centre, coef = trail[0], trail[-1]
    ax = new_axes(ax)
    colour, norm = method_colour(method), {"Lasso": 1, tr("Ridge"): 2}[tr(method)]
    angles = np.linspace(0, 2 * np.pi, 121)  # includes the four corners
    circle = np.array([np.cos(angles), np.sin(angles)])
    ball = circle / np.linalg.norm(circle, norm, axis=0) * np.linalg.norm(coef, norm)
    ellipse = np.linalg.solve(np.linalg.cholesky(X.T @ X).T, circle)
    ellipse *= np.linalg.norm(X @ (coef - centre))

    draw_zero_lines(ax)
    ax.fill(*ball, facecolor=(colour, 0.25), edgecolor=colour, linewidth=1.8)
    for size, width in ((1 / 3, 0.6), (2 / 3, 0.6), (1, 1.6)):
        ax.plot(*(centre[:, None] + size * ellipse), color="#555555", linewidth=width)
    ax.plot(
        *centre, "+", color="#555555", markersize=9, markeredgewidth=2, label=tr("least squares")
    )
    ax.plot(*trail.T, ":", color=colour, label=tr("solutions at smaller λ"))
    ax.plot(*coef, "o", color=colour, markersize=9, markeredgecolor="black")
    ax.set(xlim=(-2.8, 4.1), ylim=(-2.8, 3.1), xticks=[-2, 0, 2, 4], yticks=[-2, 0, 2])
    ax.set(aspect="equal", xlabel="β₁", ylabel="β₂")
    ax.set_title(f"{tr(method)}: β = ({coef[0]:z.2f}, {coef[1]:z.2f})")
    ax.legend(loc="lower right")
    return ax


def plot_estimates(
    estimates: Mapping[str, np.ndarray], truth: Sequence[float], *, figure: Figure
) -> None:
    """Scatter each method's estimates of two coefficients. Those with an exact zero are black."""
    figure.set_size_inches(8.6, 3.5)
    axes = figure.subplots(1, len(estimates), sharex=True, sharey=True)
    for ax, (method, coefs) in zip(axes, estimates.items(), strict=True):
        draw_zero_lines(ax)
        has_zero = (coefs == 0).any(axis=1)
        ax.scatter(*coefs[~has_zero].T, s=9, color=method_colour(method), alpha=0.45, linewidths=0)
        ax.scatter(*coefs[has_zero].T, s=9, color=TRUTH, linewidths=0, label=tr("an exact zero"))
        ax.plot(*truth, "*", color="white", markeredgecolor=TRUTH, markersize=13, label=tr("truth"))
        ax.set(title=tr(method), xlabel=r"$\hat\beta_1$", aspect="equal")
    axes[0].set_ylabel(r"$\hat\beta_2$")
    axes[-1].legend(loc="lower left", ncols=2, handletextpad=0, columnspacing=0.8)


def plot_path(path: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw each column of `path` against its index λ, which falls from left to right."""
    ax = new_axes(ax)
    path = path.sort_index(ascending=False)
    ends = path.iloc[-1].sort_values(kind="stable")
    heights = _spread(ends.to_numpy(), gap=0.05 * np.ptp(path.to_numpy()))
    for rank, (name, height) in enumerate(zip(ends.index, heights, strict=True)):
        colour = OTHERS[rank % len(OTHERS)]  # by final value, so that neighbours differ
        ax.plot(path[name], color=colour, linewidth=1.6)
        ax.text(1.01, height, name, color=colour, va="center", transform=ax.get_yaxis_transform())
    ax.set(xscale="log", xlim=(path.index[0], path.index[-1]))
    is_short = path.index[0] < 100 * path.index[-1]
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_short else (1,)))
    ax.xaxis.set_major_formatter("{x:,g}")
    ax.minorticks_off()
    ax.set(xlabel=tr("λ (the penalty weakens to the right)"), ylabel=tr("coefficient"))
    return ax


def plot_penalty_choice(
    lams: np.ndarray,
    errors: np.ndarray,
    n_kept: Sequence[int],
    chosen: Mapping[str, int],
    *,
    figure: Figure,
) -> None:
    """Draw the fold `errors` (a row a λ) above the columns kept, and mark the `chosen` rows."""
    figure.set_size_inches(7, 4.8)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[2.4, 1])
    means, spread = errors.mean(axis=1), standard_error(errors)
    top.fill_between(lams, means - spread, means + spread, color=VALIDATION, alpha=0.2, linewidth=0)
    top.plot(lams, means, color=VALIDATION, label=tr("$J_\\mathrm{cv}$ ± one standard error"))
    bottom.plot(lams, n_kept, "o-", color=METHOD_COLOURS["Lasso"], markersize=3, linewidth=1)
    for (rule, row), marker in zip(chosen.items(), "oD", strict=False):
        top.plot(lams[row], means[row], marker, color=MODEL, markersize=7, label=tr(rule))
        bottom.plot(lams[row], n_kept[row], marker, color=MODEL, markersize=7)
    top.set_ylabel(tr("mean squared error"))
    top.legend()
    bottom.set(xscale="log", xlim=(max(lams), min(lams)), ylabel=tr("columns kept"))
    bottom.set_xlabel(tr("λ (the penalty weakens to the right)"))
    bottom.yaxis.set_major_locator(MaxNLocator(3, integer=True, steps=[1, 2, 5]))


def _spread(heights: np.ndarray, gap: float) -> np.ndarray:
    """Move sorted labels at least `gap` apart: the mean of pushing them up and pushing down."""
    steps = gap * np.arange(len(heights))
    pushed_up = np.maximum.accumulate(heights - steps)
    pushed_down = np.minimum.accumulate((heights - steps)[::-1])[::-1]
    return (pushed_up + pushed_down) / 2 + steps
