"""The inspection that every notebook's figures get after its last cell."""

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

from course.authoring.figures import slider_faults, text_faults
from helpers.plots import use_course_style
from helpers.plots.sliders import Explorer

NAMES = [f"a rather long name {number}" for number in range(8)]


@pytest.fixture(autouse=True)
def course_style():
    with mpl.rc_context():
        use_course_style()
        yield


def faults(draw, **options):
    figure = Figure()
    draw(figure.add_subplot(**options))
    return text_faults(figure)


def test_overlapping_texts_are_named():
    found = faults(lambda ax: [ax.text(0.5, 0.5, "one"), ax.annotate("two", (0.51, 0.51))])
    assert found == ["'one' overlaps 'two'"]


def test_a_title_wider_than_the_figure_is_named():
    assert faults(lambda ax: ax.set_title(40 * "long ")) == [f"{40 * 'long '!r} leaves the canvas"]


def test_crowded_tick_labels_overlap_until_they_are_slanted():
    assert faults(lambda ax: ax.set_xticks(range(8), NAMES))
    assert not faults(lambda ax: ax.set_xticks(range(8), NAMES, rotation=30, ha="right"))


def test_an_arrow_may_pass_another_text():
    arrow = {"xytext": (0.1, 0.1), "arrowprops": {}}
    assert not faults(lambda ax: [ax.annotate("a", (0.9, 0.9), **arrow), ax.text(0.4, 0.6, "b")])


def test_labels_in_three_dimensions_are_seen_where_they_are_drawn():
    def draw(ax):
        return [ax.text(0, 0, 0, "low"), ax.text(0, 0, 0.5, "high"), ax.text(0, 0, 0.5, "too")]

    assert faults(lambda ax: [draw(ax), ax.set_axis_off()], projection="3d") == [
        "'high' overlaps 'too'"
    ]


def test_a_title_keeps_clear_of_the_factor_above_an_axis():
    assert not faults(lambda ax: [ax.plot([0, 3e7]), ax.set_title("Squared prices")])


def test_a_slider_is_seen_with_the_layout_of_its_first_picture():
    def draw(figure, letters=1):
        figure.subplots().set_yticks([0], [letters * "m"])

    assert list(slider_faults(Explorer(draw, {"letters": [1, 9]}))) == [
        "at letters=9: 'mmmmmmmmm' leaves the canvas"
    ]


def test_a_slider_that_does_nothing_is_named():
    idle = Explorer(lambda figure, k: figure.subplots(), {"k": [1, 2]})
    assert list(slider_faults(idle)) == ["draws the same at every end"]
