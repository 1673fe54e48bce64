"""What nbval cannot see: that it is given everything to compare, and that the prose is true."""

import copy
import re
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbval.plugin import comment_markers, metadata_tags

from course.authoring.prose_numbers import number_faults, quoted_numbers, stale_numbers
from support.notebooks import (
    HOMEWORK,
    LESSONS,
    NOTEBOOKS,
    TRANSLATIONS,
    cells,
    outputs,
    read,
    swapped,
)

every_notebook = pytest.mark.parametrize(
    "path",
    [*LESSONS, *HOMEWORK, *(pytest.param(path, marks=pytest.mark.slow) for path in TRANSLATIONS)],
    ids=lambda path: path.relative_to(NOTEBOOKS).as_posix(),
)
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def prose(path):
    return "\n\n".join(cell.source for cell in cells(read(path), "markdown"))


def test_the_course_is_complete():
    assert [path.name[:2] for path in LESSONS] == [f"{number:02}" for number in range(20)]
    names = [f"{kind}{number}" for kind in ("hw", "lab") for number in range(1, 7)]
    assert [path.name.partition("_")[0] for path in HOMEWORK] == 2 * names


def test_nbval_is_strict(pytestconfig):
    assert pytestconfig.option.nbval
    assert not pytestconfig.option.nbval_lax
    assert pytestconfig.option.nbval_sanitize_with is None


@every_notebook
def test_cells_are_stored_executed_in_order(path):
    # nbval never compares a cell that has no execution count.
    nbformat.validate(read(path))
    counts = [cell.execution_count for cell in cells(read(path), "code")]
    assert counts == list(range(1, len(counts) + 1))


@every_notebook
def test_no_cell_is_excused_or_silenced(path):
    for cell in cells(read(path), "code"):
        assert not set(cell.metadata.get("tags", [])) & set(metadata_tags)
        assert not [marker for marker in comment_markers if marker in cell.source]
        assert not re.search(r"filterwarnings|simplefilter|%%capture", cell.source)


@every_notebook
def test_outputs_are_clean_and_comparable(path):
    assert "widgets" not in read(path).metadata
    for output in outputs(read(path)):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        data = output.get("data", {})
        assert not [kind for kind in data if "widget" in kind]
        text = output.get("text") or data["text/plain"]
        if "image/png" in data:
            assert re.match(r"Figure:.*\n(  legend.*\n)?Axes:", text, re.DOTALL)
        else:
            assert not re.search(r"(?<![\d.])-0\.0+(?!\d)|np\.(float|int)\d+\(", text)
            assert "<td>...</td>" not in data.get("text/html", ""), "elided rows are not compared"


@every_notebook
def test_links_resolve(path):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+)[^)]*\)", prose(path))
    assert [target for target in targets if not (path.parent / unquote(target)).is_file()] == []


@every_notebook
def test_numbers_in_prose_come_from_outputs(path):
    assert list(stale_numbers(read(path))) == []


@every_lesson
def test_declared_constants_are_still_quoted(path):
    for cell in cells(read(path), "markdown"):
        assert set(cell.metadata.get("constants", [])) <= quoted_numbers(cell.source)


@pytest.mark.parametrize(
    ("sentence", "unsupported"),
    [
        ("The error is 0.25 on 1,200 rows, or 38%.", []),
        ("The error is 0.2.", ["0.2"]),
        ("It wins 39% of 1,300 splits.", ["1,300", "39%"]),
        ("误差为0.25，而不是0.2。", ["0.2"]),
        ("Only the digest has 7.77.", ["7.77"]),
        ("With `alpha=0.1` and $x = 0.3$, as in 1985.", []),
    ],
)
def test_a_drifted_number_is_noticed(sentence, unsupported):
    printed = new_output("stream", name="stdout", text="error 0.25 on 1200 rows: 38%")
    figure = new_output("display_data", {"image/png": "", "text/plain": "Figure: 7.77"})
    notebook = new_notebook(
        cells=[new_code_cell(outputs=[printed, figure]), new_markdown_cell(sentence)]
    )
    assert [fault.partition(", which")[0] for _, fault in stale_numbers(notebook)] == unsupported


GAINS = "validation: gain 0.057; wins 97%, loses 0%\ntest: gain 0.012; wins 57%, loses 35%"
DEGREES = "degree 3: 0.125\ndegree 4: 0.025"
TABLE = "       precision  recall\nusual      0.941   0.485\ntuned      0.900   0.545"


@pytest.mark.parametrize(
    ("printed", "sentence", "one", "other"),
    [
        (GAINS, "Validation gains 0.057, and the test rows 0.012.", "0.057", "0.012"),
        (GAINS, "On the test rows it wins 57% and loses 35%.", "57%", "35%"),
        (TABLE, "The usual precision is 0.941. Its recall is 0.485.", "0.941", "0.485"),
        (TABLE, "| | recall |\n|--|--|\n| usual | 0.485 |\n| tuned | 0.545 |", "0.485", "0.545"),
        (DEGREES, "Degree 3 has 0.125, and degree 4 has 0.025.", "0.125", "0.025"),
        (DEGREES, "| degree | J |\n|--|--|\n| 3 | 0.125 |\n| 4 | 0.025 |", "0.125", "0.025"),
        ("s1: 34.6\ns5: 12.5", "`s1` has 34.6, and `s5` has 12.5.", "34.6", "12.5"),
    ],
)
def test_two_swapped_numbers_are_noticed(printed, sentence, one, other):
    assert list(number_faults(sentence, [printed], given=[])) == []
    assert len(list(number_faults(swapped(sentence, one, other), [printed], given=[]))) == 2


def test_swapping_lesson_08s_gains_is_noticed():
    notebook = copy.deepcopy(read(LESSONS[8]))
    for cell in cells(notebook, "markdown"):
        cell.source = swapped(cell.source, "0.057", "0.012")
    assert [fault[:5] for _, fault in stale_numbers(notebook)] == ["0.012", "0.057"]


@every_lesson
def test_lessons_open_and_close_alike(path):
    text = prose(path)
    assert text.startswith(f"# {path.name[:2]} · ")
    for part in ("**Time:**", "## Recap", "## Check yourself", "<details><summary>"):
        assert part in text
    assert text.count("<details>") == text.count("</details>")
    for following in LESSONS[LESSONS.index(path) + 1 :][:1]:
        assert f"]({following.name})" in cells(read(path), "markdown")[-1].source
