"""Read what a student has done from the outputs that they saved. Nothing is run."""

import re
from functools import cache

from course.answers import written_answers
from course.notebooks import Cell, Notebook, read_notebook
from helpers.language import current_language, edition_folder, later, tr

QUIZ = re.compile(r"^quiz\(", re.MULTILINE)
# What an exercise calls for, unless it is right.
CHECK_AGAIN = later("check {name} again")
MEND = later("mend {name}")
SOLVE = later("solve {name}")


def read_work(name: str, copies: list[Notebook]) -> tuple[list[str], str]:
    """Return the tallies of code, written answers and quiz, and the most pressing step, if any.

    The copies of the notebook come oldest first, and a later attempt replaces an earlier.
    """
    original = _original(name, current_language())
    exercises = dict.fromkeys(original.checks(), SOLVE)
    written = dict.fromkeys(original.questions(), False)
    score = ""
    for copy in copies:
        # A cell's count says when it was run, which need not be from the top down.
        for cell in sorted(copy.cells, key=lambda cell: cell.count):
            for key, is_right in cell.verdicts():
                if key in exercises:
                    if_right = CHECK_AGAIN if _is_edited(key, cell, copy) else ""
                    exercises[key] = if_right if is_right else MEND
            score = _score(cell) or score
        # Against another language's original, the questions themselves would pass for answers.
        answers = written_answers(copy, list(written), _original(name, copy.language))
        written |= {key: True for key, answer in answers.items() if answer.text}

    steps = [
        tr(step, name=key)
        for step in (CHECK_AGAIN, MEND, SOLVE)
        for key in exercises
        if exercises[key] == step
    ]
    steps += [tr("answer question {number}", number=key) for key in written if not written[key]]
    if not score and any(QUIZ.search(source) for copy in copies for source in copy.code):
        steps.append(tr("take the quiz"))
    done = [not step for step in exercises.values()], list(written.values())
    tallies = [f"{sum(each)}/{len(each)}" if each else "-" for each in done]
    return [*tallies, score or "-"], steps[0] if steps else ""


@cache
def _original(name: str, language: str) -> Notebook:
    return read_notebook(edition_folder("notebooks", language) / name, name)


def _is_edited(name: str, checking: Cell, notebook: Notebook) -> bool:
    """Tell whether the function is no longer the one that the cell `checking` found right."""
    if isinstance(source := checking.notes.get(f"checked {name}"), str):
        whole = re.compile(rf"{re.escape(source.strip())}\s*(\Z|\n\S)")  # with no line added
        return not any(map(whole.search, notebook.code))
    # Without that note, all that shows is whether the definition was run after the check.
    defining = [cell for cell in notebook.cells if name in Notebook([cell]).functions()]
    return not defining or any(cell.count > checking.count for cell in defining)


def _score(cell: Cell) -> str:
    match cell.notes.get("quiz"):
        case {"right": int(right), "asked": int(asked), "mixed": bool(mixed)} if asked:
            score = f"{right}/{asked}"
            return tr("{score} mixed", score=score) if mixed else score
    return ""
