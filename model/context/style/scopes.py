"""Which scope goes with a change: the `cache` of `fix(cache): `, `cache: ` or `[cache] `.

The candidates are the scopes of earlier titles and the names in the changed paths. A ranker gives
each its chance of being the one that a maintainer writes, if they write any.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from patchexplainer.model.context.account.title_parts import TYPED, form_of
from patchexplainer.model.context.ranker import Features, shipped
from patchexplainer.model.context.style.shares import (
    file_shares,
    prefixes_of,
    votes,
    votes_of_paths,
)
from patchexplainer.model.records import Context, FileContext
from patchexplainer.model.text.words import stems

_LONGEST = 40
_NAMING_FILES = 3  # the files whose folders and names are candidates
_SOURCE_FOLDERS = frozenset(
    "src lib libs source pkg packages internal app main java kotlin crates modules charts roles "
    "include index mod __init__".split()
)


@dataclass(frozen=True, slots=True)
class Scope:
    name: str  # as the repository last spelled it
    chance: float
    named: float  # the share of the change whose paths hold the name


def likely_scopes(context: Context) -> list[Scope]:
    """The likeliest first."""
    ranker, touched = shipped("scopes"), _touched(file_shares(context))
    found = (
        Scope(name, ranker.chance(features), _named_share(name, touched))
        for name, features in scope_features(context).items()
    )
    return sorted(found, key=lambda scope: -scope.chance)


def scope_of(prefix: str) -> str:
    form = form_of(prefix)
    if form == "conventional":
        typed = TYPED.match(prefix)
        return (typed and typed["scope"]) or ""
    if form == "bracket":
        return prefix[1:].partition("]")[0]
    return prefix.partition(":")[0] if form == "area" else ""


def scope_key(name: str) -> str:
    """One spelling for `serveStatic`, `serve-static` and `Serve Static`."""
    return "".join(filter(str.isalnum, name.lower()))


def scoped_share(context: Context) -> float:
    """From 0 to 1: how customary a scope is for a change to these paths."""
    on_paths = votes_of_paths(context, _key_of)
    recent = votes(prefixes_of(context.history.recent), _key_of)
    shares = [1 - each.get("", 0) for each in (on_paths, on_paths, recent) if each]
    return sum(shares) / len(shares) if shares else 0.0


def scope_features(context: Context) -> dict[str, Features]:
    """For each candidate, by its name."""
    history, shares = context.history, file_shares(context)
    uses = {
        "on paths": votes_of_paths(context, _key_of),
        "recent": votes(prefixes_of(history.recent), _key_of),
        "by the author": votes(prefixes_of(history.author), _key_of),
    }
    uses = {name: _among_scoped(found) for name, found in uses.items()}
    earlier = _earlier_scopes(context)
    names = {scope_key(name): name for name in _path_names(context)} | earlier
    names.pop("", None)
    touched = _touched(shares)
    named = {key: _named_share(name, touched) for key, name in names.items()}
    best_known = max((named[key] for key in earlier if key), default=0)
    main = _parts(context.files[0]) if context.files else []
    is_dependency = any(fact.kind == "dependency" for fact in context.facts) and all(
        file.role != "source" for file in context.files
    )
    found: dict[str, Features] = {}
    for key, name in names.items():
        use = {label: each.get(key, 0.0) for label, each in uses.items()}
        if key in earlier:
            own = _of_a_known_scope(use, named[key], best_known)
            own["dependencies"] = is_dependency and key.startswith("dep")
        else:
            own = _of_a_new_scope(name, named[key], best_known, main)
        found[name] = own | {"dependencies elsewhere": is_dependency and not key.startswith("dep")}
    return found


def _of_a_known_scope(use: dict[str, float], named: float, best_known: float) -> dict[str, float]:
    on_paths = use["on paths"]
    return use | {
        "known": 1.0,
        "ever on paths": on_paths > 0,
        "mostly on paths": on_paths > 0.5,
        "named": named,
        "named at all": named > 0,
        "named by all": named > 0.9,
        "named and on paths": named * on_paths**0.5,
        "another is named more": max(best_known - named, 0),
    }


def _of_a_new_scope(
    name: str, named: float, best_known: float, main: list[str]
) -> dict[str, float]:
    telling = [part for part in main if part not in _SOURCE_FOLDERS]
    return {
        "new and named": named,
        "new beside a known one": best_known,
        "new top folder": telling[:1] == [name] and len(main) > 1,
        "new package": any(a in _SOURCE_FOLDERS and b == name for a, b in pairwise(main)),
        "new file name": main[-1:] == [name],
    }


def _key_of(prefix: str) -> str:
    return scope_key(scope_of(prefix))


def _among_scoped(found: dict[str, float]) -> dict[str, float]:
    """Titles without a scope count for little, as they do not say that another one is right."""
    total = 1 - 0.8 * found.get("", 0)
    return {key: vote / total for key, vote in found.items()}


def _earlier_scopes(context: Context) -> dict[str, str]:
    history = context.history
    prefixes = [
        *prefixes_of((*history.author, *history.files, *history.recent)),
        *(prefix for each in history.paths for prefix in each.prefixes),
    ]
    return {_key_of(prefix): scope_of(prefix) for prefix in reversed(prefixes)}


def _path_names(context: Context) -> list[str]:
    parts = (part for file in context.files[:_NAMING_FILES] for part in _parts(file))
    return [part for part in parts if part not in _SOURCE_FOLDERS and _is_plain(part)]


def _is_plain(name: str) -> bool:
    return len(name) <= _LONGEST and name.replace("-", "").replace("_", "").isalnum()


def _parts(file: FileContext) -> list[str]:
    """A file's folders, and its name without the extension."""
    path = PurePosixPath(file.path)
    return [*(part.lstrip(".") for part in path.parent.parts), path.name.partition(".")[0]]


def _touched(shares: list[tuple[FileContext, float]]) -> dict[frozenset[str], float]:
    """The share of the change that lies under each set of folder and file names."""
    found: dict[frozenset[str], float] = defaultdict(float)
    for file, share in shares:
        found[frozenset(map(_singular, _parts(file)))] += share
    return found


def _named_share(name: str, touched: dict[frozenset[str], float]) -> float:
    """The share of the change whose paths hold every part of a scope such as `utils/url`."""
    parts = {_singular(part) for part in name.split("/")}
    return sum(share for names, share in touched.items() if parts <= names)


def _singular(name: str) -> str:
    return "".join(stems(name))
