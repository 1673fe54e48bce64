"""Moodle's worksheet: a grade goes under "Grade", in the right people's rows, or nowhere."""

import csv
import shutil
import zipfile

import pytest

from support.grading import write_files
from support.rounds import SQUARES, give_back, grade, table, type_in, work

ENGLISH = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
CHINESE = "识别码,全名,学号,状态,成绩,最高成绩,成绩可以更改,最后修改(提交),最后修改(成绩),评语"
PEOPLE = {72: "Bo Li", 70: "Cy Ray", 71: "Zoë Ng"}


def marked(folder, first, second):
    """Return results in which `first`, with id 71, has 8.5 points and `second`, with 72, has 2."""
    files = {
        f"{first}_71_assignsubmission_file_/hw9.ipynb": work(),
        f"{second}_72_assignsubmission_file/hw9.ipynb": work(double=SQUARES),
    }
    grade(write_files(folder / "class", files), folder / "out")
    type_in(folder / "out", {"71": {"9.1": 3, "9.2": 2.5}, "72": {"9.1": 0, "9.2": 0}})
    return folder / "out"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return marked(tmp_path_factory.mktemp("moodle"), "Zoë Ng", "Bo_Li")


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "out")


def worksheet(people=PEOPLE, header=ENGLISH, word="Participant ", maximum="9.00"):
    rest = ["", maximum, "Yes", "-", "-", "a\nb"]
    people = {id: [name, "5", "None" if id == 70 else "In"] for id, name in people.items()}
    return [header.split(","), *([f"{word}{id}", *own, *rest] for id, own in people.items())]


def with_column(rows, place, values):
    return [[*row[:place], value, *row[place:]] for row, value in zip(rows, values, strict=True)]


def upload(out, rows):
    """Return the exit status, and what stands under the grade's heading, if anything is written."""
    with (out / "given.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    status = give_back(out, "--to", "moodle", "--worksheet", out / "given.csv")
    if not (out / "moodle").exists():
        return status, None
    filled = table(out / "moodle" / "grades.csv")
    column = rows[0].index("Grade" if "Grade" in rows[0] else "成绩")
    for ours, theirs in zip(filled, rows, strict=True):
        assert ours[:column] + ours[column + 1 :] == theirs[:column] + theirs[column + 1 :]
    return status, [row[column] for row in filled[1:]]


def folders(out):
    with zipfile.ZipFile(out / "moodle" / "feedback.zip") as archive:
        return [
            name.removesuffix("_assignsubmission_file/feedback.txt") for name in archive.namelist()
        ]


@pytest.mark.parametrize(
    ("words", "total"), [((), "8.5"), ((CHINESE, "参与者", "9,00"), "8,5")], ids=["English", "not"]
)
def test_moodle_gets_its_own_worksheet_back(out, capsys, words, total):
    assert upload(out, worksheet(PEOPLE, *words)) == (0, ["2", "", total])
    assert folders(out) == ["Bo Li_72", "Zoë Ng_71"]
    assert "grades before the feedback" in capsys.readouterr().out


@pytest.mark.parametrize("people", [PEOPLE, {71: "Zoë Ng"}], ids=["three rows", "one row"])
@pytest.mark.parametrize("header", [ENGLISH, CHINESE], ids=["English", "not"])
@pytest.mark.parametrize("value", ["", "9", "9.00", "seen"])
def test_an_added_column_never_takes_the_grade(out, people, header, value):
    for place in range(2, 11):
        rows = with_column(worksheet(people, header), place, ["mine", *[value] * len(people)])
        shutil.rmtree(out / "moodle", ignore_errors=True)
        _, grades = upload(out, rows)
        is_among_the_landmarks = header != ENGLISH and place < 7
        assert grades[-1] == "8.5" if grades else is_among_the_landmarks


def test_a_row_with_another_name_or_a_locked_grade_is_left(out, capsys):
    rows = worksheet({72: "Di Wu", 71: "Zoë Ng"})
    rows[2][6] = "No"
    assert upload(out, rows) == (1, ["", ""])
    printed = capsys.readouterr().out
    assert (
        "that id is Di Wu's" in printed and "will not change the grade of Participant 71" in printed
    )
    assert "grades of 0 students" in printed


def test_locks_in_an_unknown_language_are_not_passed_over(out, capsys):
    rows = worksheet(header=CHINESE)
    rows[1][6] = "Nein"
    assert upload(out, rows)[0] == 1
    assert "differs between rows" in capsys.readouterr().out


def test_who_submitted_and_was_never_graded_is_named(out, capsys):
    rows = worksheet()
    rows[2][3] = "In - 2 days late"
    assert upload(out, rows) == (1, ["2", "", "8.5"])
    assert "Cy Ray: submitted, but has no work" in capsys.readouterr().out


def test_each_member_of_a_group_gets_its_grade(tmp_path, capsys):
    out = marked(tmp_path, "Team 1", "Team 12")
    rows = with_column(
        worksheet(PEOPLE | {73: "Di Wu"}), 4, ["Group", "Team_1", "Team 12", "Team 21", "Team_1"]
    )
    rows[2][3], rows[3][3] = "In", "None"
    assert upload(out, rows) == (0, ["8.5", "2", "", "8.5"])
    assert sorted(folders(out)) == ["Team 12_72", "Team 1_71"]
    assert upload(out, worksheet()) == (1, ["", "", ""])
    rows[3][4] = "Team 1.2"
    assert upload(out, rows) == (1, ["8.5", "", "", "8.5"])


def test_blind_marking_has_no_names_to_compare(tmp_path):
    rows = [[row[0], *row[3:]] for row in worksheet()]
    assert upload(marked(tmp_path, "Participant", "Participant"), rows) == (0, ["2", "", "8.5"])


def test_moodles_ids_are_never_sent_to_canvas(out, capsys):
    assert give_back(out, "--to", "canvas", "--title", "Homework 9") == 1
    assert "Zoë Ng (71): this is a Moodle id" in capsys.readouterr().out
    assert len(table(out / "canvas" / "grades.csv")) == 2


def test_a_worksheet_with_another_maximum_is_refused(out, capsys):
    assert upload(out, worksheet(maximum="100.00")) == (1, None)
    assert "out of 100, and the assignment out of 9" in capsys.readouterr().err
    assert upload(out, table(out / "grades.csv")) == (1, None)
    assert "lacks participants" in capsys.readouterr().err
