"""Students meet the field's own terms in the lessons, where the glossary says that they will."""

import re
from functools import cache

import pytest

from support.notebooks import NOTEBOOKS, ROOT, read

GLOSSARY = (ROOT / "docs" / "glossary.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (.+?) \|.*\| (\d\d) \|$", GLOSSARY, re.MULTILINE)


def letters(text):
    return re.sub(r"[^a-z0-9]", "", text.lower())


@cache
def letters_of_lesson(number):
    (path,) = NOTEBOOKS.glob(f"{number}_*.ipynb")
    return letters(" ".join(cell.source for cell in read(path).cells))


@pytest.mark.parametrize(("terms", "number"), ROWS)
def test_a_term_is_used_in_the_lesson_that_teaches_it(terms, number):
    lesson = letters_of_lesson(number)
    assert [term for term in terms.split(", ") if letters(term) not in lesson] == []
