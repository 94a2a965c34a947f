"""Commands for people who write topics."""

import os
import shlex
import textwrap
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from rich.console import Console

from mlkata import audit as auditing
from mlkata.audit.findings import Findings, Gate
from mlkata.bank import Bank, builtin_root, scaffold
from mlkata.cli.options import Flag
from mlkata.errors import UserError, unknown
from mlkata.origin import is_handed_in
from mlkata.render.terminal import console

AtLeastOne = Annotated[int, Parameter(validator=validators.Number(gte=1))]
_LONGEST_DETAIL = 2500
_USUAL_FOLDER = Path("bank")
_CORES = os.cpu_count() or 1


def _nearby_bank() -> Path | None:
    if is_handed_in(Path()):
        raise UserError("This folder is among a course's submissions, so it is no bank of yours. Give one with --bank.")
    return next((folder for folder in (Path(), _USUAL_FOLDER) if (folder / "solutions").is_dir()), None)


def _bank_at(folder: Path | None) -> tuple[Bank, list[str]]:
    """The bank to work on, over the built-in one, and the names of its own topics."""
    root = (folder or _nearby_bank() or builtin_root()).resolve()
    bank = Bank.with_builtin([root])
    return bank, [name for name in bank.names if bank.topic(name).root == root]


def _require_among(topics: Iterable[str], own: list[str]) -> None:
    for name in topics:
        if name not in own:
            raise unknown("topic in this bank", name, own)


def new_topic(
    name: str | None = None,
    /,
    *,
    original: Annotated[str | None, Parameter(name="--from")] = None,
    one_file: Flag = False,
    bank: Path | None = None,
) -> None:
    """Start a topic in a private bank. It passes the audit as it stands.

    Parameters
    ----------
    name
        The new topic's name. With --from it may be left out, and the copy then hides the original.
    original
        Copy this built-in topic instead of a one-exercise example.
    one_file
        Start from a solution and its contract alone.
    bank
        The bank's folder, made if need be. By default the current folder if it is a bank, else ./bank.
    """
    if not (name := name or original):
        raise UserError("Give the new topic a name, or copy one with --from TOPIC.")
    if one_file and original:
        raise UserError("--from copies all of a topic's files, so it cannot go with --one-file.")
    root = bank or _nearby_bank() or _USUAL_FOLDER
    for path in scaffold.new_topic(
        root, name, Bank.with_builtin().topic(original) if original else None, one_file=one_file
    ):
        print(path)
    option = f" --bank {shlex.quote(str(root))}"
    steps = "Edit it, then run" if one_file else f"Edit these, then run `mlkata build{option}` and"
    print(f"\n{steps} `mlkata audit {name}{option}`.")
    print(f"To set it as homework: mlkata assign NAME {name}{option}")


def build(*topics: str, bank: Path | None = None) -> None:
    """Regenerate the stubs in exercises/ from solutions/.

    Parameters
    ----------
    topics
        The topics to build. By default, all of the bank's.
    bank
        The bank's folder. By default the current folder or ./bank if either is a bank, else the built-in bank.
    """
    opened, own = _bank_at(bank)
    _require_among(topics, own)
    for topic in map(opened.topic, topics or own):
        if topic.has_current_stub:
            print(f"exercises/{topic.name}.py is up to date")
        else:
            topic.write_stub()
            print(f"exercises/{topic.name}.py written")


def audit(
    *topics: str,
    bank: Path | None = None,
    seeds: AtLeastOne = 3,
    first_seed: int = 0,
    only: Annotated[list[Gate] | None, Parameter(negative="", consume_multiple=True)] = None,
    jobs: AtLeastOne = _CORES,
) -> int:
    """Test a bank's checks: are they complete, fair and sharp, and do they kill mutants?

    Parameters
    ----------
    topics
        The topics to audit. By default, all of the bank's.
    bank
        The bank's folder. By default the current folder or ./bank if either is a bank, else the built-in bank.
    seeds
        How many different sets of cases to try.
    first_seed
        The seed to start from.
    only
        The gates to run. By default, all.
    jobs
        How many topics to audit at once.
    """
    opened, own = _bank_at(bank)
    own += [
        name for name, path in opened.question_files.items() if name not in own and path.parents[1] == opened.roots[0]
    ]
    _require_among(topics, own)
    out = console()
    totals: Counter[str] = Counter()
    faults = 0
    chosen = range(first_seed, first_seed + seeds)
    for findings in auditing.audit(opened, topics or own, chosen, only or auditing.GATES, jobs):
        _print_findings(out, findings)
        totals.update(findings.counts)
        faults += len(findings.faults)
    if len(topics or own) > 1:
        out.print(f"In all: {_figures(totals)}", soft_wrap=True)
    out.print(f"{faults} fault{'s' * (faults != 1)}" if faults else "The audit passes.", style="bold")
    return 1 if faults else 0


def _print_findings(out: Console, findings: Findings) -> None:
    out.print(findings.topic, style="bold red" if findings.faults else "bold green", end=" ")
    out.print(_figures(findings.counts), soft_wrap=True)
    for (gate, subject), details in findings.faults.items():
        times = f" ({len(details)} times)" if len(details) > 1 else ""
        out.print(f"  {gate}: {subject}{times}", style="red", soft_wrap=True)
        if shortest := min(details, key=len):
            out.print(textwrap.indent(shortest[:_LONGEST_DETAIL], " " * 6), soft_wrap=True)
    for remark in findings.remarks:
        out.print(f"  {remark}", style="yellow", soft_wrap=True)
    for advice in findings.advice:
        out.print(f"  optional: {advice}", style="dim", soft_wrap=True)


def _figures(counts: Counter[str]) -> str:
    templates = {
        "exercises": "{exercises} exercises, {checks} checks, {mistakes} known mistakes",
        "correct answers": "{false failures} false failures in {correct answers} correct answers",
        "mistakes tried": "of {mistakes tried} mistakes tried, {mistakes caught} caught, "
        "{mistakes named} named and {mistakes misnamed} misnamed",
        "edge cases tried": "{edge cases dropped} of {edge cases tried} edge cases dropped as unfair",
        "mutants": "of {mutants} mutants, {mutants killed} killed and {mutants equivalent} equivalent",
        "concept questions": "{by-hand generators} by-hand generators, {concept questions} concept questions",
    }
    return "; ".join(template.format_map(counts) for key, template in templates.items() if counts[key])
