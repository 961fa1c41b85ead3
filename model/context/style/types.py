"""Which type of Conventional Commits goes with a change and the text of its title."""

from collections import Counter

from patchexplainer.model.context.account.title_parts import TYPED, TYPES
from patchexplainer.model.context.ranker import Features, ranker_for
from patchexplainer.model.context.style.shares import (
    file_shares,
    prefixes_of,
    votes,
    votes_of_paths,
)
from patchexplainer.model.records import Context, FileContext
from patchexplainer.model.text.vocabulary import opening_verb
from patchexplainer.model.text.words import stems

_SYNONYMS = {"ref": "refactor", "doc": "docs", "tests": "test", "feature": "feat"}
_CI = (".github/workflows/", ".github/actions/", ".circleci/", ".buildkite/", ".ci/", ".gitlab-ci.")
_TELLING_FACTS = ("docs_only", "comments_only", "whitespace_only", "dependency", "test_added")


def likely_types(context: Context, text: str) -> dict[str, float]:
    """Each type's chance."""
    ranker = ranker_for(context, "types")
    return {kind: ranker.chance(each) for kind, each in type_features(context, text).items()}


def type_of(prefix: str) -> str:
    """In its standard spelling: `refactor` for `Ref(cache): `."""
    kind = typed["type"].lower() if (typed := TYPED.match(prefix)) else ""
    return _SYNONYMS.get(kind, kind)


def as_spelled_here(kind: str, context: Context) -> str:
    history = context.history
    prefixes = prefixes_of((*history.author, *history.files, *history.recent))
    used = Counter(p[: len(t["type"])].lower() for p in prefixes if (t := TYPED.match(p)))
    spellings = [kind, *(other for other, standard in _SYNONYMS.items() if standard == kind)]
    return max(spellings, key=lambda spelling: used[spelling])


def type_features(context: Context, text: str) -> dict[str, Features]:
    """For each type that the files allow."""
    history = context.history
    uses = {
        "on paths": votes_of_paths(context, _custom_of),
        "recent": votes(prefixes_of(history.recent), _custom_of),
        "by the author": votes(prefixes_of(history.author), _custom_of),
    }
    traits = _of_the_change(context) | dict.fromkeys((f"word {s}" for s in stems(text)), 1.0)
    traits[f"verb {opening_verb(text)}"] = 1.0
    return {
        kind: {
            **{f"{kind}: {name}": value for name, value in traits.items()},
            **{name: found.get(_custom(kind), 0) ** 0.5 for name, found in uses.items()},
            "unused": bool(history.recent) and all(_custom(kind) not in u for u in uses.values()),
        }
        for kind in TYPES
        if is_possible(kind, context)
    }


def is_possible(kind: str, context: Context) -> bool:
    """Whether the files allow a type: `docs` needs docs, and `feat` needs more than those."""
    roles = {file.role for file in context.files} - {"changelog"}
    facts = {fact.kind for fact in context.facts}
    prose = _prose_share(context)
    only_prose = prose == 1 or bool(facts & {"docs_only", "comments_only"})
    match kind:
        case "docs":
            return only_prose or prose >= 0.5 or not roles
        case "test":
            return "test" in roles or "source" not in roles
        case "ci":
            return roles != {"source"} and not only_prose
        case "revert":
            return "revert" in facts
        case "refactor":
            return not only_prose
        case "feat" | "fix" | "perf":
            return not only_prose and roles != {"test"}
    return True


def _prose_share(context: Context) -> float:
    """The weight of the edits to documents and comments."""
    docs = {file.path for file in context.files if file.role in ("docs", "changelog")}
    prose = sum(e.weight for e in context.edits if e.kind == "comment" or e.path in docs)
    return prose and prose / sum(edit.weight for edit in context.edits)


def _custom_of(prefix: str) -> str:
    return _custom(type_of(prefix))


def _custom(kind: str) -> str:
    """History tells `chore` from `build`, but only the change tells a feature from a fix."""
    return "feat or fix" if kind in ("feat", "fix") else kind


def _of_the_change(context: Context) -> dict[str, float]:
    found: dict[str, float] = {"always": 1.0}
    for file, share in file_shares(context):
        for name in (f"share of {_role(file)}", f"share {file.status}"):
            found[name] = found.get(name, 0) + share
        found[f"has {_role(file)}"] = 1.0
    for fact in context.facts:
        if fact.kind in _TELLING_FACTS or (fact.kind in ("added", "removed") and fact.public):
            found[fact.kind] = 1.0
    added = sum(file.added for file in context.files if file.role != "test")
    removed = sum(file.removed for file in context.files if file.role != "test")
    found["growth"] = (added - removed) / (added + removed + 10)
    return found


def _role(file: FileContext) -> str:
    return "ci" if file.path.startswith(_CI) else file.role
