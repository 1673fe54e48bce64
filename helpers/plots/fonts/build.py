"""Cut Noto Sans SC down to GB 2312. It needs Debian's or Ubuntu's package fonts-noto-cjk."""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection

NOTO = Path("/usr/share/fonts/opentype/noto")
FAMILY = "Judging Models SC"  # a name of its own, so that it never hides a user's full Noto


def characters() -> str:
    """Return GB 2312, with the Latin and the signs that may stand beside it in a label."""
    pairs = (bytes([high, low]) for high in range(0xA1, 0xF8) for low in range(0xA1, 0xFF))
    latin = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x100)]))
    return "".join(pair.decode("gb2312", "ignore") for pair in pairs) + latin + "–—−"


def build(weight: str) -> None:
    fonts = TTCollection(NOTO / f"NotoSansCJK-{weight}.ttc", recalcTimestamp=False)
    font = next(each for each in fonts if each["name"].getDebugName(1) == "Noto Sans CJK SC")
    options = subset.Options(layout_features=[], hinting=False, name_IDs=[0, 1, 2, 4, 6, 13, 14])
    cutter = subset.Subsetter(options)
    cutter.populate(text=characters())
    cutter.subset(font)
    short = f"{FAMILY.replace(' ', '')}-{weight}"
    for number, name in {1: FAMILY, 4: f"{FAMILY} {weight}", 6: short}.items():
        font["name"].setName(name, number, 3, 1, 0x409)
    font["CFF "].cff.fontNames = [short]
    font.save(Path(__file__).with_name(f"{short}.otf"))


if __name__ == "__main__":
    build("Regular")
    build("Bold")
