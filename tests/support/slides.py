"""Walk a deck in Chromium at 1280 by 720, and say what is wrong with it.

To look at a deck, six slides to a picture:

    uv run python tests/support/slides.py 08 --lang zh --out build/slides
"""

import argparse
import re
import shutil
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image

from course.teaching.slides.building import build_deck, find_deck
from course.teaching.slides.deck import read_deck
from course.teaching.slides.lesson import Lesson

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
MOST_BYTES = 8_000_000
FEWEST_SLIDES, MOST_SLIDES, FEWEST_POLLS = 15, 30, 3
INSPECT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def omissions(slides, lesson):
    """Say what one of the course's own decks lacks."""
    polls = sum(len(slide.exhibits("poll")) for slide in slides)
    if not FEWEST_SLIDES <= len(slides) + polls <= MOST_SLIDES:
        yield f"it has {len(slides) + polls} slides, not {FEWEST_SLIDES} to {MOST_SLIDES}"
    if polls < FEWEST_POLLS:
        yield f"it has {polls} polls, not {FEWEST_POLLS} or more"
    for slide in slides:
        if not (slide.minutes and slide["say"]):
            yield f"{slide.place}: it needs @minutes and @say"
        if (slide.choices or slide["turn"]) and not slide["expect"]:
            yield f"{slide.place}: it needs the misconception to @expect"
        if slide["predict"] and len(slide.choices) < 2:
            yield f"{slide.place}: a prediction needs choices"
    named = {
        "predict": [piece for slide in slides for piece in slide["predict"]],
        "turn": [piece for slide in slides for piece in slide["turn"]],
        "slider": [each.name for slide in slides for each in slide.exhibits("slider")],
    }
    code = [cell.source for cell in lesson.english if cell.cell_type == "code"]
    wanted = {
        "predict": [cell.source for cell in lesson.english if "**Predict.**" in cell.source],
        "turn": [source for source in code if re.search(r"^check\(", source, re.MULTILINE)],
        "slider": [lesson.english[place].source for place in lesson.places("slider")],
    }
    for kind, pieces in named.items():
        cells = [" ".join(source.split()) for source in wanted[kind]]
        for piece in pieces:
            if (count := sum(piece in cell for cell in cells)) != 1:
                yield f"{count} of the {kind} cells contain {piece!r}"
        for cell in cells:
            if not any(piece in cell for piece in pieces):
                yield f"no @{kind} names the cell that ends {cell[-70:]!r}"


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright  # `omissions` needs no browser

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


@contextmanager
def opened(browser, file, faults):
    """Yield a page that shows the deck. Each error and each request is added to `faults`."""

    def note(request):
        if not request.url.startswith(("data:", file.resolve().as_uri())):
            faults.append(f"it fetches {request.url}")

    with browser.new_context(viewport={"width": 1280, "height": 720}, offline=True) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("request", note)
        page.on("pageerror", lambda error: faults.append(f"its script fails: {error}"))
        page.goto(file.resolve().as_uri())
        page.wait_for_selector(".reveal.ready")
        yield page


def walk(browser, file, on_each=lambda page: None):
    """Go through the deck with the keyboard, and return its faults."""
    faults = [f"it has {size:,} bytes"] if (size := file.stat().st_size) >= MOST_BYTES else []
    with opened(browser, file, faults) as page:
        for index in range(page.locator(".slides > section").count()):
            assert page.evaluate("Reveal.getIndices().h") == index
            found = page.evaluate(INSPECT)
            on_each(page)
            if page.locator(".present .slider").count():
                found += _slider_faults(page)
            place = page.locator("section.present").get_attribute("data-place")
            faults += [f"slide {index + 1} ({place}): {fault}" for fault in dict.fromkeys(found)]
            page.keyboard.press("ArrowRight")
    return faults


def _slider_faults(page):
    picture, faults = page.locator(".present .slider img"), []
    for control in page.locator(".present .slider input").all():
        seen, last = set(), control.get_attribute("max")
        for stop in ("0", last):
            control.fill(stop)
            seen.add(picture.get_attribute("src"))
            faults += page.evaluate(INSPECT)
        control.blur()
        if len(seen) == 1 and last != "0":
            faults.append("a slider does not change the picture")
    if page.locator(".present .slider input:not([max='0'])").count() == 0:
        faults.append("the slider has only one picture")
    return faults


def save_sheets(shots, stem):
    for first in range(0, len(shots), 6):
        sheet = Image.new("RGB", (2 * 808, 3 * 458), "gray")
        for place, shot in enumerate(shots[first : first + 6]):
            small = Image.open(BytesIO(shot)).resize((800, 450), Image.Resampling.LANCZOS)
            sheet.paste(small, (4 + place % 2 * 808, 4 + place // 2 * 458))
        sheet.save(path := stem.with_name(f"{stem.name}-{first // 6 + 1}.png"), compress_level=1)
        print(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    deck, shots = find_deck(arguments.deck), []
    html, faults = build_deck(deck, arguments.lang)
    faults += omissions(read_deck(deck), Lesson(deck.name[:2]))
    arguments.out.mkdir(parents=True, exist_ok=True)
    file = arguments.out / f"{deck.name[:2]}-{arguments.lang}.html"
    file.write_text(html, encoding="utf-8")
    with chromium() as browser:
        faults += walk(browser, file, lambda page: shots.append(page.screenshot()))
    save_sheets(shots, file.with_suffix(""))
    print(*faults or ["No faults."], sep="\n")


if __name__ == "__main__":
    main()
