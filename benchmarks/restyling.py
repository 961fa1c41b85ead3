"""How often a stripped prefix comes back, and how often a merged pull request is left alone.

python -m benchmarks.restyling ROWS --clones 'DIR/{owner}/{name}' [--count 150]

This is the one measurement in which a merged title is its own input.
"""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import click

from benchmarks.sampling import sample
from patchexplainer.model.context.account.title_parts import form_of, split_title
from patchexplainer.model.context.style.scopes import scope_key, scope_of
from patchexplainer.model.context.style.titles import learn_style
from patchexplainer.model.context.style.types import type_of
from patchexplainer.model.data.example import Example
from patchexplainer.model.records import Context, Words
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.writers.titles.ladder import Ladder
from patchexplainer.model.writers.titles.prefixes import choose_prefix

_WELL_WRITTEN = 30  # words in the merged body


def drafted(example: Example, title: str, body: str = "") -> Context:
    """The change with a draft and no commits, whose subjects would give the prefix away."""
    return replace(example.context, words=Words(title=title, body=body))


def is_silent(context: Context) -> bool:
    kept = Ladder(context).settled
    if not kept or kept.source != "author":
        return False
    return not Suggester().suggest(context).description.improves


def report_rankers(examples: list[Example]) -> None:
    """The scope and the type that are written for a merged title's text, without the model."""
    scopes, types = [], []
    for example in examples:
        (merged, text), context = split_title(example.title), drafted(example, "")
        chosen = choose_prefix(text, [], [], context, learn_style(context.history))
        scopes.append([scope_key(scope_of(prefix)) for prefix in (merged, chosen)])
        types.append([type_of(p) if form_of(p) == "conventional" else "" for p in (merged, chosen)])
    for name, pairs in (("scope", scopes), ("type", types)):
        report(f"Precision of the {name}", [a == b for a, b in pairs if a and b])
        report(f"Recall of the {name}", [a == b for a, b in pairs if a])


def report(name: str, flags: list[bool]) -> None:
    click.echo(f"{name}: {sum(flags)} of {len(flags)} ({sum(flags) / max(len(flags), 1):.0%})")


@click.command(help=__doc__)
@click.argument("rows", type=click.Path(exists=True, path_type=Path))
@click.option("--clones", required=True)
@click.option("--count", default=150, show_default=True, help="Titles with a prefix to restore.")
@click.option("--show", is_flag=True, help="Print the misses.")
def main(rows: Path, clones: str, count: int, show: bool) -> None:
    examples = list(islice(sample(rows, clones), 4 * count))
    written = [each for each in examples if len(each.body.split()) >= _WELL_WRITTEN]
    report(
        "Silent on a merged title and body",
        [is_silent(drafted(e, e.title, e.body)) for e in written],
    )
    report("Speaks on `wip` and no body", [not is_silent(drafted(e, "wip")) for e in examples])
    report_rankers(examples)
    prefixed = [each for each in examples if split_title(each.title)[0]][:count]
    stripped = (drafted(each, split_title(each.title)[1]) for each in prefixed)
    restored, changed = [], []
    for example, suggestion in zip(prefixed, Suggester().suggest_many(stripped), strict=True):
        restored.append(split_title(suggestion.title)[0] == split_title(example.title)[0])
        if suggestion.title_source != "author":
            changed.append(restored[-1])
        if show and not restored[-1]:
            click.echo(f"  {example.title}\n  {suggestion.title} ({suggestion.title_source})\n")
    report("Exact prefix restored", restored)
    report("The same, where the house style calls for a prefix", changed)


if __name__ == "__main__":
    main()
