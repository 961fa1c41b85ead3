"""Merged titles in the form of Conventional Commits label the candidate types of their changes."""

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.style.types import type_features, type_of
from patchexplainer.model.data.example import Example
from patchexplainer.model.training.rankers.fitting import Choice


def choices(example: Example) -> Choice:
    """Empty for a title without a type, or with one that the files do not allow."""
    prefix, text = split_title(example.title)
    written, candidates = type_of(prefix), type_features(example.context, text)
    if written not in candidates:
        return []
    return [(features, kind == written) for kind, features in candidates.items()]
