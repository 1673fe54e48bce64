"""Lab 6: groups of columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.linalg import norm
from numpy.random import Generator
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

from _groups import (
    ALL_COLUMNS_FOR_SIZE,
    SIZE_FOR_ROOT,
    labels,
    members,
    shorten,
    side_by_side,
)
from _linear import NEARLY_ZERO, centre, hand_table, ridge, soft_threshold
from _slips import (
    FIRST_ONLY,
    LAST_ONLY,
    NO_X,
    SORTED_ALONE,
    WRONG_LOSSES,
    X_FOR_Y,
    Loss,
    mean_square,
    moved,
)
from helpers.homework.drawings import Drawing, labels_of
from helpers.homework.model import Arguments, Exercise, Mistake
from helpers.sparsity import GroupLasso

TOLERANCE = 1e-10
TRAINING_DAYS = 441  # the notebook's `n`


def _last_step(whiten: bool) -> Any:
    return PCA(whiten=True) if whiten else StandardScaler()


def category_encoder(whiten: bool) -> Pipeline:
    return make_pipeline(OneHotEncoder(drop="first", sparse_output=False), _last_step(whiten))


def curve_encoder(degree: int, whiten: bool) -> Pipeline:
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), powers, _last_step(whiten))


def _encoded_category(build: Callable[..., Any], whiten: bool, values: ndarray) -> list[Any]:
    """`check` fits your encoder to a column of these values, then has it `transform` each half."""
    from helpers.homework.calling import plain
    from helpers.homework.pipelines import usable

    encoder = usable(build(whiten)).fit(values[:, None])
    first, second = map(encoder.transform, np.array_split(values[:, None], 2))
    return plain(first) + plain(second)


def _encoded_curve(
    build: Callable[..., Any], degree: int, whiten: bool, values: ndarray
) -> list[Any]:
    """`check` fits your encoder to a column of these values, then has it `transform` each half."""
    from helpers.homework.calling import plain
    from helpers.homework.pipelines import usable

    encoder = usable(build(degree, whiten)).fit(values[:, None])
    first, second = map(encoder.transform, np.array_split(values[:, None], 2))
    return plain(first) + plain(second)


def _dummies(values: ndarray) -> ndarray:
    return 1.0 * (values[:, None] == np.unique(values)[1:])


def _powers(values: ndarray, degree: int) -> ndarray:
    return centre(values)[:, None] ** np.arange(1, degree + 1)


def _standard(X: ndarray) -> ndarray:
    return centre(X) / X.std(axis=0)


def _scaled(columns: ndarray, whiten: bool) -> ndarray:
    return _last_step(whiten).fit_transform(columns)


def _encoder_rules(
    wanted: Callable[..., ndarray], count: str, fits: str, plain: str
) -> dict[str, Any]:
    """Return the rules for a fact's columns, which are ``wanted(*arguments)`` before scaling."""

    def is_scaled(Z: list[Any], *case: Any) -> bool:
        spreads = np.var(Z, axis=0), np.var(Z, axis=0, ddof=1)
        return np.allclose(np.mean(Z, axis=0), 0) and any(np.allclose(each, 1) for each in spreads)

    def is_whitened(Z: list[Any], *case: Any) -> bool:
        return not case[-2] or np.allclose(np.corrcoef(Z, rowvar=False), np.eye(len(Z[0])))

    def has_the_fits(Z: list[Any], *case: Any) -> bool:
        columns = _standard(wanted(*case))
        return np.allclose(Z @ np.linalg.lstsq(Z, columns)[0], columns, atol=1e-6)

    def is_plain(Z: list[Any], *case: Any) -> bool:
        return case[-2] or np.allclose(_standard(np.array(Z)), _standard(wanted(*case)))

    return {
        count: lambda Z, *case: np.shape(Z) == wanted(*case).shape,
        (
            "Each column has mean 0 and variance 1. The last step sees to that: a scaler, or "
            "a PCA that whitens. A plain PCA does not."
        ): is_scaled,
        "With `whiten`, the columns are uncorrelated.": is_whitened,
        fits: has_the_fits,
        plain: is_plain,
    }


@dataclass
class _Sketch:
    """Encodes as a pipeline would, in far less time."""

    encode: Callable[[ndarray], ndarray]

    def fit(self, column: ndarray) -> Self:
        self.rows = dict(zip(column[:, 0], self.encode(column[:, 0]), strict=True))
        return self

    def transform(self, column: ndarray) -> ndarray:
        return np.array([self.rows[value] for value in column[:, 0]])


def _category(rng: Generator, size: int) -> Arguments:
    values = np.r_[np.arange(2 + size), rng.integers(2 + size, size=2 * size)]
    return bool(rng.integers(2)), rng.permutation(values) + 1


def _turned(columns: ndarray, whiten: bool) -> ndarray:
    """Return what a last step of plain PCA() makes, where whitening belongs."""
    return PCA().fit_transform(columns) if whiten else _standard(columns)


UNWHITENED = "Your PCA only turns the columns. It must also whiten them, which is a setting."
WHITENED = "You whiten also when `whiten` is false. Then the last step only standardises."
ALWAYS_PCA = (
    "Without `whiten` your last step is still a PCA, which only turns the columns. "
    "Then it should be a scaler."
)
UNSCALED = "Without `whiten` you have no last step. Then the columns must still be standardised."
NEVER_WHITENED = "You standardise also when `whiten` is true. Then the last step must whiten."
SWAPPED = "Your two last steps have changed places. Whiten when `whiten` is true."


CATEGORY_ENCODER = Exercise(
    category_encoder,
    _category,
    probe=_encoded_category,
    lesson="13",
    edges={"the category has two values": lambda rng, size: (size > 1, np.array([0, 1, 1, 0, 1]))},
    rules=_encoder_rules(
        lambda whiten, values: _dummies(values),
        "There is one column fewer than the category has values: drop the first dummy.",
        "The columns can form the same fits as the category's dummies.",
        "Without `whiten`, they are the standardised dummies of every value but the first.",
    ),
    mistakes=[
        Mistake(
            "Your columns are the plain 0/1 dummies. Add the last step, which sets their scale.",
            lambda whiten: _Sketch(_dummies),
        ),
        Mistake(
            NEVER_WHITENED,
            lambda whiten: _Sketch(lambda values: _standard(_dummies(values))),
        ),
        Mistake(
            UNWHITENED, lambda whiten: _Sketch(lambda values: _turned(_dummies(values), whiten))
        ),
        Mistake(WHITENED, lambda whiten: _Sketch(lambda values: _scaled(_dummies(values), True))),
        Mistake(
            SWAPPED, lambda whiten: _Sketch(lambda values: _scaled(_dummies(values), not whiten))
        ),
        Mistake(
            ALWAYS_PCA,
            lambda whiten: _Sketch(
                lambda values: PCA(whiten=whiten).fit_transform(_dummies(values))
            ),
        ),
        Mistake(
            UNSCALED,
            lambda whiten: _Sketch(
                lambda values: _scaled(_dummies(values), True) if whiten else _dummies(values)
            ),
        ),
        Mistake(
            "You drop the last value's dummy. Drop the first.",
            lambda whiten: _Sketch(lambda values: _scaled(_dummies(-values)[:, ::-1], whiten)),
        ),
    ],
)

CURVE_ENCODER = Exercise(
    curve_encoder,
    lambda rng, size: (
        int(rng.integers(2, 3 + size // 2)),
        bool(rng.integers(2)),
        rng.permutation(np.arange(12.0))[: 4 + 2 * size],
    ),
    probe=_encoded_curve,
    lesson="13",
    edges={"the degree is 1": lambda rng, size: (1, size > 1, np.array([0.0, 1, 5]))},
    rules=_encoder_rules(
        lambda degree, whiten, values: _powers(values, degree),
        "There are exactly `degree` columns: the powers from 1 up, with no column of ones.",
        "The columns can form the same fits as the powers from 1 to `degree`.",
        "The number is standardised first, and without `whiten` so is each of its powers.",
    ),
    mistakes=[
        Mistake(
            "You take powers of the values as they are. Standardise them first.",
            lambda degree, whiten: _Sketch(
                lambda values: _scaled(values[:, None] ** np.arange(1, degree + 1), whiten)
            ),
        ),
        Mistake(
            "Your columns are the plain powers. Add the last step, which sets their scale.",
            lambda degree, whiten: _Sketch(lambda values: _powers(_standard(values), degree)),
        ),
        *(
            Mistake(
                hint,
                lambda degree, whiten, last=last: _Sketch(
                    lambda values: last(_powers(_standard(values), degree), whiten)
                ),
            )
            for hint, last in [
                (UNWHITENED, _turned),
                (ALWAYS_PCA, lambda powers, whiten: PCA(whiten=whiten).fit_transform(powers)),
                (UNSCALED, lambda powers, whiten: _scaled(powers, True) if whiten else powers),
                (NEVER_WHITENED, lambda powers, whiten: _standard(powers)),
                (WHITENED, lambda powers, whiten: _scaled(powers, True)),
                (SWAPPED, lambda powers, whiten: _scaled(powers, not whiten)),
            ]
        ),
    ],
)


def _parts(beta: ndarray, groups: ndarray) -> dict[str, ndarray]:
    return {label: beta[cols] for label, cols in members(groups.tolist()).items()}


def facts_in_use(beta: ndarray, groups: ndarray) -> set[str]:
    return {label for label, part in _parts(beta, groups).items() if part.any()}


def _coefficients(rng: Generator, size: int) -> Arguments:
    groups = np.array(labels(rng, size))
    beta = rng.choice([-3.0, -1, 0, 2, 4], len(groups))
    beta[groups == rng.choice(groups)] *= rng.integers(2)
    return (beta, groups) if beta.any() else _coefficients(rng, size)


def _facts_where(hint: str, holds: Callable[[ndarray], object]) -> Mistake:
    return Mistake(hint, lambda *case: {label for label, b in _parts(*case).items() if holds(b)})


_FACTS = np.array(["temp", "temp", "yr", "hum"])
_ALL_ZERO = {"every coefficient is 0": (np.zeros(4), _FACTS)}

IN_BLOCKS = (
    "You cut the columns into blocks, but a group's columns need not be side by side."
    " Pick them by their label."
)
SIZE_OF_TUPLE = (
    "Every group has the weight 1 in yours. Is √p_l missing, or is p_l the `len` of "
    "the tuple from `np.where`, which is always 1?"
)


def _in_blocks(groups: ndarray) -> ndarray:
    return np.array(side_by_side(groups.tolist()))


FACTS_IN_USE = Exercise(
    facts_in_use,
    _coefficients,
    example=(np.array([0.0, -2, 0, 1]), _FACTS),
    lesson="13",
    edges={
        **_ALL_ZERO,
        "a fact's coefficients add up to 0": (np.array([2.0, -2, 0, 1]), _FACTS),
        "a coefficient is small but not 0": (np.array([0.0, 0, 1e-12, 1]), _FACTS),
    },
    mistakes=[
        _facts_where(
            "You need all of a fact's coefficients to be non-zero. One is enough.", np.all
        ),
        _facts_where("You count only positive coefficients.", lambda b: (b > 0).any()),
        _facts_where("You add a fact's coefficients, and they can cancel.", np.sum),
        _facts_where(NEARLY_ZERO, lambda b: not np.allclose(b, 0)),
        _facts_where("You list the facts that are dropped.", lambda b: not b.any()),
        _facts_where(
            "You look only at each fact's first coefficient. Look at all of them.", lambda b: b[0]
        ),
        _facts_where(
            "Only each fact's last coefficient decides in yours. Any one of them is enough.",
            lambda b: b[-1],
        ),
        Mistake(
            "Those are column numbers. Return the labels of their groups.",
            lambda beta, groups: np.flatnonzero(beta),
        ),
        Mistake(IN_BLOCKS, lambda beta, groups: facts_in_use(beta, _in_blocks(groups))),
        _facts_where(
            "You list every fact, whatever its coefficients. `len` of a mask counts its False"
            " entries too.",
            len,
        ),
        _facts_where(
            "You look at each fact's largest coefficient, which is 0 if the others are negative.",
            np.max,
        ),
    ],
)


def _charged(charge: Callable[[ndarray], Any], beta: ndarray, groups: ndarray) -> float:
    return sum(map(charge, _parts(beta, groups).values()))


def group_penalty(beta: ndarray, groups: ndarray) -> float:
    return _charged(lambda b: np.sqrt(len(b)) * norm(b), beta, groups)


GROUP_PENALTY = Exercise(
    group_penalty,
    _coefficients,
    example=(np.array([3.0, 0, -4, 0, -2]), np.array(list("aaaab"))),
    lesson="13",
    edges={**_ALL_ZERO, "there is one group": (np.array([3.0, -4]), _FACTS[:2])},
    mistakes=[
        Mistake(SIZE_OF_TUPLE, partial(_charged, norm)),
        Mistake(SIZE_FOR_ROOT, partial(_charged, lambda b: len(b) * norm(b))),
        Mistake(
            "You square each group's length. Without the square, groups can reach zero.",
            partial(_charged, lambda b: np.sqrt(len(b)) * b @ b),
        ),
        Mistake(
            "You add absolute values within a group. Its length is the L2 norm.",
            partial(_charged, lambda b: np.sqrt(len(b)) * abs(b).sum()),
        ),
        Mistake(
            "You charge a group once for each of its columns. Loop over `np.unique(groups)`.",
            partial(_charged, lambda b: len(b) ** 1.5 * norm(b)),
        ),
        Mistake(
            ALL_COLUMNS_FOR_SIZE + " (`len` of a mask counts its False entries too.)",
            lambda beta, groups: np.sqrt(len(beta)) * _charged(norm, beta, groups),
        ),
        Mistake(
            "Your p_l counts only the non-zero coefficients. It counts all the group's columns.",
            partial(_charged, lambda b: np.sqrt(np.count_nonzero(b)) * norm(b)),
        ),
        Mistake(
            "You divide by √p_l. A larger group must pay more, so multiply.",
            partial(_charged, lambda b: norm(b) / np.sqrt(len(b))),
        ),
        Mistake(
            "Your root covers the group's length too. Take the root of p_l alone.",
            partial(_charged, lambda b: np.sqrt(len(b) * norm(b))),
        ),
        Mistake(
            "You add a group's coefficients before you square. Square each one.",
            partial(_charged, lambda b: np.sqrt(len(b)) * abs(b.sum())),
        ),
        Mistake(
            FIRST_ONLY, lambda beta, groups: group_penalty(beta * (groups == min(groups)), groups)
        ),
        Mistake(
            LAST_ONLY, lambda beta, groups: group_penalty(beta * (groups == max(groups)), groups)
        ),
        Mistake(IN_BLOCKS, lambda beta, groups: group_penalty(beta, _in_blocks(groups))),
        Mistake(IN_BLOCKS, lambda beta, groups: group_penalty(beta, np.sort(groups))),
        Mistake(
            "Your p_l is the number of groups. It is the number of the group's own columns.",
            lambda beta, groups: np.sqrt(len(set(groups))) * _charged(norm, beta, groups),
        ),
        Mistake(
            "You take one root of the whole sum. Each group has its own root.",
            lambda *case: np.sqrt(_charged(lambda b: len(b) * b @ b, *case)),
        ),
    ],
)


def _each_group(step: Callable[..., ndarray], z: ndarray, groups: ndarray, lam: float) -> ndarray:
    beta = np.zeros(len(z))
    for cols in members(groups.tolist()).values():
        beta[cols] = step(z[cols], lam * np.sqrt(len(cols)) / 2)
    return beta


def shorten_groups(z: ndarray, groups: ndarray, lam: float) -> ndarray:
    return _each_group(shorten, z, groups, lam)


def _vector_and_penalty(rng: Generator, size: int) -> Arguments:
    groups = np.array(labels(rng, size))
    return rng.choice([-6.0, -3, -1, 1, 2, 4], len(groups)), groups, float(rng.integers(1, 6))


def _stepping(hint: str, step: Callable[..., ndarray]) -> Mistake:
    return Mistake(hint, partial(_each_group, step))


SHORTEN_GROUPS = Exercise(
    shorten_groups,
    _vector_and_penalty,
    example=(np.array([3.0, 0, -4, 0, 0.25]), np.array(list("aaaab")), 1.0),
    lesson="13",
    edges={
        "a group is all zeros": (np.array([0.0, 0, 3, -2]), _FACTS, 2.0),
        "λ is 0": (np.array([1.0, 2, 0, -2]), _FACTS, 0.0),
    },
    mistakes=[
        _stepping(SIZE_OF_TUPLE, lambda b, cut: shorten(b, cut / np.sqrt(len(b)))),
        _stepping(SIZE_FOR_ROOT, lambda b, cut: shorten(b, cut * np.sqrt(len(b)))),
        Mistake(
            "Your values come group by group. Put each one back in its place in `z`.",
            lambda z, groups, lam: shorten_groups(z, groups, lam)[groups.argsort(kind="stable")],
        ),
        _stepping("Your cut is λ√p_l. Halve it.", lambda b, cut: shorten(b, 2 * cut)),
        _stepping("You move each entry by the cut. Shorten the group as a whole.", soft_threshold),
        _stepping(
            "A group shorter than the cut turns round in your answer. It must stop at zero.",
            lambda b, cut: b * (1 - cut / (norm(b) or 1)),
        ),
        _stepping(
            "Your long groups keep their length. Shorten them by the cut.",
            lambda b, cut: b * (norm(b) > cut),
        ),
        Mistake(
            ALL_COLUMNS_FOR_SIZE + " (`len` of a mask counts its False entries too.)",
            lambda z, groups, lam: _each_group(
                lambda b, cut: shorten(b, lam * np.sqrt(len(z)) / 2), z, groups, lam
            ),
        ),
        _stepping(
            "You measure a group by its sum of squares. Its length is the root of that.",
            lambda b, cut: shorten(b, cut / (norm(b) or 1)),
        ),
        _stepping(
            "You add absolute values within a group. Its length is the L2 norm.",
            lambda b, cut: shorten(b, cut * norm(b) / (abs(b).sum() or 1)),
        ),
        _stepping(
            "You multiply a group by its new length. Divide by its old length too.",
            lambda b, cut: shorten(b, cut) * norm(b),
        ),
        _stepping(
            "Your short groups stay as they are. They must become zero.",
            lambda b, cut: shorten(b, cut) if norm(b) > cut else b,
        ),
        Mistake(
            "You use the length of all of `z`. Each group has its own.",
            lambda z, groups, lam: _each_group(
                lambda b, cut: b * max(0, 1 - cut / norm(z)), z, groups, lam
            ),
        ),
        Mistake(
            FIRST_ONLY,
            lambda z, groups, lam: shorten_groups(z, groups, lam) * (groups == min(groups)),
        ),
        Mistake(IN_BLOCKS, lambda z, groups, lam: shorten_groups(z, _in_blocks(groups), lam)),
        _stepping(
            "You divide by a group's length even when it is 0, which gives NaN. Treat that "
            "group apart.",
            lambda b, cut: b * np.maximum(0, 1 - cut / norm(b)),
        ),
        _stepping(
            "You divide by a group's length even when it is 0, which gives NaN. Treat that "
            "group apart.",
            lambda b, cut: b / norm(b) * max(0, norm(b) - cut),
        ),
        Mistake(
            LAST_ONLY,
            lambda z, groups, lam: shorten_groups(z, groups, lam) * (groups == max(groups)),
        ),
    ],
)


def _measured_path(
    measure: Callable[[ndarray], Any], X: ndarray, y: ndarray, groups: ndarray, lams: ndarray
) -> dict[str, ndarray]:
    alphas = lams / (2 * len(y))
    path = [_parts(GroupLasso(groups, a, tol=TOLERANCE).fit(X, y).coef_, groups) for a in alphas]
    return {label: np.array([measure(parts[label]) for parts in path]) for label in path[0]}


def group_length_path(X: ndarray, y: ndarray, groups: ndarray, lams: ndarray) -> dict[str, ndarray]:
    return _measured_path(norm, X, y, groups, lams)


def _table_and_penalties(rng: Generator, size: int) -> Arguments:
    groups = np.array(labels(rng, 1 + size // 3))
    lams = rng.permutation(8)[: 2 + size // 4] + 1.0
    return *hand_table(rng, size, 4 + 3 * size, len(groups)), groups, lams


def _path_times(hint: str, factor: Callable[[int], float]) -> Mistake:
    return Mistake(
        hint, lambda X, y, groups, lams: group_length_path(X, y, groups, lams * factor(len(y)))
    )


_ONE_COLUMN = np.array([[0.0], [0], [2], [2]]), np.array([5.0, 5, 1, 1]), np.array(["a"])


def _one_list_for_all(*given: ndarray) -> dict[str, ndarray]:
    lengths = group_length_path(*given)
    return dict.fromkeys(lengths, np.transpose([lengths[each] for each in sorted(lengths)]).ravel())


GROUP_LENGTH_PATH = Exercise(
    group_length_path,
    _table_and_penalties,
    tolerance=5e-3,  # room for any `tol`
    example=(*_ONE_COLUMN, np.array([20.0, 8, 4])),
    lesson="13",
    edges={"there is one λ": (*_ONE_COLUMN, np.array([2.0]))},
    mistakes=[
        _path_times("You pass λ as `alpha`. It must be λ/(2n).", lambda n: 2 * n),
        _path_times("Your `alpha` is λ/n. It must be λ/(2n).", lambda n: 2),
        _path_times(
            "Your n is the notebook's number of training days. Use the rows you are given: len(y).",
            lambda n: n / TRAINING_DAYS,
        ),
        Mistake(
            "You add absolute values within a group. Its length is the L2 norm.",
            partial(_measured_path, lambda b: abs(b).sum()),
        ),
        _path_times("Your `alpha` is λ/2 times n. Put brackets round 2 * n.", lambda n: n**2),
        Mistake(
            "You multiply each length by √p_l, as the penalty does. Return the plain length.",
            partial(_measured_path, lambda b: np.sqrt(len(b)) * norm(b)),
        ),
        Mistake(
            "All your groups share one list, as `dict.fromkeys` makes them. Give each its own.",
            _one_list_for_all,
        ),
        Mistake(FIRST_ONLY, lambda X, y, groups, lams: group_length_path(X, y, groups, lams[:1])),
        Mistake(LAST_ONLY, lambda X, y, groups, lams: group_length_path(X, y, groups, lams[-1:])),
        Mistake(
            "You return each group's sum of squares. Its length is the root of that.",
            partial(_measured_path, lambda b: b @ b),
        ),
        Mistake(
            "You go through `lams` in sorted order. Keep the order given.",
            lambda X, y, groups, lams: group_length_path(X, y, groups, np.sort(lams)),
        ),
        Mistake(
            "Your n is the number of columns. It is the number of rows.",
            lambda X, y, groups, lams: group_length_path(X, y, groups, lams * len(y) / len(groups)),
        ),
    ],
)


def fit_and_validate(
    encoder: Any, model: Any, train: Any, y_train: ndarray, cv: Any, y_cv: ndarray
) -> tuple[float, ndarray]:
    pipeline = make_pipeline(encoder, model).fit(train, y_train)
    return np.mean((pipeline.predict(cv) - y_cv) ** 2), model.coef_


def _validated(
    fit: Callable[..., Any], train: ndarray, y_train: ndarray, cv: ndarray, y_cv: ndarray
) -> Any:
    """`check` passes StandardScaler(), Ridge(alpha=3), and `train` and `cv` as DataFrames."""
    from pandas import DataFrame
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import StandardScaler

    return fit(StandardScaler(), Ridge(alpha=3), DataFrame(train), y_train, DataFrame(cv), y_cv)


def _encoded_like(
    hint: str,
    like: Callable[[ndarray, ndarray], tuple[ndarray, ndarray]],
    pooled: bool = False,
    loss: Loss = mean_square,
) -> Mistake:
    """Make a mistake that scales the two sets by the rows ``like(train, cv)``."""

    def fit(_: Any, model: Any, train: ndarray, y: ndarray, cv: ndarray, y_cv: ndarray) -> Any:
        train, cv = np.asarray(train), np.asarray(cv)
        train, cv = (
            (rows - seen.mean(axis=0)) / seen.std(axis=0)
            for rows, seen in zip((train, cv), like(train, cv), strict=True)
        )
        X, y = (np.r_[train, cv], np.r_[y, y_cv]) if pooled else (train, y)
        intercept, beta = ridge(X, y, model.alpha)
        return loss(intercept + cv @ beta - y_cv), beta

    return Mistake(hint, fit)


def _two_sets(rng: Generator, size: int) -> Arguments:
    return *hand_table(rng, size, 3 * size + 1, 1 + size), *hand_table(
        rng, size, 3 * size, 1 + size
    )


FIT_AND_VALIDATE = Exercise(
    fit_and_validate,
    _two_sets,
    probe=_validated,
    lesson="13",
    edges={"there is one column": (*_ONE_COLUMN[:2], np.array([[1.0], [5]]), np.array([2.0, 0]))},
    mistakes=[
        _encoded_like(
            "That is a leak: your encoder has seen the validation rows. "
            "Fit it on the training rows alone.",
            lambda train, cv: (np.r_[train, cv], np.r_[train, cv]),
        ),
        _encoded_like(
            "That is a leak: the encoder and the model are fitted on the validation rows too.",
            lambda train, cv: (np.r_[train, cv], np.r_[train, cv]),
            pooled=True,
        ),
        _encoded_like(
            "You fit the encoder again on the validation rows, so their columns mean something "
            "else. Only transform them, as a pipeline's `predict` does.",
            lambda train, cv: (train, cv),
        ),
        Mistake(
            "A model's `score` is R², not the mean squared error.",
            lambda encoder, model, train, y, cv, y_cv: (
                make_pipeline(encoder, model).fit(train, y).score(cv, y_cv),
                model.coef_,
            ),
        ),
        Mistake(
            "That is the training error. Predict for the validation rows.",
            lambda encoder, model, train, y, *_: fit_and_validate(encoder, model, *(train, y) * 2),
        ),
        *(
            _encoded_like(hint, lambda train, cv: (train, train), loss=loss)
            for hint, loss in WRONG_LOSSES.items()
        ),
        Mistake(
            "You fit the model to the raw columns. Pass them through the encoder first.",
            lambda encoder, *given: fit_and_validate("passthrough", *given),
        ),
        Mistake(
            "That is a leak: you fit on the validation rows. Fit on the training rows.",
            lambda encoder, model, train, y, *cv: fit_and_validate(encoder, model, *cv * 2),
        ),
    ],
)


def _least_by_count(counts: ndarray, errors: ndarray) -> tuple[ndarray, list[float]]:
    return np.unique(counts), [errors[counts == count].min() for count in np.unique(counts)]


def draw_error_by_facts(ax: Axes, counts: ndarray, errors: ndarray, label: str) -> None:
    ax.plot(*_least_by_count(counts, errors), "o-", label=label)
    ax.set(xlabel="facts in use", ylabel="validation error")
    ax.legend()


def _drawn_errors(
    draw: Callable[..., Any], counts: ndarray, errors: ndarray, label: str
) -> Drawing:
    """`check` calls your function on new axes, and reads what it drew."""
    from helpers.homework.drawings import drawn_by

    return drawn_by(lambda ax: draw(ax, counts, errors, label))


def _counts_and_errors(rng: Generator, size: int) -> Arguments:
    counts = rng.permutation(np.r_[np.arange(1 + size), rng.integers(1 + size, size=1 + size)] + 1)
    return counts, rng.permutation(20)[: len(counts)] + 1.0, str(rng.choice(["Lasso", "groups"]))


def _labels_of_least(drawing: Drawing, counts: ndarray, errors: ndarray, label: str) -> list[str]:
    distinct = sorted(set(counts))
    return labels_of(drawing, distinct, [min(errors[counts == count]) for count in distinct])


def _drawing_instead(hint: str, points: Callable[..., Any]) -> Mistake:
    return moved(hint, draw_error_by_facts, lambda counts, errors, _: {0: points(counts, errors)})


def _picking(hint: str, pick: Callable[[ndarray], Any]) -> Mistake:
    return _drawing_instead(
        hint, lambda c, errors: (np.unique(c), [pick(errors[c == k]) for k in np.unique(c)])
    )


DRAW_ERROR_BY_FACTS = Exercise(
    draw_error_by_facts,
    _counts_and_errors,
    probe=_drawn_errors,
    lesson="13",
    edges={"a count does not occur": (np.array([0, 2, 2]), np.array([9.0, 4, 5]), "Lasso")},
    rules={
        (
            "One line has a point for each distinct count, in order, at that count's least "
            "error. The counts and their errors must be in the same order."
        ): (_labels_of_least),
        "That line has the given label, and a legend shows it.": (
            lambda drawing, *case: (
                case[2] in set(_labels_of_least(drawing, *case)) & set(drawing["legend"])
            )
        ),
        "Both axes have a label.": lambda drawing, *_: drawing["xlabel"] and drawing["ylabel"],
    },
    mistakes=[
        _drawing_instead(
            "You draw every model. Keep only the least error for each count.",
            lambda counts, errors: (counts, errors),
        ),
        _drawing_instead(
            "Your line takes the counts in the order in which they occur. Sort them.",
            lambda c, errors: np.transpose([(k, errors[c == k].min()) for k in dict.fromkeys(c)]),
        ),
        _drawing_instead(
            "You draw the least error up to each count. Use only the models with that count.",
            lambda c, errors: (np.unique(c), [errors[c <= k].min() for k in np.unique(c)]),
        ),
        _picking("You draw the mean error for each count. Take the least.", np.mean),
        _picking("You draw the largest error for each count. Take the least.", np.max),
        _picking(
            "You draw the first model of each count. Take the one with the least error.",
            lambda errors: errors[0],
        ),
        _picking(
            "You draw the last model of each count. Take the one with the least error.",
            lambda errors: errors[-1],
        ),
        _drawing_instead(
            "Your counts are in order of first appearance, but your errors in order of sorted"
            " counts. Use the sorted order for both.",
            lambda c, errors: (list(dict.fromkeys(c)), _least_by_count(c, errors)[1]),
        ),
        _drawing_instead(
            SORTED_ALONE,
            lambda c, errors: (np.unique(c), [errors[c == k].min() for k in dict.fromkeys(c)]),
        ),
        _drawing_instead(SORTED_ALONE, lambda c, errors: _least_by_count(np.sort(c), errors)),
        _drawing_instead(
            NO_X, lambda c, errors: (range(len(set(c))), _least_by_count(c, errors)[1])
        ),
        _drawing_instead(X_FOR_Y, lambda c, errors: _least_by_count(c, errors)[::-1]),
    ],
)

EXERCISES = [
    CATEGORY_ENCODER,
    CURVE_ENCODER,
    FACTS_IN_USE,
    GROUP_PENALTY,
    SHORTEN_GROUPS,
    GROUP_LENGTH_PATH,
    FIT_AND_VALIDATE,
    DRAW_ERROR_BY_FACTS,
]
