"""Homework 3: spam."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake

Mails = list[list[str]]

WORDS = ["free", "cash", "now", "list", "lunch", "win", "notes", "click", "offer", "patch", "talk"]
KINDS = ["short", "advert", "foreign", "reply", "links"]


def _mails(rng: Generator, size: int) -> Mails:
    words, count = WORDS[: 3 + 2 * size], 3 * size + rng.integers(2)
    return [rng.choice(words, rng.integers(1, 5 + size)).tolist() for _ in range(count)]


def _frequent(bags: Iterable[Iterable[str]], least: int) -> set[str]:
    counts = Counter(word for bag in bags for word in bag)
    return {word for word, count in counts.items() if count >= least}


def _by_cluster(mails: Mails, clusters: ndarray) -> list[list[set[str]]]:
    return [[set(mails[i]) for i in np.flatnonzero(clusters == c)] for c in set(clusters)]


def widespread_words(mails: Mails, clusters: ndarray, min_clusters: int) -> set[str]:
    return _frequent((set.union(*bags) for bags in _by_cluster(mails, clusters)), min_clusters)


def _clustered_mails(rng: Generator, size: int) -> Arguments:
    while True:
        mails = _mails(rng, size)
        clusters = rng.choice(rng.choice(np.arange(1, 20), 2 + size, replace=False), len(mails))
        least = int(rng.integers(2, 3 + size // 2))
        if widespread_words(mails, clusters, least):
            return mails, clusters, least


def _in_each_cluster(pick: Callable[[list[set[str]]], set[str]]) -> Callable[..., set[str]]:
    return lambda mails, clusters, least: _frequent(map(pick, _by_cluster(mails, clusters)), least)


WIDESPREAD_WORDS = Exercise(
    widespread_words,
    _clustered_mails,
    lesson="06",
    example=([["free", "cash"], ["cash", "now"], ["free", "lunch"]], np.array([7, 7, 3]), 2),
    edges={
        "no word is in enough clusters": ([["free"], ["cash"], ["cash"]], np.array([1, 2, 2]), 2),
        "min_clusters is 1": ([["free", "cash"], ["now"]], np.array([4, 2]), 1),
        "min_clusters is more than there are clusters": ([["win"], ["win"]], np.array([1, 2]), 3),
        "a mail has no words": ([["free"], [], ["free", "now"]], np.array([1, 2, 3]), 2),
        "a cluster has the number 0": ([["free", "now"], ["free"]], np.array([0, 1]), 2),
    },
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
            "A word in exactly min_clusters clusters is left out. The task says at least.",
            lambda mails, clusters, least: widespread_words(mails, clusters, least + 1),
        ),
        Mistake(
            "You keep a word that is one cluster short of min_clusters.",
            lambda mails, clusters, least: widespread_words(mails, clusters, least - 1),
        ),
        Mistake(
            "You keep only the words in exactly min_clusters clusters. Keep those in more too.",
            lambda mails, clusters, least: (
                widespread_words(mails, clusters, least)
                - widespread_words(mails, clusters, least + 1)
            ),
        ),
        Mistake(
            "You always ask for 2 clusters, whatever min_clusters is.",
            lambda mails, clusters, least: widespread_words(mails, clusters, 2),
        ),
        Mistake(
            "Only the first mail of each cluster counts in yours. Near-copies differ a little.",
            _in_each_cluster(lambda bags: bags[0]),
        ),
        Mistake(
            "Only the last mail of each cluster counts in yours. Does it overwrite the others?",
            _in_each_cluster(lambda bags: bags[-1]),
        ),
        Mistake(
            "You ask that every mail of a cluster has the word. One mail is enough.",
            _in_each_cluster(lambda bags: set.intersection(*bags)),
        ),
        Mistake(
            "You start a new cluster whenever the number changes. A cluster's mails may lie apart.",
            lambda mails, clusters, least: widespread_words(
                mails, np.cumsum(np.diff(clusters, prepend=-1) != 0), least
            ),
        ),
    ],
)


def first_positions(mails: Mails, vocabulary: list[str]) -> ndarray:
    return np.array(
        [[mail.index(word) + 1 if word in mail else 0 for word in vocabulary] for mail in mails]
    )


def _table(entry: Callable[[list[str], str], int], absent: int = 0) -> Callable[..., ndarray]:
    return lambda mails, words: np.array(
        [[entry(mail, word) if word in mail else absent for word in words] for mail in mails]
    )


def _mails_and_vocabulary(rng: Generator, size: int) -> Arguments:
    vocabulary = rng.choice(WORDS[: 3 + 2 * size], 1 + size + rng.integers(2), replace=False)
    mails = [[*mail, str(rng.choice(vocabulary))] for mail in _mails(rng, size)]
    return mails, vocabulary.tolist()


def _one_shared_row(mails: Mails, vocabulary: list[str]) -> ndarray:
    table = first_positions(mails, vocabulary)
    return np.tile(table[(table > 0).argmax(axis=0), range(len(vocabulary))], (len(mails), 1))


FIRST_POSITIONS = Exercise(
    first_positions,
    _mails_and_vocabulary,
    lesson="06",
    example=([["free", "free", "gift", "cash"], ["cash"]], ["free", "cash"]),
    edges={
        "a mail has no words": ([["cash"], [], ["now", "free"]], ["free", "cash"]),
        "the last mail has no word of the vocabulary": ([["cash"], ["now"]], ["free", "cash"]),
        "the vocabulary's last word is in no mail": ([["cash"], ["a", "cash"]], ["cash", "win"]),
        "there is only one mail": ([["now", "free"]], ["free", "cash", "now"]),
        "one word is part of another": ([["winter", "win"], ["twin"]], ["win", "winter"]),
        "a position is above 255": ([["a"] * 256 + ["cash"], ["cash"]], ["a", "cash"]),
    },
    mistakes=[
        Mistake(
            "A repeated word gets its last position. Does each use overwrite the one before?",
            _table(lambda mail, word: len(mail) - mail[::-1].index(word)),
        ),
        Mistake(
            "You count from 0, so a mail's first word looks absent. Count from 1.",
            _table(list.index),
        ),
        Mistake(
            "Unknown words take up no places in yours. They count like any other.",
            lambda mails, words: first_positions(
                [[word for word in mail if word in words] for mail in mails], words
            ),
        ),
        Mistake(
            "Repeated words take up no places in yours. Count every word that comes before.",
            _table(lambda mail, word: len(set(mail[: mail.index(word)])) + 1),
        ),
        Mistake(
            "Your columns are in alphabetical order. Keep the order of `vocabulary`.",
            lambda mails, words: first_positions(mails, sorted(words)),
        ),
        Mistake(
            "Your rows are words and your columns are mails. It should be the other way round.",
            lambda mails, words: first_positions(mails, words).T,
        ),
        Mistake(
            "A repeated word gets the sum of its positions. A sparse matrix does that when it is "
            "given the same entry twice.",
            _table(lambda mail, word: sum(i for i, each in enumerate(mail, 1) if each == word)),
        ),
        Mistake("You give how often a word appears, not where.", _table(list.count)),
        Mistake("You give 1 for every word that appears. Give its position.", _table(lambda *_: 1)),
        Mistake(
            "An absent word gets -1 in yours. The task asks for 0.",
            _table(lambda mail, word: mail.index(word) + 1, absent=-1),
        ),
        Mistake(
            "The column of the vocabulary's first word stays empty. Its index is 0, which an `if` "
            "takes for False.",
            lambda mails, words: first_positions(mails, ["", *words[1:]]),
        ),
        Mistake(
            "All your rows are the same. `[row] * n` repeats one list, so a change to one row "
            "shows in all. Make a new row for each mail.",
            _one_shared_row,
        ),
    ],
)


def _shares(top: ndarray, bottom: Callable[[ndarray], float], tags: Mails) -> dict[str, float]:
    tagged = {kind: np.array([kind in mail for mail in tags]) for mail in tags for kind in mail}
    return {kind: np.sum(top * has) / bottom(has) for kind, has in tagged.items()}


def error_ceilings(y: ndarray, predicted: ndarray, tags: Mails) -> dict[str, float]:
    wrong = y != predicted
    return _shares(wrong, lambda has: wrong.sum(), tags)


def _tagged_predictions(rng: Generator, size: int) -> Arguments:
    n, kinds = 2 + 3 * size + rng.integers(2), KINDS[: 1 + size]
    while True:
        y = rng.integers(0, 2, n)
        predicted = np.where(rng.permutation(n) < rng.integers(2, n - 1), 1 - y, y)
        tags = [rng.choice(kinds, rng.integers(1, 3), replace=False).tolist() for _ in range(n)]
        if all(error_ceilings(y, predicted, tags).values()):
            return y, predicted, tags


def _of_mistakes(top: Callable[[ndarray, ndarray, ndarray], ndarray]) -> Callable[..., object]:
    """Divide `top(y, predicted, number of tags)`, summed over a kind, by the number of mistakes."""
    return lambda y, predicted, tags: _shares(
        top(y, predicted, _lengths(tags)), lambda has: np.sum(y != predicted), tags
    )


def _lengths(tags: Mails) -> ndarray:
    return np.array([len(kinds) for kinds in tags])


CANCELS = (
    "A missed spam and a false alarm cancel in your count, as in `y - predicted`. "
    "Each is one mistake: use `y != predicted`."
)


ERROR_CEILINGS = Exercise(
    error_ceilings,
    _tagged_predictions,
    lesson="07",
    example=(
        np.array([1, 0, 0, 1]),
        np.array([0, 1, 0, 1]),
        [["short"], ["short", "reply"], ["reply"], ["advert"]],
    ),
    edges={
        "a kind has no mistakes": (
            np.array([1, 0, 1]),
            np.array([0, 1, 1]),
            [["short"], ["short"], ["reply"]],
        ),
        "a mistake belongs to no kind": (
            np.array([1, 0, 1, 0]),
            np.array([0, 1, 0, 0]),
            [[], ["short"], ["short", "reply"], ["reply"]],
        ),
        "there is only one mistake": (np.array([1, 0]), np.array([0, 0]), [["short"], ["short"]]),
        "every mail is a mistake": (np.array([1, 0]), np.array([0, 1]), [["short"], ["reply"]]),
    },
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
            "Those are counts. Divide them by the number of mistakes.",
            lambda y, predicted, tags: _shares(y != predicted, lambda has: 1, tags),
        ),
        Mistake(
            "You counted every mail of a kind, also those that the filter got right.",
            _of_mistakes(lambda y, predicted, lengths: y >= 0),
        ),
        Mistake(
            "Kinds with no mistakes are missing. Give them 0: that a fix would gain nothing "
            "is worth knowing.",
            lambda *given: {kind: share for kind, share in error_ceilings(*given).items() if share},
        ),
        Mistake(
            "You divided by the number of tags on the mistakes. Kinds overlap, so the ceilings "
            "need not add up to 1: divide by the number of mistakes.",
            lambda y, predicted, tags: _shares(
                y != predicted, lambda has: _lengths(tags)[y != predicted].sum(), tags
            ),
        ),
        Mistake(
            "A mistake of no kind is missing from your total. It is still a mistake.",
            lambda y, predicted, tags: _shares(
                y != predicted, lambda has: np.sum((y != predicted) & (_lengths(tags) > 0)), tags
            ),
        ),
        Mistake(
            "You split a mistake between its kinds. A fix for any one of them removes all of it.",
            _of_mistakes(lambda y, predicted, lengths: (y != predicted) / np.maximum(lengths, 1)),
        ),
        Mistake(
            "You count the mails that the filter got right, in place of its mistakes.",
            lambda y, predicted, tags: _shares(
                y == predicted, lambda has: np.sum(y == predicted), tags
            ),
        ),
        Mistake(
            "Only the first kind of each mail counts in yours. A mail counts for all its kinds.",
            lambda y, predicted, tags: (
                dict.fromkeys(error_ceilings(y, predicted, tags), 0)
                | error_ceilings(y, predicted, [kinds[:1] for kinds in tags])
            ),
        ),
        Mistake(CANCELS, _of_mistakes(lambda y, predicted, lengths: y - predicted)),
        Mistake(CANCELS, _of_mistakes(lambda y, predicted, lengths: predicted - y)),
    ],
)


def _saved_per_100(old: ndarray, new: ndarray, chosen: ndarray) -> ndarray:
    """Return the gain on the mails that each row of `chosen` marks."""
    return 100 * (chosen @ (old.astype(int) - new)) / chosen.sum(axis=1)


def _outside(clusters: ndarray) -> ndarray:
    return clusters != np.unique(clusters)[:, None]


def gain_without_each(wrong_old: ndarray, wrong_new: ndarray, clusters: ndarray) -> ndarray:
    return _saved_per_100(wrong_old, wrong_new, _outside(clusters))


def _saved(old: ndarray, new: ndarray, clusters: ndarray) -> ndarray:
    return _outside(clusters) @ (old.astype(int) - new)


def _two_filters(rng: Generator, size: int) -> Arguments:
    labels = rng.choice(np.arange(1, 10 * size), 2 + size, replace=False)
    copies = rng.choice(labels, 2 * size + rng.integers(2))
    clusters = rng.permutation(np.concatenate([labels, copies]))
    wrong_old, wrong_new = rng.random((2, len(clusters))) < [[0.6], [0.3]]
    return wrong_old, wrong_new, clusters


OLD, NEW = np.array([True, True, False, True]), np.array([False, False, True, True])

GAIN_WITHOUT_EACH = Exercise(
    gain_without_each,
    _two_filters,
    lesson="07",
    example=(
        np.array([True, True, False, False]),
        np.array([False, False, True, False]),
        np.array([7, 7, 3, 5]),
    ),
    edges={
        "there are only two clusters": (OLD, NEW, np.array([5, 5, 2, 5])),
        "every mail is a cluster of its own": (OLD, NEW, np.array([4, 1, 3, 2])),
        "a cluster has the number 0": (OLD, NEW, np.array([0, 0, 2, 1])),
        "the two filters make the same mistakes": (OLD, OLD.copy(), np.array([1, 1, 2, 3])),
        "the old filter makes no mistakes": (np.zeros(4, bool), NEW, np.array([1, 1, 2, 3])),
    },
    mistakes=[
        Mistake(
            "You divided by the number of all the mails. Fewer remain once a cluster is left out.",
            lambda old, new, clusters: 100 * _saved(old, new, clusters) / len(clusters),
        ),
        Mistake(
            "You divided by the number of clusters that remain. The gain is per 100 mails.",
            lambda old, new, clusters: 100 * _saved(old, new, clusters) / (len(set(clusters)) - 1),
        ),
        Mistake(
            "You divided by one mail less than all. A cluster may hold several mails.",
            lambda old, new, clusters: 100 * _saved(old, new, clusters) / (len(clusters) - 1),
        ),
        Mistake("Those are counts of mistakes saved. Give them per 100 mails.", _saved),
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
        Mistake(
            "That is the gain inside each cluster. The task asks for the mails outside it.",
            lambda old, new, clusters: _saved_per_100(old, new, ~_outside(clusters)),
        ),
        Mistake(
            "Your clusters come in the order in which they first appear. Sort their numbers.",
            lambda old, new, clusters: _saved_per_100(
                old, new, clusters != np.c_[list(dict.fromkeys(clusters))]
            ),
        ),
        Mistake(
            "You have an entry for every number from 0 up. Give one only for those that occur.",
            lambda old, new, clusters: _saved_per_100(
                old, new, clusters != np.c_[: clusters.max() + 1]
            ),
        ),
        Mistake(
            "You have an entry for each mail. Give one for each different cluster number.",
            lambda old, new, clusters: _saved_per_100(old, new, clusters != np.c_[clusters]),
        ),
        Mistake(
            "You leave out one mail at a time. Leave out a whole cluster.",
            lambda old, new, clusters: gain_without_each(old, new, np.arange(len(clusters))),
        ),
    ],
)


def _edits(score: float, moves: ndarray) -> float:
    """Return how many of `moves`, taken in order, change the verdict."""
    changed = np.flatnonzero((score + np.cumsum(moves) >= 0) != (score >= 0))
    return min((changed + 1).tolist(), default=np.inf)


def _best_first(score: float, moves: ndarray) -> float:
    return _edits(score, np.sort(moves) if score >= 0 else -np.sort(-moves))


def _moves(x: ndarray, weights: ndarray) -> ndarray:
    return np.where(x, -weights, weights)


def fewest_edits(x: ndarray, weights: ndarray, intercept: float) -> float:
    return _best_first(intercept + x @ weights, _moves(x, weights))


def _scored_mail(rng: Generator, size: int) -> Arguments:
    # Even weights and an odd intercept never add up to zero. Halving them keeps every sum exact.
    p, unit = 2 + 2 * size + rng.integers(2), 2.0 ** (1 - size)
    while True:
        weights = unit * rng.choice([-6, -4, -2, 2, 4, 6], p)
        mail = rng.integers(0, 2, p), weights, float(unit * (2 * rng.integers(-6, 6) + 1))
        if fewest_edits(*mail) < p:
            return mail


def _searching(search: Callable[[float, ndarray], float]) -> Callable[..., float]:
    return lambda x, weights, intercept: search(intercept + x @ weights, _moves(x, weights))


def _or_else(value: Callable[[ndarray], float]) -> Callable[..., float]:
    return lambda x, *model: edits if (edits := fewest_edits(x, *model)) < np.inf else value(x)


def _mail(x: list[float], weights: list[float], intercept: float) -> Arguments:
    return np.array(x), np.array(weights, dtype=float), float(intercept)


def _largest_first(kind: Any, step: int) -> Callable[..., float]:
    """Order the edits by size. Each way of sorting puts equal sizes in an order of its own."""
    return _searching(lambda z, m: _edits(z, m[np.argsort(-step * abs(m), kind=kind)[::step]]))


FEWEST_EDITS = Exercise(
    fewest_edits,
    _scored_mail,
    lesson="06",
    example=_mail([1, 1, 0, 0], [3, 1, -2, 4], -1),
    edges={
        "the log-odds start at exactly 0": _mail([1, 0, 0], [1, -2, 3], -1),
        "an edit takes a spam's log-odds to exactly 0": _mail([1, 1, 0], [2, 1, 4], -1),
        "an edit takes a good mail's log-odds to exactly 0": _mail([0, 0, 0], [2, 1, -1], -2),
        "no edits can get a spam through": _mail([1, 0, 0], [2, -1, 3], 4),
        "no edits can get a good mail blocked": _mail([1, 0, 0], [-2, 1, -3], -4),
        "all the helpful edits take a spam only to 0": _mail([1, 0], [2, -1], 1),
        "every word must be edited": _mail([1, 0, 1], [2, -2, 2], 1),
        "a weight is 0": _mail([1, 0, 1, 0], [0, 0, 2, -2], 1),
        "x holds 0.0 and 1.0, as in the experiment": _mail([1.0, 0.0, 1.0], [2, -4, 2], 1),
    },
    mistakes=[
        Mistake(
            "You call a mail spam only when its log-odds are above 0. Exactly 0 is spam too.",
            lambda x, weights, intercept: fewest_edits(x, -weights, -intercept),
        ),
        Mistake(
            "You stop when a spam's log-odds reach 0. Exactly 0 is still spam.",
            _searching(lambda z, moves: _best_first(z - 1e-9 * (z > 0), moves)),
        ),
        Mistake(
            "You go on when a good mail's log-odds reach 0. Exactly 0 is already spam.",
            _searching(lambda z, moves: _best_first(z - 1e-9 * (z < 0), moves)),
        ),
        Mistake(
            "You only remove words. Adding a word that is absent is an edit too.",
            lambda x, weights, intercept: _best_first(intercept + x @ weights, -weights * x),
        ),
        Mistake(
            "You only add words. Removing a word that is present is an edit too.",
            lambda x, weights, intercept: _best_first(intercept + x @ weights, weights * (1 - x)),
        ),
        Mistake(
            "The intercept is missing from your log-odds.",
            lambda x, weights, intercept: fewest_edits(x, weights, 0),
        ),
        Mistake(
            "You compare the log-odds with 0.5. That is the threshold for the probability.",
            lambda x, weights, intercept: fewest_edits(x, weights, intercept - 0.5),
        ),
        Mistake(
            "You only try to lower the log-odds. For a good mail they must rise.",
            _searching(lambda z, moves: _edits(z, np.sort(moves))),
        ),
        Mistake(
            "You give 0 for a good mail. Count the edits that would get it blocked.",
            _searching(lambda z, moves: _best_first(z, moves) if z >= 0 else 0),
        ),
        Mistake(
            "You make the helpful edits in the order of the words. Which one helps most?",
            _searching(lambda z, moves: _edits(z, moves[(moves < 0) == (z >= 0)])),
        ),
        Mistake(
            "You make the weakest helpful edit first. Which one helps most?",
            _searching(lambda z, m: _edits(z, np.array(sorted(m[(m < 0) == (z >= 0)], key=abs)))),
        ),
        *[
            Mistake(
                "You edit the words with the largest weights, also where that does not help.",
                _largest_first(kind, step),
            )
            for kind in ("stable", "quicksort")
            for step in (1, -1)
        ],
        Mistake(
            "You treat every edit as helpful. Whether it helps depends on the weight's sign and on "
            "whether the word is there.",
            _searching(lambda z, moves: _best_first(z, -abs(moves) if z >= 0 else abs(moves))),
        ),
        Mistake(
            "An edit changes your log-odds by the word's weight even when it removes the word.",
            lambda x, weights, intercept: _best_first(intercept + x @ weights, weights),
        ),
        Mistake(
            "You are one edit short. Do you return an index, which counts from 0?",
            lambda *given: fewest_edits(*given) - 1,
        ),
        Mistake(
            "When no edits can change the verdict, you return the number of words, not np.inf.",
            _or_else(len),
        ),
        Mistake(
            "You treat every mail as spam, and stop once its log-odds are below 0. "
            "For a good mail they must rise to 0 or more.",
            _searching(lambda z, moves: _best_first(z, moves) if z >= 0 else 1),
        ),
    ],
)

EXERCISES = [WIDESPREAD_WORDS, FIRST_POSITIONS, ERROR_CEILINGS, GAIN_WITHOUT_EACH, FEWEST_EDITS]
