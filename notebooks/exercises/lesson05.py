"""Your turn in lesson 05."""

from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def errors_with_more_rows(J_train: float, J_cv: float, factor: float) -> tuple[float, float]:
    level, variance = (J_train + J_cv) / 2, (J_cv - J_train) / 2
    return level - variance / factor, level + variance / factor


def _two_errors(rng: Generator, size: int) -> Arguments:
    J_train, gap = map(int, rng.integers(1, 10 * size, 2))
    return J_train, J_train + 2 * gap, int(rng.integers(3, 4 + 2 * size))


EXERCISES = [
    Exercise(
        errors_with_more_rows,
        _two_errors,
        example=(18, 30, 3),
        lesson="05",
        edges={
            "`factor` is 1, so that no rows are added": (18, 30, 1),
            "`factor` is not a whole number": (18, 30, 1.5),
            "the errors are not whole numbers": (0.5, 1.0, 2),
            "the two errors are already equal": (18, 18, 3),
        },
        mistakes=[
            Mistake(
                "Your J_train stays where it was. It rises as far as J_cv falls.",
                lambda train, cv, k: (train, errors_with_more_rows(train, cv, k)[1]),
            ),
            Mistake(
                "You close the gap from above only. The two errors move towards their middle.",
                lambda train, cv, k: (train, train + (cv - train) / k),
            ),
            Mistake(
                "Each error is half of the gap away from the level, not the whole gap.",
                lambda train, cv, k: errors_with_more_rows(train, cv, k / 2),
            ),
            Mistake(
                "You divide the gap by the square root of `factor`. It shrinks like 1/n.",
                lambda train, cv, k: errors_with_more_rows(train, cv, k**0.5),
            ),
            Mistake(
                "Your gap grows with the rows. It should shrink.",
                lambda train, cv, k: errors_with_more_rows(train, cv, 1 / k),
            ),
            Mistake(
                "You divide the whole errors by `factor`. The level, bias² + σ², does not change.",
                lambda train, cv, k: (train / k, cv / k),
            ),
        ],
    )
]
