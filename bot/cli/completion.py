"""`patchexplainer completion`."""

import click
from click.shell_completion import get_completion_class

from patchexplainer.bot.cli.terminal import say


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and branches in a shell.

    In ~/.bashrc, for example: eval "$(patchexplainer completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    say(
        completer(
            ctx.find_root().command, {}, "patchexplainer", "_PATCHEXPLAINER_COMPLETE"
        ).source()
    )
