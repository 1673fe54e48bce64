"""From `course start --lang zh` to the feedback, in a class that mixes both languages."""

import json
import re

import openpyxl
import pytest

from course.assignments import find_master, load_assignment, template_of
from course.cli import main
from course.teaching.results.sheet import SHEET
from support.grading import grade_paths, read_grades, shared_runners
from support.notebooks import NOTEBOOKS, TRANSLATIONS

LESSON = "08_precision_and_recall.ipynb"
MASTER = find_master("lab4")
CHINESE_MASTER = NOTEBOOKS / "zh" / "solutions" / MASTER.name
TRANSPOSED = "return [[np.sum((y == i) & (predicted == j)) for i in (0, 1)] for j in (0, 1)]"


def start(folder, *options):
    assert main(["start", str(folder), "--no-lab", *options]) == 0


def test_a_folder_has_the_same_names_and_remembers_its_language(tmp_path, capsys):
    start(tmp_path, "--lang", "zh")
    (tmp_path / LESSON).unlink()
    start(tmp_path)
    assert capsys.readouterr().out.count("你的课程在") == 2
    for path in (path for path in TRANSLATIONS if path.parent.name != "solutions"):
        assert (tmp_path / path.relative_to(NOTEBOOKS / "zh")).read_bytes() == path.read_bytes()
    assert not (tmp_path / "solutions").exists()


def test_changing_the_language_overwrites_no_work(tmp_path):
    start(tmp_path)
    (tmp_path / LESSON).write_bytes(b"my notes")
    for language, edition in [("zh", NOTEBOOKS / "zh"), ("en", NOTEBOOKS)]:
        start(tmp_path, "--lang", language)
        assert (tmp_path / LESSON).read_bytes() == b"my notes"
        beside = (tmp_path / LESSON).with_suffix(f".{language}.ipynb")
        assert beside.read_bytes() == (edition / LESSON).read_bytes()
        unedited = "00_start_here.ipynb"
        assert (tmp_path / unedited).read_bytes() == (edition / unedited).read_bytes()


def test_copies_for_colab_are_chinese_too(tmp_path):
    start(tmp_path, "--lang", "zh", "--colab", "https://example.org/course.git")
    set_up, title, *_ = json.loads((tmp_path / LESSON).read_bytes())["cells"]
    assert "".join(set_up["source"]).startswith("# 在 Colab")
    assert "召回率" in "".join(title["source"])


def test_a_chinese_master_sets_the_same_tasks():
    def tasks(master):
        assignment = load_assignment(master)
        return [(each.name, each.points) for each in assignment.exercises], assignment.questions

    assert tasks(CHINESE_MASTER) == tasks(MASTER)


def handed_in(master, told, answer):
    """Return a template with one mistaken function, one written answer and no metadata."""
    document = json.loads(template_of(master).read_bytes())
    for cell in document["cells"]:
        source, name = "".join(cell["source"]), cell["metadata"].get("nbgrader", {}).get("grade_id")
        if name == "outcome_matrix":
            source = source.replace("raise NotImplementedError()", TRANSPOSED)
        if name == "test_outcome_matrix":
            cell["outputs"] = [{"text": told}]
        if name == "answer_4_1":
            source = f"{source.splitlines()[0]}\n\n{answer}"
        cell.update(source=source, metadata={})
    return json.dumps(document | {"metadata": {}})


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    ada = handed_in(MASTER, "outcome_matrix: not yet.", "Leakage.")
    lei = handed_in(CHINESE_MASTER, "outcome_matrix：还不对。", "数据泄露。")
    (folder / "ada.ipynb").write_text(ada, encoding="utf-8")
    (folder / "lei.ipynb").write_text(lei, encoding="utf-8")
    grade_paths(MASTER, sorted(folder.iterdir()), folder / "out", shared_runners("trusting"))
    return folder / "out"


@pytest.mark.slow
def test_each_student_reads_their_own_language_and_the_instructor_english(out):
    ada, lei = (path.read_text("utf-8") for path in sorted(out.glob("feedback/*")))
    assert "outcome_matrix: not yet. FP and FN have changed places." in ada
    assert "outcome_matrix：还不对。" in lei
    assert "changed places" not in lei
    assert "NameError" not in ada + lei  # an experiment that lacks its stand-in is no fault
    assert ("问题 4.1" in lei, "问题 4.2：没有找到回答" in lei) == (False, True)
    assert [row["status"] for row in read_grades(out)] == ["graded", "graded"]
    assert (out / "class.html").read_text("utf-8").count("FP and FN have changed places") == 1


@pytest.mark.slow
def test_only_what_the_student_wrote_counts_as_an_answer(out):
    page = (out / "answers" / "question_4.1.html").read_text("utf-8")
    answers = re.findall(r"<article.*?>\s*<div><p>(.*?)</p>\s*</div>\s*</article>", page, re.S)
    assert sorted(answers) == ["Leakage.", "数据泄露。"]


@pytest.mark.slow
def test_what_is_returned_follows_the_notebook(out):
    book = openpyxl.load_workbook(out / SHEET)
    headings = [str(cell.value) for cell in book.active[1]]
    for row in (2, 3):
        for question in load_assignment(MASTER).questions:
            book.active.cell(row, headings.index(question) + 1, 1)
    book.save(out / SHEET)
    assert main(["return", str(out), "--to", "folder"]) == 0
    ada, lei = (path.read_text("utf-8") for path in sorted(out.glob("folder/feedback/*")))
    assert ada.startswith("Your grade: ")
    assert lei.startswith("你的成绩：")
