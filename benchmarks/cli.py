"""What the benchmarks' command lines share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path

import click

from patchexplainer.model.errors import PatchExplainerError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def list_command(text: str) -> Callable[[Callable[..., None]], click.Command]:
    """A command that reads a list of changes, and passes `rows` and `clones`."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @click.command(help=text, context_settings={"show_default": True})
        @click.argument("rows", type=FILE)
        @click.option("--clones", required=True, help="Where the clones are: DIR/{owner}/{name}.")
        @wraps(function)
        def command(**options) -> None:
            try:
                function(**options)
            except PatchExplainerError as error:
                raise click.UsageError(str(error)) from error

        return command

    return decorate


def markdown(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    head, *body = (f"| {' | '.join(cells)} |" for cells in (header, *rows))
    return "\n".join([head, "|---" * len(header) + "|", *body])
