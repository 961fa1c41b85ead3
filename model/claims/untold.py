"""Rule: an edit that breaks users or callers is mentioned in the title or the body."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from patchexplainer.model.claims.edits import lines_of, parts, squashed
from patchexplainer.model.claims.prose import Said
from patchexplainer.model.claims.reading import topics
from patchexplainer.model.context.account.survival import NAME
from patchexplainer.model.context.secrets.quoting import has_hidden_value
from patchexplainer.model.records import Context, Edit, Finding
from patchexplainer.model.text.phrases import Phrases
from patchexplainer.model.text.safe import code
from patchexplainer.model.text.template import without_comments
from patchexplainer.model.text.words import stems

UNTOLD_BREAK = "untold-break"
_MOST = 3
_MOST_LISTED = 10  # nobody who removes more names them all
_WARNS = re.compile(r"^\w+(?:\([^()]*\))?!:|\bbreaking\b|\bincompatib", re.IGNORECASE)
_DENIES = Phrases("no/not/non/none/nothing/without/n/a/non-breaking/doesn't/isn't/aren't/avoid*")
_TAKES_AWAY = Phrases("remov*/drop*/delet*/renam*/mov*/replac*/revert*/retir*/migrat*; no longer")
_SWEEPING = Phrases("deprecated/unused/dead/obsolete/legacy")


def untold(context: Context, sentences: Sequence[Said]) -> list[Finding]:
    """Nothing where the text warns of a break at all, since it may do so in other words."""
    # Helpers for tests can be public, in a folder such as `testing-support`.
    breaking = [edit for edit in context.edits if edit.breaking and "test" not in stems(edit.path)]
    texts = [each.text for each in sentences]
    if not breaking or any(_WARNS.search(text) and not _DENIES.is_in(text) for text in texts):
        return []
    whole = "\n".join((context.words.title, without_comments(context.words.body)))
    # "Add `retry_fetch`" tells of that function, and not of `fetch_all`.
    new = {e.name for e in context.edits if e.action == "added" and e.kind == "definition"}
    new -= {name for edit in breaking for name in (edit.name, edit.owner)}
    whole = NAME.sub(
        lambda name: "" if name[0] in new and len(stems(name[0])) > 1 else name[0], whole
    )
    spelling, words = squashed(whole), set(stems(whole))
    removals = " ".join(text for text in texts if _TAKES_AWAY.is_in(text))
    swept = _SWEEPING.is_in(removals) or bool(removals and len(breaking) > _MOST_LISTED)
    gone = set(topics(removals))
    left = {
        (edit.owner, edit.name): edit
        for edit in reversed(breaking)
        if not _is_named(edit, spelling, words)
        if not (edit.action == "changed" and "default" in stems(context.words.title))
        if not (edit.action in ("removed", "renamed") and (swept or gone & _subject(edit)))
    }
    edits = list(left.values())[::-1]
    return [_finding(edit) for edit in edits[:_MOST]]


def _is_named(edit: Edit, spelling: str, words: set[str]) -> bool:
    """By its new or old name, in code or in plain words. A parameter goes by its function too."""
    names = [
        edit.name,
        edit.old * (edit.action == "renamed"),
        edit.owner * (edit.kind == "parameter"),
    ]
    for name in filter(parts, names):
        last = re.split(r"[./]", name)[-1]
        if squashed(last) in spelling or words.issuperset(stems(last)):
            return True
    return False


def _subject(edit: Edit) -> set[str]:
    """ "Remove the Redis cache" tells of `RedisPool`, and of all that `redis.py` held."""
    path = PurePosixPath(edit.path)
    return set(topics(f"{edit.owner} {edit.name} {edit.old} {path.stem} {path.parent.name}"))


def _finding(edit: Edit) -> Finding:
    told = _told(edit)
    reason = f"The diff {told}, which can break its users, and the text does not say so."
    correction = f"**Breaking:** {told[0].upper()}{told[1:]}."
    return Finding("untold", "", reason, UNTOLD_BREAK, correction, lines=lines_of(edit))


def _told(edit: Edit) -> str:
    name, of = code(edit.name or edit.path), f" of {code(edit.owner)}" if edit.owner else ""
    if edit.kind == "parameter":
        name = f"the parameter {name}{of}" if edit.name else code(edit.owner)
    else:
        name = f"the {edit.what} {name}{of}" if edit.what else name + of
    if edit.action == "renamed":
        return f"renames {code(edit.old)}{of} to {code(edit.name)}"
    if (
        edit.action == "changed"
        and edit.old
        and edit.new
        and not has_hidden_value(edit.old + edit.new)
    ):
        return f"changes {name} from {code(edit.old)} to {code(edit.new)}"
    verbs = {"added": "now requires", "removed": "removes", "moved": "moves"}
    return f"{verbs.get(edit.action, 'changes')} {name}"
