"""The headings and labels by which the tools find their way in a notebook, in every language."""

import re

from helpers.language import LANGUAGES, ORIGINAL, Language


def any_word_for(idea: str) -> str:
    """Return a regex for the word that each language's record has under `idea`."""
    return f"(?:{'|'.join(re.escape(each.words[idea]) for each in LANGUAGES.values())})"


_NUMBER = r"(?P<id>\d+(?:\.\d+)*)"
QUESTION = re.compile(rf"### {any_word_for('question')} {_NUMBER}(?!\.?\w)")
ANSWER_LABEL = re.compile(rf"\*\*{any_word_for('answer')} {_NUMBER}\*\*")
POINTS = re.compile(rf"^#+ .*[(（](\d+) (?:point|{any_word_for('points')})[)）]", re.MULTILINE)
HAND_IN = re.compile(rf"## {any_word_for('hand_in')}")
STEP = re.compile(r"## (\d+)\. ")
#: In a question's cell, what follows this is a rubric that students may see.
OPEN_RUBRIC = "<!-- RUBRIC -->"
LESSON_TITLE = re.compile(r"# \d\d · ")
#: The first lines of a translated notebook's code.
SET_LANGUAGE = 'from helpers.language import use_language\n\nuse_language("{}")\n\n'


def question_in(text: str) -> str:
    """Return the id of the question, such as ``"1.2"``, whose heading begins `text`, if any."""
    return found["id"] if (found := QUESTION.match(text)) else ""


def language_of(text: str) -> str:
    """Return the language of a notebook's text. Its metadata cannot tell, being often lost."""
    for code, language in LANGUAGES.items():
        question, points = (re.escape(language.words[idea]) for idea in ("question", "points"))
        signs = rf"""^(use_language\(["']{code}["']|### {question} \d|##+ .*\d {points}[)）]$)"""
        if code != ORIGINAL and re.search(signs, text, re.MULTILINE):
            return code
    return ORIGINAL


def fixed_wordings(language: Language) -> dict[str, str]:
    """Map a regex for each English heading or label to how a translation must have it."""
    words, points = language.words, rf"\1 {language.words['points']}"
    return {
        r"^### Question ([\d.]+)": rf"### {words['question']} \1",
        r"^\*\*Answer ([\d.]+)\*\*": rf"**{words['answer']} \1**",
        r"^#.*\((\d+) points?\)": f"（{points}）" if language.is_wide else f"({points})",
        r"^## Hand in$": f"## {words['hand_in']}",
        r"^# (\d\d) · ": r"# \1 · ",
        r"^# Lab (\d+) · ": rf"# {words['lab']} \1 · ",
        r"^# Homework (\d+) · ": rf"# {words['homework']} \1 · ",
    }
