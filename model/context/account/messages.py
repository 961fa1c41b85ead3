"""The prose of a commit message or body, without trailers, listings and talk about the review."""

import re
from collections.abc import Iterator, Sequence

from patchexplainer.model.context.account.blocks import read_blocks
from patchexplainer.model.context.account.breaking import before_footers
from patchexplainer.model.context.account.references import is_only_references
from patchexplainer.model.context.account.routine import mentions_its_review
from patchexplainer.model.text.markup import plain
from patchexplainer.model.text.phrases import Phrases, words_in
from patchexplainer.model.text.sentences import gives_reason, leans_back, news, sentences
from patchexplainer.model.text.template import own_words, without_comments
from patchexplainer.model.text.words import word_count

_LONGEST = 10_000
_LONGEST_SENTENCE = 600
# What stands before the colon: of a line that is no prose, and of one that goes on with prose.
_TRAILERS = frozenset(
    "cc,ref,refs,reference,references,related,related to,see,see also,link,fix,fixes,fixed,close,"
    "closes,closed,resolve,resolves,resolved,bug,issue,ticket,pr,test,tests,tested,test plan,"
    "conflicts,release note,release notes,changelog".split(",")
)
_TRAILER_ENDINGS = ("-by", "-id", "-on", "-with", "-to", "-session", "-url")
_LABELS = frozenset(
    "motivation,problem,why,summary,reason,rationale,context,background,description,solution,"
    "root cause,modification,modifications,result,changes".split(",")
)
_NO_PROSE = ("| ", "$ ", "(cherry picked", "[skip ci]", "[ci skip]", "---", "===")
_CREDIT = Phrases("generated with/by")
_BOILERPLATE = Phrases(
    "by submitting; i hereby/confirm/agree; i have read; thank* for; thank you for; "
    "this reverts commit; please/briefly describe/explain/summari*/briefly; no description; "
    "describe/explain/summari* here/your/what/why; describe/explain/summari* the change*; "
    "please include/provide/fill/read/make/ensure"
)
_ASIDE = Phrases(
    "as suggested/requested/discussed/follows/mentioned; rebas*; this reverts; the following; "
    "previous/earlier/last/prior/next/following/first/second/later commit*/patch*/push; "
    "thank/thanks/please/changelog/wip/todo/maybe/hopefully; test/tests pass*; tests still pass; "
    "not sure; no idea; let's see; i think/guess/believe/hope/suspect; ignore previous/prior; "
    "ignore all/any previous/prior"
)
_OPENS_AN_ASIDE = Phrases(
    "in tests; tested/verified/see/ref/refs/cc/related/follow-up/followup; part of"
)
_POINTS_BACK = Phrases("this/that/these/those/it/here")
_REFERS_BACK = Phrases("this/that/these/those way/case*/error*/output/example*")
_THE_CHANGE = Phrases("this change/commit/pr/patch")
_ANNOUNCING = frozenset(
    "this these here like e.g. e.g example such so error errors cases via get says was".split()
)
_DANGLING = frozenset(
    "with to of the a an and or but in at by from for into as than see so that which when where "
    "while if unless because since is are".split()
)
_MEASURES = frozenset("zero one a an the its their ` $".split())
_BRACKETED = re.compile(r" ?\(([^()]{1,300})\)")
_POINTER = re.compile(
    r"https?://\S+|(?<!\S)\S*#\d*(?!\w)|\b[A-Z]{2,10}-\d+\b|\b[0-9a-f]{7,40}\b"
    r"|(?i:\b(?:see|refs?|towards?|context|details|related|issue|(?:fixe|close|resolve)[sd]?|wip"
    r"|todo|tbd|n/a)\b)"
)


def read_body(message: str, template: str = "") -> tuple[str, ...]:
    """Each paragraph, and each list item as `- text`, less the sentences that cannot be shown."""
    blocks = list(_blocks(_without_footnotes(before_footers(message)), template))
    found: list[str] = []
    is_gap = False
    for place, (text, is_item) in enumerate(blocks):
        opens_a_list = any(is_item for _, is_item in blocks[place + 1 : place + 2])
        is_gap = is_gap or not text
        kept = []
        for sentence in _without_references(plain(text.replace('\\"', '"'))):
            shown = _shown(sentence, is_item=is_item, opens_a_list=opens_a_list)
            is_gap = not shown or (is_gap and _needs_the_last(shown))
            kept += [] if is_gap else [shown]
        if kept:
            found.append("- " * is_item + " ".join(kept))
    return without_lone_openings(found)


def without_lone_openings(body: Sequence[str]) -> tuple[str, ...]:
    """Without each sentence that announces a list of which nothing is left."""
    kept = []
    for place, block in enumerate(body):
        is_lone = block.endswith(":") and not "".join(body[place + 1 : place + 2]).startswith("- ")
        kept.append(" ".join(sentences(block)[:-1]) if is_lone else block)
    return tuple(filter(None, kept))


def written_words(body: str, template: str) -> str:
    """The prose of a pull request's body, without pointers elsewhere and a form's own wording."""
    said = (sentence for text, _ in _blocks(body, template) for sentence in sentences(plain(text)))
    return " ".join(_POINTER.sub("", text) for text in said if not _BOILERPLATE.opens(text))


def says_something(written: str, title: str) -> bool:
    """Whether such prose tells a reviewer more than the title does."""
    unspaced = max(word_count(written) - len(words_in(written)), 0)
    new = news(written, title) + unspaced // 2
    return new >= 3 or (new >= 1 and len(written.split()) >= 10)


def stands_alone(sentence: str) -> bool:
    """Whether it is a whole sentence of prose about the change."""
    plain_words = sum(word.rstrip(".,").isalpha() and word.islower() for word in sentence.split())
    is_prose = word_count(sentence) >= 3 and (plain_words >= 2 or not sentence.isascii())
    return is_prose and _can_be_shown(sentence)


def _can_be_shown(sentence: str) -> bool:
    return (
        len(sentence) <= _LONGEST_SENTENCE
        and not sentence.endswith((",", "{", ";", ":", "...", "…", "?"))
        and sentence.count("(") == sentence.count(")")
        and sentence.rpartition(" ")[2].lower() not in _DANGLING
        and not (_ASIDE.is_in(sentence) or _OPENS_AN_ASIDE.opens(sentence))
        and not (_BOILERPLATE.opens(sentence) or _points_into_the_message(sentence))
        and not mentions_its_review(sentence)
    )


def _points_into_the_message(sentence: str) -> bool:
    """`The log below` does, and `below zero` does not."""
    words = words_in(sentence)
    return any(
        word in ("above", "below") and not (after in _MEASURES or after.lstrip("-")[:1].isdigit())
        for word, after in zip(words, [*words[1:], ""], strict=False)
    )


def _shown(sentence: str, *, is_item: bool, opens_a_list: bool) -> str:
    if is_item:
        sentence = sentence.rstrip(",;")
        return sentence if word_count(sentence) >= 2 and _can_be_shown(sentence) else ""
    if not sentence.endswith(":"):
        return sentence if stands_alone(sentence) else ""
    if opens_a_list:
        return sentence if word_count(sentence) >= 3 else ""
    # A whole account of a fault may have a colon only because its traceback follows.
    words = sentence[:-1].lower().split()
    is_whole = len(words) >= 8 and _ANNOUNCING.isdisjoint(words[-3:]) and gives_reason(sentence)
    return f"{sentence[:-1]}." if is_whole and stands_alone(sentence[:-1]) else ""


def _needs_the_last(sentence: str) -> bool:
    """After something was left out, such a sentence would point at the wrong thing."""
    points_back = _POINTS_BACK.opens(sentence) and not _THE_CHANGE.opens(sentence)
    return points_back or leans_back(sentence) or _REFERS_BACK.is_in(sentence)


def _without_footnotes(message: str) -> str:
    """`[1]` goes where a line lists its address. Otherwise it may be an index."""
    for mark in (f"[{number}]" for number in range(10)):
        if f"\n{mark} http" in message or f"\n{mark}: http" in message:
            text, _, notes = message.rpartition(f"\n{mark}")
            message = f"{text.replace(f' {mark}', '').replace(f'{mark}.', '.')}\n\n{mark}{notes}"
    return message


def _without_references(text: str) -> list[str]:
    """The sentences, less `Fixes #12.` and `(see #12)`. "Does not fix #12" stays whole."""
    text = _BRACKETED.sub(lambda aside: "" if is_only_references(aside[1]) else aside[0], text)
    return [sentence for sentence in sentences(text) if not is_only_references(sentence)]


def _blocks(message: str, template: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph or list item as one line, with whether it is an item. A listing is empty."""
    text = "\n".join(_as_markdown(without_comments(message)[:_LONGEST].splitlines()))
    for block in read_blocks(own_words(text, template)):
        if block.kind not in ("paragraph", "item"):
            yield "", False
        elif joined := _unwrapped(block.lines):
            yield joined, block.kind == "item"


def _as_markdown(lines: Sequence[str]) -> Iterator[str]:
    """Commit messages indent a listing by as little as two spaces, and have other bullets."""
    is_listing, is_fenced, last = False, False, ""
    for line in lines:
        bare = line.strip()
        is_item = bare[:2] in ("- ", "* ", "+ ", "• ") or bare.partition(". ")[0].isdigit()
        is_indented = line.startswith(("  ", "\t")) and not is_item
        opens = is_indented and not is_listing and (not last or last.endswith(":"))
        is_listing = opens or (is_listing and is_indented)
        is_fence = bare.startswith(("```", "~~~")) and bare.count("```") < 2
        is_fenced ^= is_fence
        if is_listing or is_fenced or is_fence:
            yield from ("", "> listing", "")
        else:
            yield f"- {bare[2:]}" if bare.startswith("• ") else bare if is_item else line
        last = bare


def _unwrapped(lines: Sequence[str]) -> str:
    text, is_cut = "", False
    for line in filter(None, map(_without_label, lines)):
        # A wrapped sentence stays or goes whole, whatever its next line looks like.
        goes_on = line[0].islower() and not line.partition(":")[0].endswith(_TRAILER_ENDINGS)
        if not (goes_on and (is_cut or text[-1:] not in ("", ".", ":"))):
            is_cut = _is_trailer(line)
        if not is_cut:
            text += line if text.endswith("-") and text[-2:-1].islower() else f" {line}"
        is_cut = is_cut and not line.endswith(".")
    return text.strip()


def _without_label(line: str) -> str:
    key, colon, rest = line.strip().partition(":")
    # `Issue: #12` is a trailer, and `Issue: the check ignores an overflow of…` is prose.
    is_prose = key.lower() in ("issue", "bug", "fix") and sum(map(str.isalpha, rest.split())) >= 6
    return rest.strip() if colon and (key.lower() in _LABELS or is_prose) else line.strip()


def _is_trailer(line: str) -> bool:
    key, colon, _ = line.lower().partition(":")
    is_keyed = key.strip() in _TRAILERS or (" " not in key and key.endswith(_TRAILER_ENDINGS))
    is_address = "://" in line and len(line.split()) <= (2 if line[0] == "[" else 1)
    is_pointer = is_only_references(line) or (
        len(line.split()) == 2 and _POINTER.sub("", line) == " "
    )
    is_noise = line.startswith(_NO_PROSE) or _CREDIT.opens(line)
    return bool(colon and is_keyed) or is_address or is_pointer or is_noise
