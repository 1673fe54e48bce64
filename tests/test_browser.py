"""A student's first minutes, in Chromium."""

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


def test_a_lesson_runs_follows_a_slider_and_keeps_its_picture(tmp_path):
    with lab.course_server(tmp_path) as address, lab.browser_page() as page:
        without_token = address.split("?")[0] + "api/contents"
        assert page.request.get(without_token).status == 403

        page.goto(address)
        lab.wait_for_kernel(page)
        notebook = page.locator(lab.NOTEBOOK)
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
        playwright.expect(notebook.get_by_text("error rate of always").last).to_be_visible()
        assert notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        page.evaluate(SAVE)

        page.locator(".jp-DirListing-item", has_text="glossary.md").dblclick()
        playwright.expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Glossary")

    saved = (tmp_path / "my-course" / LESSONS[0].name).read_bytes()
    assert b"widget-state" not in saved
    (tmp_path / "my-course" / "labs" / "my notes #1 50%.ipynb").write_bytes(saved)
    with lab.course_server(tmp_path) as address, lab.browser_page() as page:  # the next day
        page.goto(address)
        lab.wait_for_notebook(page, "labs/my notes #1 50%.ipynb")
        lab.scroll_to_cell(page, "explore(draw_line")
        tab = page.evaluate("jupyterapp.shell.currentWidget.id")  # yesterday's is open behind it
        cell = page.locator(f"#{tab} .jp-CodeCell", has_text="explore(draw_line")
        playwright.expect(cell.locator("img")).to_be_visible()
        playwright.expect(cell.locator("img")).not_to_have_js_property("naturalWidth", 0)
        assert cell.locator("img").evaluate(lab.PIXELS) == shown
        assert "widget" not in cell.locator(".jp-OutputArea").inner_text()


def test_a_quiz_is_sat_and_its_score_outlives_a_rerun(tmp_path):
    with lab.course_server(tmp_path) as address, lab.browser_page() as page:
        page.goto(address)
        lab.wait_for_kernel(page)
        lab.open_notebook(page, LESSONS[8].name)
        lab.scroll_to_cell(page, 'quiz("08")')
        page.locator(".jp-CodeCell .cm-content", has_text='quiz("08")').press("Control+Enter")
        right = lab.sit_a_round(page)
        page.evaluate(SAVE)
        page.locator(".jp-CodeCell .cm-content", has_text='quiz("08")').press("Control+Enter")
        playwright.expect(page.get_by_text("No answers yet.")).to_be_visible()
        page.evaluate(SAVE)
    assert b"widget-view" not in (tmp_path / "my-course" / LESSONS[8].name).read_bytes()
    assert f" {right}/10 " in report(saved_notebooks(tmp_path / "my-course"))
