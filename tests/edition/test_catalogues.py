"""The Chinese edition is whole, up to date, and says and computes what the English does."""

import ast
import json
import string
from collections import defaultdict

import pytest

from course.edition.catalogues import read_catalogue, translated, updated_catalogue
from course.edition.faults import output_faults
from course.edition.progress import to_do, translated_page
from course.edition.sources import PAGES, all_sources, english_notebooks, notebook_source
from course.notebooks import student_source
from helpers.language import catalogue_folder, speaking
from support.notebooks import HOMEWORK, LESSONS, NOTEBOOKS, ROOT, TRANSLATIONS, read

SOURCES = all_sources()


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_every_text_is_translated_and_keeps_its_formulas_numbers_links_and_code(source):
    entries = updated_catalogue(source)
    assert to_do(source, entries) == []
    assert set(read_catalogue(source)) == set(entries), "run `course translate`"


def test_nothing_outlives_its_english():
    assert set(catalogue_folder("zh").rglob("*.po")) == {source.catalogue for source in SOURCES}
    stored = NOTEBOOKS.glob("zh/**/[!.]*.ipynb")
    assert {path for path in stored if "-checkpoint" not in path.name} == set(TRANSLATIONS)


def test_a_message_has_one_translation():
    # At run time the catalogues of messages are merged.
    texts = defaultdict(set)
    for source in SOURCES:
        if source.name.startswith("messages/"):
            for key, entry in read_catalogue(source).items():
                texts[key].add(entry.text)
    assert {key: found for key, found in texts.items() if len(found) > 1} == {}


def test_every_message_is_given_the_values_that_it_names():
    for path in [*ROOT.glob("helpers/**/*.py"), *ROOT.glob("course/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "later"), [ast.Constant(text)], [_, *_] as given):
                    named = {name for _, name, _, _ in string.Formatter().parse(text) if name}
                    assert named == {keyword.arg for keyword in given}, f"{path}: {text}"


@pytest.mark.parametrize("path", english_notebooks(), ids=lambda path: path.stem)
def test_the_stored_notebook_is_what_its_catalogue_makes(path):
    cells = translated(notebook_source(path))["cells"]
    for stored in (each for each in TRANSLATIONS if each.name == path.name):
        wanted = [cell["source"] for cell in cells]
        if stored.parent.name in ("labs", "homework"):
            with speaking("zh"):
                wanted = [student_source(cell["source"], cell["cell_type"]) for cell in cells]
        assert [cell.source for cell in read(stored).cells] == wanted, f"refresh {stored}"


@pytest.mark.parametrize(
    ("english", "chinese"),
    list(zip(LESSONS + HOMEWORK, TRANSLATIONS, strict=True)),
    ids=[f"{path.parent.name}/{path.stem}" for path in LESSONS + HOMEWORK],
)
def test_outputs_and_figures_hold_the_same_numbers(english, chinese):
    assert list(output_faults(*(json.loads(p.read_bytes()) for p in (english, chinese)))) == []


@pytest.mark.parametrize("page", PAGES)
def test_the_stored_page_is_what_its_catalogue_makes(page):
    assert (ROOT / PAGES[page]).read_text(encoding="utf-8") == translated_page(page)
