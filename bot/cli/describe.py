"""`patchexplainer describe`."""

import json
from collections.abc import Iterator
from itertools import tee

import click

from patchexplainer.bot.cli.change_options import change_options
from patchexplainer.bot.cli.model_options import model_options
from patchexplainer.bot.cli.terminal import say
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.records import Snapshot, Suggestion
from patchexplainer.model.text.printable import printable_line

_SOURCES = {
    "author": "The title is the author's own.",
    "words": "The title is from the author's words.",
    "diff": "The title is drafted from the diff alone; check it.",
    "facts": "The title is composed from parsed facts.",
}


@click.command()
@change_options
@model_options
def command(snapshots: Iterator[Snapshot], as_json: bool, choice: ModelChoice) -> None:
    """Suggest a title and description for each CHANGE: a commit, a branch or BASE..HEAD.

    By default, for the current branch, or for the last commit on the default branch.
    """
    from patchexplainer.model.context.build import build_context
    from patchexplainer.model.suggest import Suggester

    snapshots, read = tee(snapshots)
    suggestions = Suggester(choice).suggest_many(map(build_context, snapshots))
    for place, (suggestion, snapshot) in enumerate(zip(suggestions, read, strict=True)):
        if as_json:
            say(_json(suggestion, snapshot.range))
        else:
            _show(suggestion, snapshot.range, first=place == 0)


def _json(suggestion: Suggestion, read: str) -> str:
    from patchexplainer.bot.comment import render

    title, description = suggestion.title_source != "author", suggestion.description.improves
    speaks = title or description
    return json.dumps(
        {
            "title": suggestion.title,
            "title_source": suggestion.title_source,
            "description": suggestion.description.text,
            "comment": render(suggestion, title=title, description=description) if speaks else "",
            "range": read,
        }
    )


def _show(suggestion: Suggestion, read: str, *, first: bool) -> None:
    say(("" if first else "\n") + suggestion.title, bold=True)
    say(f"\n{suggestion.description.text}\n")
    notes = [f"Read: {read}.", _SOURCES[suggestion.title_source]]
    based_on = dict.fromkeys((*suggestion.based_on, *suggestion.description.based_on))
    for label, items in (("Based on", based_on), ("Left out", suggestion.left_out)):
        if items:
            notes.append(f"{label}: {'; '.join(items)}.")
    say("\n".join(map(printable_line, notes)), dim=True, err=True)
