"""A command-line option that is removed, which the trees show only as a call that goes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from patchexplainer.model.context.edits.formats.texts import is_shipped
from patchexplainer.model.context.edits.lines import numbered
from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.context.syntax.trees import marked
from patchexplainer.model.records import Edit

_DECLARERS = ("add_argument", "add_option", "addoption", "option", "requiredOption")
_KINDS = ("call", "statement", "other")
_OWN_TOOLS = frozenset(("script", "scripts", "tools", "dev"))


def with_dropped_options(edits: Sequence[Edit], files: Sequence[Analysed]) -> list[Edit]:
    sources = {file.change.path: file.change for file in files if file.role == "source"}

    @cache
    def removed(path: str) -> dict[int, str]:
        return {number: text for number, text, _ in numbered(sources[path], "-")}

    @cache
    def remaining() -> set[str]:
        """The option may have moved, or another command may still take it."""
        return {o for f in sources.values() for o in _options(f.after or marked(f, "+"))}

    def told(edit: Edit) -> Edit:
        is_gone = edit.action == "removed" and edit.kind in _KINDS and edit.path in sources
        if not (is_gone and sources[edit.path].after and _is_for_users(edit.path)):
            return edit
        numbers = sorted(n for first, last in edit.old_lines for n in range(first, last + 1))
        option = _declared(" ".join(removed(edit.path).get(n, "") for n in numbers))
        if not option or option in remaining():
            return edit
        named = replace(edit, kind="definition", name=option, what="option", owner="", old="")
        return replace(named, public=True, breaking=True)

    return list(map(told, edits))


def _is_for_users(path: str) -> bool:
    return is_shipped(path) and _OWN_TOOLS.isdisjoint(path.split("/")[:-1])


def _declared(text: str) -> str:
    """`--out` from `parser.add_argument("-o", "--out")`, if that call is all of the text."""
    head, _, rest = text.partition("(")
    is_one = not any(f"{name}(" in rest for name in _DECLARERS)
    if head.strip().rpartition(".")[2] not in _DECLARERS or not is_one:
        return ""
    strings = rest.replace("'", '"').split('"')[1::2]
    spellings = takewhile(lambda each: each.startswith("-"), strings)  # the help text follows
    return next(iter(_options(" ".join(spellings))), "")


def _options(text: str) -> list[str]:
    words = text.translate(str.maketrans("\"'`,/=()[]", " " * 10)).split()
    return [word for word in words if word.startswith("--") and word[2:3].isalpha()]
