"""Save a slider as its picture.

A widget dies with its kernel, and JupyterLab then shows "model not found" in place of the picture
that was saved with it. The server imports this module, so it loads nothing heavy.
"""

from typing import Any


def drop_widget_views(notebook: dict[str, Any]) -> None:
    """Take the widget out of each output that also holds a picture."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if "image/png" in (data := output.get("data", {})):
                data.pop("application/vnd.jupyter.widget-view+json", None)


def before_saving(model: dict[str, Any], **_: object) -> None:
    """Jupyter's `pre_save_hook`. The page that is open keeps its live sliders."""
    if model.get("type") == "notebook" and model.get("content"):
        drop_widget_views(model["content"])
