"""Lesson 06's claims, on fresh deals of the training and validation mail."""

import numpy as np
import pytest
from scipy import sparse

from helpers.plots.spam import plot_word_weights
from support.notebooks import definitions

lesson = definitions("06")


@pytest.fixture(scope="module")
def corpus():
    mail = lesson.load_spam().query("split != 'test'")
    vectoriser = lesson.CountVectorizer(analyzer=lesson.words, binary=True, dtype=float)
    X = vectoriser.fit_transform(mail["subject"] + "\n" + mail["text"])
    return X, mail["is_spam"].to_numpy(), mail["cluster"].to_numpy(), vectoriser


@pytest.fixture(scope="module")
def fits(corpus):
    X, y, clusters, _ = corpus
    deals = [next(lesson.random_folds(clusters, seed).split()) for seed in range(10)]
    return [(lesson.logistic().fit(X[train], y[train]), train, cv) for train, cv in deals]


def test_the_baseline_gets_about_one_in_fifty_wrong_and_fits_its_training_mail(corpus, fits):
    X, y, *_ = corpus
    errors = np.array([[1 - m.score(X[r], y[r]) for r in rows] for m, *rows in fits])
    assert errors[:, 0].max() < 0.001
    assert 0.015 < errors[:, 1].mean() < 0.025
    assert errors[:, 1].max() < 0.04


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_model_fits_perfectly_even_when_it_lacks_the_right_feature(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.choice([-1, 1], (2, 600))
    y, noise = a * b > 0, sparse.csr_array(rng.random((600, 3000)) < 0.01)
    errors = []
    for columns in (np.c_[a, b], np.c_[a, b, a * b]):
        X = sparse.hstack([sparse.csr_array(columns), noise], format="csr")
        model = lesson.logistic().fit(X[:300], y[:300])
        assert model.score(X[:300], y[:300]) == 1
        errors.append(1 - model.score(X[300:], y[300:]))
    assert errors[0] > 0.4
    assert errors[1] < 0.1


def test_more_mail_helps(corpus, fits):
    X, y, *_ = corpus
    gains = []
    for model, train, cv in fits:
        small = lesson.logistic().fit(X[train[::8]], y[train[::8]])
        gains.append(model.score(X[cv], y[cv]) - small.score(X[cv], y[cv]))
    assert min(gains) > 0


def test_marks_of_the_collection_are_among_the_strongest_words(corpus, fits):
    names = corpus[3].get_feature_names_out()
    for model, *_ in fits:
        assert {"2002", "date", "url"} <= set(names[np.argsort(model.coef_[0])[:20]])
        assert model.intercept_[0] > 0


def test_dealing_single_mails_flatters(corpus):
    X, y, clusters, _ = corpus
    X = X[:, np.asarray(X.sum(axis=0)).ravel() >= 10]  # the common words only, to be quick
    flattery = [
        lesson.cv_error(X, y, clusters, seed) - lesson.cv_error(X, y, np.arange(len(y)), seed)
        for seed in range(3)
    ]
    assert min(flattery) > 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("typed", [[], ["会议", "é", "x" * 200]])
def test_any_typed_words_can_be_drawn(typed):
    figure = lesson.plt.Figure()
    weights = lesson.pd.Series(1.0, index=typed, dtype=float)
    ax = plot_word_weights(weights, ax=figure.subplots())
    figure.draw_without_rendering()
    assert len(ax.patches) == len(typed)


def test_more_mail_should_help_but_is_never_promised_to_reach_the_target(corpus):
    X, y, clusters, _ = corpus
    readings = []
    for seed in range(3):
        sizes, train, cv = lesson.learning_curve(
            lesson.logistic(),
            X,
            y,
            cv=lesson.random_folds(clusters, seed),
            train_sizes=[175, 700, 2800],
            shuffle=True,
            random_state=seed,
        )
        readings.append(lesson.read_learning_curve(sizes, 1 - train, 1 - cv, target=0.01))
    assert {reading.diagnosis for reading in readings} == {"high variance"}
    assert not any(reading.reaches_target for reading in readings)
