"""`course progress`: show what a student has done, and what to do next."""

import argparse
import re
from pathlib import Path

from course.errors import CourseError
from course.notebooks import NeedsReview, Notebook, read_notebook, short_name
from course.studying.copies import HANDED_OUT
from course.studying.folder import (
    Saved,
    folder_language,
    last_saved,
    original_notebooks,
    saved_notebooks,
    student_folder,
)
from course.studying.work import read_work
from helpers.language import WIDE, speaking, tr, wrap
from helpers.verdict_lines import WIDTH

LESSON_LINK = re.compile(r"\]\((?:\.\./)?(\d\d)_\w+\.ipynb")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="where your copies live (default: the course that you are in, or else my-course)",
    )


def run(arguments: argparse.Namespace) -> int:
    folder = student_folder(arguments.folder)
    if not (folder / HANDED_OUT).is_file():
        raise CourseError(f"{folder} holds no course. Name your folder, or run `course start`.")
    with speaking(folder_language(folder)):
        print(report(saved_notebooks(folder)))
    return 0


def report(saved: Saved) -> str:
    """Return a row for each notebook that is begun, the names of the rest, and the next step."""
    originals = original_notebooks()
    rows, not_begun, steps = [], [], {}
    for name in sorted(originals, key=lambda name: _follows(originals[name])):
        copies = (copy for other, copy in saved.items() if _is_copy(other, name))
        if readable := [copy for copy in copies if isinstance(copy, Notebook)]:
            figures, steps[name] = read_work(name, readable)
            rows.append([short_name(Path(name)), *figures, steps[name] or tr("nothing")])
        elif name not in saved:
            steps[name] = tr("begin")
            not_begun.append(short_name(Path(name)))

    lines = []
    if rows:
        lines += _table([["", tr("Code right"), tr("Written"), tr("Quiz"), tr("To do")], *rows])
    if rows and not_begun:
        lines.append(wrap(tr("Not begun: {names}", names=" ".join(not_begun)), WIDTH))
    lines += [
        tr(
            "{name} is damaged: {cause}. Rename it, and `course start` gives you a fresh copy.",
            name=name,
            cause=tr(cause.args[0]),
        )
        for name, cause in saved.items()
        if isinstance(cause, NeedsReview) and name in originals
    ]
    ours = {name: saved[name] for name in saved if any(_is_copy(name, each) for each in steps)}
    return "\n".join([*lines, _what_next(steps, last_saved(ours) or "")])


def _follows(path: Path) -> str:
    """Put each assignment after the last lesson that its opening names, or else at the end."""
    if path.name[0].isdigit():
        return path.name[:2]
    opening = read_notebook(path, path.name).cells[0].source
    return max(LESSON_LINK.findall(opening), default=path.name)


def _is_copy(name: str, original: str) -> bool:
    """A copy's name begins as its original's does, like those that a correction brings."""
    return Path(name).name.startswith(Path(original).stem)


def _what_next(steps: dict[str, str], last: str) -> str:
    """Go on from the notebook that was saved last, and only then back to what was skipped."""
    names = list(steps)
    place = next((place for place, name in enumerate(names) if _is_copy(last, name)), 0)
    for name in names[place:] + names[:place]:
        if steps[name]:
            copy = last if _is_copy(last, name) else name
            return tr("Next: open {name} and {step}.", name=copy, step=steps[name])
    return tr("Nothing is left to do.")


def _table(rows: list[list[str]]) -> list[str]:
    def width(text: str) -> int:
        return len(re.sub(f"[{WIDE}]", "..", text))

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = (
        (text + " " * (room - width(text)) for text, room in zip(row, widths, strict=True))
        for row in rows
    )
    return ["   ".join(row).rstrip() for row in padded]
