"""What the paths of a download have in common, and which of their words could be a name."""

import re
from collections import Counter
from collections.abc import Sequence

from course.markers import any_word_for

Parts = tuple[str, ...]

_EXTENSION = re.compile(r"(\.ipynb)?(\.(ipynb|zip|json|txt|py|pdf|html|docx))?$", re.IGNORECASE)
# Words that name the work, or a version of it, and not its author.
_FILLER = (
    rf"(hw|assignment|labs|{any_word_for('homework')}|{any_word_for('lab')})[ _-]?\d{{0,2}}"
    r"|late|fixed|revised|corrected|resubmission|my-course|notebooks?|submissions?|solutions?"
    r"|untitled\d*|copy of|copy\d*|checkpoint|draft|final|old|v\d|\(\d+\)"
)


class Download:
    """The `paths` that were handed over together. `template` is the notebook's name, bare."""

    def __init__(self, paths: Sequence[Parts], template: str) -> None:
        self.paths, self.notebooks = paths, list(filter(is_notebook, paths))
        self.notebooks_below = Counter(p[:end] for p in self.notebooks for end in range(len(p) + 1))
        self._some_notebook = {p[:end]: p for p in self.notebooks for end in range(len(p))}
        self.notebooks_in = Counter(path[:-1] for path in self.notebooks)
        self._filler = filler(template)
        #: How many folders wrap all of it, such as the one that a Mac adds when zipping.
        self.wrappers = 0
        for folders in zip(*(path[:-1] for path in paths), strict=False):
            if len(set(folders)) > 1:
                break
            self.wrappers += 1

    def notebook_beside(self, path: Parts) -> Parts:
        """Return the one notebook in a folder around `path`, such as a picture, or else `path`."""
        folders = (path[:end] for end in range(len(path) - 1, self.wrappers, -1))
        folder = next((each for each in folders if self.notebooks_below[each]), None)
        return self._some_notebook[folder] if folder and self.notebooks_below[folder] == 1 else path

    def own_words(self, part: str) -> str:
        """Return a file's or a folder's name without what names the work."""
        return self._filler.sub("", stem(part)).strip(" _-")


def filler(*titles: str) -> re.Pattern[str]:
    """Return a regex for the usual words that name the work, and for `titles`."""
    words = "|".join([*map(re.escape, titles), _FILLER])
    return re.compile(rf"(?<![^\W_])({words})(?![^\W_])|(?<=\w)\(\d+\)", re.IGNORECASE)


def stem(part: str) -> str:
    """Return a file's name without its extensions."""
    return _EXTENSION.sub("", part)


def is_notebook(path: Parts) -> bool:
    """Tell whether a file is named as a notebook."""
    return ".ipynb" in path[-1].lower()
