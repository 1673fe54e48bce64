"""Simulated problems on which to judge a reading of a learning curve.

A problem is a source of as many fresh rows as we like, a model, and a number of rows. The tuning
and held-out sets draw on different signals, different models and different seeds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from helpers.logistic import penalty_setting

Rng = np.random.Generator
Source = Callable[[Rng, int], tuple[np.ndarray, np.ndarray]]
Signal = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Problem:
    task: str
    model: BaseEstimator
    source: Source
    rows: int


def pick(rng: Rng, *options: Any) -> Any:
    return options[rng.integers(len(options))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def tuning_signal(rng: Rng) -> tuple[int, Signal]:
    """Return the number of columns and a dense linear, quadratic, Friedman or stepped signal."""
    family = pick(rng, "linear", "quadratic", "friedman", "steps")
    columns = {
        "linear": pick(rng, 5, 20, 40, 60),
        "quadratic": pick(rng, 2, 4, 8),
        "friedman": pick(rng, 5, 10),
        "steps": pick(rng, 2, 3, 6),
    }[family]
    slopes, products = rng.normal(size=columns), rng.normal(size=(columns, columns))
    signals: dict[str, Signal] = {
        "linear": lambda X: X @ slopes,
        "quadratic": lambda X: X @ slopes + ((X @ products) * X).sum(axis=1),
        "friedman": lambda X: np.sin(X[:, 0] * X[:, 1]) + X[:, 2] ** 2 + X[:, 3] + X[:, 4] / 2,
        "steps": lambda X: np.round(X) @ slopes,
    }
    return columns, signals[family]


def held_out_signal(rng: Rng) -> tuple[int, Signal]:
    """Return the number of columns and a sparse, wavy, neural-network or bumpy signal."""
    family = pick(rng, "sparse", "waves", "network", "bumps")
    columns = {
        "sparse": pick(rng, 15, 30, 50),
        "waves": pick(rng, 2, 4, 7),
        "network": pick(rng, 3, 6, 12, 25),
        "bumps": pick(rng, 2, 3, 5),
    }[family]
    slopes, units = rng.normal(size=6), rng.normal(size=(columns, 6))
    signals: dict[str, Signal] = {
        "sparse": lambda X: X[:, :6] @ slopes,
        "waves": lambda X: np.sin(X * (1 + units[:, 0] / 2) + units[:, 1]).sum(axis=1),
        "network": lambda X: np.maximum(X @ units, 0) @ slopes,
        "bumps": lambda X: np.exp(-((X[:, :, None] - units) ** 2).mean(axis=1)) @ slopes,
    }
    return columns, signals[family]


def tuning_model(rng: Rng, task: str, columns: int) -> BaseEstimator:
    neighbours, depth = pick(rng, 1, 5, 11), pick(rng, 2, 4, 8, None)
    powers = PolynomialFeatures(1 if columns > 10 else 2 if columns > 4 else pick(rng, 2, 3, 4))
    penalty = log_uniform(rng, 0.01, 100)
    if task == "regression":
        return pick(
            rng,
            LinearRegression(),
            Ridge(penalty),
            make_pipeline(powers, Ridge(penalty)),
            make_pipeline(powers, Ridge(penalty / 10)),
            KNeighborsRegressor(neighbours),
            DecisionTreeRegressor(max_depth=depth, random_state=0),
            RandomForestRegressor(8, max_depth=depth, max_features=0.5, random_state=0),
        )
    return pick(
        rng,
        LogisticRegression(**penalty_setting(C=1 / penalty), solver="liblinear"),
        LogisticRegression(**penalty_setting(C=1 / penalty), solver="liblinear"),
        make_pipeline(
            powers, LogisticRegression(**penalty_setting(C=1 / penalty), solver="liblinear")
        ),
        KNeighborsClassifier(neighbours),
        DecisionTreeClassifier(max_depth=depth, random_state=0),
        RandomForestClassifier(8, max_depth=depth, random_state=0),
    )


def held_out_model(rng: Rng, task: str, columns: int) -> BaseEstimator:
    penalty, gamma = log_uniform(rng, 0.01, 3), log_uniform(rng, 0.1, 2) / columns
    if task == "regression":
        return pick(
            rng,
            Lasso(penalty / 20),
            Lasso(penalty / 20),
            KernelRidge(alpha=penalty, kernel="rbf", gamma=gamma),
            SVR(C=1 / penalty, gamma=gamma),
            make_pipeline(SplineTransformer(pick(rng, 3, 6)), Ridge(penalty)),
            GradientBoostingRegressor(
                n_estimators=15, learning_rate=0.3, max_depth=pick(rng, 1, 3), random_state=0
            ),
        )
    return pick(
        rng,
        GaussianNB(),
        LinearDiscriminantAnalysis(),
        SVC(C=1 / penalty, gamma=gamma),
        SVC(C=1 / penalty, gamma=gamma),
        ExtraTreesClassifier(8, min_samples_leaf=pick(rng, 1, 5), random_state=0),
    )


def make_problem(held_out: bool, number: int) -> Problem:
    """Return one problem of a set. Even numbers are regression and odd ones classification."""
    rng = np.random.default_rng([held_out, number])
    task = ("regression", "classification")[number % 2]
    columns, signal = (held_out_signal if held_out else tuning_signal)(rng)
    model = (held_out_model if held_out else tuning_model)(rng, task, columns)
    noise = log_uniform(rng, 0.15, 1.5)
    # The held-out set also has correlated columns, heavy-tailed noise and unequal classes.
    correlation = pick(rng, 0, 0.3) if held_out else 0
    noise_degrees_of_freedom = pick(rng, 5, 100) if held_out else 100
    share_of_ones = pick(rng, 0.5, 0.3) if held_out else 0.5

    def draw_columns(rng: Rng, rows: int) -> np.ndarray:
        own, shared = rng.normal(size=(rows, columns)), rng.normal(size=(rows, 1))
        return np.sqrt(1 - correlation) * own + np.sqrt(correlation) * shared

    typical = signal(draw_columns(rng, 2000))
    centre, spread = np.quantile(typical, 1 - share_of_ones), typical.std()

    def source(rng: Rng, rows: int) -> tuple[np.ndarray, np.ndarray]:
        X = draw_columns(rng, rows)
        standardised = (signal(X) - centre) / spread
        if task == "regression":
            return X, standardised + noise * rng.standard_t(noise_degrees_of_freedom, rows)
        return X, (rng.random(rows) < expit(3 * standardised / noise)).astype(int)

    return Problem(task, model, source, rows=round(log_uniform(rng, 150, 800)))
