import json
from io import BytesIO
from types import SimpleNamespace

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from course.studying.on_save import STATE, before_saving, keep_pictures
from helpers.plots import use_course_style
from helpers.plots.sliders import WIDGET_VIEW, Explorer


def draw(figure, power=2, name="curve"):
    left, right = figure.subplots(1, 2)
    left.plot(np.linspace(0, 1) ** (6 // power))
    right.set_aspect("equal")
    figure.suptitle(name)


def pixels(explorer):
    return np.asarray(Image.open(BytesIO(explorer.picture.value)))


@pytest.fixture(autouse=True)
def course_style():
    with mpl.rc_context():
        use_course_style()
        yield


def test_a_slider_starts_nearest_to_the_default():
    assert Explorer(draw, {"power": np.geomspace(0.1, 10, 5)}).controls["power"].value == 1
    assert Explorer(draw, {"name": ["line", "curve"]}).controls["name"].value == "curve"
    assert Explorer(draw, {"name": ["line", "dots"]}).controls["name"].value == "line"


def test_moving_redraws_and_moving_back_restores_the_first_picture():
    explorer = Explorer(draw, {"power": range(1, 4)})
    first = pixels(explorer)
    explorer.controls["power"].value = 3
    assert not np.array_equal(pixels(explorer), first)
    explorer.controls["power"].value = 2
    assert np.array_equal(pixels(explorer), first)


def test_a_failed_drawing_replaces_the_picture_with_its_cause():
    explorer = Explorer(draw, {"power": range(4)})
    explorer.controls["power"].value = 0
    assert "ZeroDivisionError" in explorer.problem.value
    assert explorer.picture.layout.display == "none"
    explorer.controls["power"].value = 1
    assert (explorer.problem.layout.display, explorer.picture.layout.display) == ("none", None)


def test_one_bundle_serves_jupyter_readers_and_nbval_without_pyplot():
    before = plt.get_fignums()
    bundle = Explorer(draw, {"name": "typed text"})._repr_mimebundle_()
    assert set(bundle) == {WIDGET_VIEW, "image/png", "text/plain"}
    assert bundle["text/plain"].startswith("Figure: typed text")
    assert plt.get_fignums() == before


def test_a_picture_is_drawn_once_until_another_cell_runs(monkeypatch):
    shell, drawn = SimpleNamespace(execution_count=1), []
    monkeypatch.setattr("helpers.plots.sliders.get_ipython", lambda: shell)
    slider = Explorer(lambda figure, k: drawn.append(k), {"k": range(9)}).controls["k"]
    for value in (2, 5, 2, 5):
        slider.value = value
    shell.execution_count += 1
    slider.value = 2
    assert drawn == [0, 2, 5, 2]


def test_a_single_step_prepares_the_next_and_shows_its_own_picture():
    drawn = []

    def draw_level(figure, k, fixed):
        drawn.append((k, fixed))
        figure.suptitle(k)

    stepped, jumped = (Explorer(draw_level, {"k": list("abcd"), "fixed": [7]}) for _ in "12")
    drawn.clear()
    stepped.controls["k"].value = "b"
    assert drawn == [("b", 7), ("c", 7)]
    stepped.controls["k"].value = jumped.controls["k"].value = "c"
    assert np.array_equal(pixels(stepped), pixels(jumped))


def test_an_empty_slider_is_named():
    with pytest.raises(ValueError, match="'power' has no values"):
        Explorer(draw, {"power": []})


def saved_outputs(widgets):
    """Save a slider, a quiz and a student's own widget, as JupyterLab sends them."""
    outputs = [
        {"data": {WIDGET_VIEW: {"model_id": "box"}, "image/png": "first"}},
        {"data": {WIDGET_VIEW: {"model_id": "quiz"}}, "metadata": {"quiz": {}}},
        {"data": {WIDGET_VIEW: {"model_id": "own"}}},
    ]
    notebook = {"cells": [{"outputs": outputs}], "metadata": {"widgets": {STATE: widgets}}}
    keep_pictures(notebook)
    assert notebook["metadata"] == {}
    return [output["data"] for output in outputs]


def test_a_save_keeps_the_picture_shown_even_after_the_kernel_stops():
    state = {
        "box": {"state": {"children": ["IPY_MODEL_slider", "IPY_MODEL_picture"]}},
        "picture": {"model_name": "ImageModel", "buffers": [{"data": "moved"}]},
    }
    assert saved_outputs({}) == [{"image/png": "first"}, {}, {WIDGET_VIEW: {"model_id": "own"}}]
    assert saved_outputs({"state": state})[0] == {"image/png": "moved"}
    assert saved_outputs({"state": {}})[0] == {"image/png": "moved"}


def test_a_save_after_run_all_keeps_the_last_quiz_score(tmp_path):
    def with_score(score):
        return {"cells": [{"outputs": [{"data": {}, "metadata": {"quiz": score}}]}]}

    (tmp_path / "a.ipynb").write_text(json.dumps(scored := with_score({"right": 7})), "utf-8")
    model = {"type": "notebook", "content": with_score({})}
    before_saving(model, "/a.ipynb", SimpleNamespace(root_dir=tmp_path))
    assert model["content"] == scored
