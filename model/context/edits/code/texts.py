"""Words that change within a message or another long string."""

from os.path import commonprefix

from patchexplainer.model.context.edits.code.parts import MAX_QUOTE
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.records import Action, Edit

_MIN_WORDS = 3
_WHOLE = 60  # characters up to which both texts are quoted whole
_CONTEXT_WORDS = 2


def text(site: Site) -> Edit | None:
    difference = site.difference
    if not len(difference.old) == len(difference.new) == 1:
        return None
    old, new = difference.old[0], difference.new[0]
    if not old.role == new.role == "string" or new.kind in ("preproc_arg", "regex"):
        return None
    before, after = _words(old), _words(new)
    if max(len(before), len(after)) < _MIN_WORDS or before == after:
        return None
    is_message = len(new.rows) < 4 and any(p.role == "arguments" for _, p in site.pairs())
    what = "message" if is_message else "text"
    old_words, new_words = differing_words(before, after)
    if bool(old_words) == bool(new_words):
        return site.two_sided("text", old_words, new_words, what=what)
    action: Action = "added" if new_words else "removed"
    return site.edit("text", action, what=what, old=old_words, new=new_words)


def differing_words(old: list[str], new: list[str]) -> tuple[str, str]:
    """Both texts if they are short, else the stretch that differs. Empty if that is too long.

    One of the two is empty where a passage only comes or only goes.
    """
    if max(len(" ".join(old)), len(" ".join(new))) > _WHOLE:
        start = len(commonprefix([old, new]))
        kept = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
        is_passage = abs(len(old) - len(new)) >= _MIN_WORDS and start + kept in (len(old), len(new))
        context = 0 if is_passage else _CONTEXT_WORDS
        start, kept = max(start - context, 0), max(kept - context, 0)
        old, new = old[start : len(old) - kept], new[start : len(new) - kept]
    before, after = " ".join(old), " ".join(new)
    return (before, after) if max(len(before), len(after)) <= MAX_QUOTE else ("", "")


def _words(piece: Piece) -> list[str]:
    """Without the quotes, and without the joints of a string that is written in parts."""
    node = piece.node
    if node is None:
        return []
    parts = node.named_children if piece.kind == "concatenated_string" else [node]
    return "".join(_unquoted(piece.version.text(part)) for part in parts).split()


def _unquoted(source: str) -> str:
    mark = source[-1:]
    return source[source.index(mark) :].strip(mark) if mark in ("'", '"', "`") else source
