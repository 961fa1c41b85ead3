"""The arguments that say which change to read, shared by the commands that read one."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from patchexplainer.model.errors import InputError


def complete_branch(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """Branches and tags, also as the end of a range."""
    from patchexplainer.model.git import process

    before, dots, _start = typed.rpartition("..")
    listing = [
        "for-each-ref",
        "--format=%(refname:short)",
        "refs/heads",
        "refs/remotes",
        "refs/tags",
    ]
    try:
        names = process.run(["-C", ctx.params.get("repo") or ".", *listing], process.environment())
    except InputError:
        return []
    whole = (before + dots + name for name in names.decode(errors="replace").split())
    return [name for name in whole if name.startswith(typed)]


_OPTIONS = (
    click.argument("changes", metavar="[CHANGE]...", nargs=-1, shell_complete=complete_branch),
    click.option("--repo", metavar="DIR", help="The repository.  [default: the current one]"),
    click.option("--staged", is_flag=True, help="Read the staged change."),
    click.option("--uncommitted", is_flag=True, help="Read all edits since the last commit."),
    click.option("--pr", metavar="NUMBER|URL", help="Read a pull request from GitHub."),
    click.option(
        "--diff",
        type=click.Path(readable=False),
        metavar="FILE",
        help="Read a diff file, or - for standard input.",
    ),
    click.option("--title", default="", metavar="TEXT", help="Your draft title."),
    click.option("--body", default="", metavar="TEXT", help="Your draft description."),
    click.option("--ignore-messages", is_flag=True, help="Hide the change's commit messages."),
    click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each change."),
)


def change_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes `snapshots: Iterator[Snapshot]` and `as_json: bool`.

    `click.pass_obj` gives their `Origin`, which has the repository's options.
    """

    @wraps(function)
    def command(**options: Any) -> None:
        # Imported on use, so that `--help` answers at once.
        from patchexplainer.bot.cli.origin import Origin
        from patchexplainer.model.git.request import ChangeRequest

        given = [field.name for field in fields(ChangeRequest) if field.name in options]
        request = ChangeRequest(**{name: options.pop(name) for name in given})
        click.get_current_context().obj = origin = Origin(request, options.pop("pr"))
        function(snapshots=origin.snapshots(), **options)

    decorated: Callable[..., None] = command
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
