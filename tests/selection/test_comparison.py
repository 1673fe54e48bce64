import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from helpers.comparison import (
    few_rows_hold_most,
    interval_name,
    loss_interval,
    paired_interval,
    share_interval,
)


def from_scores(scores, **options):
    return paired_interval(np.zeros(len(scores), dtype=bool), scores == 1, scores == -1, **options)


def covers(interval, truth):
    return interval.low <= truth <= interval.high


def test_it_is_bonett_and_prices_interval_with_t_for_z():
    # The example in the documentation of ci.prop.ps, in R's statpsych: 0.2548067 to 0.6251933.
    estimate, low, high = from_scores(np.repeat([1, -1, 0], [26, 4, 18]))
    margin = (high - low) / 2 * stats.norm.ppf(0.975) / stats.t.ppf(0.975, 47)
    centre = (low + high) / 2
    assert (centre - margin, centre + margin) == pytest.approx((0.2548067, 0.6251933))
    assert estimate == pytest.approx(22 / 48)


def test_no_disagreement_is_not_certainty():
    estimate, low, high = from_scores(np.zeros(100))
    assert estimate == 0
    assert low == -high < -0.02


def test_text_labels_of_many_classes_and_swapping():
    y, a, b = pd.Series(list("abcabc")), list("abcbca"), np.array(list("abcabb"))
    estimate, low, high = paired_interval(y, a, b)
    assert estimate == pytest.approx(2 / 6)
    assert paired_interval(y, b, a) == pytest.approx((-estimate, -high, -low))


def test_one_class_compares_false_alarms():
    assert paired_interval([0] * 4, [1, 1, 0, 0], [0] * 4).estimate == 0.5


def test_more_confidence_is_wider():
    scores = np.repeat([1, -1, 0], [20, 10, 70])
    assert from_scores(scores, confidence=0.99).low < from_scores(scores).low


def test_copies_in_a_group_add_no_evidence():
    scores, groups = np.repeat([1, -1, 0], [9, 3, 38]), np.repeat(np.arange(50), 4)
    assert from_scores(scores[groups], groups=groups) == pytest.approx(from_scores(scores))
    hits, losses = scores == 1, np.arange(50.0)
    assert share_interval(hits[groups], groups=groups) == pytest.approx(share_interval(hits))
    assert loss_interval(losses[groups], groups=groups) == pytest.approx(loss_interval(losses))


@pytest.mark.parametrize(
    ("n", "only_a", "only_b", "at_most"),
    [(500, 0.1, 0.05, 0.975), (200, 0.005, 0, 1), (100, 0.05, 0, 1), (20, 0.15, 0.05, 1)],
)
def test_coverage_with_many_and_with_few_disagreements(n, only_a, only_b, at_most):
    chances = [only_a, only_b, 1 - only_a - only_b]
    samples = np.random.default_rng(0).choice([1, -1, 0], size=(500, n), p=chances)
    assert 0.93 <= np.mean([covers(from_scores(s), only_a - only_b) for s in samples]) <= at_most


def test_coverage_needs_groups_when_rows_are_copies():
    rng, caught = np.random.default_rng(0), []
    for _ in range(200):
        groups = np.repeat(np.arange(150), np.minimum(rng.zipf(2, 150), 30))
        scores = rng.choice([1, -1, 0], size=150, p=[0.1, 0.05, 0.85])[groups]
        caught.append([covers(from_scores(scores, groups=g), 0.05) for g in (groups, None)])
    grouped, ungrouped = np.mean(caught, axis=0)
    assert grouped >= 0.93
    assert ungrouped < 0.75


@pytest.mark.parametrize("n", [10, 33, 200])
def test_share_interval_covers_every_true_share(n):
    _, low, high = np.transpose([share_interval(np.arange(n) < k) for k in range(n + 1)])
    for truth in np.linspace(0.005, 0.995, 100):
        chances = stats.binom.pmf(np.arange(n + 1), n, truth)
        assert chances[(low <= truth) & (truth <= high)].sum() > 0.93


def test_a_share_of_no_rows_is_undefined():
    assert np.isnan(share_interval([], groups=[])).all()


LAWS = [stats.norm, stats.laplace, stats.expon, stats.t(5)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("law", "least", "widest"),
    [*zip(LAWS, [0.93] * 4, [0.85, 1.45, 1.9, 1.3], strict=True), (stats.lognorm(1), 0.85, 3.5)],
)
def test_loss_interval_holds_the_mean_squared_error_of_80_rows(law, least, widest):
    losses = (law.rvs(size=(1000, 80), random_state=0) - law.mean()) ** 2 / law.var()
    _, low, high = np.transpose([loss_interval(sample) for sample in losses])
    assert np.mean((low <= 1) & (high >= 1)) >= least
    assert np.median(high - low) <= widest


@pytest.mark.parametrize("order", [np.sort, np.asarray])
def test_on_many_rows_loss_interval_is_the_usual_one(order):
    losses = order(np.random.default_rng(0).exponential(size=200_000))
    estimate, low, high = loss_interval(losses)
    assert [estimate - low, high - estimate] == pytest.approx([1.96 * stats.sem(losses)] * 2, 0.12)


@pytest.mark.parametrize("n", [2, 5, 10, 20, 80])
def test_the_mean_absolute_errors_upper_end_is_not_above_the_root_mean_squares(n):
    for law in [*LAWS, stats.lognorm(1), stats.uniform]:
        for misses in np.abs(law.rvs(size=(10, n), random_state=n) - law.mean()):
            assert loss_interval(misses).high <= loss_interval(misses**2).high ** 0.5 + 1e-12


def test_loss_interval_is_seeded():
    losses = np.arange(50.0) ** 2
    assert loss_interval(losses) == loss_interval(losses) != loss_interval(losses, seed=1)


@pytest.mark.parametrize(
    ("losses", "expected"),
    [
        ([0] * 50, (0, 0, 0)),
        ([0.1] * 50, (0.1,) * 3),
        ([0] * 49 + [1], (0.02, 0, 1)),
        ([1, 3], (2, 1, 3)),
    ],
)
def test_loss_interval_stays_between_the_best_and_the_worst_loss(losses, expected):
    assert loss_interval(losses) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("losses", "links", "name"),
    [
        (np.arange(40), {}, "95% interval"),
        (np.zeros(100), {}, "every row has the same loss"),
        (np.ones(39), {}, "too few independent"),
        (np.arange(400), {"groups": np.arange(400) % 40}, "95% interval"),
        (np.ones(390), {"groups": np.arange(390) % 39}, "too few independent"),
        (np.ones(400), {"groups": np.minimum(np.arange(400), 99)}, "too few independent"),
        (np.arange(1600), {"times": np.arange(1600)}, "95% interval"),
        (np.ones(400), {"times": np.arange(400)}, "too few independent"),
        ([1] * 99 + [200], {}, "a few rows hold most"),
    ],
)
def test_an_interval_is_called_95_percent_only_where_it_holds(losses, links, name):
    assert name in interval_name(losses, **links)


@pytest.mark.slow
def test_loss_interval_holds_a_ratio_and_still_tells_the_better_model():
    noise, pattern = np.random.default_rng(0).normal(size=(2, 400, 200))
    pairs = zip(noise**2, (noise + pattern) ** 2, strict=True)
    intervals = [loss_interval(a, relative_to=b) for a, b in pairs]
    assert np.mean([covers(interval, 0.5) for interval in intervals]) >= 0.94
    assert max(interval.high for interval in intervals) < 1


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_loss_interval_does_not_depend_on_the_units(unit):
    losses, times = np.random.default_rng(0).exponential(size=50), np.arange(50)
    scaled = np.divide(loss_interval(unit * losses, times=times), unit)
    assert scaled == pytest.approx(loss_interval(losses, times=times))


@pytest.mark.parametrize(
    ("n", "large", "expected"),
    [(1000, [300] * 5, True), (1000, [100] * 20, False), (20, [30], True), (20, [9] * 3, False)],
)
def test_few_rows_hold_most(n, large, expected):
    assert few_rows_hold_most([*large, *[1] * (n - len(large))]) is expected


def test_scattered_mistakes_in_time_cost_little_more_than_independent_ones():
    times, y = np.arange(2000), np.arange(2000) % 50 == 0
    for wrong in (times % 300 == 0, times < 0):
        assert share_interval(wrong, times=times).high < 1.1 * share_interval(wrong).high
    assert paired_interval(y, y, y & False, times=times).high < 0  # perfect beats always "no"


def test_coverage_needs_times_when_mistakes_come_in_runs():
    rng, caught = np.random.default_rng(0), []
    times = rng.permutation(1000)
    for sample in signal.lfilter([0.6], [1, -0.8], rng.normal(size=(300, 1000)))[:, times]:
        wrong = sample > stats.norm.isf(0.1)
        caught.append([covers(share_interval(wrong, times=t), 0.1) for t in (times, None)])
    in_time, independent = np.mean(caught, axis=0)
    assert in_time >= 0.92
    assert independent < 0.75


Y = [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: paired_interval(Y, Y, Y[1:]), "predicted_b has 3"),
        (lambda: paired_interval([], [], []), "y is empty"),
        (lambda: paired_interval([1], [1], [0]), "at least two rows"),
        (lambda: paired_interval([0, 1, np.nan, 1], Y, Y), "y has missing"),
        (lambda: paired_interval(Y, [0, 1, None, 1], Y), "predicted_a has missing"),
        (lambda: paired_interval(Y, Y, [0.1, 0.9, 0.2, 0.7]), "predicted_b .* threshold"),
        (lambda: paired_interval([0.1, 0.9, 0.2, 0.7], Y, Y), "y must hold class labels"),
        (lambda: paired_interval(list("hshs"), Y, Y), "predicted_a uses the labels 0, 1"),
        (lambda: paired_interval(Y, Y, [-1, 1, -1, 1]), "predicted_b uses the labels -1, 1"),
        (lambda: paired_interval(Y, Y, Y, groups=[7] * 4), "two groups"),
        (lambda: paired_interval(Y, Y, Y, groups=[1, 2, None, 3]), "groups has missing"),
        (lambda: paired_interval(Y, Y, Y, confidence=95), "confidence must be a share"),
        (lambda: share_interval([0.2, 1]), "hits must hold only True and False"),
        (lambda: share_interval(Y, groups=Y, times=Y), "groups or times, not both"),
        (lambda: share_interval(Y, times=list("abcd")), "times holds text"),
        (lambda: loss_interval([1, -1]), "losses has negative"),
        (lambda: loss_interval([1, np.nan]), "losses has missing"),
        (lambda: loss_interval([1, 2], groups=[0, 0]), "two groups"),
        (lambda: loss_interval([1, 2], relative_to=[0, 0]), "relative_to is 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
