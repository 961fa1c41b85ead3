"""Brings a title within the rules that a repository states, as far as truth allows.

A ticket or a scope is never invented, so a rule that needs one may stay broken.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from patchexplainer.model.context.account.marks import TICKET, read_marks
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.style.gitmoji import without_emoji
from patchexplainer.model.context.style.scopes import likely_scopes, scope_key
from patchexplainer.model.context.style.stated.rules import HEADER, broken_rules
from patchexplainer.model.context.style.titles import HouseStyle, learn_style, opening_case
from patchexplainer.model.context.style.types import likely_types, type_of
from patchexplainer.model.records import Context, TitleRule
from patchexplainer.model.text.patterns import search
from patchexplainer.model.writers.titles.prefixes import likeliest_type
from patchexplainer.model.writers.titles.shortening import shorter

# A mended prefix changes what the other rules see, and any mending can make a title longer.
_ORDER = ("present", "one_of", "case", "ending", "pattern", "ticket", "shortest", "longest")
_PREFIX_PARTS = ("type", "scope", "breaking")
_NAME = re.compile(r"`[^`]*`|(?<![\w./-])[\w./-]*[A-Z][\w./-]*")
_LONGEST_SOURCE = 2_000


def stated_style(context: Context, convention: str | None) -> HouseStyle:
    """The house style. Where the rules ask for a type, that outweighs what history shows."""
    rules = [rule for rule in context.title_rules if rule.part == "type" and not rule.never]
    is_typed = any(rule.test == "present" for rule in rules)
    style = learn_style(context.history, convention or ("conventional" if is_typed else None))
    types = (name for rule in rules if rule.test == "one_of" for name in rule.values)
    return replace(style, types=style.types.union(types))


def obeying(title: str, context: Context) -> str:
    """A leading hold or backport mark stays, whatever the rules say."""
    rules, (lead, text) = context.title_rules, split_lead(title)
    if not text.strip():
        return title
    for rule in sorted(rules, key=lambda rule: _ORDER.index(rule.test)):
        if rule.part == "title" and rule.test == "longest":
            rule = replace(rule, limit=rule.limit - len(lead))
        if broken_rules(text, [rule]):
            mended = (each for each in _mendings(text, rule, context) if _mends(each, rule))
            text = min(
                mended, key=lambda each: len(broken_but_for_length(each, context)), default=text
            )
    return lead + text


def split_lead(title: str) -> tuple[str, str]:
    """The hold and backport marks that open a title, and the rest."""
    start = 0
    for mark in read_marks(title):
        if mark.start == start and mark.kind in ("hold", "backport") and mark.place == "start":
            start += len(mark.text)
    return title[:start], title[start:]


def _mends(title: str, rule: TitleRule) -> bool:
    return not broken_rules(title, [rule])


def broken_but_for_length(title: str, context: Context) -> list[TitleRule]:
    return [rule for rule in broken_rules(title, context.title_rules) if rule.test != "longest"]


def _mendings(title: str, rule: TitleRule, context: Context) -> Iterator[str]:
    """The best first."""
    header = HEADER.fullmatch(title)
    prefix, text = (title[: header.start("subject")], header["subject"]) if header else ("", title)
    kind, scope, bang = (header.groupdict("")[part] if header else "" for part in _PREFIX_PARTS)
    if rule.test == "ticket":
        for ticket in _tickets(rule, context):
            yield from (f"{title} ({ticket})", f"{prefix}{ticket} {text}", f"{title} [{ticket}]")
            yield from (f"{ticket}: {title}", f"[{ticket}] {title}", f"{ticket} {title}")
    elif rule.part == "type":
        text = text if header else split_title(without_emoji(title))[1]
        yield from (_header(each, scope, bang, text) for each in _types(kind, text, context))
    elif rule.part == "scope":
        yield from (_header(kind, s, bang, text) for s in _scopes(scope, context) if header)
    elif rule.test == "longest":
        yield from (prefix + each for each in shorter(text, gently=True))
        yield from [_header(kind, "", bang, text)] if scope else []
        yield from (prefix + each for each in shorter(text, gently=False))
    elif text:
        yield from (prefix + each for each in _respelt(text, rule))
        yield from _respelt(title, rule) if rule.part == "title" else ()


def _header(kind: str, scope: str, bang: str, text: str) -> str:
    return f"{kind}{scope and f'({scope})'}{bang}: {text}"


def _types(own: str, text: str, context: Context) -> list[str]:
    """The title's own in another spelling, then the likeliest."""
    chances = likely_types(context, text)
    likely = [likeliest_type(text, [], context), *sorted(chances, key=lambda kind: -chances[kind])]
    standard = [type_of(f"{own}: "), *likely]
    listed = [name for each in context.title_rules if each.part == "type" for name in each.values]
    spelt = [name for kind in standard for name in listed if type_of(f"{name}: ") == kind]
    return [name for name in (*spelt, own.lower(), own.upper(), *standard) if name]


def _scopes(own: str, context: Context) -> list[str]:
    """The title's own in another spelling, then none, then those that the paths bear out."""
    listed = {
        scope_key(name): name
        for rule in context.title_rules
        if rule.part == "scope" and rule.test == "one_of" and not rule.never
        for name in rule.values
    }
    named = [scope.name for scope in likely_scopes(context) if scope.named]
    return [listed.get(scope_key(name), name) for name in (own.lower(), "", *named)]


def _respelt(text: str, rule: TitleRule) -> Iterator[str]:
    """In another case, or with another ending. A name keeps its case in backticks."""
    if rule.test == "ending":
        yield from (text.removesuffix(e) if rule.never else text + e for e in rule.values)
        return
    if opening_case(text) is not None:
        text = text[0].swapcase() + text[1:]
        yield text
        text = text[0].lower() + text[1:]
    yield text.removesuffix(".")
    for count in (1, 0):  # the first name, then all
        yield _NAME.sub(lambda name: f"`{name[0].strip('`')}`", text, count)


def _tickets(rule: TitleRule, context: Context) -> Iterator[str]:
    """Those that the author names. A branch often has one in small letters."""
    words = context.words
    commits = [f"{commit.subject}\n{commit.body}" for commit in words.commits[::-1][:10]]
    # The pattern may also say where the ticket stands, and what sets it off.
    pattern = rule.patterns[0].removeprefix("^").removesuffix("$")
    sources = (words.title, words.branch, words.branch.upper(), *commits, words.body)
    with suppress(ValueError):
        for source in (source[:_LONGEST_SOURCE] for source in sources):
            keys = " ".join(
                f"[{key}] ({key}) {key}: {key} - " for key in TICKET.findall(source)[:9]
            )
            found = (search(pattern, f"{source} {keys}") or "").strip(" []():-")
            if re.fullmatch(r"[\w-]{2,40}", found):  # not `#12`, which could close the issue
                yield found
                return
