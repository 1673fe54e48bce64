"""Figures for Group Lasso: its unit ball, its weights, and the groups that it keeps."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D

from helpers.language import tr
from helpers.plots.penalties import method_colour
from helpers.plots.style import MODEL, MUTED, OTHERS, TRUTH, new_axes

Norm = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

ELEVATION, AZIMUTH = 17, 28  # degrees: all three positive axes point towards the viewer
STEP = 1e-6  # for probing a norm's slope


def plot_unit_balls(norms: Mapping[str, Norm], *, figure: Figure) -> None:
    """Draw the surface norm(β₁, β₂, β₃) = 1 for each method, with its sharp places in black."""
    figure.set_size_inches(8.6, 3.6)
    axes = figure.subplots(1, len(norms), subplot_kw={"projection": "3d", "computed_zorder": False})
    for ax, (method, norm) in zip(axes, norms.items(), strict=True):
        _draw_surface(ax, norm, method_colour(method))
        _mark_sharp_places(ax, norm)
        for unit, name, reach in zip(np.eye(3), ("β₁", "β₂", "β₃"), (2.2, 1.35, 1.2), strict=True):
            ax.plot(*np.outer(unit, [1 / norm(*unit), reach]), color="#555555", linewidth=1)
            ax.text(*unit * reach * 1.12, name, ha="center", va="center", fontsize=11)
        ax.view_init(ELEVATION, AZIMUTH)
        ax.set_proj_type("ortho")
        ax.set_box_aspect((1, 1, 1), zoom=1.2)
        ax.set(xlim=(-1, 1), ylim=(-0.9, 1.1), zlim=(-0.75, 1.25))
        ax.set_title(tr(method), loc="center")
        ax.set_axis_off()


def _direction(azimuth: np.ndarray, elevation: np.ndarray) -> np.ndarray:
    flat = np.cos(elevation)
    return np.array([flat * np.cos(azimuth), flat * np.sin(azimuth), np.sin(elevation)])


def _draw_surface(ax: Axes3D, norm: Norm, colour: str) -> None:
    cell = np.pi / 40
    around, up = np.meshgrid(cell * np.arange(81), cell * np.arange(-20, 21))
    corners, middles = _direction(around, up), _direction(around + cell / 2, up + cell / 2)
    # matplotlib's own shading would hide the black edges. The norm's gradient is the normal.
    normals = np.array([norm(*middles + STEP * unit[:, None, None]) for unit in np.eye(3)])
    normals -= norm(*middles)
    lamp = _direction(np.radians(AZIMUTH + 40), np.radians(40))
    light = np.tensordot(lamp, normals / np.linalg.norm(normals, axis=0), 1)[..., None]
    shades = to_rgb(colour) + (0.4 + 0.35 * light).clip(0) * (1 - np.array(to_rgb(colour)))
    surface = corners / norm(*corners)
    ax.plot_surface(*surface, facecolors=shades, shade=False, rstride=1, cstride=1, linewidth=0.4)


def _mark_sharp_places(ax: Axes3D, norm: Norm) -> None:
    """Draw the creases and corners that face the viewer. All lie where a coefficient is zero."""
    to_viewer = _direction(np.radians(AZIMUTH), np.radians(ELEVATION))[:, None]
    angles = np.linspace(0, 2 * np.pi, 241)
    for zero, unit in enumerate(np.eye(3)):
        ring = np.insert([np.cos(angles), np.sin(angles)], zero, 0, axis=0)
        ring /= norm(*ring)
        # Off a crease the norm rises in proportion to the step; off a smooth place, to its square.
        is_sharp = norm(*ring + STEP * unit[:, None]) - 1 > STEP / 10
        is_visible = norm(*ring + STEP * to_viewer) > 1
        if is_sharp.all():
            ax.plot(*np.where(is_visible, ring, np.nan), color=TRUTH, linewidth=1.8)
        tip = unit / norm(*unit)
        if np.sum(norm(*tip[:, None] + STEP * np.eye(3)) - 1 > STEP / 10) == 3:
            ax.plot(*np.outer(tip, [1, -1] if zero else [1]), "o", color=TRUTH, markersize=5)


def plot_entry_levels(levels: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw, for each group size (a column), the distribution of the λ at which it enters."""
    ax = new_axes(ax)
    for size, colour in zip(levels, (MUTED, OTHERS[4], MODEL), strict=True):
        density, edges = np.histogram(levels[size], bins=48, range=(0, 12), density=True)
        ax.stairs(density, edges, fill=True, color=colour, alpha=0.15)
        ax.stairs(
            density, edges, color=colour, linewidth=1.6, label=tr("group of {size}", size=size)
        )
    ax.set(xlabel=tr("λ at which a useless group enters"), ylabel=tr("density"))
    return ax


def plot_duel(errors: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Scatter "Group Lasso" errors against "Lasso" errors, by the index level `truth`."""
    ax = new_axes(ax)
    looks = zip(("Group Lasso", "Lasso"), "os", strict=True)
    by_truth = errors.rename_axis(index=tr).rename(columns=tr).groupby(tr("truth"))
    for (truth, runs), (favoured, marker) in zip(by_truth, looks, strict=True):
        points = runs["Lasso"], runs[tr("Group Lasso")]
        ax.scatter(*points, 22, method_colour(favoured), marker=marker, label=tr(truth))
    top = 1.08 * errors.max(axis=None)
    ax.plot([0, top], [0, top], color=MUTED, linewidth=1)
    ax.text(0.97, 0.04, tr("Group Lasso is better"), ha="right", transform=ax.transAxes)
    ax.text(0.03, 0.94, tr("Lasso is better"), transform=ax.transAxes)
    ax.set(xlim=(0, top), ylim=(0, top))
    ax.set(xlabel=tr("excess error of Lasso"), ylabel=tr("excess error of Group Lasso"))
    ax.legend(title=tr("truth"), loc="center right")
    return ax


def plot_by_group(coefs: Mapping[str, np.ndarray], groups: np.ndarray, *, figure: Figure) -> None:
    """Draw the size of each method's coefficients, in a panel each. A group's columns adjoin."""
    figure.set_size_inches(7.6, 4.2)
    codes, labels = pd.factorize(groups)
    places = np.arange(len(groups)) + codes  # a gap after each group
    centres = np.bincount(codes, places) / np.bincount(codes)
    top = max(200, 1.05 * np.abs(list(coefs.values())).max())
    axes = figure.subplots(len(coefs), sharex=True, sharey=True)
    for ax, (method, coef) in zip(axes, coefs.items(), strict=True):
        ax.vlines(places, 0, np.abs(coef), color=method_colour(method), linewidth=14)
        ax.plot(places[coef == 0], coef[coef == 0], "x", color=MUTED, clip_on=False)
        kept = np.bincount(codes, coef != 0) / np.bincount(codes)
        whole, part = np.sum(kept == 1), np.sum((kept > 0) & (kept < 1))
        ax.set_title(
            tr(
                "{method}. Groups kept whole: {whole}, in part: {part}",
                method=tr(method),
                whole=whole,
                part=part,
            )
        )
        ax.set(ylabel=tr("|coefficient| (g)"), ylim=(0, top))
        ax.grid(False)
    axes[-1].set_xticks(centres, labels)
    axes[-1].set_xlabel(tr("columns by group (× is an exact zero)"))


def plot_positions(norms: pd.DataFrame, *, figure: Figure) -> None:
    """Shade each position's group norm (a column) at each `alpha` (a row, largest first)."""
    figure.set_size_inches(8.6, 3.9)
    ax = figure.subplots()
    image = ax.imshow(np.ma.masked_equal(norms.to_numpy(), 0), cmap="cividis_r", aspect="auto")
    ax.axvline(np.sum(norms.columns < 0) - 0.5, color=MODEL, linewidth=1.2)
    shown = [-30, -20, -10, -1, 5, 10, 20, 30]
    ax.set_xticks(norms.columns.get_indexer(shown), [f"{position:+}" for position in shown])
    rows = range(0, len(norms), 2)
    ax.set_yticks(rows, [f"{norms.index[row]:.2g}" for row in rows])
    ax.set(xlabel=tr("position (the line is the junction)"), ylabel=tr("alpha (weaker downwards)"))
    ax.grid(False)
    figure.colorbar(image, label=tr("length of the group (white is zero)"), pad=0.02)
