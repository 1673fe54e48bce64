"""How often do the 95% intervals of `helpers.comparison` hold the truth, and how wide are they?

Run `uv run python tests/benchmarks/paired_coverage.py`.
"""

from typing import NamedTuple

import numpy as np
from scipy import signal, stats

from helpers.comparison import (
    Interval,
    interval_name,
    loss_interval,
    paired_interval,
    share_interval,
)

N_SAMPLES = 4000
N_LOSS_SAMPLES = 2000  # each takes thousands of resamples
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


def group_sizes(n_groups: int, sizes: str, rng: np.random.Generator) -> np.ndarray:
    if sizes.isdigit():
        return np.full(n_groups, int(sizes))
    return np.minimum(rng.zipf(2, n_groups), 50)  # mostly single rows, and a few large groups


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
        sizes = group_sizes(case.n_groups, case.sizes, rng)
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
    for n in (20, 40, 80):
        losses = (law.rvs((N_LOSS_SAMPLES, n), random_state=rng) - law.mean()) ** 2
        cells.append(summary([loss_interval(sample) for sample in losses], law.var()))
    misses = law.rvs((N_LOSS_SAMPLES, 80), random_state=rng) - law.mean()
    baseline = misses + rng.normal(0, law.std(), misses.shape)
    ratios = [loss_interval(a**2, relative_to=b**2) for a, b in zip(misses, baseline, strict=True)]
    rough = np.mean([interval_name(sample**2) != "95% interval" for sample in misses])
    return f"| {name} | {' | '.join(cells)} | {summary(ratios, 0.5)} | {rough:.0%} |"


def ends_out_of_order(n: int, rng: np.random.Generator) -> str:
    """Count the test sets of n rows in which the MAE's upper end is above the RMSE's."""
    samples = [law.rvs((200, n), random_state=rng) - law.mean() for law in MISSES.values()]
    misses = np.abs(np.concatenate(samples))
    count = sum(loss_interval(m).high > loss_interval(m**2).high ** 0.5 + 1e-12 for m in misses)
    return f"{n} rows: the MAE's upper end is above the RMSE's in {count} of {len(misses)}"


def group_coverage(n_groups: int, sizes: str, rng: np.random.Generator) -> str:
    """Return a row of the table, for normal misses that are equal within a group."""
    intervals, rough = [], []
    for _ in range(N_LOSS_SAMPLES):
        groups = np.repeat(np.arange(n_groups), group_sizes(n_groups, sizes, rng))
        losses = rng.normal(size=n_groups)[groups] ** 2
        intervals.append(loss_interval(losses, groups=groups))
        rough.append(interval_name(losses, groups=groups) != "95% interval")
    return f"| {n_groups} | {sizes} | {summary(intervals, 1)} | {np.mean(rough):.0%} |"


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
    print("\n| Misses | 20 rows | 40 | 80 | Ratio, 80 | Called rough, 80 |")
    for name in MISSES:
        print(loss_coverage(name, np.random.default_rng(0)), flush=True)
    for n in (5, 10, 20, 80):
        print(ends_out_of_order(n, np.random.default_rng(0)), flush=True)
    print("\n| Groups | Rows in each | Mean squared error | Called rough |")
    for n_groups, sizes in [(10, "20"), (40, "5"), (50, "1 to 50")]:
        print(group_coverage(n_groups, sizes, np.random.default_rng(0)), flush=True)
    print("\n| Correlation | Mean squared error | Error rate of 10% | Of 0.5% |")
    for memory in (0, 0.5, 0.9):
        print(time_coverage(memory, np.random.default_rng(0)), flush=True)
