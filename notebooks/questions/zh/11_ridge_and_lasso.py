# `course translate` makes this from ../11_ridge_and_lasso.py and its .po file.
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
        ask = f"当 λ = {lam} 时，哪一组系数使 Lasso 的目标函数值最小？"
        rule = "Lasso 的惩罚项是 λ 乘以系数的绝对值之和。"
    else:
        ask = f"当 λ = {lam} 时，哪一组系数使岭回归的目标函数值最小？"
        rule = "岭回归的惩罚项是 λ 乘以系数的平方和。"
    names = [f"第 {number} 组" for number in range(1, 5)]
    sums = [f"{a} + {lam} × {b} = {c}" for a, b, c in zip(rss, sizes, totals, strict=True)]
    table = pd.DataFrame(betas, names, ["β₁", "β₂", "β₃"]).assign(RSS=rss)
    listed, winner = "; ".join(sums), names[best]
    return Draw(
        story="在同一个训练集上试了四组系数。",
        table=table.map(lambda value: str(value).replace("-", "−")),
        ask=ask,
        answer=[
            Choice(name, name == winner, f"{rule}这一组的目标函数值是 {total}，还有比它更小的。")
            for name, total in zip(names, sums, strict=True)
        ],
        keep_order=True,
        worked=f"{rule}四个目标函数值依次是 {listed}。{winner}最小。",
        section="对系数的三种惩罚",
    )


def read_lambda_from_the_rule(rng: Generator) -> Draw:
    """Recognise the method by its shape, and then invert its rule."""
    method, z = rng.integers(3), np.linspace(-6, 6, 601)
    if method == 0:
        end = int(rng.choice([1, 2, 4]))
        lam = 6 / end - 1
        beta = z / (1 + lam)
        slips = [
            (end / 6, "这是直线的斜率，即 1/(1 + λ)。"),
            (6 / end, "这是 1 + λ，即岭回归所用的除数。"),
        ]
        worked = (
            f"过原点的直线对应岭回归，它把 z 除以 1 + λ。z = 6 变成了 {end}，所以 λ = 6/{end} − 1 = {lam:g}。"
        )
    elif method == 1:
        cut = int(rng.integers(3, 6))
        lam, beta = 2 * cut, soft_threshold(z, cut)
        slips = [
            (cut, "这是 Lasso 把 z 移动的距离，即 λ/2。"),
            (cut**2, "这是最优子集的规则，而最优子集的图线会有跳变。"),
        ]
        worked = (
            f"有一段水平线而没有跳变，这是 Lasso，它把 z 朝零移动 λ/2。水平段到 {cut} 为止，所以 λ = {lam}。"
        )
    else:
        cut = int(rng.integers(3, 6))
        lam, beta = cut**2, np.where(z**2 > cut**2, z, 0)
        beta[np.abs(np.diff(beta, prepend=beta[0])) > 1] = np.nan
        slips = [
            (cut, "这是图线跳变的位置，即 λ 的平方根。"),
            (2 * cut, "这是 Lasso 的规则，而 Lasso 的图线没有跳变。"),
        ]
        worked = (
            f"从零直接跳到原值，这是最优子集，它在 z² 大于 λ 时保留 z。跳变发生在 {cut} 处，所以 λ = {lam}。"
        )

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(z, z, ":", color=MUTED, label="不加惩罚")
        ax.plot(z, beta, color=MODEL, label="加惩罚")
        ax.set(xlim=(-6, 6), ylim=(-6, 6), xticks=range(-6, 7), yticks=range(-6, 7, 2))
        ax.set(xlabel="最小二乘系数 z", ylabel="β 的估计值")
        ax.set_yticks(range(-5, 6, 2), minor=True)
        ax.grid(which="both", color=MUTED, alpha=0.4)
        figure.legend(loc="outside upper center", ncols=2)

    return Draw(
        story="只有一列，其长度为 1。某种方法最小化 (β − z)² + λ · P(β)，其中 P 是惩罚函数。该方法是岭回归、Lasso 和最优子集三者之一。",
        figure=figure,
        ask="λ 是多少？",
        answer=Number(lam, 0.05, slips),
        worked=worked,
        section="手算一个系数",
    )


def check_a_lasso_solver(rng: Generator) -> Draw:
    """At most one of the three steps of coordinate descent is wrong."""
    flaw = rng.integers(4)
    residual = "y - X @ beta" if flaw == 0 else "y - X @ beta + x * beta[j]"
    cut = "lam" if flaw == 1 else "lam / 2"
    update = rng.choice(["s", "s / (x @ x + lam)"]) if flaw == 2 else "s / (x @ x)"
    reasons = [
        "第 3 行把第 j 列自己的预测值也减掉了。应当只减去其他各列的预测值。",
        "第 4 行的削减量是 λ。RSS 的导数中有因子 2，所以削减量应当是 λ/2。",
        "第 5 行的除数应当恰好是该列长度的平方，即 `x @ x`。",
        "各行都没有错：先减去其他各列的预测值，再按 λ/2 做软阈值，最后除以该列长度的平方。",
    ]
    return Draw(
        story="这段坐标下降代码应当最小化 RSS + λ ·（所有 |βⱼ| 之和）。各列长度不同，`beta` 的初值为零。`soft_threshold(z, c)` 把 z 朝零移动 c，到零为止。",
        code="for sweep in range(1000):\n"
        "    for j, x in enumerate(columns_of(X)):\n"
        f"        r = {residual}\n"
        f"        s = soft_threshold(x @ r, {cut})\n"
        f"        beta[j] = {update}",
        ask="哪一行有错，还是都没有错？",
        answer=[
            Choice("第 3 行", flaw == 0, "这一行没有错，它留下的正是其他各列未能解释的部分。"),
            Choice("第 4 行", flaw == 1, "对这个目标函数，削减量确实是 λ/2。"),
            Choice("第 5 行", flaw == 2, "这一行没有错，除数正是该列长度的平方。"),
            Choice("都没有错", flaw == 3, reasons[flaw]),
        ],
        keep_order=True,
        worked=reasons[flaw],
        section="多个系数",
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
        ax.plot(*estimates.T, "o", color=MODEL, ms=3.5, alpha=0.6, label="一次拟合")
        ax.axvline(true, color=TRUTH, linestyle="--", linewidth=1.2, label="β₁ 的真值")
        ax.set(xlim=(0, 4.5), ylim=(-1.5, 1.5), yticks=[-1, 0, 1])
        ax.set(xlabel="β₁ 的估计值", ylabel="β₂ 的估计值")
        figure.legend(loc="outside upper center", ncols=2)

    zeros = np.sum(estimates[:, 1] == 0)
    on_zeros = f"在 120 次拟合中，β₂ 有 {zeros} 次恰好为零。"
    on_mean = f"β₁ 的估计值平均为 {mean:.2f}，真值为 {true:.2f}。"
    methods = [
        ("最小二乘", False, False, "最小二乘既不收缩系数，也不会使系数恰好为零。"),
        ("岭回归", True, False, "岭回归会收缩系数，但不会使系数恰好为零。"),
        ("Lasso", True, True, "Lasso 会使系数恰好为零，也会收缩保留下来的系数。"),
        ("最优子集", False, True, "最优子集会使系数恰好为零，但不收缩保留下来的系数。"),
    ]
    [rule] = [rule for _, *marks, rule in methods if marks == [shrinks, selects]]
    return Draw(
        story="从同一个真实模型中抽取 120 批样本，用同一种方法分别拟合。两列互不相关，β₂ 的真值为零。",
        figure=figure,
        ask="用的是哪种方法？",
        answer=[
            Choice(name, its == rule, f"{its} {on_mean if gives == selects else on_zeros}")
            for name, _, gives, its in methods
        ],
        worked=f"{on_zeros} {on_mean} {rule}",
        section="恰好为零的机会有多大？",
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
        ax.set(xlabel="λ（越往右惩罚越弱）", ylabel="系数")
        figure.legend(loc="outside upper center", ncols=4)

    early, big = COLUMNS[first], COLUMNS[largest]
    if rng.random() < 0.5:
        ask = "如果只能用一列做最小二乘拟合，用哪一列 RSS 最小？"
        right, trap = first, largest
        why_trap = "它最终的系数绝对值最大，但这反映的是其他列都在模型中时它的作用。"
        why_other = "另一列比它先进入模型，所以那一列与 y 的相关性更强。"
        worked = (
            f"最先进入的列 |xᵀy| 最大，所以单独使用时拟合得最好。这一列是 {early}，尽管最终 {big} 的系数绝对值更大。"
        )
    else:
        ask = (
            "用全部四列做最小二乘拟合。然后让某一列增加 1，其他列不变。哪一列使预测值变动最大（不论增减）？"
        )
        right, trap = largest, first
        why_trap = "它最先进入，但这只说明单独使用时它拟合得最好。"
        why_other = "在最右端，另一个系数离零更远。"
        worked = (
            f"路径的右端接近最小二乘解。在那里 {big} 离零最远，尽管最先进入的是 {early}。"
        )
    return Draw(
        story="图中是 Lasso 的系数路径。四列都已标准化，且彼此相关。",
        figure=figure,
        ask=ask,
        answer=[
            Choice(COLUMNS[j], j == right, why_trap if j == trap else why_other) for j in range(4)
        ],
        keep_order=True,
        worked=worked,
        section="系数路径",
    )


def a_change_of_units(rng: Generator) -> Draw:
    """Units matter only to a penalty on columns that are not standardised."""
    effect = rng.integers(3)
    grows = effect == 0 or (effect == 2 and rng.random() < 0.5)
    large, small = [
        ("千克", "克"),
        ("千米", "米"),
        ("升", "毫升"),
    ][rng.integers(3)]
    old, new = (large, small) if grows else (small, large)
    method = rng.choice(["岭回归", "Lasso"])
    setup = f"一条流水线先把各列中心化，再用固定的 λ 拟合模型（{method}）。"
    if effect == 0:
        worked = (
            "这一列的数值变为原来的 1,000 倍，要得到同样的拟合结果，系数只需是原系数除以 1,000。这样的系数几乎不受惩罚，所以这一列收缩得更少。"
        )
    elif effect == 1:
        worked = (
            "这一列的数值都除以了 1,000，要得到同样的拟合结果，系数需要是原来的 1,000 倍。这样的系数受到的惩罚大得多，所以这一列收缩得更多。"
        )
    elif rng.random() < 0.6:
        setup = f"一条流水线先把各列标准化，再用固定的 λ 拟合模型（{method}）。"
        worked = "无论用什么单位，标准化后的数值都一样，所以预测值不变。"
    else:
        setup = "一条流水线先把各列中心化，再做最小二乘拟合。"
        worked = "没有惩罚时，系数的变化正好抵消单位的变化，所以预测值不变。"
    if effect == 2:
        wrong = ["只有对未标准化的列施加惩罚时，单位才有影响。"] * 2
    else:
        wrong = [
            "数值变小，就需要更大的系数，受到的惩罚也更重。",
            "数值变大，只需要更小的系数，受到的惩罚也更轻。",
        ]
    return Draw(
        story=f"{setup}有一列是有用的，其系数不为零，单位是{old}。你把所有样本的这一列都换算成{new}，再重新拟合这条流水线。",
        ask="这一列的贡献（系数 × 取值）的绝对值会怎样变化？",
        answer=[
            Choice("变大。", effect == 0, wrong[0]),
            Choice("变小。", effect == 1, wrong[1]),
            Choice("不变。", effect == 2, "中心化并不能消除单位的影响。"),
        ],
        worked=worked,
        section="先统一尺度",
    )


def check_the_tuning(rng: Generator) -> Draw:
    """The scaling, the rows that judge, and the scaling of those rows may each be wrong."""
    flaw = rng.integers(4)
    fitted, judged = "X" if flaw == 0 else "Z", "X" if flaw in (0, 1) else "Z"
    rows = "train" if flaw == 2 else "cv"
    reasons = [
        "`Z` 根本没有用到。Lasso 拟合的是原始的列，数值大的列受到的惩罚最轻。",
        "模型在 `Z` 上拟合，却用 `X` 来预测，系数与数据的单位对不上。",
        "评价 λ 用的是参与拟合的样本。它们的误差只会随 λ 增大而上升，所以最小的 λ 胜出。",
        "没有问题。尺度由训练集确定，两部分数据都用这个尺度，λ 由验证集选出。",
    ]
    return Draw(
        story="`X` 各列的单位差别很大。`train` 和 `cv` 是互不重叠的两部分样本。这段代码要从列表 `lams` 中为 Lasso 选出 λ。",
        code="Z = (X - column_means(X[train])) / column_sds(X[train])\n"
        "errors = {}\n"
        "for lam in lams:\n"
        f"    model = fit_lasso({fitted}[train], y[train], lam)\n"
        f"    guess = model.predict({judged}[{rows}])\n"
        f"    errors[lam] = mean((guess - y[{rows}]) ** 2)\n"
        "best = min(lams, key=errors.get)",
        ask="这段代码有没有问题？",
        answer=[
            Choice(
                "哪些列受惩罚最重，取决于单位。",
                flaw == 0,
                "Lasso 是在 `Z` 上拟合的，而 `Z` 的各列已经标准化。",
            ),
            Choice(
                "模型拟合时和使用时的尺度不同。",
                flaw == 1,
                "拟合和预测用的是同一张表。",
            ),
            Choice(
                "不论数据如何，总是最弱的惩罚胜出。",
                flaw == 2,
                "误差是在验证集上算的，弱的惩罚未必胜出。",
            ),
            Choice("没有问题，这样选择 λ 是合理的。", flaw == 3, reasons[flaw]),
        ],
        worked=reasons[flaw],
        section="选择 λ",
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
    table = pd.DataFrame({"λ": lams, "验证误差": means, "标准误": spreads})
    least, spread, chosen = means[best], spreads[best], lams[within[-1]]
    return Draw(
        story="在六个 λ 值上对 Lasso 做了交叉验证。你希望在一倍标准误准则允许的范围内，保留的列越少越好。",
        table=table.astype(str).iloc[:: rng.choice([-1, 1])].reset_index(drop=True),
        ask="应当取哪个 λ？",
        answer=Number(
            chosen,
            0,
            [
                (lams[best], "它的误差最小，但有一个更简单的模型与它足够接近。"),
                (lams[within[0]], "λ 越小，惩罚越弱，模型反而更复杂。"),
                (2 * chosen, "它的误差比最小误差高出不止一倍标准误。"),
            ],
        ),
        worked=f"最小误差是 {least:.1f}，所以上限是 {least:.1f} + {spread:.1f} = {limit:.1f}。λ 越大，模型越简单。误差不超过上限的最大 λ 是 {chosen}。",
        section="选择 λ",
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
        ax.set(xlabel="β₁ 的估计值", ylabel="β₂ 的估计值")

    cases = [
        (
            "两列几乎相同，且能预测 y。",
            "两列几乎相同且有用时，点会沿一条向下倾斜的长线分布：系数之和稳定，各自的大小却变化很大。",
        ),
        (
            "两列互不相关，且都能预测 y。",
            "两列都有用且互不相关时，点会聚成一团，两个系数都不接近 0。",
        ),
        (
            "两列互不相关，只有一列能预测 y。",
            "只有一列有用时，它的系数总是较大，另一个系数总在 0 附近。",
        ),
        ("两列都不能预测 y。", "两列都无用时，两个系数都总在 0 附近。"),
    ]
    seen = cases[case][1]
    return Draw(
        story="从同一个真实模型中抽取 100 批样本，用同一个 λ 分别拟合 Lasso。每个点代表一次拟合的结果。",
        figure=figure,
        ask="从图中看，这两列最可能是什么情况？",
        answer=[
            Choice(text, sign == seen, f"{sign}图中并非如此。")
            for text, sign in cases
        ],
        worked=f"{seen}图中正是如此。",
        section="相关的列",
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
        1 - lost: f"它与 {stays} 几乎相同，而 {stays} 还在模型中，所以它补充不了多少信息。",
        2: f"它只含有 {gone} 的一小部分信息，而另一列几乎含有全部。",
        3: "它与 y、与失去的那一列都几乎不相关。",
    }
    table = pd.DataFrame(
        correlations[2:6][:, [6, 0, 1]], COLUMNS[2:], ["与 y", "与 x₁", "与 x₂"]
    )
    return Draw(
        story=f"六个传感器的读数都已标准化，Lasso 保留了 x₁ 和 x₂。表中是被舍弃的四列的相关系数。后来测量 {gone} 的传感器坏了，于是去掉这一列，重新拟合 Lasso。",
        table=table.map(lambda value: f"{value:z.2f}".replace("-", "−")),
        ask="这四列中，哪一列的系数现在会离零最远？",
        answer=[Choice(COLUMNS[2 + j], j == right, why.get(order[j], "")) for j in range(4)],
        keep_order=True,
        worked=f"{heir} 之所以被舍弃，是因为 {gone} 已经提供了同样的信息：两者相关系数的绝对值是 {strength:.2f}，正负号无关紧要。没有了 {gone}，{heir} 就会取而代之。",
        section="相关的列",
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
