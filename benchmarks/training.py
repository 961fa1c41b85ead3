"""Training speed in tokens a second: ours against a plain transformers + peft loop.

python -m benchmarks.training DATASET [--steps 2] [--json]

Every loop starts from the same weights and takes the same examples in the same steps, after
warming up on others. Padding is not counted as tokens. A GPU is used if there is one.
"""

import gc
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click
import torch
from torch.nn.utils.rnn import pad_sequence

from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from patchexplainer.model.data.dataset import read_examples
from patchexplainer.model.training.batches import plan_steps
from patchexplainer.model.training.corpus import read_corpus
from patchexplainer.model.training.encoding import Encoded
from patchexplainer.model.training.loop import Trainer
from patchexplainer.model.training.network import Base, build_network, read_base, trainable
from patchexplainer.model.training.processes import hardware, join_processes
from patchexplainer.model.training.recipe import Recipe
from patchexplainer.model.training.run import encoder_for, ready_network, with_clusters

Step = Callable[[Sequence[Encoded]], object]


def plain_loop(base: Base, recipe: Recipe, device: Any, dtype: torch.dtype) -> Step:
    """The usual loop, with the model's own loss. It has no cluster tokens, which only helps it."""
    network = build_network(base, recipe, [], dtype).to(device)
    optimizer = torch.optim.AdamW(trainable(network).values(), lr=1e-4)
    rows = 1 if device.type == "cpu" else 8

    def step(examples: Sequence[Encoded]) -> None:
        for start in range(0, len(examples), rows):
            batch = examples[start : start + rows]
            pairs = [(each.prompt.tolist(), [*each.title, *each.summary]) for each in batch]
            inputs = [torch.tensor(prompt + answer) for prompt, answer in pairs]
            labels = [torch.tensor([-100] * len(prompt) + answer) for prompt, answer in pairs]
            network(
                input_ids=pad_sequence(inputs, batch_first=True).to(device),
                labels=pad_sequence(labels, batch_first=True, padding_value=-100).to(device),
                use_cache=False,
            ).loss.backward()
        torch.nn.utils.clip_grad_norm_(trainable(network).values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    return step


def our_loop(base: Base, recipe: Recipe, tokens: dict[str, int], processes: Any) -> Step:
    trainer = Trainer(ready_network(base, recipe, tokens, processes), recipe, processes)
    return lambda examples: trainer.step(examples, 0.5)


def measure(step: Step, plan: list[list[Encoded]], warm_up: int) -> float:
    def now() -> float:
        if torch.accelerator.is_available():
            torch.accelerator.synchronize()
        return time.perf_counter()

    for examples in plan[:warm_up]:
        step(examples)
    began = now()
    for examples in plan[warm_up:]:
        step(examples)
    return sum(len(each) for examples in plan[warm_up:] for each in examples) / (now() - began)


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, path_type=Path))
@click.option("--model", default=DEFAULT_MODEL, help="A causal model.")
@click.option("--steps", type=click.IntRange(1), help="[default: 2 on a CPU, 30 on a GPU]")
@click.option("--batch-size", type=click.IntRange(1))
@click.option("--json", "as_json", is_flag=True)
def main(
    dataset: Path, model: str, steps: int | None, batch_size: int | None, as_json: bool
) -> None:
    processes, base = join_processes(), read_base(model)
    on_cpu = processes.device.type == "cpu"
    recipe = Recipe(model, SHIPPED_ADAPTER if model == DEFAULT_MODEL else None)
    recipe = replace(recipe, batch_size=batch_size)
    size, warm_up = recipe.examples_a_step(on_cpu=on_cpu), 1 if on_cpu else 10
    wanted = size * (warm_up + (steps or (2 if on_cpu else 30)))
    corpus = read_corpus(islice(read_examples(dataset), wanted), recipe, encoder_for(base, recipe))
    if len(corpus.titles) < wanted:
        raise click.ClickException(f"the data set needs {wanted} examples")
    epochs, tokens = with_clusters(corpus, recipe, base)
    plan = plan_steps(epochs, size, recipe.seed, by_length=not on_cpu)
    if on_cpu:
        plan[0] = plan[0][:1]  # one example warms a CPU up
    loops = {
        f"transformers + peft, {name}": partial(plain_loop, base, recipe, processes.device, dtype)
        for name, dtype in (("float32", torch.float32), ("bfloat16", torch.bfloat16))
    }
    for layers in dict.fromkeys((0, recipe.layers_trained(on_cpu=on_cpu))):
        name = f"ours, the top {layers} layers" if layers else "ours, all layers"
        loops[name] = partial(our_loop, base, replace(recipe, layers=layers), tokens, processes)
    speeds = {}
    for name, make in loops.items():
        speeds[name] = measure(make(), plan, warm_up)
        gc.collect()
        torch.cuda.empty_cache()
    if as_json:
        click.echo(json.dumps({"hardware": hardware(processes), "tokens_a_second": speeds}))
        return
    length = sum(map(len, epochs[0])) / wanted
    click.echo(f"{model} on {hardware(processes)}")
    click.echo(f"{len(plan) - warm_up} steps of {size} examples, {length:.0f} tokens on average\n")
    click.echo("| Loop | Tokens a second | Against float32 |\n|---|---|---|")
    for name, speed in speeds.items():
        click.echo(f"| {name} | {speed:,.0f} | {speed / next(iter(speeds.values())):.2f}x |")


if __name__ == "__main__":
    main()
