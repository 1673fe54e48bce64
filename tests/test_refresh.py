import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course.authoring import stored_form
from course.cli import main
from course.errors import CourseError
from support.notebooks import NOTEBOOKS


def write(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return str(path)


@pytest.mark.slow
def test_the_stored_form_is_the_same_bytes_every_time(tmp_path):
    sources = [
        "from helpers.plots import explore\nprint(1, flush=True)\nprint(2)",
        "explore(lambda figure, k: figure.subplots().plot([0, k]), k=[1, 2])",
    ]
    first, second = tmp_path / "first.ipynb", tmp_path / "second.ipynb"
    assert main(["refresh", write(first, *sources), write(second, *sources)]) == 0
    assert first.read_bytes() == second.read_bytes()
    printed, drawn = (cell.outputs for cell in nbformat.read(first, as_version=4).cells)
    assert [output.text for output in printed] == ["1\n2\n"]
    assert set(drawn[0].data) == {"image/png", "text/plain"}


def test_a_fault_in_a_figure_is_reported_and_not_stored(tmp_path, capsys):
    source = "import matplotlib.pyplot as plt\nplt.text(0, 0, 'one')\nplt.text(0, 0, 'two');"
    assert main(["refresh", write(tmp_path / "lesson.ipynb", source)]) == 0
    assert "To mend: Figure 1 ('no title'): 'one' overlaps 'two'" in capsys.readouterr().out
    (cell,) = nbformat.read(tmp_path / "lesson.ipynb", as_version=4).cells
    assert cell.execution_count == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings\nwarnings.warn('hm')", "wrote to stderr")],
)
def test_a_failing_notebook_is_left_as_it_was(source, cause, tmp_path, capsys):
    path = tmp_path / "lesson.ipynb"
    write(path, "print('fine')", source)
    before = path.read_bytes()
    assert main(["refresh", str(path)]) == 1
    assert cause in capsys.readouterr().err
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_translated_template_is_made_from_its_master(monkeypatch):
    def stop(notebook, folder):
        raise CourseError(f"{folder.name}: {notebook.cells[0].source}")

    monkeypatch.setattr(stored_form, "_execute", stop)
    with pytest.raises(CourseError, match="solutions: # 实验 1"):
        stored_form.refresh_notebook(next(NOTEBOOKS.glob("zh/labs/lab1_*")), always_run=True)


@pytest.mark.parametrize("content", [b"", b"[1]", b"{}", b"\xff\xfe", None])
def test_what_is_no_notebook_is_named(content, tmp_path, capsys):
    path = tmp_path / "lesson.ipynb"
    if content is not None:
        path.write_bytes(content)
    assert main(["refresh", str(path)]) == 1
    assert "cannot be read as a notebook" in capsys.readouterr().err
