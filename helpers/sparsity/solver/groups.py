"""Which column belongs to which group, and sums over each group."""

import numpy as np
from scipy import sparse

# Fewer entries than this are summed sooner than a sparse matrix is built.
FEW_ENTRIES = 40_000


def lengths(columns: np.ndarray) -> np.ndarray:
    """Return the length of each column, without the copy that `np.linalg.norm` makes."""
    return np.sqrt(np.einsum("i...,i...->...", columns, columns))


class Groups:
    """Runs of neighbouring columns, given by their sizes."""

    def __init__(self, sizes: np.ndarray) -> None:
        self.sizes = sizes
        self.starts = sizes.cumsum() - sizes

    def spread(self, per_group: np.ndarray) -> np.ndarray:
        """Repeat each group's value for each of its columns."""
        return per_group.repeat(self.sizes)

    def norms(self, per_column: np.ndarray) -> np.ndarray:
        """Return ‖v⁽ˡ⁾‖ for each group l."""
        return np.sqrt(np.add.reduceat(per_column * per_column, self.starts))

    def weighted_sums(self, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return a matrix whose row l is Σ weights[j]·rows[j] over the j of group l."""
        if rows.size < FEW_ENTRIES:
            return np.add.reduceat(rows.T * weights, self.starts, 1).T
        p = len(weights)
        return sparse.csr_array((weights, np.arange(p), np.append(self.starts, p))) @ rows

    def select(self, chosen: np.ndarray) -> tuple["Groups", np.ndarray]:
        """Return the groups that a mask picks, and the positions of their columns."""
        return Groups(self.sizes[chosen]), self.spread(chosen).nonzero()[0]


def working_set(wanted: np.ndarray, is_kept: np.ndarray, promise: np.ndarray) -> np.ndarray:
    """Return the wanted groups, but only as many newcomers as there are kept groups, or 20."""
    joining, chosen = (wanted > is_kept).nonzero()[0], wanted.copy()
    likeliest = joining[(-promise[joining]).argsort(kind="stable")]
    chosen[likeliest[max(20, np.count_nonzero(is_kept)) :]] = False
    return chosen


class Penalty:
    """Σ w_l ‖β⁽ˡ⁾‖, from each column's group, numbered from 0, and each group's weight."""

    def __init__(self, membership: np.ndarray, weights: np.ndarray) -> None:
        order = np.argsort(membership, kind="stable")
        is_penalised = weights[membership[order]] > 0
        self.columns = order[is_penalised]  # group by group
        self.free_columns = order[~is_penalised]
        self.groups = Groups(np.bincount(membership)[weights > 0])
        self.weights = weights[weights > 0]

    def split(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return X's penalised columns, group by group, and its unpenalised columns."""
        in_order = np.array_equal(self.columns, np.arange(X.shape[1]))
        return X if in_order else X[:, self.columns], X[:, self.free_columns]

    def join(self, penalised: np.ndarray, free: np.ndarray) -> np.ndarray:
        """Put the two parts' coefficients back in the order of X's columns."""
        coef = np.empty(len(self.columns) + len(self.free_columns))
        coef[self.columns], coef[self.free_columns] = penalised, free
        return coef
