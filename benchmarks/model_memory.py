"""The peak memory of the App's model process, with the real model.

Changes arrive in bursts that fill a batch. Each burst is for the next organisation's adapter, and
there are more of those than the process keeps. The first two changes of a burst hide their
messages and are lengthened to the longest prompt, which is the most that the model has to hold.
"""

import asyncio
import resource
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil
from tokenizers import Tokenizer

from benchmarks.cli import POSITIVE, json_option, list_command, show
from benchmarks.sampling import read_sample
from patchexplainer.bot.worker.model_client import ModelProcess
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER, ModelChoice
from patchexplainer.model.context.build import build_context
from patchexplainer.model.context.style.history import AUTHOR_TITLES, choose_history
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.rows import Row
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import read_change
from patchexplainer.model.prompt import MAX_PROMPT_TOKENS, fit_prompt, render_prompt
from patchexplainer.model.records import PastChange, Snapshot, Words

ORGANISATIONS = 6
BURST = 8
LONGEST_IN_A_BURST = 2


@dataclass(frozen=True)
class Memory:
    peak_bytes: int
    after_each_burst: list[int]  # resident bytes
    adapters: int
    prompt_tokens: list[int]

    @property
    def workload(self) -> str:
        return (
            f"{len(self.prompt_tokens)} suggestions, {self.adapters} adapters, prompts of "
            f"{min(self.prompt_tokens):,} to {max(self.prompt_tokens):,} tokens"
        )


def measure(rows: Path, clones: str, count: int, seed: int) -> Memory:
    tokenizer = Tokenizer.from_file(str(model_folder(DEFAULT_MODEL) / "tokenizer.json"))

    def length(text: str) -> int:
        return len(tokenizer.encode(text, add_special_tokens=False))

    snapshots = [
        lengthened(snapshot, length) if place % BURST < LONGEST_IN_A_BURST else snapshot
        for place, snapshot in enumerate(islice(read_sample(rows, clones, seed, _read), count))
    ]
    if not snapshots:
        raise InputError(f"{rows} has no readable change")
    bursts = [snapshots[start : start + BURST] for start in range(0, len(snapshots), BURST)]
    with TemporaryDirectory() as home:
        names = (f"organisation-{number}" for number in range(min(ORGANISATIONS, len(bursts))))
        adapters = [Adapters(Path(home)).add(name, SHIPPED_ADAPTER) for name in names]
        resident = asyncio.run(_serve(bursts, adapters))
    # The system keeps the peak of the largest child that has ended, so no spike can be missed.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    tokens = [length(fit_prompt(build_context(snapshot), length)) for snapshot in snapshots]
    return Memory(peak, resident, len(adapters), tokens)


def _read(repository: Repository, row: Row) -> Snapshot:
    return read_change(repository, row.commit, messages=row.kind == "pull")


def lengthened(snapshot: Snapshot, length: Callable[[str], int]) -> Snapshot:
    """With a history that fills the prompt. Each digit of its titles is a token."""
    snapshot = replace(snapshot, words=Words())
    context = build_context(snapshot)
    for digits in range(MAX_PROMPT_TOKENS // AUTHOR_TITLES, 0, -1):
        own = (PastChange(f"Raise to {str(n) * digits}", "author") for n in range(AUTHOR_TITLES))
        past = replace(snapshot.past, by_author=tuple(own))
        prompt = render_prompt(replace(context, history=choose_history(past)))
        if length(prompt) <= MAX_PROMPT_TOKENS:
            break
    return replace(snapshot, past=past)


async def _serve(bursts: Sequence[Sequence[Snapshot]], adapters: Sequence[Path]) -> list[int]:
    model, resident = ModelProcess(ModelChoice()), []
    async with asyncio.TaskGroup() as group:
        running = group.create_task(model.run())
        for burst, adapter in zip(bursts, cycle(adapters)):
            await asyncio.gather(*(model.suggest(snapshot, adapter=adapter) for snapshot in burst))
            resident.append(max(child.memory_info().rss for child in psutil.Process().children()))
            print(f"burst {len(resident)}/{len(bursts)}", file=sys.stderr)
        running.cancel()
    return resident


def report(memory: Memory) -> str:
    sizes = ", ".join(f"{size / 1e9:.2f}" for size in memory.after_each_burst)
    return f"Peak {memory.peak_bytes / 1e9:.2f} GB: {memory.workload}.\nAfter each burst: {sizes}."


@list_command(__doc__)
@click.option("--count", default=60, type=POSITIVE, help="How many suggestions.")
@click.option("--seed", default=1, help="For the sample.")
@json_option
def main(as_json: bool, **options) -> None:
    memory = measure(**options)
    show(memory, partial(report, memory), as_json)


if __name__ == "__main__":
    main()
