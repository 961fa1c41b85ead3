"""The options that choose a model, shared by the commands that run one."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from patchexplainer.model.choice import Writer


def writing_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Passes `language` and `instructions`, which come before the repository's."""
    language = click.option(
        "--language", default="", help="A chat model's language.  [default: the titles']"
    )
    instructions = click.option(
        "--instructions", default="", metavar="TEXT", help="Your own, for a chat model."
    )
    return language(instructions(command))


def personal_model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """For a contributor's commands, which also read the personal settings file."""
    return model_options(command, personal=True)


def model_options(command: Callable[..., Any], *, personal: bool = False) -> Callable[..., Any]:
    """Passes `choice`, from the options or else the operator's settings."""

    @click.option(
        "--model", metavar="NAME", help="A Hugging Face model or folder, or the server's."
    )
    @click.option(
        "--adapter",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A LoRA adapter's folder, in place of the shipped one.",
    )
    @click.option("--endpoint", metavar="URL", help="An OpenAI-compatible server to ask instead.")
    @click.option(
        "--writer",
        type=click.Choice(get_args(Writer)),
        help="Who writes the description.  [default: auto: a model that passes a test]",
    )
    @wraps(command)
    def with_choice(**options: Any) -> Any:
        from patchexplainer.bot.settings.load import MODEL_OPTIONS, load_settings

        given = {name: options.pop(name) for name in MODEL_OPTIONS}
        given = {name: value for name, value in given.items() if value}
        settings = load_settings(personal=personal, endpoint=given.get("endpoint"))
        return command(choice=replace(settings.choice, **given), **options)

    return with_choice
