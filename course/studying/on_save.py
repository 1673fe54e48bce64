"""Make a slider's picture and a quiz's score outlast their kernel, as JupyterLab saves.

A widget dies with its kernel, and JupyterLab then shows "model not found" in place of the picture
that was saved with it. That picture is the first one, too: to replace an output would rebuild the
slider in the middle of a drag. So JupyterLab is set to send the widgets' state with each save, and
the present picture is taken from there. The server imports this module, so it loads nothing heavy.
"""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"

# By widget. Once a kernel has stopped, the page still shows its pictures but no longer sends them.
_last_pictures: dict[str, str] = {}


def before_saving(model: dict[str, Any], path: str, contents_manager: Any) -> None:
    """Jupyter's `pre_save_hook`."""
    if model.get("type") == "notebook" and (notebook := model.get("content")):
        keep_pictures(notebook)
        _keep_quiz_score(notebook, Path(contents_manager.root_dir, path.lstrip("/")))


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Put each slider's present picture in its place. The open page keeps its live sliders."""
    widgets = notebook.get("metadata", {}).pop("widgets", {}).get(STATE, {}).get("state", {})
    for data in (output.get("data", {}) for output in _outputs(notebook)):
        if VIEW in data and "image/png" in data:
            box = data[VIEW]["model_id"]
            _last_pictures.update((box, picture) for picture in _pictures_in(box, widgets))
            data["image/png"] = _last_pictures.get(box, data["image/png"])
    drop_widget_views(notebook)


def drop_widget_views(notebook: dict[str, Any]) -> None:
    """Take the widget out of each output that also holds a picture, and out of a quiz."""
    for output in _outputs(notebook):
        if "image/png" in (data := output.get("data", {})) or "quiz" in output.get("metadata", {}):
            data.pop(VIEW, None)


def _pictures_in(box: str, widgets: dict[str, Any]) -> Iterator[str]:
    for child in widgets.get(box, {}).get("state", {}).get("children", []):
        widget = widgets.get(child.removeprefix("IPY_MODEL_"), {})
        if widget.get("model_name") == "ImageModel":
            yield from (buffer["data"] for buffer in widget.get("buffers", []))


def _keep_quiz_score(notebook: dict[str, Any], file: Path) -> None:
    """Running a quiz's cell again, as Run All does, would otherwise erase the last score."""
    if (notes := _quiz_notes(notebook)) and not any(note["quiz"] for note in notes):
        with contextlib.suppress(Exception):  # whatever the file holds, the save must go on
            scores = [note["quiz"] for note in _quiz_notes(json.loads(file.read_bytes()))]
            notes[0]["quiz"] = [*filter(None, scores)][-1]


def _quiz_notes(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    return [each["metadata"] for each in _outputs(notebook) if "quiz" in each.get("metadata", {})]


def _outputs(notebook: dict[str, Any]) -> Iterator[dict[str, Any]]:
    return (output for cell in notebook.get("cells", []) for output in cell.get("outputs", []))
