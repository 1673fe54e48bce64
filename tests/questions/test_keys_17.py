"""The keys of lesson 17 follow from what each question shows."""

import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsRegressor

from helpers.language import ORIGINAL
from helpers.quiz.shown import figure_of
from support.notebooks import definitions
from support.questions import draws_of

pytestmark = pytest.mark.slow


def draws(name):
    return draws_of("17", ORIGINAL, 16)[name]


def key(draw):
    return [bool(choice.is_right) for choice in draw.choices].index(True)


def test_the_region_in_the_key_is_the_one_whose_bar_ends_below_the_target():
    for draw in draws("which_group_is_below_target"):
        [ax] = figure_of(draw).axes
        ends = np.array(ax.collections[0].get_segments())[:, 1, 0]
        below = np.flatnonzero(ends < ax.lines[-1].get_xdata()[0]).tolist()
        assert (below or [3]) == [key(draw)]


def test_the_alarms_are_those_of_the_printed_p_values():
    for draw in draws("how_many_alarms_remain"):
        examined = int(re.search(r"\d+", draw.story)[0])
        corrected = draw.table["p-value"].astype(float) * examined
        assert key(draw) == np.sum(corrected <= 0.05)


def test_the_drawn_scores_order_what_the_key_says():
    for draw in draws("what_the_pooled_auc_hides"):
        buyers, others = (line.get_xydata() for line in figure_of(draw).axes[0].lines)
        score, branch = np.vstack([buyers, others]).T
        y, branches = np.arange(len(score)) < len(buyers), [branch.round() == b for b in (1, 2, 3)]
        within = np.mean([roc_auc_score(y[rows], score[rows]) for rows in branches])
        slope = np.polyfit(
            *zip(*((y[r].mean(), score[r].mean()) for r in branches), strict=True), 1
        )
        assert (slope[0] > 0.3, within > 0.8) == [(1, 0), (0, 1), (1, 1), (0, 0)][key(draw)]


def test_only_the_shift_in_the_key_keeps_what_its_definition_keeps():
    def kept(counts):
        by_cough, by_class = counts.sum(axis=1, keepdims=True), counts.sum(axis=0)
        return counts / by_cough, counts / by_class, by_cough / counts.sum()

    for draw in draws("name_the_shift"):
        old, new = (kept(draw.table.iloc[:, j].to_numpy().reshape(2, 2)) for j in (1, 2))
        same = [np.allclose(a, b) for a, b in zip(old, new, strict=True)]
        assert np.flatnonzero(same).tolist() == [key(draw)]


def test_each_fault_in_the_code_lowers_the_rural_coverage():
    lesson, rng, coverage = definitions("17"), np.random.default_rng(0), {}
    X, y, rural = lesson.deliveries(20_000, rng)
    X_new, y_new, rural_new = lesson.deliveries(20_000, rng)
    for draw in {draw.code: draw for draw in draws("will_the_range_cover")}.values():
        model = KNeighborsRegressor(2)
        names = {"X": X, "y": y, "model": model, "half_width": lesson.half_width}
        names["only_rural"] = lambda rows: rows[rural[rows]]
        names |= {"all_rows": np.arange(len(y)), "random_halves": lambda rows: np.split(rows, 2)}
        exec(draw.code, names)
        sizes = lesson.absolute_errors(model, X_new[rural_new], y_new[rural_new])
        coverage[key(draw)] = np.mean(sizes <= names["w"])
    seen, town, both, sound = (coverage[place] for place in range(4))
    assert sound == pytest.approx(0.9, abs=0.025)
    assert both < min(seen, town) <= max(seen, town) < 0.8
