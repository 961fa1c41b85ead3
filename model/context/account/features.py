"""What the ranker knows of each subject. `weights/subjects.json` says how much each counts."""

import math
from collections.abc import Sequence

from patchexplainer.model.context.account.final_diff import FinalDiff, code_names
from patchexplainer.model.context.account.steps import Step, is_upkeep
from patchexplainer.model.context.account.title_parts import TYPES
from patchexplainer.model.context.ranker import Features
from patchexplainer.model.text.vocabulary import GENERIC, MOVES, RENAMES, content, opening_verb
from patchexplainer.model.text.words import overlap, stems

_PREPARES = MOVES | RENAMES | frozenset(stems("refactor split simplify clean cleanup"))
_TYPES = frozenset(stems(" ".join(TYPES)))
# They lean on an earlier commit.
_FOLLOWING = frozenset("also more again back too another other remaining missing missed".split())


def step_features(steps: Sequence[Step], diff: FinalDiff) -> list[Features]:
    """One for each step. Each must have a text."""
    sound = [step for step in steps if step.stands and not step.side]
    rivals = {
        "largest": max(sound, key=lambda step: step.share, default=None),
        "widest": max(sound, key=lambda step: step.reach, default=None),
        "first sound": next(iter(sound), None),
    }
    found: list[Features] = []
    for step in steps:
        others = [other for other in steps if other is not step]
        features = _of_lines(step, diff) | _of_words(step, diff) | _of_others(step, others)
        features |= {name: step is best for name, best in rivals.items()}
        # A first commit is written as a title and a later one as a step, so each has its weights.
        turn = "later" if step.place else "first"
        features |= {f"{turn}: {name}": value for name, value in features.items()}
        features |= {turn: 1, **_of_kind(step)}
        found.append({name: float(value) for name, value in features.items() if value})
    return found


def _of_lines(step: Step, diff: FinalDiff) -> dict[str, float]:
    return {
        "share": step.share,
        "reach": step.reach,
        "root of reach": math.sqrt(step.reach),
        "kept": 0.7 if step.kept is None else step.kept,
        "rework": step.rework,
        "side": step.side,
        "overtaken": not step.stands,
        "main file": any(file.path in step.paths for file in diff.context.files[:1]),
        "files": len(step.paths) / max(len(diff.context.files), 1),
        "size of change": math.log10(diff.main_lines) / 3,
        "repeated": len(step.commits) > 1,
    }


def _of_words(step: Step, diff: FinalDiff) -> dict[str, float]:
    about, words = content(step.text), step.text.lower().split()
    scope = stems(step.prefix.partition("(")[2])
    return {
        "support": diff.support(step.text),
        "new names": sum(each in diff.new_stems for each in about) / (len(about) + 1),
        "places": sum(each in diff.place_stems for each in about) / (len(about) + 1),
        "branch": overlap(step.text, diff.context.words.branch),
        "length": math.log(min(len(words), 10)) / 2,
        "telling words": min(len(about), 4) / 4,
        "code name": bool(code_names(step.text)),
        "unknown name": diff.lacks_a_name(step.text),
        "lost word": not step.lost.isdisjoint(step.text.split()),
        "upkeep": is_upkeep(step.prefix, step.text) and bool(diff.product),
        "follows": not _FOLLOWING.isdisjoint(words),
        "prefix": bool(step.prefix),
        "scope elsewhere": bool(scope) and diff.place_stems.isdisjoint(scope),
        "body": any(len(commit.body) > 100 for commit in step.commits),
    }


def _of_others(step: Step, others: Sequence[Step]) -> dict[str, float]:
    sound = [other for other in others if other.stands and not other.side]
    earlier = [other for other in sound if other.place < step.place]
    return {
        "rivals": math.log1p(len(sound)),
        "earlier rivals": math.log1p(len(earlier)),
        "best rival": max((other.share for other in sound), default=0),
        "earlier reach": min(sum(other.reach for other in earlier), 1),
        "reach of the unsound": max((o.reach for o in others if o not in sound), default=0),
        "echoed": max((overlap(step.text, other.text) for other in others), default=0),
        "alone in its prefix": bool(step.prefix) and not any(other.prefix for other in others),
        "only sound": not sound and step.stands and not step.side,
        "groundwork": _is_groundwork(step) and any(map(_is_a_goal, sound)),
        "after groundwork": _is_a_goal(step)
        and bool(earlier)
        and all(map(_is_groundwork, earlier)),
        "rival feature": any(other.prefix.startswith("feat") for other in sound),
    }


def _is_groundwork(step: Step) -> bool:
    return step.prefix.startswith(("ref", "chore", "style")) or opening_verb(step.text) in _PREPARES


def _is_a_goal(step: Step) -> bool:
    return step.prefix.startswith(("feat", "fix", "perf")) and step.share >= 0.2


def _of_kind(step: Step) -> dict[str, float]:
    """Only common words, so that the weights hold no project's own names."""
    kind, verb = "".join(stems(step.prefix)[:1]), opening_verb(step.text)
    features = {f"verb {verb}": 1.0} if verb in GENERIC else {}
    return features | ({f"type {kind}": 1.0} if kind in _TYPES else {})
