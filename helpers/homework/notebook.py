"""What a notebook calls."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from IPython.core.getipython import get_ipython

from helpers.homework.calling import Outcome, call_on, own_line, uses
from helpers.homework.catalogue import NoSuchExercise, answer_key, course_exercise, recordings
from helpers.homework.verdicts import CHECK_SEED, WIDTH, AnswerKey, Verdict
from helpers.language import tr, wrap

# Another seed, so that a table of the answers that `check` shows earns nothing from `require`.
REQUIRE_SEED = 1


def check(function: Callable[..., Any]) -> None:
    """Try an exercise's function on many inputs, and print what is wrong with it, if anything.

    Parameters
    ----------
    function : callable
        The function itself, as in ``check(triage)``. Its name says which exercise it answers.
    """
    verdict = _verdict(function, CHECK_SEED)
    print(verdict.message)
    if verdict.passed and (shell := get_ipython()):
        # An output that shows nothing. By it, `course progress` sees a later edit of the answer.
        with suppress(OSError, TypeError):  # Python cannot find every function's source
            note = {f"checked {function.__name__}": inspect.getsource(function)}
            shell.display_pub.publish({}, metadata=note)
    for name in (name for name, exercises in recordings().items() if exercises is None):
        text = tr(
            "{name} is damaged, or from a newer version of the course, so its exercises were not "
            "used. Download it again, or update the course.",
            name=name,
        )
        print(wrap(text, WIDTH))


def require(function: Callable[..., Any]) -> None:
    """Raise `AssertionError` unless a function is right, on other inputs than `check`'s.

    nbgrader gives full marks to a cell that does not raise, so the masters' hidden tests call this.
    """
    verdict = _verdict(function, REQUIRE_SEED)
    if not verdict.passed:
        raise AssertionError(verdict.message)


@contextmanager
def experiment(*needed: Callable[..., Any]) -> Iterator[None]:
    """Run a block, or say "not attempted" if it calls a function that is still to be written.

    Parameters
    ----------
    *needed : callable
        The course's exercises that the block calls. For one that is not right yet, the course's
        version stands in during the block, so that one stuck step does not hold up the rest.
    """
    stuck = [function for function in needed if not _is_right(function)]
    if stuck:
        names = ", ".join(function.__name__ for function in stuck)
        print(tr("Until yours is right, this uses the course's version of:") + f"\n    {names}")
    try:
        for function in stuck:
            _home(function)[function.__name__] = course_exercise(function.__name__).reference
        yield
    except NotImplementedError:
        print(tr("Experiment: not attempted. It needs a function that you have not written yet."))
    finally:
        for function in stuck:
            _home(function)[function.__name__] = function


def _home(function: Callable[..., Any]) -> dict[str, Any]:
    return inspect.unwrap(function).__globals__


class Interrupted(KeyboardInterrupt):
    """Stops the notebook as any interrupt does."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of the traceback


def _outcomes(key: AnswerKey, function: Callable[..., Any]) -> Iterator[Outcome]:
    done = 0
    try:
        for outcome in call_on(function, key.cases, key.probe):
            yield outcome
            done += 1
    except KeyboardInterrupt as stop:
        lines = [tr("{name}: stopped. Does a loop never end on this input?", name=key.name)]
        lines += key.show_input(done)
        if line := own_line(stop, function):
            lines += [tr("It was at this line:"), f"    {line}"]
        raise Interrupted("\n".join(lines)) from None


def _is_right(function: Callable[..., Any]) -> bool:
    key = answer_key(function.__name__, CHECK_SEED)
    return all(map(key.is_right, range(len(key.cases)), _outcomes(key, function)))


def _verdict(function: Callable[..., Any], seed: int) -> Verdict:
    if not callable(function):
        return Verdict(
            False, tr("Pass the function itself, as in check(f), not its name or result.")
        )
    name = getattr(function, "__name__", type(function).__name__)
    try:
        key = answer_key(name, seed)
    except NoSuchExercise:
        return Verdict(
            False,
            tr(
                "No exercise is called {name}. Keep the template's `def` line.\n"
                "If your instructor gave you a .checks.json file, keep it beside the notebook.",
                name=name,
            ),
        )
    outcomes, needs = list(_outcomes(key, function)), uses(function)
    if (verdict := key.judge(outcomes, needs)).passed:
        return verdict
    failing = []
    for other in needs.functions:
        with suppress(NoSuchExercise):  # a helper of the student's own is no exercise
            if not _is_right(_home(function)[other]):
                failing.append(other)
    return key.judge(outcomes, needs, failing) if failing else verdict
