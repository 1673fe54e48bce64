"""Your turn in lesson 04."""

from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def shrunken_mean_parts(truth: float, noise: float, n: int, c: float) -> tuple[float, float]:
    return (c * truth - truth) ** 2, c**2 * noise**2 / n


def _measurements(rng: Generator, size: int) -> Arguments:
    truth, noise, n = map(int, rng.integers(2, 4 + 4 * size, 3))
    return truth * int(rng.choice([-2, 2])), noise, n, float(rng.choice([0.25, 0.6, 0.8]))


def _with_variance(hint: str, c_power: int, noise_power: int, n_power: float) -> Mistake:
    return Mistake(
        hint,
        lambda f, noise, n, c: ((c * f - f) ** 2, c**c_power * noise**noise_power / n**n_power),
    )


EXERCISES = [
    Exercise(
        shrunken_mean_parts,
        _measurements,
        example=(2, 6, 3, 0.5),
        lesson="04",
        edges={
            "`c` is 1, so that nothing is shrunk": (2, 6, 3, 1.0),
            "`c` is 0": (2, 6, 3, 0.0),
            "there is one measurement": (2, 6, 1, 0.5),
            "there is no noise": (2, 0, 3, 0.5),
        },
        mistakes=[
            _with_variance("Multiplying a number by c multiplies its variance by c².", 1, 2, 1),
            _with_variance("Your variance is that of the plain mean. What does c do?", 0, 2, 1),
            _with_variance("`noise` is σ. A variance needs its square.", 2, 1, 1),
            _with_variance("Your variance is that of one measurement, not of a mean.", 2, 2, 0),
            _with_variance("The variance of a mean is divided by n, not by √n.", 2, 2, 0.5),
            _with_variance("The variance of a mean is divided by n, not by n².", 2, 2, 2),
            *[
                Mistake(hint, lambda f, s, n, c, bias=bias: (bias(f, c), c**2 * s**2 / n))
                for hint, bias in [
                    ("The bias is not squared.", lambda f, c: c * f - f),
                    ("The bias is not squared.", lambda f, c: f - c * f),
                    (
                        "You square the average prediction. Square its distance from the truth.",
                        lambda f, c: (c * f) ** 2,
                    ),
                ]
            ],
        ],
    )
]
