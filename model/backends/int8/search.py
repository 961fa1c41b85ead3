"""Greedy and beam search for a title."""

from dataclasses import dataclass

from patchexplainer.model.backends.int8.tree import STEP_TOKENS, Tokens, Tree
from patchexplainer.model.backends.protocol import MAX_TITLE_TOKENS

_LONGEST_MATCH = 3
_HOPELESS = 6.0  # a beam this far below the best finished title, in log-probability, is dropped


@dataclass(frozen=True, slots=True)
class Found:
    tokens: Tokens
    score: float  # the sum of log-probabilities
    complete: bool = False


def greedy(tree: Tree, ends: frozenset[int]) -> Found:
    """The likeliest token at each step. Titles mostly copy from the prompt, so guess from it."""
    tokens: Tokens = ()
    score = 0.0
    while len(tokens) < MAX_TITLE_TOKENS:
        if (choices := tree.choices(tokens)) is None:
            tree.grow(_guesses(tokens, tree.prompt, ends))
            continue
        token, gain = choices[0]
        score += gain
        if token in ends:
            return Found((*tokens, token), score, complete=True)
        tokens = (*tokens, token)
    return Found(tokens, score)


def _guesses(tokens: Tokens, prompt: Tokens, ends: frozenset[int]) -> list[Tokens]:
    """`tokens`, then what followed its ending at the two best places in the prompt."""
    tail = tokens[-_LONGEST_MATCH:]
    places = sorted(
        (
            (sum(prompt[end - size : end] == tail[-size:] for size in range(1, len(tail) + 1)), end)
            for end, token in enumerate(prompt, 1)
            if token == tail[-1]
        ),
        reverse=True,
    )
    wanted = {tokens: None}
    for matched, end in places:
        guess = tokens
        for token in prompt[end : end + 2 * matched + 1]:
            if token in ends or len(wanted) == STEP_TOKENS:
                break
            guess = (*guess, token)
            wanted[guess] = None
    return list(wanted)


def beams(tree: Tree, ends: frozenset[int], count: int) -> list[Found]:
    """Up to `count` likely titles."""
    live = [Found((), 0.0)]
    done: list[Found] = []
    for _ in range(MAX_TITLE_TOKENS):
        if missing := [beam.tokens for beam in live if tree.choices(beam.tokens) is None]:
            tree.grow(missing)
        grown = [
            Found((*beam.tokens, token), beam.score + gain, token in ends)
            for beam in live
            for token, gain in tree.choices(beam.tokens) or ()
        ]
        best = sorted(grown, key=lambda beam: -beam.score)[: min(count, STEP_TOKENS)]
        done += [beam for beam in best if beam.complete]
        floor = max((beam.score for beam in done), default=-float("inf")) - _HOPELESS
        live = [beam for beam in best if not beam.complete and beam.score > floor]
        if not live or len(done) >= count:
            break
    return sorted(done, key=lambda beam: -beam.score / len(beam.tokens))[:count]
