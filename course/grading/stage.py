"""Prepare what student code may import: a copy of `helpers` without the references."""

import compileall
import os
import shutil
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from helpers.paths import PACKAGE, course_folder

_GRADING = Path("course", "grading")
_COMMON_IMPORTS = (
    "numpy.random",
    "pandas.core",
    "scipy.stats",
    "sklearn.linear_model",
    "sklearn.metrics",
    "sklearn.pipeline",
    "matplotlib.pyplot",
    "IPython.core",
)


def build_stage(stage: Path, private: list[Path]) -> None:
    """Fill `stage` with a `helpers` package that holds the data, the ideas and the runner."""
    package = stage / "helpers"
    copies = {
        module: module
        for path in PACKAGE.rglob("*.py")
        if (module := path.relative_to(PACKAGE)).parts[0] not in ("course", "homework", "notebooks")
        and not any(path.is_relative_to(own) for own in private if own.is_relative_to(PACKAGE))
    }
    for name in ("runner.py", "program.py", "statements.py"):
        copies[_GRADING / name] = _GRADING / name
    copies[Path("homework", "outcomes.py")] = Path("homework", "outcomes.py")
    copies[Path("homework", "__init__.py")] = _GRADING / "stand_in.py"
    for target, source in copies.items():
        (package / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PACKAGE / source, package / target)
    compileall.compile_dir(package, quiet=2)
    shutil.copytree(
        course_folder("data"),
        package / "data",
        ignore=lambda folder, names: [name for name in names if Path(folder, name) in private],
        dirs_exist_ok=True,
    )


def compile_libraries() -> None:
    """Import once, outside the sandbox, the common libraries that have no bytecode yet.

    uv installs none, and a read-only sandbox would compile them again for every submission.
    """
    if missing := [name for name in _COMMON_IMPORTS if not _has_bytecode(name)]:
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-P", "-c", f"import {', '.join(missing)}"]
        subprocess.run(command, env=environment, capture_output=True, check=False)


def _has_bytecode(module: str) -> bool:
    package = PathFinder.find_spec(module.partition(".")[0])
    spec = package and PathFinder.find_spec(module, package.submodule_search_locations)
    return bool(spec and spec.cached and Path(spec.cached).exists())
