"""`patchexplainer validate`"""

import json
from collections.abc import Iterator
from pathlib import Path
from posixpath import basename

import click
from pydantic import BaseModel

from patchexplainer.bot.cli.terminal import say
from patchexplainer.bot.pulls.options import PATH, PATHS, Reading, read_files
from patchexplainer.bot.pulls.options_schema import options_schema
from patchexplainer.bot.pulls.options_yaml import Written
from patchexplainer.model.errors import InputError
from patchexplainer.model.text.printable import printable_line

_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True)
_MOST_BYTES = 512_000  # as much as GitHub would give us


@click.command("validate")
@click.argument("file", required=False, type=_FILE)
@click.option("--defaults", type=_FILE, help="The organisation's file, which FILE overrides.")
@click.option("--show", is_flag=True, help="Print the options that hold, and who set each.")
@click.option("--schema", is_flag=True, help="Print the JSON schema for editors instead.")
def command(file: str | None, defaults: str | None, show: bool, schema: bool) -> None:
    """Find the mistakes in an options file, and exit with 1 if there are any.

    FILE is this repository's .github/patchexplainer.yml, as it is on disk, unless you name another.
    Use - for standard input.
    """
    if schema:
        if file or defaults or show:
            raise click.UsageError("give --schema alone")
        say(options_schema().rstrip())
        return
    if file == defaults == "-":
        raise click.UsageError("only one of the files can be standard input")
    file = file or _find_file()
    if not (file or defaults or show):
        raise InputError(f"this repository has no {PATH}; name the file to validate")
    reading = read_files(_read(file), _read(defaults))
    for name, written in ((defaults, reading.inherited), (file, reading.own)):
        if name:
            for line in _report("<stdin>" if name == "-" else name, written):
                say(printable_line(line), err=show)
    if show:
        say("\n".join(_as_yaml(reading.options, reading)))
    click.get_current_context().exit(int(bool(reading.own.mistakes or reading.inherited.mistakes)))


def _find_file() -> str | None:
    here = Path.cwd()
    top = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    # Only the organisation's repository may keep the file at its root.
    names = [*PATHS, *map(basename, PATHS)] if top.name == ".github" else PATHS
    found = (top / name for name in names if (top / name).is_file())
    return next((str(path.relative_to(here) if top == here else path) for path in found), None)


def _read(name: str | None) -> str:
    if name is None:
        return ""
    with click.open_file(name, "rb") as stream:
        return str(stream.read(_MOST_BYTES).decode(errors="replace"))


def _report(name: str, written: Written) -> list[str]:
    mistakes = sorted(written.mistakes, key=lambda mistake: mistake.line)
    lines = [f"{name}:{m.line}: {'' if m.key else 'this line '}{m.text}" for m in mistakes]
    return lines or [f"{name}: no mistakes"]


def _as_yaml(section: BaseModel, reading: Reading, prefix: str = "") -> Iterator[str]:
    indent = "  " * prefix.count(".")
    for name, value in section:
        if isinstance(value, BaseModel):
            yield f"{indent}{name}:"
            yield from _as_yaml(value, reading, f"{prefix}{name}.")
            continue
        line = f"{indent}{name}: {json.dumps(value, ensure_ascii=False)}"  # JSON is YAML too
        if reading.own.sets(prefix + name):
            line += "  # repository"
        elif reading.inherited.sets(prefix + name):
            line += "  # organisation"
        yield line
