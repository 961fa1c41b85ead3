"""A Helm or Jinja template of YAML as a keyed tree.

No parser reads one: its branches repeat keys, and an action can stand for any part. Its
indentation still shows which key holds which, so the tree is read from that.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from patchexplainer.model.context.edits.formats.texts import indent, unquoted
from patchexplainer.model.context.edits.formats.tree import MAX_DEPTH, Entry, Guard, branch, leaf
from patchexplainer.model.context.syntax.budget import Budget

_OPENING = ("if", "with", "range", "for", "define", "block", "macro")
_CLOSING = ("end", "endif", "endfor", "endblock", "endmacro", "endwith")
_DELIMITERS = {"{{": "}}", "{%": "%}", "{#": "#}"}


@dataclass(slots=True)
class _Node:
    depth: float
    key: str
    value: str
    first: int
    last: int
    guards: tuple[Guard, ...]
    is_item: bool = False
    definition: Guard | None = None  # the `define` that a document is the body of
    children: list["_Node"] = field(default_factory=list)


def template_documents(text: str, budget: Budget) -> list[Entry]:
    documents = [_Node(-1, "", "", 1, 1, ())]
    stack = documents[:]
    defined = None
    for first, last, line, guards in _content(text, budget):
        definition = guards[0] if guards and guards[0].keyword == "define" else None
        if definition is not defined:
            defined = definition
            stack = [_Node(-1, "", "", first, last, (), definition=definition)]
            documents += stack
        top, guards = stack[-1], guards[bool(definition) :]
        if line.startswith("---"):
            stack = [_Node(-1, "", "", first, last, ())]
            documents += stack
        elif top.value[:1] in ("|", ">") and _depth(line, top.depth + 1) > top.depth:
            top.last = last
        elif not line.lstrip().startswith("#"):
            for node in _nodes(line, first, last, guards, top):
                _attach(node, stack)
    lines = text.split("\n")
    return [_document(each, lines) for each in documents if each.children]


def _attach(node: _Node, stack: list[_Node]) -> None:
    """Only a key or an item closes those before it: an action may be indented in any way."""
    if node.key or node.is_item:
        while stack[-1].depth >= node.depth:
            stack.pop()
        stack[-1].children.append(node)
        stack.append(node)
        if len(stack) > MAX_DEPTH:
            raise ValueError("nested too deeply")
    else:
        is_action = node.value.startswith("{{")
        holders = (each for each in reversed(stack) if each.depth < node.depth)
        next(each for each in holders if not (is_action and each.value)).children.append(node)


def _document(node: _Node, lines: list[str]) -> Entry:
    """A condition around all of a document's keys is the document's own."""
    if node.definition:
        name, held = unquoted(node.definition.condition), node.definition.lines
        entry = _entry(node, (), lines)
        return entry._replace(key=name, noun="named template", first=held[0], last=held[-1])
    keys = [child for child in node.children if child.key] or node.children
    shared = zip(keys[0].guards, keys[-1].guards, strict=False)
    node.guards = tuple(one for one, other in shared if one is other)
    node.first = node.children[0].first
    return _entry(node, (), lines)


def _content(text: str, budget: Budget) -> Iterator[tuple[int, int, str, tuple[Guard, ...]]]:
    """Each line that is not only control flow, with the branches that it is in."""
    guards: list[Guard] = []
    openers: list[Guard] = []  # the first branch of each, which the last `end` closes too
    for first, last, line in _joined(text):
        budget.check()
        if "{" not in line:
            yield from [(first, last, line, tuple(guards))] * bool(line.strip())
            continue
        actions, rest = _actions(line)
        is_output = bool(rest.strip())
        before, here = tuple(guards), [*range(first, last + 1)]
        for action in actions:
            keyword, _, condition = " ".join(action.split()).partition(" ")
            if keyword in _OPENING:
                guards.append(Guard(keyword, condition, here[:]))
                openers.append(guards[-1])
            elif keyword in (*_CLOSING, "else", "elif") and guards:
                closed = guards.pop()
                closed.lines.extend([] if is_output else here)
                if keyword not in _CLOSING:
                    guards.append(Guard("else", condition, here[:]))
                elif (opener := openers.pop()) is not closed and not is_output:
                    opener.lines.extend(here)
            elif not keyword.startswith("/*"):
                is_output = True
        if len(guards) > MAX_DEPTH:
            raise ValueError("nested too deeply")
        if is_output:
            yield first, last, line, before


def _joined(text: str) -> Iterator[tuple[int, int, str]]:
    """The lines, with an action that runs over several joined into one."""
    held: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not held and "{" not in line:
            yield number, number, line
            continue
        held.append(line.strip() if held else line)
        opened = max(map(line.rfind, ("{{", "{%")))
        closed = max(map(line.rfind, ("}}", "%}")))
        if closed > opened or (opened < 0 and len(held) == 1):
            yield number - len(held) + 1, number, " ".join(held)
            held = []
    if held:
        raise ValueError("an action is not closed")


def _actions(line: str) -> tuple[list[str], str]:
    """What is inside each action of a line, and the text outside them."""
    actions, rest, place = [], [], 0
    while (start := line.find("{", place)) >= 0:
        closing = _DELIMITERS.get(line[start : start + 2])
        end = line.find(closing, start) if closing else start - 1
        if closing and end < 0:
            break
        rest.append(line[place : start if closing else start + 1])
        if closing and closing != "#}":
            actions.append(line[start + 2 : end].strip("-+ "))
        place = end + 2
    return actions, "".join(rest) + line[place:]


def _depth(line: str, unknown: float) -> float:
    """An action's output goes where `nindent` puts it, however the action itself is indented."""
    if not line.lstrip().startswith("{{"):
        return indent(line)
    width = line.rpartition("indent ")[2].split(" ")[0].rstrip("-})")
    if "indent " in line and width.isdecimal():
        return int(width)
    return indent(line) or unknown


def _nodes(
    line: str, first: int, last: int, guards: tuple[Guard, ...], top: _Node
) -> Iterator[_Node]:
    """`- name: x` is an item and then a key. An item is deeper than a key in its column."""
    rest = line.strip()
    key, value = _key_and_value(rest)
    depth = indent(line) if key else _depth(line, 0)
    while rest == "-" or rest.startswith("- "):
        yield _Node(depth + 0.5, "", "", first, last, guards, is_item=True)
        depth, rest = depth + 1 + indent(rest[1:]), rest[1:].lstrip()
        key, value = _key_and_value(rest)
    if rest:
        # `toYaml` can give the items of a list, which may stand in their key's column.
        is_value = not key and top.key and not top.value and depth == top.depth
        yield _Node(depth + 0.5 * bool(is_value), key, value, first, last, guards)


def _key_and_value(text: str) -> tuple[str, str]:
    key, colon, value = f"{text} ".partition(": ")
    is_key = colon and key.count("{{") == key.count("}}") and not key.count('"') % 2
    return (unquoted(key), value.strip()) if is_key else ("", text)


def _entry(node: _Node, outer: tuple[Guard, ...], lines: list[str]) -> Entry:
    children = [_entry(child, node.guards, lines) for child in node.children]
    last = max([node.last, *(child.last for child in children)])
    closings = (guard.lines[-1] for child in children for guard in child.guards)
    last = max([last, *closings])
    is_list = any(child.is_item for child in node.children)
    is_plain = len(children) == 1 and not (is_list or children[0].key or children[0].guards)
    if node.value[:1] in ("|", ">"):
        value = "\n".join(lines[node.first : last])
        entry = leaf(node.key, node.first, last, value or node.value)
    elif is_plain and node.is_item:
        entry = leaf(node.key, node.first, last, children[0].value)
    elif children and node.value:
        value = " ".join([node.value, *map(str.strip, lines[node.first : last])])
        entry = leaf(node.key, node.first, last, value)
    elif children:
        entry = branch(node.key, node.first, last, "list" if is_list else "map", children)
    else:
        entry = leaf(node.key, node.first, last, node.value)
    noun = "output" if entry.shape == "scalar" and not (node.key or node.is_item) else ""
    own = tuple(guard for guard in node.guards if not any(guard is each for each in outer))
    return entry._replace(guards=own, noun=noun) if own or noun else entry
