"""Lab 5: Ridge and Lasso."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.random import Generator
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from _linear import (
    NEARLY_ZERO,
    centre,
    hand_table,
    ridge,
    ridge_penalising_intercept,
    soft_threshold,
)
from _slips import POSITION, WRONG_LOSSES, X_FOR_Y, Loss, loop_slips, mean_square, moved, reshaped
from helpers.homework.drawings import Drawing, labels_of
from helpers.homework.model import Arguments, Exercise, Mistake

MANY = 100_000  # sweeps, since near-copies make Lasso slow to settle


def three_sizes(beta: ndarray) -> tuple[int, float, float]:
    return int(np.count_nonzero(beta)), np.abs(beta).sum(), np.sqrt(beta @ beta)


def _coefficients(rng: Generator, size: int) -> Arguments:
    return (rng.permutation(np.r_[0.0, rng.choice([-4, -3, -1, 2, 3, 5], 1 + size)]),)


def _size_slip(part: int, hint: str, size: Callable[[ndarray], Any]) -> Mistake:
    return Mistake(hint, lambda beta: np.where(np.arange(3) == part, size(beta), three_sizes(beta)))


THREE_SIZES = Exercise(
    three_sizes,
    _coefficients,
    example=(np.array([0.0, -5, 12, 0]),),
    lesson="11",
    edges={
        "every coefficient is 0": (np.zeros(3),),
        "no coefficient is 0": (np.array([1.0, -2]),),
        "a coefficient is small but not 0": (np.array([1e-12, 2]),),
    },
    mistakes=[
        _size_slip(0, "Your L0 counts the zeros. Count the others.", lambda b: np.sum(b == 0)),
        _size_slip(0, "Your L0 leaves out the negative coefficients.", lambda b: np.sum(b > 0)),
        _size_slip(0, "Your L0 counts every coefficient, also the zeros.", len),
        _size_slip(0, NEARLY_ZERO, lambda b: np.sum(~np.isclose(b, 0))),
        _size_slip(1, "Your L1 adds the coefficients. Add their absolute values.", np.sum),
        _size_slip(1, "Your L1 takes the absolute value after adding.", lambda b: abs(b.sum())),
        _size_slip(2, "Your L2 is the sum of squares. Take its square root.", lambda b: b @ b),
        _size_slip(
            2,
            "Your L2 takes the root of each square. Add the squares first.",
            lambda b: abs(b).sum(),
        ),
        _size_slip(2, "Your L2 squares the sum. Square each coefficient.", lambda b: abs(b.sum())),
        _size_slip(
            1, "Your L1 is a mean. It is the sum of the absolute values.", lambda b: abs(b).mean()
        ),
        _size_slip(2, "Your L2 averages the squares. Add them.", lambda b: np.mean(b**2) ** 0.5),
        _size_slip(
            2, "Your L2 is half the sum of squares. `** 1 / 2` needs brackets.", lambda b: b @ b / 2
        ),
    ],
)


def move_towards_zero(z: ndarray, cut: float) -> ndarray:
    return soft_threshold(z, cut)


MOVE_TOWARDS_ZERO = Exercise(
    move_towards_zero,
    lambda rng, size: (rng.integers(-9, 10, 2 + size) * 1.0, int(rng.integers(1, 5)) + 0.5),
    example=(np.array([5.0, -3, 1]), 2.0),
    lesson="11",
    edges={
        "the cut is 0": (np.array([2.0, -1, 0]), 0.0),
        "a value is exactly the cut": (np.array([2.0, -2]), 2.0),
    },
    mistakes=[
        Mistake(
            "Your large values do not move. That is best subset's rule; Lasso moves them too.",
            lambda z, cut: z * (np.abs(z) > cut),
        ),
        Mistake(
            "Your small values move past zero and change sign. They must stop at zero.",
            lambda z, cut: z - np.sign(z) * cut,
        ),
        Mistake(
            "All your negative values become 0. They should move up towards zero.",
            lambda z, cut: np.maximum(z - cut, 0),
        ),
        Mistake(
            "All your values get the same size. `np.max` gives the one largest value, and "
            "`np.maximum` compares value by value.",
            lambda z, cut: np.sign(z) * np.max(np.abs(z) - cut),
        ),
        Mistake("Your values have lost their signs.", lambda z, cut: abs(soft_threshold(z, cut))),
        Mistake(
            "You move by half the cut. Here `cut` is already λ/2.",
            lambda z, cut: soft_threshold(z, cut / 2),
        ),
        Mistake(
            "You subtract the cut from negative values too, which moves them away from zero.",
            lambda z, cut: (z - cut) * (abs(z) > cut),
        ),
        Mistake(
            "Your small values stay as they are. They must become zero.",
            lambda z, cut: np.where(abs(z) > cut, soft_threshold(z, cut), z),
        ),
        Mistake(
            "You limit the values to the cut. That is the part to take away, not to keep.",
            lambda z, cut: np.clip(z, -cut, cut),
        ),
        Mistake(
            "You test values that you have already moved, so some are zeroed as well. Take "
            "every mask from the original `z`.",
            lambda z, cut: soft_threshold(z, cut) * (abs(z) > 2 * cut),
        ),
        Mistake(
            "Your values lose their decimals. Does your result array hold whole numbers?",
            lambda z, cut: np.trunc(soft_threshold(z, cut)),
        ),
        Mistake(
            "A value exactly at the cut fits none of your cases. It must become zero.",
            lambda z, cut: np.where(abs(z) == cut, z, soft_threshold(z, cut)),
        ),
    ],
)


def ridge_by_hand(X: ndarray, y: ndarray, lam: float) -> tuple[ndarray, ndarray]:
    return ridge(X, y, lam)


def _table_and_penalty(rng: Generator, size: int) -> Arguments:
    return *hand_table(rng, size, 1 + 3 * size, 1 + size), float(rng.integers(2, 10))


def _solved(X: ndarray, y: ndarray, penalty: ndarray | float, centred: bool = True) -> Arguments:
    used = centre(X) if centred else X
    beta = np.linalg.solve(used.T @ used + penalty, used.T @ y)
    return y.mean() - X.mean(axis=0) @ beta, beta


def _centred_by_one_mean(X: ndarray, y: ndarray, lam: float) -> Arguments:
    used = X - X.mean()
    beta = np.linalg.solve(used.T @ used + lam * np.eye(X.shape[1]), used.T @ centre(y))
    return y.mean() - X.mean(axis=0) @ beta, beta


RIDGE_BY_HAND = Exercise(
    ridge_by_hand,
    _table_and_penalty,
    example=(np.array([[0.0], [2]]), np.array([1.0, 5]), 2.0),
    lesson="11",
    edges={
        "λ is 0": lambda rng, size: (*_table_and_penalty(rng, size)[:2], 0.0),
        "a column is constant": (np.array([[0.0, 1], [2, 1], [1, 1]]), np.array([1.0, 5, 2]), 2.0),
    },
    mistakes=[
        Mistake("You penalised the intercept. It should be free.", ridge_penalising_intercept),
        Mistake(
            "You add λ to every entry of XᵀX. Add it to the diagonal only, with `np.eye`.",
            lambda X, y, lam: _solved(X, y, lam),
        ),
        Mistake(
            "Your slopes come from columns that are not centred. Centre them first.",
            lambda X, y, lam: _solved(X, y, lam * np.eye(X.shape[1]), centred=False),
        ),
        Mistake(
            "You subtract one mean from the whole table. Each column needs its own: use `axis=0`.",
            _centred_by_one_mean,
        ),
        Mistake(
            "You have an intercept for each column. x̄ᵀβ is one number: use `@`, not `*`.",
            lambda X, y, lam: (
                y.mean() - X.mean(axis=0) * ridge(X, y, lam)[1],
                ridge(X, y, lam)[1],
            ),
        ),
        Mistake(
            "Your slopes are right, but your intercept is the mean of y. Subtract x̄ᵀβ, "
            "with the means of the columns from before you centred them.",
            lambda X, y, lam: (y.mean(), ridge(X, y, lam)[1]),
        ),
        Mistake(
            "Your slopes are right, but your intercept is 0. "
            "Use the means of X and y from before you centred them.",
            lambda X, y, lam: (0, ridge(X, y, lam)[1]),
        ),
        Mistake(
            "You scale the columns, which changes what the penalty charges. Only centre them.",
            lambda X, y, lam: ridge(X / X.std(axis=0), y, lam),
        ),
        Mistake(
            "You return the slopes first. The pair is (intercept, slopes).",
            lambda X, y, lam: ridge(X, y, lam)[::-1],
        ),
        Mistake(
            "Your slopes are right, but your intercept adds x̄ᵀβ. Subtract it.",
            lambda X, y, lam: (2 * y.mean() - ridge(X, y, lam)[0], ridge(X, y, lam)[1]),
        ),
        *(
            Mistake(
                "You put another penalty than λ on the diagonal. Use λ as it is.",
                lambda X, y, lam, f=f: ridge(X, y, f(lam, len(y))),
            )
            for f in (np.multiply, np.divide, lambda lam, n: lam**2, lambda lam, n: lam / 2)
        ),
        Mistake("You subtract λ from the diagonal. Add it.", lambda X, y, lam: ridge(X, y, -lam)),
        Mistake(
            "Your slopes have no penalty. λ belongs inside the matrix that you solve with.",
            lambda X, y, lam: ridge(X, y, 0),
        ),
    ],
)


def penalised_pipeline(method: str, lam: float, n: int) -> Pipeline:
    model = Ridge(alpha=lam) if method == "ridge" else Lasso(alpha=lam / (2 * n), max_iter=MANY)
    return make_pipeline(StandardScaler(), model)


def _predictions(
    build: Callable[..., Any], method: str, lam: float, X: ndarray, y: ndarray, X_new: ndarray
) -> ndarray:
    """`check` makes your model with n = len(y), fits it to X and y, and predicts for X_new."""
    from helpers.homework.pipelines import usable

    model = usable(build(method, lam, len(y)), must_be_unfitted=True)
    if not hasattr(model, "steps"):
        raise TypeError("the model is not a pipeline. Put a StandardScaler and the model into one")
    if any(getattr(step, "max_iter", None) == 1000 for _, step in model.steps):
        raise ValueError("Lasso's default `max_iter` is too low for the days. Set it to 100_000")
    return model.fit(X, y).predict(X_new)


def _method_and_rows(rng: Generator, size: int) -> Arguments:
    X, y, lam = _table_and_penalty(rng, size)
    return str(rng.choice(["ridge", "lasso"])), lam / 2, X, y, X[:2] + 1


@dataclass
class _Sketch:
    """Predicts as a pipeline with these settings would, in far less time."""

    method: str
    alpha: float
    scaled: bool = True
    steps = ()

    def fit(self, X: ndarray, y: ndarray) -> Self:
        scale = X.std(axis=0) if self.scaled else 1
        if self.method == "ridge":
            self.slopes = ridge(X / scale, y, self.alpha)[1] / scale
        else:
            columns = np.asfortranarray(centre(X / scale))
            lasso = Lasso(self.alpha, fit_intercept=False, max_iter=MANY)
            self.slopes = lasso.fit(columns, centre(y), check_input=False).coef_ / scale
        self.intercept = y.mean() - X.mean(axis=0) @ self.slopes
        return self

    def predict(self, X: ndarray) -> ndarray:
        return self.intercept + X @ self.slopes


def _alphas(hint: str, alphas: Callable[..., tuple[float, float]], scaled: bool = True) -> Mistake:
    """Make a mistake whose ``alphas(lam, n)`` are Ridge's and Lasso's."""
    return Mistake(
        hint, lambda method, lam, n: _Sketch(method, alphas(lam, n)[method == "lasso"], scaled)
    )


_THREE_DAYS = np.array([[0.0], [1], [5]]), np.array([1.0, 2, 9]), np.array([[3.0]])

PENALISED_PIPELINE = Exercise(
    penalised_pipeline,
    _method_and_rows,
    probe=_predictions,
    tolerance=2e-3,  # room for any `tol`
    lesson="11",
    edges={"λ is so large that Lasso keeps no column": ("lasso", 1000.0, *_THREE_DAYS)},
    mistakes=[
        _alphas("Your Lasso has alpha = λ. Its `alpha` is λ/(2n).", lambda lam, n: (lam, lam)),
        _alphas("Your Lasso has alpha = λ/n. It needs λ/(2n).", lambda lam, n: (lam, lam / n)),
        _alphas(
            "Your Lasso's `alpha` is λ/2 times n. Put brackets round 2 * n.",
            lambda lam, n: (lam, lam / 2 * n),
        ),
        _alphas(
            "Your Ridge has alpha = λ/(2n). That is for Lasso only: Ridge's `alpha` is λ.",
            lambda lam, n: (lam / (2 * n), lam / (2 * n)),
        ),
        Mistake(
            'You build Lasso for both methods. `method` is "ridge" or "lasso", in small letters.',
            lambda method, lam, n: _Sketch("lasso", lam / (2 * n)),
        ),
        _alphas(
            "Your pipeline does not standardise the columns. Put a StandardScaler first.",
            lambda lam, n: (lam, lam / (2 * n)),
            scaled=False,
        ),
        _alphas("Your Lasso has alpha = λ/2. Divide by n too.", lambda lam, n: (lam, lam / 2)),
        _alphas(
            "You convert Ridge's `alpha` and not Lasso's. It is the other way round.",
            lambda lam, n: (lam / (2 * n), lam),
        ),
        Mistake(
            'You build Ridge for both methods. `method` is "ridge" or "lasso", in small letters.',
            lambda method, lam, n: _Sketch("ridge", lam),
        ),
        _alphas(
            "Your Lasso has alpha = 2λ/n. The 2 belongs below the line.",
            lambda lam, n: (lam, 2 * lam / n),
        ),
        _alphas(
            "Your Ridge keeps its default `alpha`. Pass it λ.", lambda lam, n: (1, lam / (2 * n))
        ),
    ],
)


def path_of_slopes(models: list[Pipeline], X: ndarray, y: ndarray) -> ndarray:
    return np.array([model.fit(X, y)[-1].coef_ for model in models])


def _slopes(path: Callable[..., Any], lams: list[float], X: ndarray, y: ndarray) -> ndarray:
    """`check` passes a pipeline of StandardScaler and Ridge for each of `lams`."""
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return path([make_pipeline(StandardScaler(), Ridge(lam)) for lam in lams], X, y)


def _penalties_and_rows(rng: Generator, size: int) -> Arguments:
    lams = (rng.permutation(9)[: 2 + size // 4] + 1.0).tolist()
    return lams, *hand_table(rng, size, 2 + 3 * size, 2 + size)


def _standard(X: ndarray, like: ndarray) -> ndarray:
    return (X - like.mean(axis=0)) / like.std(axis=0)


def _ridge_path(models: list[Pipeline], X: ndarray, y: ndarray) -> ndarray:
    return np.array([ridge(X, y, model[-1].alpha)[1] for model in models])


def _scaled_path(models: list[Pipeline], X: ndarray, y: ndarray) -> ndarray:
    return _ridge_path(models, _standard(X, X), y)


PATH_OF_SLOPES = Exercise(
    path_of_slopes,
    _penalties_and_rows,
    probe=_slopes,
    lesson="11",
    edges={"there is one model and one column": ([3.0], *_THREE_DAYS[:2])},
    mistakes=[
        Mistake(
            "Your slopes are those of unscaled columns. Fit the whole pipeline, not its last step.",
            _ridge_path,
        ),
        Mistake(
            "You have a column for each model. Return a row for each.",
            lambda models, X, y: _scaled_path(models, X, y).T,
        ),
        *loop_slips(_scaled_path),
        Mistake(
            "Your rows hold the intercept too. Return only the slopes.",
            lambda models, X, y: np.insert(_scaled_path(models, X, y), 0, y.mean(), axis=1),
        ),
        Mistake(
            "All your rows come from one model. Read each row from its own model.",
            lambda models, X, y: _scaled_path(models[:1] * len(models), X, y),
        ),
        Mistake(
            "All your rows come from one model. Read each row from its own model.",
            lambda models, X, y: _scaled_path(models[-1:] * len(models), X, y),
        ),
        reshaped(_scaled_path),
        Mistake(
            "You join the slopes into one long row. Stack them, a row for each model.",
            lambda *given: _scaled_path(*given).ravel(),
        ),
        Mistake(
            "You convert the slopes back to the columns' own units. Return them as the model "
            "holds them.",
            lambda models, X, y: _scaled_path(models, X, y) / X.std(axis=0),
        ),
        Mistake(
            "Your slopes lose their decimals. Does your result array hold whole numbers?",
            lambda *given: np.trunc(_scaled_path(*given)),
        ),
    ],
)


def draw_path(ax: Axes, lams: ndarray, slopes: ndarray, names: list[str]) -> None:
    for j, name in enumerate(names):
        ax.plot(lams, slopes.T[j], label=name)
    ax.set(xscale="log", xlabel="λ", ylabel="slope")
    ax.legend()


def _drawn_path(
    draw: Callable[..., Any], lams: ndarray, slopes: ndarray, names: list[str]
) -> Drawing:
    """`check` calls your function on new axes, and reads what it drew."""
    from helpers.homework.drawings import drawn_by

    return drawn_by(lambda ax: draw(ax, lams, slopes, names))


def _path_to_draw(rng: Generator, size: int) -> Arguments:
    names = ["temp", "hum", "yr", "season", "holiday"][: 1 + size]
    slopes = rng.permutation(60)[: (2 + size) * len(names)].reshape(-1, len(names)) - 20.0
    return 10.0 ** np.arange(2 + size), slopes, names


def _has_every_line(drawing: Drawing, lams: ndarray, slopes: ndarray, names: list[str]) -> bool:
    return all(labels_of(drawing, lams, column) for column in slopes.T)


def _names_every_line(drawing: Drawing, lams: ndarray, slopes: ndarray, names: list[str]) -> bool:
    return all(name in labels_of(drawing, lams, slopes[:, j]) for j, name in enumerate(names))


DRAW_PATH = Exercise(
    draw_path,
    _path_to_draw,
    probe=_drawn_path,
    lesson="11",
    edges={
        "`lams` is in decreasing order and there is one column": (
            np.array([10.0, 1]),
            np.array([[0.0], [2]]),
            ["temp"],
        )
    },
    rules={
        (
            "Each column of `slopes` is one line, with `lams` on the x axis. Plot columns, "
            "not rows, and leave the values as they are given."
        ): _has_every_line,
        "Each line has its own column's name as its label.": _names_every_line,
        "The x axis has a log scale.": lambda drawing, *_: drawing["xscale"] == "log",
        "The y axis is linear, so that it can show zero.": lambda d, *_: d["yscale"] == "linear",
        "Both axes have a label.": lambda drawing, *_: drawing["xlabel"] and drawing["ylabel"],
        "A legend names the lines.": lambda d, *case: set(case[-1]) <= set(d["legend"]),
    },
    mistakes=[
        Mistake(
            "Your x axis shows the row numbers. Pass `lams` to `ax.plot` first.",
            lambda ax, lams, *given: draw_path(ax, np.arange(len(lams)), *given),
        ),
        Mistake(
            "Your lines do not carry their own names. Give each one its entry of `names`.",
            lambda ax, lams, slopes, names: draw_path(ax, lams, slopes, ["?"] * len(names)),
        ),
        moved(
            X_FOR_Y,
            draw_path,
            lambda lams, slopes, _: {j: (b, lams) for j, b in enumerate(slopes.T)},
        ),
        moved(
            "All your lines show the first column. Does the column's number advance in the loop?",
            draw_path,
            lambda lams, slopes, names: dict.fromkeys(range(len(names)), (lams, slopes[:, 0])),
        ),
        Mistake(
            "You reorder just one of `lams` and `slopes`, so slopes stand at the wrong λ. "
            "Plot both in the order given.",
            lambda ax, lams, *given: draw_path(ax, np.sort(lams), *given),
        ),
        Mistake(
            "You draw the sizes of the slopes. Keep their signs.",
            lambda ax, lams, slopes, names: draw_path(ax, lams, abs(slopes), names),
        ),
        Mistake(
            "You draw the logarithms of `lams`. Draw `lams`, on a logarithmic axis.",
            lambda ax, lams, *given: draw_path(ax, np.log10(lams), *given),
        ),
    ],
)


def held_out_errors(
    models: list[Pipeline], X_train: ndarray, y_train: ndarray, X_cv: ndarray, y_cv: ndarray
) -> ndarray:
    misses = [model.fit(X_train, y_train).predict(X_cv) - y_cv for model in models]
    return np.mean(np.square(misses), axis=1)


def _errors(
    errors: Callable[..., Any],
    lams: list[float],
    X_train: ndarray,
    y_train: ndarray,
    X_cv: ndarray,
    y_cv: ndarray,
) -> ndarray:
    """`check` passes a pipeline of StandardScaler and Ridge for each of `lams`."""
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    models = [make_pipeline(StandardScaler(), Ridge(lam)) for lam in lams]
    return errors(models, X_train, y_train, X_cv, y_cv)


def _two_sets_of_rows(rng: Generator, size: int) -> Arguments:
    lams = (rng.permutation(9)[: 2 + size // 4] + 1.0).tolist()
    return lams, *hand_table(rng, size, 3 * size + 1, size), *hand_table(rng, size, 2 + size, size)


def _validating(
    hint: str,
    fit_on: slice = np.s_[:1],
    scale_on: slice | None = None,
    judge_on: int = 1,
    loss: Loss = mean_square,
) -> Mistake:
    """Make a mistake. Its slices pick from the pair (training rows, validation rows)."""

    def errors(models: list[Pipeline], *rows: ndarray) -> list[float]:
        Xs, ys = rows[::2], rows[1::2]
        like = np.concatenate(Xs[scale_on or fit_on])
        X, y = _standard(np.concatenate(Xs[fit_on]), like), np.concatenate(ys[fit_on])
        fits = [ridge(X, y, model[-1].alpha) for model in models]
        return [loss(b0 + _standard(Xs[judge_on], like) @ b - ys[judge_on]) for b0, b in fits]

    return Mistake(hint, errors)


HELD_OUT_ERRORS = Exercise(
    held_out_errors,
    _two_sets_of_rows,
    probe=_errors,
    lesson="11",
    edges={"there is one model": ([3.0], *_THREE_DAYS[:2], np.array([[2.0], [4]]), np.ones(2))},
    mistakes=[
        _validating(
            "That is a leak: your models are fitted on the validation rows too. "
            "Fit on the training rows alone.",
            fit_on=np.s_[:],
        ),
        _validating(
            "That is a leak: your scaling has seen the validation rows. "
            "Let the pipeline's own scaler learn from the training rows alone.",
            scale_on=np.s_[:],
        ),
        _validating(
            "That is a leak: you fit on the validation rows. Fit on the training rows.",
            fit_on=np.s_[1:],
        ),
        Mistake(
            "That is a leak: you fit the scaler again on the validation rows. "
            "The pipeline's own `predict` scales them with the training rows' means.",
            lambda models, X_train, y_train, X_cv, y_cv: [
                np.mean((y_train.mean() + _standard(X_cv, X_cv) @ slopes - y_cv) ** 2)
                for slopes in _scaled_path(models, X_train, y_train)
            ],
        ),
        Mistake(
            "A model's `score` is R², not the mean squared error.",
            lambda models, X_train, y_train, X_cv, y_cv: [
                model.fit(X_train, y_train).score(X_cv, y_cv) for model in models
            ],
        ),
        _validating("Those are training errors. Predict for the validation rows.", judge_on=0),
        *(_validating(hint, loss=loss) for hint, loss in WRONG_LOSSES.items()),
        *loop_slips(_validating("").function),
        Mistake(
            "You use only each pipeline's last step, so the columns are not scaled. Fit and "
            "predict with the whole pipeline.",
            lambda models, *rows: held_out_errors([model[-1] for model in models], *rows),
        ),
    ],
)


def strongest_good_penalty(lams: ndarray, errors: ndarray, slack: float) -> float:
    return lams[errors <= (1 + slack) * errors.min()].max()


def _validation_curve(rng: Generator, size: int) -> Arguments:
    lams = rng.permutation(10.0 ** np.arange(3 + size))
    errors = rng.permutation(np.r_[8, rng.choice(np.arange(9, 30, 2), 2 + size, replace=False)])
    return lams, errors.astype(float), float(rng.choice([0.25, 0.5, 1]))


def _before_the_first_rise(lams: ndarray, errors: ndarray, slack: float) -> float:
    lams, errors = np.sort(lams), errors[lams.argsort()]
    best = errors.argmin()
    return strongest_good_penalty(lams[best:], np.maximum.accumulate(errors[best:]), slack)


STRONGEST_GOOD_PENALTY = Exercise(
    strongest_good_penalty,
    _validation_curve,
    example=(np.array([1.0, 10, 100, 1000]), np.array([9.0, 8, 9, 20]), 0.25),
    lesson="11",
    edges={
        "an error is exactly at the limit": (np.array([1.0, 10, 100]), np.array([4.0, 6, 9]), 0.5),
        "the slack is 0": (np.array([1.0, 10, 100]), np.array([5.0, 4, 9]), 0.0),
        "two errors tie for the least": (np.array([1.0, 10, 100]), np.array([4.0, 4, 9]), 0.0),
    },
    mistakes=[
        Mistake(
            "That is the λ with the least error. Use the slack to go to a larger λ.",
            lambda lams, errors, slack: lams[errors.argmin()],
        ),
        Mistake(
            "That is the smallest good λ. The largest gives the simplest model.",
            lambda lams, errors, slack: -strongest_good_penalty(-lams, errors, slack),
        ),
        Mistake(
            "You add the slack to the least error. It is a share: multiply by 1 + slack.",
            lambda lams, errors, slack: lams[errors <= errors.min() + slack].max(),
        ),
        Mistake(
            "Your limit is 1 + (slack times the least error). Put brackets round 1 + slack.",
            lambda lams, errors, slack: lams[errors <= 1 + slack * errors.min()].max(),
        ),
        Mistake(
            "You take the last good λ in the list. The list is in any order: take the largest.",
            lambda lams, errors, slack: lams[errors <= (1 + slack) * errors.min()][-1],
        ),
        Mistake(
            "You take the first good λ in the list. The list is in any order: take the largest.",
            lambda lams, errors, slack: lams[errors <= (1 + slack) * errors.min()][0],
        ),
        Mistake(
            "An error may be exactly at the limit: you have < where <= belongs.",
            lambda lams, errors, slack: lams[errors < (1 + slack) * errors.min()].max(),
        ),
        *(
            Mistake(
                "An error may be exactly at the limit: you have < where <= belongs.",
                lambda lams, errors, slack, none=none: max(
                    lams[errors < (1 + slack) * errors.min()], default=none
                ),
            )
            for none in (0, None)
        ),
        Mistake(
            "That is the good λ with the largest error. Take the largest good λ.",
            lambda lams, errors, slack: lams[
                errors == strongest_good_penalty(errors, errors, slack)
            ][0],
        ),
        Mistake(
            "That is the error of the λ that you chose. Return the λ.",
            lambda lams, errors, slack: errors[lams == strongest_good_penalty(lams, errors, slack)][
                0
            ],
        ),
        Mistake(
            POSITION, lambda lams, *given: np.argmax(lams == strongest_good_penalty(lams, *given))
        ),
        Mistake(
            "You find a position among the good λs, and then use it in the array of all of them.",
            lambda lams, errors, slack: lams[lams[errors <= (1 + slack) * errors.min()].argmax()],
        ),
        Mistake(
            "Every λ is good in yours. Does your limit start from the least error?",
            lambda lams, errors, slack: lams.max(),
        ),
        Mistake(
            "You stop at the first λ that is not good. The error can fall again at a larger "
            "λ, so look at all of them.",
            _before_the_first_rise,
        ),
        Mistake(
            "You sort `lams` but not `errors`, so the pairs no longer belong together.",
            lambda lams, *given: strongest_good_penalty(np.sort(lams), *given),
        ),
    ],
)

EXERCISES = [
    THREE_SIZES,
    MOVE_TOWARDS_ZERO,
    RIDGE_BY_HAND,
    PENALISED_PIPELINE,
    PATH_OF_SLOPES,
    DRAW_PATH,
    HELD_OUT_ERRORS,
    STRONGEST_GOOD_PENALTY,
]
