# `course translate` makes this from ../04_bias_and_variance.py and its .po file.
"""Lesson 04: bias and variance."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator

from helpers.plots.style import MODEL, OTHERS, TRAIN, TRUTH, VALIDATION
from helpers.quiz import Choice, Draw, Number, need

INPUTS = np.linspace(-1, 1, 20)
DEGREES = np.arange(1, 15)
LAMBDAS = np.logspace(-8, 3, 12)


def random_truth(rng: Generator) -> np.ndarray:
    """Return a wave, measured at the inputs."""
    return rng.uniform(6, 7.5) * np.sin(rng.uniform(5, 6) * INPUTS + rng.uniform(0.5, 1))


def expected_errors(truth: np.ndarray, noise: float, degree: int, lam: float) -> np.ndarray:
    """Return bias², variance, J_train and J_cv of a Ridge polynomial, over all training sets."""
    n = len(INPUTS)
    powers = INPUTS[:, None] ** np.arange(1, degree + 1)
    U, s, _ = np.linalg.svd((powers - powers.mean(axis=0)) / powers.std(axis=0), False)
    hat = 1 / n + (U * s**2 / (s**2 + lam)) @ U.T  # the fit is hat @ y
    bias_squared, variance = np.mean((truth - hat @ truth) ** 2), noise * np.sum(hat**2) / n
    J_train = bias_squared + noise * np.sum((np.eye(n) - hat) ** 2) / n
    return np.array([bias_squared, variance, J_train, bias_squared + variance + noise])


def errors_along(rng: Generator, by_penalty: bool) -> np.ndarray:
    """Return the four expected errors, a row for each, along the penalty or the degree."""
    truth, noise = random_truth(rng), rng.uniform(11, 14)
    settings = [(14, lam) for lam in LAMBDAS] if by_penalty else [(d, 0) for d in DEGREES]
    return np.transpose([expected_errors(truth, noise, *setting) for setting in settings])


def label_axes(ax: Axes, by_penalty: bool) -> None:
    """Label a plot of errors against the penalty or the degree."""
    ax.set(ylabel="平方误差", ylim=(-1, 45), yticks=[0, 10, 20, 30, 40])
    if by_penalty:
        ax.set(xlabel="惩罚 λ", xscale="log", xticks=[1e-8, 1e-5, 1e-2, 1e1])
    else:
        ax.set(xlabel="次数", xticks=DEGREES[1::2])


def compare_two_bundles(rng: Generator) -> Draw:
    """See bias in the average of many fits, and variance in their scatter."""
    more_bias, more_variance = (bool(flag) for flag in rng.integers(2, size=2))
    speed, shift = rng.uniform(2.6, 3.2), rng.uniform(0, 2 * np.pi)
    grid = np.linspace(-1, 1, 60)
    truth, bundles = np.sin(speed * grid + shift), []
    for is_biased, varies in [(not more_bias, not more_variance), (more_bias, more_variance)]:
        degree = 1 if is_biased else 5
        x = np.linspace(-1, 1, (degree + 1) * (4 if varies else 100))
        Y = np.sin(speed * x + shift)[:, None] + rng.normal(0, 0.7, (len(x), 20))
        bundles.append(np.vander(grid, degree + 1) @ np.polyfit(x, Y, degree))
    bias = [np.mean((fits.mean(axis=1) - truth) ** 2) for fits in bundles]
    variance = [fits.var(axis=1).mean() for fits in bundles]
    need(max(bias) > 8 * min(bias) and max(variance) > 8 * min(variance))
    biased, varied = np.argmax(bias) + 1, np.argmax(variance) + 1

    def figure(figure: Figure) -> None:
        axes = figure.subplots(1, 2, sharey=True)
        for number, (ax, fits) in enumerate(zip(axes, bundles, strict=True), 1):
            thin = ax.plot(grid, fits, color=MODEL, linewidth=0.6, alpha=0.5)
            dashed = ax.plot(grid, truth, "--", color=TRUTH)
            ax.set(title=f"模型 {number}", xlabel="$x$", xticks=[-1, 0, 1], ylim=(-2.2, 2.2))
        axes[0].set_ylabel("$y$")
        figure.legend([thin[0], *dashed], ["单次拟合", "真实函数"], loc="outside upper center", ncols=2)

    on_bias = f"模型 {biased} 的曲线束中心离真实函数更远，所以它的偏差更大。"
    on_variance = f"模型 {varied} 的各条拟合曲线彼此相差更大，所以它的方差更大。"
    why_nots = {
        (2, 2): (
            "那样的话，模型 2 的曲线束应当更宽，中心也离真实函数更远。宽不等于偏差大，各条曲线一起偏向一侧，也不等于方差大。"
        ),
        (2, 1): (
            "那样的话，模型 2 的各条曲线应当彼此更一致，但整体离真实函数更远。方差更小，不一定伴随着偏差更大。"
        ),
        (1, 2): (
            "那样的话，模型 2 的各条曲线应当更分散，但中心更接近真实函数。如果样本更多，灵活的模型不一定更分散。"
        ),
        (1, 1): (
            "那样的话，模型 2 的曲线束应当更窄，中心也更接近真实函数。宽度和中心要分开判断。"
        ),
    }

    def choice(text: str, models: tuple[int, int]) -> Choice:
        why = why_nots[models]
        return Choice(text, models == (biased, varied), why)

    return Draw(
        story="每个模型都在 20 个训练集上分别拟合。两个模型所用的训练集大小不同。",
        figure=figure,
        ask="与模型 1 相比，模型 2 的偏差和方差如何？",
        answer=[
            choice("偏差更大，方差更大", (2, 2)),
            choice("偏差更大，方差更小", (2, 1)),
            choice("偏差更小，方差更大", (1, 2)),
            choice("偏差更小，方差更小", (1, 1)),
        ],
        worked=f"{on_bias} {on_variance}",
        section="一个模型，许多训练集",
    )


def add_up_the_parts(rng: Generator) -> Draw:
    """Build the expected squared error at one input from its three parts."""
    bias, spread, noise = (int(size) for size in rng.choice(np.arange(2, 8), 3, replace=False))
    truth = 5 * int(rng.integers(6, 13))
    average, total = truth + bias * rng.choice([-1, 1]), bias**2 + spread**2 + noise**2
    return Draw(
        story=f"某条路线的行程平均用时 {truth} 分钟，标准差为 {noise}。在许多训练集上分别拟合一个模型，它对这条路线的预测均值为 {average} 分钟，标准差为 {spread}。",
        ask="对这条路线上一次新的行程，模型的期望平方误差是多少？",
        answer=Number(
            total,
            0.5,
            [
                (total - noise**2, "这漏掉了新行程本身的噪声。"),
                (total - spread**2, "这是平均拟合的误差。实际只能得到一次拟合的结果，而它会波动。"),
                (total - bias**2 + bias, "偏差也要平方，和另外两部分一样。"),
                ((bias + spread + noise) ** 2, "应当先把每一部分平方，再相加。"),
            ],
        ),
        worked=f"平均预测与真值相差 {bias}。所以偏差² + 方差 + 噪声为 {bias}² + {spread}² + {noise}² = {total}。",
        section="误差恰好由三部分组成",
    )


def what_would_reach_the_goal(rng: Generator) -> Draw:
    """Find the noise by subtraction, and see what removing each other part can do."""
    case = rng.integers(4)
    small, large = int(rng.integers(6, 12)), int(rng.integers(18, 28))
    bias, variance = (
        (large, small) if case == 0 or (case > 1 and rng.random() < 0.5) else (small, large)
    )
    noise = int(rng.integers(12, 35))
    total = bias + variance + noise
    goal = noise + [small + 4, small + 4, small - 3, -4][case]
    no_bias, no_variance = total - bias, total - variance
    return Draw(
        story=f"模拟实验测出了一个模型的期望平方误差，以及其中的两部分。目标是在特征不变的前提下，使误差不超过 {goal}。",
        table=pd.DataFrame({"期望误差": [total], "偏差²": [bias], "方差": [variance]}),
        ask="怎样才能达到目标？",
        answer=[
            Choice(
                "只消除偏差就够了。",
                no_bias <= goal,
                f"这样误差还剩 {no_bias}，高于 {goal}。",
            ),
            Choice(
                "只消除方差就够了。",
                no_variance <= goal,
                f"这样误差还剩 {no_variance}，高于 {goal}。",
            ),
            Choice(
                "能达到，但两者都必须降低。",
                noise <= goal < min(no_bias, no_variance),
                f"即使两者都消除，也还剩下噪声 {noise}。"
                if goal < noise
                else f"只消除较大的那一项，误差就只剩 {total - large}，已经达标。",
            ),
            Choice(
                "任何模型都达不到。",
                goal < noise,
                f"无法消除的只有噪声，而噪声 {noise} 低于目标。",
            ),
        ],
        worked=f"噪声为 {total} − {bias} − {variance} = {noise}。没有偏差时误差为 {no_bias}，没有方差时为 {no_variance}，两者都没有时为 {noise}。把它们分别与目标 {goal} 比较即可。",
        section="误差恰好由三部分组成",
    )


def the_right_kind_of_flexibility(rng: Generator) -> Draw:
    """A new column removes bias only if it has the shape that the model lacks."""
    case, x = rng.integers(3), np.linspace(-1, 1, 70)
    shape = [1.5 * x**2 - 0.5, 2.5 * x**3 - 1.5 * x, 0 * x][case]
    y = rng.choice([-2, 2]) * shape + rng.normal(0, 0.9 if case == 2 else 0.4, len(x))
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)
    square, cube = (np.corrcoef(residuals, new)[0, 1] ** 2 for new in (x**2, x**3 - 0.6 * x))
    need(not 0.025 < max(square, cube) < 0.6)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.axhline(0, color=TRUTH, linewidth=1)
        ax.plot(x, residuals, "o", color=TRAIN, markersize=4)
        ax.set(xlabel="$x$", ylabel="残差", ylim=(-3.5, 3.5), xticks=[-1, 0, 1])

    seen = [
        "残差弯曲一次，两端在零的同一侧，与 x² 的形状一致。",
        "残差弯曲两次，两端分别在零的两侧，与 x³ 的形状一致。",
        "在每个 x 处，残差都散布在零附近。这是噪声，看不出偏差。",
    ][case]
    return Draw(
        story="用 x 的一条直线拟合这些样本，误差太高。残差是样本的 y 减去它的预测值。",
        figure=figure,
        ask="只增加一列，加哪一列能明显降低新样本上的误差？",
        answer=[
            Choice("加 x² 这一列", square > 0.5, f"{seen}加入 x² 只会增大方差。"),
            Choice("加 x³ 这一列", cube > 0.5, f"{seen}加入 x³ 只会增大方差。"),
            Choice("两列都不能", max(square, cube) < 0.5, f"{seen}这种规律就是偏差。"),
        ],
        keep_order=True,
        worked=f"{seen}加入 x² 使训练误差降低 {square:.0%}，加入 x³ 使它降低 {cube:.0%}。只有形式合适的灵活性才能消除偏差。",
        section="误差恰好由三部分组成",
    )


def name_the_curve(rng: Generator) -> Draw:
    """Know how each part of the error moves with flexibility, whichever way the axis runs."""
    by_penalty = bool(rng.integers(2))
    errors, order, asked = errors_along(rng, by_penalty), rng.permutation(4), rng.integers(3)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        for place, line in enumerate(["-", "--", ":", "-."]):
            x, y = LAMBDAS if by_penalty else DEGREES, errors[order[place]]
            ax.plot(x, y, line, color=OTHERS[place], label=f"曲线 {place + 1}")
        label_axes(ax, by_penalty)
        figure.legend(loc="outside upper center", ncols=4, columnspacing=1)

    reasons = [
        "这是偏差²：模型不够灵活时它很大，模型能表示真实函数后它接近零。",
        "这是方差：只有它始终随灵活性增大。",
        "这是训练误差：即使偏差²已经消失，它仍随灵活性增大而下降。",
        "这是验证误差：它包含全部三部分，所以位于其他曲线之上。",
    ]
    number = list(order).index(asked) + 1
    if by_penalty:
        direction = (
            f"λ 越小，模型越灵活，所以越往左越灵活。请看曲线 {number}。"
        )
    else:
        direction = (
            f"次数越高，模型越灵活，所以越往右越灵活。请看曲线 {number}。"
        )
    return Draw(
        story="模拟实验在许多训练集上测出了多项式模型的偏差²、方差、训练误差和验证误差。",
        figure=figure,
        ask=[
            "哪条曲线是偏差²？",
            "哪条曲线是方差？",
            "哪条曲线是训练误差？",
        ][asked],
        answer=[
            Choice(f"曲线 {place + 1}", part == asked, reasons[part])
            for place, part in enumerate(order)
        ],
        keep_order=True,
        worked=f"{direction} {reasons[asked]}",
        section="惩罚：用偏差换取更小的方差",
    )


def when_shrinking_pays(rng: Generator) -> Draw:
    """A biased prediction beats the unbiased one if the data are noisy enough."""
    truth, variance = [
        [(2, 16), (2, 36), (2, 64), (4, 100)],
        [(2, 4), (4, 16), (6, 16), (8, 36)],
        [(6, 4), (8, 4), (10, 16), (12, 16)],
    ][rng.integers(3)][rng.integers(4)]
    n = int(rng.choice([4, 5, 10, 20]))
    parts = [((truth - c * truth) ** 2, c**2 * variance) for c in (0, 0.5, 1)]
    errors = [sum(pair) for pair in parts]
    none, half, whole = errors
    texts = ["总是预测 0", "取测量均值的一半", "取测量均值"]
    return Draw(
        story=f"某种肥料实际能使每棵果树增产 {truth} 千克。果农不知道这个数，于是测量了 {n} 棵树的增产量。每次测量平均而言是准确的，噪声方差为 σ² = {n * variance}。",
        ask="用来估计真实的增产量，哪种做法的偏差² + 方差最小？",
        answer=[
            Choice(
                text,
                bias + spread == min(errors),
                f"它的偏差²为 {bias:g}，方差为 {spread:g}。而另一种做法的两项之和只有 {min(errors):g}。",
            )
            for text, (bias, spread) in zip(texts, parts, strict=True)
        ],
        keep_order=True,
        worked=f"均值没有偏差，方差为 σ²/n = {whole:g}。取均值的一半，偏差²为 {parts[1][0]:g}，方差降为四分之一，合计 {half:g}。总是预测 0 没有方差，偏差²为 {none:g}。最小的和是 {min(errors):g}。",
        section="惩罚：用偏差换取更小的方差",
    )


def predict_a_change(rng: Generator) -> Draw:
    """Training error and variance move apart with flexibility, and together with noise."""
    stiffer = (
        "模型的灵活性降低，对训练样本拟合得没那么紧，拟合进去的噪声也就更少。"
    )
    freer = "模型更灵活，对训练样本拟合得更紧，拟合进去的噪声也更多。"
    noisier = "噪声越大，残差越大，拟合结果随训练集的变动也越大。"
    quieter = "噪声越小，残差越小，拟合结果随训练集的变动也越小。"
    changes = [  # what happens, the noise, degree and λ after it, and its effect
        ("把惩罚 λ 乘以 100。", (10, 8, 1), stiffer),
        ("把惩罚 λ 除以 100。", (10, 8, 0.0001), freer),
        ("次数降到 4。", (10, 4, 0.01), stiffer),
        ("次数升到 14。", (10, 14, 0.01), freer),
        ("换用噪声更大的传感器，重新测量所有的 y。", (30, 8, 0.01), noisier),
        ("换用更精确的传感器，重新测量所有的 y。", (3, 8, 0.01), quieter),
    ]
    case = rng.choice(6, p=np.array([1, 1, 1, 1, 2, 2]) / 8)  # each effect equally often
    (change, setting, reason), truth = changes[case], random_truth(rng)
    _, old_variance, old_train, _ = expected_errors(truth, 10, 8, 0.01)
    _, variance, train, _ = expected_errors(truth, *setting)
    rises = (train > old_train, variance > old_variance)
    why_nots = [
        "数据的噪声变大时，两者才会同时上升。改变次数或惩罚，会使它们朝相反的方向变化。",
        "这是模型灵活性降低（λ 变大或次数降低）的结果。这项改动没有降低模型的灵活性。",
        "这是模型更灵活（λ 变小或次数升高）的结果。这项改动没有增加灵活性。",
        "数据的噪声变小时，两者才会同时下降。改变次数或惩罚，只能使一个下降、另一个上升。",
    ]
    return Draw(
        story=f"用 8 次多项式的岭回归预测传感器的读数 y。现做一项改动：{change}其余条件不变，在相同的输入上重新拟合。",
        ask="你预计它的训练误差和方差会怎样变化？",
        answer=[
            Choice("训练误差上升，方差增大。", rises == (True, True), why_nots[0]),
            Choice("训练误差上升，方差减小。", rises == (True, False), why_nots[1]),
            Choice("训练误差下降，方差增大。", rises == (False, True), why_nots[2]),
            Choice("训练误差下降，方差减小。", rises == (False, False), why_nots[3]),
        ],
        worked=f"{reason}在一个这样的问题中，训练误差从 {old_train:.1f} 变为 {train:.1f}，方差从 {old_variance:.1f} 变为 {variance:.1f}。",
        section="惩罚：用偏差换取更小的方差",
    )


def what_two_errors_show(rng: Generator) -> Draw:
    """A gap shows variance. Telling bias from noise takes something to compare with."""
    case, cv = rng.integers(4), int(rng.integers(30, 80))
    train = round(cv * rng.uniform(0.15, 0.3)) if case == 0 else cv - 2
    noise = cv - 1 if case == 2 else round(cv * rng.uniform(0.32, 0.4))
    if case == 3 or (case == 0 and rng.random() < 0.3):
        known = "噪声方差 σ² 未知。"
    else:
        known = f"重复测量表明，噪声方差 σ² 约为 {noise}。"
    reason = [
        f"验证误差比训练误差高 {cv - train}。这么大的差距说明方差高。",
        f"差距小，所以方差低。但两个误差都远高于噪声 {noise}，多出的部分就是偏差²。",
        f"差距小，而且两个误差都接近噪声 {noise}，而噪声是任何模型都无法消除的。",
        "差距小，所以方差低。其余部分是偏差²加噪声，但各占多少并不知道。",
    ][case]
    texts = [
        "它的主要问题是高方差。",
        "它的主要问题是高偏差。",
        "它已接近任何模型所能达到的最好水平。",
        "它的方差低，但偏差无法判断。",
    ]
    why_nots = [
        "高方差表现为验证误差远高于训练误差。单看验证误差的大小，看不出方差高。",
        "要说明偏差高，训练误差必须远高于已知的噪声水平。看起来很大的误差，也可能只是噪声。",
        "这需要验证误差接近已知的 σ²。差距小或训练误差低，都说明不了这一点。",
        "只有差距小且 σ² 未知时，才能下这个结论。差距大说明方差高；已知 σ² 就可以判断偏差。",
    ]
    return Draw(
        story=f"某模型预测混凝土的强度。它在训练样本上的均方误差为 {train}，在大量验证样本上为 {cv}。{known}",
        ask="根据这些信息，可以对模型作出什么判断？",
        answer=[Choice(text, place == case, why_nots[place]) for place, text in enumerate(texts)],
        worked=f"{reason} {texts[case]}",
        section="不知道真值时：看两个误差",
    )


def which_side_of_the_valley(rng: Generator) -> Draw:
    """Diagnose a marked model from a validation curve, and turn the setting the right way."""
    by_penalty, is_stiff = (bool(flag) for flag in rng.integers(2, size=2))
    *_, train, cv = errors_along(rng, by_penalty)
    values, best = LAMBDAS if by_penalty else DEGREES, cv.argmin()
    fits_the_case = train > 0.75 * cv if is_stiff else train < 0.3 * cv
    places = np.flatnonzero(fits_the_case & (cv > cv[best] + 2.5))
    need(places.size)
    now = rng.choice(places)
    go_up = best > now

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(values, train, "o-", color=TRAIN, label="训练")
        ax.plot(values, cv, "s--", color=VALIDATION, label="验证")
        ax.axvline(values[now], color=TRUTH, linestyle=":", label="当前模型")
        label_axes(ax, by_penalty)
        figure.legend(loc="outside upper center", ncols=3)

    if is_stiff:
        fault = (
            f"两个误差约为 {train[now]:.0f} 和 {cv[now]:.0f}，都很高，而且比较接近，属于高偏差。"
        )
    else:
        fault = (
            f"两个误差约为 {train[now]:.0f} 和 {cv[now]:.0f}，相差很大，属于高方差。"
        )
    if go_up:
        move = f"验证误差的最小值约为 {cv[best]:.0f}，出现在超参数更大的位置。"
    else:
        move = f"验证误差的最小值约为 {cv[best]:.0f}，出现在超参数更小的位置。"
    why_nots = {
        (True, True): (
            "这对应次数太低的情形：两个误差都高且接近，位于谷底左侧。如果调大的是惩罚，偏差反而会增加。"
        ),
        (True, False): (
            "这对应惩罚太强的情形：两个误差都高且接近，位于谷底右侧。如果调小的是次数，偏差反而会增加。"
        ),
        (False, True): (
            "这对应惩罚太弱的情形：差距大，位于谷底左侧。如果调大的是次数，方差反而会增加。"
        ),
        (False, False): (
            "这对应次数太高的情形：差距大，位于谷底右侧。如果调小的是惩罚，方差反而会增加。"
        ),
    }

    def choice(text: str, stiff: bool, up: bool) -> Choice:
        return Choice(text, (stiff, up) == (is_stiff, go_up), why_nots[stiff, up])

    return Draw(
        story="下图是多项式模型关于某个超参数的验证曲线。",
        figure=figure,
        ask="当前模型的主要问题是什么？这个超参数应当怎样调整？",
        answer=[
            choice("高偏差，应调大。", True, True),
            choice("高偏差，应调小。", True, False),
            choice("高方差，应调大。", False, True),
            choice("高方差，应调小。", False, False),
        ],
        worked=f"{fault} {move}",
        section="不知道真值时：看两个误差",
    )


def review_a_search_for_lambda(rng: Generator) -> Draw:
    """One function serves to fit and to score, which makes it easy to score the wrong thing."""
    flaw, step = rng.integers(4), int(rng.choice([1, 2, 10]))
    values = [step * k for k in range(4, 10)] if flaw == 0 else [0.01, 0.1, 1, 10, 100, 1000]
    rows = "X_train, y_train" if flaw == 1 else "X_cv, y_cv"
    price = "lam" if flaw == 2 else "0"
    return Draw(
        story="这段代码要为岭回归找一个合适的 λ，事先不知道它的数量级。`minimise` 返回使 `cost` 最小的 `beta`。最后保留 `J` 最小的那个 λ。",
        code=f"""def cost(beta, X, y, lam):
    return sum((y - X @ beta)**2) + lam * sum(beta**2)

for lam in {values}:
    beta = minimise(cost, X_train, y_train, lam)
    J[lam] = cost(beta, {rows}, {price})""",
        ask="这个搜索过程有没有问题？如果有，是什么问题？",
        answer=[
            Choice(
                "λ 的取值范围太窄。",
                flaw == 0,
                "这些值按固定倍数增长，从 0.01 一直到 1000。",
            ),
            Choice(
                "评估 λ 时用错了样本。",
                flaw == 1,
                "最后一行在验证样本上评估，这是对的。",
            ),
            Choice(
                "把惩罚算进了误差。",
                flaw == 2,
                "最后一行传入的 λ 是 0，所以 `J` 不含惩罚。",
            ),
            Choice(
                "这个过程没有问题。",
                flaw == 3,
                "请比较最小的 λ 和最大的 λ。"
                if flaw == 0
                else "请看最后一行传给 `cost` 的参数。",
            ),
        ],
        worked=[
            f"取值只从 {values[0]} 到 {values[-1]}，得到的模型几乎相同。应当尝试按固定倍数增长的一组值。",
            "`J` 是在训练样本上算的，这样最小的 λ 总是最优。应当改用验证样本。",
            "最后一行传入了 `lam`，所以 `J` 含有惩罚，选出的 λ 可能因此改变。误差只应衡量预测错了多少。",
            "没有问题。取值范围够宽，惩罚只用于拟合，`J` 是验证样本上的平方误差。",
        ][flaw],
        section="惩罚不算在误差里"
        if flaw == 2
        else "真实数据：为汽车数据选择 λ",
    )


QUESTIONS = [
    compare_two_bundles,
    add_up_the_parts,
    what_would_reach_the_goal,
    the_right_kind_of_flexibility,
    name_the_curve,
    when_shrinking_pays,
    predict_a_change,
    what_two_errors_show,
    which_side_of_the_valley,
    review_a_search_for_lambda,
]
