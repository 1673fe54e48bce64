import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from helpers.selection import three_way_split

ROWS = np.arange(100)
RARE = (ROWS < 10).astype(int)


def parts(y=RARE, **options):
    return three_way_split(np.arange(len(y)), y, **options)[:3]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(3, 300), st.floats(0.01, 0.45), st.floats(0.01, 0.45))
def test_every_row_is_in_one_part_of_about_the_size_asked(n, validation_size, test_size):
    split = parts(np.zeros(n), validation_size=validation_size, test_size=test_size)
    assert sorted(np.concatenate(split)) == list(range(n))
    assert min(map(len, split)) >= 1
    assert len(split[1]) == pytest.approx(n * validation_size, abs=2)
    assert len(split[2]) == pytest.approx(n * test_size, abs=1)


@pytest.mark.parametrize("container", [np.array, sparse.coo_matrix, sparse.csc_array, pd.DataFrame])
def test_rows_keep_their_labels(container):
    X = container(np.column_stack([ROWS, np.full(100, np.nan)]))
    split = three_way_split(X, pd.Series(ROWS, index=ROWS[::-1]))
    assert [len(y) for y in split[3:]] == [60, 20, 20]
    for X_part, y_part in zip(split[:3], split[3:], strict=True):
        assert sparse.issparse(X_part) if sparse.issparse(X) else type(X_part) is type(X)
        dense = X_part.toarray() if sparse.issparse(X) else np.asarray(X_part)
        assert dense[:, 0].tolist() == y_part.tolist()


def test_lists_of_text_are_split_too():
    X_train, _, _, y_train, _, _ = three_way_split([f"mail {i}" for i in ROWS], ROWS.tolist())
    assert X_train == [f"mail {i}" for i in y_train]


def test_the_default_split_repeats_and_another_seed_differs():
    assert parts()[2].tolist() == parts()[2].tolist()
    assert set(parts()[2]) != set(parts(random_state=1)[2])


def test_changing_a_part_leaves_the_input_alone():
    X = ROWS.copy()
    three_way_split(X, RARE, times=ROWS)[0][:] = -1
    assert X.tolist() == ROWS.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_stratifying_shares_out_text_labels(seed):
    y = np.array(["rare"] * 10 + ["rarest"] * 3 + ["common"] * 85)
    split = parts(y, stratify=True, random_state=seed)
    assert [(y[rows] == "rare").sum() for rows in split] == [6, 2, 2]
    assert [(y[rows] == "rarest").sum() for rows in split] == [1, 1, 1]


@pytest.mark.parametrize("stratify", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_groups_stay_whole_and_shares_count_rows(seed, stratify):
    rng = np.random.default_rng(seed)
    groups = np.repeat([f"g{i}" for i in range(300)], rng.integers(1, 8, 300))
    y = rng.random(len(groups)) < 0.05
    split = parts(y, groups=groups, stratify=stratify, random_state=seed)
    assert sum(len(set(groups[rows])) for rows in split) == 300
    assert [len(rows) / len(y) for rows in split] == pytest.approx([0.6, 0.2, 0.2], abs=0.02)
    if stratify:
        assert [y[rows].mean() for rows in split] == pytest.approx([y.mean()] * 3, abs=0.02)


@pytest.mark.parametrize("as_dates", [False, True])
def test_time_order_is_kept_and_ties_are_not_parted(as_dates):
    days = np.random.default_rng(0).permutation(ROWS // 7)
    times = pd.Series(pd.to_datetime(days, unit="D", utc=True)) if as_dates else days
    train, cv, test = (days[rows] for rows in parts(times=times))
    assert train.max() < cv.min() <= cv.max() < test.min()
    assert train.tolist() == sorted(train)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([0, 1], {}, "too few rows for three parts: 2"),
        ([0, 1, np.nan, 1], {}, "y has missing"),
        (np.zeros(9), {"stratify": True}, "y holds one class only"),
        (ROWS < 2, {"stratify": True}, "too few rows to appear in all three parts: True"),
        (ROWS / 7, {"stratify": True}, "if y is a quantity"),
        (RARE, {"stratify": True, "groups": ROWS // 5}, "too few groups to appear"),
        (RARE, {"stratify": RARE}, "stratify must be True or False"),
        (RARE, {"groups": ROWS[1:]}, "groups has 99"),
        (RARE, {"groups": ROWS % 2}, "too few groups for three parts: 2"),
        (RARE, {"groups": [None, *ROWS[1:]]}, "groups has missing"),
        (RARE, {"times": ROWS % 2}, "too few distinct times for three parts: 2"),
        (RARE, {"times": pd.to_datetime([None, *ROWS[1:]])}, "times has missing"),
        (RARE, {"times": [f"{i}/1/2020" for i in ROWS]}, "times holds text"),
        (RARE, {"times": ROWS, "groups": ROWS}, "cannot go with stratify or groups"),
        (RARE, {"test_size": 20}, "test_size must be a share"),
        (RARE, {"test_size": 0.5, "validation_size": 0.5}, "no rows are left to train"),
    ],
)
def test_bad_input_is_named(y, options, message):
    with pytest.raises(ValueError, match=message):
        parts(y, **options)


def test_lengths_that_differ_are_named():
    with pytest.raises(ValueError, match="X has 100, y has 99"):
        three_way_split(sparse.eye(100), RARE[1:])
