"""The Chinese keeps to the glossary, and its commands ask for Chinese."""

import argparse
import re
from importlib import import_module

import pandas as pd
import pytest
from matplotlib.figure import Figure

from course.authoring.translation.prose import TAKE_LANG, translate_page
from course.authoring.translation.sources import PAGES, page_in
from course.cli import COMMANDS
from helpers.language import speaking, translations_folder
from helpers.plots.diagnosis import plot_error_parts
from helpers.plots.groups import plot_duel
from helpers.plots.penalties import METHOD_COLOURS
from helpers.plots.subsets import plot_contest
from support.notebooks import ROOT

REJECTED = {
    "被标记|不标记": "判为正例, since 标记 is a label",
    "稀[有少]的?类别": "少数类",
    "负例": "反例",
    "预研究": "预实验",
    "三种大小": "三种范数",
    "接收者操作特征": "受试者工作特征",
    "完美的得分": "理想的分类器",
    "典型的?偏离|偏离的平[方均]": "误差 or 残差",
    r"次数 \d+ ?(最常)?胜出": "4 次多项式胜出",
    "承诺|许诺|兑现|瞄准|照搬|照抄": "the operation, and no metaphor",
}


def test_no_rejected_term_is_used():
    files = sorted(translations_folder("zh").glob("*/*.po"))
    found = [
        f"{path.parent.name}/{path.name} has {term[0]}: write {better}"
        for path in files
        for pattern, better in REJECTED.items()
        if (term := re.search(pattern, path.read_text("utf-8")))
    ]
    assert files and found == []


def test_the_rule_knows_every_command_that_takes_a_language():
    def takes_one(module):
        import_module(f"course.{module}").add_arguments(parser := argparse.ArgumentParser())
        return "--lang" in parser.format_usage()

    assert {name for name, (module, _) in COMMANDS.items() if takes_one(module)} == set(TAKE_LANG)


@pytest.mark.parametrize(
    "marked",
    [
        "Run `course start@`, then `course progress` or `uv run course quiz 05@`.",
        "```sh\nuv run --extra slides course slides 08@   # a deck\ncourse quiz 05@\n```",
        "```sh\ncourse start [DIR] [--lang zh]\ncourse grade lab1 work.zip\n```",
        "```sh\nuv run course start   # English\nuv run course start --lang zh\n```",
        "The course slides are short.",
    ],
)
def test_a_translated_command_asks_for_its_language(marked):
    page = translate_page(marked.replace("@", ""), lambda _, english, __: english, "zh")
    assert page == marked.replace("@", " --lang zh")


@pytest.mark.parametrize("page", PAGES)
def test_no_stored_page_has_a_command_without_its_language(page):
    text = (ROOT / page_in(page, "zh")).read_text("utf-8")
    commands = re.findall(rf"course (?:{'|'.join(TAKE_LANG)})\b[^`\n]*", text)
    assert [each for each in commands if "--lang zh" not in each and "英文版" not in each] == []


def test_figures_read_a_table_whose_headings_are_translated():
    def table(level, values):
        index = pd.MultiIndex.from_product([values, [0, 1]], names=[level, "seed"])
        return pd.DataFrame({"Lasso": 1.0, "组 Lasso": 2.0}, index)

    parts, contest, duel = Figure().subplots(3)
    with speaking("zh"):
        plot_error_parts(pd.DataFrame({"噪声": [1], "偏差²": [2], "variance": [3]}), ax=parts)
        plot_contest(table("噪声", [1, 2]), ax=contest)
        plot_duel(table("真值", ["成组", "零散"]), ax=duel)
    assert [bar.get_height() for bar in parts.patches] == [1, 2, 3]
    assert contest.lines[1].get_color() == METHOD_COLOURS["Group Lasso"]
    assert duel.collections[0].get_offsets().tolist() == [[1, 2], [1, 2]]
