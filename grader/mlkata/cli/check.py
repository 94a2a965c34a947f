"""mlkata check"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from mlkata.cli.options import Banks, Flag
from mlkata.errors import UserError
from mlkata.judge.launcher import Launcher, WorkerLost
from mlkata.learn.strangers import warn_if_passed_over, warn_if_unconfined

if TYPE_CHECKING:
    from mlkata.learn.targets import Target
    from mlkata.portable.result import Result

Seed = Annotated[int | None, Parameter(validator=validators.Number(gte=0, lt=2**63))]


def check(
    *paths: Path,
    topic: str | None = None,
    exercise: str | None = None,
    seed: Seed = None,
    json: Flag = False,
    debug: Flag = False,
    bank: Banks = None,
) -> int:
    """Check modules, notebooks or folders. Exits with 0 if all passed, 1 if not, and 2 for unusable input.

    Parameters
    ----------
    paths
        Files, folders or zip archives, or names such as `ridge` and `ridge.ridge_svd`. By default, the workspace or
        the current folder.
    topic
        The topic, if neither the file's name nor its contents give it.
    exercise
        Check only this exercise.
    seed
        Use exactly the cases of this seed. Without it, a workspace also tries each pass on fresh cases.
    json
        Print the result as JSON, and nothing else.
    debug
        Open the debugger on the smallest failing input of the first wrong exercise.
    bank
        A private bank's folder, whose topics come before the built-in ones.
    """
    if json and debug:
        raise UserError("--debug needs the terminal, so it cannot go with --json.")
    # The workers' NumPy loads while this process imports everything else.
    with Launcher("if possible") as launcher:
        from mlkata.learn.targets import find_target
        from mlkata.practice import Cases, Checker, session_for

        warn_if_passed_over(paths[0] if paths else Path())
        target = find_target(paths, topic, exercise, bank or [])
        cases = Cases(target.workspace.cases_folder) if target.workspace and seed is None else Cases(seed=seed or 0)
        if not json:
            from mlkata.render.terminal import console, print_result
        try:
            with session_for(launcher, target.bank, target.submission, target.selection, target.graded) as session:
                warn_if_unconfined(launcher, target.workspace if target.is_own else None)
                result = Checker(target.bank, cases, session).check(target.selection)
        except WorkerLost as error:
            raise UserError(f"The code could not be checked: {error}.") from error
    if json:
        from mlkata.render.json import to_json

        print(to_json(result))
    else:
        print_result(console(), result)
    _remember(target, result)
    if debug:
        _debug(target, result)
    return 0 if result.passed else 1


def _remember(target: "Target", result: "Result") -> None:
    if target.workspace and target.is_own:
        from mlkata.learn.progress import ProgressUnavailable

        try:
            target.workspace.progress.record(result.exercises)
            if len(result.exercises) == 1 and not result.passed:
                target.workspace.progress.work_on(result.exercises[0].id)
        except ProgressUnavailable as error:
            from mlkata.render.terminal import console, say

            say(console(stderr=True), f"mlkata: {error}")


def _debug(target: "Target", result: "Result") -> None:
    from mlkata.learn.debugging import debug
    from mlkata.practice import failure_in
    from mlkata.render.terminal import console, say
    from mlkata.submission import Outline

    for exercise in result.exercises:
        failure = failure_in(exercise)
        if failure and failure.calls:
            advice = "`n` runs a line, `p NAME` prints a value, `c` runs on and `q` quits."
            say(console(), f"\nDebugging {exercise.name}. {advice}", "bold")
            topic = target.bank.topic(exercise.topic)
            outline = Outline(target.submission, {topic.name: topic.exercises}, topic.supplies)
            debug(outline, exercise, failure.calls[-1])
            return
    say(console(), "There is no failing input to debug.")
