"""The options of `train` that make up the recipe."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

import click

from patchexplainer.model.adapters.checks import same_model
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from patchexplainer.model.training.recipe import (
    PRESETS,
    USUAL_CLUSTERS,
    Algorithm,
    Embedding,
    Recipe,
)

_DEFAULT = Recipe()
_UNITS = {"s": 1, "m": 60, "h": 3600}


class Duration(click.ParamType[float]):
    name = "duration"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        if isinstance(value, float):
            return value
        part = r"(\d{1,9}(?:\.\d+)?)([smh])"
        parts = re.findall(part, value) if re.fullmatch(f"(?:{part})+", value) else []
        seconds = sum(float(number) * _UNITS[unit] for number, unit in parts)
        return seconds or self.fail(
            f"{value!r} is not a time such as 90s, 20m or 1h30m", param, ctx
        )


def _setting(flag: str, kind: Any, text: str, *names: str) -> Callable[[Any], Any]:
    """Left out, it is None and the preset decides."""
    default = getattr(_DEFAULT, names[0] if names else flag[2:].replace("-", "_"))
    shown = "" if default is None else f"  [default: {default}]"
    return click.option(flag, *names, type=kind, help=text + shown)


_count = click.IntRange(min=1)
_share = click.FloatRange(0, 1, max_open=True)
_OPTIONS = (
    click.option(
        "--preset",
        type=click.Choice(PRESETS),
        default="default",
        help="`full` trains the default model from its base; the others are the paper's set-ups.",
    ),
    _setting("--model", str, "A causal or sequence-to-sequence model, by name or folder."),
    click.option(
        "--adapter",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="The adapter to continue.  [default: the shipped one, for the default model]",
    ),
    click.option("--from-base", is_flag=True, help="Start a new adapter."),
    _setting("--epochs", click.IntRange(1, 100), "Passes over the data."),
    _setting("--batch-size", _count, "Examples in a step.  [default: 8 on a CPU, 48 on a GPU]"),
    _setting("--rate", click.FloatRange(0, 1, min_open=True), "The peak learning rate."),
    _setting("--rank", click.IntRange(1, 1024), "LoRA rank of a new adapter."),
    _setting(
        "--layers",
        click.IntRange(0, 1024),
        "Train only the top N layers; 0 for all.  [default: 8 to continue the shipped adapter on "
        "a CPU, otherwise all]",
    ),
    _setting(
        "--clusters",
        click.IntRange(0, 1024),
        f"Title clusters; 0 for none. Any other cluster option alone means {USUAL_CLUSTERS}.",
    ),
    _setting("--cluster-weight", _share, "The cluster objective's share of the loss."),
    # Hidden, since only its default is left. Older scripts may still pass it.
    click.option("--cluster-position", type=click.Choice(["before", "after"]), hidden=True),
    _setting("--cluster-algorithm", click.Choice(get_args(Algorithm)), "Algorithm.", "algorithm"),
    _setting("--cluster-embedding", click.Choice(get_args(Embedding)), "Vectors.", "embedding"),
    _setting("--summary-weight", click.FloatRange(0, 1), "Weight of summaries; 0 for none."),
    click.option(
        "--variety/--no-variety",
        default=None,
        help="Drop sections of the prompt and add drafts, at random.  [default: variety]",
    ),
    _setting("--seed", click.IntRange(0, 2**32 - 1), "Decides all that is random."),
)


def recipe_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def make_recipe(served_model: str | None, options: Mapping[str, Any]) -> Recipe:
    names = [field.name for field in fields(Recipe)]
    given = {name: options[name] for name in names if options.get(name) is not None}
    adapter, from_base = options["adapter"], options["from_base"]
    if any(isinstance(value, float) and math.isnan(value) for value in given.values()):
        raise click.UsageError("a rate or weight must be a number")
    if adapter and from_base:
        raise click.UsageError("choose one of --adapter and --from-base")
    if (position := options.get("cluster_position")) == "before":
        raise click.UsageError("--cluster-position before made titles worse; leave it out")
    if position or given.keys() & {"cluster_weight", "algorithm", "embedding"}:
        given.setdefault("clusters", USUAL_CLUSTERS)
    recipe = PRESETS[options["preset"]]
    if recipe.model == DEFAULT_MODEL and served_model:
        recipe = replace(recipe, model=served_model)
    recipe = replace(recipe, **given)
    shipped = recipe.start and not from_base and same_model(recipe.model, DEFAULT_MODEL)
    start = adapter or (SHIPPED_ADAPTER if shipped else None)
    if start and "rank" in given:
        raise click.UsageError("a continued adapter keeps its rank; add --from-base to change it")
    return replace(recipe, start=start)
