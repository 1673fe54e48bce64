"""How often is `read_learning_curve` right about more data?

    python tests/benchmarks/learning_curve_verdicts.py tuning
    python tests/benchmarks/learning_curve_verdicts.py held-out

The rule sees one learning curve of one sample. The truth comes from fitting on fresh samples of
the curve's last size and of four times that. Change the rule by the tuning set only.
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd
from joblib import Memory
from learning_curve_problems import make_problem
from scipy.stats import binomtest
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import KFold, learning_curve
from tqdm import trange

from helpers.diagnosis import read_learning_curve
from helpers.diagnosis.curve import Curve

PROBLEMS = {"tuning": 300, "held-out": 500}
TRUTH_REPEATS = 8
TRUTH_ROWS = 2000


def measure(held_out: bool, number: int) -> dict[str, Any]:
    """Return a problem's learning curve, and its true errors at the last size and four times it."""
    problem = make_problem(held_out, number)
    rng = np.random.default_rng([held_out, number, 1])
    is_regression = problem.task == "regression"
    with config_context(assume_finite=True, skip_parameter_validation=True):  # for speed
        sizes, train_scores, cv_scores = learning_curve(
            problem.model,
            *problem.source(rng, problem.rows),
            train_sizes=np.geomspace(0.125, 1, 7) if number % 4 < 2 else np.linspace(0.1, 1, 5),
            cv=KFold(5),
            scoring="neg_mean_squared_error" if is_regression else "accuracy",
            shuffle=True,
            random_state=number,
        )
        truth = np.empty((TRUTH_REPEATS, 2))
        for repeat in range(TRUTH_REPEATS):
            X, y = problem.source(rng, 4 * sizes[-1])
            X_fresh, y_fresh = problem.source(rng, TRUTH_ROWS)
            for column, rows in enumerate([sizes[-1], 4 * sizes[-1]]):
                predicted = clone(problem.model).fit(X[:rows], y[:rows]).predict(X_fresh)
                # On labels of 0 and 1 the mean squared error is the error rate.
                truth[repeat, column] = np.mean((predicted - y_fresh) ** 2)
    perfect = 0 if is_regression else 1
    return {
        "task": problem.task,
        "model": type(getattr(problem.model, "steps", [[problem.model]])[0][-1]).__name__,
        "curve": (sizes, perfect - train_scores, perfect - cv_scores),
        "truth": truth,
        "target": truth[:, 0].mean() * rng.uniform(0.6, 1.2),
    }


def judge(case: dict[str, Any]) -> dict[str, Any]:
    """Put the rule's answers beside the true ones. A curve that it refuses gets no answers."""
    sizes, train, cv = case["curve"]
    now, later = case["truth"].mean(axis=0)
    row = {
        "task": case["task"],
        "model": case["model"],
        "fall": 1 - later / now,
        "fall_error": np.std(case["truth"] @ [later / now, -1] / now, ddof=1) / TRUTH_REPEATS**0.5,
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
    parts = {
        "all": cases,
        **dict(list(cases.groupby("task"))),
        **dict(list(cases.groupby("model"))),
    }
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
    classifiers = cases[cases["task"] == "classification"]
    print("Curves of accuracy refused:", share(classifiers["accuracy_refused"]))


def main() -> None:
    parser = argparse.ArgumentParser(description="Score read_learning_curve against the truth.")
    parser.add_argument("problems", choices=PROBLEMS)
    parser.add_argument("--cache", help="a folder to keep curves in; empty it if problems change")
    options = parser.parse_args()
    cached_measure = Memory(options.cache, verbose=0).cache(measure)
    held_out = options.problems == "held-out"
    numbers = trange(PROBLEMS[options.problems], disable=None)
    report(pd.DataFrame(judge(cached_measure(held_out, number)) for number in numbers))


if __name__ == "__main__":
    main()
