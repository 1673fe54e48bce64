"""Read new rows by the rules that the training table settled."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from helpers._checks import some
from helpers.language import tr
from helpers.tables.numbers import all_have_powers, not_numbers, read_numbers
from helpers.tables.reading import read_cells
from helpers.tables.text import blank_missing, no_such_column, respelt, with_plain_text


@dataclass(frozen=True)
class Reader:
    """How a table's features were read. Save it with the model."""

    units: dict[str, str]
    categories: dict[str, list[str]]
    missing: list[object]
    encoding: str
    decimal: str | None
    ranges: tuple[tuple[str, float, float], ...] = ()  # a column's name, least and greatest
    with_powers: tuple[str, ...] = ()  # the columns that were written with 万 or 亿

    def read(
        self,
        source: str | Path | pd.DataFrame,
        *,
        encoding: str | None = None,
        sheet: str | None = None,
        as_typed: bool = False,
    ) -> pd.DataFrame:
        """Return every row and column of `source`, with the features read as the table's were.

        The `encoding` is by default the table's. With `as_typed`, no cell is converted.
        """
        features = [*self.units, *self.categories]
        read = {} if as_typed else self.units
        cells, notes, dot_is_usual, with_point = read_cells(
            source, features[0], encoding or self.encoding, sheet, lambda name: name not in read
        )
        if as_typed:
            return with_plain_text(cells)
        for name in features:
            if name not in cells:
                raise no_such_column(name, cells.columns)
            cells[name] = blank_missing(cells[name], self.missing, self.categories.get(name, []))

        numbers, units, _ = read_numbers(
            cells[[*self.units]], self.missing, None, dot_is_usual, with_point, self.decimal
        )
        for name, unit in self.units.items():
            if name not in numbers:
                raise not_numbers(cells[name])
            if units[name] != unit and numbers[name].notna().any():
                message = tr("Column {name!r} has the unit {units!r}, not {unit!r}.")
                raise ValueError(message.format(name=name, units=units[name], unit=unit))
        for name in self.with_powers:
            small = numbers[name].abs().between(0, 10_000, inclusive="neither")
            if not all_have_powers(cells.loc[small, name]):
                message = tr("Column {name!r} has small numbers without the table's 万 or 亿.")
                raise ValueError(message.format(name=name))
        labels = {name: respelt(cells[name], known) for name, known in self.categories.items()}
        cells = pd.DataFrame(dict(cells.items()) | numbers | labels, copy=False)

        for name, is_unfamiliar in self.unfamiliar(cells).items():
            if values := cells.loc[is_unfamiliar, name].unique().tolist():
                new = tr("Column {name!r} has new categories: {some}.")
                far = tr("Column {name!r} has values far outside the table's range: {some}.")
                notes += ((far if name in numbers else new).format(name=name, some=some(values)),)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return with_plain_text(cells)

    def unfamiliar(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Mark new categories, and numbers outside the table's range by over half its width."""
        marks = {name: ~rows[name].isin(known) for name, known in self.categories.items()}
        for name, low, high in self.ranges:
            marks[name] = (rows[name] - (low + high) / 2).abs() > high - low
        return pd.DataFrame(marks, rows.index, dtype=bool) & rows[[*marks]].notna()
