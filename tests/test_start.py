import csv
import json
import os
import subprocess
import sys

import nbformat
import pytest

from course.cli import main
from course.colab import set_up_code, with_set_up
from course.notebooks import DELIMITER
from course.studying import start
from course.studying.copies import HANDED_OUT, update_copies
from support.notebooks import HOMEWORK, LESSONS, NOTEBOOKS, ROOT


def notebook(*sources, outputs=()):
    cells = [{"source": [source], "outputs": list(outputs)} for source in sources]
    return json.dumps({"cells": cells}).encode()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != HANDED_OUT)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def publish(tmp_path):
    """Publish an edition of a one-notebook course, and hand it to the student."""

    def publish(content):
        return list(update_copies({"homework/a.ipynb": content}, tmp_path / "mine"))

    return publish


def test_start_copies_lessons_and_templates_but_no_solutions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["start", "--no-lab"]) == 0
    copies = contents(tmp_path / "my-course")
    assert copies.pop("glossary.md")
    originals = [path for path in LESSONS + HOMEWORK if path.parent.name != "solutions"]
    originals.append(NOTEBOOKS / "project.ipynb")
    assert copies == {p.relative_to(NOTEBOOKS).as_posix(): p.read_bytes() for p in originals}


def test_starting_again_restores_what_is_missing_and_keeps_edits(tmp_path, capsys):
    main(["start", str(tmp_path), "--no-lab"])
    (tmp_path / LESSONS[0].name).write_bytes(b"my notes")
    expected = contents(tmp_path)
    (tmp_path / LESSONS[1].name).unlink()
    main(["start", str(tmp_path), "--no-lab"])
    assert contents(tmp_path) == expected
    assert "newer" not in capsys.readouterr().out


def test_a_correction_arrives_once_beside_the_students_file(publish, tmp_path):
    publish(notebook("first"))
    (tmp_path / "mine/homework/a.ipynb").write_bytes(notebook("my answer"))
    (news,) = publish(notebook("second"))
    assert "newer homework/a.ipynb" in news and "a.updated.ipynb" in news
    (tmp_path / "mine/homework/a.updated.ipynb").write_bytes(notebook("my second answer"))
    assert publish(notebook("second")) == []
    publish(notebook("third"))
    assert contents(tmp_path / "mine") == {
        "homework/a.ipynb": notebook("my answer"),
        "homework/a.updated.ipynb": notebook("my second answer"),
        "homework/a.updated-2.ipynb": notebook("third"),
    }


def test_an_unedited_lesson_is_corrected_in_place(publish, tmp_path):
    for source in ("first", "second", "third"):
        news = publish(notebook(source))
    assert news == ["homework/a.ipynb has been corrected."]
    assert contents(tmp_path / "mine") == {"homework/a.ipynb": notebook("third")}


def test_a_lesson_that_was_only_run_is_corrected_and_its_outputs_are_kept(publish, tmp_path):
    publish(notebook("first"))
    ran = notebook("first", "", outputs=["my result"])
    (tmp_path / "mine/homework/a.ipynb").write_bytes(ran)
    (news,) = publish(notebook("second"))
    assert "a.previous.ipynb" in news
    assert contents(tmp_path / "mine") == {
        "homework/a.ipynb": notebook("second"),
        "homework/a.previous.ipynb": ran,
    }


def test_a_folder_made_by_release_0_1_0_is_corrected(tmp_path):
    # What that release wrote for four small files, after which one was run and one edited.
    frozen = json.loads((ROOT / "tests/support/folder_0.1.0.json").read_bytes())
    (tmp_path / "homework").mkdir()
    for name, text in frozen.items():
        (tmp_path / name).write_bytes(text.encode())
    old, new = contents(tmp_path), notebook("# First lesson")
    originals = dict.fromkeys(old, new) | {"glossary.md": b"# Glossary"}
    assert len(list(update_copies(originals, tmp_path))) == 4
    assert contents(tmp_path) == originals | {
        "untouched.previous.ipynb": old["untouched.ipynb"],  # its record cannot tell if it was run
        "run.previous.ipynb": old["run.ipynb"],
        "homework/edited.ipynb": old["homework/edited.ipynb"],
        "homework/edited.updated.ipynb": new,
    }
    assert list(update_copies(originals, tmp_path)) == []


@pytest.mark.parametrize("length", [0, 20])
def test_a_copy_that_was_cut_short_is_completed(length, publish, tmp_path):
    publish(notebook("first"))
    os.truncate(tmp_path / "mine/homework/a.ipynb", length)
    assert publish(notebook("first")) == [None]
    assert contents(tmp_path / "mine") == {"homework/a.ipynb": notebook("first")}


if sys.platform != "win32":

    def test_a_write_that_runs_out_of_room_leaves_no_half_file(tmp_path, capsys):
        room = LESSONS[0].stat().st_size  # enough for the first lesson, and not for the largest
        script = (
            f"import resource as r, sys; r.setrlimit(r.RLIMIT_FSIZE, ({room}, {room}));"
            "from course.cli import main; sys.exit(main())"
        )
        command = ["start", str(tmp_path), "--no-lab"]
        done = subprocess.run([sys.executable, "-c", script, *command], capture_output=True)
        assert done.returncode == 1 and b"Could not write" in done.stderr
        written = contents(tmp_path)
        assert written and written == {name: (NOTEBOOKS / name).read_bytes() for name in written}
        assert main(command) == 0
        assert "Yours" not in capsys.readouterr().out
        assert all((tmp_path / path.name).read_bytes() == path.read_bytes() for path in LESSONS)


@pytest.mark.parametrize(
    ("course", "place", "named"),
    [("my-course", ".", []), ("ml", "homework", []), ("ml", ".", ["ml"])],
)
def test_starting_inside_the_course_opens_it(course, place, named, tmp_path, monkeypatch, capsys):
    main(["start", str(tmp_path / course), "--no-lab"])
    before = contents(tmp_path)
    monkeypatch.chdir(tmp_path / course / place)
    assert main(["start", *named, "--no-lab"]) == 0
    assert f"in {tmp_path / course} (0 files added)" in capsys.readouterr().out
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("source", "for_pip"),
    [
        ("https://example.org/course.git@v1", "git+https://example.org/course.git@v1"),
        ("git+https://example.org/course", "git+https://example.org/course"),
        ("https://example.org/a.whl?key=1&b", "https://example.org/a.whl?key=1&b"),
        ("/content/My Drive/a.whl", "/content/My Drive/a.whl"),
    ],
)
def test_colab_copies_are_the_originals_below_one_set_up_cell(source, for_pip, tmp_path):
    assert main(["start", str(tmp_path), "--colab", source]) == 0
    for name in (LESSONS[0].name, HOMEWORK[0].relative_to(NOTEBOOKS)):
        copy = nbformat.read(tmp_path / name, as_version=4)
        nbformat.validate(copy)
        comment, libraries, course = copy.cells.pop(0).source.splitlines()
        assert copy == nbformat.read(NOTEBOOKS / name, as_version=4)
    assert comment.startswith("#") and libraries.startswith("%pip install")
    assert [word for word in libraries.split() if "=" in word] == ['"scikit-learn>=1.9"']
    assert course == f'%pip install --quiet --no-deps "{for_pip}"'


@pytest.mark.slow
def test_a_notebook_from_colab_is_graded_as_any_other(tmp_path):
    master = (NOTEBOOKS / "solutions" / "hw1_choosing_a_model.ipynb").read_text(encoding="utf-8")
    solved = DELIMITER.sub("", master).encode()
    code = set_up_code(f"{tmp_path.as_posix()}/absent.whl")
    (handed_in := tmp_path / "in").mkdir()
    (handed_in / "local.ipynb").write_bytes(solved)
    (handed_in / "colab.ipynb").write_bytes(with_set_up(solved, code))
    assert main(["grade", "hw1", str(handed_in), "--out", str(tmp_path / "out"), "--trust"]) == 0
    lines = (tmp_path / "out" / "grades.csv").read_text(encoding="utf-8-sig").splitlines()
    colab, local = csv.DictReader(line.replace("colab", "local") for line in lines)
    assert colab == local
    assert colab["status"] == "graded" and float(colab["clipped_errors"]) > 0


@pytest.mark.parametrize("source", ["", "course", "git@example.org:a.git", "$HOME/a.whl", "//["])
def test_a_source_that_pip_cannot_use_is_refused(source, tmp_path, capsys):
    assert main(["start", str(tmp_path), "--colab", source]) == 1
    assert "SOURCE" in capsys.readouterr().err
    assert not contents(tmp_path)


def test_new_outputs_alone_are_no_correction(publish):
    publish(notebook("first"))
    assert publish(notebook("first", outputs=["redrawn"])) == []


def test_a_lost_record_costs_at_most_a_spare_copy(publish, tmp_path):
    publish(notebook("first"))
    (tmp_path / "mine" / HANDED_OUT).unlink()
    assert publish(notebook("first")) == []
    (tmp_path / "mine" / HANDED_OUT).write_bytes(b"\xff damaged\n")
    (tmp_path / "mine/homework/a.ipynb").write_bytes(b"\xff not JSON")
    publish(notebook("first"))
    assert contents(tmp_path / "mine") == {
        "homework/a.ipynb": b"\xff not JSON",
        "homework/a.updated.ipynb": notebook("first"),
    }


def test_start_names_the_correction(tmp_path, capsys):
    (tmp_path / LESSONS[0].name).write_bytes(notebook("an older edition"))
    main(["start", str(tmp_path), "--no-lab"])
    assert f"newer {LESSONS[0].name}" in capsys.readouterr().out


def test_a_stray_helpers_module_is_pointed_out(tmp_path, capsys):
    (tmp_path / "helpers.py").touch()
    main(["start", str(tmp_path), "--no-lab"])
    assert "helpers.py hides" in capsys.readouterr().out


@pytest.mark.parametrize(("folder", "cause"), [(LESSONS[0], "is a file"), (NOTEBOOKS, "originals")])
def test_an_unusable_folder_is_refused(folder, cause, capsys):
    assert main(["start", str(folder), "--no-lab"]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("user", [0, 1000, None])
def test_root_is_allowed_only_to_root_and_the_token_stays_on(user, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "geteuid", raising=False)  # as on Windows
    if user is not None:
        monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    command = start.lab_command(tmp_path.parent, start.FIRST_LESSON)
    assert ("--allow-root" in command) == (user == 0)
    assert "token" not in " ".join(command)
