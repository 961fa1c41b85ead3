"""The entry point. Commands are imported by name on use, so that `--help` answers at once."""

import os
import sys
from importlib import import_module

import click
from click.shell_completion import CompletionItem

from patchexplainer.bot.cli.terminal import complain, route_diagnostics, say
from patchexplainer.model.errors import PatchExplainerError

COMMANDS = {
    "describe": "Suggest a title and description for a change or a pull request.",
    "check": "Say where a title or description does not fit its change.",
    "create": "Open a pull request for the current branch, through gh.",
    "hook": "Have `git commit` open with a suggested message.",
    "context": "Show what the model would see, without loading it.",
    "evaluate": "Replay history and compare the suggestions with what people wrote.",
    "score": "Score a file of predictions against a file of references.",
    "mine": "Turn merged history into a data set.",
    "train": "Train an adapter on a data set, on repositories or on an organisation.",
    "adapters": "List, promote and roll back adapters.",
    "validate": "Find the mistakes in an options file.",
    "setup": "Register the GitHub App, or check an existing set-up.",
    "serve": "Run the GitHub App.",
    "worker": "Run an extra worker for the App.",
    "status": "Report the App's queue, latency, failures and kept suggestions.",
    "action": "Handle one event inside a GitHub Actions job.",
    "completion": "Print the completion script for bash, zsh or fish.",
}


class LazyGroup(click.Group):
    """Finds each command as `command` in the module of the same name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.{cmd_name}").command
        return command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = [name for name in COMMANDS if name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(name, help=COMMANDS[name]) for name in names), *options]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="patchexplainer")
def cli() -> None:
    """Suggest pull request titles and descriptions in a repository's own style."""


def main() -> None:
    # On a busy machine, a model's thread that spins for its partner only keeps it waiting.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    route_diagnostics()
    try:
        sys.exit(cli(prog_name="patchexplainer", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        say(error.format_message())
    except click.ClickException as error:
        _refuse(error.format_message())
    except PatchExplainerError as error:
        _refuse(str(error))
    except OSError as error:  # such as a read-only or full data folder, wherever it is met
        place = f"cannot use {error.filename}: " if error.filename else ""
        _refuse(f"{place}{error.strerror or error}")
    except click.Abort:
        sys.exit(1)


def _refuse(message: str) -> None:
    complain(message)
    sys.exit(2)
