"""The files in marks/, from grading to the student's feedback."""

import json
import re
import shutil
from dataclasses import replace

import pytest

from course.assignments import course_masters, load_assignment
from course.teaching.grading.batch import paper_of
from course.teaching.names.students import Upload
from course.teaching.results.folder import write_views
from course.teaching.results.record import Answer, Task, read_record
from course.teaching.results.rubric import rubric_of
from support import rounds
from support.grading import write_files
from support.marking import LAB, lab_paper, read_page, save_marks, write_results
from support.rounds import give_back, grade, totals, type_in, work

CLASS = {"ada.ipynb": work("Yes, by 1."), "bo.ipynb": work("No.")}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marks")
    assert grade(write_files(folder / "class", CLASS), folder / "out") == 0
    type_in(folder / "out", {name: {"9.2": 0} for name in ("ada", "bo")}, by="student")
    return folder / "out"


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "out")


def written(results):
    """Return the points for 9.1 of those who get their grade."""
    give_back(results, "--to", "folder")
    return {name: total - 3 for name, total in totals(results).items()}


def feedback(results, name):
    return (results / "folder" / "feedback" / f"{name}.txt").read_text("utf-8")


def test_ticks_are_listed_and_typed_points_are_not_explained(out):
    save_marks(out, "9.1", "one", {"ada": 2}, ticks=[2], comment="Say so.")
    save_marks(out, "9.1", "two", {"bo": 1.5})
    assert written(out) == {"ada": 2, "bo": 1.5}
    assert (
        "Question 9.1: 2 of 3\n    Missed: Says yes.\n"
        "    Earned: Gives the difference. (2 points)\n    Comment: Say so.\nQuestion 9.2"
    ) in feedback(out, "ada")
    assert "1.5 of 3\nQuestion 9.2" in feedback(out, "bo")


def test_points_typed_over_the_ticks_are_accounted_for(out):
    save_marks(out, "9.1", "one", {"ada": 2.5, "bo": 3}, ticks=[1, 2])
    assert written(out) == {"ada": 2.5, "bo": 3}
    assert "(2 points)\n    Adjusted by your marker: -0.5\n" in feedback(out, "ada")
    assert "Adjusted" not in feedback(out, "bo")


def test_an_edited_copy_of_a_file_is_not_passed_over(out, capsys):
    save_marks(out, "9.1", "one", {"ada": 2, "bo": 1})
    text = (out / "marks" / "one.json").read_text("utf-8").replace('"points": 2', '"points": 3')
    (out / "marks" / "two.json").write_text(text, encoding="utf-8")
    assert written(out) == {"bo": 1}
    assert "ada: 9.1 has different marks: 2 from one" in capsys.readouterr().out


def test_ticks_are_never_read_against_another_rubric(out):
    save_marks(out, "9.1", "one", {"ada": 1}, ticks=[1], rubric="another")
    assert written(out) == {"ada": 1}
    assert "Earned" not in feedback(out, "ada")


def test_different_marks_are_named_and_equal_ones_agree(out, capsys):
    save_marks(out, "9.1", "one", {"ada": 2, "bo": 1})
    save_marks(out, "9.1", "two", {"ada": 3, "bo": 1})
    type_in(out, {"ada": {"9.1": 0}, "bo": {"9.1": 1}}, by="student")
    assert written(out) == {"bo": 1}
    assert (
        "ada: 9.1 has different marks: 2 from one in marks/one.json, "
        "and 3 from two in marks/two.json, and 0 in marks.xlsx"
    ) in capsys.readouterr().out


def test_the_same_points_for_other_boxes_differ(tmp_path, capsys):
    out = write_results(tmp_path, {"ada": "Leakage."})
    for box in (1, 2):
        save_marks(out, "4.1", f"marker{box}", {"ada": 1}, ticks=[box])
    assert give_back(out, "--to", "folder") == 1
    assert "1 for box 1 from marker1" in capsys.readouterr().out


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_a_change_of_mind_stands_whatever_the_files_are_called(out, names):
    first = save_marks(out, "9.1", names[0], {"ada": 1, "bo": 1})
    save_marks(out, "9.1", names[1], {"ada": 3}, replaces=first[:1])
    save_marks(out, "9.1", "withdrawn", {"bo": None}, replaces=first[1:])
    for path in list((out / "marks").iterdir()):
        shutil.copy(path, path.with_stem(f"{path.stem} (1)"))
    (out / "marks" / "._a.json").write_bytes(b"\0")
    assert written(out) == {"ada": 3}


def test_only_a_changed_answer_needs_a_new_mark(out, tmp_path, capsys):
    save_marks(out, "9.1", "one", {"ada": 3, "bo": 0})
    again = {"ada.ipynb": work("Yes, by 1.", double=rounds.SQUARES), "bo.ipynb": work("Yes.")}
    assert grade(write_files(tmp_path / "again", again), out, "--add") == 0
    assert give_back(out, "--to", "folder") == 1
    assert totals(out) == {"ada": 2 + 3}
    assert "bo: 9.1 has changed since it got 0 from one" in capsys.readouterr().out
    save_marks(out, "9.1", "two", {"bo": 1})
    assert written(out)["bo"] == 1


def test_marks_fit_the_same_download_graded_again_under_other_names(tmp_path):
    download = write_files(tmp_path / "class", {"20260001.ipynb": work()})
    (roster := tmp_path / "list.csv").write_text("Name,Number\nAda,20260001\n", encoding="utf-8")
    first, second = tmp_path / "first", tmp_path / "second"
    assert grade(download, first) == 0
    assert grade(download, second, "--roster", roster) == 0
    for question in ("9.1", "9.2"):
        save_marks(first, question, question, {"20260001": 1})
    shutil.copytree(first / "marks", second / "marks", dirs_exist_ok=True)
    assert written(second) == {"Ada": 2}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"hw9"', '"hw8"', "is for hw8, and these results are for hw9"),
        ('"most": 3', '"most": 4', "is for another question 9.1"),
        ('"answer": "', '"answer": "0', "is for another class"),
        ('"points": 2', '"points": 4', "is damaged"),
        ('"points": 2', '"points": "2"', "is damaged"),
        ('"points": 2', '"points": NaN', "is damaged"),
        ("}]}", "", "is damaged"),
        ('"format": 1', '"format": 2', "is from a newer version"),
    ],
)
def test_a_file_that_does_not_belong_is_refused_by_name(out, capsys, old, new, cause):
    save_marks(out, "9.1", "one", {"ada": 2, "bo": 2})
    path = out / "marks" / "one.json"
    path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")
    assert give_back(out, "--to", "folder") == 1
    assert f"one.json {cause}" in capsys.readouterr().err
    assert not (out / "folder").exists()


def test_a_lost_record_is_not_guessed_from_the_pages(out, capsys):
    (out / "results.json").unlink()
    assert give_back(out, "--to", "folder") == 1
    assert "has lost its results.json" in capsys.readouterr().err


def test_a_missing_rubric_is_explained_and_can_be_added(tmp_path, monkeypatch):
    download, out = write_files(tmp_path / "class", CLASS), tmp_path / "out"
    with monkeypatch.context() as wheel:
        wheel.setattr("course.teaching.grading.batch.task_in", lambda _, id, points: Task(points))
        assert grade(download, out) == 0
    page = out / "answers" / "question_9.1.html"
    assert "solutions/hw9_toy.ipynb SUBMISSIONS --out RESULTS --add" in page.read_text("utf-8")
    assert grade(download, out, "--add") == 0
    assert "Says yes." in read_page(out, "9.1")[1]["ada"]["html"]


@pytest.mark.parametrize("master", course_masters().values(), ids=course_masters())
def test_every_rubric_of_the_course_has_the_same_boxes_in_each_language(master):
    paper = paper_of(load_assignment(master))
    for task in paper.questions.values():
        english, chinese = (rubric_of(each).boxes for each in (task, task.translations["zh"]))
        assert english != chinese
        assert [box.points for box in english] == [box.points for box in chinese]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("- Not this.\n\nRubric:\n\n1. One\n   more line\n2. Two（2 分）", [1, 2]),
        ("- One\n- Two", []),
        ("- One\n- Two\n- Three\n\nThese are the model answer's reasons.", []),
    ],
)
def test_boxes_are_the_closing_list_if_it_adds_up(text, points):
    assert [box.points for box in rubric_of(Task(3, rubric=Answer(text))).boxes] == points


def test_an_edited_question_loses_its_translation(tmp_path):
    text = json.dumps(json.loads(LAB.read_bytes())).replace("is rejected because", "is out since")
    (copy := tmp_path / LAB.name).write_text(text, encoding="utf-8")
    assert [list(task.translations) for task in lab_paper(copy).questions.values()] == [
        [],
        ["zh"],
        ["zh"],
    ]


def test_a_chinese_page_has_no_english_notes(tmp_path):
    answers = {"李雷": "![图](图.png)" + "长" * 20_000}
    record = read_record(out := write_results(tmp_path, answers, chinese=answers))
    record.results[0] = replace(record.results[0], upload=Upload(is_late=True), download=1)
    write_views(out, replace(record, downloads=record.downloads * 2, are_views_current=False))
    shown = re.sub("<[^>]*>", " ", read_page(out, "4.1")[1]["李雷"]["html"].partition("<label")[0])
    assert "2026-10-01" in shown and re.findall("[A-Za-z]+", shown) == ["ipynb", "png"]


def test_alike_answers_stand_together_and_are_noted(tmp_path):
    task = lab_paper().questions["4.1"]
    own = (
        "Most customers refuse, so calling nobody already gets 0.883, and ours is barely better. "
        "We cannot use duration, since we only know it after the call has ended."
    )
    answers = {
        "blank": "",
        "first": own,
        "pasted": f"I think: {rubric_of(task).model_answer} That is all.",
        "independent": "Calling nobody gives an accuracy of 0.883, and the recall is only 0.207. "
        "The model with duration cannot be used, because the length of a call is not known before.",
        "reworded": own.replace("barely", "hardly").upper(),
        "short": "This is leakage.",
        "paragraph": task.translations["zh"].rubric.text.split("\n")[0],
        "empty": "",
    }
    shown = read_page(write_results(tmp_path, answers), "4.1")[1]
    order = list(shown)
    assert {name for name in shown if "alike" in shown[name]["html"]} == {"first", "reworded"}
    assert abs(order.index("first") - order.index("reworded")) == 1
    like_model = [name for name in shown if "Close to the model" in shown[name]["html"]]
    assert like_model == order[-4:-2] and set(like_model) == {"pasted", "paragraph"}
    assert order[-2:] == ["blank", "empty"]
