"""Check a target column, and code its classes as 0, 1, 2, ..."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._checks import some
from helpers.language import tr
from helpers.tables.numbers import not_numbers
from helpers.tables.text import distinct, each_value, folded, is_text, label

MAX_CLASSES = 20
MIN_CLASS_ROWS = 20  # four each for validation and test, and two for each fold


def read_target(
    column: pd.Series, task: str, positive: Any, kind: str | None, notes: list[str]
) -> tuple[NDArray[Any], list[str]]:
    """Return y and the classes' names if there are any, and describe y in the notes."""
    if is_text(column) and task == "regression":
        raise ValueError(tr("A regression target must be a number. {why}", why=not_numbers(column)))
    if task == "regression":
        if column.nunique() < 3:
            message = tr("The target has only the values {some}. Set task to 'classification'.")
            raise ValueError(message.format(some=some(column.unique().tolist())))
        note = tr("y: {target}, from {y:,.10g} to {most:,.10g}")
        notes.append(note.format(target=column.name, y=column.min(), most=column.max()))
        return column.to_numpy(), []
    if kind != "category" and (column == "NA").any():
        raise ValueError(
            tr(
                "In the target, NA could be a class or a gap. Set the target's kind to "
                "'category', or add 'NA' to missing."
            )
        )
    y, classes = _coded(column, positive)
    for k, (name, n) in enumerate(zip(classes, np.bincount(y), strict=True)):
        if n < MIN_CLASS_ROWS:
            message = tr(
                "The target has too few rows of class {name!r}: {n}. Fitting, choosing and "
                "testing take at least {least}. Collect more, or merge it with another."
            )
            raise ValueError(message.format(name=name, n=n, least=MIN_CLASS_ROWS))
        note = tr("y = {k}: {n:,} rows, where {target} is {name}")
        notes.append(note.format(k=k, n=n, target=column.name, name=name))
    return y, classes


def _coded(column: pd.Series, positive: Any) -> tuple[NDArray[np.intp], list[str]]:
    labels, names = each_value(column, label), [label(value) for value in sorted(distinct(column))]
    if len(names) == 1:
        raise ValueError(tr("The target holds one class only, {name!r}.", name=names[0]))
    if len(names) > MAX_CLASSES:
        message = tr(
            "The target has {count} different values, and the limit is {most} classes. If it is "
            "a quantity, set task to 'regression'."
        )
        raise ValueError(message.format(count=len(names), most=MAX_CLASSES))
    spellings = [folded(name) for name in names]
    if positive is None and len(names) > 2:
        return pd.Index(names).get_indexer(labels), names
    if positive is None and spellings in (["0", "1"], ["-1", "1"], ["false", "true"]):
        positive = names[1]
    if positive is None or folded(label(positive)) not in spellings:
        message = tr("The target holds {some}: set positive to the one to find, not {positive!r}.")
        raise ValueError(message.format(some=some(names, MAX_CLASSES), positive=positive))
    chosen = names.pop(spellings.index(folded(label(positive))))
    return (labels == chosen).to_numpy(dtype=np.intp), [" or ".join(names), chosen]
