"""How often do the 95% intervals of `helpers.comparison` hold the truth, and how wide are they?

Run `uv run python tests/benchmarks/paired_coverage.py`.
"""

from typing import NamedTuple

import numpy as np
from scipy import signal, stats

from helpers.comparison import (
    Interval,
    few_rows_hold_most,
    loss_interval,
    paired_interval,
    share_interval,
)

N_SAMPLES = 4000
N_RESAMPLES = 1000
MISSES = {
    "Normal": stats.norm(),
    "Laplace": stats.laplace(),
    "Exponential": stats.expon(),
    "t(5)": stats.t(5),
    "Lognormal": stats.lognorm(1),
}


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


def summary(intervals: list[Interval], truth: float) -> str:
    """Return how often the intervals hold the truth, and their median width over the truth."""
    _, low, high = np.transpose(intervals)
    return f"{np.mean((low <= truth) & (truth <= high)):.1%} ({np.median(high - low) / truth:.2f})"


def loss_coverage(name: str, rng: np.random.Generator) -> str:
    """Return a row of the table: the mean squared error at each size, then a ratio at 80 rows."""
    law, cells = MISSES[name], []
    for n in (20, 80, 1000):
        losses = (law.rvs((N_SAMPLES, n), random_state=rng) - law.mean()) ** 2
        cells.append(summary([loss_interval(sample) for sample in losses], law.var()))
    misses = law.rvs((N_SAMPLES, 80), random_state=rng) - law.mean()
    baseline = misses + rng.normal(0, law.std(), misses.shape)
    ratios = [loss_interval(a**2, relative_to=b**2) for a, b in zip(misses, baseline, strict=True)]
    flagged = np.mean([few_rows_hold_most(sample**2) for sample in misses])
    return f"| {name} | {' | '.join(cells)} | {summary(ratios, 0.5)} | {flagged:.0%} |"


def time_coverage(memory: float, rng: np.random.Generator) -> str:
    """Return a row of the table, for misses whose correlation with the last one is `memory`."""
    noise, times = rng.normal(size=(N_SAMPLES // 4, 1200)), np.arange(1000)
    misses = signal.lfilter([np.sqrt(1 - memory**2)], [1, -memory], noise)[:, 200:]
    cells = [summary([loss_interval(sample**2, times=times) for sample in misses], 1)]
    for rate in (0.1, 0.005):
        wrong = misses > stats.norm.isf(rate)
        cells.append(summary([share_interval(sample, times=times) for sample in wrong], rate))
    return f"| {memory} | {' | '.join(cells)} |"


if __name__ == "__main__":
    print("| Groups | Rows in each | Only A, only B wrong | `paired_interval` | Bootstrap ", end="")
    print("| Without `groups` | Width over the bootstrap's |\n" + "|---" * 7 + "|")
    for seed, case in enumerate(CASES):
        print(measure(case, np.random.default_rng(seed)), flush=True)
    print("\n| Misses | 20 rows | 80 | 1,000 | Ratio, 80 | Few rows hold most, 80 |")
    for name in MISSES:
        print(loss_coverage(name, np.random.default_rng(0)), flush=True)
    print("\n| Correlation | Mean squared error | Error rate of 10% | Of 0.5% |")
    for memory in (0, 0.5, 0.9):
        print(time_coverage(memory, np.random.default_rng(0)), flush=True)
