"""Each translation is whole, up to date, and says and computes what the English does."""

import ast
import json
import string
from collections import defaultdict

import pytest

from course.authoring.translation.command import to_do
from course.authoring.translation.faults import output_faults
from course.authoring.translation.po_files import read_entries, translated, updated_entries
from course.authoring.translation.sources import (
    all_sources,
    notebook_source,
    original_of,
)
from course.notebooks import student_source
from helpers import language
from support.notebooks import NOTEBOOKS, PROJECT, ROOT, TRANSLATIONS, read

# So that an English edit can be tried with `uv run pytest` before it is translated.
pytestmark = pytest.mark.slow
SOURCES = [source for code in language.TRANSLATIONS for source in all_sources(code)]


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: f"{source.language}/{source.name}")
def test_every_text_is_translated_and_keeps_its_formulas_numbers_links_and_code(source):
    entries = updated_entries(source)
    assert to_do(source, entries) == []
    assert set(read_entries(source)) == set(entries), "run `course translate`"


def test_nothing_outlives_its_english():
    assert set(NOTEBOOKS.glob("translations/**/*.po")) == {source.po_file for source in SOURCES}
    stored = (
        path for code in language.TRANSLATIONS for path in NOTEBOOKS.glob(f"{code}/**/[!.]*.ipynb")
    )
    projects = {NOTEBOOKS / code / PROJECT.name for code in language.TRANSLATIONS}
    assert {path for path in stored if "-checkpoint" not in path.name} == {*TRANSLATIONS, *projects}


def test_a_message_has_one_translation():
    # At run time the files of messages are merged.
    texts = defaultdict(set)
    for source in SOURCES:
        if source.name.startswith("messages/"):
            for key, entry in read_entries(source).items():
                texts[source.language, key].add(entry.text)
    assert {key: found for key, found in texts.items() if len(found) > 1} == {}


def test_every_message_is_given_the_values_that_it_names():
    for path in [*ROOT.glob("helpers/**/*.py"), *ROOT.glob("course/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "later"), [ast.Constant(text)], [_, *_] as given):
                    named = {name for _, name, _, _ in string.Formatter().parse(text) if name}
                    assert named == {keyword.arg for keyword in given}, f"{path}: {text}"


every_translation = pytest.mark.parametrize(
    "path", TRANSLATIONS, ids=lambda path: path.relative_to(NOTEBOOKS).as_posix()
)


@every_translation
def test_the_stored_notebook_is_what_its_po_file_makes(path):
    english, code = original_of(path)
    is_template = english.parent.name in ("labs", "homework")
    master = NOTEBOOKS / "solutions" / path.name if is_template else english
    cells = translated(notebook_source(master, code))["cells"]
    wanted = [cell["source"] for cell in cells]
    if is_template:
        with language.speaking(code):
            wanted = [student_source(cell["source"], cell["cell_type"]) for cell in cells]
    assert [cell.source for cell in read(path).cells] == wanted, "run `course refresh`"


@every_translation
def test_outputs_and_figures_hold_the_same_numbers(path):
    pair = (json.loads(each.read_bytes()) for each in (original_of(path)[0], path))
    assert list(output_faults(*pair)) == []


@pytest.mark.parametrize("source", [each for each in SOURCES if each.target], ids=lambda s: s.name)
def test_the_stored_page_or_file_of_questions_is_what_its_po_file_makes(source):
    assert source.target.read_text("utf-8") == translated(source), "run `course translate`"
