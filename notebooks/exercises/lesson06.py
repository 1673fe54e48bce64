"""Lesson 06's "Your turn" exercises."""

import numpy as np
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake

WORDS = ["win", "now", "lunch", "free", "cash", "notes", "list", "click", "offer", "talk", "patch"]


def _tokens_and_vocabulary(rng: Generator, size: int) -> tuple[list[str], list[str]]:
    """Return a mail with a known word, an unknown one and a repeat."""
    words = rng.permutation(WORDS)[: 3 + 2 * size].tolist()
    tokens = [words[0], words[-1], *rng.choice(words, size + rng.integers(3)).tolist()]
    return [*tokens, str(rng.choice(tokens))], words[: 1 + size + rng.integers(2)]


def unknown_share(tokens: list[str], vocabulary: list[str]) -> float:
    return len(set(tokens) - set(vocabulary)) / len(set(tokens))


UNKNOWN_SHARE = Exercise(
    unknown_share,
    _tokens_and_vocabulary,
    lesson="06",
    example=(["win", "win", "a", "car", "now"], ["lunch", "now", "a", "win"]),
    edges={
        "every word is known": (["win", "now"], ["now", "win", "lunch"]),
        "no word is known": (["car", "boat"], ["win"]),
    },
    mistakes=[
        Mistake(
            "A repeated word counts several times in yours. Count each different word once.",
            lambda tokens, known: np.mean([word not in known for word in tokens]),
        ),
        Mistake(
            "You divided by the number of tokens. Divide by the number of different words.",
            lambda tokens, known: len(set(tokens) - set(known)) / len(tokens),
        ),
        Mistake(
            "You divided by the size of the vocabulary. The share is of the mail's words.",
            lambda tokens, known: len(set(tokens) - set(known)) / len(known),
        ),
        Mistake(
            "That is the share of the words that the vocabulary has, not of those that it lacks.",
            lambda tokens, known: 1 - unknown_share(tokens, known),
        ),
        Mistake(
            "That is the share of the vocabulary that the mail lacks. Turn it round.",
            lambda tokens, known: unknown_share(known, tokens),
        ),
        Mistake(
            "That is a count. Divide it by the number of different words in the mail.",
            lambda tokens, known: len(set(tokens) - set(known)),
        ),
    ],
)


def log_odds_of(tokens: list[str], weights: dict[str, float], intercept: float) -> float:
    return intercept + sum(weights.get(word, 0) for word in set(tokens))


def _mail_and_model(rng: Generator, size: int) -> Arguments:
    tokens, vocabulary = _tokens_and_vocabulary(rng, size)
    *weights, intercept = (rng.choice([-3, -2, -1, 1, 2, 3], len(vocabulary) + 1) / size).tolist()
    return tokens, dict(zip(vocabulary, weights, strict=True)), intercept


LOG_ODDS_OF = Exercise(
    log_odds_of,
    _mail_and_model,
    lesson="06",
    example=(["win", "win", "a", "lunch"], {"win": 2, "lunch": -3, "now": 1}, 0.5),
    edges={
        "the mail has no words": ([], {"win": 2}, 1),
        "no word of the mail has a weight": (["car"], {"win": 2}, -1),
    },
    mistakes=[
        Mistake(
            "A repeated word adds its weight again in yours. Its x is 1 however often it appears.",
            lambda tokens, weights, intercept: intercept + sum(weights.get(w, 0) for w in tokens),
        ),
        Mistake(
            "The intercept is missing from your sum.",
            lambda tokens, weights, intercept: log_odds_of(tokens, weights, 0),
        ),
        Mistake(
            "That is the score s(x). Return the log-odds z.",
            lambda *given: 1 / (1 + np.exp(-log_odds_of(*given))),
        ),
        Mistake(
            "You add every weight. Add only those of the words in the mail.",
            lambda tokens, weights, intercept: intercept + sum(weights.values()),
        ),
        Mistake(
            "It raises a KeyError for a word that has no weight. Such a word adds nothing.",
            lambda tokens, weights, intercept: intercept + sum(weights[w] for w in set(tokens)),
        ),
    ],
)

EXERCISES = [UNKNOWN_SHARE, LOG_ODDS_OF]
