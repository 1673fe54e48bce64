import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from helpers.plots.digest import describe_figure, summarise

X = np.linspace(0.1, 2, 30)
GRID = np.add.outer(X, X**2)
DRAWINGS = {
    "line": lambda ax, s: ax.plot(X, s * np.sin(X)),
    "log line": lambda ax, s: ax.semilogy(X, s * 10**X),
    "one end of a line": lambda ax, s: ax.plot(X, np.where(X > 1.5, s, 1) * np.sin(X)),
    "level": lambda ax, s: ax.axhline(s),
    "sloped line": lambda ax, s: ax.axline((0, 1), slope=s),
    "points": lambda ax, s: ax.scatter(X, s * X),
    "shaded points": lambda ax, s: ax.scatter(X, X, c=s * X),
    "bars": lambda ax, s: ax.bar(["a", "b"], [1, 2 * s]),
    "lying bars": lambda ax, s: ax.barh(["a", "b"], [1, 2 * s]),
    "histogram": lambda ax, s: ax.hist(s * X, histtype="step"),
    "band": lambda ax, s: ax.fill_between(X, X, X + s),
    "segments": lambda ax, s: ax.vlines(X, 0, s * X),
    "contours": lambda ax, s: ax.contour(X, X, s * GRID, levels=[1, 2]),
    "image": lambda ax, s: ax.figure.colorbar(ax.imshow(s * GRID)),
    "mesh": lambda ax, s: ax.pcolormesh(s * GRID),
    "circle": lambda ax, s: ax.add_patch(Circle((0, 0), s)),
    "arrow": lambda ax, s: ax.annotate("here", (s, s), (0, 0), arrowprops={}),
    "surface": lambda ax, s: ax.figure.add_subplot(projection="3d").plot_surface(
        *np.meshgrid(X, X), s * GRID
    ),
    "limit": lambda ax, s: [ax.plot(X), ax.set_ylim(top=s)],
    "low limit of a log axis": lambda ax, s: [ax.semilogx(X, X), ax.set_xlim(s / 1e4, 2)],
    "title": lambda ax, s: ax.set_title(f"{s:.1f}", loc="left"),
    "legend": lambda ax, s: ax.legend(ax.plot([]), [f"{s:.1f}"]),
    "tick labels": lambda ax, s: ax.set_xticks([0], [f"{s:.1f}"]),
}
COLOURINGS = {
    "lines": lambda ax, c: [ax.plot(X, c=c[0]), ax.plot(-X, c=c[1])],
    "points": lambda ax, c: ax.scatter(X, X, c=np.where(X > 1, *c)),
    "hollow points": lambda ax, c: ax.scatter(X, X, facecolors="none", edgecolors=c[0]),
    "shaded points": lambda ax, c: ax.scatter(X, X, c=X > 1, cmap=ListedColormap(c)),
    "bars": lambda ax, c: ax.bar(["a", "b"], [1, 2], color=c),
    "histogram": lambda ax, c: ax.hist([X, -X], histtype="step", color=c),
    "band": lambda ax, c: ax.fill_between(X, X, color=c[0], alpha=0.2),
    "segments": lambda ax, c: ax.vlines([0, 1], 0, 1, colors=c),
    "contours": lambda ax, c: ax.contour(GRID, levels=[1, 2], colors=c),
    "image": lambda ax, c: ax.imshow(GRID, cmap=ListedColormap(c)),
    "text": lambda ax, c: ax.text(0, 0, "here", color=c[0]),
    "legend": lambda ax, c: ax.legend([Circle((0, 0), color=colour) for colour in c], "ab"),
    "surface": lambda ax, c: ax.figure.add_subplot(projection="3d").plot_surface(
        *np.meshgrid(X, X), GRID, color=c[0]
    ),
}


def digest(name, setting, drawings=DRAWINGS):
    figure = Figure()
    drawings[name](figure.subplots(), setting)
    return describe_figure(figure)


@pytest.mark.parametrize("name", DRAWINGS)
def test_sees_a_tenth_and_ignores_rounding_error(name):
    usual = digest(name, 1.0)
    assert digest(name, 1.1) != usual != digest(name, 0.9)
    assert digest(name, 1 - 1e-12) == usual == digest(name, 1 + 1e-12)


@pytest.mark.parametrize("name", COLOURINGS)
def test_sees_swapped_colours(name):
    assert digest(name, ["red", "blue"], COLOURINGS) != digest(name, ["blue", "red"], COLOURINGS)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-8000, 8000), min_size=1).filter(any), st.integers(-6, 6))
def test_round_values_do_not_sit_on_a_rounding_boundary(eighths, power):
    values = np.array(eighths) / 8 * 10.0**power
    assert summarise(values * (1 - 1e-13)) == summarise(values * (1 + 1e-13))
    assert summarise(values) != summarise(1.1 * values)


def test_noise_around_zero_is_zero():
    assert summarise([-1e-16, 1e-16]) == summarise([0, 0]) == "0 0"


def test_order_counts_and_gaps_are_passed_over():
    assert summarise(X) != summarise(X[::-1])
    assert summarise([1, np.nan, np.inf, 2]) == "1 2"
