"""Whose file is this? Two people must never become one."""

import pytest

from course.teaching.names.paths import Download
from course.teaching.names.students import Student, Upload, identify_students

CLASSES = {
    "Canvas": {
        "lovelaceada_101_5001_hw1_choosing_a_model.ipynb": ("lovelaceada", "101"),
        "lovelaceada_101_5002_hw1_choosing_a_model-1.ipynb": ("lovelaceada", "101"),
        "lovelaceada_102_5003_mine.ipynb": ("lovelaceada", "102"),
        "李雷_LATE_103_5004_work.zip/my-course/hw1.ipynb": ("李雷", "103"),
    },
    "Canvas, with digits, texts and links": {
        "group1_101_5001_hw1.ipynb": ("group1", "101"),
        "20231234李雷_LATE_102_5002_hw1_2024_300_x.ipynb": ("20231234李雷", "102"),
        "20231235_103_5003_hw1.ipynb": ("20231235", "103"),
        "libo_104_text.html": ("libo", "104"),
        "ng2_LATE_105_link.html": ("ng2", "105"),
    },
    "Canvas, anonymous": {
        "anon_aB3xZ_5001_hw1.ipynb": ("anon", "aB3xZ"),
        "LATE_anon_48213_5002_hw1.ipynb": ("anon", "48213"),
    },
    "Canvas, in a folder that looks like its files": {
        "stats_101_2026_hw1/ada_11_5001_hw1.ipynb": ("ada", "11"),
        "stats_101_2026_hw1/bo_12_5002_work/hw1.ipynb": ("bo", "12"),
        "stats_101_2026_hw1/cy.ipynb": ("cy",),
    },
    "Canvas, one zip": {"stats_101_2026_hw1/ada_11_5001_a.zip/hw1.ipynb": ("ada", "11")},
    "Blackboard": {
        "HW_1_a_li_attempt_2026-10-01-09-30-00_hw1.ipynb": ("a_li", "a_li"),
        "HW_1_a_li_attempt_2026-10-02-11-00-59_mine.ipynb": ("a_li", "a_li"),
        "HW_1_a_li_attempt_2026-10-02-11-00-59.txt": ("a_li", "a_li"),
        "HW_1_s2041_attempt_2026-10-01-09-30-00_a.zip/hw1.ipynb": ("s2041", "s2041"),
    },
    "Moodle": {
        "Zoë Ng_71_assignsubmission_file_/hw1.ipynb": ("Zoë Ng", "71"),
        "Zoë Ng_71_assignsubmission_onlinetext_/onlinetext.html": ("Zoë Ng", "71"),
        "Bo Li_72_assignsubmission_file_hw1.ipynb": ("Bo Li", "72"),
    },
    "a folder each": {
        "week 3/ada/hw1_choosing_a_model.ipynb": ("ada",),
        "week 3/ada/hw1_choosing_a_model (1).ipynb": ("ada",),
        "week 3/bo/my-course/homework/mine.ipynb": ("bo",),
        "week 3/cy.zip/Untitled.ipynb": ("cy",),
        "week 3/cy.zip/report.pdf": ("cy",),
    },
    "a file each": {
        "ada.ipynb": ("ada",),
        "ada (2).ipynb": ("ada",),
        "hw1_bo_final.ipynb": ("bo",),
        "goldberg.ipynb.json": ("goldberg",),
        "homework_1_2024_cy.ipynb": ("2024_cy",),
        "hw1.ipynb": ("hw1",),
    },
    "sections": {
        "monday/ada.ipynb": ("monday/ada",),
        "monday/bo.ipynb": ("monday/bo",),
        "friday/ada/hw1.ipynb": ("friday/ada",),
    },
    "one student": {"ada/hw1.ipynb": ("ada",)},
    "folders, with files that look like Canvas's": {
        "ada/CS_229_2026_exam.ipynb": ("ada",),
        "bo/CS_229_2026_exam.ipynb": ("bo",),
    },
    "folders, with a Canvas-like file of each student's own": {
        "ada/ada_101_2026_exam.ipynb": ("ada",),
        "bo/bo_102_2027_exam.ipynb": ("bo",),
    },
    "class, number and name": {
        "计科_2301_2023010101_张三.ipynb": ("计科_2301_2023010101_张三",),
        "计科_2301_2023010102_李四.ipynb": ("计科_2301_2023010102_李四",),
        "软件_2302_2023020101_王五.ipynb": ("软件_2302_2023020101_王五",),
    },
    "class and number": {
        "计科_2301_2023010101_hw1.ipynb": ("计科_2301_2023010101",),
        "计科_2301_2023010102_hw1.ipynb": ("计科_2301_2023010102",),
    },
    "Canvas groups": {
        "lab3_103_5003_hw1.ipynb": ("lab3", "103"),
        "team_7_105_5005_hw1.ipynb": ("team_7", "105"),
        "team_8_LATE_106_5006_hw1.ipynb": ("team_8", "106"),
        "ada_7_5007_2023010101_hw1.ipynb": ("ada", "7"),
    },
    "Canvas, only numbered groups": {
        "team_7_105_5005_hw1.ipynb": ("team_7", "105"),
        "team_8_106_5006_hw1.ipynb": ("team_8", "106"),
    },
    "Canvas, every file beginning with a number": {
        "ada_101_5001_2023010101_hw1.ipynb": ("ada", "101"),
        "bo_102_5002_2023010102_hw1.ipynb": ("bo", "102"),
    },
    "Canvas, where either reading fits": {
        "red_1_105_5005_hw1.ipynb": ("red_1_105_5005_hw1.ipynb",),
        "blue_2_106_5006_hw1.ipynb": ("blue_2_106_5006_hw1.ipynb",),
    },
    "two Canvas downloads in one folder": {
        "monday.zip/ada_11_501_hw1.ipynb": ("ada", "11"),
        "monday.zip/bo_12_502_hw1.ipynb": ("bo", "12"),
        "friday.zip/cy_13_503_hw1.ipynb": ("cy", "13"),
    },
}


def download(files):
    return Download([tuple(file.split("/")) for file in files], "hw1_choosing_a_model")


@pytest.mark.parametrize("files", CLASSES.values(), ids=CLASSES)
def test_students_are_told_from_paths(files):
    found = [student for student, _ in identify_students([download(files)])]
    assert found == [Student(*fields) for fields in files.values()]


def test_canvas_says_what_was_uploaded_and_whether_it_was_late():
    files = ["ada_LATE_11_501_work.zip/hw1.ipynb", "bo_12_502_hw1.ipynb", "cy_13_text.html"]
    uploads = [upload for _, upload in identify_students([download(files)])]
    assert uploads == [Upload(501, ".zip", True), Upload(502, ".ipynb"), Upload()]


@pytest.mark.parametrize(
    ("earlier", "late", "is_known"),
    [
        (["ada/hw1.ipynb", "bo/hw1.ipynb"], "ada/mine.ipynb", True),
        (["ada.ipynb", "bo.ipynb"], "late/ada.ipynb", True),
        (["ada_11_501_hw1.ipynb", "bo_12_502_hw1.ipynb"], "ada_LATE_11_507_hw1.ipynb", True),
        (["monday/ada.ipynb", "monday/bo.ipynb", "friday/cy/a.ipynb"], "monday/ada.ipynb", True),
        (["ada/CS_229_2026_exam.ipynb"], "bo/CS_229_2026_exam.ipynb", False),
        (["late/ada.ipynb"], "late/bo.ipynb", False),
        (["计科_2301_2023010101_张三.ipynb"], "计科_2301_2023010102_李四.ipynb", False),
    ],
)
def test_one_late_file_is_read_in_the_light_of_the_class(earlier, late, is_known):
    known = [student for student, _ in identify_students([download(earlier)])]
    ((student, _),) = identify_students([download(earlier), download([late])], known)
    assert (student.key == known[0].key) == is_known
    assert student.key not in [other.key for other in known[1:]]
