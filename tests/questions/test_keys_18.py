"""The keys of lesson 18 hold when the code, or the experiment, is really run."""

import re

import numpy as np
import pytest

from helpers.language import ORIGINAL
from support.notebooks import definitions
from support.questions import draws_of

pytestmark = pytest.mark.slow


def draws(name):
    return draws_of("18", ORIGINAL, 24)[name]


def mean_reported_error(code, best_threshold, vary_prompt, vary_threshold):
    """Run the code on prompts that only guess, with one of its two choices switched off."""
    rng, reports = np.random.default_rng(0), []
    y = np.arange(150) % 2
    for _ in range(200):
        names = {
            "texts": np.arange(150),
            "prompts": rng.normal(size=(10 if vary_prompt else 1, 150)),
            "three_random_parts": lambda texts: np.split(rng.permutation(texts), 3),
            "auc": lambda s, rows: np.mean(s[rows][y[rows] == 1, None] > s[rows][y[rows] == 0]),
            "argmax": np.argmax,
            "best_threshold": lambda s, rows: vary_threshold and best_threshold(s[rows], y[rows]),
            "error_rate": lambda s, t, rows: np.mean((s[rows] >= t) != y[rows]),
            "report": reports.append,
        }
        exec(code, names)
    return np.mean(reports)


def test_each_choice_flatters_the_report_exactly_when_the_key_says_so():
    best_threshold = definitions("18").best_threshold
    cases = {
        [bool(choice.is_right) for choice in draw.choices].index(True): draw.code
        for draw in draws("is_the_prompts_error_fair")
    }
    for place, leaks in enumerate([(True, False), (False, True), (True, True), (False, False)]):
        by_prompt = mean_reported_error(cases[place], best_threshold, True, False)
        by_threshold = mean_reported_error(cases[place], best_threshold, False, True)
        assert (by_prompt < 0.48, by_threshold < 0.48) == leaks, cases[place]


def test_a_test_of_the_keys_size_usually_detects_the_difference():
    power = definitions("18").power
    for draw in draws("how_large_a_test"):
        d = float(re.search(r"d = (\d\.\d+)", draw.story)[1])
        q = (draw.table.iloc[0, 2] + draw.table.iloc[1, 1]) / 100
        assert power(d, q, draw.number.value) == pytest.approx(0.8, abs=0.03)


def test_the_corrected_rate_follows_from_what_is_shown():
    for draw in draws("correct_the_judge"):
        judged = float(re.search(r"share of (\d\.\d+)", draw.story)[1])
        counts = draw.table.iloc[:, 1:].to_numpy().ravel()
        judge, person = np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)
        assert draw.number.value == pytest.approx(judged - np.mean(judge - person))
