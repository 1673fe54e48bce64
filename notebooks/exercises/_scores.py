"""Labelled scores, and the hints that the exercises on thresholds share."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

STRICT = "A score equal to the threshold must count as reaching it, as with >= and not >."
COSTS_SWAPPED = (
    "The two costs are swapped. cost_fp is paid for flagging a negative, "
    "cost_fn for missing a positive."
)


def scored_rows(rng: Generator, size: int) -> tuple[ndarray, ndarray]:
    """Return two or more labels of each class, and distinct scores that favour the positives."""
    n = int(rng.integers(2, 4)) + 4 * size
    y = (rng.permutation(n) < rng.integers(2, n // 2 + 1)).astype(int)
    rank = rng.normal(y).argsort().argsort()
    return y, np.sort(rng.choice(np.arange(1, 100), n, replace=False))[rank] / 100


def tied_scores(rng: Generator, size: int) -> tuple[ndarray, ndarray]:
    """Return such rows with at most five different scores."""
    y, scores = scored_rows(rng, size)
    return y, np.floor(5 * scores) / 5


def wide_scores(rng: Generator, size: int) -> tuple[ndarray, ndarray]:
    """Return such rows with scores between -50 and 50."""
    y, scores = scored_rows(rng, size)
    return y, (100 * scores - 50).round()


def close_scores(rng: Generator, size: int) -> tuple[ndarray, ndarray]:
    """Return such rows with scores that no fixed grid of thresholds can part."""
    y, scores = scored_rows(rng, size)
    return y, (0.5 + scores / 10_000).round(6)
