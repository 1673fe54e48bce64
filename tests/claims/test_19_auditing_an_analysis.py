"""Lesson 19's cases: each flaw does what is said of it, and nothing else gives it away."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from helpers.audit import FLAWS, draw_case
from support.notebooks import definitions

# isort: split
from _audit_code import f1_of, write_code
from _audit_words import write_brief
from _audit_world import SOUND, draw_flaw, draw_world

#: A small effect needs more cases.
CASES = {"threshold": 60, SOUND: 40, "few positives": 25, "best of many": 15, "selection": 15}


@cache
def audits(flaw):
    numbers = range(100, 100 + CASES.get(flaw, 10))
    return pd.DataFrame([draw_case(number, flaw).results() for number in numbers])


def overstatement(flaw):
    return audits(flaw).eval("claim - truth")


@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["leak", "resampling", "groups", "time", "prevalence", "pooled"])
def test_a_test_that_is_unlike_the_use_overstates_much(flaw):
    assert overstatement(flaw).mean() > max(0.08, 3 * overstatement(flaw).sem())


@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["selection", "best of many", "threshold"])
def test_a_choice_on_the_test_rows_overstates(flaw):
    assert overstatement(flaw).mean() > 2 * overstatement(flaw).sem()


@pytest.mark.slow
def test_a_tuned_threshold_adds_far_less_than_a_wrong_prevalence():
    assert overstatement("threshold").mean() < overstatement("prevalence").mean() / 4


@pytest.mark.slow
def test_few_positives_are_right_on_average_but_far_off_both_ways():
    errors = overstatement("few positives")
    assert abs(errors.mean()) < 3 * errors.sem()
    assert errors.min() < -0.1 and errors.max() > 0.1
    assert errors.std() > 1.5 * audits("few positives").eval("repair - repair_truth").std()


@pytest.mark.slow
def test_an_unfair_baseline_reports_a_gain_that_is_not_there():
    found = audits("baseline")
    assert found.eval("claim - claimed_today").mean() > 0.15
    assert found.eval("truth - today").mean() < 0.01
    assert found.eval("repair - repair_today").mean() < 0.02


@pytest.mark.slow
@pytest.mark.parametrize("flaw", FLAWS)
def test_repairs_and_sound_cases_come_close_to_the_truth(flaw):
    errors = audits(flaw).eval("repair - repair_truth")
    assert abs(errors.mean()) < (0.02 if flaw in (SOUND, "threshold") else 0.05)
    assert errors.abs().mean() < 0.07


@pytest.mark.slow
def test_the_size_of_a_claim_says_little_about_its_kind():
    claims = pd.concat({flaw: audits(flaw)["claim"] for flaw in FLAWS})
    assert claims.groupby(level=0).transform("mean").var() < claims.var() / 4


def test_a_brief_is_the_same_whichever_risk_is_the_flaw_and_the_code_is_not():
    for seed in range(50):
        world = draw_world(np.random.default_rng(seed), SOUND)
        worlds = [replace(world, flaw=flaw) for flaw in [*world.risks, SOUND]]
        assert len({tuple(write_brief(each, np.random.default_rng(0))) for each in worlds}) == 1
        assert len({write_code(each, each.flaw) for each in worlds}) == 4


def test_a_quarter_of_the_cases_is_sound_and_the_flaws_are_about_equally_common():
    counts = Counter(draw_flaw(np.random.default_rng(number)) for number in range(2000))
    assert set(counts) == set(FLAWS)
    assert counts.pop(SOUND) == pytest.approx(500, abs=50)
    assert max(counts.values()) < 1.5 * min(counts.values())


def test_repeated_ids_with_a_random_split_are_often_no_flaw():
    rng = np.random.default_rng(0)
    worlds = [draw_world(rng, draw_flaw(rng)) for _ in range(300)]
    same_ids = [world for world in worlds if world.has_same_ids]
    assert len(same_ids) > sum(world.flaw == "groups" for world in worlds)
    assert all("train_test_split" in write_code(world, world.flaw) for world in same_ids)
    assert all("other rows of the ids" in write_brief(world, rng)[1] for world in same_ids)


def test_the_truth_is_scikit_learns_f1():
    y, flagged = np.random.default_rng(0).random((2, 100)) < 0.3
    assert f1_of(pd.Series(y, dtype=int), flagged) == pytest.approx(f1_score(y, flagged))


def test_reveal_takes_a_numpy_number_and_says_when_the_model_gains_nothing(capsys):
    draw_case(0, "baseline").reveal("sound", np.float32(0.5))
    shown = capsys.readouterr().out
    assert "You expected 0.50." in shown
    assert "no better than today's method" in shown


def test_a_number_gives_one_case_and_no_answer_before_a_guess(capsys):
    case = draw_case(9)
    assert case.claim == draw_case(9).claim
    case.show()
    case.reveal(None, None)
    assert "fresh rows" not in capsys.readouterr().out
    with pytest.raises(ValueError, match="must be one of"):
        case.reveal("typo", 0.5)
    with pytest.raises(ValueError, match="from 0 to 1"):
        case.reveal("sound", 65)
    with pytest.raises(ValueError, match="whole number"):
        draw_case(-1)


def test_four_times_the_positives_halve_the_winners_gain():
    small, large = (definitions("19").best_scores(n, 16).mean() - 0.7 for n in (40, 160))
    assert large / small == pytest.approx(0.5, abs=0.05)
