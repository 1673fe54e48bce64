"""Hints, reports and figures in Chinese."""

import re

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from course.authoring.figures import text_faults
from helpers.homework import check
from helpers.language import later, speaking, tr, use_language, wrap
from helpers.plots import use_course_style
from helpers.plots.spam import plot_word_weights
from helpers.selection import three_way_split


@pytest.fixture
def figure():
    with mpl.rc_context():
        use_course_style()
        yield Figure()


def test_a_hint_is_in_the_language_of_the_notebook(capsys):
    def specificity(y, predicted):
        return np.mean(predicted[y == 0] == 1)

    try:
        use_language("zh")
        check(specificity)
    finally:
        use_language("en")
    chinese = capsys.readouterr().out
    assert chinese.startswith("specificity：还不对。")
    assert not re.search("[a-z]+ [a-z]+ [a-z]+", chinese)
    check(specificity)
    assert capsys.readouterr().out.startswith("specificity: not yet. That is the share")


def test_an_error_is_in_chinese():
    with speaking("zh"), pytest.raises(ValueError, match="行数不一致：X 有 3 行"):
        three_way_split(np.zeros((3, 1)), np.zeros(2))


def test_one_text_serves_two_readers():
    text = later("code cell {cell}: {error}", cell=3, error=later("It crashed or ended Python."))
    with speaking("zh"):
        assert text == "code cell 3: It crashed or ended Python"
        assert tr(text) == "第 3 个代码单元格：它使 Python 崩溃或退出了"


def test_chinese_wraps_by_its_width_and_no_line_begins_with_a_stop():
    lines = wrap("请用 np.nanargmax，不要四舍五入。" * 9, 30).splitlines()
    assert max(len(line.encode("gb2312")) for line in lines) in (29, 30)
    assert not [line for line in lines if line[0] in "，。"]
    assert sum(line.count("np.nanargmax") for line in lines) == 9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weight", ["normal", "bold"])
@pytest.mark.parametrize("label", ["月收入（元）β₂", "阈值 $t$，偏差² 与 λ ± σ"])
def test_chinese_has_glyphs_also_beside_a_formula(figure, caplog, label, weight):
    figure.text(0.1, 0.5, label, weight=weight)
    FigureCanvasAgg(figure).draw()
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_character_with_no_glyph_is_a_fault(figure):
    figure.text(0.5, 0.5, "你好 한")
    assert text_faults(figure) == ["'你好 한' has no glyph for 한"]


def test_typed_chinese_is_drawn_as_it_was_typed(figure):
    ax = plot_word_weights(pd.Series({"你好": 1.0, "한": -1.0}), ax=figure.subplots())
    assert [label.get_text() for label in ax.get_yticklabels()] == ["你好", "U+D55C"]
