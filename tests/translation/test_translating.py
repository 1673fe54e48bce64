"""The tools that make the Chinese edition, on small texts of their own."""

import pytest

from course.authoring.translation import sources
from course.authoring.translation.code import translate_code
from course.authoring.translation.command import to_do
from course.authoring.translation.faults import clashes, code_faults, entry_faults, output_faults
from course.authoring.translation.po_files import Entry, translated, updated_entries, write_entries
from course.authoring.translation.prose import translate_markdown

CODE = """\
# Count the hits,
# once.
table = {"recall": 0.5}  # a share
ax.legend(loc="best", title="best")
print(f"recall is {table['recall']:<6.2f}", "of all")
### BEGIN SOLUTION"""
CHINESE = {
    ("comment", "Count the hits, once."): "只数一次。",
    ("comment", "a share"): "比例",
    ("value", "recall"): "召回率",
    ("label", "best"): "最佳",
    ("label", "recall is {table['recall']:<6.2f}"): "召回率为 {table['recall']:.2f}",
    ("label", "of all"): '"全部"',
}


def notebook(code="", printed=""):
    return {"cells": [{"cell_type": "code", "source": code, "outputs": [{"text": printed}]}]}


def test_a_key_changes_everywhere_and_settings_and_markers_nowhere():
    code = translate_code(CODE, lambda kind, english, _: CHINESE[kind, english])
    assert code.splitlines() == [
        "# 只数一次。",
        'table = {"召回率": 0.5}  # 比例',
        'ax.legend(loc="best", title="最佳")',
        """print(f"召回率为 {table['召回率']:.2f}", "\\"全部\\"")""",
        "### BEGIN SOLUTION",
    ]
    assert list(code_faults(notebook(CODE), notebook(code))) == []


def test_markdown_gives_its_paragraphs_and_the_comments_of_its_code():
    text = "One\ntwo\n\n$$x = yz$$\n\n```python\nx = 1  # three\n\ny = 2\n```\n\n</details>"
    assert translate_markdown(text, lambda _, english, __: english.upper()) == (
        text.replace("One\ntwo", "ONE\nTWO").replace("three", "THREE")
    )


@pytest.mark.parametrize(
    ("kind", "english", "chinese", "fault"),
    [
        ("", "**Recall** is $R$, 0.25.", "**召回率**（recall）是 $R$，即0.25。", None),
        ("", r"$$\text{flag } x_\text{cv}$$", r"$$\text{标记 } x_\text{cv}$$", None),
        ("", r"So $J_\text{cv}$", r"所以 $J_\text{验证}$", "formulas"),
        ("", "It is 0.25.", "误差为0.52。", "numbers"),
        ("", "Use `fit`.", "用 `predict`。", "code"),
        ("", "See [it](a.ipynb).", "见[这里](b.ipynb)。", "links"),
        ("", "**Time:** short", "**用时：**很短", "will not render"),
        ("", "It is **recall** here", "这是**召回率（recall）**的意思", "will not render"),
        ("", "$k$ and 5", "$k$5", "next to a digit"),
        ("", "- one\n- two", "- 一和二", "list items"),
        ("", "Yes, it is.", "对,就是它。", "full-width"),
        ("", "### Question 1.1 (2 points)", "### 第 1.1 题（2 分）", "tools look for"),
        ("label", "mean {x:.2f}", "均值 {x:.1f}", "fields"),
        ("label", "{name:<12} wins", "{name:　<6}胜出", None),
        ("label", "recall", "召回率龘", "font"),
    ],
)
def test_a_translation_that_drifts_or_will_not_render_is_noticed(kind, english, chinese, fault):
    faults = entry_faults(sources.Source("lessons/00", "zh", None), (kind, english), chinese)
    assert fault in " ".join(faults) if fault else faults == []


def test_other_computation_and_other_results_are_noticed():
    assert list(code_faults(notebook("f(f'{a}', 1)"), notebook("f(f'{b}', 1)")))
    assert list(output_faults(notebook(printed="error 0.25"), notebook(printed="误差0.26")))
    assert not list(output_faults(notebook(printed="3 of 5"), notebook(printed="5 个中的3个")))
    assert list(clashes({("value", "miss"): "错误", ("value", "mistake"): "错误"}))


def test_an_edit_lists_its_paragraph_and_keeps_the_old_translation_as_an_aid(tmp_path, monkeypatch):
    def page(text):
        return sources.Source(
            "pages/a", "zh", lambda translate: translate_markdown(text, translate)
        )

    monkeypatch.setattr(sources, "translations_folder", lambda _: tmp_path)
    entries = {("", "Hello."): Entry("你好。"), ("", "The error is low."): Entry("误差很小。")}
    write_entries(page(""), entries)
    edited = page("Hello.\n\nThe error is not low.\n\nBye.")
    write_entries(edited, updated_entries(edited))
    assert to_do(edited, updated_entries(edited)) == [
        "'The error is not low.': the English changed",
        "'Bye.': new",
    ]
    assert "误差很小。" in edited.po_file.read_text(encoding="utf-8")
    assert translated(edited) == "你好。\n\nThe error is not low.\n\nBye."
