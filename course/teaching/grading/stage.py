"""Prepare what student code may import: `helpers` and the data, but no exercise."""

import compileall
import os
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from course.files import write_whole
from helpers.paths import PACKAGE, course_folder

_INSIDE = Path(__file__).with_name("inside")
_INSIDE_AS = "course/teaching/grading/inside"
_COMMON_IMPORTS = (
    "numpy.random",
    "pandas.core",
    "scipy.stats",
    "sklearn.compose",
    "sklearn.datasets",
    "sklearn.linear_model",
    "sklearn.pipeline",
    "matplotlib.pyplot",
    "IPython.core",
    "ipywidgets.widgets",
)


def build_stage(stage: Path, private: list[Path]) -> None:
    """Fill `stage` with the packages that the runner and the notebooks need."""
    folders = {PACKAGE: "helpers", course_folder("data"): "data", _INSIDE: _INSIDE_AS}
    for source, target in folders.items():
        for path in own_files(source):
            if not any(
                path.resolve().is_relative_to(each)
                for each in private
                if each.is_relative_to(source)
            ):
                write_whole(stage / target / path.relative_to(source), path.read_bytes())
    (stage / "course" / "__init__.py").touch()
    compileall.compile_dir(stage, quiet=2)


def own_files(folder: Path) -> list[Path]:
    """Return the files in and below one of the course's folders, but for hidden ones and caches."""
    return [
        path
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
    ]


def compile_libraries() -> None:
    """Import once, outside the sandbox, the common libraries that have no bytecode yet.

    uv installs none, and a read-only sandbox would compile them again at every start.
    """
    if missing := [name for name in _COMMON_IMPORTS if not _has_bytecode(name)]:
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-P", "-c", f"import {', '.join(missing)}"]
        subprocess.run(command, env=environment, capture_output=True, check=False)


def _has_bytecode(module: str) -> bool:
    package = PathFinder.find_spec(module.partition(".")[0])
    spec = package and PathFinder.find_spec(module, package.submodule_search_locations)
    return bool(spec and spec.cached and Path(spec.cached).exists())
