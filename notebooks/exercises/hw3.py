"""Homework 3: spam."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake

Mails = list[list[str]]

WORDS = ["free", "cash", "now", "list", "lunch", "win", "notes", "click", "offer", "patch", "talk"]
KINDS = ["short", "advert", "foreign", "reply", "links"]


def _mails(rng: Generator, size: int) -> Mails:
    words = WORDS[: 3 + 2 * size]
    return [rng.choice(words, rng.integers(1, 5 + size)).tolist() for _ in range(1 + 3 * size)]


def _frequent(bags: Iterable[Iterable[str]], least: int) -> set[str]:
    counts = Counter(word for bag in bags for word in bag)
    return {word for word, count in counts.items() if count >= least}


def widespread_words(mails: Mails, clusters: ndarray, min_clusters: int) -> set[str]:
    seen: dict[int, set[str]] = {}
    for mail, cluster in zip(mails, clusters, strict=True):
        seen.setdefault(cluster, set()).update(mail)
    return _frequent(seen.values(), min_clusters)


def _clustered_mails(rng: Generator, size: int) -> Arguments:
    mails = _mails(rng, size)
    return mails, rng.integers(10, 12 + size, len(mails)), int(rng.integers(2, 3 + size // 2))


WIDESPREAD_WORDS = Exercise(
    widespread_words,
    _clustered_mails,
    mistakes=[
        Mistake(
            "You counted mails, so one mail sent many times can put its words in. Count clusters.",
            lambda mails, clusters, least: _frequent(map(set, mails), least),
        ),
        Mistake(
            "You counted every use of a word. A cluster counts once, however often it uses it.",
            lambda mails, clusters, least: _frequent(mails, least),
        ),
        Mistake(
            "A word in exactly min_clusters clusters is left out: you have > where >= belongs.",
            lambda mails, clusters, least: widespread_words(mails, clusters, least + 1),
        ),
        Mistake(
            "You read only the first mail of each cluster. Near-copies differ in a few words.",
            lambda mails, clusters, least: _frequent(
                (set(mails[i]) for i in np.unique(clusters, return_index=True)[1]), least
            ),
        ),
    ],
)


def first_positions(mails: Mails, vocabulary: list[str]) -> ndarray:
    return np.array(
        [[mail.index(word) + 1 if word in mail else 0 for word in vocabulary] for mail in mails]
    )


def _last_positions(mails: Mails, vocabulary: list[str]) -> list[list[int]]:
    places = [{word: place for place, word in enumerate(mail, start=1)} for mail in mails]
    return [[place_of.get(word, 0) for word in vocabulary] for place_of in places]


def _mails_and_vocabulary(rng: Generator, size: int) -> Arguments:
    return _mails(rng, size), rng.choice(WORDS[: 3 + 2 * size], 2 + size, replace=False).tolist()


FIRST_POSITIONS = Exercise(
    first_positions,
    _mails_and_vocabulary,
    mistakes=[
        Mistake(
            "A repeated word gets its last position, because each use overwrites the one before.",
            _last_positions,
        ),
        Mistake(
            "You count from 0, so a mail's first word looks absent. Count from 1.",
            lambda mails, words: np.maximum(first_positions(mails, words) - 1, 0),
        ),
        Mistake(
            "You dropped the unknown words before counting. They take up places like any other.",
            lambda mails, words: first_positions(
                [[word for word in mail if word in words] for mail in mails], words
            ),
        ),
        Mistake(
            "Your columns are in alphabetical order. Keep the order of `vocabulary`.",
            lambda mails, words: first_positions(mails, sorted(words)),
        ),
    ],
)


def _shares(top: ndarray, bottom: Callable[[ndarray], int], tags: Mails) -> dict[str, float]:
    tagged = {kind: np.array([kind in mail for mail in tags]) for mail in tags for kind in mail}
    return {kind: np.sum(top & has) / bottom(has) for kind, has in tagged.items()}


def error_ceilings(y: ndarray, predicted: ndarray, tags: Mails) -> dict[str, float]:
    return _shares(y != predicted, lambda has: np.sum(y != predicted), tags)


def _tagged_predictions(rng: Generator, size: int) -> Arguments:
    n = 2 + 4 * size
    y = rng.integers(0, 2, n)
    wrong = rng.permutation(n) < rng.integers(2, n - 1)
    kinds = KINDS[: 1 + size]
    tags = [rng.choice(kinds, rng.integers(3), replace=False).tolist() for _ in range(n - 1)]
    return y, np.where(wrong, 1 - y, y), [[kinds[0]], *tags]


ERROR_CEILINGS = Exercise(
    error_ceilings,
    _tagged_predictions,
    mistakes=[
        Mistake(
            "That is the error rate within each kind. A rare kind can have a high rate and "
            "still be few of the mistakes: divide by the number of mistakes.",
            lambda y, predicted, tags: _shares(y != predicted, np.sum, tags),
        ),
        Mistake(
            "You divided by the number of mails. The share wanted is of the mistakes.",
            lambda y, predicted, tags: _shares(y != predicted, len, tags),
        ),
        Mistake(
            "You counted every mail of a kind, also those that the filter got right.",
            lambda y, predicted, tags: _shares(y >= 0, lambda has: np.sum(y != predicted), tags),
        ),
        Mistake(
            "Kinds with no mistakes are missing. Give them 0: that a fix would gain nothing "
            "is worth knowing.",
            lambda *given: {kind: share for kind, share in error_ceilings(*given).items() if share},
        ),
    ],
)


def _left_out(wrong_old: ndarray, wrong_new: ndarray, clusters: ndarray) -> tuple[ndarray, ndarray]:
    """Return the mistakes saved, and the number of mails, without each cluster."""
    kept = clusters != np.unique(clusters)[:, None]
    return kept @ (wrong_old.astype(int) - wrong_new), kept.sum(axis=1)


def gain_without_each(wrong_old: ndarray, wrong_new: ndarray, clusters: ndarray) -> ndarray:
    return 100 * np.divide(*_left_out(wrong_old, wrong_new, clusters))


def _two_filters(rng: Generator, size: int) -> Arguments:
    labels = rng.choice(90, 2 + size, replace=False)
    clusters = rng.permutation(np.concatenate([labels, rng.choice(labels, 3 * size)]))
    wrong_old, wrong_new = rng.random((2, len(clusters))) < [[0.6], [0.3]]
    return wrong_old, wrong_new, clusters


GAIN_WITHOUT_EACH = Exercise(
    gain_without_each,
    _two_filters,
    mistakes=[
        Mistake(
            "You divided by the number of all the mails. Fewer remain once a cluster is left out.",
            lambda old, new, clusters: 100 * _left_out(old, new, clusters)[0] / len(clusters),
        ),
        Mistake(
            "You count the mails that the new filter mends, but not those that it spoils.",
            lambda old, new, clusters: gain_without_each(old, old & new, clusters),
        ),
        Mistake(
            "Your sign is reversed. The gain is positive when the new filter makes fewer mistakes.",
            lambda old, new, clusters: gain_without_each(new, old, clusters),
        ),
        Mistake(
            "You count every disagreement as a gain, as ^ does. Convert to integers and subtract.",
            lambda old, new, clusters: gain_without_each(old ^ new, np.zeros_like(new), clusters),
        ),
        Mistake(
            "Give the gain per 100 mails, not per mail.",
            lambda *given: gain_without_each(*given) / 100,
        ),
    ],
)


def _edits(score: float, steps: ndarray, tie_flips: bool) -> float:
    """Return how many of `steps`, best first, take `score` across zero."""
    towards = -steps if score >= 0 else steps
    progress = np.cumsum(np.sort(towards)[::-1]) - abs(score)
    enough = np.flatnonzero(progress >= 0 if tie_flips else progress > 0)
    return enough[0] + 1 if len(enough) else np.inf


def _fewest(x: ndarray, weights: ndarray, intercept: float, steps: ndarray) -> float:
    score = intercept + x @ weights
    return _edits(score, steps, tie_flips=score < 0)


def fewest_edits(x: ndarray, weights: ndarray, intercept: float) -> float:
    return _fewest(x, weights, intercept, np.where(x == 1, -weights, weights))


def _scored_mail(rng: Generator, size: int) -> Arguments:
    # Whole numbers add up exactly, so a score can land on zero with no rounding.
    p = 3 + 2 * size
    return rng.integers(0, 2, p), rng.integers(-2, 3, p).astype(float), float(rng.integers(-5, 6))


FEWEST_EDITS = Exercise(
    fewest_edits,
    _scored_mail,
    mistakes=[
        Mistake(
            "You call a mail spam only when its score is above 0. Exactly 0 is spam too: "
            "you have > where >= belongs.",
            lambda x, weights, intercept: fewest_edits(x, -weights, -intercept),
        ),
        Mistake(
            "You only remove words. Adding a word that is absent is an edit too.",
            lambda x, weights, intercept: _fewest(x, weights, intercept, -weights * x),
        ),
        Mistake(
            "You only add words. Removing a word that is present is an edit too.",
            lambda x, weights, intercept: _fewest(x, weights, intercept, weights * (1 - x)),
        ),
        Mistake(
            "The intercept is missing from your score.",
            lambda x, weights, intercept: fewest_edits(x, weights, 0),
        ),
    ],
)

EXERCISES = [WIDESPREAD_WORDS, FIRST_POSITIONS, ERROR_CEILINGS, GAIN_WITHOUT_EACH, FEWEST_EDITS]
