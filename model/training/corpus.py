"""Read a data set once, into tokens and a record of where they came from."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from patchexplainer.model.data.example import Example
from patchexplainer.model.errors import InputError
from patchexplainer.model.training.encoding import Encoded, Encoder, Lesson
from patchexplainer.model.training.recipe import Recipe
from patchexplainer.model.training.summaries import supported_summary
from patchexplainer.model.training.variety import vary

_CHUNK = 256


@dataclass(slots=True)
class Course:
    """Each epoch has its own showing of every example, in the order of `titles`."""

    epochs: list[list[Encoded]]
    titles: list[str] = field(default_factory=list)
    repositories: set[str] = field(default_factory=set)
    private: bool = False
    digest: str = ""


def read_course(examples: Iterable[Example], recipe: Recipe, encoder: Encoder) -> Course:
    """Only tokens are kept, since the contexts of a large data set would not fit in memory."""
    course = Course([[] for _ in range(recipe.epochs)])
    digest = hashlib.sha256()
    waiting: list[Example] = []
    for example in examples:
        course.titles.append(example.title)
        course.repositories.add(example.repository)
        course.private |= example.private
        digest.update(ascii((_identity(example), example.title, example.body)).encode())
        waiting.append(example)
        if len(waiting) == _CHUNK:
            _encode(waiting, course, recipe, encoder)
            waiting = []
    _encode(waiting, course, recipe, encoder)
    if not course.titles:
        raise InputError("there are no training examples")
    course.digest = digest.hexdigest()
    return course


def make_lesson(example: Example, recipe: Recipe, encoder: Encoder, epoch: int = 0) -> Lesson:
    context = example.context
    if recipe.variety:
        context = vary(
            context, example.title, Random(f"{recipe.seed} {epoch} {_identity(example)}")
        )
    prompt = encoder.prompt(context)
    body = example.body if recipe.summary_weight else ""
    summary = supported_summary(body, example.title, prompt, context.history)
    return Lesson(prompt, example.title, summary)


def _encode(examples: list[Example], course: Course, recipe: Recipe, encoder: Encoder) -> None:
    for epoch, encoded in enumerate(course.epochs):
        encoded += encoder.encode([make_lesson(each, recipe, encoder, epoch) for each in examples])


def _identity(example: Example) -> str:
    return f"{example.repository} {example.commit} {example.kind}"
