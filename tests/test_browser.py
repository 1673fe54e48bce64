"""A student's first minutes, in Chromium."""

import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="needs the group `browser`")

from course.studying.folder import saved_notebooks  # noqa: E402
from course.studying.progress import report  # noqa: E402
from support import lab  # noqa: E402
from support.notebooks import LESSONS  # noqa: E402

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(lab.CHROMIUM is None, reason="needs Chromium on the PATH"),
]
SAVE = "jupyterapp.shell.currentWidget.context.save()"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def address(home):
    with lab.course_server(home) as address:
        yield address


@pytest.fixture(scope="module")
def page(address):
    with lab.browser_page() as page:
        page.goto(address)
        lab.wait_for_notebook(page, LESSONS[0].name)
        yield page


def test_the_files_need_the_token(page, address):
    with lab.new_page(page.context.browser) as stranger:  # with no cookie
        assert stranger.request.get(address.split("?")[0] + "api/contents").status == 403


def test_a_lesson_runs_follows_a_slider_and_keeps_its_picture(page, home, tmp_path):
    notebook = lab.open_notebook(page, LESSONS[0].name)
    playwright.expect(notebook.locator("h1")).to_contain_text("Start here")

    lab.scroll_to_cell(page, "explore(draw_line")
    stored = notebook.locator(".jp-RenderedImage img")
    playwright.expect(stored).to_be_visible()
    playwright.expect(stored).not_to_have_js_property("naturalWidth", 0)

    lab.run_all_cells(page)
    lab.scroll_to_cell(page, "explore(draw_line")
    picture = notebook.locator("img.widget-image")
    playwright.expect(picture).to_be_visible()
    playwright.expect(picture).not_to_have_js_property("naturalWidth", 0)
    lab.press_and_see_change(notebook.get_by_role("slider").first, "ArrowRight", picture)

    # One drag goes on through redrawing and through a save.
    handle = notebook.get_by_role("slider").first
    handle.hover()
    left, top = (handle.bounding_box()[side] for side in "xy")
    page.mouse.down()
    for pixels in (50, 100):
        source = picture.get_attribute("src")
        page.mouse.move(left + pixels, top)
        playwright.expect(picture).not_to_have_attribute("src", source)
        page.evaluate(SAVE)
    page.mouse.up()
    shown = picture.evaluate(lab.PIXELS)

    lab.scroll_to_cell(page, "classifier.predict_proba")
    printed = notebook.locator(".jp-OutputArea", has_text="error rate of always")
    playwright.expect(printed).to_be_visible()

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.evaluate(SAVE)
    saved = (home / "my-course" / LESSONS[0].name).read_bytes()
    assert b"widget-state" not in saved
    assert b'"stderr"' not in saved
    for name in ("my-course", "config"):  # before the next tab opens and the layout is rewritten
        shutil.copytree(home / name, tmp_path / name)

    page.locator(".jp-DirListing-item", has_text="glossary.md").dblclick()
    playwright.expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Glossary")

    # The next day, in that copy, since the other tests still use today's server.
    (tmp_path / "my-course" / "labs" / "my notes #1 50%.ipynb").write_bytes(saved)
    with lab.course_server(tmp_path) as address, lab.new_page(page.context.browser) as later:
        later.goto(address)
        notes = lab.wait_for_notebook(later, "labs/my notes #1 50%.ipynb")
        playwright.expect(later.get_by_role("tab", name=LESSONS[0].name)).to_be_visible()
        lab.scroll_to_cell(later, "explore(draw_line")
        cell = notes.locator(".jp-CodeCell", has_text="explore(draw_line")
        playwright.expect(cell.locator("img")).to_be_visible()
        playwright.expect(cell.locator("img")).not_to_have_js_property("naturalWidth", 0)
        assert cell.locator("img").evaluate(lab.PIXELS) == shown
        assert "widget" not in cell.locator(".jp-OutputArea").inner_text()


def test_a_quiz_is_sat_and_its_score_outlives_a_rerun(page, home):
    notebook = lab.open_notebook(page, LESSONS[8].name)
    lab.scroll_to_cell(page, 'quiz("08")')
    cell = notebook.locator(".jp-CodeCell .cm-content", has_text='quiz("08")')
    cell.press("Control+Enter")
    right = lab.sit_a_round(page)
    page.evaluate(SAVE)
    cell.press("Control+Enter")
    playwright.expect(page.get_by_text("No answers yet.")).to_be_visible()
    page.evaluate(SAVE)
    assert b"widget-view" not in (home / "my-course" / LESSONS[8].name).read_bytes()
    assert f" {right}/10 " in report(saved_notebooks(home / "my-course"))
