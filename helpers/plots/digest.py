"""A text digest of a figure: nbval skips pictures, so by itself it would pass a wrong plot."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import Collection, LineCollection, PathCollection, QuadMesh
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FixedLocator
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Line3D, Poly3DCollection
from numpy.typing import ArrayLike

DIGITS, STRETCHES, MOST_COLOURS = 3, 4, 12
FINEST_DECIMAL = 9  # anything smaller is rounding noise
# Round values such as 0.125 sit exactly on a rounding boundary, where the last bit would decide.
TIE_BREAK = 1.37e-4


def describe_figure(figure: Figure) -> str:
    """Return the figure's labels and limits, and each series' colours and rounded summary."""
    if any(isinstance(ax, Axes3D) for ax in figure.axes):
        figure.draw_without_rendering()  # a surface has no outline until it is projected
    lines = [f"Figure: {' | '.join(text.get_text() for text in figure.texts)}".strip()]
    lines += map(_legend, figure.legends)
    return "\n".join(lines + [line for ax in figure.axes for line in _axes(ax)])


def summarise(values: ArrayLike) -> str:
    """Return a series' range and its mean over each quarter, so that order counts too."""
    series: np.ndarray = np.ma.masked_invalid(np.ma.asarray(values, dtype=float)).compressed()
    if series.size == 0:
        return "empty"
    # Rounding each number to three digits of its own would expose the noise in those near zero.
    magnitude = max(np.abs(series).max(), 10.0**-FINEST_DECIMAL) * (1 + TIE_BREAK)
    decimals = min(DIGITS - 1 - int(np.floor(np.log10(magnitude))), FINEST_DECIMAL)

    def rounded(value: float) -> str:
        return f"{np.floor(value * 10.0**decimals + 0.5 + TIE_BREAK) / 10.0**decimals:g}"

    if series.size <= STRETCHES:
        return " ".join(map(rounded, series))
    means = " ".join(rounded(part.mean()) for part in np.array_split(series, STRETCHES))
    return f"{rounded(series.min())} to {rounded(series.max())} ({means})"


def _axes(ax: Axes) -> Iterator[str]:
    titles = (ax.get_title(side) for side in ("left", "center", "right"))
    yield f"Axes: {' '.join(filter(None, titles))}".strip()
    if ax.get_label() == "<colorbar>":  # its image's values are described already
        yield f"  colour bar: {ax.get_xlabel()}{ax.get_ylabel()}"
        return
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        line = f"  {name}: {axis.get_label_text()} [{axis.get_scale()}]"
        if not getattr(ax, f"get_autoscale{name}_on")():  # automatic limits hide nothing
            limits = axis.get_view_interval()
            apart = [limits] if axis.get_scale() == "linear" else [limits[:1], limits[1:]]
            line += f" limits {' '.join(map(summarise, apart))};"
        if isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
            line += " " + ", ".join(label.get_text() for label in axis.get_ticklabels())
        yield line
    if isinstance(ax, Axes3D):
        extent = [*ax.xy_dataLim.extents, *ax.zz_dataLim.intervalx]
        yield f"  z: {ax.get_zlabel()}; extent {summarise(extent)}"
    if (legend := ax.get_legend()) is not None:
        yield _legend(legend)
    bars = [patch for patch in ax.patches if isinstance(patch, Rectangle)]
    drawn: list = [*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.texts]
    yield from (f"  {_series(a)}; {_colours(a)}" for a in drawn if not isinstance(a, Rectangle))
    if bars:
        x, y, width, height = map(summarise, np.transpose([bar.get_bbox().bounds for bar in bars]))
        yield f"  bars: x {x}; y {y}; width {width}; height {height}; {_colours(*bars)}"
    yield from (line for inset in ax.child_axes if isinstance(inset, Axes) for line in _axes(inset))


def _legend(legend: Legend) -> str:
    entries = zip(legend.get_texts(), legend.legend_handles, strict=False)
    return "  legend: " + " | ".join(f"{text.get_text()} {_colours(key)}" for text, key in entries)


def _series(artist: Line2D | Collection | Patch | AxesImage | Text) -> str:
    match artist:
        case Annotation():
            return f"text: {artist.get_text()}; {_points([artist.xy])}"
        case Text():
            return f"text: {artist.get_text()}"
        case Line3D():
            return f"line: {_points(np.transpose(artist.get_data_3d()))}"
        case AxLine():
            through = [xy for xy in (artist.get_xy1(), artist.get_xy2()) if xy is not None]
            return f"line: {_points(through)}; slope {summarise([artist.get_slope() or 0])}"
        case Line2D():
            return f"line: {_points(artist.get_xydata())}"
        case AxesImage() | QuadMesh():
            return f"image: {summarise(np.ma.asarray(artist.get_array()))}"
        case PathCollection():
            shades = "" if (array := artist.get_array()) is None else f"; shade {summarise(array)}"
            return f"points: {_points(artist.get_offsets())}{shades}"
        case Patch():
            outlines = [artist.get_patch_transform().transform(artist.get_path().vertices)]
        case _:
            outlines = [np.asarray(path.vertices) for path in artist.get_paths()]
    outlines = [outline[np.isfinite(outline).all(axis=1)] for outline in outlines]
    if not len(vertices := np.concatenate([np.empty((0, 2)), *outlines])):
        return "shape: empty"
    if isinstance(artist, LineCollection):
        return f"segments: {_points(vertices)}"
    extent = _points([vertices.min(axis=0), vertices.max(axis=0)])  # their order is matplotlib's
    if isinstance(artist, ContourSet):
        return f"contours: levels {summarise(list(artist.levels))}; {extent}"
    shoelace = [abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) for x, y in map(np.transpose, outlines)]
    return f"shape: {extent}; area {summarise([sum(shoelace) / 2])}"


def _points(points: ArrayLike) -> str:
    columns: np.ndarray = np.ma.asarray(points, dtype=float).T
    return "; ".join(f"{name} {summarise(c)}" for name, c in zip("xyz", columns, strict=False))


def _colours(*artists: Artist | None) -> str:
    """Name the colours in the order of their first use, and a colour map by its two ends."""
    used: list = []
    for artist in artists:
        if isinstance(artist, Collection | AxesImage) and artist.get_array() is not None:
            used += [artist.get_cmap()(0.0), artist.get_cmap()(1.0)]
        elif isinstance(artist, Poly3DCollection):  # its faces are shaded, and sorted by depth
            used += sorted(map(tuple, to_rgba_array(artist.get_facecolor())))[-1:]
        elif isinstance(artist, Collection | Patch):
            used += [*to_rgba_array(artist.get_facecolor()), *to_rgba_array(artist.get_edgecolor())]
        elif isinstance(artist, Line2D | Text):
            used += [*to_rgba_array(artist.get_color())]
    names = dict.fromkeys(to_hex(rgba) for rgba in dict.fromkeys(map(tuple, used)) if rgba[3] > 0)
    return " ".join(list(names)[:MOST_COLOURS])
