"""Times a title by each path, in one run, on the same weights and prompts.

It uses a GPU if there is one. On a CPU it also times CTranslate2 and llama.cpp's server, where
those are installed. ONEDNN_MAX_CPU_ISA=AVX512_CORE_VNNI switches bfloat16 instructions off.
"""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mean

import click
import torch

from benchmarks import engines
from benchmarks.cli import COUNT, json_option, list_command, markdown, show
from benchmarks.race import BATCHED, OURS, PLAIN, WHOLE, Lap, Race, Runner, take_turns
from benchmarks.sampling import sample
from patchexplainer.model.backends.fast import FastBackend
from patchexplainer.model.errors import InputError
from patchexplainer.model.prompt import fit_prompt
from patchexplainer.model.records import Context
from patchexplainer.model.suggest import Suggester

GPU_BATCHED_TITLES = 320


@dataclass(frozen=True)
class Options:
    rows: Path
    clones: str
    count: int
    engines_count: int
    whole: bool
    batched: bool
    seed: int


def measure(options: Options) -> Race:
    wanted = max(options.count, options.engines_count)
    examples = list(islice(sample(options.rows, options.clones, options.seed), wanted + 1))
    if len(examples) < 2:
        raise InputError("it needs a change to warm up on, and at least one to time")
    warm_up, *examples = examples
    contexts, suggester = [example.context for example in examples], Suggester()
    backend = suggester.load()
    assert isinstance(backend, FastBackend)
    with ExitStack() as stack:
        runners = _baselines(stack, backend, options)
        runners[OURS] = Runner(lambda context: next(suggester.draft_many([context])), wanted)
        if options.whole:
            runners[WHOLE] = Runner(lambda context: suggester.suggest(context).title, wanted)
        laps = take_turns(runners, warm_up, examples)
    if options.batched:
        laps[BATCHED] = _batched(suggester, contexts)
    tokens = mean(len(backend.encode(_prompt(backend, context))) for context in contexts)
    references = [example.title for example in examples]
    return Race(references, laps, tokens, _hardware(backend), _floor(backend, tokens))


def _baselines(stack: ExitStack, backend: FastBackend, options: Options) -> dict[str, Runner]:
    def runner(engine: engines.Engine, count: int) -> Runner:
        return Runner(lambda context: engine(_prompt(backend, context)), count)

    runners = {PLAIN: runner(engines.plain(), options.count)} if options.count else {}
    if options.engines_count and not torch.cuda.is_available():
        for name, engine in stack.enter_context(engines.others()).items():
            runners[name] = runner(engine, options.engines_count)
    return runners


def _prompt(backend: FastBackend, context: Context) -> str:
    return fit_prompt(context, lambda text: len(backend.encode(text)))


def _batched(suggester: Suggester, contexts: Sequence[Context]) -> list[Lap]:
    queue = list(contexts)
    if torch.cuda.is_available():
        queue *= -(-GPU_BATCHED_TITLES // len(queue))
        list(suggester.draft_many(queue))  # each size of batch captures its graph on first use
    start = time.perf_counter()
    titles = list(suggester.draft_many(queue))
    each = (time.perf_counter() - start) / len(titles)
    return [Lap(each, title) for title in titles[: len(contexts)]]


def _hardware(backend: FastBackend) -> str:
    like = backend.network.like
    device = str(like.device) if like.is_mps else f"CPU (threads: {torch.get_num_threads()})"
    numbers = str(like.dtype).removeprefix("torch.")
    return f"{torch.cuda.get_device_name() if like.is_cuda else device}, {numbers}"


def _floor(backend: FastBackend, prompt_tokens: float) -> float | None:
    """Seconds for a prompt's matrix products at the rate of one large product."""
    like = backend.network.like
    # torch's float32 product is not the fastest that a CPU has, so it gives no floor.
    if not like.is_cpu or like.dtype != torch.bfloat16:
        return None
    square, times = torch.randn(2048, 2048).to(like), []
    for _ in range(10):
        start = time.perf_counter()
        torch.nn.functional.linear(square, square)
        times.append(time.perf_counter() - start)
    return prompt_tokens * backend.network.size / 2048**3 * min(times)


def report(race: Race) -> str:
    baseline = PLAIN if PLAIN in race.laps else OURS
    header = ("Path", "Changes", "Mean seconds", "Speed", "BLEU", "Difference", "Same title")
    margins = {path: race.margin(path, baseline) for path in race.laps}
    rows = [
        (
            path,
            str(each.count),
            f"{each.seconds:.3f}",
            f"{each.speed_up:.2f}x",
            f"{each.bleu:.1f}",
            each.difference,
            str(each.same),
        )
        for path, each in margins.items()
    ]
    lines = [
        f"Each line is set against {baseline} on the same changes, with a paired 95% interval.",
        f"Prompts of {race.prompt_tokens:.0f} tokens on average; {race.hardware}.",
    ]
    if race.floor_seconds:
        lines.append(f"The prompt's matrix products alone need {race.floor_seconds:.2f} s.")
    return "\n".join([markdown(header, rows), "", *lines])


@list_command(__doc__)
@click.option("--count", default=30, type=COUNT, help="Changes for transformers + peft.")
@click.option("--engines-count", default=10, type=COUNT, help="For CTranslate2 and llama.cpp.")
@click.option("--whole/--no-whole", default=True, help="Also time the whole suggestion.")
@click.option("--batched/--no-batched", default=True, help="Also time titles in batches.")
@click.option("--seed", default=1, help="For the sample.")
@json_option
def main(as_json: bool, **options) -> None:
    race = measure(Options(**options))
    show(race, partial(report, race), as_json)


if __name__ == "__main__":
    main()
