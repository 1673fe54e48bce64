"""The command, the format, and the pieces that a slide is made of."""

import os
import re
import time
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from course.cli import main
from course.errors import CourseError
from course.teaching.slides import command, lesson
from course.teaching.slides.deck import course_decks, read_deck
from course.teaching.slides.faults import screen_faults
from course.teaching.slides.lesson import Lesson
from course.teaching.slides.outputs import output_html
from course.teaching.slides.pictures import Picture, figure_picture, picture_of
from course.teaching.slides.screens import Screen, screens_of
from course.teaching.slides.sliders import Control, Slider, lesson_sliders, slider_of
from helpers.plots import use_course_style
from support.notebooks import LESSONS

needs_the_extra = pytest.mark.skipif(
    not all(map(command.find_spec, command.EXTRA)), reason="needs the extra `slides`"
)
OPENING = "# Mine\n@class 0\n## One\n"


@pytest.fixture(autouse=True)
def course_style():
    with rc_context():
        use_course_style()
        yield


@pytest.fixture
def build(tmp_path, capsys):
    def build(text, *options):
        (deck := tmp_path / "08_mine.md").write_text(OPENING + text, "utf-8")
        status = main(["slides", str(deck), "--out", str(tmp_path / "out"), *options])
        return status, "".join(capsys.readouterr())

    return build


def stand_in(folder, drawing):
    return SimpleNamespace(folder=folder, language="en", drawing=lambda place: drawing())


def test_without_the_extra_it_says_how_to_get_it(build, monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    status, said = build("")
    assert status == 1
    assert "--extra slides" in said


@needs_the_extra
def test_an_instructors_words_stay_text_and_her_files_stay_hers(build, tmp_path):
    assert build("<script>alert(1)</script> costs $5, not $x^2$\n@say <b>")[0] == 0
    page = tmp_path / "out" / "08_mine.html"
    assert "&lt;script&gt;alert(1)&lt;/script&gt; costs $5, not <math" in page.read_text("utf-8")
    assert build("Second thoughts")[0] == 0
    page.write_bytes(edited := page.read_bytes().replace(b"Second", b"Third!"))
    assert build("More")[0] == 1
    assert page.read_bytes() == edited

    copy = ["slides", "8", "--source", "--out", str(tmp_path)]
    assert main(copy) == 0
    (source := tmp_path / course_decks()["08"].name).write_text("mine", "utf-8")
    assert main(copy) == 1
    assert source.read_text("utf-8") == "mine"


@needs_the_extra
def test_a_copy_is_translated_where_it_is_unchanged(build, tmp_path):
    assert build("Is it any good?\n\nMy own words.", "--lang", "zh")[0] == 0
    page = (tmp_path / "out" / "08_mine.zh.html").read_text("utf-8")
    assert "<p>它算好吗？</p>\n<p>My own words.</p>" in page


@needs_the_extra
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("@figure gone", "0 of the figure cells in lesson 08 contain 'gone'"),
        ("@figure plt.show", "5 of the figure cells"),
        ("@figure plot_gains | pane 1", "takes panel and size, not pane"),
        ("@figure plot_gains | size big", "whole numbers"),
        ("@figure plot_gains | size 5000 10", "a width and a height"),
        ("@figure plot_gains\n@slider draw", "room for one"),
        ("@output plot_gains | rows 3", "lines 1 to 2"),
        ("@poll gone", "no question 'gone'"),
        ("@picture x", "there is no @picture"),
        ("@minutes five", "a number of minutes"),
        ("- [ ] a\n- [ ] b", "exactly one choice"),
        ("# Meant as a slide\nIts words", "on no slide"),
    ],
)
def test_a_mistake_is_named_with_its_line(build, text, said):
    status, found = build(text)
    assert status == 1
    assert said in found
    assert re.search(r"08_mine\.md, line [345]", found)


def faults_on_screen(tmp_path, text):
    (path := tmp_path / "08.md").write_text(OPENING + text, "utf-8")
    return list(screen_faults(screens_of(read_deck(path), Lesson("08"))[1]))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("So $x", "its closing $"),
        ("@say $\\lamda$", "\\lamda as typed"),
        ("** bold**", "bold is"),
        ("##Two", "a space after"),
        ("Words\n  @say Secret", "indented"),
        ("* [x] Yes", "a choice begins"),
        ("![Me](me.png)", "no picture files"),
        ("<!-- to myself -->", "no HTML"),
    ],
)
def test_source_that_would_be_projected_is_named(tmp_path, text, advice):
    (fault,) = faults_on_screen(tmp_path, text)
    assert advice in fault


def test_prices_code_and_formulas_are_not_mistakes(tmp_path):
    text = "It costs $5, or $6.\n\n`x ** 2` and $\\arg\\min_b b$\n```python\n@cache\n#no\n```"
    assert faults_on_screen(tmp_path, text) == []


@pytest.mark.parametrize("text", ["So $ x $", "So\n$$x$$"])
def test_a_formula_may_be_written_as_in_a_notebook(tmp_path, text):
    (path := tmp_path / "08.md").write_text(OPENING + text, "utf-8")
    shown = screens_of(read_deck(path), Lesson("08"))[1].text
    assert "<mi>x</mi>" in shown
    assert "$" not in shown


def test_a_sliders_fault_names_its_first_stop():
    good, bad = (Picture("", 1, 1, 20, faults) for faults in ([], ["it overlaps"]))
    slider = Slider([Control("λ", ["1", "10", "100"], [1, 10, 100], 0)], [good, bad, bad])
    screen = Screen("line 3", "plain", "", "", 0, [], [], slider=slider)
    assert list(screen_faults(screen)) == ["line 3: in the figure at λ 10, it overlaps"]


def test_a_windows_file_reads_alike_and_code_is_not_a_heading(tmp_path):
    text = OPENING + "```python\n# a comment\n\n@cache\n```\n@say One\ntwo.\n"
    (path := tmp_path / "08.md").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    _, slide = read_deck(path)
    assert slide.body == ["```python\n# a comment\n\n@cache\n```"]
    assert slide["say"] == ["One two."]
    path.write_bytes(text.encode("utf-16"))
    with pytest.raises(CourseError, match="not UTF-8"):
        read_deck(path)


def test_a_name_follows_its_cell_and_a_run_is_kept_until_the_code_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(lesson, "edition_folder", lambda *_: tmp_path)
    monkeypatch.setattr(lesson, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(lesson, "version", str)
    notebook = nbformat.read(LESSONS[8], as_version=4)

    def now():
        nbformat.write(notebook, tmp_path / LESSONS[8].name)
        return Lesson("08").find("figure", "plot_gains"), Lesson("08").folder

    place, folder = now()
    notebook.cells[0].source += " More words."
    assert now() == (place, folder)
    notebook.cells[1].source += "\nSEED = 1"
    assert now()[1] != folder
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell("New"))
    assert now()[0] == place + 1


def test_a_new_run_removes_the_lessons_long_outdated_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(lesson, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(lesson, "version", str)
    monkeypatch.setattr(lesson, "run_cells", lambda *_, first: None)
    for name, days in {"08-en-old": 8, "08-en-new": 6, "08-zh-old": 8, "09-en-old": 8}.items():
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, 2 * (time.time() - days * 24 * 3600,))
    (source := Lesson("08"))._run()
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {source.folder.name, "08-en-new", "08-zh-old", "09-en-old"}


def test_a_table_gives_the_rows_and_columns_asked_for():
    source = Lesson("08")
    html = output_html(source.cells[source.find("output", 'table["t"]')], [3], [5, 3])
    assert html.striptags() == "t recall 90% recall 0.069 0.909"


@pytest.mark.parametrize(
    ("index", "rows"),
    [
        (None, ["a", "5", "6"]),
        (pd.Index([0, 1], name="k"), ["k a", "0 5", "1 6"]),
        ([2, 4], ["a", "2 5", "4 6"]),
    ],
)
def test_a_table_has_one_heading_and_no_index_that_only_counts(index, rows):
    stored = pd.DataFrame({"a": [5, 6]}, index=index).to_html()
    html = output_html(SimpleNamespace(outputs=[{"data": {"text/html": stored}}]), [], [])
    assert [row.striptags() for row in html.split("</tr>")[:-1]] == rows


def test_small_text_is_raised_and_a_collision_is_reported():
    figure = Figure()
    figure.text(0.1, 0.5, "a rather long label", fontsize=4)
    figure.text(0.2, 0.5, "another", fontsize=4)
    picture = picture_of(figure, (600, 300))
    assert picture.smallest_text == 20
    assert picture.faults == ["'a rather long label' overlaps 'another'"]


def test_a_figure_loses_its_headline_and_a_panel_keeps_what_it_shared(tmp_path):
    figure = Figure()
    left, right = figure.subplots(1, 2, sharey=True)
    figure.suptitle("The answer")
    left.set_ylabel("error")
    right.set_title("Degree 14")
    figure_picture(stand_in(tmp_path, lambda: figure), 0, (600, 400), panel=2)
    assert (figure.get_suptitle(), figure.axes) == ("", [right])
    assert (right.get_title("left"), right.get_ylabel()) == ("Degree 14", "error")
    assert right.get_position().width > 0.7


def test_a_slider_is_thinned_keeps_its_start_and_is_drawn_once(tmp_path, monkeypatch):
    monkeypatch.setattr("course.teaching.slides.sliders.MOST_PICTURES", 9)
    drawn, stops = [], [(str(value), value) for value in range(101)]
    offered = {"a": ("a", stops, 47), "b": ("b", stops, 0)}
    source = stand_in(tmp_path, lambda: (lambda figure, a, b: drawn.append((a, b)), offered))
    a, b = slider_of(source, 0, {"b": "7 9"}).controls
    assert (a.values, a.start, b.values) == ([0, 47, 68, 100], 1, [7, 9])
    assert drawn[-3:] == [(68, 9), (100, 7), (100, 9)]
    drawn.clear()
    assert len(slider_of(source, 0, {"b": "7 9"}).pictures) == 8
    assert drawn == []
    with pytest.raises(CourseError, match="not at 101"):
        slider_of(source, 0, {"b": "101"})


@needs_the_extra
@pytest.mark.slow
def test_the_site_gets_the_decks_slider():
    ((place, slider),) = lesson_sliders("08", "en").items()
    assert "explore(" in Lesson("08").cells[place].source
    (control,) = slider.controls
    assert control.labels[:3] == ["0", "0.01", "0.02"]
    assert control.labels[control.start] == "0.5"
    assert len({picture.address for picture in slider.pictures}) == len(control.labels)
