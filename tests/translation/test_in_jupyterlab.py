"""A Chinese folder, as its student sees it."""

import sys

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="needs the group `browser`")

from support import lab  # noqa: E402
from support.notebooks import TRANSLATIONS, cells, read  # noqa: E402

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(lab.CHROMIUM is None, reason="needs Chromium on the PATH"),
]
START = "from course.cli import main; main(['start', '--lang', 'zh'])"
YOUR_TURN = """from helpers.homework import check
def specificity(y, predicted):
    raise NotImplementedError()
check(specificity)"""
ADD_CELL = """source => {
    jupyterapp.shell.currentWidget.model.sharedModel.addCell({cell_type: 'code', source});
}"""
# JupyterLab's own renderer, with its own rules for stars.
LEFT_OVER = """async sources => {
    const registry = jupyterapp.shell.currentWidget.content.rendermime, faults = [];
    for (const source of sources) {
        const renderer = registry.createRenderer('text/markdown');
        await renderer.renderModel(registry.createModel({data: {'text/markdown': source}}));
        renderer.node.querySelectorAll('code').forEach(code => code.remove());
        if (renderer.node.textContent.includes('**')) faults.push(source);
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    command = [sys.executable, "-c", START]
    with lab.jupyter_server(command, home) as address, lab.browser_page() as page:
        page.goto(address)
        lab.wait_for_notebook(page, "00_start_here.ipynb")
        yield page


def test_the_menus_are_chinese(page):
    playwright.expect(page.locator(".lm-MenuBar-itemLabel", has_text="运行")).to_be_visible()


def test_all_bold_renders_beside_full_width_punctuation(page):
    sources = [cell.source for path in TRANSLATIONS for cell in cells(read(path), "markdown")]
    broken = "**用时：**很短"
    assert page.evaluate(LEFT_OVER, [broken, *dict.fromkeys(sources)]) == [broken]


def test_a_slider_and_a_check_speak_chinese(page):
    page.evaluate(ADD_CELL, YOUR_TURN)
    lab.run_all_cells(page)
    lab.scroll_to_cell(page, "check(specificity)")
    playwright.expect(page.get_by_text("specificity：尚未作答。")).to_be_visible()
    lab.scroll_to_cell(page, "explore(draw_line")
    playwright.expect(page.locator(".widget-label", has_text="截距")).to_be_visible()
