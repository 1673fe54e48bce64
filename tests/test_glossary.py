"""Students meet the field's own terms in the lessons, where the glossary says that they will."""

import re

import pytest

from support.notebooks import NOTEBOOKS, ROOT, read

GLOSSARY = (ROOT / "docs" / "glossary.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (.+?) \|.*\| (\d\d) \|$", GLOSSARY, re.MULTILINE)


def letters(text):
    return re.sub(r"[^a-z0-9]", "", text.lower())


@pytest.mark.parametrize(("terms", "number"), ROWS)
def test_a_term_is_used_in_the_lesson_that_teaches_it(terms, number):
    (path,) = NOTEBOOKS.glob(f"{number}_*.ipynb")
    lesson = letters(" ".join(cell.source for cell in read(path).cells))
    assert [term for term in terms.split(", ") if letters(term) not in lesson] == []
