"""Put a deck's screens, reveal.js and the fonts into one HTML file."""

import base64
import re
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from fontTools import subset
from markupsafe import Markup

from course.pages import page
from course.teaching.slides.screens import Screen
from helpers.language import LANGUAGES
from helpers.plots import fonts, style

_WEIGHTS = {"regular": "400", "semibold": "600 900", "italic": "400; font-style: italic"}


def deck_page(screens: list[Screen], language: str) -> str:
    """Return the page, in the language in use."""
    package = find_spec("sphinx_revealjs")  # importing it would load Sphinx
    assert package and package.origin
    reveal = Path(package.origin).with_name("_static") / "revealjs"
    slides = Markup(page("screens.html", screens=screens))
    # The fonts are inside, so that lines break in the lecture theatre where they did at home.
    latin = reveal / "dist/theme/fonts/source-sans-pro"
    faces = [
        ("Deck", weight, (latin / f"source-sans-pro-{name}.woff").read_bytes())
        for name, weight in _WEIGHTS.items()
    ]
    for weight, name in zip(_WEIGHTS.values(), LANGUAGES[language].fonts, strict=False):
        faces.append(("Language", weight, _subset(Path(fonts.__file__).with_name(name), slides)))
    return page(
        "deck.html",
        title=screens[0].title.striptags(),
        locale=LANGUAGES[language].locale.replace("_", "-"),
        slides=slides,
        seconds=round(60 * sum(screen.minutes for screen in screens)),
        colours=style,
        fonts=[(name, weight, base64.b64encode(font).decode()) for name, weight, font in faces],
        licence=(reveal / "LICENSE").read_text("utf-8"),
        reveal_style=_inside(reveal / "dist/reveal.css"),
        scripts=[_inside(reveal / name) for name in ("dist/reveal.js", "plugin/notes/notes.js")],
    )


def _inside(path: Path) -> Markup:
    """Return a file for a script or style element, without what would end it or fetch a map."""
    text = re.sub(r"//# sourceMappingURL=\S+", "", path.read_text("utf-8"))
    return Markup(re.sub(r"<(?=/?script|!--)", r"\\x3C", text))


def _subset(path: Path, text: str) -> bytes:
    """Return a font with just the letters of `text`."""
    cutter, file = subset.Subsetter(subset.Options(layout_features=[])), BytesIO()
    cutter.populate(text="".join(set(text)))
    with subset.load_font(path, cutter.options) as font:
        cutter.subset(font)
        font.flavor = "woff"
        font.save(file)
    return file.getvalue()
