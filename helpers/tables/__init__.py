"""Turn a reader's own file or DataFrame into features and a target, for lesson 14."""

from helpers.tables.folds import folds_for
from helpers.tables.prepare import prepare_table
from helpers.tables.reader import Reader
from helpers.tables.table import Table

__all__ = ["Reader", "Table", "folds_for", "prepare_table"]
