"""The entries that a change adds to a changelog."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import yaml

from patchexplainer.model.context.account.final_diff import marked_lines
from patchexplainer.model.records import FileContext
from patchexplainer.model.text.markup import plain
from patchexplainer.model.text.sentences import repeats

_MOST = 4  # more than this is a release, which lists other changes
_LONGEST_FRAGMENT = 8_000
_BULLET = re.compile(r"\s*[-*+] +")
_NOT_ENTRY = re.compile(r"\s*(?:#|\[[^\]]*\]:|<!--|\.\. |[-=~^+`]{3}|\w+: ?\S*$)")
# changie, chloggen and reno keep each entry in a YAML file, under one of these keys.
_PROSE_KEYS = ("body", "note", "features", "fixes", "upgrade", "deprecations", "security", "other")
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)\n.*?^\1$", re.DOTALL | re.MULTILINE)
_RELEASE_HEADING = re.compile(r"(?:#+ |=+ )?(?:[A-Za-z-]{1,30} )?\[?v?\d+\.\d+\b.{0,40}$")
_NUMBERS = re.compile(r"^(?:[`\[(]?(?:#|GH-)?\d+[`\])]?(?:, |: | - ))+|(?<=\.)(?:,? #\d+)++\.?$")
_CREDIT = re.compile(
    r" ?(?:--|—|-)? ?\b(?:[Bb]y|[Tt]hanks(?: to)?|[Cc]ontributed by) (?::user:|@|\[@).*"
    r"| ?\((?:\[?(?:#|GH-|@|:issue:|:pr:)[^()]{0,60}(?:\([^()]{0,200}\))?[, ]*){1,4}\)"
)


def changelog_entries(files: Sequence[FileContext]) -> list[str]:
    entries = _logged(files) or list(dict.fromkeys(_chart_changes(files)))
    return entries if len(entries) <= _MOST else []


def released_entries(files: Sequence[FileContext], version: str) -> list[str]:
    """The entries added to a changelog that gains a heading for `version`, and for no other."""
    for file in files:
        if file.role == "changelog" and file.status == "modified":
            headings = list(filter(_RELEASE_HEADING.match, marked_lines(file, "+")))
            if len(headings) == 1 and version in headings[0]:
                spaced = (" ".join(entry.split())[:2_000] for entry in _entries(file))
                return list(dict.fromkeys(plain(_CREDIT.sub("", entry)) for entry in spaced))
    return []


def _chart_changes(files: Sequence[FileContext]) -> Iterator[str]:
    """A Helm chart keeps its entries in `Chart.yaml`, under `artifacthub.io/changes`."""
    for file in files:
        if file.path.endswith("Chart.yaml") and file.status == "modified":
            for line in marked_lines(file, "+"):
                key, _, text = line.lstrip(" -").partition(": ")
                if key == "description" and line[:1].isspace():  # the chart's own is not indented
                    yield plain(text.strip("\"' "))


def _logged(files: Sequence[FileContext]) -> list[str]:
    logs = [file for file in files if file.role == "changelog"]
    # Where nothing else changes, the entries tell of earlier work.
    if len(logs) in (0, len(files)) or sum(file.added + file.removed for file in logs) > 200:
        return []
    if any(_RELEASE_HEADING.match(line) for file in logs for line in marked_lines(file, "+")):
        return []  # a release lists other changes
    old = " ".join(line for file in logs for line in marked_lines(file, "-"))
    spaced = (" ".join(entry.split())[:2_000] for file in logs for entry in _entries(file))
    texts = (plain(_CREDIT.sub("", entry)) for entry in spaced)
    found = (_NUMBERS.sub("", text) for text in texts)
    return [e for e in dict.fromkeys(found) if len(e.split()) >= 3 and not repeats(e, old)]


def _entries(file: FileContext) -> Iterator[str]:
    """Added list items; in a file of its own, the first paragraph."""
    if file.status != "added":
        return (entry for hunk in file.hunks for entry in _items(hunk.lines, fragment=False))
    text = "\n".join(marked_lines(file, "+"))[:_LONGEST_FRAGMENT]
    if file.path.endswith((".yml", ".yaml")):
        return _fields(text)
    lines = [f"+{line}" for line in _FRONT_MATTER.sub("", text).split("\n")]
    return islice(_items(lines, fragment=True), 1)


def _items(lines: Sequence[str], *, fragment: bool) -> Iterator[str]:
    entry: list[str] = []
    for line in (*lines, " "):
        text = line[1:].strip()
        is_entry = line[:1] == "+" and text and not _NOT_ENTRY.match(text)
        bullet = _BULLET.match(line[1:])
        if entry and (bullet or not is_entry):
            yield " ".join(entry)
            entry = []
        if is_entry and (bullet or entry or fragment):
            entry.append(line[1 + bullet.end() :] if bullet else text)


def _fields(text: str) -> Iterator[str]:
    try:
        fields = yaml.load(text, yaml.BaseLoader)  # only strings, lists and mappings
    except (yaml.YAMLError, RecursionError):
        return
    for key in _PROSE_KEYS if isinstance(fields, dict) else ():
        value = fields.get(key)
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str):
                yield each.strip().partition("\n\n")[0]
