"""`course translate`: bring the .po files up to date with the English, and list what is left."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from course.authoring.translation.faults import clashes, code_faults, entry_faults
from course.authoring.translation.po_files import Entry, translated, updated_entries, write_entries
from course.authoring.translation.sources import NOTEBOOKS, Key, Source, all_sources
from course.errors import CourseError
from course.files import write_whole
from helpers.language import TRANSLATIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="the start of a .po file's name, such as 08, lab4 or pages/ (default: all of them)",
    )


def run(arguments: argparse.Namespace) -> int:
    left = list_tasks(update_translations(arguments.names))
    print(f"{left} to do." if left else "Nothing to translate. `course refresh` stores notebooks.")
    return 1 if left else 0


def update_translations(names: Sequence[str] = ()) -> dict[Path, list[str]]:
    """Update the .po files whose names begin with `names`, or all. Return what each still needs."""
    if not (NOTEBOOKS / "solutions").is_dir():  # an installed wheel has no masters
        raise CourseError("This is for authors of the course: run it in a clone.")
    sources = [source for language in TRANSLATIONS for source in all_sources(language)]
    for name in names:
        if not any(f"/{name}" in f"/{source.name}" for source in sources):
            raise CourseError(f"No .po file's name begins with {name!r}.")
    left = {}
    for source in sources:
        if any(f"/{name}" in f"/{source.name}" for name in names or [""]):
            write_entries(source, entries := updated_entries(source))
            if source.target:
                write_whole(source.target, translated(source).encode())
            if tasks := to_do(source, entries):
                left[source.po_file] = tasks
    return left


def list_tasks(untranslated: dict[Path, list[str]]) -> int:
    """Print what is left to translate, and return how much that is."""
    for file, tasks in untranslated.items():
        print(f"To translate, in {file}", *tasks, sep="\n  ")
    return sum(map(len, untranslated.values()))


def to_do(source: Source, entries: dict[Key, Entry]) -> list[str]:
    """Return one line for each text that is new, changed or wrongly translated."""
    tasks = []
    for key, entry in entries.items():
        opening = repr(key[1] if len(key[1]) < 60 else key[1][:57] + "...")
        if entry.is_done:
            tasks += [f"{opening}: {fault}" for fault in entry_faults(source, key, entry.text)]
        else:
            tasks.append(f"{opening}: {'the English changed' if entry.fuzzy else 'new'}")
    tasks += clashes({key: entry.text for key, entry in entries.items() if entry.is_done})
    if source.name.startswith(("lessons/", "solutions/")):
        tasks += code_faults(source.visit(lambda _, english, __: english), translated(source))
    return tasks
