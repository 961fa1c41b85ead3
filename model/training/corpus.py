"""Read a data set once, into tokens and a record of where they came from."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from patchexplainer.model.data.example import Example
from patchexplainer.model.errors import InputError
from patchexplainer.model.training.encoding import Encoded, Encoder, Sample
from patchexplainer.model.training.recipe import Recipe
from patchexplainer.model.training.summaries import supported_summary
from patchexplainer.model.training.variety import vary

_CHUNK = 256


@dataclass(slots=True)
class Corpus:
    """Every example is encoded once for each epoch, as it varies. The order is that of `titles`."""

    epochs: list[list[Encoded]]
    titles: list[str] = field(default_factory=list)
    repositories: set[str] = field(default_factory=set)
    private: bool = False
    digest: str = ""


def read_corpus(examples: Iterable[Example], recipe: Recipe, encoder: Encoder) -> Corpus:
    """Only tokens are kept, since the contexts of a large data set would not fit in memory."""
    corpus = Corpus([[] for _ in range(recipe.epochs)])
    digest = hashlib.sha256()
    waiting: list[Example] = []
    for example in examples:
        corpus.titles.append(example.title)
        corpus.repositories.add(example.repository)
        corpus.private |= example.private
        digest.update(ascii((_identity(example), example.title, example.body)).encode())
        waiting.append(example)
        if len(waiting) == _CHUNK:
            _encode(waiting, corpus, recipe, encoder)
            waiting = []
    _encode(waiting, corpus, recipe, encoder)
    if not corpus.titles:
        raise InputError("there are no training examples")
    corpus.digest = digest.hexdigest()
    return corpus


def make_sample(example: Example, recipe: Recipe, encoder: Encoder, epoch: int = 0) -> Sample:
    context = example.context
    if recipe.variety:
        context = vary(
            context, example.title, Random(f"{recipe.seed} {epoch} {_identity(example)}")
        )
    prompt = encoder.prompt(context)
    body = example.body if recipe.summary_weight else ""
    summary = supported_summary(body, example.title, prompt, context.history)
    return Sample(prompt, example.title, summary)


def _encode(examples: list[Example], corpus: Corpus, recipe: Recipe, encoder: Encoder) -> None:
    for epoch, encoded in enumerate(corpus.epochs):
        encoded += encoder.encode([make_sample(each, recipe, encoder, epoch) for each in examples])


def _identity(example: Example) -> str:
    return f"{example.repository} {example.commit} {example.kind}"
