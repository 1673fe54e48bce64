"""The fonts that the course's languages need. OFL.txt has their credit and their licence."""

from functools import cache, wraps
from pathlib import Path
from typing import Any

from matplotlib import font_manager
from matplotlib.mathtext import MathTextParser

from helpers.language import LANGUAGES

FILES = [Path(__file__).with_name(name) for each in LANGUAGES.values() for name in each.fonts]


@cache
def font_families() -> list[str]:
    """Make the fonts known to matplotlib, and return every family, in the order of trying."""
    usual, extra = _letters(font_manager.findfont("DejaVu Sans")), {}
    for file in FILES:
        font_manager.fontManager.addfont(file)
        extra[font_manager.get_font(file).family_name] = _letters(file) - usual
    parse = MathTextParser.parse

    # A text that holds a formula is set in its first font alone, with dummies for what that lacks.
    @wraps(parse)
    def with_letters(self: Any, s: str, dpi: float = 72, prop: Any = None, **options: Any) -> Any:
        needed = [family for family, letters in extra.items() if not letters.isdisjoint(s)]
        if prop is not None and needed:
            (prop := prop.copy()).set_family(needed[0])
        return parse(self, s, dpi, prop, **options)

    MathTextParser.parse = with_letters  # type: ignore[method-assign]
    return ["sans-serif", *extra]


@cache
def drawable() -> set[str]:
    """Return the characters that a figure can show."""
    return _letters(font_manager.findfont("DejaVu Sans")).union("\n", *map(_letters, FILES))


def _letters(font: str | Path) -> set[str]:
    return set(map(chr, font_manager.get_font(font).get_charmap()))
