"""Running a lab's master, with parts of its code replaced, to test its claims on other splits."""

import contextlib
from unittest import mock

import matplotlib.pyplot as plt

from support.notebooks import NOTEBOOKS, cells, read


def run_master(name, replacements=None, *, until=None):
    """Return the master's variables at its end, or as soon as the variable `until` exists."""
    master = read(NOTEBOOKS / "solutions" / f"{name}.ipynb")
    sources = [
        cell.source for cell in cells(master, "code") if not cell.source.startswith("check(")
    ]
    for old, new in (replacements or {}).items():
        assert any(old in source for source in sources), f"{name} no longer has {old!r}"
        sources = [source.replace(old, new) for source in sources]

    namespace = {}
    with plt.rc_context(), mock.patch.object(plt, "show"):
        for source in sources:
            exec(source, namespace)
            namespace["experiment"] = lambda *_: contextlib.nullcontext()
            if until in namespace:
                break
    plt.close("all")
    return namespace
