"""Check a target column, and code its classes as 0, 1, 2, ..."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._checks import some
from helpers.language import tr
from helpers.tables.text import folded, label

MAX_CLASSES = 20
MIN_CLASS_ROWS = 20  # four each for validation and test, and two for each fold


def check_quantity(column: pd.Series) -> None:
    """Refuse a regression target that is really a constant or a pair of classes."""
    if column.nunique() < 3:
        raise ValueError(
            tr(
                "target {name!r} has only the values {some}. For two classes, set task to "
                "'classification'.",
                name=column.name,
                some=some(column.unique().tolist()),
            )
        )


def code_classes(column: pd.Series, positive: Any) -> tuple[NDArray[np.intp], list[str]]:
    """Return each row's class number, and the classes' names. `positive` becomes class 1."""
    labels = column.map({value: label(value) for value in column.unique()})
    names = [label(value) for value in sorted(column.unique())]
    subject = tr("target {name!r}", name=column.name)
    if len(names) == 1:
        raise ValueError(
            tr("{subject} holds one class only, {names!r}.", subject=subject, names=names[0])
        )
    if len(names) > MAX_CLASSES:
        raise ValueError(
            tr(
                "{subject} has {count} different values, and the limit is {max_classes} classes. "
                "If it is a quantity, set task to 'regression'.",
                subject=subject,
                count=len(names),
                max_classes=MAX_CLASSES,
            )
        )
    spellings = [folded(name) for name in names]

    if positive is None and len(names) == 2:
        if spellings not in (["0", "1"], ["-1", "1"], ["false", "true"]):
            raise ValueError(
                tr(
                    "{subject} holds {some}: set positive to the one to find.",
                    subject=subject,
                    some=some(names),
                )
            )
        positive = names[1]
    if positive is None:
        codes = pd.Index(names).get_indexer(labels)
    elif folded(label(positive)) in spellings:
        chosen = names.pop(spellings.index(folded(label(positive))))
        codes, names = (labels == chosen).to_numpy(dtype=np.intp), [" or ".join(names), chosen]
    else:
        raise ValueError(
            tr(
                "positive={positive!r} is not among the labels {some}.",
                positive=positive,
                some=some(names, 20),
            )
        )

    for name, count in zip(names, np.bincount(codes), strict=True):
        if count < MIN_CLASS_ROWS:
            raise ValueError(
                tr(
                    "{subject} has too few rows of class {name!r}: {count}. Fitting, choosing and "
                    "testing take at least {min_class_rows}. Collect more, or merge it with "
                    "another.",
                    subject=subject,
                    name=name,
                    count=count,
                    min_class_rows=MIN_CLASS_ROWS,
                )
            )
    return codes, names
