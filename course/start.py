"""`course start`: give the student a folder of their own, and open JupyterLab in it."""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

from course.copies import update_copies
from course.errors import CourseError
from helpers.paths import PACKAGE, course_folder

FIRST_LESSON = "00_start_here.ipynb"
FOLDERS = (".", "labs", "homework")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("my-course"),
        metavar="DIR",
        help="where your copies live (default: my-course)",
    )
    parser.add_argument("--no-lab", action="store_true", help="copy only; do not open JupyterLab")


def run(arguments: argparse.Namespace) -> int:
    folder = arguments.folder.expanduser().resolve()
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the course.")
    if folder.is_relative_to(course_folder("notebooks")) or folder.is_relative_to(PACKAGE):
        raise CourseError(f"{folder} holds the course's originals. Name a folder of your own.")

    added, corrected = update_copies(_course_files(), folder)
    print(f"Your course is in {folder} ({len(added)} files added).")
    for yours, newer in corrected:
        print(f"The course has a newer {yours}. Yours is untouched; the new one is {newer}.")
    for stray in _shadows(folder):
        print(f"{stray} hides the course's `helpers` package, so lessons will fail. Rename it.")
    return 0 if arguments.no_lab else _open_lab(folder)


def _course_files() -> dict[str, Path]:
    """Map each name in the student's folder to its original."""
    notebooks = course_folder("notebooks")
    originals = [path for name in FOLDERS for path in sorted((notebooks / name).glob("*.ipynb"))]
    files = {path.relative_to(notebooks).as_posix(): path for path in originals}
    return files | {"glossary.md": course_folder("docs") / "glossary.md"}


def _shadows(folder: Path) -> list[Path]:
    """Find what Python would import in place of `helpers`: it looks beside the notebook first."""
    candidates = [
        folder / place / name for place in FOLDERS for name in ("helpers.py", "helpers/__init__.py")
    ]
    return [path for path in candidates if path.is_file() and path.parent != PACKAGE]


def lab_command(folder: Path) -> list[str]:
    """Return the command that opens JupyterLab on the first lesson."""
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    return [*command, f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]


def _open_lab(folder: Path) -> int:
    print("Opening JupyterLab. To stop it, press Ctrl-C twice here.", flush=True)
    # These defaults open the glossary as a page, and keep JupyterLab from fetching news.
    settings = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).with_name("jupyter"))]
    environment = os.environ | {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, settings))}
    with subprocess.Popen(lab_command(folder), env=environment) as lab:
        # Ctrl-C reaches Jupyter too, which asks before it stops. Leave the answer to it.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        return lab.wait()
