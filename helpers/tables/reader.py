"""Read new rows by the rules that the training table settled."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from helpers._checks import some
from helpers.language import tr
from helpers.tables.features import totals
from helpers.tables.numbers import not_numbers, read_numbers
from helpers.tables.reading import no_such_column, read_cells
from helpers.tables.text import blank_missing, respelt


@dataclass(frozen=True)
class Reader:
    """How a table's features were read. Save it with the model."""

    units: dict[str, str]
    categories: dict[str, list[str]]
    missing: list[object]
    encoding: str
    decimal: str | None

    def read(self, source: str | Path | pd.DataFrame) -> pd.DataFrame:
        """Return all columns of `source`, with the features read as the table's were."""
        features = [*self.units, *self.categories]
        cells, dot_is_usual = read_cells(source, self.encoding, tr("The saved table"), features[0])
        for name in features:
            if name not in cells:
                raise no_such_column(tr("The saved table"), name, cells.columns)
            cells[name] = blank_missing(cells[name], self.missing, self.categories.get(name, []))

        numbers, units, _ = read_numbers(cells[[*self.units]], None, dot_is_usual, self.decimal)
        for name, unit in self.units.items():
            if name not in numbers:
                raise not_numbers(cells[name])
            if units[name] != unit and numbers[name].notna().any():
                raise ValueError(
                    tr(
                        "Column {name!r} has the unit {units!r}, not {unit!r}.",
                        name=name,
                        units=units[name],
                        unit=unit,
                    )
                )
            cells[name] = numbers[name]
        cells = cells.drop(totals(cells, numbers))
        for name, known in self.categories.items():
            cells[name] = respelt(cells[name], known)
            if new := sorted(set(cells[name].dropna()) - set(known)):
                warnings.warn(
                    tr("Column {name!r} has new categories: {some}.", name=name, some=some(new)),
                    stacklevel=2,
                )
        return cells
