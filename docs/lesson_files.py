"""Write what a lesson's page loads when asked: its deck, its sliders and its quiz's draws."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from joblib import Parallel, delayed

from course.files import fingerprint
from course.teaching.slides.building import build_deck
from course.teaching.slides.deck import course_decks
from course.teaching.slides.sliders import lesson_sliders
from helpers.language import LANGUAGES, speaking
from helpers.plots.style import use_course_style
from helpers.quiz.bank import Question, lesson_questions, question_files
from helpers.quiz.shown import Reply, Shown, show

ROOT = Path(__file__).resolve().parents[1]
#: A folder for each language, and in it one for each lesson. They are kept between builds.
FOLDER = ROOT / "build" / "lessons"
#: The name of a language's folder on the site.
ADDRESS = "_lessons"
DRAWS = 6
_SEEDS = 30  # some questions have fewer than DRAWS cases, so the search must end
#: What any lesson's files are made from. A deck may poll another lesson's question.
SHARED = (
    "uv.lock",
    "docs/lesson_files.py",
    "course/**/*",
    "helpers/**/*",
    "data/**/*",
    "notebooks/questions/**/*",
    "notebooks/translations/*/messages/*",
)
_TYPED = Reply('<span class="typed"></span>', False, "")  # quiz.js writes her number there


def write_lessons(numbers: Iterable[str]) -> None:
    """Bring these lessons' folders up to date, in every language."""
    shared = fingerprint_of(SHARED)
    Parallel(n_jobs=len(LANGUAGES))(
        delayed(_write_lesson)(number, code, shared + fingerprint_of([f"notebooks/**/{number}_*"]))
        for number in numbers
        for code in LANGUAGES
    )


def _write_lesson(number: str, language: str, made_from: str) -> None:
    folder = FOLDER / language / number
    if (stamp := folder / f".{made_from}").exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if deck := course_decks().get(number):
        (folder / f"{deck.stem}.html").write_text(build_deck(deck, language)[0], "utf-8")
    with speaking(language):
        for place, slider in lesson_sliders(number, language).items():
            if len(slider.pictures) > 1:
                (folder / f"slider-{place}.html").write_text(slider.html(), "utf-8")
        use_course_style()
        for question in lesson_questions(number) if number in question_files() else []:
            draws = [_stored(shown) for shown in _different_draws(question)]
            (folder / f"{question.name}.json").write_text(json.dumps(draws), "utf-8")
    stamp.touch()


def _different_draws(question: Question) -> list[Shown]:
    """Return up to `DRAWS` draws, which differ by more than the order of their choices."""
    found = {}
    for seed in range(_SEEDS):
        shown = show(question, question.draw(seed))
        found[shown.stem(), frozenset(reply.text for reply in shown.replies)] = shown
        if len(found) == DRAWS:
            break
    return list(found.values())


def _stored(shown: Shown) -> dict[str, object]:
    """Return a draw with the feedback on every answer. `other` is for any other number."""

    def answer(reply: Reply) -> dict[str, object]:
        said = {"text": reply.text, "feedback": shown.explain(reply)}
        return said | {"isRight": reply.is_right, "value": reply.value}

    return {
        "stem": shown.stem(),
        "tolerance": None if shown.tolerance is None else float(shown.tolerance),
        "replies": [answer(reply) for reply in shown.replies],
        "other": None if shown.tolerance is None else answer(_TYPED),
    }


def fingerprint_of(patterns: Iterable[str]) -> str:
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return fingerprint("".join(fingerprint(path.read_bytes()) for path in files).encode())
