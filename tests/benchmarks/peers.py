"""Time each helper that computes beside its nearest peer, on a small and a large input."""

import io
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout

import numpy as np
from scipy import optimize, stats
from sklearn.linear_model import Ridge
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import (
    GroupShuffleSplit,
    ShuffleSplit,
    cross_val_score,
    train_test_split,
)

from helpers.comparison import interval_name, loss_interval, paired_interval, share_interval
from helpers.diagnosis import bias_variance, read_learning_curve
from helpers.homework import check
from helpers.homework.catalogue import answer_key
from helpers.homework.verdicts import AnswerKey
from helpers.selection import one_standard_error, three_way_split
from helpers.thresholds import choose_threshold


def split_twice(X: np.ndarray, y: np.ndarray, stratify: bool = False) -> list[np.ndarray]:
    X, _, y, _ = train_test_split(X, y, test_size=0.2, stratify=y if stratify else None)
    return train_test_split(X, y, test_size=0.25, stratify=y if stratify else None)


def split_groups_twice(X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
    for size in (0.2, 0.25):
        rest, held_out = next(GroupShuffleSplit(1, test_size=size).split(X, y, groups))
        X, y, groups, *_ = X[rest], y[rest], groups[rest], X[held_out], y[held_out]


def assert_close(function: Callable, key: AnswerKey) -> None:
    for case, expected in zip(key.cases, key.expected, strict=True):
        np.testing.assert_allclose(function(*case), expected)


def contests(
    n: int, n_resampled: int, n_models: int, exercise: str
) -> Iterator[tuple[str, Callable, Callable]]:
    """Yield a name, our call and the peer's."""
    rng = np.random.default_rng(0)
    X, y, groups = rng.normal(size=(n, 10)), rng.binomial(1, 0.3, n), rng.integers(n // 5, size=n)
    scores, losses = X[:, 0] + 2 * y, rng.exponential(size=n_resampled)
    a, b, hits = (scores > 1).astype(int), (scores > 1.2).astype(int), scores > 0
    yield "three_way_split", lambda: three_way_split(X, y), lambda: split_twice(X, y)
    yield (
        "  stratify",
        lambda: three_way_split(X, y, stratify=True),
        lambda: split_twice(X, y, True),
    )
    yield (
        "  groups",
        lambda: three_way_split(X, y, groups=groups),
        lambda: split_groups_twice(X, y, groups),
    )
    for goal in ({}, {"precision": 0.6}, {"recall": 0.8}):
        goal |= {"confidence": 0.9} if goal else {}
        yield (
            f"choose_threshold {' '.join(goal)}",
            lambda goal=goal: choose_threshold(y, scores, **goal),
            lambda: precision_recall_curve(y, scores),
        )
    yield (
        "paired_interval",
        lambda: paired_interval(y, a, b),
        lambda: stats.ttest_rel(1.0 * (a != y), 1.0 * (b != y)).confidence_interval(),
    )
    yield (
        "share_interval",
        lambda: share_interval(hits),
        lambda: stats.binomtest(hits.sum(), n).proportion_ci(),
    )
    yield (
        "loss_interval",
        lambda: loss_interval(losses),
        lambda: stats.bootstrap([losses], np.mean, n_resamples=2000, method="basic", batch=500),
    )
    yield "interval_name", lambda: interval_name(losses), lambda: stats.kurtosis(losses)

    sizes = np.geomspace(20, 2000, n_models)
    cv = 1 + 30 / sizes[:, None] + rng.uniform(0, 0.1, (n_models, 10))
    yield "one_standard_error", lambda: one_standard_error(cv), lambda: stats.sem(cv, axis=1)
    yield (
        "read_learning_curve",
        lambda: read_learning_curve(sizes, 1 / cv, cv, target=1),
        lambda: optimize.curve_fit(lambda n, a, b: a * n**b, sizes, cv.mean(axis=1), (1, 0)),
    )

    def draw(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        rows = rng.integers(n, size=n_resampled)
        return X[rows], scores[rows]

    splits = ShuffleSplit(10, test_size=50, train_size=n_resampled)
    known = X[: n_resampled + 50], scores[: n_resampled + 50]
    yield (
        "bias_variance",
        lambda: bias_variance(Ridge(), draw, X[:50], scores[:50], noise_sd=1, repeats=10),
        lambda: cross_val_score(Ridge(), *known, cv=splits),
    )
    key = answer_key(exercise, 0)
    right = key.exercise.reference
    yield "check", lambda: check(right), lambda: assert_close(right, key)


def cpu_seconds(call: Callable) -> float:
    timer = timeit.Timer(call, timer=time.process_time)
    with redirect_stdout(io.StringIO()):
        number = max(1, int(0.02 / max(timer.timeit(1), 1e-4)))
        return min(timer.repeat(3, number)) / number


def main() -> None:
    print(f"{'ms, and ratio to the peer':40}{'small':>17}{'large':>17}")
    small, large = contests(200, 100, 6, "f_beta"), contests(500_000, 10_000, 1000, "nested_errors")
    for pair in zip(small, large, strict=True):
        times = [(cpu_seconds(ours), cpu_seconds(peer)) for _, ours, peer in pair]
        print(f"{pair[0][0]:40}", *(f"{1e3 * a:9.2f} {a / b:6.2f}" for a, b in times))


if __name__ == "__main__":
    main()
