"""Prepare what student code may import: `helpers` and the data, but no exercise."""

import compileall
import os
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from course.files import write_whole
from course.teaching.grading.inside import LIBRARIES
from helpers.paths import PACKAGE, course_folder

_INSIDE = Path(__file__).with_name("inside")
_INSIDE_AS = "course/teaching/grading/inside"
_NOT_OWN = (".", "__pycache__")


def build_stage(scratch: Path, private: list[Path]) -> Path:
    """Return a new folder with the packages that the runner and the notebooks need."""
    stage, private = scratch / "stage", [path.resolve() for path in private]
    folders = {PACKAGE: "helpers", course_folder("data"): "data", _INSIDE: _INSIDE_AS}
    for source, target in folders.items():
        secrets = [each for each in private if each.is_relative_to(source)]
        for path in own_files(source):
            if not any(map(path.resolve().is_relative_to, secrets)):
                write_whole(stage / target / path.relative_to(source), path.read_bytes())
    (stage / "course" / "__init__.py").touch()
    compileall.compile_dir(stage, quiet=2)
    _compile_libraries()
    return stage


def own_files(folder: Path) -> list[Path]:
    """Return the files in and below one of the course's folders, but for hidden ones and caches."""
    inside = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [folder / path for path in inside if not any(p.startswith(_NOT_OWN) for p in path.parts)]


def _compile_libraries() -> None:
    """Import once, outside the sandbox, the common libraries that have no bytecode yet.

    uv installs none, and a read-only sandbox would compile them again at every start.
    """
    if missing := [name for name in LIBRARIES if not _has_bytecode(name)]:
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-P", "-c", f"import {', '.join(missing)}"]
        subprocess.run(command, env=environment, capture_output=True, check=False)


def _has_bytecode(module: str) -> bool:
    package = PathFinder.find_spec(module.partition(".")[0])
    spec = package and PathFinder.find_spec(module, package.submodule_search_locations)
    return bool(spec and spec.cached and Path(spec.cached).exists())
