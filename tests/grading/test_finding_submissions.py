"""Folders and zips as learning platforms and students hand them over."""

import contextlib
import io
import unicodedata
import zipfile

import pytest

from course.errors import CourseError
from course.teaching.grading import submissions
from support.grading import write_files, write_zip


@pytest.fixture
def find(tmp_path):
    def find(source):
        (tmp_path / "scratch").mkdir(exist_ok=True)
        found = submissions.find_submissions(source, tmp_path / "scratch")
        return {each.file: each.path.read_bytes() if each.path else each.problem for each in found}

    return find


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def with_raw_name(path, raw):
    """Write a zip whose one member has `raw` for a name and no UTF-8 flag."""
    placeholder = "n" * len(raw)
    path.write_bytes(zipped({placeholder: b"1"}).replace(placeholder.encode(), raw))
    return path


@pytest.mark.parametrize("write", [write_files, write_zip])
def test_litter_is_skipped_and_everything_else_is_listed(tmp_path, find, write):
    files = {
        "a/b/李雷.ipynb": b"1",
        "a/report.pdf": b"2",
        "a/.DS_Store": b"x",
        "a/._hw1.ipynb": b"x",
        "a/.ipynb_checkpoints/hw1-checkpoint.ipynb": b"x",
        "__MACOSX/a/._report.pdf": b"x",
        "bo.zip": zipped({"work/hw1.ipynb": b"3", "__MACOSX/work/._hw1.ipynb": b"x"}),
        "cy-checkpoint.ipynb": b"4",
        "di/.ipynb_checkpoints/hw1-checkpoint.ipynb": b"x",
    }
    assert find(write(tmp_path / "class.zip", files)) == {
        "a/b/李雷.ipynb": b"1",
        "a/report.pdf": b"2",
        "bo.zip/work/hw1.ipynb": b"3",
        "cy-checkpoint.ipynb": b"4",
        "di": "the folder holds no notebook",
    }


@pytest.mark.parametrize(
    ("raw", "name"),
    [
        (unicodedata.normalize("NFD", "Zoë 李.ipynb").encode(), "Zoë 李.ipynb"),
        (b"ada\\hw1.ipynb", "ada/hw1.ipynb"),
        ("张.ipynb".encode("gbk"), r"\xd5\xc5.ipynb"),
    ],
    ids=["Mac", "Windows separators", "not UTF-8"],
)
def test_names_without_the_utf8_flag(tmp_path, find, raw, name):
    assert find(with_raw_name(tmp_path / "class.zip", raw)) == {name: b"1"}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_both_kept(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("hw1.ipynb", b"1")
        archive.writestr("hw1.ipynb", b"2")
    found = submissions.find_submissions(tmp_path / "class.zip", tmp_path)
    assert [each.path.read_bytes() for each in found] == [b"1", b"2"]


@pytest.mark.parametrize("name", ["../up.ipynb", "/root.ipynb", "a/../../up", "..\\up", "C:\\up"])
def test_an_escaping_path_refuses_a_class_but_only_flags_a_student(tmp_path, find, name):
    with pytest.raises(CourseError, match="leads outside"):
        find(write_zip(tmp_path / "class.zip", {"ada.ipynb": b"1", name: b"x"}))
    found = find(write_zip(tmp_path / "class.zip", {"a.ipynb": b"1", "b.zip": zipped({name: b""})}))
    assert found["a.ipynb"] == b"1"
    assert "leads outside" in found["b.zip"]


@pytest.mark.parametrize("limit", ["MAX_CLASS_BYTES", "MAX_CLASS_ENTRIES"])
def test_a_class_past_a_limit_is_refused_before_unpacking(tmp_path, find, monkeypatch, limit):
    monkeypatch.setattr(submissions, limit, 1)
    with pytest.raises(CourseError, match="past the limit"):
        find(write_zip(tmp_path / "class.zip", {"a.ipynb": b"1", "b.ipynb": b"2"}))
    assert not list(tmp_path.glob("scratch/*/*"))


def test_each_bad_file_is_flagged_with_its_cause(tmp_path, find, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 10)
    monkeypatch.setattr(submissions, "MAX_INNER_BYTES", 1000)
    deep = zipped({"hw1.ipynb": b"1"})
    for _ in range(3):
        deep = zipped({"z.zip": deep})
    bomb, broken = zipped({"hw1.ipynb": bytes(2000)}), b"PK no"
    files = {"big.ipynb": bytes(11), "bomb.zip": bomb, "broken.zip": broken, "deep.zip": deep}
    found = find(write_zip(tmp_path / "class.zip", {**files, "empty.zip": zipped({})}))
    causes = ["past the limit", "unpacks to", "damaged", "inside 3 other zips", "no notebook"]
    assert all(cause in problem for cause, problem in zip(causes, found.values(), strict=True))


def test_a_damaged_member_costs_only_itself(tmp_path, find):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("a.ipynb", b"first")
        archive.writestr("b.ipynb", b"second")
    (tmp_path / "class.zip").write_bytes(
        (tmp_path / "class.zip").read_bytes().replace(b"first", b"worst")
    )
    found = find(tmp_path / "class.zip")
    assert "cannot be unpacked" in found["a.ipynb"]
    assert found["b.ipynb"] == b"second"


def test_a_link_is_not_followed(tmp_path, find):
    write_files(tmp_path, {"solution.ipynb": b"1", "class/a.ipynb": b"2"})
    with contextlib.suppress(OSError):
        (tmp_path / "class" / "b.ipynb").symlink_to(tmp_path / "solution.ipynb")
    if not (tmp_path / "class" / "b.ipynb").is_symlink():
        pytest.skip("this account may not make symbolic links")
    assert "link" in find(tmp_path / "class")["b.ipynb"]


def test_nothing_to_grade_is_an_error(tmp_path, find):
    with pytest.raises(CourseError, match="does not exist"):
        find(tmp_path / "missing")
    with pytest.raises(CourseError, match="holds no files"):
        find(write_files(tmp_path / "class", {".DS_Store": b""}))
