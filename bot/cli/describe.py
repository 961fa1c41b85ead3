"""`patchexplainer describe`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import tee

import click

from patchexplainer.bot.cli.change_options import change_options
from patchexplainer.bot.cli.model_options import model_options
from patchexplainer.bot.cli.terminal import say
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.records import Preferences, Snapshot, Suggestion
from patchexplainer.model.text.printable import printable_line
from patchexplainer.model.writers.offered import offered_text

_SOURCES = {
    "author": "The title is the author's own.",
    "words": "The title is from the author's words.",
    "diff": "The title is drafted from the diff alone; check it.",
    "facts": "The title is composed from parsed facts.",
}


@click.command()
@change_options
@model_options
@click.option("--language", default="", help="A chat model's language.  [default: the titles']")
@click.option("--instructions", default="", metavar="TEXT", help="Your own, for a chat model.")
def command(
    snapshots: Iterator[Snapshot],
    as_json: bool,
    choice: ModelChoice,
    language: str,
    instructions: str,
) -> None:
    """Suggest a title and description for each CHANGE: a commit, a branch or BASE..HEAD.

    By default, for the current branch, or for the last commit on the default branch.
    """
    from patchexplainer.model.context.build import build_context
    from patchexplainer.model.suggest import Suggester

    snapshots, read = tee(snapshots)
    suggestions = Suggester(choice).suggest_many(
        map(build_context, snapshots),
        preferences=Preferences(instructions=instructions, language=language),
    )
    for place, (suggestion, snapshot) in enumerate(zip(suggestions, read, strict=True)):
        if as_json:
            say(_json(suggestion, snapshot.range))
        else:
            _show(suggestion, snapshot.range, first=place == 0)


def _json(suggestion: Suggestion, read: str) -> str:
    from patchexplainer.bot.pulls.comment import render

    title, description = suggestion.title_source != "author", suggestion.description.improves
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
        }
    )


def _show(suggestion: Suggestion, read: str, *, first: bool) -> None:
    say(("" if first else "\n") + suggestion.title, bold=True)
    text = suggestion.description.text.strip()
    say(f"\n{text}\n" if text else "")
    notes = [f"Read: {read}.", _SOURCES[suggestion.title_source]]
    if not offered_text(suggestion.description):
        notes.append("No description to suggest; please say what this changes, and why.")
    based_on = dict.fromkeys((*suggestion.based_on, *suggestion.description.based_on))
    for label, items in (("Based on", based_on), ("Left out", suggestion.left_out)):
        if items:
            notes.append(f"{label}: {'; '.join(items)}.")
    notes += [f"Dropped, as it {each.reason}: {each.sentence}" for each in suggestion.dropped]
    say("\n".join(map(printable_line, notes)), dim=True, err=True)
