"""The set-up cell with which a notebook installs the course on Colab or Kaggle.

Both services pin their own kernel and libraries, and have imported some before the first cell.
So the course goes in without its dependencies, and scikit-learn is the only library replaced.
"""

import json
import re
from importlib.metadata import requires
from urllib.parse import urlsplit

from course.errors import CourseError
from helpers.language import tr

SET_UP = """\
# {note}
%pip install --quiet --no-warn-conflicts {libraries}
%pip install --quiet --no-deps "{source}\""""
# The shell or IPython would read these as something other than a part of the address.
UNQUOTABLE = re.compile(r'["`$\\{}\r\n]|^-')


def requirements() -> dict[str, str]:
    """Return the course's requirements by name, but for an extra's or another system's."""
    lines = (line for line in requires("judging-models") or [] if ";" not in line)
    return {re.split(r"[^\w.-]", line)[0]: line for line in lines}


def set_up_code(source: str) -> str:
    """Return the cell's code. Only `%pip` lines do anything, and the grader skips those."""
    libraries = [
        f'"{line}"' if name == "scikit-learn" else name
        for name, line in requirements().items()
        if not name.startswith("jupyterlab")
    ]
    note = tr(
        "On Colab or Kaggle, run this cell first, each time you connect. No restart is needed."
    )
    return SET_UP.format(note=note, libraries=" ".join(libraries), source=_for_pip(source))


def with_set_up(notebook: bytes, code: str) -> bytes:
    """Return the notebook with `code` in a new first cell."""
    content = json.loads(notebook)
    unrun = {"cell_type": "code", "execution_count": None, "id": "set-up", "source": code}
    content["cells"].insert(0, {**unrun, "metadata": {}, "outputs": []})
    return (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode()


def _for_pip(source: str) -> str:
    if found := UNQUOTABLE.search(source):
        raise CourseError(f"SOURCE is written into a pip command, so it cannot hold {found[0]!r}.")
    try:
        address = urlsplit(source)
    except ValueError as error:
        raise CourseError(f"SOURCE is not an address: {error}.") from error
    if address.path.endswith(".whl") or address.scheme.startswith("git+"):
        return source
    if address.scheme in ("https", "http", "file"):
        return f"git+{source}"
    raise CourseError(
        "SOURCE must be a git URL, such as https://example.org/course.git, "
        f"or the address or path of a .whl file, not {source!r}."
    )
