"""Coming back: `course progress`, and the notebook that `course start` opens."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from course.cli import main
from course.studying import start
from course.studying.copies import update_copies
from course.studying.folder import last_saved, saved_notebooks
from support.notebooks import LESSONS

LESSON, LATER = LESSONS[4].name, LESSONS[5].name
LAB = "labs/lab1_choosing_a_degree.ipynb"
NAME = "shrunken_mean_parts"
ANSWER = (
    f"def {NAME}(truth, noise, n, c):\n    return ((c - 1) * truth) ** 2, (c * noise) ** 2 / n\n"
)
# What `check` leaves in a saved notebook. Release 0.2.0 left the first alone.
RIGHT = {"output_type": "stream", "name": "stdout", "text": f"{NAME}: right on all 35 inputs.\n"}
NOTE = {"output_type": "display_data", "data": {}, "metadata": {f"checked {NAME}": ANSWER}}
WRONG = RIGHT | {"text": f"{NAME}: not yet. It returned a wrong answer.\n"}
CLOCK = itertools.count(1_000_000_000, 60)  # long ago: whatever `course start` writes is newer


def code(source, *outputs, count=1):
    return {"cell_type": "code", "source": source, "outputs": outputs, "execution_count": count}


def quiz(right, asked, mixed=False, count=1):
    score = {"right": right, "asked": asked, "mixed": mixed}
    return code("quiz('04')", {"data": {}, "metadata": {"quiz": score}}, count=count)


def save(path, *cells):
    path.write_text(json.dumps({"cells": cells}), encoding="utf-8")
    os.utime(path, 2 * (next(CLOCK),))


@pytest.fixture(scope="module")
def new_folder(tmp_path_factory):
    main(["start", str(folder := tmp_path_factory.mktemp("new")), "--no-lab"])
    return folder


@pytest.fixture
def folder(new_folder, tmp_path):
    return shutil.copytree(new_folder, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def progress(folder, capsys):
    def progress():
        capsys.readouterr()
        assert main(["progress", str(folder)]) == 0
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return progress


def test_a_new_folder_has_only_a_first_step(progress):
    assert progress() == ["Next: open 00_start_here.ipynb and begin."]


@pytest.mark.parametrize(
    ("source", "outputs", "row"),
    [
        (ANSWER, [RIGHT, NOTE], "04 1/1 - - nothing"),
        (f"{ANSWER}\n\nprint('a line of my own')\n", [RIGHT, NOTE], "04 1/1 - - nothing"),
        (ANSWER.replace("c - 1", "c"), [RIGHT, NOTE], f"04 0/1 - - check {NAME} again"),
        (ANSWER.replace("/ n", "/ n + 1"), [RIGHT, NOTE], f"04 0/1 - - check {NAME} again"),
        (f"{ANSWER}\n    n += 1\n", [RIGHT, NOTE], f"04 0/1 - - check {NAME} again"),
        (ANSWER, [RIGHT, NOTE, WRONG], f"04 0/1 - - mend {NAME}"),
        (ANSWER, [WRONG, RIGHT, NOTE], "04 1/1 - - nothing"),
        (ANSWER, [], f"04 0/1 - - solve {NAME}"),
    ],
)
def test_an_answer_is_right_only_as_it_was_checked(source, outputs, row, folder, progress):
    save(folder / LESSON, code(f"{source}\ncheck({NAME})", *outputs))
    assert progress()[1] == row


@pytest.mark.parametrize(("defined", "right"), [(1, "1/1"), (3, "0/1")])
def test_release_0_2_0_shows_an_edit_by_the_order_of_running(defined, right, folder, progress):
    save(folder / LESSON, code(ANSWER, count=defined), code(f"check({NAME})", RIGHT, count=2))
    assert progress()[1].startswith(f"04 {right}")


def test_check_leaves_a_note_of_a_right_answer_alone(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    try:
        with capture_output() as captured:
            for source in (ANSWER.replace("c - 1", "c"), ANSWER):
                shell.run_cell(f"from helpers.homework import check\n{source}\ncheck({NAME})")
    finally:
        InteractiveShell.clear_instance()
    assert captured.stdout.endswith(RIGHT["text"])
    assert [(each.data, each.metadata) for each in captured.outputs] == [({}, NOTE["metadata"])]


@pytest.mark.parametrize(
    ("cells", "ending"),
    [
        ([quiz(0, 0)], "- take the quiz"),
        ([code("quiz('04')")], "- take the quiz"),
        ([quiz(0, 3), quiz(0, 0, count=2)], "0/3 nothing"),
        ([quiz(7, 10, mixed=True, count=9), quiz(1, 2)], "7/10 mixed nothing"),
        ([quiz("7", None)], "- take the quiz"),
    ],
)
def test_the_last_quiz_that_was_answered_counts(cells, ending, folder, progress):
    save(folder / LESSON, code(ANSWER, RIGHT, NOTE), *cells)
    assert progress()[1] == f"04 1/1 - {ending}"


def test_a_lab_needs_its_written_answers_too(folder, progress):
    cells = json.loads((folder / LAB).read_bytes())["cells"]
    for cell in cells:
        cell["source"] = "".join(cell["source"])
        if cell["source"].startswith("**Answer 1.1"):
            cell["source"] = cell["source"].replace("YOUR ANSWER HERE", "It overfits.")
        for output in cell.get("outputs", []):
            text = "".join(output.get("text", ""))
            output["text"] = text.replace("not attempted", "right on all 9 inputs")
    save(folder / LAB, *cells)
    assert progress()[1] == "lab1 7/7 1/2 - answer question 1.2"


def test_a_change_of_language_answers_no_question(folder, progress):
    save(folder / LAB, *json.loads((folder / LAB).read_bytes())["cells"], code("1"))
    main(["start", str(folder), "--no-lab", "--lang", "zh"])
    assert progress()[1].startswith("lab1 0/7 0/2")


def test_the_next_step_follows_the_last_save_in_the_courses_order(folder, progress):
    save(folder / LESSON, code(ANSWER, WRONG))
    assert progress()[-1] == f"Next: open {LESSON} and mend {NAME}."
    assert progress()[2].startswith("Not begun: 00 01 02 03 lab1 hw1 05 lab2 hw2 06 07 lab3")
    save(folder / LESSON, code(ANSWER, RIGHT))
    save(folder / "Untitled.ipynb", code("1"))
    assert progress()[-1] == f"Next: open {LATER} and begin."


def test_the_project_is_listed_with_its_questions(folder, progress):
    save(folder / "project.ipynb", code("1"))
    assert re.fullmatch(r"project - 0/\d+ - answer question [\d.]+", progress()[1])


def test_work_is_gathered_from_every_copy(folder, progress):
    save(folder / LESSON, code(ANSWER, WRONG), quiz(7, 10))
    newer = LESSON.replace(".", ".updated.")
    save(folder / newer, code(ANSWER, RIGHT, NOTE), quiz(0, 0))
    assert progress()[1] == "04 1/1 - 7/10 nothing"
    save(folder / newer, code(ANSWER, WRONG))
    assert progress()[-1] == f"Next: open {newer} and mend {NAME}."


@pytest.mark.parametrize("content", [b'{"cells": [', b"\xff\xfe\x00", b"[]", b'{"cells": [3]}'])
def test_a_damaged_notebook_is_named_and_not_opened(content, folder, progress):
    save(folder / LESSON, code(ANSWER, RIGHT))
    (folder / LATER).write_bytes(content)
    lines = progress()
    assert lines[1] == "04 1/1 - - nothing" and lines[-2].startswith(f"{LATER} is damaged: it")
    assert last_saved(saved_notebooks(folder)) == LESSON


def test_a_chinese_folder_reports_in_chinese(folder, progress):
    main(["start", str(folder), "--no-lab", "--lang", "zh"])
    assert progress() == ["下一步：打开 00_start_here.ipynb，从头开始。"]
    save(folder / LESSON, code(ANSWER, RIGHT | {"text": f"{NAME}：全部 35 组输入都正确。\n"}))
    assert progress()[1] == "04 1/1 - - 无"
    (folder / LATER).write_bytes(b"")
    assert "empty" not in progress()[-2] and "已损坏" in progress()[-2]


def test_coming_back_loads_no_heavy_library(folder):
    save(folder / LESSON, code(ANSWER, RIGHT))
    script = "import sys, course.cli; sys.exit(course.cli.main() or 'numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, "start", folder, "--no-lab"], check=True)


def test_a_folder_with_no_course_is_refused(tmp_path, capsys):
    assert main(["progress", str(tmp_path)]) == 1
    assert "holds no course" in capsys.readouterr().err


def test_start_shows_progress_and_opens_the_last_save(folder, monkeypatch, capsys):
    commands = []
    monkeypatch.setattr(start, "_serve", lambda command, _: commands.append(command))
    main(["start", str(folder)])
    save(folder / LESSON, code(ANSWER, WRONG))
    save(folder / LAB, code("1"))
    (folder / LATER).unlink()  # so that a fresh copy is the newest file
    main(["start", str(folder)])
    opened = [command[-1].partition("/lab/tree/")[2] for command in commands]
    assert opened == [LESSONS[0].name, LAB]
    assert f"mend {NAME}" in capsys.readouterr().out


def test_a_correction_is_no_save(tmp_path):
    def publish(source):
        content = json.dumps({"cells": [code(source)]}).encode()
        names = ["run.ipynb", "edited.ipynb", "untouched.ipynb"]
        list(update_copies(dict.fromkeys(names, content), tmp_path))

    publish("first")
    save(tmp_path / "run.ipynb", code("first", RIGHT))
    save(tmp_path / "edited.ipynb", code("mine"))
    publish("second")
    assert len(list(tmp_path.glob("*.ipynb"))) == 5
    assert last_saved(saved_notebooks(tmp_path)) == "edited.ipynb"
