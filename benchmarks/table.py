"""Prints the table of docs/speed.md. It needs Linux, and the extras `train` and `dev`.

ROWS is a list of changes, as for `evaluate --rows`. Each finished part is kept in the cache folder
as PART.json, with every title and time. Parts that are named, as PART or PART=CHANGES, are run
afresh; with none named, those that are not yet kept are run.

\b
The parts `commands` and `chat` need these in the --rivals folder:
  micromamba create -p ollama -c conda-forge 'ollama=*=cpu*'
  mkdir aicommits && npm install --prefix aicommits aicommits
  python3.12 -m venv pr-agent && pr-agent/bin/pip install pr-agent
"""

import json
import os
import sys
import time
import traceback
from functools import partial
from pathlib import Path

import click
from pydantic_core import to_json

from benchmarks import footprint, rivals, titles
from benchmarks.cli import list_command, markdown
from benchmarks.scratch import git
from benchmarks.turns import HEADER, ROOT, Options

PARTS = {  # each with its usual number of changes
    "avx2": (partial(titles.titles, avx2=True), 20),
    "native": (partial(titles.titles, avx2=False), 20),
    "quality-avx2": (partial(titles.quality, avx2=True), 300),
    "quality": (partial(titles.quality, avx2=False), 300),
    "release": (titles.release, 20),
    "commands": (rivals.commands, 20),
    "chat": (rivals.chat, 5),
    "size": (footprint.size, 1),
    "action": (footprint.action, 1),
    "memory": (footprint.memory, 500),
}
_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


def _counts(context: click.Context, _: click.Parameter, named: tuple[str, ...]) -> dict[str, int]:
    counts = {}
    for name, _, count in (each.partition("=") for each in named):
        click.Choice(list(PARTS))(name, ctx=context)
        counts[name] = click.IntRange(1)(count or PARTS[name][1], ctx=context)
    return counts


@list_command(f"{__doc__}\nParts: {' '.join(f'{name}={n}' for name, (_, n) in PARTS.items())}")
@click.argument("parts", nargs=-1, callback=_counts)
@click.option("--cache", required=True, type=_FOLDER, help="Keeps the finished parts.")
@click.option("--rivals", type=_FOLDER, help="Where Ollama, aicommits and PR-Agent are.")
@click.option("--seed", default=1, help="For the sample.")
@click.option("--kept", is_flag=True, help="Run nothing; print the parts that are kept.")
def main(parts: dict[str, int], kept: bool, cache: Path, **given) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    files = {name: cache / f"{name}.json" for name in PARTS}
    missing = {name: count for name, (_, count) in PARTS.items() if not files[name].exists()}
    finished = [
        _run(name, Options(cache=cache, count=count, **given), files[name])
        for name, count in ({} if kept else parts or missing).items()
    ]
    saved = {name: json.loads(file.read_bytes()) for name, file in files.items() if file.exists()}
    click.echo(markdown(HEADER, [line for part in saved.values() for line in part["lines"]]))
    places = sorted({part["where"] for part in saved.values()})
    click.echo(f"\nMeasured {'; '.join(places) or 'nothing'}.")
    if absent := [name for name in PARTS if name not in saved]:
        click.echo(f"Not measured: {', '.join(absent)}.")
    sys.exit(not all(finished))


def _run(name: str, options: Options, file: Path) -> bool:
    """A failure spares the other parts, and leaves no older result to be taken for this one."""
    click.echo(f"{name}:", err=True)
    file.unlink(missing_ok=True)
    version = git(ROOT, "describe", "--always", "--dirty").strip()
    where, start = f"at {version} on {len(os.sched_getaffinity(0))} cores", time.perf_counter()
    try:
        result = PARTS[name][0](options)
    except Exception:
        traceback.print_exc()
        return False
    file.write_bytes(to_json({"where": where, **vars(result)}, indent=1))
    click.echo(f"{name} took {time.perf_counter() - start:.0f} s", err=True)
    return True


def _level_environment() -> None:
    """No GPU, no limit on one side's threads, and none of the caller's own settings."""
    for name in list(os.environ):
        if name.startswith("PATCHEXPLAINER_") or name.endswith("_NUM_THREADS"):
            del os.environ[name]
    os.environ.update(CUDA_VISIBLE_DEVICES="", PATCHEXPLAINER_ENV_FILE=os.devnull)


if __name__ == "__main__":
    _level_environment()
    main()
