"""`patchexplainer check`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, BinaryIO

import click
from click.core import ParameterSource

from patchexplainer.bot.cli.change_options import change_options
from patchexplainer.bot.cli.collector import collecting_rarely
from patchexplainer.bot.cli.model_options import personal_model_options
from patchexplainer.bot.cli.terminal import complain, say
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import ModelError
from patchexplainer.model.records import Context, Finding, Lines, Preferences
from patchexplainer.model.text.printable import printable_line

if TYPE_CHECKING:
    from patchexplainer.bot.cli.origin import Origin

_MAX_BODY_BYTES = 1_000_000


@click.command()
@collecting_rarely()
@change_options
@click.option("--body-file", type=click.File("rb"), help="Your description, or - for stdin.")
@personal_model_options
@click.pass_obj
def command(
    origin: Origin,
    /,
    as_json: bool,
    body_file: BinaryIO | None,
    choice: ModelChoice,
    **_: object,
) -> None:
    """Check a title and description against CHANGE: a commit, a branch or BASE..HEAD.

    With neither given, check the change's own commit message, or with --pr the pull request's
    text. Exits with 1 if anything is found.
    """
    from patchexplainer.model.check import as_shown, check, check_message, with_message
    from patchexplainer.model.context.build import build_context

    body, count = _read_body(body_file), 0
    audit = _auditor(choice)
    has_text = body is not None or _is_given("title") or _is_given("body") or bool(origin.pr)
    # Searching far back would take a third of the time, and only refines a title's scope.
    origin = replace(origin, request=replace(origin.request, recent_only=True))
    preferences = origin.preferences()
    for snapshot in origin.snapshots():
        if remote := origin.remote:
            snapshot = as_shown(
                snapshot, snapshot.words.title, origin.request.body or remote.pull.body
            )
        if body is not None:
            snapshot = replace(snapshot, words=replace(snapshot.words, body=body))
        context = build_context(snapshot)
        if not has_text:
            context = with_message(context)
        findings = (check if has_text else check_message)(context, preferences)
        _show(() if as_json else findings)  # before a model, which may be slow, is asked
        by_model = audit(context, preferences)
        _show(() if as_json else by_model)
        findings += by_model
        count += len(findings)
        if as_json:
            say(_json(findings, context, snapshot.range))
        else:
            _sum_up(len(findings), context, snapshot.range, is_message=not has_text)
    click.get_current_context().exit(1 if count else 0)


def _auditor(choice: ModelChoice) -> Callable[[Context, Preferences], list[Finding]]:
    """Asks a trusted chat model. Without one, the writers are not even imported."""
    if not choice.may_chat:
        return lambda *_: []
    from patchexplainer.model.suggest import Suggester

    suggester = Suggester(choice)

    def audit(context: Context, preferences: Preferences) -> list[Finding]:
        try:
            return suggester.audit(context, preferences)
        except ModelError as error:
            complain(f"checked by the rules alone, because {error}")
            return []

    return audit


def _is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _read_body(file: BinaryIO | None) -> str | None:
    from patchexplainer.model.context.diff.parse import decode_text

    if file is None:
        return None
    if _is_given("body"):
        raise click.UsageError("give only one of --body and --body-file")
    if file.name == "<stdin>" and click.get_current_context().params["diff"] == "-":
        raise click.UsageError("only one of --diff and --body-file can be standard input")
    if len(data := file.read(_MAX_BODY_BYTES + 1)) > _MAX_BODY_BYTES:
        raise click.UsageError(f"{file.name} is too long for a description")
    return decode_text(data)


def _json(findings: list[Finding], context: Context, read: str) -> str:
    found = list(map(asdict, findings))
    return json.dumps({"findings": found, "range": read, "left_out": context.left_out})


def _show(findings: Iterable[Finding]) -> None:
    for finding in findings:
        say(f"{finding.kind} ({finding.rule})", bold=True)
        details = (
            (">", finding.quote),
            ("", finding.reason),
            ("Overtaken by:", finding.overtaken_by),
            ("At:", ", ".join(map(_place, finding.lines))),
            ("Write instead:" if finding.quote else "Add:", finding.correction),
        )
        for label, text in details:
            if text:
                say("  " + printable_line(" ".join(f"{label} {text}".split())))
        say()


def _sum_up(count: int, context: Context, read: str, *, is_message: bool) -> None:
    say(f"{count or 'No'} finding{'s' * (count != 1)}.")
    checked = f"the commit message “{context.words.title}”" if is_message else "your text"
    notes = [f"Checked {checked} against {read}."]
    if context.left_out:
        notes.append(f"Left out: {'; '.join(context.left_out)}.")
    say("\n".join(map(printable_line, notes)), dim=True, err=True)


def _place(lines: Lines) -> str:
    last = f"-{lines.last}" if lines.last > lines.first else ""
    return f"{lines.path}:{lines.first}{last}" + " (old)" * lines.old
