"""The keys of lesson 19 hold when the code, or the experiment, is really run."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from helpers.language import ORIGINAL
from helpers.quiz.shown import figure_of
from support.questions import draws_of

pytestmark = pytest.mark.slow


def draws(name):
    return draws_of("19", ORIGINAL, 24)[name]


def key_of(draw):
    return [bool(choice.is_right) for choice in draw.choices].index(True)


def parts(rng, late, sites, is_checked, n=12_000):
    """x2 tells nothing at site 2, and the late count tells nothing before the check."""
    y, site = rng.random(n) < 0.3, rng.choice(sites, n)
    rows = pd.DataFrame(rng.normal(size=(n, 4)), columns=["x1", "x2", "notes", "calls"])
    rows["x1"] += 2 * y
    rows["x2"] += 4 * y * (site != 2)
    rows[late] += 4 * y * is_checked
    return rows.assign(y=y, site=site)


def test_the_code_misleads_exactly_where_the_key_says():
    rng, keys = np.random.default_rng(0), set()
    for draw in draws("which_repair_fits"):
        late = re.search(r"`(\w+)` after it", draw.story)[1]
        names = {
            "table": parts(rng, late, [1, 2, 3], is_checked=True),
            "random_split": lambda table: (table[::2], table[1::2]),
            "fit": LogisticRegression().fit,
            "f1": f1_score,
            "flag_all": lambda rows: np.ones(len(rows), dtype=bool),
        }
        exec(draw.code, names)
        sites = [2] if "at site 2 only" in draw.story else [1, 2, 3]
        fresh, checked = (parts(rng, late, sites, is_checked) for is_checked in (False, True))
        in_use, once_checked = (
            f1_score(rows.y, names["model"].predict(rows[names["columns"]]))
            for rows in (fresh, checked)
        )
        today = fresh.x1 > 1 if "above 1" in draw.story else names["flag_all"](fresh)
        is_off = [
            once_checked - in_use > 0.07,
            names["score"] - once_checked > 0.07,
            abs(names["baseline"] - f1_score(fresh.y, today)) > 0.07,
        ]
        assert is_off == [key_of(draw) == place for place in range(3)], draw.code
        keys.add(key_of(draw))
    assert keys == {0, 1, 2, 3}


def test_the_table_singles_out_a_repair_exactly_when_the_key_names_it():
    for draw in draws("which_change_lowered_the_score"):
        scores = draw.table["F1"].astype(float)
        fell = (scores - scores[0]).abs() > 0.03
        fitting = [k for k in range(3) if ((draw.table.iloc[:, k + 1] == "yes") == fell).all()]
        assert fitting == [key_of(draw)] or (len(fitting) > 1 and key_of(draw) == 3)


def test_the_corrected_f1_is_that_of_the_weighted_test_rows():
    for draw in draws("correct_the_reported_f1"):
        share = 1 / (1 + int(re.search(r"(\d+) negatives for each", draw.story)[1]))
        counts = draw.table.iloc[:, 1:].to_numpy().ravel()
        y, flagged = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
        weights = np.where(y, share / y.mean(), (1 - share) / (1 - y.mean()))
        assert draw.number.value == pytest.approx(f1_score(y, flagged, sample_weight=weights))


def test_a_gap_is_called_explained_only_if_new_reports_often_reach_it():
    rng = np.random.default_rng(1)
    for draw in draws("does_the_flaw_explain_the_gap"):
        models, claim, positives = re.findall(r"\d+(?:\.\d+)?", draw.story)[1:4]
        n, shape = int(positives), (2000, int(models))
        TP, FP = rng.binomial(n, 0.6, shape), rng.binomial(2 * n, 0.2, shape)
        reaches = 2 * TP / (TP + FP + n) >= float(claim)
        are_rare = [reaches.mean() < 0.05, reaches.any(axis=1).mean() < 0.05]
        assert sum(are_rare) == key_of(draw)


def test_the_points_are_scattered_and_shifted_as_the_key_says():
    for draw in draws("claims_against_fresh_rows")[:12]:
        truth, claims = figure_of(draw).axes[0].lines[0].get_data()
        is_wide = np.std(np.diff(claims[np.argsort(truth)])) / np.sqrt(2) > 0.06
        is_above = np.mean(claims > truth) > 0.8
        cases = [(True, False), (False, True), (True, True), (False, False)]
        assert (is_wide, is_above) == cases[key_of(draw)]
