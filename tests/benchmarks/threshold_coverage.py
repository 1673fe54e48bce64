"""How often does a threshold from `choose_threshold` miss its target in the population?

    python tests/benchmarks/threshold_coverage.py

A population is a list of equally likely scores, each with its chance of being positive, so the
true precision and recall of every threshold are known exactly.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special, stats
from sklearn.metrics import confusion_matrix_at_thresholds

from helpers.thresholds import choose_threshold

TARGET = 0.8
CONFIDENCE = 0.95
ROWS = 2000
SAMPLES = 2000

RANK = np.linspace(0, 1, 100_000)
POPULATIONS = {
    "smooth": special.expit(12 * (RANK - 0.7)),
    "rare": special.expit(300 * (RANK - 0.97)),
    "ten scores": special.expit(12 * (np.linspace(0, 1, 10) - 0.7)),
    "wrong at the top": np.where(RANK > 0.99, 0.2, special.expit(30 * (RANK - 0.6))),
    "wavy": TARGET - 0.01 + 0.15 * np.cos(12 * np.pi * RANK),
    "flat": np.full(len(RANK), TARGET - 0.001),
}


def separate_tests(y: NDArray[np.bool_], scores: NDArray[np.int64]) -> float:
    """Choose as if each threshold were the only one tried: the tempting, invalid method."""
    _, fp, _, tp, thresholds = confusion_matrix_at_thresholds(y, scores)
    passing = stats.binom.sf(tp - 1, tp + fp, TARGET) <= 1 - CONFIDENCE
    return thresholds[np.argmax(np.where(passing, tp, -1))] if passing.any() else np.nan


def choose(y: NDArray[np.bool_], scores: NDArray[np.int64], **goal: float) -> float:
    """Return the helper's threshold, or NaN where it refuses."""
    try:
        return choose_threshold(y, scores, **goal).threshold
    except ValueError as error:
        if "best reachable" not in str(error):
            raise
        return np.nan


def measure(chance: NDArray[np.float64]) -> pd.DataFrame:
    """Return each method's share of misses and refusals, and its mean result when it answers."""
    found = np.cumsum(chance[::-1])[::-1]
    truth = {"precision": found / np.arange(len(chance), 0, -1), "recall": found / found[0]}
    rng = np.random.default_rng(0)
    chosen = []
    for _ in range(SAMPLES):
        scores = rng.integers(len(chance), size=ROWS)
        y = rng.random(ROWS) < chance[scores]
        chosen.append(
            {
                ("precision", "no confidence"): choose(y, scores, precision=TARGET),
                ("precision", "separate tests"): separate_tests(y, scores),
                ("precision", "confidence"): choose(
                    y, scores, precision=TARGET, confidence=CONFIDENCE
                ),
                ("recall", "no confidence"): choose(y, scores, recall=TARGET),
                ("recall", "confidence"): choose(y, scores, recall=TARGET, confidence=CONFIDENCE),
            }
        )
    table = {}
    for target, method in chosen[0]:
        answers = pd.Series([sample[target, method] for sample in chosen]).dropna().astype(int)
        table[target, method] = {
            "missed": np.sum(truth[target][answers] < TARGET) / SAMPLES,
            "refused": 1 - len(answers) / SAMPLES,
            **{name: pd.Series(values[answers]).mean() for name, values in truth.items()},
        }
    return pd.DataFrame(table).T


def separated_recall(gap: float, positives: int) -> dict[str, float]:
    """Return the mean true rates of the best-F1 threshold, and of the lowest score it flags."""
    rng, y = np.random.default_rng(0), np.arange(100) < positives
    chosen: dict[str, list[float]] = {"on the score": [], "midway": []}
    for scores in rng.normal(gap * y, size=(SAMPLES, len(y))):
        threshold = choose_threshold(y, scores).threshold
        chosen["on the score"].append(scores[scores >= threshold].min())
        chosen["midway"].append(threshold)
    return {
        f"{rate}, {place}": stats.norm.sf(thresholds, loc=centre).mean()
        for rate, centre in {"recall": gap, "FPR": 0}.items()
        for place, thresholds in chosen.items()
    }


if __name__ == "__main__":
    separated = {(gap, m): separated_recall(gap, m) for gap, m in [(8, 5), (8, 20), (3, 5)]}
    print(pd.DataFrame(separated).T.rename_axis(["gap", "positives"]).round(4).to_string())
    results = pd.concat({name: measure(chance) for name, chance in POPULATIONS.items()})
    print(f"Target {TARGET}, confidence {CONFIDENCE}, {SAMPLES} samples of {ROWS} rows")
    print(results.to_string(float_format="{:.3f}".format))
