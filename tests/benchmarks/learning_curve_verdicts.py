"""How often is `read_learning_curve` right about more data?

    python tests/benchmarks/learning_curve_verdicts.py tuning
    python tests/benchmarks/learning_curve_verdicts.py held-out
    python tests/benchmarks/learning_curve_verdicts.py traps

The rule sees one learning curve of one sample. The truth comes from fitting on fresh samples of
the curve's last size and of four times that. Change the rule by the tuning sets only.
"""

import argparse
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from joblib import Memory
from learning_curve_problems import make_problem, pick
from scipy.stats import binomtest
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import KFold, StratifiedKFold, learning_curve
from sklearn.svm import SVC, SVR
from tqdm import tqdm

from helpers.diagnosis import CurveReading, read_learning_curve
from helpers.diagnosis.curve import Curve

SETS = {"tuning": {1: 1000, 3: 1000}, "held-out": {10: 1000}}  # seed: problems
TRUTH_REPEATS = range(3, 13)  # more are drawn while the true fall is too near 10% to call
TRUTH_ROWS = 1200


def error(model: Any, X: Any, y: np.ndarray) -> float:
    """Return the mean squared error, which on labels of 0 and 1 is the error rate."""
    return float(np.mean((model.predict(X) - y) ** 2))


def true_fall(truth: np.ndarray) -> tuple[float, float]:
    """Return the share of the error that four times the rows remove, and its standard error."""
    now, later = truth.mean(axis=0)
    return 1 - later / now, np.std(truth @ [later / now, -1] / now, ddof=1) / len(truth) ** 0.5


def measure(problem_set: int, number: int) -> dict[str, Any]:
    """Return a problem's learning curve, and its true errors at the last size and four times it."""
    problem = make_problem(problem_set, number)
    rng = np.random.default_rng([2, problem_set, number, 1])
    shares = pick(rng, np.geomspace(0.125, 1, 4), np.geomspace(0.125, 1, 6), np.linspace(0.1, 1, 5))
    sizes = (shares * (problem.rows * 4 // 5)).astype(int)
    X, y = problem.source(rng, problem.rows)
    is_regression, errors = problem.kind == "regression", []
    for train, cv in (KFold if is_regression else StratifiedKFold)(5).split(X, y):
        train = rng.permutation(train)
        while not is_regression and np.bincount(y[train[: sizes[0]]], minlength=2).min() < 1:
            train = rng.permutation(train)  # most classifiers refuse a single class
        for size in sizes:
            model = problem.model.fit(X[train[:size]], y[train[:size]])
            errors.append([error(model, X[rows], y[rows]) for rows in (train[:size], cv)])
    train_errors, cv_errors = np.reshape(errors, (5, len(sizes), 2)).T

    truth: list[list[float]] = []
    while len(truth) < TRUTH_REPEATS[-1]:
        X, y = problem.source(rng, 4 * sizes[-1] + TRUTH_ROWS)
        fits = (problem.model.fit(X[:rows], y[:rows]) for rows in (sizes[-1], 4 * sizes[-1]))
        truth.append([error(model, X[-TRUTH_ROWS:], y[-TRUTH_ROWS:]) for model in fits])
        if len(truth) in TRUTH_REPEATS:
            fall, spread = true_fall(np.array(truth))
            if abs(fall - 0.1) > 3 * spread:
                break
    return {
        "kind": problem.kind,
        "family": problem.family,
        "curve": (sizes, train_errors, cv_errors),
        "truth": np.array(truth),
        "target": np.mean(truth, axis=0)[0] * rng.uniform(0.6, 1.2),
    }


def judge(case: dict[str, Any]) -> dict[str, Any]:
    """Put the rule's answers beside the true ones. A curve that it refuses gets no answers."""
    sizes, train, cv = case["curve"]
    now, later = case["truth"].mean(axis=0)
    fall, fall_error = true_fall(case["truth"])
    row = {
        "kind": case["kind"],
        "family": case["family"],
        "fall": fall,
        "fall_error": fall_error,
        "helps": later <= 0.9 * now,
        "reaches": later <= case["target"],
        "accuracy_refused": Curve(sizes, 1 - train, 1 - cv).looks_like_scores(),
    }
    try:
        reading = read_learning_curve(sizes, train, cv, target=case["target"])
    except ValueError:
        return row | {"refused": True}
    answers = {"says_helps": reading.more_data_helps, "says_reaches": reading.reaches_target}
    return row | answers | {"refused": False}


def share(outcomes: pd.Series) -> str:
    """Format a share with its counts and its 95% Wilson interval."""
    hits, total = int(outcomes.sum()), len(outcomes)
    if total == 0:
        return "no cases"
    low, high = binomtest(hits, total).proportion_ci(method="wilson")
    return f"{hits / total:.0%} ({hits}/{total}; {low:.0%} to {high:.0%})"


def scores(cases: pd.DataFrame, question: str) -> dict[str, str]:
    truth, says = cases[question], cases[f"says_{question}"]
    return {
        "truly yes": share(truth),
        "gets a verdict": share(says.notna()),
        "yes is right": share(truth[says.eq(True)]),
        "no is right": share(~truth[says.eq(False)]),
    }


def report(cases: pd.DataFrame) -> None:
    classifiers = cases[cases["kind"] != "regression"]
    parts = {"all": cases, "classifiers": classifiers}
    for column in ("kind", "family"):
        parts |= {str(name): part for name, part in cases.groupby(column)}
    print("Will four times the rows cut the error by 10%?")
    print(pd.DataFrame({name: scores(part, "helps") for name, part in parts.items()}).T.to_string())
    print("\nWill four times the rows reach the target?")
    print(pd.Series(scores(cases, "reaches")).to_string())
    misses = cases[cases["says_helps"].notna() & cases["says_helps"].ne(cases["helps"])]
    print(
        "\nTrue fall (%) where the verdict was wrong:",
        *sorted(round(100 * misses["fall"], 0).astype(int)),
    )
    print(f"Median standard error of the true fall: {cases['fall_error'].median():.1%}")
    print("Curves of errors refused:", share(cases["refused"]))
    print("Curves of accuracy refused:", share(classifiers["accuracy_refused"]))


def read(
    model: Any, X: np.ndarray, y: np.ndarray, target: float, first: float = 0.1
) -> CurveReading:
    sizes, train, cv = learning_curve(
        model, X, y, train_sizes=np.linspace(first, 1, 5), scoring="neg_mean_squared_error"
    )
    return read_learning_curve(sizes, -train, -cv, target=target)


def report_traps() -> None:
    """Read a level curve that is about to drop, and wide gaps that will never close."""
    rng = np.random.default_rng(10)
    boards = rng.uniform(0, 4, (100, 400, 2))
    cases: list[tuple[str, Any, Any, float]] = [
        ("Checkerboard", SVC(), np.sum, 0.1),
        ("Checkerboard, squared error", SVR(), np.sum, 0.1),
        ("Checkerboard, a quarter black", SVC(), np.prod, 0.2),  # fewer rows can lack a class
    ]
    for name, model, combine, first in cases:
        readings = [read(model, X, combine(np.floor(X), axis=1) % 2, 0.3, first) for X in boards]
        print(f"{name}, more data helps:", Counter(r.more_data_helps for r in readings))
    for rows in (100, 400):
        for forest in (RandomForestRegressor, RandomForestClassifier):
            # Labels are 0 or 1 at random, so no squared error can be under 0.25.
            tables = [(rng.normal(size=(rows, 5)), rng.integers(2, size=rows)) for _ in range(25)]
            readings = [read(forest(25, random_state=0), X, y, 0.15) for X, y in tables]
            print(
                f"{forest.__name__}, {rows} rows of noise:", Counter(r.diagnosis for r in readings)
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="Score read_learning_curve against the truth.")
    parser.add_argument("problems", choices=[*SETS, "traps"])
    parser.add_argument("--cache", help="a folder to keep curves in; empty it if problems change")
    options = parser.parse_args()
    if options.problems == "traps":
        return report_traps()
    cached_measure = Memory(options.cache, verbose=0).cache(measure)
    problems = [(seed, n) for seed, count in SETS[options.problems].items() for n in range(count)]
    with config_context(assume_finite=True, skip_parameter_validation=True):  # for speed
        cases = [cached_measure(*problem) for problem in tqdm(problems, disable=None)]
    report(pd.DataFrame(map(judge, cases)))


if __name__ == "__main__":
    main()
