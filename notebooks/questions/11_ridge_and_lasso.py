"""Lesson 11: Ridge and Lasso."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.random import Generator

from helpers.plots.style import MODEL, MUTED, OTHERS, TRUTH
from helpers.quiz import Choice, Draw, Number, need

COLUMNS = ["x₁", "x₂", "x₃", "x₄", "x₅", "x₆"]


def soft_threshold(z: np.ndarray, cut: float | np.ndarray) -> np.ndarray:
    return z - np.minimum(np.maximum(z, -cut), cut)  # np.clip is slow on so few values


def lasso(gram: np.ndarray, pull: np.ndarray, lam: float | np.ndarray, sweeps: int) -> np.ndarray:
    """Run coordinate descent on many problems at once, given their XᵀX and Xᵀy."""
    beta = np.zeros(np.broadcast_shapes(pull.shape, np.expand_dims(lam, -1).shape))
    for _ in range(sweeps):
        before = beta.copy()
        for j in range(pull.shape[-1]):
            beta[..., j] = 0
            rest = pull[..., j] - (gram[..., j] * beta).sum(axis=-1)
            beta[..., j] = soft_threshold(rest, lam / 2) / gram[..., j, j]
        if np.array_equal(beta, before):
            break
    return beta


def which_fit_the_penalty_prefers(rng: Generator) -> Draw:
    """Ridge, Lasso and least squares would each take a different row."""
    betas, rss = rng.integers(-4, 5, size=(4, 3)), rng.choice(np.arange(10, 40), 4, replace=False)
    lam, is_lasso = int(rng.integers(2, 4)), rng.random() < 0.5
    absolute, squared = np.abs(betas).sum(axis=1), (betas**2).sum(axis=1)
    sizes, other_sizes = (absolute, squared) if is_lasso else (squared, absolute)
    totals = rss + lam * sizes
    best, rival = totals.argmin(), (rss + lam * other_sizes).argmin()
    need(len({best, rival, rss.argmin()}) == 3 and np.sum(totals == totals[best]) == 1)
    need(sizes.min() > 0 and (best != sizes.argmin() or rng.random() < 0.3))
    if is_lasso:
        ask = f"Which has the lowest value of Lasso's objective, at λ = {lam}?"
        rule = "Lasso adds λ times the sum of the absolute values."
    else:
        ask = f"Which has the lowest value of Ridge's objective, at λ = {lam}?"
        rule = "Ridge adds λ times the sum of the squares."
    names = [f"Fit {number}" for number in range(1, 5)]
    sums = [f"{a} + {lam} × {b} = {c}" for a, b, c in zip(rss, sizes, totals, strict=True)]
    table = pd.DataFrame(betas, names, ["β₁", "β₂", "β₃"]).assign(RSS=rss)
    listed, winner = "; ".join(sums), names[best]
    return Draw(
        story="Four sets of coefficients were tried on the same training rows.",
        table=table.map(lambda value: str(value).replace("-", "−")),
        ask=ask,
        answer=[
            Choice(name, name == winner, f"{rule} Here that gives {total}, and another is lower.")
            for name, total in zip(names, sums, strict=True)
        ],
        keep_order=True,
        worked=f"{rule} The four objectives are {listed}. {winner} has the lowest.",
        section="Three penalties for coefficients",
    )


def read_lambda_from_the_rule(rng: Generator) -> Draw:
    """Recognise the method by its shape, and then invert its rule."""
    method, z = rng.integers(3), np.linspace(-6, 6, 601)
    if method == 0:
        end = int(rng.choice([1, 2, 4]))
        lam = 6 / end - 1
        beta = z / (1 + lam)
        slips = [
            (end / 6, "This is the slope of the line, which is 1/(1 + λ)."),
            (6 / end, "This is 1 + λ, the number that Ridge divides by."),
        ]
        worked = (
            "A straight line through zero is Ridge, which divides z by 1 + λ. "
            f"It takes z = 6 to {end}, so λ = 6/{end} − 1 = {lam:g}."
        )
    elif method == 1:
        cut = int(rng.integers(3, 6))
        lam, beta = 2 * cut, soft_threshold(z, cut)
        slips = [
            (cut, "This is how far Lasso moves z, which is λ/2."),
            (cut**2, "This is the rule of best subset, whose line would jump."),
        ]
        worked = (
            "A flat part with no jump is Lasso, which moves z towards zero by λ/2. "
            f"The flat part ends at {cut}, so λ = {lam}."
        )
    else:
        cut = int(rng.integers(3, 6))
        lam, beta = cut**2, np.where(z**2 > cut**2, z, 0)
        beta[np.abs(np.diff(beta, prepend=beta[0])) > 1] = np.nan
        slips = [
            (cut, "This is where the line jumps, which is at the square root of λ."),
            (2 * cut, "This is the rule of Lasso, whose line would not jump."),
        ]
        worked = (
            "A jump to full size is best subset, which keeps z when z² is above λ. "
            f"The jump is at {cut}, so λ = {lam}."
        )

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(z, z, ":", color=MUTED, label="no penalty")
        ax.plot(z, beta, color=MODEL, label="with the penalty")
        ax.set(xlim=(-6, 6), ylim=(-6, 6), xticks=range(-6, 7), yticks=range(-6, 7, 2))
        ax.set(xlabel="least-squares coefficient z", ylabel="fitted β")
        ax.set_yticks(range(-5, 6, 2), minor=True)
        ax.grid(which="both", color=MUTED, alpha=0.4)
        figure.legend(loc="outside upper center", ncols=2)

    return Draw(
        story="For one column of length 1, a method minimises (β − z)² + λ · penalty(β). "
        "It is Ridge, Lasso or best subset.",
        figure=figure,
        ask="What is λ?",
        answer=Number(lam, 0.05, slips),
        worked=worked,
        section="One coefficient, by hand",
    )


def check_a_lasso_solver(rng: Generator) -> Draw:
    """At most one of the three steps of coordinate descent is wrong."""
    flaw = rng.integers(4)
    residual = "y - X @ beta" if flaw == 0 else "y - X @ beta + x * beta[j]"
    cut = "lam" if flaw == 1 else "lam / 2"
    update = rng.choice(["s", "s / (x @ x + lam)"]) if flaw == 2 else "s / (x @ x)"
    reasons = [
        "Line 3 also subtracts column j's own prediction. It must subtract only the others'.",
        "Line 4 cuts by λ. The slope of the RSS has a factor 2, so the cut must be λ/2.",
        "Line 5 must divide by the column's squared length, `x @ x`, and by nothing else.",
        "No line is wrong: take away the other columns' predictions, soft-threshold by λ/2, "
        "and divide by the column's squared length.",
    ]
    return Draw(
        story="This coordinate descent should minimise RSS + λ · (the sum of all |βⱼ|). "
        "The columns have different lengths, and `beta` starts at zero. "
        "`soft_threshold(z, c)` moves z towards zero by c, and stops at zero.",
        code="for sweep in range(1000):\n"
        "    for j, x in enumerate(columns_of(X)):\n"
        f"        r = {residual}\n"
        f"        s = soft_threshold(x @ r, {cut})\n"
        f"        beta[j] = {update}",
        ask="Which line, if any, is wrong?",
        answer=[
            Choice("Line 3", flaw == 0, "It rightly leaves what the other columns do not explain."),
            Choice("Line 4", flaw == 1, "For this objective the cut is indeed λ/2."),
            Choice("Line 5", flaw == 2, "It rightly divides by the column's squared length."),
            Choice("No line", flaw == 3, reasons[flaw]),
        ],
        keep_order=True,
        worked=reasons[flaw],
        section="Many coefficients",
    )


def which_method_made_the_cloud(rng: Generator) -> Draw:
    """Two things tell the four methods apart: shrinkage and exact zeros."""
    shrinks, selects = (bool(each) for each in rng.integers(2, size=2))
    truth = np.array([rng.uniform(2.2, 2.8), 0])
    z = truth + rng.normal(0, 0.4, size=(120, 2))
    if selects:
        estimates = soft_threshold(z, 0.55) if shrinks else np.where(np.abs(z) > 0.55, z, 0)
    else:
        estimates = z / 1.3 if shrinks else z
    mean, true = estimates[:, 0].mean(), truth[0]
    need(true - mean > 0.45 if shrinks else abs(true - mean) < 0.04)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(*estimates.T, "o", color=MODEL, ms=3.5, alpha=0.6, label="one fit")
        ax.axvline(true, color=TRUTH, linestyle="--", linewidth=1.2, label="true β₁")
        ax.set(xlim=(0, 4.5), ylim=(-1.5, 1.5), yticks=[-1, 0, 1])
        ax.set(xlabel="fitted β₁", ylabel="fitted β₂")
        figure.legend(loc="outside upper center", ncols=2)

    zeros = np.sum(estimates[:, 1] == 0)
    on_zeros = f"β₂ is exactly zero in {zeros} of the 120 fits."
    on_mean = f"The mean fitted β₁ is {mean:.2f}, and the truth is {true:.2f}."
    methods = [
        ("Least squares", False, False, "Least squares neither shrinks nor gives exact zeros."),
        ("Ridge", True, False, "Ridge shrinks, and gives no exact zeros."),
        ("Lasso", True, True, "Lasso gives exact zeros, and shrinks what it keeps."),
        ("Best subset", False, True, "Best subset gives exact zeros, and does not shrink."),
    ]
    [rule] = [rule for _, *marks, rule in methods if marks == [shrinks, selects]]
    return Draw(
        story="One method was fitted to 120 samples from the same truth. "
        "The two columns are unrelated, and the true β₂ is zero.",
        figure=figure,
        ask="Which method was it?",
        answer=[
            Choice(name, its == rule, f"{its} {on_mean if gives == selects else on_zeros}")
            for name, _, gives, its in methods
        ],
        worked=f"{on_zeros} {on_mean} {rule}",
        section="How often is it exactly zero?",
    )


def alone_or_with_the_others(rng: Generator) -> Draw:
    """The first column to enter is not the one that ends largest."""
    X = rng.normal(size=(500, 7, 4))  # many tables, of which the first clear one is used
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    grams, final = X.mT @ X, rng.permutation([4, 3, 2, 1]) * rng.choice([-1, 1], size=4)
    pulls, largest = grams @ final, np.abs(final).argmax()
    early_fits = lasso(grams, pulls, 2 * np.abs(pulls).max(axis=1) / 1.6, sweeps=10)
    is_clear = (np.count_nonzero(early_fits, axis=1) == 1) & (early_fits[:, largest] == 0)
    is_clear &= np.linalg.eigvalsh(grams)[:, 0] > 0.12
    need(is_clear.any())
    gram, pull = grams[is_clear][0], pulls[is_clear][0]
    first, lam_max = np.abs(pull).argmax(), 2 * np.abs(pull).max()

    def figure(figure: Figure) -> None:
        lams = np.geomspace(1000, 3, 90)
        path = lasso(gram, pull, lams * lam_max / 600, sweeps=80)
        ax = figure.subplots()
        for j, (dashes, marker) in enumerate(zip(["-", "--", "-.", ":"], "os^D", strict=True)):
            style = dashes + marker
            ax.plot(lams, path[:, j], style, color=OTHERS[j], markevery=(15, 12), label=COLUMNS[j])
        ax.set(xscale="log", xlim=(1000, 3), ylim=(-4.5, 4.5), yticks=[-4, -2, 0, 2, 4])
        ax.set_xticks([1000, 100, 10], ["1000", "100", "10"])
        ax.set(xlabel="λ (the penalty weakens to the right)", ylabel="coefficient")
        figure.legend(loc="outside upper center", ncols=4)

    early, big = COLUMNS[first], COLUMNS[largest]
    if rng.random() < 0.5:
        ask = "You may use only one column, in a least-squares fit. Which gives the lowest RSS?"
        right, trap = first, largest
        why_trap = "It ends largest, but that shows what it adds when the others are in the model."
        why_other = "Another column enters before it, and so is more strongly correlated with y."
        worked = (
            "The first column to enter has the largest |xᵀy|, so alone it fits best. "
            f"That is {early}, although {big} ends with a larger coefficient."
        )
    else:
        ask = (
            "Least squares is fitted to all four. One column then rises by 1, and the others "
            "stay fixed. For which column does the prediction move furthest, up or down?"
        )
        right, trap = largest, first
        why_trap = "It enters first, but that shows only that it fits best alone."
        why_other = "At the right end, another coefficient is further from zero."
        worked = (
            "The path ends near least squares, on the right. "
            f"There {big} is furthest from zero, although {early} entered first."
        )
    return Draw(
        story="This is Lasso's path for four standardised columns, which are correlated.",
        figure=figure,
        ask=ask,
        answer=[
            Choice(COLUMNS[j], j == right, why_trap if j == trap else why_other) for j in range(4)
        ],
        keep_order=True,
        worked=worked,
        section="Paths",
    )


def a_change_of_units(rng: Generator) -> Draw:
    """Units matter only to a penalty on columns that are not standardised."""
    effect = rng.integers(3)
    grows = effect == 0 or (effect == 2 and rng.random() < 0.5)
    large, small = [
        ("kilograms", "grams"),
        ("kilometres", "metres"),
        ("litres", "millilitres"),
    ][rng.integers(3)]
    old, new = (large, small) if grows else (small, large)
    method = rng.choice(["Ridge", "Lasso"])
    setup = f"A pipeline centres the columns and then fits {method}, with a fixed λ."
    if effect == 0:
        worked = (
            "The column's numbers become 1,000 times larger, so the same fit needs a coefficient "
            "1,000 times smaller. That costs almost no penalty, so the column is shrunk less."
        )
    elif effect == 1:
        worked = (
            "The column's numbers become 1,000 times smaller, so the same fit needs a coefficient "
            "1,000 times larger. That costs far more penalty, so the column is shrunk more."
        )
    elif rng.random() < 0.6:
        setup = f"A pipeline standardises the columns and then fits {method}, with a fixed λ."
        worked = "Standardising gives the same numbers in any units, so the predictions stay."
    else:
        setup = "A pipeline centres the columns and then fits least squares."
        worked = "With no penalty, the coefficient makes up for the units, so the predictions stay."
    if effect == 2:
        wrong = ["Units matter only if a penalty acts on columns that are not standardised."] * 2
    else:
        wrong = [
            "Smaller numbers need a larger coefficient, which is penalised more.",
            "Larger numbers need a smaller coefficient, which is penalised less.",
        ]
    return Draw(
        story=f"{setup} One useful column, whose coefficient is not zero, is in {old}. "
        f"You convert it to {new} in every row, and fit the pipeline again.",
        ask="What happens to the size of that column's contribution, coefficient × value?",
        answer=[
            Choice("It grows.", effect == 0, wrong[0]),
            Choice("It shrinks.", effect == 1, wrong[1]),
            Choice("It stays the same.", effect == 2, "Centring does not remove the units."),
        ],
        worked=worked,
        section="Scale first",
    )


def check_the_tuning(rng: Generator) -> Draw:
    """The scaling, the rows that judge, and the scaling of those rows may each be wrong."""
    flaw = rng.integers(4)
    fitted, judged = "X" if flaw == 0 else "Z", "X" if flaw in (0, 1) else "Z"
    rows = "train" if flaw == 2 else "cv"
    reasons = [
        "`Z` is never used. Lasso sees the raw columns, and penalises least those with large "
        "numbers.",
        "The model is fitted to `Z` but predicts from `X`, so its coefficients meet wrong units.",
        "λ is judged on the rows that were fitted. Their error only rises with λ, so the smallest "
        "λ wins.",
        "Nothing is wrong. The training rows set the scale, both parts use it, and the validation "
        "rows choose λ.",
    ]
    return Draw(
        story="The columns of `X` have very different units. `train` and `cv` are separate rows. "
        "The code should choose Lasso's λ from the list `lams`.",
        code="Z = (X - column_means(X[train])) / column_sds(X[train])\n"
        "errors = {}\n"
        "for lam in lams:\n"
        f"    model = fit_lasso({fitted}[train], y[train], lam)\n"
        f"    guess = model.predict({judged}[{rows}])\n"
        f"    errors[lam] = mean((guess - y[{rows}]) ** 2)\n"
        "best = min(lams, key=errors.get)",
        ask="What, if anything, goes wrong?",
        answer=[
            Choice(
                "The units decide which columns are penalised most.",
                flaw == 0,
                "Lasso is fitted to `Z`, whose columns are standardised.",
            ),
            Choice(
                "The model is fitted on one scale and used on another.",
                flaw == 1,
                "The same table is used to fit and to predict.",
            ),
            Choice(
                "The weakest penalty wins, whatever the data.",
                flaw == 2,
                "The errors come from the validation rows, where a weak penalty can lose.",
            ),
            Choice("Nothing: this is a sound way to choose λ.", flaw == 3, reasons[flaw]),
        ],
        worked=reasons[flaw],
        section="Choosing λ",
    )


def the_shortest_good_list(rng: Generator) -> Draw:
    """For the one-standard-error rule, simpler means a larger λ."""
    X = rng.normal(size=(5, 16, 8))
    y = X[..., :3] @ rng.uniform(2, 6, size=3) + rng.normal(0, 6, size=(5, 16))
    grams, pulls = X.mT @ X, np.einsum("fij,fi->fj", X, y)
    lams = rng.integers(10, 26) * 2 ** np.arange(6)
    betas = lasso(grams.sum(axis=0) - grams, pulls.sum(axis=0) - pulls, lams[:, None], sweeps=8)
    folds = np.mean((np.einsum("fij,lfj->lfi", X, betas) - y) ** 2, axis=2)
    means, spreads = folds.mean(axis=1).round(1), (folds.std(axis=1, ddof=1) / np.sqrt(5)).round(1)
    best = means.argmin()
    limit = means[best] + spreads[best]
    within = np.flatnonzero(means <= limit)
    need(within[0] < best < within[-1] < 5 and np.abs(means - limit).min() > 0.25)
    need(np.sum(means == means[best]) == 1)
    table = pd.DataFrame({"λ": lams, "validation error": means, "standard error": spreads})
    least, spread, chosen = means[best], spreads[best], lams[within[-1]]
    return Draw(
        story="Lasso was cross-validated at six values of λ. You want as few columns as the "
        "one-standard-error rule allows.",
        table=table.astype(str).iloc[:: rng.choice([-1, 1])].reset_index(drop=True),
        ask="Which λ do you take?",
        answer=Number(
            chosen,
            0,
            [
                (lams[best], "This has the least error, but a simpler model is close enough."),
                (lams[within[0]], "A smaller λ is a weaker penalty, so the model is less simple."),
                (2 * chosen, "Its error is more than one standard error above the least."),
            ],
        ),
        worked=f"The least error is {least:.1f}, so the limit is {least:.1f} + {spread:.1f} = "
        f"{limit:.1f}. A larger λ gives a simpler model. The largest within the limit is {chosen}.",
        section="Choosing λ",
    )


def what_the_spread_says(rng: Generator) -> Draw:
    """Tell near-copies from unrelated columns by how Lasso's estimates vary."""
    case = rng.integers(4)
    size = rng.uniform(0.9, 1.3)
    truth = size * rng.permutation(np.array([[1, 1], [1, 1], [1.5, 0], [0, 0]])[case])
    correlation = 0.98 if case == 0 else 0
    X = rng.normal(size=(100, 30, 2)) @ [[1, correlation], [0, np.sqrt(1 - correlation**2)]]
    y = X @ truth + rng.normal(0, 1.3, size=(100, 30))

    def figure(figure: Figure) -> None:
        estimates = lasso(X.mT @ X, np.einsum("sij,si->sj", X, y), 8, sweeps=300)
        ax = figure.subplots()
        ax.plot(*estimates.T, "o", color=MODEL, ms=3.5, alpha=0.6)
        ax.set(xlim=(-1, 3.2), ylim=(-1, 3.2), xticks=range(4), yticks=range(4))
        ax.set(xlabel="fitted β₁", ylabel="fitted β₂")

    cases = [
        (
            "They are near-copies, and they predict y.",
            "Useful near-copies give a long falling line: the sum is steady, and its parts vary.",
        ),
        (
            "They are unrelated, and both predict y.",
            "Two useful, unrelated columns give a compact cloud, with neither coefficient near 0.",
        ),
        (
            "They are unrelated, and only one predicts y.",
            "With one useful column, its coefficient is always large, and the other stays near 0.",
        ),
        ("Neither of them predicts y.", "With two useless columns, both coefficients stay near 0."),
    ]
    seen = cases[case][1]
    return Draw(
        story="Lasso was fitted to 100 samples from the same truth, always with the same λ. "
        "Each point is one fit.",
        figure=figure,
        ask="What does the picture suggest about the two columns?",
        answer=[
            Choice(text, sign == seen, f"{sign} The picture does not show that.")
            for text, sign in cases
        ],
        worked=f"{seen} That is what the picture shows.",
        section="Correlated columns",
    )


def when_a_kept_column_is_lost(rng: Generator) -> Draw:
    """A zero means not needed beside the others. It does not mean useless."""
    sources = rng.normal(size=(200, 2))
    y = sources @ rng.uniform(0.8, 1.3, size=2) + rng.normal(0, 0.6, size=200)
    loadings = np.array([[2.5, 0], [0, 2.5], [0.5, 0.5], [0, 0]]) * rng.choice([-1, 1], size=(4, 1))
    order = rng.permutation(4)
    spare = sources @ loadings[order].T + rng.normal(size=(200, 4))
    correlations = np.corrcoef(np.column_stack([sources, spare, y]).T)
    gram, pull, lost = correlations[:6, :6], correlations[:6, 6], rng.integers(2)
    need(not lasso(gram, pull, 0.3, sweeps=30)[2:].any())
    left = np.delete(np.arange(6), lost)
    after = np.abs(lasso(gram[np.ix_(left, left)], pull[left], 0.3, sweeps=30)[1:])
    right = after.argmax()
    need(order[right] == lost and after[right] > 3 * np.sort(after)[-2])
    # The strongest correlation with y must not be a safe guess.
    need(np.abs(pull[2:]).argmax() != right or rng.random() < 0.3)
    gone, stays, heir, link = COLUMNS[lost], COLUMNS[1 - lost], COLUMNS[2 + right], gram[lost]
    strength = abs(link[2 + right])
    why = {
        1 - lost: f"It is a near-copy of {stays}, which is still there, so it adds little.",
        2: f"It holds only a little of what {gone} held. Another column holds nearly all.",
        3: "It is hardly correlated with y or with the lost column.",
    }
    table = pd.DataFrame(
        correlations[2:6][:, [6, 0, 1]], COLUMNS[2:], ["with y", "with x₁", "with x₂"]
    )
    return Draw(
        story="Of six standardised sensor readings, Lasso keeps x₁ and x₂. The table shows "
        f"correlations of the four that it drops. Then the sensor for {gone} breaks, and Lasso is "
        "fitted again without it.",
        table=table.map(lambda value: f"{value:z.2f}".replace("-", "−")),
        ask="Which of the four will now get the coefficient furthest from zero?",
        answer=[Choice(COLUMNS[2 + j], j == right, why.get(order[j], "")) for j in range(4)],
        keep_order=True,
        worked=f"{heir} was dropped because {gone} already gave its information: their "
        f"correlation has size {strength:.2f}, and its sign does not matter. "
        f"Without {gone}, {heir} takes its place.",
        section="Correlated columns",
    )


QUESTIONS = [
    which_fit_the_penalty_prefers,
    read_lambda_from_the_rule,
    check_a_lasso_solver,
    which_method_made_the_cloud,
    alone_or_with_the_others,
    a_change_of_units,
    check_the_tuning,
    the_shortest_good_list,
    what_the_spread_says,
    when_a_kept_column_is_lost,
]
