"""Answers are shown with their formulas and pictures, and a student's text stays text."""

import base64
import io
import json
import re

import pytest
from markupsafe import Markup
from PIL import Image

from course.answers import written_answers
from course.notebooks import read_notebook
from course.pages import page
from course.teaching.results.markup import render
from course.teaching.results.record import Answer
from support.grading import TEMPLATE, TOY


def png(width):
    file = io.BytesIO()
    Image.effect_noise((width, 200), 99).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


@pytest.fixture
def with_pictures(tmp_path):
    def attached(source, width, name="image.png"):
        files = {name: {"image/png": png(width)}}
        return {"cell_type": "markdown", "source": source, "attachments": files}

    cells = [
        attached("**Answer 9.1**\n\nWith $\\frac{1}{n}$: ![a](attachment:image.png)", 10),
        attached('<img src="attachment:image.png" width="50%">', 20),
        attached("![b](attachment:my%20plot.png)", 30, "my plot.png"),
        {"cell_type": "markdown", "source": f"![c](data:image/png;base64,{png(400)})\n\nThe end."},
        {"cell_type": "code", "source": "plot()", "outputs": [{"data": {"image/png": png(50)}}]},
    ]
    (tmp_path / "file").write_text(json.dumps({"cells": cells}), encoding="utf-8")
    return written_answers(read_notebook(tmp_path / "file", ""), TOY.questions, TEMPLATE)["9.1"]


def test_every_kind_of_picture_is_shown_and_crowds_out_no_text(with_pictures):
    shown = render(with_pictures)
    pictures = re.findall(r'<img src="data:image/png;base64,([^"]+)"', shown)
    widths = [Image.open(io.BytesIO(base64.b64decode(each))).width for each in pictures]
    assert widths == [10, 20, 30, 400, 50]
    assert "<mfrac>" in shown and "The end." in shown and "Cut here" not in shown


def test_a_derivation_keeps_its_lines():
    shown = render(Answer(r"$$\begin{aligned} c &= 50p \\ f &= 10 \end{aligned}$$"))
    assert shown.count("<mtr>") == 2 and "&amp;" not in shown


def test_a_digit_may_touch_a_formula():
    shown = render(Answer(r"召回率$\approx$0.53，代价是5$\times$222"))
    assert re.sub("<[^>]*>", "", shown).strip() == "召回率≈0.53，代价是5×222"


@pytest.mark.parametrize(
    "text", ["A call costs $5, and 20% of misses cost $100.", "误报$5，漏报$50", "$5 or $-1"]
)
def test_prices_are_no_formula(text):
    assert render(Answer(text)) == f"<p>{text}</p>\n"
    assert render(Answer("$2x$ and $5 \\times $3")).count("<math") == 2
    assert render(Answer(r"$5 for $\beta$")).startswith("<p>$5 for <math")


HOSTILE = [
    "<script>alert(1)</script> <img src=x onerror=alert(1)> <style>p {}</style>",
    "[click](javascript:alert(1)) <http://example.invalid> ![a](http://example.invalid/a.png)",
    r"$\text{</math><script>alert(1)</script>}$ $\text{&#60;img src=x&#62;}$",
    r'$\href{javascript:alert(1)}{x}$ $$\style{position:fixed}{x}$$ $\color{red" onclick="a}x$',
    r"$\def\a{\a\a}\a$ $\frac{$ ```" + '\n``` "><b onclick=a>\ncode\n```',
]


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_markup_stays_text(text):
    for name, attributes in re.findall(r"<(\w+)([^>]*)>", render(Answer(text))):
        assert name in ("p", "code", "pre", "mark") or name.startswith("m")
        assert set(re.findall(r'([\w-]+)="', attributes)) <= {"display", "class"}


@pytest.mark.slow
def test_a_browser_draws_it_and_asks_for_nothing(tmp_path, with_pictures):
    pytest.importorskip("playwright.sync_api", reason="needs the group `browser`")
    from support import lab

    if lab.CHROMIUM is None:
        pytest.skip("needs Chromium on the PATH")
    body = render(with_pictures) + Markup().join(render(Answer(text)) for text in HOSTILE)
    (tmp_path / "page.html").write_text(page("base.html", title="") + str(body), encoding="utf-8")
    with lab.browser_page() as browser:
        asked = []
        browser.on("request", lambda request: asked.append(request.url))
        browser.goto((tmp_path / "page.html").as_uri())
        assert browser.evaluate("[...document.images].every(each => each.naturalWidth > 0)")
        above, below = (browser.locator("mfrac > *").nth(i).bounding_box()["y"] for i in (0, 1))
    assert above < below
    assert [url for url in asked if not url.startswith("data:")] == [
        (tmp_path / "page.html").as_uri()
    ]
