"""Store what a figure last drew. `savefig` would lay it out and draw it again."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image


def png_of(figure: Figure, *, in_palette: bool = False, compress_level: int = 6) -> bytes:
    """Return the pixels on a figure's canvas. A palette of 256 colours takes a third the bytes."""
    canvas: Any = figure.canvas
    image, file = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"), BytesIO()
    if in_palette:
        image = image.quantize(method=Image.Quantize.FASTOCTREE)
        palette = np.reshape(image.getpalette() or [], (-1, 3))
        palette[palette.min(axis=1) > 250] = 255  # or the paper would be a shade off white
        image.putpalette(palette.ravel().tolist())
    image.save(file, "png", compress_level=compress_level)
    return file.getvalue()
