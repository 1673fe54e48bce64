"""Time from key press to new picture in JupyterLab: `explore` beside `ipywidgets.interact`.

uv run --group browser python -m tests.benchmarks.sliders
"""

import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Locator, Page

from course.running import KERNEL
from tests.support import lab
from tests.support.notebooks import NOTEBOOKS, cells, read

ROUNDS = 12
# `explore` must draw the first step from scratch, and has the later ones ready.
TRIPS = {"first step": ["ArrowRight"], "further steps": 3 * ["ArrowRight"]}
INTERACT = """\
from ipywidgets import interact

@interact(degree=(1, 10))
def with_pyplot(degree=2):
    draw_degree(plt.figure(), degree)
    plt.locator_params(nbins=5)  # as explore does
    plt.show()
"""
# Resolves with the milliseconds from the next key press until a picture in the cell has loaded.
STOPWATCH = """cell => { window.elapsed = new Promise(done => {
    let start;
    const once = {capture: true, once: true};
    cell.addEventListener('keydown', () => start = performance.now(), once);
    cell.addEventListener('load', () => done(performance.now() - start), once);
}) }"""


def write_notebook(path: Path) -> None:
    """Write lesson 02 up to its slider, then the same figure under `interact`."""
    sources = [cell.source for cell in cells(read(NOTEBOOKS / "02_model_selection.ipynb"), "code")]
    slider = next(index for index, source in enumerate(sources) if "explore(draw" in source)
    code = ["\n".join(sources[:slider]), sources[slider], INTERACT]
    notebook = new_notebook(cells=[*map(new_code_cell, code)], metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, path)


def time_press(page: Page, cell: Locator, key: str) -> float:
    cell.evaluate(STOPWATCH)
    cell.get_by_role("slider").press(key)
    milliseconds = page.evaluate("window.elapsed")
    page.wait_for_timeout(300)  # a reader's glance at the picture
    return milliseconds


def main() -> None:
    marks = {"explore": "explore(draw_degree", "interact": "@interact"}
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as home,
        lab.course_server(Path(home)) as address,
        lab.browser_page() as page,
    ):
        write_notebook(Path(home) / "my-course" / "race.ipynb")
        page.goto(address)
        lab.wait_for_kernel(page)
        lab.open_notebook(page, "race.ipynb")
        for _ in range(ROUNDS):
            lab.run_all_cells(page)
            page.wait_for_timeout(2000)  # the widgets appear after the kernel has finished
            for name, mark in marks.items():
                lab.scroll_to_cell(page, mark)
                cell = page.locator(f"{lab.NOTEBOOK} .jp-CodeCell", has_text=mark)
                cell.locator("img").wait_for()
                page.wait_for_timeout(500)
                for trip, keys in TRIPS.items():
                    times[trip, name] += [time_press(page, cell, key) for key in keys]
    for trip in TRIPS:
        ours, theirs = (statistics.median(times[trip, name]) for name in marks)
        print(f"{trip}: explore {ours:.0f} ms, interact {theirs:.0f} ms, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
