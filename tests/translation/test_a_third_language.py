"""A language is one record and its .po files. In a small clone, a made-up one goes all the way.

The same clone shows what `course refresh` does after an edit.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from babel.messages.pofile import read_po, write_po
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from support.grading import TOY_FOLDER
from support.notebooks import ROOT
from support.rounds import type_in

pytestmark = pytest.mark.slow
RECORD = """
[qq]
name = "Qua"
locale = "qq_QQ"
words = {question = "Kwest", answer = "Ansa", points = "pux", hand_in = "Givo", lab = "Labo", \
homework = "Homo", name = "Nomo", yes = "Ja", no = "Ne"}
"""
WORDS = {
    r"^### Question": "### Kwest",
    r"\*\*Answer": "**Ansa",
    r"points?\)": "pux)",
    "## Hand in": "## Givo",
    "YOUR ANSWER HERE": "ANSA HIR",
    r"^\{name\}: right on all": "{name}: rekto on all",
    "Your grade": "Yur grado",
    "is large": "es granda",
}
LESSON = "notebooks/01_a.ipynb"


def course(clone, *arguments, status=0):
    code = "import sys; from course.cli import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code, *arguments],
        cwd=clone,
        env=os.environ | {"PYTHONPATH": str(clone)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == status, done.stdout[-2000:] + done.stderr
    return done.stdout


def translate(clone):
    for path in clone.glob("notebooks/translations/qq/*/*.po"):
        with path.open("rb") as file:
            messages = read_po(file)
        for message in filter(lambda message: message.id, messages):
            message.string, message.flags = message.id, set()
            for english, ours in WORDS.items():
                message.string = re.sub(english, ours, message.string)
        with path.open("wb") as file:
            write_po(file, messages)


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    for name in ("course", "helpers", "data", "docs"):
        shutil.copytree(ROOT / name, clone / name)
    shutil.copy(ROOT / "README.md", clone)
    english = (ROOT / "helpers/languages.toml").read_text("utf-8").partition("\n[zh]")[0]
    (clone / "helpers/languages.toml").write_text(english + RECORD, "utf-8")
    for name in ("solutions", "exercises"):
        (clone / "notebooks" / name).mkdir(parents=True)
    shutil.copy(TOY_FOLDER / "hw9_toy.py", clone / "notebooks/exercises/hw9.py")
    toy = json.loads((TOY_FOLDER / "hw9_toy.json").read_bytes())["cells"]
    kinds = {"code": new_code_cell, "markdown": new_markdown_cell}
    master = new_notebook(cells=[kinds[cell["cell_type"]](cell["source"]) for cell in toy])
    nbformat.write(master, clone / "notebooks/solutions/hw9_toy.ipynb")
    (clone / "helpers/small.py").write_text("SIZE = 1\n", "utf-8")
    code = "from helpers.small import SIZE\n\nprint(25 * 5, 25 + 13)"
    cells = [new_code_cell(code), new_markdown_cell("So 125 is large, beside $n = 38$.")]
    nbformat.write(new_notebook(cells=cells), clone / LESSON)
    course(clone, "translate", status=1)
    translate(clone)
    assert course(clone, "refresh").endswith("All is rebuilt.\n")
    return clone


def test_a_student_studies_hands_in_and_gets_feedback_in_it(clone):
    course(clone, "start", "mine", "--lang", "qq", "--no-lab")
    assert "125 es granda" in (clone / "mine/01_a.ipynb").read_text("utf-8")
    homework = clone / "mine/homework/hw9_toy.ipynb"
    assert "### Kwest 9.1 (3 pux)" in homework.read_text("utf-8")
    edit(homework, "raise NotImplementedError()", "return 2 * x")
    edit(homework, '"**Ansa 9.1**\\n",', '"**Ansa 9.1** Jes.\\n",')
    course(clone, "grade", "hw9", homework.rename(clone / "ada.ipynb"), "--out", "out", "--trust")
    (result,) = json.loads((clone / "out/results.json").read_bytes())["results"]
    assert [answer["text"] for answer in result["answers"].values()] == ["Jes.", ""]
    type_in(clone / "out", {"ada": {"9.1": 3, "9.2": 0}}, by="student")
    course(clone, "return", "out", "--to", "folder")
    feedback = (clone / "out/folder/feedback/ada.txt").read_text("utf-8")
    assert feedback.startswith("Yur grado: 4 of 9") and "double: rekto on all" in feedback


def test_one_command_rebuilds_just_what_an_edit_outdated(clone):
    def rebuilt(printed):
        return re.findall(r"^Refreshed .*notebooks.(.*)", printed.replace("\\", "/"), re.MULTILINE)

    assert rebuilt(course(clone, "refresh")) == []
    edit(clone / "helpers/small.py", "1", "2")
    assert rebuilt(course(clone, "refresh")) == ["01_a.ipynb", "qq/01_a.ipynb"]
    edit(clone / LESSON, "25 * 5, 25 + 13", "25 * 6, 25 + 14")
    edit(clone / LESSON, "So ", "Thus ")
    printed = course(clone, "refresh")
    assert rebuilt(printed) == ["01_a.ipynb", "qq/01_a.ipynb"]
    for told in ("cell 2 says 125", "cell 2 says 38", "the English changed"):
        assert told in printed
    assert "150 39" in (clone / "notebooks/qq/01_a.ipynb").read_text("utf-8")
