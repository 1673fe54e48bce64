"""Tell whether a notebook must run again, from a fingerprint of all that went into its last run."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from course.authoring.translation.sources import NOTEBOOKS, original_of
from course.files import fingerprint, write_whole
from course.notebooks import short_name
from helpers.language import translations_folder
from helpers.paths import HOME, PACKAGE

LAST_RUNS = NOTEBOOKS / ".refreshed.json"
_NOT_IN_A_NOTEBOOK = ("course.po", "slides.po")
_IMPORT = re.compile(
    r"^\s*(?:from (helpers[\w.]*) import (\([^)]*\)|.*)|import (helpers[\w.]*))", re.M
)


def reuse_outputs(path: Path, wanted: Any, stored: Any) -> bool:
    """Give `wanted` the outputs `stored` at `path`, if its code would give those as things are."""
    is_same_code = [c.source for c in _code(wanted)] == [c.source for c in _code(stored)]
    if not is_same_code or _last_runs().get(_name(path)) != _inputs(path, stored):
        return False
    for cell, run in zip(_code(wanted), _code(stored), strict=True):
        cell.outputs, cell.execution_count = run.outputs, run.execution_count
    return True


def note_run(path: Path, notebook: Any) -> None:
    """Remember what one of the course's notebooks was made from."""
    if name := _name(path):
        text = json.dumps(_last_runs() | {name: _inputs(path, notebook)}, indent=1, sort_keys=True)
        write_whole(LAST_RUNS, f"{text}\n".encode())


def _name(path: Path) -> str:
    path = path.resolve()
    return path.relative_to(NOTEBOOKS).as_posix() if path.is_relative_to(NOTEBOOKS) else ""


def _last_runs() -> dict[str, str]:
    try:
        return json.loads(LAST_RUNS.read_bytes())
    except (FileNotFoundError, ValueError):  # then everything runs, which is only slower
        return {}


def _code(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _inputs(path: Path, notebook: Any) -> str:
    """Fingerprint the code with its outputs, and the files that it uses."""
    files = files_used(path, "\n".join(cell.source for cell in _code(notebook)))
    cells = [(cell.source, cell.execution_count, cell.outputs) for cell in _code(notebook)]
    return fingerprint(json.dumps([cells, files], sort_keys=True).encode())


def files_used(path: Path, code: str) -> list[str]:
    """Fingerprint the helpers, data, exercises and messages that a notebook's `code` may use."""
    short = short_name(path)
    own = f"lesson{short}" if short.isdecimal() else short
    files = list(NOTEBOOKS.glob(f"exercises/{own}.py"))
    waiting = [code, *(file.read_text("utf-8") for file in files)]
    for source in waiting:
        for module in _imported(source) - set(files):
            files.append(module)
            waiting.append(module.read_text("utf-8"))
    if PACKAGE / "datasets.py" in files:
        files += [
            file for file in HOME.glob("data/**/*.*") if file.suffix not in (".md", ".py", ".pyc")
        ]
    translations = translations_folder(original_of(path)[1])
    files += [*translations.glob("messages/*.po"), *translations.glob(f"exercises/{own}.po")]
    return sorted(_of_file(file) for file in files if file.name not in _NOT_IN_A_NOTEBOOK)


def _imported(source: str) -> set[Path]:
    """Return the helpers and the exercises' shared files that `source` may import."""
    shared = NOTEBOOKS.glob("exercises/_*.py")
    files = {path for path in shared if f"from {path.stem} import" in source}
    for package, names, module in _IMPORT.findall(source):
        parts = (package or module).split(".")
        places = [PACKAGE.parent.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
        for place in places + [places[-1] / name for name in re.findall(r"\w+", names)]:
            files |= {place.with_suffix(".py"), place / "__init__.py"}
    return set(filter(Path.is_file, files))


@cache
def _of_file(path: Path) -> str:
    return fingerprint(path.read_bytes())
