"""The opening of a description, and the points, that come from the author's own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from patchexplainer.model.context.account.changelog import changelog_entries
from patchexplainer.model.context.account.messages import items, paragraphs
from patchexplainer.model.description.points import (
    AUTHOR,
    FROM_CHANGELOG,
    FROM_COMMITS,
    Point,
    quoted,
    shorten,
)
from patchexplainer.model.description.regions import changed_lines
from patchexplainer.model.description.steps import (
    Step,
    has_names,
    is_upkeep,
    read_code,
    subject_text,
    support,
)
from patchexplainer.model.description.verbs import infinitive, predicate
from patchexplainer.model.records import Context
from patchexplainer.model.text.safe import prose
from patchexplainer.model.text.sentences import (
    finished,
    gives_reason,
    leans_back,
    news,
    repeats,
    sentences,
    stems,
)

_LONGEST_OPENING = 460
_THIS = re.compile(r"\bthis\b", re.IGNORECASE)
_BACKGROUND = re.compile(
    r"(?:The|An?|When|If|Previously|Currently|Because|Since|On|In|With|Without|Before|Some|There"
    r"|While|Per|As|After|Under|For)\b|`|\w*[a-z][_A-Z.(]|[A-Z]{2}"
)
_ACTION = re.compile(
    r"^(?:we(?! (?:would|want|need|recently|currently))|i|let's|by) |"
    r"^(?!When|If|In|Since|Because|Before|With|After|While)"
    r"[A-Z][a-z]+(?<!ing) (?:the|an?|all|each) |^(?:chang|switch|fix|introduc)"
    r"|\b(?:now|no longer|instead,|this (?:change|commit|patch|pr|fix)|the (?:fix|new))\b",
    re.IGNORECASE,
)
_PURPOSE = re.compile(r"This (?:prevents|avoids|improves|caused|was|led|meant) ")
_PAST = re.compile(r"(?:Previously|Currently|Because|Before this|Without this)\b(?! of)")
_NUMBERED = re.compile(r"^(?:[`\[(]?(?:#|GH-)?\d+[`\])]?(?:, |: | - ))+")
_RELEASE = re.compile(
    r"(?i)\b(?:releas\w+|prepar\w+|version)\b.{0,40}\d\.\d|(?:^|: )v?\d+\.\d+\S*$"
)
_VERSION_HEADING = re.compile(r"(?:#+ +)?(?:\w+ )?\[?v?\d+\.\d+")


@dataclass(frozen=True, slots=True)
class Opening:
    """Safe Markdown, or empty where the author's words add nothing to the title."""

    text: str = ""
    has_reason: bool = False
    sources: tuple[str, ...] = ()


def write_opening(context: Context, steps: Sequence[Step], title: str) -> Opening:
    accounts = (_choose(_still_true(step, context, title), title) for step in steps)
    told = next(filter(None, accounts), [])
    sources = [FROM_COMMITS] if told else []
    entries = [] if len(" ".join(told)) > 200 else _entries(context, title)
    for entry in entries[:1]:
        if news(entry, " ".join([title, *told])) >= (6 if told else 2):
            told = [*_within(sentences(entry), 300), *told]
            sources.append(FROM_CHANGELOG)
    parts = [prose(finished(sentence)) for sentence in told]
    fixes = any(entry.lower().startswith("fix") for entry in entries)
    has_reason = gives_reason(" ".join([*told, *entries])) or fixes or FROM_COMMITS in sources
    if (issue := context.words.issue) and issue.title.strip():
        has_reason = True
        if not gives_reason(" ".join(told)) and not repeats(issue.title, " ".join([title, *told])):
            parts.append(f"The linked issue: {quoted(finished(shorten(issue.title, 200)))}")
            sources.append("the linked issue")
    return Opening(" ".join(parts), has_reason, tuple(sources))


def author_points(
    context: Context, steps: Sequence[Step], title: str, said: str
) -> Iterator[Point]:
    """Further changelog entries, and the subject and list items of a commit that still stands."""
    candidates = [(entry, FROM_CHANGELOG) for entry in _entries(context, title)[1:]]
    texts = [
        text
        for step in steps
        if step.is_final and (is_upkeep(title) or not is_upkeep(step.commit.subject))
        for text in [subject_text(step.commit.subject), *items(step.commit.body, context.template)]
        if 4 <= len(text.split()) <= 30 and not (is_upkeep(text) or repeats(text, said))
    ]
    if texts:
        code = read_code(context)
        sound = (text for text in texts[:7] if has_names(text, code) and support(text, code) >= 0.5)
        candidates += [(text, FROM_COMMITS) for text in sound]
    for rank, (text, source) in enumerate(candidates):
        if news(text, said) >= 3 and not repeats(text, said):
            said += f" {text}"
            shown = " ".join(_within(sentences(text), 240))
            yield Point(prose(finished(shown)), AUTHOR - 3 * rank, source)


def _entries(context: Context, title: str) -> list[str]:
    entries = [_NUMBERED.sub("", entry) for entry in changelog_entries(context.files)]
    logs = (file for file in context.files if file.role == "changelog")
    lines = (line for file in logs for line in changed_lines(file, "+"))
    if _RELEASE.search(title) or any(map(_VERSION_HEADING.match, lines)):
        # A release lists what other changes did.
        return [entry for entry in entries if len(stems(entry) & stems(title)) >= 2]
    return entries


def _still_true(step: Step, context: Context, title: str) -> list[list[str]]:
    """What was wrong stays true, but a later commit may have mended it another way."""
    found = paragraphs(step.commit.body, context.template)
    if not step.is_whole:  # `This` means that commit, which the title does not stand for
        found = [each for each in found if not _THIS.match(each[0])]
    if step.is_final or not found:
        return found
    first, *rest = (sentence for paragraph in found[:2] for sentence in paragraph)
    if gives_reason(" ".join(faults := list(takewhile(_is_fault, found[0])))):
        return [faults]
    reasons = [s for s in rest if (_PAST.match(s) or _PURPOSE.match(s)) and _is_fault(s)]
    # The title was written last, so a first sentence that spells it out still holds.
    aim, code = stems(subject_text(title)), read_code(context)
    spells_out = 2 * len(aim & stems(first)) >= len(aim) and support(first, code) >= 0.5
    if spells_out and step.rework <= 0.5 and has_names(first, code):
        return [[first, *takewhile(reasons.__contains__, rest)]]
    return [[sentence] for sentence in reasons if _PAST.match(sentence)][:1]


def _is_fault(sentence: str) -> bool:
    """Whether it tells how things stood, or what the change is for, and not how it is done."""
    if _ACTION.search(sentence) or infinitive(sentence) or predicate(sentence):
        return False
    if _THIS.match(sentence):
        return bool(_PURPOSE.match(sentence))
    return gives_reason(sentence) or bool(_BACKGROUND.match(sentence))


def _choose(found: list[list[str]], title: str) -> list[str]:
    """Leading sentences of the first paragraph, and of the next if the reason is there."""
    told: list[str] = []
    for current in found[:2]:
        if current and repeats(current[0], title) and not leans_back("".join(current[1:2])):
            current = current[1:]
        if told and (gives_reason(" ".join(told)) or not gives_reason(" ".join(current[:2]))):
            break
        if current and leans_back(current[0]) and not told:
            break
        # The next paragraph builds on the whole of this one.
        if len(told) <= 2:
            told = _within([*told, *current], _LONGEST_OPENING)[:3]
        if current and current[-1] not in told:
            break
    if gives_reason(" ".join(told[:2])) and len(" ".join(told)) > 330:
        told = told[:2]
    return told if news(" ".join(told), title) >= 2 else []


def _within(parts: list[str], room: int) -> list[str]:
    kept = [shorten(part, _LONGEST_OPENING) for part in parts[:1]]
    for part in parts[1:]:
        if len(" ".join(kept)) + len(part) > room:
            break
        kept.append(part)
    return kept
