"""The project: its notebook is lesson 14's code, and what is handed in is read but never run."""

import json
import re
import tempfile

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from course.authoring import project as generator
from course.authoring.prose_numbers import stale_numbers
from course.cli import main
from course.colab import set_up_code, with_set_up
from course.markers import STEP
from course.teaching.results.record import read_record
from course.teaching.results.rubric import rubric_of
from helpers.language import LANGUAGES, edition_folder
from support.notebooks import NOTEBOOKS, PROJECT, ROOT, cells, outputs, read
from support.rounds import type_in

SAMPLES = ROOT / "docs" / "project_samples"
STRONG, LESSON = SAMPLES / "strong.ipynb", "14_your_own_data.ipynb"
every_language = pytest.mark.parametrize("language", LANGUAGES)


def edition(language, name=PROJECT.name):
    return nbformat.read(edition_folder("notebooks", language) / name, 4)


def sources(notebook, kind="code"):
    return [cell.source for cell in cells(notebook, kind)]


def place_of(notebook, text):
    return next(place for place, cell in enumerate(notebook.cells) if text in cell.source)


@pytest.fixture
def grade(tmp_path):
    def grade(notebook, master="project"):
        nbformat.write(notebook, tmp_path / "ada.ipynb")
        command = ["grade", master, tmp_path / "ada.ipynb", "--out", tmp_path / "out"]
        assert main(list(map(str, command))) == 0
        return read_record(tmp_path / "out").results[0]

    return grade


@pytest.fixture
def strong():
    return nbformat.read(STRONG, 4)


@pytest.mark.parametrize("language", ["en", pytest.param("zh", marks=pytest.mark.slow)])
def test_the_stored_project_is_up_to_date(language):
    made, stored = generator.make_project(language), edition(language)
    assert [c.source for c in stored.cells] == [c.source for c in made.cells], "`course refresh`"
    assert not outputs(stored)


@every_language
def test_it_has_the_lessons_steps_and_code_in_order(language):
    project, lesson = edition(language), edition(language, LESSON)
    left_out = [
        cell.source for cell in cells(lesson, "code") if cell.source not in sources(project)
    ]
    assert [code for code in left_out if not re.search(r"worst_rows\(5|quiz", code)] == []
    assert not [code for code in sources(project) if "quiz" in code]
    shared = [code for code in sources(project) if code in sources(lesson)]
    assert shared == [code for code in sources(lesson) if code not in left_out]
    ours, theirs = (
        list(filter(STEP.match, "\n".join(sources(each, "markdown")).splitlines()))
        for each in (project, lesson)
    )
    assert ours == theirs
    assert len(ours) == 8


@pytest.mark.slow
def test_it_runs_and_stops_before_the_test_set_until_told(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    mine = "SOURCE = NEW_ROWS = course_folder('data') / 'mcycle.csv'\n"
    mine += "TARGET, TASK, DROP, GOAL, POSITIVE, PERIOD = 'accel', 'regression', [], {}, None, None"
    names = {}
    with mpl.rc_context():
        for code in sources(read(PROJECT)):
            if code.startswith("READY"):
                with pytest.raises(AssertionError, match="still unseen"):
                    exec(code, names)
                assert "test rows" not in capsys.readouterr().out
            exec(code.replace("READY = False", "READY = True"), names)
            if "\nTARGET = " in code:
                exec(mine, names)
    assert "test rows\nRMSE" in capsys.readouterr().out
    assert len(names["worst_rows"](20, names["leading"].index)) == 20


@pytest.mark.parametrize("options", [["--no-lab"], ["--colab", "course.whl"]])
def test_an_older_folder_gets_it(options, tmp_path):
    main(["start", str(tmp_path), *options])
    (tmp_path / PROJECT.name).unlink()
    listing = tmp_path / ".course-editions"
    listing.write_bytes(re.sub(rb".* project\.ipynb\n", b"", listing.read_bytes()))
    main(["start", str(tmp_path), *options])
    code = sources(nbformat.read(tmp_path / PROJECT.name, 4))
    assert code["--colab" in options :] == sources(read(PROJECT))


def test_the_samples_from_download_to_feedback(tmp_path, monkeypatch):
    monkeypatch.setattr("course.teaching.grading.command.Runners", None)  # nothing may run
    assert main(["grade", "project", str(SAMPLES), "--out", str(tmp_path)]) == 0
    record = read_record(tmp_path)
    for language in LANGUAGES:
        tasks = [task.in_language(language) for task in record.paper.questions.values()]
        assert [len(rubric_of(task).boxes) for task in tasks] == [3, 4, 3, 4, 2, 4]
        assert LANGUAGES[language].words["question"] in tasks[0].wording.text
    strong, weak = record.results
    assert (strong.status, weak.status, strong.stray.text) == ("graded", "graded", "")
    assert weak.answers["5"].text.startswith("This is regression")
    assert weak.answers["5"].text.endswith("accurate and robust.")
    assert [len(each.pictures) for each in strong.evidence.values()] == [0, 0, 1, 1, 1, 0]
    for shown in strong.evidence.values():
        assert all(text in shown.text for text in ("house painter", 'TIME = "date"', "1,460 rows"))
        assert "def " not in shown.text  # the course's own code
    assert [id for id, each in weak.evidence.items() if "for depth in" in each.text] == ["6"]

    guide = (ROOT / "docs/project.md").read_text("utf-8")
    rows = re.findall(r"^\| (\d) \| \*\*(\d)\.\*\*.* \| \*\*(\d)\.\*\*", guide, re.MULTILINE)
    marks = {"strong": {r[0]: int(r[1]) for r in rows}, "weak": {r[0]: int(r[2]) for r in rows}}
    type_in(tmp_path, marks, by="student")
    assert main(["return", str(tmp_path), "--to", "folder"]) == 0
    totals = re.search(r"Strong: .*, (\d+) \| Weak: .*, (\d+) \|", guide).groups()
    for name, total in zip(marks, totals, strict=True):
        feedback = (tmp_path / f"folder/feedback/{name}.txt").read_text("utf-8")
        assert feedback.startswith(f"Your grade: {total} of 20")
        assert "Functions" not in feedback
        assert list(stale_numbers(read(SAMPLES / f"{name}.ipynb"))) == []


@every_language
def test_a_blank_project_has_no_answers_and_needs_no_points_for_functions(
    language, grade, tmp_path
):
    colab = with_set_up(json.dumps(edition(language)).encode(), set_up_code("course.whl"))
    result = grade(nbformat.reads(colab.decode(), 4))
    assert (result.unanswered, result.language) == (list("123456"), language)
    assert result.status == "graded, but it was saved without its outputs"
    assert not result.stray
    assert "%pip" not in result.evidence["1"].text
    assert "bank_calls.csv" in result.evidence["6"].text
    type_in(tmp_path / "out", {"ada": dict.fromkeys("123456", 0)}, by="student")
    assert main(["return", str(tmp_path / "out"), "--to", "folder"]) == 0


def test_outputs_stay_text_or_plain_pictures(strong, grade, tmp_path):
    shown = [
        {"text/html": "<table><td><b id=mine>7</b></table>", "text/plain": "<b id=mine>\n  7"},
        {"image/svg+xml": "<svg id=mine></svg>", "text/plain": "<Figure size 640x480>"},
        {"text/html": "<iframe id=mine></iframe>"},
        {"image/png": '"><b id=mine>'},
    ]
    stored = [new_output("display_data", data) for data in shown]
    stored += [new_output("stream", text="~~~\n~~~~~~\n# loud \x1b[31m<b id=mine>")]
    stored += [new_output("error", ename="KeyError", evalue="<b id=mine>", traceback=[])]
    strong.cells.insert(place_of(strong, "### Question 2"), new_code_cell("1", outputs=stored))
    assert grade(strong).doubts == ["a cell stopped with KeyError: <b id=mine>"]
    page = (tmp_path / "out/answers/question_2.html").read_text("utf-8")
    assert not re.search(r"<\w+ id=mine|<h1>loud|\x1b", page)
    assert "&lt;b id=mine&gt;\n  7" in page
    assert re.findall(r"in the notebook: (.*)\]", page) == ["image/svg+xml", "text/html"]


def test_text_is_found_wherever_it_was_typed(strong, grade):
    strong.cells[place_of(strong, "### Question 2")].source += "\nIn the question."
    strong.cells.insert(place_of(strong, "## 4. Select"), new_markdown_cell("$$\nJ\n$$"))
    earlier = strong.cells[place_of(strong, "### Question 5")]
    earlier.source = earlier.source.replace("Reads this step's figure", "Reads the figure")
    strong.cells.append(new_markdown_cell("At the end."))
    del strong.cells[place_of(strong, "## 6. Decide")]
    for cell in strong.cells:
        cell.metadata = {}
    result = grade(strong)
    assert result.answers["2"].text.startswith("In the question.\n\nNew rows are later days")
    assert result.answers["3"].text.startswith("$$\nJ\n$$\n\nThe best baseline")
    assert "| Rows |\n|:--|--:|\n| Rain" in result.answers["4"].text
    assert result.answers["5"].text.startswith("A false alarm")
    assert result.stray.text == "At the end."
    assert "heading is gone" in result.status


@every_language
def test_a_project_that_was_made_from_the_lesson_is_read_by_its_steps(language, grade):
    lesson = edition(language, LESSON)
    lesson.cells.insert(place_of(lesson, "folds_for(train)"), new_markdown_cell("My split."))
    lesson.cells[place_of(lesson, "## 7. ") + 2].source += "\n\nMy test."
    result = grade(lesson)
    assert {id: a.text for id, a in result.answers.items() if a} == {
        "2": "My split.",
        "6": "My test.",
    }
    assert [len(each.pictures) for each in result.evidence.values()] == [0, 0, 1, 1, 1, 0]
    assert not result.stray
    assert "made from lesson 14" in result.status


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (NOTEBOOKS / LESSON, "it looks like a lesson"),
        (NOTEBOOKS / "03_cross_validation.ipynb", "it looks like a lesson"),
        (NOTEBOOKS / "homework/hw3_spam.ipynb", "it looks like hw3"),
        (None, "it lacks the project's headings"),
    ],
)
def test_other_notebooks_are_refused(path, cause, grade):
    notebook = read(path) if path else nbformat.v4.new_notebook(cells=[new_code_cell("1")])
    assert grade(notebook).cause == f"wrong assignment: {cause}"


def test_an_instructors_copy_may_change_a_rubric(strong, grade, tmp_path):
    text = PROJECT.read_text("utf-8").replace("- Reads this step's figure", "- Draws a figure")
    (tmp_path / "ours.ipynb").write_text(text, "utf-8")
    assert grade(strong, tmp_path / "ours.ipynb").unanswered == []
    task = read_record(tmp_path / "out").paper.questions["5"]
    assert rubric_of(task).boxes[1].text.startswith("Draws a figure")


def test_naming_an_earlier_answer_moves_no_words(grade, strong):
    strong.cells[place_of(strong, "**Answer 6**")].source += "\n\n**Answer 4** found the cause."
    answers = grade(strong).answers
    assert answers["6"].text.endswith("**Answer 4** found the cause.")
    assert "found the cause" not in answers["4"].text
