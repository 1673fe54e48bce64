"""Find answers that are nearly the same as each other, or as a model answer.

Texts are compared by their runs of five letters or digits, which needs no spaces between words.
"""

from collections.abc import Sequence

import numpy as np

from course.teaching.text import letters

RUN = 5
SHARE = 0.7  # changing one word in ten keeps about 0.8 of the runs
FEWEST_RUNS = 50  # a shorter piece of the model answer may be the only way to say it


def groups_of(texts: Sequence[str]) -> list[int]:
    """Return a number for each text, which it shares with those that have most of its runs."""
    # `course return` seldom has a page to make, and scikit-learn's vectorizer would add a second.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    if not texts:
        return []
    columns: dict[str, int] = {}
    rows = [[columns.setdefault(run, len(columns)) for run in _runs(text)] for text in texts]
    starts = np.cumsum([0, *map(len, rows)])
    runs = csr_array((np.ones(starts[-1], np.int32), np.concatenate(rows), starts))
    shared = (runs @ runs.T).toarray()
    longer = np.maximum.outer(shared.diagonal(), shared.diagonal())
    return list(map(int, connected_components(shared >= SHARE * longer, directed=False)[1]))


def matches(texts: Sequence[str], models: Sequence[str]) -> list[bool]:
    """Tell of each text whether most of it is from one of `models`, or it has most of one."""
    theirs = [_runs(model) for model in models if model]
    return [
        any(
            len(runs & model) >= SHARE * min(max(len(runs), FEWEST_RUNS), len(model))
            for model in theirs
        )
        for runs in map(_runs, texts)
    ]


def _runs(text: str) -> set[str]:
    bare = letters(text)
    return {bare[start : start + RUN] for start in range(max(1, len(bare) - RUN + 1))}
