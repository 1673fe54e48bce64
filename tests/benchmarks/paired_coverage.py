"""How often does a 95% `paired_interval` contain the truth, beside a percentile bootstrap?

Run `uv run python tests/benchmarks/paired_coverage.py`. It prints the figures in docs/selection.md,
those for `loss_interval` included.
"""

from typing import NamedTuple

import numpy as np

from helpers.comparison import loss_interval, paired_interval

N_SAMPLES = 4000
N_RESAMPLES = 1000


class Case(NamedTuple):
    """A test set in which all rows of a group are right or wrong together."""

    n_groups: int
    sizes: str
    only_a_wrong: float
    only_b_wrong: float


CASES = [
    Case(1000, "1", 0.05, 0.03),
    Case(1000, "1", 0.004, 0.001),
    Case(200, "1", 0.005, 0),
    Case(100, "1", 0.05, 0),
    Case(100, "1", 0.2, 0.1),
    Case(20, "1", 0.15, 0.05),
    Case(200, "5", 0.05, 0.03),
    Case(200, "5", 0.005, 0),
    Case(10, "20", 0.2, 0.1),
    Case(1000, "1 to 50", 0.02, 0.01),
    Case(50, "1 to 50", 0.2, 0.1),
]


def group_sizes(case: Case, rng: np.random.Generator) -> np.ndarray:
    if case.sizes.isdigit():
        return np.full(case.n_groups, int(case.sizes))
    return np.minimum(rng.zipf(2, case.n_groups), 50)  # mostly single rows, and a few large groups


def bootstrap(scores: np.ndarray, sizes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Resample whole groups. Groups of one score and size are alike, so only counts are drawn."""
    kinds, counts = np.unique(np.column_stack([scores * sizes, sizes]), axis=0, return_counts=True)
    totals = rng.multinomial(len(sizes), counts / len(sizes), N_RESAMPLES) @ kinds
    return np.quantile(totals[:, 0] / totals[:, 1], [0.025, 0.975])


def measure(case: Case, rng: np.random.Generator) -> str:
    """Return the case's row of the table."""
    chances = [case.only_a_wrong, case.only_b_wrong, 1 - case.only_a_wrong - case.only_b_wrong]
    truth = case.only_a_wrong - case.only_b_wrong
    intervals = np.empty((N_SAMPLES, 3, 2))
    for sample in intervals:
        sizes = group_sizes(case, rng)
        scores = rng.choice([1, -1, 0], size=case.n_groups, p=chances)
        groups = np.repeat(np.arange(case.n_groups), sizes)
        labels = np.zeros(len(groups), dtype=bool), scores[groups] == 1, scores[groups] == -1
        sample[0] = paired_interval(*labels, groups=groups)[1:]
        sample[1] = bootstrap(scores, sizes, rng)
        sample[2] = paired_interval(*labels)[1:]
    low, high = intervals[..., 0], intervals[..., 1]
    ours, bootstrapped, ungrouped = ((low <= truth) & (truth <= high)).mean(axis=0)
    width = (high - low).mean(axis=0)
    return (
        f"| {case.n_groups} | {case.sizes} | {case.only_a_wrong:.1%}, {case.only_b_wrong:.1%} "
        f"| {ours:.1%} | {bootstrapped:.1%} | {ungrouped:.1%} | {width[0] / width[1]:.2f} |"
    )


def loss_coverage(n: int, rng: np.random.Generator) -> str:
    """Return how often the interval contains the mean squared error, for two kinds of miss."""
    cases = [(rng.normal(size=(N_SAMPLES, n)), 1), (rng.standard_t(5, size=(N_SAMPLES, n)), 5 / 3)]
    shares = []
    for misses, truth in cases:
        _, low, high = np.transpose([loss_interval(sample**2) for sample in misses])
        shares.append(np.mean((low <= truth) & (truth <= high)))
    return f"loss_interval, {n} rows: normal misses {shares[0]:.1%}, t(5) misses {shares[1]:.1%}"


if __name__ == "__main__":
    print("| Groups | Rows in each | Only A, only B wrong | `paired_interval` | Bootstrap ", end="")
    print("| Without `groups` | Width over the bootstrap's |\n" + "|---" * 7 + "|")
    for seed, case in enumerate(CASES):
        print(measure(case, np.random.default_rng(seed)), flush=True)
    for n in (20, 80, 1000):
        print(loss_coverage(n, np.random.default_rng(n)))
