"""`describe --pr --apply`: show what would change, ask, and edit the pull request."""

from difflib import unified_diff

import click

from patchexplainer.bot.cli.pull_request import RemotePull
from patchexplainer.bot.cli.terminal import complain, say, say_diff
from patchexplainer.bot.github.pull import LONGEST, Pull
from patchexplainer.bot.pulls import policy
from patchexplainer.bot.pulls.options import Options
from patchexplainer.bot.store.state import Advice, State
from patchexplainer.model.errors import InputError
from patchexplainer.model.records import Suggestion
from patchexplainer.model.text.body import apply_description, is_marker


def new_fields(pull: Pull, options: Options, suggestion: Suggestion) -> dict[str, str]:
    """The title and body that `/explain` and then `/explain apply` would write."""
    state = State(advice=Advice("", suggestion, insisted=True))
    offer, fields = policy.offer(pull, options, state), {}
    if offer.title:
        fields["title"] = offer.title
    if offer.description:
        fields["body"] = apply_description(pull.body, offer.description, pull.template)
    return fields


def apply(remote: RemotePull, fields: dict[str, str], *, ask: bool) -> None:
    pull = remote.pull
    if not fields:
        say(f"Nothing to change in {pull.ref}.", err=True)
        return
    if any(len(text) > LONGEST[name] for name, text in fields.items()):
        raise InputError("not applied: the result would be longer than GitHub allows")
    for name, text in fields.items():
        say(f"{name.capitalize()}:", bold=True)
        lines = unified_diff(_lines(getattr(pull, name)), _lines(text), lineterm="")
        say_diff(list(lines)[3:])
    parts = " and ".join(fields)
    if ask and not click.confirm(f"Change the {parts} of {pull.ref}?", err=True):
        say("Nothing was changed.", err=True)
        raise click.Abort
    for name in remote.edit(fields):
        complain(f"someone edited the {name} just as we did; their text is in the edit history")
    say(f"Changed the {parts} of {pull.url}", err=True)


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if not is_marker(line)]
