# `course translate` makes this from ../02_model_selection.py and its .po file.
"""Lesson 02: model selection."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.polynomial.legendre import legval, legvander
from numpy.random import Generator

from helpers.plots.style import MODEL, MUTED, OTHERS, TRAIN, TRUTH, VALIDATION
from helpers.quiz import Choice, Draw, Number, need


def fitted(x: np.ndarray, y: np.ndarray, degree: int, at: np.ndarray) -> np.ndarray:
    """Fit a polynomial by least squares to `x` from -1 to 1, and return its values `at`."""
    return legvander(at, degree) @ np.linalg.lstsq(legvander(x, degree), y)[0]


def mse(predicted: np.ndarray, y: np.ndarray) -> float:
    """Return the mean squared error."""
    return float(np.mean((predicted - y) ** 2))


def some_truth(rng: Generator, degree: int, x: np.ndarray) -> np.ndarray:
    """Return a random polynomial's values. Its highest term is large enough to matter."""
    return legval(x, [*rng.uniform(-0.4, 0.4, degree), rng.choice([-1, 1])])


def below_the_noise(rng: Generator) -> Draw:
    """The irreducible error bounds an expected error on new rows, and nothing else."""
    case, sigma = rng.integers(4), rng.choice([0.3, 0.4, 0.5, 0.6])
    rows = rng.integers(3) if case == 3 else case
    noise = sigma**2
    error = noise * (rng.uniform(1.15, 1.4) if case == 3 else rng.uniform(0.5, 0.75))
    measured = [
        f"它在这 20 个样本上的均方误差是 {error:.3f}。",
        f"它在 8 个测试样本上的均方误差是 {error:.3f}。",
        f"它在 20,000 个测试样本上的均方误差是 {error:.3f}。",
    ][rows]
    reason = [
        "这些是训练样本，模型拟合了其中的一部分噪声。",
        "这些样本没有参与拟合，但 8 个样本只能粗略地测量误差。",
        "这些本应是新样本，而且多达 20,000 个，几乎不可能是运气所致。",
        "平方误差应与 σ² 比较，而不是与 σ 比较。",
    ][case]
    compared = (
        f"误差 {error:.3f} 高于 σ² = {noise:.2f}。"
        if case == 3
        else f"误差 {error:.3f} 低于 σ² = {noise:.2f}。"
    )
    texts = [
        "它低于不可约误差，因为模型拟合了噪声。",
        "它低于不可约误差，多半是运气好。",
        "它低于不可约误差，应检查是否有泄露或错误。",
        "它其实并不低于不可约误差。",
    ]
    why_nots = [
        "模型只能拟合训练样本中的噪声。这种解释要求该误差是训练误差，而且低于 σ²。",
        "只有在少量新样本上误差低于 σ² 时，运气才是最合理的解释。要看评估用的是哪些样本、有多少个。",
        "在大量新样本上误差低于 σ² 时，才应怀疑泄露。在训练样本或少量测试样本上，即使没有出错也可能低于 σ²。",
        "实测的误差可以低于 σ²。不可约误差只是新样本上期望误差的下限。",
    ]
    return Draw(
        story=f"模拟数据带有标准差 σ = {sigma} 的噪声。用 20 个样本拟合一个 {rng.integers(4, 7)} 次多项式。{measured}",
        ask="对这个误差，哪种解释最合理？",
        answer=[Choice(text, place == case, why_nots[place]) for place, text in enumerate(texts)],
        worked=f"{compared} {reason} {texts[case]}",
        section="一个已知答案的问题",
    )


def which_way_to_move_the_degree(rng: Generator) -> Draw:
    """See underfitting and overfitting in a fitted curve."""
    case, true_degree = rng.integers(3), int(rng.integers(2, 5))
    degree = [true_degree - 1, true_degree, 13][case]
    x = np.r_[np.linspace(-1, 1, 15), np.linspace(-0.94, 0.94, 10)]
    is_clear = False
    while not is_clear:  # `need` would draw the case again too, and make overfitting rare
        y = some_truth(rng, true_degree, x) + rng.normal(0, 0.13, 25)
        predicted = fitted(x[:15], y[:15], degree, x)
        J_train, J_cv = mse(predicted[:15], y[:15]), mse(predicted[15:], y[15:])
        best = min(mse(fitted(x[:15], y[:15], d, x[15:]), y[15:]) for d in range(1, 7))
        is_clear = J_cv <= 1.3 * best if case == 1 else J_cv >= max(8 * best, 0.12)
        is_clear = is_clear and np.abs(predicted).max() < 2.4

    def figure(figure: Figure) -> None:
        ax, grid = figure.subplots(), np.linspace(-1, 1, 300)
        ax.plot(grid, fitted(x[:15], y[:15], degree, grid), color=MODEL, label="模型")
        ax.plot(x[:15], y[:15], "o", color=TRAIN, fillstyle="none", label="训练")
        ax.plot(x[15:], y[15:], "^", color=VALIDATION, label="验证")
        ax.set(xlim=(-1.1, 1.1), ylim=(-2.5, 2.5), xticks=[-1, 0, 1], xlabel="x", ylabel="y")
        figure.legend(loc="outside upper center", ncols=3)

    seen = [
        "两组样本都显示出一处弯曲，曲线却没有体现。这是欠拟合。",
        "曲线符合两组样本的形状，剩下的残差看起来只是噪声。",
        "曲线贴近训练样本，却在样本之间大幅摆动。这是过拟合。",
    ][case]
    texts = [
        "提高次数能使它大幅下降。",
        "换别的次数都不能使它明显下降。",
        "降低次数能使它大幅下降。",
    ]
    why_nots = [
        "曲线没有体现样本显示出的弯曲时，提高次数才有用。没有穿过个别带噪声的点，不算欠拟合。",
        "这需要验证样本紧密而无规律地散布在曲线两侧。这里的曲线却离其中一些样本很远。",
        "曲线为了贴近个别训练样本而大幅摆动时，降低次数才有用。这条曲线没有这样的摆动。",
    ]
    return Draw(
        story="用最小二乘法在训练样本上拟合了一个多项式。",
        figure=figure,
        ask="关于验证误差，你预计哪种说法成立？",
        answer=[Choice(text, place == case, why_nots[place]) for place, text in enumerate(texts)],
        worked=f"{seen}验证误差是 {J_cv:.3f}，训练误差是 {J_train:.3f}。就验证误差而言，{texts[case]}",
        section="十个模型",
    )


def what_is_sure_before_fitting(rng: Generator) -> Draw:
    """More columns cannot raise the training error, if they include the old ones."""
    case = rng.integers(3)
    on_training = case < 2 or rng.random() < 0.5
    is_nested = case < 2 or not on_training
    powers = rng.permutation(5)
    small = powers[:2]
    large = powers[: rng.integers(3, 5)] if is_nested else powers[1 : rng.integers(4, 6)]
    large_is_first = case == 0 or (case == 2 and rng.random() < 0.5)
    names = np.array(["x", "x²", "x³", "x⁴", "x⁵"])
    columns = [", ".join(names[np.sort(each)]) for each in (large, small)]
    larger, smaller = (1, 2) if large_is_first else (2, 1)
    if not on_training:
        reason = "对于没有参与拟合的样本，最小二乘法不作任何保证。"
    elif is_nested:
        reason = (
            f"模型 {larger} 包含模型 {smaller} 的所有列。把其余系数设为零，它就能得到同一条曲线，所以它的最小训练误差不会更高。"
        )
    else:
        reason = (
            f"模型 {larger} 的列更多，但缺少 {names[powers[0]]}，而这一列可能恰好是关键。"
        )
    texts = [
        "模型 1 的误差不可能比模型 2 高。",
        "模型 2 的误差不可能比模型 1 高。",
        "哪个模型的误差都有可能更高。",
    ]
    why_nots = [
        "只有比较的是训练误差，并且模型 1 包含模型 2 的所有列，这才必然成立。只数列的个数是不够的。",
        "这需要模型 2 包含模型 1 的所有列。即便如此，也只在参与拟合的样本上才必然成立。",
        "比较验证误差时，或两个模型各有对方没有的列时，才是这样。增加列绝不会使训练误差上升。",
    ]
    return Draw(
        story="两个线性回归都带截距，都用最小二乘法在同一批训练样本上正确地拟合。你没有看过数据。",
        table=pd.DataFrame(
            {"所用的列": columns if large_is_first else columns[::-1]}, index=["模型 1", "模型 2"]
        ),
        ask="关于它们的训练误差，可以得出什么结论？"
        if on_training
        else "关于它们的验证误差，可以得出什么结论？",
        answer=[Choice(text, place == case, why_nots[place]) for place, text in enumerate(texts)],
        keep_order=True,
        worked=f"{reason} {texts[case]}",
        section="训练误差不能用来选模型",
    )


def the_number_to_report(rng: Generator) -> Draw:
    """Pick by one column of a table, and report from another."""
    x = rng.uniform(-1, 1, 60)
    y = 3 * some_truth(rng, 2, x) + rng.normal(0, rng.uniform(2, 5), 60)
    misses = np.array([fitted(x[:30], y[:30], degree, x) - y for degree in range(1, 6)])
    parts = np.split(misses**2, [30, 45], axis=1)
    J_train, J_cv, J_test = (part.mean(axis=1).round(1) for part in parts)
    best = J_cv.argmin()
    need(np.sum(J_cv <= J_cv[best] + 0.15) == 1 and max(*J_cv, *J_test) < 100)
    return Draw(
        story="同事拟合了五个多项式，并算出了每个模型的各种误差。你要选出胜出者（哪怕只是略胜一筹），并说明它在新样本上的表现。",
        table=pd.DataFrame(
            {"训练误差": J_train, "验证误差": J_cv, "测试误差": J_test},
            index=[f"{degree} 次" for degree in range(1, 6)],
        ).map(lambda error: f"{error:.1f}"),
        ask="你应报告哪个误差？请给出表中的数。",
        answer=Number(
            J_test[best],
            0,
            [
                (J_cv[best], "模型正是按这个误差选出的，所以平均而言它过于乐观。"),
                (J_test.min(), "取最低的测试误差，就等于让测试样本参与了选择。"),
                (J_train[-1], "训练误差总是偏向最高的次数。"),
            ],
        ),
        worked=f"{best + 1} 次多项式的验证误差最低，为 {J_cv[best]:.1f}。应报告它的测试误差 {J_test[best]:.1f}，即使别的次数测试误差更低。",
        section="验证集挑选，测试集报告",
    )


def choosing_and_reporting_in_code(rng: Generator) -> Draw:
    """A bad choice can be reported honestly, and a sound choice can be flattered."""
    always_highest, is_fair = (bool(coin) for coin in rng.integers(2, size=2))
    parts = ["train", "cv", "test"]
    options = {
        (True, True): [(0, 1), (0, 2)],
        (True, False): [(0, 0)],
        (False, True): [(1, 2)],
        (False, False): [(1, 1), (2, 2), (1, 0)],
    }[always_highest, is_fair]
    pick, report = (parts[place] for place in rng.choice(options))
    top = rng.integers(6, 11)
    on_choice = (
        f"代码按训练误差挑选，而训练误差随次数下降，所以 {top} 次多项式胜出。"
        if always_highest
        else "代码用未参与拟合的样本挑选，所以任何次数都可能胜出。"
    )
    on_report = (
        f"`X_{report}` 既未参与拟合，也未参与选择，所以其误差是公正的估计。"
        if is_fair
        else f"`X_{report}` 参与了模型的拟合或选择，所以其误差往往偏低。"
    )
    why_nots = {
        (True, True): (
            "这需要 `errors` 来自训练样本，而最后一行用循环中从未用过的样本评估。"
        ),
        (True, False): (
            "这需要 `errors` 和最后一行都用训练样本。选得不好与估计过于乐观，是两个不同的问题。"
        ),
        (False, True): (
            "这需要三个不同的集合：一个用于拟合，一个用于计算 `errors`，一个用于最后一行。要看各集合的实际用途，而不是名称。"
        ),
        (False, False): (
            "这需要 `errors` 来自留出样本，而最后一行又用了已用于拟合或选择的样本。"
        ),
    }

    def choice(text: str, highest: bool, fair: bool) -> Choice:
        why = why_nots[highest, fair]
        return Choice(text, (highest, fair) == (always_highest, is_fair), why)

    return Draw(
        story="带噪声的样本被打乱后分成三个集合。打印出的数用来估计所选模型的泛化误差。",
        code="models, errors = {}, {}\n"
        f"for d in range(1, {top} + 1):\n"
        "    models[d] = polynomial(d).fit(X_train, y_train)\n"
        f"    errors[d] = error(models[d], X_{pick}, y_{pick})\n"
        "best = key_of_lowest(errors)\n"
        f"print(error(models[best], X_{report}, y_{report}))",
        ask="哪个次数会胜出？这个估计可靠吗？",
        answer=[
            choice("总是最高次数胜出，估计是公正的。", True, True),
            choice("总是最高次数胜出，估计往往偏低。", True, False),
            choice("任何次数都可能胜出，估计是公正的。", False, True),
            choice("任何次数都可能胜出，估计往往偏低。", False, False),
        ],
        worked=f"{on_choice} {on_report}",
        section="验证集挑选，测试集报告",
    )


def error_curves(rng: Generator, is_broken: bool) -> np.ndarray:
    """Return both errors for degrees 1 to 7. A broken fit takes powers of an unscaled input."""
    while True:
        x = np.r_[np.linspace(-1, 1, 12), rng.uniform(-1, 1, 12)]
        y = 2.5 * some_truth(rng, 2, x) + rng.normal(0, 1, 24)
        errors = np.zeros((2, 7))
        for degree in range(1, 8):
            columns = np.vander(120 + 100 * x if is_broken else x, degree + 1)[:, :-1]
            columns -= columns[:12].mean(axis=0)
            beta = np.linalg.lstsq(columns[:12], y[:12], rcond=1e-4 if is_broken else None)[0]
            losses = (columns @ beta + y[:12].mean() - y) ** 2
            errors[:, degree - 1] = losses[:12].mean(), losses[12:].mean()
        rises = (errors - np.minimum.accumulate(errors, axis=1)).max(axis=1)
        # A sound fit must overfit visibly, or any rising line would give the answer away.
        if errors.max() < 3.9 and rises[0 if is_broken else 1] > 0.7:
            return errors


def which_fit_is_broken(rng: Generator) -> Draw:
    """Validation error may do anything. Training error may not rise."""
    broken = rng.integers(4)
    curves = [error_curves(rng, panel == broken) for panel in range(3)]

    def figure(figure: Figure) -> None:
        axes = figure.subplots(1, 3, sharey=True)
        for number, (ax, (J_train, J_cv)) in enumerate(zip(axes, curves, strict=True), 1):
            ax.plot(range(1, 8), J_train, "o-", color=TRAIN, ms=4, label="训练")
            ax.plot(range(1, 8), J_cv, "^--", color=VALIDATION, ms=4, label="验证")
            ax.set(ylim=(0, 4), xticks=[1, 3, 5, 7], xlabel="次数", title=f"团队 {number}")
        axes[0].set_ylabel("均方误差")
        figure.legend(handles=axes[0].lines, loc="outside upper center", ncols=2)

    sound = (
        "它的训练误差从未上升。验证误差可以上升，也可能碰巧低于训练误差。"
    )
    return Draw(
        story="三个团队各自用最小二乘法，在自己的训练样本上拟合多项式。",
        figure=figure,
        ask="哪个团队的曲线能证明拟合过程出了错？",
        answer=[
            *(Choice(f"团队 {number}", number == broken + 1, sound) for number in (1, 2, 3)),
            Choice("都不能", broken == 3, "有一条训练误差曲线上升了。过拟合不会造成这种现象。"),
        ],
        keep_order=True,
        worked="训练误差都没有随次数上升，所以哪个团队的曲线都不能证明有错。"
        if broken == 3
        else f"团队 {broken + 1} 的训练误差上升了。高次多项式能表示低次多项式的所有曲线，所以只要拟合正确，训练误差就不会更高。",
        section="先检查拟合，再相信它",
    )


def what_the_splits_agree_on(rng: Generator) -> Draw:
    """Few validation rows reject what is too simple, and choose among the rest by luck."""
    true_degree = int(rng.integers(2, 6))
    x = np.linspace(-1, 1, 60)
    y = some_truth(rng, true_degree, x) + rng.normal(0, 0.1, 60)
    J_cv = np.zeros((3, 8))
    for split in range(3):
        cv, train = np.split(rng.permutation(60), [12])
        J_cv[split] = [mse(fitted(x[train], y[train], d, x[cv]), y[cv]) for d in range(1, 9)]
    winners = J_cv.argmin(axis=1) + 1
    ratios = J_cv / J_cv.min(axis=1, keepdims=True)
    need(ratios[:, : true_degree - 1].min() > 4 and ratios[:, true_degree - 1].max() < 1.5)
    need(len(set(winners)) > 1 and J_cv.min() > 0.0025 and J_cv.max() < 1)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        for split, style in enumerate(["o-", "s--", "^:"]):
            ax.plot(range(1, 9), J_cv[split], style, color=OTHERS[split], lw=1.3, ms=4)
        ax.plot(winners, J_cv.min(axis=1), "o", color=TRUTH, ms=12, fillstyle="none")
        ax.set(yscale="log", ylim=(0.002, 1.2), xlabel="次数", ylabel="验证误差")
        ax.set_yticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])

    def why_not(degree: int) -> str:
        if degree < true_degree:
            return f"在每种划分下，{degree} 次多项式的误差都是胜出者的好几倍。"
        return f"{true_degree} 次多项式更简单，而且在每种划分下都与胜出者接近。"

    return Draw(
        story="同样的 60 个样本按三种方式划分，每种都有 12 个验证样本。每条线对应一种划分，圆圈标出其胜出者。误差轴是对数刻度。",
        figure=figure,
        ask="排除明显过低的次数后，剩下的最低次数是多少？",
        answer=[Choice(f"{d} 次", d == true_degree, why_not(d)) for d in range(2, 6)],
        keep_order=True,
        worked=f"每种划分下，误差都在 {true_degree} 次处大幅下降。此后差别很小，各划分的结论也不一致，所以这些次数中谁胜出主要靠运气。",
        section="这个选择有多少靠运气？",
    )


def how_the_model_was_picked(rng: Generator) -> Draw:
    """The set that chooses among equally good models gets the lower error."""
    case, candidates = rng.integers(3), int(rng.choice([8, 10, 12]))
    errors = rng.chisquare(20, size=(2, 80, candidates)) / 20  # mean squares of 20 normal misses
    kept = errors[case].argmin(axis=1) if case < 2 else np.zeros(80, int)
    first, second = errors[:, np.arange(80), kept]
    above = int(np.sum(second > first))
    need(abs(above - 40) <= 6 if case == 2 else abs(above - 40) >= 26)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(first, second, "o", color=MODEL, ms=3.5, label="一次重复")
        ax.plot([0, 2.2], [0, 2.2], "--", color=MUTED, label="误差相等")
        ax.set(xlim=(0, 2.2), ylim=(0, 2.2), xticks=[0, 1, 2], yticks=[0, 1, 2])
        ax.set(xlabel="集合 1 上的误差", ylabel="集合 2 上的误差")
        figure.legend(loc="outside upper center", ncols=2)

    seen = f"80 次重复中，有 {above} 次是集合 2 的误差更高。"
    rules = {
        "选集合 1 上误差最低的": "若用集合 1 来选，多数点会在虚线上方。",
        "选集合 2 上误差最低的": "若用集合 2 来选，多数点会在虚线下方。",
        "在查看两个集合之前就已选定": "若不作挑选，虚线两侧的点会大约各占一半。",
    }
    return Draw(
        story=f"一项研究从 {candidates} 个水平相当的模型中保留一个，并在两个留出集合上评估它，每个集合有 20 个样本。研究重复 80 次，每次都用新数据。",
        figure=figure,
        ask="模型是怎样选出的？",
        answer=[
            Choice(text, place == case, f"{why} {seen}")
            for place, (text, why) in enumerate(rules.items())
        ],
        keep_order=True,
        worked=f"{seen} {list(rules.values())[case]}",
        section="胜出者的验证误差过于乐观",
    )


def whose_winner_is_flattered(rng: Generator) -> Draw:
    """Optimism grows with the candidates, and shrinks with the validation rows."""
    few, many = rng.integers(2, 6), 10 * rng.integers(4, 21)
    small, large = 10 * rng.integers(2, 6), 500 * rng.integers(2, 9)
    teams = rng.permutation([(many, small), (many, large), (few, small), (few, large)])
    most = rng.random() < 0.5
    candidates, rows = (many, small) if most else (few, large)
    on_candidates = "尝试的候选模型越多，其中运气最好的那个就越走运。"
    on_rows = "验证样本越少，每个误差中的运气成分就越大。"
    names = [f"团队 {number}" for number in (1, 2, 3, 4)]
    why_nots = {
        (many, small): (
            "尝试的候选模型多，并不会使报告更准确。验证样本这么少，挑出的多半只是运气最好的那个。"
        ),
        (many, large): (
            "不能只看候选模型数。这个团队尝试得多，但验证集很大，可供挑选的运气成分很小。"
        ),
        (few, small): (
            "不能只看验证样本数。这个团队的误差波动大，但它碰运气的机会只有几次。"
        ),
        (few, large): (
            "候选模型少，可能搜索得不充分，却不会使报告过于乐观。这个团队碰运气的机会少，误差也估计得准。"
        ),
    }
    return Draw(
        story="四个团队研究同一个问题，所有候选模型的水平都相当。每个团队保留验证误差最低的候选模型，并报告这个误差。",
        table=pd.DataFrame(teams, index=names, columns=["候选模型数", "验证样本数"]),
        ask="你预计哪个团队报告的误差比其模型的泛化误差低得最多？"
        if most
        else "你预计哪个团队报告的误差最接近其模型的泛化误差？",
        answer=[
            Choice(name, (m, n) == (candidates, rows), why_nots[m, n])
            for name, (m, n) in zip(names, teams, strict=True)
        ],
        keep_order=True,
        worked=f"{on_candidates}{on_rows}所以是有 {candidates} 个候选模型、{rows} 个验证样本的团队。",
        section="胜出者的验证误差过于乐观",
    )


def which_split_extrapolates(rng: Generator) -> Draw:
    """A high degree is safe between its training rows, and not beyond them."""
    x = np.linspace(-1, 1, 30)
    y = np.sin(3 * x) + rng.normal(0, 0.2, 30)
    risky, degree = rng.integers(4), int(rng.integers(8, 11))
    held_out, J_cv = np.zeros((4, 30), bool), np.zeros(4)
    for split, cv in enumerate(held_out):
        start = 0 if split == risky else rng.integers(7, 13)
        cv[start : start + 3] = True
        cv[rng.choice(np.arange(17, 28, 2), 3, replace=False)] = True
        cv[:] = cv[:: rng.choice([-1, 1])].copy()
        J_cv[split] = mse(fitted(x[~cv], y[~cv], degree, x[cv]), y[cv])
    need(J_cv[risky] > 20 * np.delete(J_cv, risky).max())

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        (a, train), (b, cv) = np.nonzero(~held_out), np.nonzero(held_out)
        ax.plot(x[train], a + 1, "o", color=TRAIN, fillstyle="none", label="训练")
        ax.plot(x[cv], b + 1, "^", color=VALIDATION, ms=7, label="验证")
        ax.set(ylim=(4.5, 0.5), yticks=[1, 2, 3, 4], xticks=[-1, 0, 1], xlabel="x", ylabel="划分")
        figure.legend(loc="outside upper center", ncols=2)

    def why_not(split: int) -> str:
        return (
            f"它的每个验证样本两侧都有训练样本，曲线因此受到约束。它的验证误差是 {J_cv[split]:.2f}。"
        )

    return Draw(
        story=f"30 个带噪声的样本来自一条光滑曲线，按四种方式划分。图中只画出它们的 x。每种划分都用训练样本拟合一个 {degree} 次多项式。",
        figure=figure,
        ask="有一种划分的验证误差比其他划分大很多倍。是哪一种？",
        answer=[Choice(f"划分 {s + 1}", s == risky, why_not(s)) for s in range(4)],
        keep_order=True,
        worked=f"在划分 {risky + 1} 中，有三个验证样本落在训练样本的范围之外。多项式只能外推，误差达到 {J_cv[risky]:.1f}。",
        section="真实数据：碰撞试验",
    )


QUESTIONS = [
    below_the_noise,
    which_way_to_move_the_degree,
    what_is_sure_before_fitting,
    the_number_to_report,
    choosing_and_reporting_in_code,
    which_fit_is_broken,
    what_the_splits_agree_on,
    how_the_model_was_picked,
    whose_winner_is_flattered,
    which_split_extrapolates,
]
