"""Prints the speed table: each goal beside its baseline and what this machine measures.

Each part runs in a process of its own, one after another, and its result is kept in the cache
folder. So the same command resumes, and --again repeats a part. A count of 0 leaves a part out.
Parts that need a GPU, a data set or a tool that is not here are marked as not measured.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import torch

from benchmarks import engines
from benchmarks.cli import COUNT, POSITIVE, list_command
from benchmarks.llama_cpp_server import LLAMA_SERVER
from benchmarks.parts import Part, Saved, load, run
from benchmarks.rivals import program_options
from benchmarks.targets import Missing, table
from benchmarks.tools import AICOMMITS, PR_AGENT, TOOLS

COUNTS = {
    "titles": (30, "Changes for plain transformers + peft against ours."),
    "engines": (10, "Changes for CTranslate2 and llama.cpp against ours."),
    "float32": (10, "Changes with bfloat16 instructions off."),
    "rivals": (20, "Changes for whole commands."),
    "gpu": (200, "Changes on a GPU."),
    "training": (2, "Steps on the CPU."),
    "gpu-training": (30, "Steps on a GPU."),
    "memory": (60, "Suggestions for the model process."),
    "float32-memory": (60, "The same, with bfloat16 instructions off."),
}
CPU = {"CUDA_VISIBLE_DEVICES": ""}
NO_BFLOAT16 = CPU | {"ONEDNN_MAX_CPU_ISA": "AVX512_CORE_VNNI"}


@dataclass(frozen=True)
class Options:
    rows: Path
    clones: str
    data: Path | None
    cache: Path
    aicommits: Path | None
    pr_agent: Path | None
    pr_agent_count: int | None
    counts: Mapping[str, int]

    @property
    def changes(self) -> tuple[object, ...]:
        return self.rows.resolve(), "--clones", self.clones


def plan(options: Options) -> Iterator[Part]:
    counts, found = options.counts, tuple(engines.installed())
    no_gpu = "" if torch.cuda.is_available() else "no GPU"
    no_data = "" if options.data else "no --data"

    def speed(name: str, *flags: str, plain: bool = True) -> Part:
        ours, theirs = (counts[name], 0) if plain else (0, counts[name])
        arguments = (*options.changes, "--count", ours, "--engines-count", theirs, *flags)
        return Part(name, "benchmarks.speed", arguments, CPU)

    def training(name: str) -> Part:
        arguments = (options.data and options.data.resolve(), "--steps", counts[name])
        return Part(name, "benchmarks.training", arguments, CPU, no_data)

    def memory(name: str) -> Part:
        arguments = (*options.changes, "--count", counts[name])
        return Part(name, "benchmarks.model_memory", arguments, CPU)

    yield speed("titles", "--no-batched")
    yield replace(
        speed("engines", "--no-whole", "--no-batched", plain=False),
        lacks="" if found else "neither is installed",
        depends_on=found,
    )
    yield replace(speed("float32", "--no-whole", "--no-batched"), env=NO_BFLOAT16)
    yield _rivals(options)
    yield replace(speed("gpu", "--no-whole"), env={}, lacks=no_gpu)
    yield training("training")
    yield replace(training("gpu-training"), env={}, lacks=no_gpu or no_data)
    yield memory("memory")
    yield replace(memory("float32-memory"), env=NO_BFLOAT16)


def _rivals(options: Options) -> Part:
    programs = {AICOMMITS: options.aicommits, PR_AGENT: options.pr_agent}
    given = {name: path.absolute() for name, path in programs.items() if path}
    lacks = "" if LLAMA_SERVER else "no llama-server"
    flags = {
        "cache": options.cache.resolve(),
        "count": options.counts["rivals"],
        "pr-agent-count": options.pr_agent_count,
        **given,
    }
    arguments = (*options.changes, *(f"--{name}={value}" for name, value in flags.items() if value))
    lacks = lacks if given else "no --aicommits or --pr-agent"
    return Part("rivals", "benchmarks.rivals", arguments, CPU, lacks)


def outcome(part: Part, options: Options, again: Sequence[str]) -> Saved | Missing:
    if part.lacks or not options.counts[part.name]:
        return Missing(part.lacks or "left out")
    repeat = part.name in again
    # The rivals keep a journal of their own, from which each tool can be repeated alone.
    tools = [tool for tool in TOOLS if repeat or tool in again] if part.name == "rivals" else []
    if not (repeat or tools) and (saved := load(part, options.cache)):
        return saved
    click.echo(f"Measuring {part.name}", err=True)
    return run(part, options.cache, *(f"--again={tool}" for tool in tools)) or Missing("it failed")


def count_options(function: Callable[..., None]) -> Callable[..., None]:
    for name, (count, text) in reversed(COUNTS.items()):
        function = click.option(f"--{name}-count", default=count, type=COUNT, help=text)(function)
    return function


@list_command(__doc__)
@click.option(
    "--data", type=click.Path(exists=True, path_type=Path), help="A data set to train on."
)
@click.option("--cache", required=True, type=Path, help="Keeps the results and the rivals' model.")
@program_options
@click.option(
    "--again",
    multiple=True,
    type=click.Choice([*COUNTS, *TOOLS]),
    help="Repeat this part, or this tool's share of `rivals`.",
)
@count_options
@click.option("--pr-agent-count", type=POSITIVE, help="Give PR-Agent only the first so many.")
def main(again: Sequence[str], **given) -> None:
    counts = {name: given.pop(f"{name.replace('-', '_')}_count") for name in COUNTS}
    options = Options(counts=counts, **given)
    found = {part.name: outcome(part, options, again) for part in plan(options)}
    saved = {name: each for name, each in found.items() if isinstance(each, Saved)}
    click.echo(table(found | {name: each.result for name, each in saved.items()}))
    click.echo(f"\nCPU: {torch.cpu.get_capabilities()['cpu_name']}.")
    for when in dict.fromkeys(each.when for each in saved.values()):
        names = ", ".join(name for name, each in saved.items() if each.when == when)
        click.echo(f"Measured on {when}: {names}.")
    sys.exit(Missing("it failed") in found.values())


if __name__ == "__main__":
    main()
