"""Prepare what student code may import: `helpers` and the data, but no exercise."""

import compileall
import os
import shutil
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from helpers.paths import PACKAGE, course_folder

_INSIDE = Path(__file__).with_name("inside")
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

    def left_out(folder: str, names: list[str]) -> list[str]:
        never = ("notebooks", "docs", "__pycache__")  # a wheel has the first two inside `helpers`
        return [name for name in names if name in never or Path(folder, name).resolve() in private]

    copies = {
        PACKAGE: "helpers",
        course_folder("data"): "helpers/data",
        _INSIDE: "course/grading/inside",
    }
    for source, target in copies.items():
        shutil.copytree(source, stage / target, ignore=left_out, dirs_exist_ok=True)
    (stage / "course" / "__init__.py").touch()
    compileall.compile_dir(stage, quiet=2)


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
