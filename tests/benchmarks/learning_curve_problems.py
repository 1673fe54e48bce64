"""Problems on which to judge a reading of a learning curve.

A problem is a source of fresh rows, a model, and a number of rows. Every set has the same kinds of
data and families of models. The sets differ in their seeds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from helpers.datasets import load_sms
from helpers.logistic import penalty_setting

Rng = np.random.Generator
Source = Callable[[Rng, int], tuple[Any, np.ndarray]]
Signal = Callable[[np.ndarray], np.ndarray]
Models = dict[str, list[BaseEstimator]]

KINDS = ("regression",) * 4 + ("classes",) * 3 + ("rare class", "text", "text")


@dataclass(frozen=True)
class Problem:
    kind: str
    family: str
    model: BaseEstimator
    source: Source
    rows: int


def pick(rng: Rng, *options: Any) -> Any:
    return options[rng.integers(len(options))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def random_signal(rng: Rng) -> tuple[int, Signal]:
    """Return a number of columns and a function of them."""
    column_counts = {
        "linear": (5, 20, 40, 60),
        "sparse": (15, 30, 50),
        "quadratic": (2, 4, 8),
        "steps": (2, 3, 6),
        "waves": (2, 4, 7),
        "network": (3, 6, 12, 25),
        "bumps": (2, 3, 5),
        "checkerboard": (2, 2, 3),
    }
    shape = pick(rng, *column_counts)
    columns = pick(rng, *column_counts[shape])
    slopes, weights = rng.normal(size=columns), rng.normal(size=6)
    products, units = rng.normal(size=(columns, columns)), rng.normal(size=(columns, 6))
    frequency = rng.uniform(1, 3.5)
    signals: dict[str, Signal] = {
        "linear": lambda X: X @ slopes,
        "sparse": lambda X: X[:, :6] @ weights,
        "quadratic": lambda X: X @ slopes + ((X @ products) * X).sum(axis=1),
        "steps": lambda X: np.round(X) @ slopes,
        "waves": lambda X: np.sin(X * (1 + units[:, 0] / 2) + units[:, 1]).sum(axis=1),
        "network": lambda X: np.maximum(X @ units, 0) @ weights,
        "bumps": lambda X: np.exp(-((X[:, :, None] - units) ** 2).mean(axis=1)) @ weights,
        "checkerboard": lambda X: np.tanh(5 * np.sin(frequency * X[:, :2]).prod(axis=1)),
    }
    return columns, signals[shape]


def table_source(rng: Rng, kind: str) -> tuple[int, Source]:
    """Some tables have correlated columns, heavy-tailed noise or unequal classes."""
    columns, signal = random_signal(rng)
    noise, correlation, tails = log_uniform(rng, 0.15, 1.5), pick(rng, 0, 0.3), pick(rng, 5, 100)
    share_of_ones = rng.uniform(0.04, 0.1) if kind == "rare class" else pick(rng, 0.5, 0.3)

    def draw_columns(rng: Rng, rows: int) -> np.ndarray:
        own, shared = rng.normal(size=(rows, columns)), rng.normal(size=(rows, 1))
        return np.sqrt(1 - correlation) * own + np.sqrt(correlation) * shared

    typical = signal(draw_columns(rng, 2000))
    steps = noise * typical.std() / 3 * rng.logistic(size=2000)
    cut, spread = np.quantile(typical + steps, 1 - share_of_ones), typical.std()

    def source(rng: Rng, rows: int) -> tuple[np.ndarray, np.ndarray]:
        X = draw_columns(rng, rows)
        standardised = (signal(X) - cut) / spread
        if kind == "regression":
            return X, standardised + noise * rng.standard_t(tails, rows)
        return X, (rng.random(rows) < expit(3 * standardised / noise)).astype(int)

    return columns, source


@cache
def real_text() -> tuple[Any, np.ndarray]:
    """Return 0/1 words of the text messages."""
    table = load_sms().drop_duplicates("text")
    words = CountVectorizer(binary=True, min_df=2, dtype=float).fit_transform(table["text"])
    return words, table["is_spam"].to_numpy(int)


def text_source(rng: Rng) -> Source:
    """Half are real. In the rest, words follow Zipf's law, and each class tilts their rates."""
    if rng.random() < 0.5:
        words, labels = real_text()
    else:
        vocabulary, length = pick(rng, 100, 500, 3000), pick(rng, 10, 30)
        tilts = rng.normal(0, log_uniform(rng, 0.15, 0.8), (2, vocabulary))
        rates = np.exp(tilts) / np.arange(5, vocabulary + 5)
        labels = (rng.random(8000) < pick(rng, 0.5, 0.2)).astype(int)
        drawn = [rng.choice(vocabulary, (8000, length), p=rate / rate.sum()) for rate in rates]
        used = np.where(labels[:, None], drawn[1], drawn[0]).ravel()
        words = sparse.csr_matrix((np.ones(used.size), (np.arange(8000).repeat(length), used)))
        words = words.sign()
        labels = labels ^ (rng.random(8000) < pick(rng, 0, 0.03, 0.15))

    def source(rng: Rng, rows: int) -> tuple[Any, np.ndarray]:
        chosen = rng.choice(len(labels), rows, replace=False)
        return words[chosen], labels[chosen]

    return source


def models(rng: Rng, kind: str, columns: int) -> Models:
    """Return the models that suit a kind of data, by family, with random settings."""
    neighbours, depth, leaf = pick(rng, 1, 5, 11), pick(rng, 2, 4, 8, None), pick(rng, 1, 5)
    powers = PolynomialFeatures(1 if columns > 10 else 2 if columns > 4 else pick(rng, 2, 3, 4))
    penalty, gamma = log_uniform(rng, 0.03, 30), log_uniform(rng, 0.1, 2) / columns
    logistic = LogisticRegression(**penalty_setting(C=1 / penalty), solver="liblinear")
    if kind == "text":
        return {"linear": [logistic], "naive Bayes": [MultinomialNB(alpha=pick(rng, 0.1, 1))]}
    if kind == "regression":
        splines = SplineTransformer(pick(rng, 3, 6))
        return {
            "linear": [LinearRegression(), Ridge(penalty), Lasso(penalty**0.5 / 40, tol=0.01)],
            "powers and splines": [
                make_pipeline(terms, Ridge(penalty / 3)) for terms in (powers, powers, splines)
            ],
            "kernel": [KernelRidge(penalty / 10, kernel="rbf", gamma=gamma), SVR(gamma=gamma)],
            "neighbours": [KNeighborsRegressor(neighbours)],
            "tree": [DecisionTreeRegressor(max_depth=depth, random_state=0)],
            "ensemble": [
                RandomForestRegressor(6, max_depth=depth, max_features="sqrt", random_state=0),
                GradientBoostingRegressor(
                    n_estimators=12,
                    learning_rate=0.4,
                    max_depth=pick(rng, 1, 3),
                    max_features="sqrt",
                    random_state=0,
                ),
            ],
        }
    return {
        "linear": [logistic, logistic, LinearDiscriminantAnalysis()],
        "powers and splines": [make_pipeline(powers, logistic)],
        "naive Bayes": [GaussianNB()],
        "kernel": [SVC(), SVC(C=3 / penalty, gamma=gamma)],
        "neighbours": [KNeighborsClassifier(neighbours)],
        "tree": [DecisionTreeClassifier(max_depth=depth, random_state=0)],
        "ensemble": [
            RandomForestClassifier(7, max_depth=depth, random_state=0),
            ExtraTreesClassifier(7, min_samples_leaf=leaf, random_state=0),
        ],
    }


def make_problem(problem_set: int, number: int) -> Problem:
    """Return one problem of a set."""
    rng = np.random.default_rng([2, problem_set, number])
    kind = KINDS[number % len(KINDS)]
    if kind == "text":
        columns, source = 1, text_source(rng)
    else:
        columns, source = table_source(rng, kind)
    family, choices = pick(rng, *models(rng, kind, columns).items())
    rows = round(log_uniform(rng, 400 if kind == "rare class" else 150, 800))
    return Problem(kind, family, pick(rng, *choices), source, rows)
