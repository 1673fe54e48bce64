"""A pipeline is tried as a notebook uses it, and one that cannot work is told why."""

import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler, scale

from support.homework import verdict


def curve(first, degree, whiten, last):
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(first, powers, PCA(whiten=True) if whiten else last)


def test_one_scaler_cannot_be_two_steps():
    def twice(degree, whiten):
        return curve(scaler := StandardScaler(), degree, whiten, scaler)

    assert verdict("curve_encoder", twice).cause.startswith("One object is two of the steps")


def test_an_encoder_must_transform_new_rows_by_what_it_was_fitted_to():
    def with_first(make):
        return verdict("curve_encoder", lambda *given: curve(make(), *given, StandardScaler()))

    assert with_first(StandardScaler).passed
    assert not with_first(lambda: FunctionTransformer(scale)).passed


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda degree: None, "did not return a model"),
        (lambda degree: make_pipeline(StandardScaler, Ridge()), "A step is a class"),
        (lambda degree: make_pipeline(Ridge()).fit([[0], [1]], [0, 1]), "already fitted"),
    ],
)
def test_a_pipeline_that_cannot_be_used_is_told_why(answer, words):
    assert words in verdict("scaled_powers", answer).cause
