"""Branch and bound for least squares on few columns. `docs/best_subset.md` explains the method.

A node of the tree holds the triangular factor R of [undecided columns, y], with the columns already
taken projected out. R's last diagonal entry is what remains of y with *every* undecided column
taken: the bound. Nodes of one depth are processed in batches, along the last axis.
"""

from typing import NamedTuple

import numpy as np

# Columns and y arrive with length at most 1, so both tolerances are relative.
DEPENDENT = 1e-7  # A column with less than this left after projection adds no direction.
TIE = 1e-12  # Residual lengths this close are equal, so that rounding decides nothing.
BATCH_ENTRIES = 2**17  # A batch of this many numbers stays in the processor's cache.
FEW_NODES = 100  # Up to this many, a call of LAPACK for each is quicker than rotating them all.


class Nodes(NamedTuple):
    """A batch of nodes of one depth."""

    factor: np.ndarray  # (rows, undecided columns + 1, nodes)
    taken: np.ndarray  # (all columns, nodes), boolean
    size: np.ndarray  # (nodes,): how many columns are taken

    def select(self, index: np.ndarray) -> "Nodes":
        return Nodes(*(part.take(index, axis=-1) for part in self))

    def join(self, other: "Nodes") -> "Nodes":
        return Nodes(*(np.concatenate(pair, axis=-1) for pair in zip(self, other, strict=True)))


class Records:
    """For each k, the best subset of at most k columns so far, and its residual's length."""

    def __init__(self, n_columns: int, max_size: int, y_length: float) -> None:
        self.supports = np.zeros((max_size + 1, n_columns), dtype=bool)
        # Two sizes beyond the last, which nothing can beat, close the nodes that are full.
        self.to_beat = np.append(np.full(max_size + 1, y_length - TIE), [-np.inf, -np.inf])

    def offer(self, support: np.ndarray, length: float) -> None:
        """Let a subset take the record at its size, and at any larger one that it beats."""
        beaten = np.flatnonzero(length < self.to_beat)
        beaten = beaten[beaten >= support.sum()]
        self.supports[beaten] = support
        self.to_beat[beaten] = length - TIE


def search(table: np.ndarray, min_size: int, max_size: int) -> tuple[np.ndarray, int]:
    """Return the best supports of `table` = [X, y], a row a size, and the nodes visited.

    Rows run from size 0 to `max_size`. Only those from `min_size` on are proved best.
    """
    n_columns = table.shape[1] - 1
    records = Records(n_columns, max_size, float(np.linalg.norm(table[:, -1])))
    # Strong columns go first: leaving one out then raises the bound near the root.
    order, lengths = _forward_selection(table)
    for size, length in enumerate(lengths[:max_size], start=1):
        records.offer(np.arange(n_columns) < size, length)

    factor = np.zeros((n_columns + 1, n_columns + 1))
    factor[: len(table)] = np.linalg.qr(table[:, [*order, n_columns]], mode="r")
    stack = [Nodes(factor[..., None], np.zeros((n_columns, 1), dtype=bool), np.zeros(1, dtype=int))]
    n_nodes = 1
    while stack:
        nodes = stack.pop()
        # Subsets one column larger than a node were scored when it took its last column.
        smallest_unscored = np.maximum(nodes.size + 2, min_size)
        promising = np.abs(nodes.factor[-1, -1]) < records.to_beat[smallest_unscored]
        if len(nodes.factor) < 3 or not promising.any():
            continue
        nodes = nodes.select(np.flatnonzero(promising))
        with_column, without_column = _take_next(nodes), _leave_next(nodes)
        _score_one_more(with_column, records)
        n_nodes += len(with_column.size) + len(without_column.size)
        if nodes.factor.size > BATCH_ENTRIES // 2:
            stack += [without_column, with_column]
        else:
            stack.append(with_column.join(without_column))
    return records.supports[:, np.argsort(order)], n_nodes


def _forward_selection(table: np.ndarray) -> tuple[list[int], list[float]]:
    """Return all columns in the order of greedy entry, and the residual's length after each."""
    order, lengths, waiting = [], [], list(range(table.shape[1] - 1))
    while waiting:
        left = _lengths_with_one_more(table[:, [*waiting, -1]])
        if np.isinf(left.min()):
            break
        order.append(waiting.pop(_first_least(left)))
        lengths.append(float(left.min()))
        direction = table[:, order[-1]] / np.linalg.norm(table[:, order[-1]])
        table = table - np.outer(direction, direction @ table)
    return order + waiting, lengths


def _lengths_with_one_more(factor: np.ndarray) -> np.ndarray:
    """Return what is left of y after regression on each column alone; inf if it is dependent."""
    columns, y = factor[:, :-1], factor[:, -1]
    squares = np.einsum("ij...,ij...->j...", columns, columns)
    slopes = np.einsum("ij...,i...->j...", columns, y) / np.maximum(squares, DEPENDENT**2)
    # ‖y‖² − gain would be cheaper, but loses half the digits when the fit is nearly perfect.
    residuals = y[:, None] - slopes * columns
    lengths = np.sqrt(np.einsum("ij...,ij...->j...", residuals, residuals))
    lengths[squares <= DEPENDENT**2] = np.inf
    return lengths


def _first_least(lengths: np.ndarray) -> int:
    return int(np.argmax(lengths <= lengths.min() + TIE))


def _take_next(nodes: Nodes) -> Nodes:
    """Return the children that take the next column, where it adds a direction."""
    independent = np.abs(nodes.factor[0, 0]) > DEPENDENT
    children = Nodes(nodes.factor[1:, 1:], nodes.taken.copy(), nodes.size + 1)
    children.taken[-(len(nodes.factor) - 1)] = True
    return children if independent.all() else children.select(np.flatnonzero(independent))


def _leave_next(nodes: Nodes) -> Nodes:
    """Return the children that leave the next column out, made triangular again."""
    if len(nodes.size) <= FEW_NODES:
        factor = np.asarray(np.linalg.qr(nodes.factor[:, 1:].transpose(2, 0, 1), mode="r"))
        return Nodes(factor.transpose(1, 2, 0), nodes.taken, nodes.size)
    factor = nodes.factor[:, 1:].copy()
    for row in range(len(factor) - 1):  # one Givens rotation, of all the nodes at once
        upper, lower = factor[row, row:], factor[row + 1, row:]
        radius = np.sqrt(upper[0] ** 2 + lower[0] ** 2)
        idle = radius < 1e-100  # Nothing to rotate: cos = 1 and sin = 0.
        cos, sin = (upper[0] + idle) / (radius + idle), lower[0] / (radius + idle)
        upper[:], lower[:] = cos * upper + sin * lower, cos * lower - sin * upper
    return Nodes(factor[:-1], nodes.taken, nodes.size)


def _score_one_more(nodes: Nodes, records: Records) -> None:
    """Offer every subset made of a node's columns and one undecided column."""
    lengths = _lengths_with_one_more(nodes.factor)
    least = lengths.min(axis=0)
    winners = np.flatnonzero(least < records.to_beat[nodes.size + 1])
    for size in np.unique(nodes.size[winners]):
        rivals = winners[nodes.size[winners] == size]
        node = rivals[_first_least(least[rivals])]
        support = nodes.taken[:, node].copy()
        support[_first_least(lengths[:, node]) - len(lengths)] = True
        records.offer(support, least[node])
