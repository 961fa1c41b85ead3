"""Keep every value that could be a key out of our own text, whatever it is called.

Redaction must leave code readable, so it hides only what is likely to be secret. A title or a
description loses little by not quoting a value, so here doubt is enough. Hashes count as well.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from patchexplainer.model.context.secrets import hide
from patchexplainer.model.context.secrets.assignments import assigned_spans
from patchexplainer.model.context.secrets.echoes import without_values
from patchexplainer.model.context.secrets.looks import (
    REDACTED,
    REDACTED_NEW,
    VALUE,
    could_be_key,
    is_scrambled,
)
from patchexplainer.model.context.secrets.redaction import clean_file, syntax_of
from patchexplainer.model.context.secrets.shapes import shaped_spans
from patchexplainer.model.records import Context, Fact, FileContext

_LITERAL = re.compile(r""""[^"\n]*+"|'[^'\n]*+'|`[^`\n]*+`|(?:#|//).*""")
_QUOTED = re.compile(r"""(["'])([^\s"']{10,}+)\1""")
_LONG_NUMBER = re.compile(r"(?i)(?:0x)?[0-9a-f]{32,}")
_PIECE = re.compile(r"[^\s/._-]+")
_FRAGMENT = re.compile(r"[A-Za-z0-9]{8,}")


def without_possible_keys(context: Context) -> Context:
    """The context that our own text is written from: each such value is a placeholder."""
    files, keys = _scan(context.files)
    if not keys:
        return context
    return replace(context, files=files, facts=tuple(_fact_without(f, keys) for f in context.facts))


def repeats_possible_key(text: str, context: Context) -> bool:
    """Whether `text` holds a value of the diff that could be a key, or a telling part of one."""
    keys = _scan(context.files)[1]
    # What redaction took is no longer in the context, but has the same look in the text.
    if any(shaped_spans(text)) or any(key in text for key in keys):
        return True
    fragments = filter(could_be_key, _FRAGMENT.findall(text))
    return any(fragment in key for fragment in fragments for key in keys)


def has_hidden_value(text: str) -> bool:
    return REDACTED in text or REDACTED_NEW[1:-1] in text


def is_hidden(value: str) -> bool:
    """Whether a value is one literal, such as `"sha256:[REDACTED]"`, with a hidden part."""
    return has_hidden_value(value) and not re.search(r"[\s(]", value)


@lru_cache(maxsize=4)  # the edits, the data set and each sentence ask about the same files
def _scan(files: tuple[FileContext, ...]) -> tuple[tuple[FileContext, ...], frozenset[str]]:
    found = {file.path: set(_possible_keys(file)) for file in files}
    # A name that the paths spell, such as a board's `acme-gm5x0a`, is public already.
    in_paths = set(_PIECE.findall(" ".join(found).lower()))
    every = set().union(*found.values())
    keys = frozenset(key for key in every if not in_paths.issuperset(_PIECE.findall(key.lower())))
    if not keys:
        return files, keys
    cleaned = (
        clean_file(file, partial(_hidden, keys=keys, path=file.path)) if found[file.path] else file
        for file in files
    )
    return tuple(cleaned), keys


def _possible_keys(file: FileContext) -> Iterator[str]:
    lines = (line[1:] for hunk in file.hunks for line in (f" {hunk.heading}", *hunk.lines))
    text = "\n".join([*lines, *(line.text for line in file.related)])
    syntax = syntax_of(file.path)
    # Names in code are no values, however odd they look.
    values = "\n".join(_LITERAL.findall(text)) if syntax == "code" else text
    yield from filter(could_be_key, set(VALUE.findall(values)))
    yield from filter(_LONG_NUMBER.fullmatch, VALUE.findall(text) if syntax == "code" else ())
    if file.role != "lock":
        yield from filter(is_scrambled, {value[2] for value in _QUOTED.finditer(text)})
        yield from (text[start:end] for start, end in assigned_spans(text, syntax, cautious=True))


def _fact_without(fact: Fact, keys: frozenset[str]) -> Fact:
    hidden = partial(_hidden, keys=keys, path=fact.path)
    if fact.kind == "signature":
        return replace(fact, old=hidden(fact.old), new=hidden(fact.new))
    is_sentence = fact.what == "test" and " " in fact.name
    return replace(fact, name=hidden(fact.name)) if is_sentence else fact


def _hidden(text: str, keys: frozenset[str], path: str) -> str:
    named = assigned_spans(text, syntax_of(path), cautious=True)
    quoted = (value.span(2) for value in _QUOTED.finditer(text) if value[2] in keys)
    return without_values(hide(text, [*named, *quoted]), keys)
