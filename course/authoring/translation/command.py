"""`course translate`: bring the .po files up to date with the English, and list what is left."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="the start of a .po file's name, such as 08, lab4 or pages/ (default: all of them)",
    )


def run(arguments: argparse.Namespace) -> int:
    # Imported here because Babel and the Markdown parser would slow the other commands.
    from course.authoring.translation.progress import update_translations
    from course.authoring.translation.sources import need_a_clone

    need_a_clone()
    untranslated = update_translations(arguments.names)
    for file, tasks in untranslated.items():
        print(file, *tasks, sep="\n  ")
    left = sum(map(len, untranslated.values()))
    print(f"{left} to do." if left else "Nothing to translate. `course refresh` stores notebooks.")
    return 1 if left else 0
