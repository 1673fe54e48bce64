"""`course start`: give the student a folder of their own, and open JupyterLab in it."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from course.colab import set_up_code, with_set_up
from course.errors import CourseError
from course.files import write_whole
from course.studying import progress
from course.studying.copies import update_copies
from course.studying.folder import (
    FOLDERS,
    LANGUAGE_FILE,
    folder_language,
    last_saved,
    original_notebooks,
    saved_notebooks,
    student_folder,
)
from helpers.language import LANGUAGES, ORIGINAL, current_language, edition_folder, speaking, tr
from helpers.paths import PACKAGE, course_folder

FIRST_LESSON = "00_start_here.ipynb"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    progress.add_arguments(parser)
    parser.add_argument(
        "--lang",
        choices=LANGUAGES,
        help=", ".join(f"{code}: {each.name}" for code, each in LANGUAGES.items())
        + f". A folder remembers it (default: {ORIGINAL})",
    )
    parser.add_argument("--no-lab", action="store_true", help="copy only; do not open JupyterLab")
    parser.add_argument(
        "--colab",
        metavar="SOURCE",
        help="write copies for Colab or Kaggle, whose first cell installs the course from SOURCE: "
        "a git URL or a wheel",
    )


def run(arguments: argparse.Namespace) -> int:
    folder = student_folder(arguments.folder)
    with speaking(arguments.lang or folder_language(folder)):
        return _start(folder, arguments)


def _start(folder: Path, arguments: argparse.Namespace) -> int:
    if folder.exists() and not folder.is_dir():
        raise CourseError(tr("{folder} is a file. Name a folder for the course.", folder=folder))
    if folder.is_relative_to(course_folder("notebooks")) or folder.is_relative_to(PACKAGE):
        raise CourseError(
            tr("{folder} holds the course's originals. Name a folder of your own.", folder=folder)
        )

    added, language = 0, current_language()
    files, is_switch = _course_files(arguments.colab), language != folder_language(folder)
    for news in update_copies(files, folder, language if is_switch else None):
        if news:
            print(news)
        else:
            added += 1
    if is_switch:
        write_whole(folder / LANGUAGE_FILE, f"{language}\n".encode())
    print(tr("Your course is in {folder} ({added} files added).", folder=folder, added=added))
    for stray in _shadows(folder):
        print(
            tr(
                "{stray} hides the course's `helpers` package, so lessons will fail. Rename it.",
                stray=stray,
            )
        )
    if arguments.colab:
        print(
            tr(
                "Upload a notebook to Colab or Kaggle. It must be able to read {colab}.",
                colab=arguments.colab,
            )
        )
        return 0
    saved = saved_notebooks(folder)
    print(progress.report(saved))
    return 0 if arguments.no_lab else _open_lab(folder, last_saved(saved) or FIRST_LESSON)


def _course_files(colab_source: str | None) -> dict[str, bytes]:
    """Map each name in the student's folder to its content."""
    docs = edition_folder("docs", current_language())
    files = {name: path.read_bytes() for name, path in original_notebooks().items()}
    if colab_source is not None:
        code = set_up_code(colab_source)
        files = {name: with_set_up(content, code) for name, content in files.items()}
    return files | {"glossary.md": (docs / "glossary.md").read_bytes()}


def _shadows(folder: Path) -> list[Path]:
    """Find what Python would import in place of `helpers`: it looks beside the notebook first."""
    candidates = [
        folder / place / name for place in FOLDERS for name in ("helpers.py", "helpers/__init__.py")
    ]
    return [path for path in candidates if path.is_file() and path.parent != PACKAGE]


def lab_command(folder: Path, notebook: str) -> list[str]:
    """Return the command that opens JupyterLab on a notebook."""
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    return [*command, f"--LabApp.default_url=/lab/tree/{quote(os.fsencode(notebook))}"]


def _open_lab(folder: Path, notebook: str) -> int:
    news = tr("Opening {name} in JupyterLab. To stop it, press Ctrl-C twice here.", name=notebook)
    print(news, flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        return _serve(lab_command(folder, notebook), _settings(Path(scratch)))


def _settings(scratch: Path) -> str:
    """Return Jupyter's folders of settings, after writing one for the language of its menus."""
    if (language := current_language()) != ORIGINAL:
        menus = {"@jupyterlab/translation-extension:plugin": {"locale": LANGUAGES[language].locale}}
        overrides = scratch / "labconfig/default_setting_overrides.json"
        write_whole(overrides, json.dumps(menus).encode())
    # These open the glossary as a page, fetch no news, save a slider as its picture, and keep
    # Jupyter's log from pushing the student's progress off the screen.
    ours = Path(__file__).with_name("jupyter")
    return os.pathsep.join(
        filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(scratch), str(ours)])
    )


def _serve(command: list[str], settings: str) -> int:
    environment = os.environ | {"JUPYTER_CONFIG_PATH": settings}
    with subprocess.Popen(command, env=environment) as lab:
        # Ctrl-C reaches Jupyter too, which asks before it stops. Leave the answer to it.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        return lab.wait()
