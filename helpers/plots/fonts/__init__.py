"""The course's Chinese font, a part of Noto Sans SC. OFL.txt has its credit and its licence."""

import re
from functools import cache, wraps
from pathlib import Path
from typing import Any

from matplotlib import font_manager
from matplotlib.mathtext import MathTextParser

from helpers.language import CHINESE

FILES = sorted(Path(__file__).parent.glob("*.otf"))


@cache
def chinese_font() -> str:
    """Make the font known to matplotlib, and return its family's name."""
    for file in FILES:
        font_manager.fontManager.addfont(file)
    family, parse = font_manager.get_font(FILES[0]).family_name, MathTextParser.parse

    # A text that holds a formula is set in its first font alone, with dummies for what that lacks.
    @wraps(parse)
    def with_chinese(self: Any, s: str, dpi: float = 72, prop: Any = None, **options: Any) -> Any:
        if prop is not None and re.search(f"[{CHINESE}]", s):
            (prop := prop.copy()).set_family(family)
        return parse(self, s, dpi, prop, **options)

    MathTextParser.parse = with_chinese  # type: ignore[method-assign]
    return family


@cache
def drawable() -> set[str]:
    """Return the characters that a figure can show."""
    fonts = [font_manager.get_font(str(f)) for f in (font_manager.findfont("DejaVu Sans"), *FILES)]
    return {chr(code) for font in fonts for code in font.get_charmap()} | {"\n"}
