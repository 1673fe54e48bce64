"""Drive the real `course start` in a real browser, on loopback."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
PATIENCE_SECONDS = 180
# These slow each start: nbgrader, which students do not have, and two searches by Node.js.
NBGRADER = ("formgrader", "validate_assignment", "assignment_list", "course_list")
UNUSED = {
    "jupyter_server_config.json": {
        "ServerApp": {
            "jpserver_extensions": {f"nbgrader.server_extensions.{n}": False for n in NBGRADER}
        },
        "LanguageServerManager": {"autodetect": False},
    },
    "labconfig/page_config.json": {
        "disabledExtensions": {"@jupyter/nbgrader": True},
        "buildCheck": False,
    },
}
NOTEBOOK = ".jp-NotebookPanel"
PIXELS = """image => image.decode().then(() => {
    const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
    const context = canvas.getContext('2d');
    context.drawImage(image, 0, 0);
    const bytes = context.getImageData(0, 0, canvas.width, canvas.height).data;
    return bytes.reduce((hash, byte) => (hash * 31 + byte) | 0, 0);
})"""


@contextmanager
def browser_page() -> Iterator[Page]:
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield new_page(browser)
        browser.close()


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 1000})
    page.set_default_timeout(1000 * PATIENCE_SECONDS)
    return page


@contextmanager
def course_server(home: Path) -> Iterator[str]:
    """Run `course start` in `home`, apart from the user's own Jupyter, and yield its address."""
    course = shutil.which("course", path=Path(sys.executable).parent) or "course"
    with jupyter_server([course, "start"], home) as address:
        yield address


@contextmanager
def jupyter_server(command: list[str], home: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    config = home / "config"
    for name, content in UNUSED.items():
        (config / name).parent.mkdir(parents=True, exist_ok=True)
        (config / name).write_text(json.dumps(content), encoding="utf-8")
    (config / "jupyter_lab_config.py").write_text(
        "c.ServerApp.ip = '127.0.0.1'\n"
        "c.ServerApp.open_browser = c.LabApp.open_browser = False\n"
        "c.LabApp.expose_app_in_browser = True\n"
        # These three would reach out to the internet.
        "c.LabApp.news_url = None\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
        "c.LabApp.extension_manager = 'readonly'\n",
        encoding="utf-8",
    )
    settings = {
        "JUPYTER_PORT": str(port),
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(config),
        "JUPYTER_CONFIG_PATH": str(config),  # ahead of the environment's own
        "JUPYTER_DATA_DIR": str(home / "data"),
    }
    with subprocess.Popen(command, cwd=home, env=os.environ | settings) as server:
        try:
            _wait_for(port, server)
            yield f"http://127.0.0.1:{port}/?token={token}"
        finally:
            server.terminate()


def _wait_for(port: int, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError("Jupyter did not start.")


def press_and_see_change(slider: Locator, key: str, picture: Locator) -> None:
    before, source = picture.evaluate(PIXELS), str(picture.get_attribute("src"))
    slider.press(key)
    expect(picture).not_to_have_attribute("src", source)
    assert picture.evaluate(PIXELS) != before


def wait_for_kernel(page: Page) -> None:
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    page.evaluate(
        "async () => { await jupyterapp.shell.currentWidget.sessionContext.session.kernel.info }"
    )


def wait_for_notebook(page: Page, name: str) -> Locator:
    """Return its tab once it is in front: JupyterLab brings back the last visit's tabs first."""
    page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
    page.wait_for_function(
        "path => window.jupyterapp?.shell.currentWidget?.context?.path === path", arg=name
    )
    wait_for_kernel(page)
    return page.locator("#" + page.evaluate("jupyterapp.shell.currentWidget.id"))


def open_notebook(page: Page, name: str) -> Locator:
    page.evaluate(
        "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }", name
    )
    return wait_for_notebook(page, name)


def run_all_cells(page: Page) -> None:
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    wait_for_kernel(page)


def scroll_to_cell(page: Page, text: str) -> None:
    """Bring the first cell that holds `text` into view: JupyterLab renders only those near it."""
    page.evaluate(
        """text => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const holds = cell => cell.model.sharedModel.source.includes(text);
            return notebook.scrollToItem(notebook.widgets.findIndex(holds), 'start');
        }""",
        text,
    )


def sit_a_round(page: Page) -> int:
    """Answer each of a quiz's ten questions with its first choice or 0.5. Return the score."""
    page.get_by_role("button", name="This lesson").click()
    right = 0
    for number in range(1, 11):
        expect(page.locator(".quiz").first).to_contain_text(f"Question {number} of 10")
        answer = page.locator(".widget-button:enabled:text-is('A'), .widget-text input:enabled")
        if answer.evaluate("control => control.tagName") == "INPUT":
            answer.fill("0.5")
            answer.press("Enter")
        else:
            answer.click()
        right += "✓" in page.locator(".quiz", has_text=re.compile("[✓✗]")).inner_text()
        expect(page.get_by_text(f"{right} of {number} right.")).to_be_visible()
        if number < 10:
            page.get_by_role("button", name="Next question").click()
    return right
