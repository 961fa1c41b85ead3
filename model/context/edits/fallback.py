"""Edits from the diff's lines alone, where there is no tree: it quotes and does not interpret."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os.path import commonprefix
from posixpath import basename

from patchexplainer.model.context.diff.roles import is_prose
from patchexplainer.model.context.edits.lines import quoted, spans
from patchexplainer.model.context.edits.paired import Block, are_alike, blocks_of, pairs_of
from patchexplainer.model.context.syntax.languages import language_of
from patchexplainer.model.context.syntax.trees import Parsed
from patchexplainer.model.records import Action, Edit, FileChange, Line

_MAX_LINES = 200  # changed in one file; a larger change is not told line by line
_FEW_LINES = 3
_DEEPEST = 20  # keys in a path
_COMMENTS = {
    ("#",): "py pyi rb rake sh bash zsh yml yaml toml tf nix pl r ex exs cfg conf ini mk cmake"
    " properties graphql ps1 makefile dockerfile gemfile gitignore dockerignore",
    ("//", "/*", "* ", "*/"): "c h cc cpp hpp cs go java js jsx mjs cjs ts tsx kt kts php rs swift"
    " scala dart gradle groovy proto zig",
    ("//", "/*"): "scss less",
    ("/*",): "css",
    ("--",): "lua sql hs elm",
    ("<!--",): "html xml vue svelte svg csproj",
}
_MARKS = {suffix: marks for marks, suffixes in _COMMENTS.items() for suffix in suffixes.split()}
_FREE_FORM = ("css", "scss", "less", "json", "lua", "sql")  # indentation has no meaning in them
_KEYED = ("css", "scss", "less", "json", "yml", "yaml")  # `name: value` gives a value, not a type
_IMPORTS = ("import ", "#include ", "use ", "from ")
_ASSIGNMENT = re.compile(r"""\s*(?:[a-z]+ ){0,3}["']?([\w$@.-]+)["']?\s*(:?=(?![=>~])|: )\s*(.+)""")
_WORD = re.compile(r"(?:(?<!\S)--?)?\w+(?:[./-]\w+)*|\s+|\S")
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))


def fallback_edits(file: FileChange) -> Iterator[Edit]:
    blocks = list(blocks_of(file))
    if blocks and not any(block.old or block.new for block in blocks):
        yield Edit("upkeep", "changed", file.path, what="layout")
    edits = _read(file.path, blocks)
    if _suffix(file.path) not in ("yml", "yaml"):
        yield from edits
        return
    above = dict(_keys_above(file))
    for edit in edits:
        path = above.get(edit.new_lines[0][0], "") if edit.kind == "value" else ""
        yield replace(edit, name=path + edit.name)


def _keys_above(file: FileChange) -> Iterator[tuple[int, str]]:
    """Such as `server.metrics.`, for each new line of YAML whose hunk shows all its parents."""
    for hunk in file.hunks:
        parents: list[tuple[int, str]] = []
        lines = (line[1:].lstrip("\ufeff") for line in hunk.lines if line[:1] in "+ ")
        for number, line in enumerate(lines, hunk.new_start):
            if not (text := line.strip()) or text.startswith("#"):
                continue
            depth = len(line) - len(line.lstrip())
            parents = [parent for parent in parents if parent[0] < depth][:_DEEPEST]
            if parents and parents[0][0] == 0 and all(key for _, key in parents):
                yield number, "".join(f"{key}." for _, key in parents)
            is_map = text.endswith(":") and " " not in text and len(parents) < _DEEPEST - 1
            parents.append((depth, text[:-1] * is_map))


def foreign_edits(file: FileChange, parsed: Parsed) -> Iterator[Edit]:
    """Claims a component's markup and styles, in which its trees show no difference."""
    olds, news = ({row + 1 for row in side.foreign_changes()} for side in (parsed.old, parsed.new))
    if not (olds or news):
        return
    blocks = [
        Block(
            [x for x in block.old if x.number in olds], [x for x in block.new if x.number in news]
        )
        for block in blocks_of(file)
    ]
    yield from _read(file.path, blocks)
    action: Action = "changed" if olds and news else "added" if news else "removed"
    yield Edit("other", action, file.path, old_lines=spans(olds), new_lines=spans(news))


def _read(path: str, blocks: list[Block]) -> Iterator[Edit]:
    if sum(len(block.old) + len(block.new) for block in blocks) > _MAX_LINES:
        return
    olds = {line.text.strip() for block in blocks for line in block.old}
    moved = olds & {line.text.strip() for block in blocks for line in block.new}
    for block in blocks:
        for form in ("comment", "import", "code"):
            old, new = (
                [line for line in lines if _form(path, line.text) == form]
                for lines in (block.old, block.new)
            )
            if old or new:
                yield from _edits(path, form, Block(old, new), moved)


def _edits(path: str, form: str, block: Block, moved: set[str]) -> Iterator[Edit]:
    if form == "import":
        yield _on(Edit("upkeep", "changed", path, what="imports"), block.old, block.new)
    elif form == "comment":
        yield _on(_comment(path, block), block.old, block.new)
    elif _is_layout(path, block):
        yield _on(Edit("upkeep", "changed", path, what="layout"), block.old, block.new)
    elif block.old and block.new:
        is_rewrite = (
            len(block.old) != len(block.new) and len(block.old + block.new) > 2 * _FEW_LINES
        )
        for old, new in () if is_rewrite else pairs_of(block):
            is_edited = len(block.old) == len(block.new) == 1 or are_alike(old, new)
            is_moved = not moved.isdisjoint((old.text.strip(), new.text.strip()))
            if is_edited and not is_moved and (edit := _changed(path, old.text, new.text)):
                yield _on(edit, [old], [new])
    elif len(lines := block.old or block.new) <= _FEW_LINES:
        text = quoted(" ".join(line.text for line in lines))
        if any(map(str.isalnum, text)) and not any(line.text.strip() in moved for line in lines):
            action: Action = "added" if block.new else "removed"
            edit = _plain(path, action, text if block.old else "", text if block.new else "")
            yield _on(edit, block.old, block.new)


def _form(path: str, line: str) -> str:
    text = line.strip()
    marks = _MARKS.get(_suffix(path), ())
    # Code may follow a comment that closes on its line.
    has_code = any(text.partition(end)[2] for end in ("*/", "-->"))
    is_comment = text.startswith(marks) or (text == "*" and "* " in marks)
    if is_comment and not has_code and not text.startswith(("#!", "//go:")):
        return "comment"
    is_import = line.startswith(_IMPORTS) and (not line.startswith("from ") or " import " in line)
    return "import" if is_import and language_of(path) else "code"


def _comment(path: str, block: Block) -> Edit:
    old, new = (
        " ".join(line.text.strip().removesuffix("-->").strip("/*#<!- ") for line in lines)
        for lines in (block.old, block.new)
    )
    if not (block.old and block.new):
        return Edit(
            "comment", "added" if block.new else "removed", path, old=quoted(old), new=quoted(new)
        )
    was, now = _differing(old, new)
    return Edit("comment", "changed", path, old=was, new=now)


def _is_layout(path: str, block: Block) -> bool:
    is_free = _suffix(path) in _FREE_FORM
    old, new = (
        [line.text.strip() if is_free else line.text for line in lines]
        for lines in (block.old, block.new)
    )
    return old == new


def _changed(path: str, old: str, new: str) -> Edit | None:
    before, after = _ASSIGNMENT.fullmatch(old), _ASSIGNMENT.fullmatch(new)
    if before and after and old[: before.start(3)] == new[: after.start(3)] and not is_prose(path):
        was, now = (quoted(match[3].rstrip(",;")) for match in (before, after))
        gives_value = before[2] != ": " or _suffix(path) in _KEYED
        if gives_value and was != now and _is_whole(was) and _is_whole(now):
            what = "constant" if before[1].isupper() else "variable" if "=" in before[2] else ""
            return Edit("value", "changed", path, name=before[1], what=what, old=was, new=now)
    was, now = _differing(old.strip(), new.strip())
    return _plain(path, "changed", was, now) if was != now else None


def _is_whole(value: str) -> bool:
    """Whether it is one value that ends on its line."""
    if value[:1] in "'\"" and value[-1:] == value[:1]:
        return value.count(value[:1]) == 2
    return bool(value) and not any(mark in " '\"`([{<\\" for mark in value)


def _differing(old: str, new: str) -> tuple[str, str]:
    """The smallest parts that differ, widened until both can be read alone. Empty if too long."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    start = len(commonprefix([before, after]))
    end = len(commonprefix([before[start:][::-1], after[start:][::-1]]))
    while True:
        was, now = ("".join(words[start : len(words) - end]).strip() for words in (before, after))
        if (_can_stand(was) and _can_stand(now) and was != now) or not (start or end):
            return (quoted(was), quoted(now)) if quoted(was) and quoted(now) else ("", "")
        if end and (not start or _ends_early(was) or _ends_early(now)):
            end -= 1
        else:
            start -= 1


def _can_stand(part: str) -> bool:
    """A bare number or `true` does not say what it is for."""
    has_name = any(map(str.isalpha, part)) and part.lower() not in ("true", "false")
    is_closed = all(part.count(left) == part.count(right) for left, right in _BRACKETS)
    starts_well = part[:1].isalnum() or part.startswith(tuple("_$@!\"'-<"))
    return (
        has_name
        and is_closed
        and starts_well
        and not _ends_early(part)
        and part.count('"') % 2 == 0
    )


def _ends_early(part: str) -> bool:
    is_open = any(part.count(left) > part.count(right) for left, right in _BRACKETS)
    return is_open or part.endswith(tuple(",.=&|+-*/:")) or part.count('"') % 2 == 1


def _plain(path: str, action: Action, old: str, new: str) -> Edit:
    # Plain text is as likely to be data that a program reads.
    if is_prose(path) and _suffix(path) != "txt":
        return Edit("text", action, path, what="text", old=old, new=new)
    return Edit("statement", action, path, old=old, new=new)


def _on(edit: Edit, old: Iterable[Line], new: Iterable[Line]) -> Edit:
    olds, news = (spans(line.number for line in lines) for lines in (old, new))
    return replace(edit, old_lines=olds, new_lines=news)


def _suffix(path: str) -> str:
    return basename(path).lower().rpartition(".")[2]
