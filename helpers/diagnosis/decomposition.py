"""Split a model's expected squared error into bias², variance and noise, by simulation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone, is_classifier

from helpers._checks import complete_column, finite_values, same_length
from helpers.language import tr
from helpers.selection import standard_error


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The three parts of an expected squared error, each averaged over the test inputs.

    Attributes
    ----------
    standard_error : float
        The standard error of `expected_error` that comes from simulating only so many fits.
    predictions : ndarray of shape (repeats, n_test)
        What each fit predicted at each test input.
    """

    bias_squared: float
    variance: float
    noise: float
    standard_error: float
    predictions: NDArray[np.float64] = field(repr=False)

    @property
    def expected_error(self) -> float:
        """The expected squared error on a new row: the sum of the three parts."""
        return self.bias_squared + self.variance + self.noise


def bias_variance(
    estimator: BaseEstimator,
    draw_training_set: Callable[[np.random.Generator], tuple[Any, Any]],
    X_test: Any,
    truth: ArrayLike,
    *,
    noise_sd: ArrayLike | None = None,
    repeats: int = 200,
    random_state: int | np.random.Generator | None = 0,
) -> Decomposition:
    """Fit a model to many fresh training sets, and split its expected squared error.

    At each test input, E[(y − h(x))²] = (E[h(x)] − f(x))² + Var[h(x)] + σ².

    Parameters
    ----------
    estimator : estimator
        A scikit-learn regressor or pipeline, or a two-class classifier with ``predict_proba``.
        For a classifier, h(x) is the predicted probability that y is 1, and labels are 0 and 1.
    draw_training_set : callable
        Takes a NumPy ``Generator``, seeded by `random_state`, and returns a fresh ``(X, y)``.
    X_test : array, sparse matrix or DataFrame
        The inputs over which the three parts are averaged.
    truth : array-like of shape (n_test,)
        f(x), the mean of y at each test input. For a classifier, the probability that y is 1.
    noise_sd : float or array-like of shape (n_test,)
        σ, for a regressor. A classifier takes none, because there σ² = f(x)(1 − f(x)).
    repeats : int, default 200
        The number of training sets, at least 2.
    """
    truth = finite_values("truth", truth)
    same_length(X_test=X_test, truth=truth)
    noise = _noise_variance(estimator, truth, noise_sd)
    if not isinstance(repeats, Integral) or repeats < 2:
        raise ValueError(
            tr("repeats must be a whole number of at least 2, not {repeats!r}.", repeats=repeats)
        )
    if not callable(draw_training_set):
        raise ValueError(
            tr("draw_training_set must be a function from a Generator to a fresh (X, y).")
        )

    rng = np.random.default_rng(random_state)
    predictions = np.array(
        [_fit_and_predict(estimator, *draw_training_set(rng), X_test) for _ in range(repeats)]
    )
    variance = predictions.var(axis=0, ddof=1).mean()
    # The mean of R fits still has variance / R of its own, which would pass for bias.
    bias_squared = np.mean((predictions.mean(axis=0) - truth) ** 2) - variance / repeats
    error_of_each_fit = np.mean((predictions - truth) ** 2, axis=1)
    return Decomposition(
        bias_squared=float(bias_squared),
        variance=float(variance),
        noise=noise,
        standard_error=float(standard_error(error_of_each_fit)),
        predictions=predictions,
    )


def _noise_variance(
    estimator: BaseEstimator, truth: NDArray[np.float64], noise_sd: ArrayLike | None
) -> float:
    if is_classifier(estimator):
        if not hasattr(estimator, "predict_proba"):
            raise ValueError(
                tr("estimator is a classifier with no predict_proba, which is needed.")
            )
        if noise_sd is not None:
            raise ValueError(
                tr("noise_sd must be left out for a classifier: truth sets the noise.")
            )
        if truth.min() < 0 or truth.max() > 1:
            raise ValueError(tr("truth must hold probabilities, from 0 to 1, for a classifier."))
        return float(np.mean(truth * (1 - truth)))
    if noise_sd is None:
        raise ValueError(
            tr("noise_sd is needed for a regressor: the spread of y around the truth.")
        )
    sigma = finite_values("noise_sd", np.atleast_1d(noise_sd))
    if np.ndim(noise_sd) > 0:
        same_length(noise_sd=sigma, truth=truth)
    if sigma.min() < 0:
        raise ValueError(
            tr("noise_sd must not be negative, but holds {sigma:g}.", sigma=sigma.min())
        )
    return float(np.mean(sigma**2))


def _fit_and_predict(estimator: BaseEstimator, X: Any, y: Any, X_test: Any) -> NDArray[np.float64]:
    if is_classifier(estimator):
        if set(complete_column("draw_training_set's y", y).tolist()) != {0, 1}:
            raise ValueError(
                tr("draw_training_set's y must hold both 0 and 1, and no other label.")
            )
        predicted = clone(estimator).fit(X, y).predict_proba(X_test)[:, 1]
    else:
        y = finite_values("draw_training_set's y", y)
        predicted = clone(estimator).fit(X, y).predict(X_test)
    return finite_values("estimator's prediction", predicted)
