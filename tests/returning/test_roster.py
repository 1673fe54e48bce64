"""A class list says whose a file is, who handed in nothing, and where the totals go."""

import pytest
from openpyxl import Workbook, load_workbook

from course.errors import CourseError
from course.teaching.names.roster import read_roster
from support.grading import write_files
from support.rounds import SQUARES, give_back, grade, sheet_rows, table, type_in, work

LIST = [
    ["序号", "姓名", "学号", "班级", "平时成绩"],
    [1, "张三", 2023010101, 2301, 90],
    [2, "李四", 2023010102, 2301, 80],
    [3, "王五", 2023010103, 2301, 70],
]
FILES = {
    "计科_2301_2023010101_张三.ipynb": work(),
    "2023010102李四/实验1.ipynb": work(double=SQUARES),
}
MARKS = {"9.1": 1, "9.2": 1}


def as_csv(path, rows=LIST, separator=",", encoding="utf-8"):
    path.write_text(
        "\r\n".join(separator.join(map(str, row)) for row in rows), encoding, newline=""
    )
    return path


def as_workbook(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_a_class_goes_from_a_folder_to_the_platforms_sheet(tmp_path, capsys):
    roster, out = (
        as_workbook(tmp_path / "list.xlsx", [["计科2301 名单"], [], *LIST]),
        tmp_path / "out",
    )
    assert grade(write_files(tmp_path / "class", FILES), out, "--roster", roster) == 0
    assert "Handed in nothing: 王五 (2023010103)." in capsys.readouterr().out
    assert "王五" in (out / "class.html").read_text("utf-8")
    again = write_files(tmp_path / "late", {"2023010102.ipynb": work()})
    assert grade(again, out, "--add") == 0
    assert [(row["student"], row["functions"]) for row in sheet_rows(out)] == [
        ("李四", 3),
        ("张三", 3),
    ]
    type_in(out, {"2023010101": MARKS, "2023010102": MARKS | {"9.2": 2.5}})
    assert give_back(out, "--to", "folder") == give_back(out, "--to", "folder") == 0
    assert not (out / "earlier" / "folder-1").exists()
    assert list(load_workbook(out / "folder" / "class_list.xlsx").active.values) == [
        ("姓名", "学号", "total"),
        ("张三", "2023010101", 5),
        ("李四", "2023010102", 6.5),
        ("王五", "2023010103", None),
    ]


def test_blackboard_gets_its_user_names_and_its_own_heading(tmp_path):
    heading = "HW 9 [Total Pts: 9 Score] |4711"
    rows = [["Last Name", "First Name", "Username", "Student ID", "HW 1 [x] |1", heading]]
    rows += [["Li", "A", "a_li", "100", "7", ""], ["Lee", "Bo", "li", "101", "8", ""]]
    rows += [["Wu", "Di", "di", "102", "8", "7.5"]]
    names = (f"HW 9_{user}_attempt_2026-10-01-09-30-00_hw9.ipynb" for user in ("a_li", "li"))
    files = dict(zip(names, FILES.values(), strict=True))
    grade(write_files(tmp_path / "class", files), out := tmp_path / "out")
    type_in(out, {"a_li": MARKS, "li": MARKS})
    options = ["--roster", as_csv(tmp_path / "list.csv", rows), "--title", "HW 9"]
    assert give_back(out, "--to", "folder", *options) == 0
    assert table(out / "folder" / "class_list.csv") == [
        ["Last Name", "First Name", "Username", heading],
        ["Li", "A", "a_li", "5"],
        ["Lee", "Bo", "li", "4"],
        ["Wu", "Di", "di", "7.5"],
    ]


def test_a_doubtful_number_gets_no_grade_until_it_is_typed(tmp_path, capsys):
    files = {"2023010101_张三.ipynb": work(), "2023010103_李四.ipynb": work(double=SQUARES)}
    options = ["--roster", as_csv(tmp_path / "list.csv")]
    grade(write_files(tmp_path / "class", files), out := tmp_path / "out", *options)
    assert "2023010103_李四.ipynb': not found on the class list" in capsys.readouterr().out
    for number, status, expected in [
        (None, 1, ["5", "", ""]),
        ("2023010103", 1, ["5", "", ""]),
        ("2023010102", 0, ["5", "4", ""]),
    ]:
        type_in(out, {"张三": MARKS, "2023010103_李四": MARKS | {"id": number}}, by="student")
        assert give_back(out, "--to", "folder") == status
        assert [row[-1] for row in table(out / "folder" / "class_list.csv")[1:]] == expected


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"separator": ";"},
        {"rows": [*LIST, ["", "", "合计", "", 240]]},
        {"separator": "\t"},
        {"encoding": "utf-8-sig"},
        {"rows": LIST[1:]},
        {"rows": [["课程：机器学习", "班级：一班"], *LIST]},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("2023010101.ipynb", "张三"),
        ("hw1_２０２３０１０１０１张三.ipynb", "张三"),
        ("2023010102/2023010101.ipynb", None),
        ("12023010101.ipynb", None),
        ("2023010103_李思.ipynb", None),
        ("2023010103_作业.ipynb", "王五"),
        ("2023010103_hw9_toy.ipynb", "王五"),
        ("2023010101_2023010102.ipynb", None),
        ("实验1_2301.ipynb", None),
    ],
)
def test_a_number_is_found_whole_and_alone(tmp_path, form, file, name):
    member = read_roster(as_csv(tmp_path / "list.csv", **form), [file, *FILES], "hw9_toy").find(
        [file]
    )
    assert (member and member.name) == name


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"encoding": "gbk"}, "CSV UTF-8"),
        ({"rows": [*LIST, [4, "赵六", 2023010101, 2301, 0]]}, "2023010101 in 2 rows"),
        ({"rows": [row[:2] + row[3:] for row in LIST]}, "no column"),
        ({"rows": []}, "no column"),
    ],
)
def test_a_list_that_cannot_serve_is_refused(tmp_path, form, cause):
    with pytest.raises(CourseError, match=cause):
        read_roster(as_csv(tmp_path / "list.csv", **form), FILES)


PATHS = {
    "fall2026/hw1/02.ipynb": "Bo Li",
    "fall2026/hw1/cy.ipynb": None,
    "fall2026/01_LiBo.ipynb": None,
    "fall2026/01_bo.ipynb": None,
    "fall2026/01_ada.ipynb": "Ada Li",
    "fall2026/2026_张三丰.ipynb": None,
    "fall2026/03_张三丰.ipynb": None,
    "fall2026/04_张三丰.ipynb": "张三丰",
}


def test_the_works_own_numbers_and_a_classmates_name_mislead_nobody(tmp_path):
    people = {"02": "Bo Li", "01": "Ada Li", "03": "张三", "04": "张三丰", "2026": "Di Wu"}
    rows = [["Course name", "Name", "No."], *(["ML", name, n] for n, name in people.items())]
    roster = read_roster(as_csv(tmp_path / "list.csv", rows), PATHS)
    assert {path: (found := roster.find([path])) and found.name for path in PATHS} == PATHS
