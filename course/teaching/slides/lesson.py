"""A lesson as a deck sees it: cells named by a piece of their text, and one kept run."""

import pickle
import shutil
import sys
import tempfile
import time
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
from filelock import FileLock
from platformdirs import user_cache_path

from course.authoring import figures
from course.authoring.changes import files_used
from course.errors import CourseError
from course.files import fingerprint
from course.running import run_cells
from helpers.language import ORIGINAL, edition_folder

#: Another clone or install may still be using an outdated run, so it stays this long.
SECONDS_KEPT = 7 * 24 * 3600
_DRAWING_CODE = [
    Path(figures.__file__),
    *map(Path(__file__).with_name, ("pictures.py", "sliders.py")),
]
_LIBRARIES = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "cloudpickle")


class Lesson:
    """One edition of a lesson. A cell is found in the English, and has that place in any."""

    def __init__(self, number: str, language: str = ORIGINAL) -> None:
        self.number, self.language = number, language
        paths = list(edition_folder("notebooks", ORIGINAL).glob(f"{number}_*.ipynb"))
        if not paths:
            raise CourseError(f"There is no lesson {number}.")
        self.path = edition_folder("notebooks", language) / paths[0].name
        self.english, self.cells = (nbformat.read(path, 4).cells for path in (paths[0], self.path))

    def places(self, kind: str) -> list[int]:
        """Return the cells that have a "figure", "slider" or "output"."""
        return [place for place, cell in enumerate(self.english) if kind in _kinds(cell)]

    def find(self, kind: str, piece: str) -> int:
        """Return the one cell of a kind whose source contains `piece`."""
        found = [p for p in self.places(kind) if piece in " ".join(self.english[p].source.split())]
        if len(found) != 1:
            raise CourseError(
                f"{len(found)} of the {kind} cells in lesson {self.number} contain {piece!r}. "
                "Quote a piece of the English source that exactly one has."
            )
        return found[0]

    def drawing(self, place: int) -> Any:
        """Return a fresh copy of a cell's figure, or its slider's function and controls."""
        with FileLock(self.folder / "lock"):
            if not (self.folder / "complete").exists():
                self._run()
        return pickle.loads((self.folder / f"{place}.pickle").read_bytes())

    @cached_property
    def folder(self) -> Path:
        """Where its run and its pictures are kept, named after all that they are made from."""
        cells = [f"# {place}\n{cell.source}" for place, cell in self._to_run().items()]
        code = "\n".join(cells + [path.read_text("utf-8") for path in _DRAWING_CODE])
        made_from = [code, sys.version, *map(version, _LIBRARIES), *files_used(self.path, code)]
        name = f"{self.number}-{self.language}-{fingerprint(repr(made_from).encode())}"
        folder = user_cache_path("judging-models") / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _to_run(self) -> dict[int, Any]:
        last = max(self.places("figure") + self.places("slider"), default=0)
        return {
            p: cell for p, cell in enumerate(self.cells[: last + 1]) if cell.cell_type == "code"
        }

    def _run(self) -> None:
        notebook, drawn = nbformat.v4.new_notebook(), self.places("figure") + self.places("slider")
        for place, cell in self._to_run().items():
            notebook.cells.append(nbformat.v4.new_code_cell(cell.source))
            if place in drawn:
                saving = figures.SAVE.format(str(self.folder / f"{place}.pickle"))
                notebook.cells.append(nbformat.v4.new_code_cell(saving))
        with tempfile.TemporaryDirectory() as scratch:  # a lesson may save files
            run_cells(notebook, Path(scratch), first=[figures.WATCH])
        (self.folder / "complete").touch()
        for outdated in self.folder.parent.glob(f"{self.number}-{self.language}-*"):
            if time.time() - outdated.stat().st_mtime > SECONDS_KEPT:
                shutil.rmtree(outdated, ignore_errors=True)


def _kinds(cell: Any) -> set[str]:
    if "quiz(" in cell.source:  # its output is a random question
        return set()
    has_picture = ["image/png" in each.get("data", {}) for each in cell.get("outputs", [])]
    drawn = "slider" if "explore(" in cell.source else "figure"
    return {drawn if is_picture else "output" for is_picture in has_picture}
