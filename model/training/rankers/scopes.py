"""Merged titles label the candidate scopes of their changes."""

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.style.scopes import scope_features, scope_key, scope_of
from patchexplainer.model.data.example import Example
from patchexplainer.model.training.rankers.fitting import Choice


def choices(example: Example) -> Choice:
    """Empty for a title without a scope, which does not say that any scope would be wrong."""
    written = scope_key(scope_of(split_title(example.title)[0]))
    candidates = scope_features(example.context) if written else {}
    return [(features, scope_key(name) == written) for name, features in candidates.items()]
