import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import make_classification, make_regression
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import learning_curve
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

from helpers.diagnosis import read_learning_curve

SIZES = np.array([50, 100, 200, 400])
FOLDS = np.array([-1, -0.5, 0, 0.5, 1])


def curve(train, cv, spread=0.02):
    """Five folds around the given means."""
    train, cv = (np.broadcast_to(means, SIZES.shape) for means in (train, cv))
    return SIZES, np.outer(train, 1 - spread * FOLDS / 4), np.outer(cv, 1 + spread * FOLDS)


MET = curve(10 - 50 / SIZES, 10 + 50 / SIZES)
APART = curve([2, 4, 6, 7], [40, 26, 17, 13])


@pytest.mark.parametrize(
    ("errors", "target", "diagnosis", "helps", "reaches"),
    [
        (MET, 5, "high bias", False, False),
        (MET, 12, "neither", False, True),
        (MET, 10.1, "too noisy to say", False, None),
        (APART, 12, "high variance", True, True),
        (APART, 8, "high variance", True, None),
        (APART, 3, "both", True, False),
        (APART, 20, "neither", True, True),
        (curve(0, 20), 2, "memorises", None, None),  # one neighbour on pure noise
        (curve(0, [40, 28, 20, 14]), 10, "high variance", True, None),
        (curve(0.204, 0.211, spread=0.002), 0.2, "high bias", False, False),
        (curve([40, 30, 22, 16], [44, 32, 23, 17]), 5, "high bias", None, None),  # a heavy penalty
        (curve([2, 4, 6, 7], [15.6, 14.7, 13.8, 13]), 10, "memorises", None, None),
        (curve(0, 0), 0, "neither", False, True),
        (curve(0, [0.2, 0.1, 0, 0.01]), 0.05, "neither", True, True),
    ],
)
def test_verdicts(errors, target, diagnosis, helps, reaches):
    reading = read_learning_curve(*errors, target=target)
    assert reading.diagnosis == diagnosis
    assert reading.more_data_helps is helps
    assert reading.reaches_target is reaches


def test_noise_between_folds_withholds_the_diagnosis():
    noisy = curve([2, 4, 6, 7], [40, 26, 17, 13], spread=0.6)
    assert read_learning_curve(*noisy, target=12).diagnosis == "too noisy to say"


def test_one_wild_fold_does_not_hide_that_every_fold_misses():
    sizes, train, cv = APART
    reading = read_learning_curve(sizes, train, cv * [1, 1, 1, 1, 1000], target=8)
    assert reading.diagnosis == "memorises"  # it clearly misses, but the fall is unclear


def test_a_level_stretch_with_a_wide_gap_does_not_rule_out_the_target():
    assert read_learning_curve(*curve([0, 0, 1, 2], 35), target=12).reaches_target is None


def power_law(fall, gap, spread=0.02):
    cv = 10 * (1 - fall) ** (np.log2(SIZES / 400) / 2)
    return curve(10 * (1 - gap) * np.minimum(cv / 10, 1), cv, spread)


@pytest.mark.parametrize(
    ("fall", "gap", "helps"),
    [(0.21, 0.21, True), (0.19, 0.21, None), (0.21, 0.19, None), (0.19, 0.19, False)],
)
def test_the_rule_is_yes_if_both_are_over_a_fifth_and_no_if_neither_is(fall, gap, helps):
    reading = read_learning_curve(*power_law(fall, gap), target=1)
    assert (reading.fall, reading.gap) == pytest.approx((fall, gap))
    assert reading.more_data_helps is helps


def test_a_fall_within_the_bands_is_no_evidence():
    reading = read_learning_curve(*power_law(0.25, 0.8, spread=0.5), target=5)
    assert (reading.diagnosis, reading.more_data_helps) == ("memorises", None)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("forest", [RandomForestRegressor, RandomForestClassifier])
def test_a_forest_on_pure_noise_does_not_have_high_variance(forest, seed):
    rng = np.random.default_rng(seed)
    sizes, train, cv = learning_curve(
        forest(10, random_state=0),
        rng.normal(size=(200, 5)),
        rng.integers(2, size=200),
        train_sizes=[0.1, 0.3, 1.0],
        scoring="neg_mean_squared_error",
    )
    reading = read_learning_curve(sizes, -train, -cv, target=0.15)
    assert (reading.diagnosis, reading.more_data_helps) == ("memorises", None)


def test_the_report_gives_the_evidence_and_keeps_helping_apart_from_reaching():
    assert str(read_learning_curve(*curve(7, 13 * (400 / SIZES) ** 0.5), target=3)) == (
        "Diagnosis: both high bias and high variance\n"
        "At 400 rows: J_train 7.0, J_cv 13.0 (standard error 0.1), target 3.00\n"
        "Fall of J_cv for 4 times the rows, so far: 50% (steep if over 20%)\n"
        "Gap, as a share of J_cv: 46% (wide if over 20%)\n"
        "At 1,600 rows, will J_cv\n"
        "  fall by 10% or more?  yes (the fall is steep and the gap is wide)\n"
        "  meet the target?      no\n"
        "Next: Try better features or another kind of model, then a penalty to close the gap.\n"
        "  More training rows should help, but not by enough."
    )


def test_a_training_error_of_zero_is_no_evidence_against_a_missing_feature():
    rng = np.random.default_rng(0)
    signs = rng.choice([-1, 1], (400, 2))
    X = sparse.hstack([signs, sparse.csr_array(rng.random((400, 3000)) < 0.01)], format="csr")
    y = signs.prod(axis=1) > 0

    def read(X):
        sizes, train, cv = learning_curve(LogisticRegression(), X, y, train_sizes=[40, 120, 320])
        return read_learning_curve(sizes, 1 - train, 1 - cv, target=0.1)

    reading = read(X)
    assert (reading.train_error, reading.diagnosis) == (0, "memorises")
    assert "better features" in reading.advice
    assert (
        read(sparse.hstack([X, signs.prod(axis=1, keepdims=True)], format="csr")).diagnosis
        == "neither"
    )


def test_a_kernel_that_has_hardly_begun_to_learn_a_checkerboard_gets_no_false_no():
    # Four times these rows cut the error by about 18%, though most of the curves are level.
    for seed in range(100, 106):
        X = np.random.default_rng(seed).uniform(0, 4, (400, 2))
        sizes, *scores = learning_curve(SVC(), X, np.floor(X).sum(axis=1) % 2)
        for unit in (1, 100):
            reading = read_learning_curve(sizes, *unit * (1 - np.array(scores)), target=0.3 * unit)
            assert reading.more_data_helps is not False


@pytest.mark.parametrize(("level", "helps"), [(0.2, False), (0.44, None), (0.441, False)])
def test_level_curves_get_a_no_unless_they_count_mistakes_and_are_near_guessing(level, helps):
    errors = np.full((4, 5), level)  # 0.441 of 50 rows is no whole number, so it is no error rate
    assert read_learning_curve(SIZES, errors, errors, target=0.1).more_data_helps is helps


@settings(derandomize=True, max_examples=15, deadline=None)
@given(seed=st.integers(0, 10**6), unit=st.sampled_from([2.0**-30, 2.0**30]))
def test_units_and_the_order_of_folds_change_nothing(seed, unit):
    rng = np.random.default_rng(seed)
    gap = rng.uniform(0, 5) * (400 / SIZES[:, None]) ** rng.uniform(0, 1)
    train = rng.uniform(2, 3, (4, 5))
    cv, target = train + gap * rng.uniform(0.5, 1.5, (4, 5)), rng.uniform(1, 8)
    plain = read_learning_curve(SIZES, train, cv, target=target)
    other = read_learning_curve(
        SIZES, train[:, ::-1] * unit, cv[:, ::-1] * unit, target=target * unit
    )
    for verdict in ("diagnosis", "more_data_helps", "reaches_target"):
        assert getattr(plain, verdict) == getattr(other, verdict)


def test_lists_and_data_frames_read_as_arrays_do():
    sizes, train, cv = APART
    reading = read_learning_curve(list(sizes), train.tolist(), pd.DataFrame(cv), target=np.int64(8))
    assert str(reading) == str(read_learning_curve(*APART, target=8))


def test_negated_losses_are_refused_and_read_once_turned():
    X, y = make_regression(150, 30, noise=10, random_state=0)
    sizes, train, cv = learning_curve(
        LinearRegression(), X, y, train_sizes=[40, 70, 120], scoring="neg_mean_squared_error"
    )
    with pytest.raises(ValueError, match=r"train_errors has negative values.*pass -scores"):
        read_learning_curve(sizes, train, cv, target=50)
    assert read_learning_curve(sizes, -train, -cv, target=50).more_data_helps


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (LogisticRegression(), make_classification(300, random_state=0)),
        (DecisionTreeRegressor(random_state=0), make_regression(300, 3, random_state=0)),
    ],
    ids=["accuracy", "r2"],
)
def test_default_scores_are_refused(model, data):
    sizes, train, cv = learning_curve(model, *data)
    for unit in (1, 100):
        with pytest.raises(ValueError, match="as it would if they were scores"):
            read_learning_curve(sizes, unit * train, unit * cv, target=0.1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"train_errors": APART[2], "cv_errors": APART[1]}, "the two are swapped"),
        ({"cv_errors": APART[2] * [1, 1, np.nan, 1, 1]}, "cv_errors has missing.*error_score"),
        ({"train_errors": APART[1] * np.inf}, "train_errors has infinite"),
        ({"cv_errors": APART[2].mean(axis=1)}, "cv_errors must be 2-dimensional"),
        ({"train_errors": APART[1][:, :1], "cv_errors": APART[2][:, :1]}, "has 1.* at least 2"),
        ({"cv_errors": APART[2][:, :3]}, "train_errors has 5 folds, and cv_errors has 3"),
        ({"cv_errors": APART[2].T}, "sizes has 4, train_errors has 4, cv_errors has 5"),
        ({"sizes": SIZES[::-1]}, "sizes must be increasing numbers of rows"),
        ({"sizes": SIZES / 400}, "sizes must be increasing numbers of rows"),
        ({"sizes": [250, 300, 350, 400]}, "sizes shows too little"),
        (
            {"sizes": [50, 400], "train_errors": APART[1][::3], "cv_errors": APART[2][::3]},
            "at least 3 sizes",
        ),
        *[({"target": bad}, "target must be an error") for bad in (-1, np.nan, None, "5%", True)],
    ],
)
def test_bad_input_is_named(changes, message):
    good = {"sizes": SIZES, "train_errors": APART[1], "cv_errors": APART[2], "target": 8}
    with pytest.raises(ValueError, match=message):
        read_learning_curve(**good | changes)
