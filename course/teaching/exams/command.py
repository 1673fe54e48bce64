"""`course quiz`: write an exam in several versions, with its keys."""

import argparse
from pathlib import Path

from course.errors import CourseError
from course.files import is_in_use, write_whole
from course.teaching.exams.dealing import deal
from course.teaching.exams.formats import exam_files
from helpers.language import LANGUAGES, ORIGINAL, speaking
from helpers.plots import use_course_style
from helpers.quiz.draws import CONTROL_CHARACTER

MOST_VERSIONS = 26  # they are named by letters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sources",
        nargs="+",
        metavar="LESSON",
        help="a lesson such as 05, a range such as 01-08, or a .py file of your own questions",
    )
    add("--seed", required=True, help="your secret: any number or phrase, new for each exam")
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder")
    add("--versions", type=int, default=2, metavar="N", help="papers A, B and so on (default: 2)")
    add("--questions", metavar="N|all", help="how many in all (default: 10, and all your own)")
    add("--title", help="the heading of the papers")
    add("--lang", choices=LANGUAGES, default=ORIGINAL, help="the language of the questions")


def run(arguments: argparse.Namespace) -> int:
    out = arguments.out
    if is_in_use(out):
        raise CourseError(f"--out: {out} is already in use. Name a new folder.")
    if not 1 <= arguments.versions <= MOST_VERSIONS:
        raise CourseError(f"--versions must be 1 to {MOST_VERSIONS}, not {arguments.versions}.")
    if not arguments.seed.strip():
        raise CourseError("--seed is empty. Give any number or phrase that students cannot guess.")
    if CONTROL_CHARACTER.search(arguments.title or ""):
        raise CourseError(f"--title holds a control character: {arguments.title!r}.")
    use_course_style()
    with speaking(arguments.lang):
        exam = deal(arguments.sources, arguments.seed, arguments.versions, arguments.questions)
        files = exam_files(exam, arguments.title)
    for name, content in files.items():
        write_whole(out / name, content)
    print(f"Wrote {len(exam)} questions to {out}: {', '.join(files)}.")
    print("Students get only the papers: the other files hold the answers.")
    return 0
