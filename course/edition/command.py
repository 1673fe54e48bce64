"""`course translate`: bring the catalogues up to date with the English, and list what is left."""

import argparse

from course.errors import CourseError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="the start of a catalogue's name, such as 08, lab4 or pages/ (default: all of them)",
    )


def run(arguments: argparse.Namespace) -> int:
    # Imported here because Babel and the Markdown parser would slow the other commands.
    from course.edition.catalogues import updated_catalogue, write_catalogue
    from course.edition.progress import store_page, to_do
    from course.edition.sources import NOTEBOOKS, all_sources

    if not (NOTEBOOKS / "solutions").is_dir():
        raise CourseError("translate is for authors: run it in a clone.")
    sources = all_sources()
    for name in arguments.names:
        if not any(f"/{name}" in f"/{source.name}" for source in sources):
            raise CourseError(f"No catalogue's name begins with {name!r}.")
    left = 0
    for source in sources:
        if any(f"/{name}" in f"/{source.name}" for name in arguments.names or [""]):
            write_catalogue(source, entries := updated_catalogue(source))
            store_page(source)
            if tasks := to_do(source, entries):
                print(source.catalogue, *tasks, sep="\n  ")
                left += len(tasks)
    print(f"{left} to do." if left else "Nothing to translate. `course refresh` stores notebooks.")
    return 1 if left else 0
