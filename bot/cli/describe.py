"""`patchexplainer describe`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import tee
from typing import TYPE_CHECKING

import click

from patchexplainer.bot.cli.change_options import change_options
from patchexplainer.bot.cli.collector import collecting_rarely
from patchexplainer.bot.cli.model_options import personal_model_options, writing_options
from patchexplainer.bot.cli.terminal import say
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.records import Description, Preferences, Snapshot, Suggestion

if TYPE_CHECKING:
    from patchexplainer.bot.cli.origin import Origin


@click.command()
@collecting_rarely()
@change_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["title", "body", "commit"]),
    help="Print only that text, for git or gh.",
)
@click.option("--apply", "applies", is_flag=True, help="With --pr: show the change, ask, and edit.")
@click.option("--yes", "-y", is_flag=True, help="With --apply: do not ask.")
@personal_model_options
@writing_options
@click.pass_obj
def command(
    origin: Origin,
    snapshots: Iterator[Snapshot],
    as_json: bool,
    form: str | None,
    applies: bool,
    yes: bool,
    choice: ModelChoice,
    language: str,
    instructions: str,
) -> None:
    """Suggest a title and description for each CHANGE: a commit, a branch or BASE..HEAD.

    By default, for the current branch, or for the last commit on the default branch.
    """
    _check_usage(origin, as_json, form, applies, yes)
    preferences = origin.preferences(language, instructions)
    if form == "title":
        preferences = replace(preferences, describe="never")
    if form == "commit":  # a commit message has no sections to fill
        snapshots = (replace(snapshot, template="") for snapshot in snapshots)
    for place, (suggestion, snapshot) in enumerate(suggest(snapshots, choice, preferences)):
        if as_json:
            say(_json(suggestion, snapshot.range, origin))
        elif applies:
            _apply(suggestion, snapshot, origin, form, ask=not yes)
        else:
            if place and not form:
                say()
            _print(suggestion, origin, form)
            _notes(suggestion, snapshot, origin, form)


def suggest(
    snapshots: Iterator[Snapshot], choice: ModelChoice, preferences: Preferences
) -> Iterator[tuple[Suggestion, Snapshot]]:
    from patchexplainer.model.context.build import build_context
    from patchexplainer.model.suggest import Suggester

    snapshots, read = tee(snapshots)
    made = Suggester(choice).suggest_many(map(build_context, snapshots), preferences=preferences)
    for suggestion, snapshot in zip(made, read, strict=True):
        if preferences.describe == "never":
            suggestion = replace(suggestion, description=Description("", improves=False))
        yield suggestion, snapshot


def _check_usage(origin: Origin, as_json: bool, form: str | None, applies: bool, yes: bool) -> None:
    request = origin.request
    for is_wrong, message in (
        (as_json and (form or applies), "give --json without --format or --apply"),
        (form in ("body", "commit") and len(request.changes) > 1, f"one {form} needs one CHANGE"),
        (applies and origin.pr is None, "--apply edits a pull request; name one with --pr"),
        (applies and (request.title or request.body), "give --apply without --title or --body"),
        (applies and form == "commit", "--apply takes --format title or --format body"),
        (yes and not applies, "--yes goes with --apply"),
    ):
        if is_wrong:
            raise click.UsageError(message)


def _json(suggestion: Suggestion, read: str, origin: Origin) -> str:
    from patchexplainer.bot.pulls.comment import render

    title = origin.options.title and suggestion.title_source != "author"
    description = suggestion.description.improves
    speaks = title or description
    return json.dumps(
        {
            "title": suggestion.title,
            "title_source": suggestion.title_source,
            "description": suggestion.description.text,
            "comment": render(suggestion, title=title, description=description) if speaks else "",
            "range": read,
            "description_source": suggestion.description.source,
            "dropped": list(map(asdict, suggestion.dropped)),
            "writer": suggestion.chat_model or "built-in",
        }
    )


def _print(suggestion: Suggestion, origin: Origin, form: str | None) -> None:
    from patchexplainer.bot.cli.showing import show
    from patchexplainer.model.text.commit_message import commit_message

    text = suggestion.description.text.strip()
    if form is None:
        show(suggestion.title if origin.options.title else "", text)
    elif form == "title":
        say(suggestion.title)
    elif form == "commit":
        say(commit_message(suggestion.title, text))
    elif remote := origin.remote:
        from patchexplainer.bot.cli.apply import new_fields

        # It is going to replace the body, so it has to hold the author's words too.
        say(new_fields(remote.pull, origin.options, suggestion).get("body", remote.pull.body))
    elif text:
        say(text)


def _notes(suggestion: Suggestion, snapshot: Snapshot, origin: Origin, form: str | None) -> None:
    from patchexplainer.bot.cli.showing import show_notes

    unread = ["Your uncommitted edits were not read; --uncommitted reads them."]
    more = unread if origin.has_unread_edits(snapshot) else []
    show_notes(suggestion, snapshot.range, origin.options, more, title_only=form == "title")


def _apply(
    suggestion: Suggestion, snapshot: Snapshot, origin: Origin, form: str | None, *, ask: bool
) -> None:
    from patchexplainer.bot.cli.apply import apply, new_fields

    assert origin.remote
    _notes(suggestion, snapshot, origin, form)
    fields = new_fields(origin.remote.pull, origin.options, suggestion)
    chosen = {name: text for name, text in fields.items() if form in (None, name)}
    apply(origin.remote, chosen, ask=ask)
