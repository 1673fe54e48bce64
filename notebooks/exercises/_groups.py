"""Groups of columns, shared by the assignments on Group Lasso."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray
from numpy.linalg import norm
from numpy.random import Generator

Weight = Callable[[int], float]

ROOT_FORGOTTEN = "The factor √p_l is missing, so a large group pays no more than a small one."
SIZE_FOR_ROOT = "You weight a group by its size p_l. The weight is √p_l."
ALL_COLUMNS_FOR_SIZE = "Your weight is the root of the number of all columns, not of the group's."


def members(groups: list[str]) -> dict[str, ndarray]:
    """Return the column numbers of each group."""
    return {label: np.flatnonzero(np.array(groups) == label) for label in dict.fromkeys(groups)}


def labels(rng: Generator, size: int) -> list[str]:
    """Return labels for groups of unequal size, in a random order."""
    return rng.permutation(list("aabbbcdd"[: 1 + 2 * size])).tolist()


def side_by_side(groups: list[str]) -> list[str]:
    """Return the labels as someone reads them who assumes that a group's columns adjoin."""
    return sorted(groups, key=groups.index)


def shorten(z: ndarray, by: float) -> ndarray:
    """Return `z` made shorter by `by`, stopping at zero."""
    length = norm(z)
    return z * (1 - by / length) if length > by else np.zeros(len(z))
