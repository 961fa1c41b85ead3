"""Rules that reject a small model's title. Each gives the reason, or nothing.

Such a model is often wrong, so beyond the shared checker its title must use the exact names and
numbers of the change, and must not be garbled or copied from history.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from patchexplainer.model.claims.check import objection
from patchexplainer.model.claims.references import foreign_reference, secret
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.words import overlap, stem, stems
from patchexplainer.model.titles.evidence import Evidence

_CODE = re.compile(
    r"`+([^`]+)`+|(?<![\w-])(--?[a-z][\w-]+|\w+(?:(?:\.|::|#)[A-Za-z_]\w+)+|\w+(?=\()"
    r"|\w*(?:_|[a-z][A-Z]|[A-Z]{2}[a-z]{2})\w*)"
)
_NUMBER = re.compile(r"(?<![\d.])\d+(?:\.\d+)*")
_LIVE = re.compile(
    r"#\d|\bGH-\d|https?:|www\.|(?<![\w`])@[\w-]+(?![\w/-])|\]\(|<!--|/explain\b", re.I
)
_DANGLING = re.compile(
    r"(?:\b(?:a|an|the|of|to|for|with|and|or|in|from|by|when|if|is|are|as|at|that|into|instead"
    r"|via|than|not|its)|[,:;(&/-]|\.\.\.|…)\.?$",
)
_BOUNDARY = re.compile(
    r"\W*$|[;:.]|, (?![\w-]+(?:,| and | or ))| [(-]| (?:and|but|so|to|for|in|on|by|with|when"
    r"|if|which|that|because|since|as|from|after|before|while|via"
    r"|using|instead|rather|where|during|at)\b"
)
_REASON = re.compile(
    r"\b(?:to (?:avoid|prevent|improve|fix|reduce|speed|ensure|make)|because|since|so that|due to"
    r"|for (?:better|improved|faster)|caused by) (.+)",
    re.I,
)
_SWAPS = [
    re.compile(
        r"(?:renam|chang|switch|migrat|convert)\w* (?:.*\bfrom )?(?P<old>.+?) to (?P<new>.+)", re.I
    ),
    re.compile(r"replac\w* (?P<old>.+?) (?:with|by) (?P<new>.+)", re.I),
    re.compile(r"(?P<new>.+) (?:instead of|rather than|in place of) (?P<old>.+)", re.I),
    re.compile(r"prefer (?P<new>.+) (?:over|to) (?P<old>.+)", re.I),
    re.compile(r"remov\w* (?P<old>.+) in favou?r of (?P<new>.+)", re.I),
]
_OBJECT_END = re.compile(r" (?:to|in|into|from|for|on|when|if|of|with|and|as|at|after|before) |, ")
_VERSIONS = re.compile(r"(?:from v?(?P<old>\d[\d.]*\d|\d)\S* )?\bto v?(?P<new>\d+(?:\.\d+)*)")


def fault(text: str, evidence: Evidence) -> str:
    """Why the text of a title, without its prefix, cannot be suggested; empty if it can."""
    return next(filter(None, (check(text, evidence) for check in _CHECKS)), "")


def is_grounded(text: str, evidence: Evidence) -> bool:
    """Whether the change or its author has at least two in three of a text's telling words."""
    about = words.content(text)
    return bool(about) and 3 * sum(map(evidence.has_stem, about)) >= 2 * len(about)


def is_reversed(text: str, evidence: Evidence) -> bool:
    """Whether a text adds what the change removes or lacks, or the other way round."""
    verb, rest = words.opening_verb(text), text.partition(" ")[2]
    sign = (verb in words.ADDS) - (verb in words.REMOVES)
    if not sign:
        return False
    thing = _OBJECT_END.split(rest, maxsplit=1)[0]
    opposite, facts = "removed" if sign > 0 else "added", evidence.context.facts
    contrary = {fact.name for fact in facts if fact.kind == opposite}
    contrary -= {fact.name for fact in facts if fact.kind != opposite}
    side = evidence.added if sign > 0 else evidence.removed
    contradicted = not side.names or not contrary.isdisjoint(code_names(thing))
    return contradicted or not _moves(thing, sign, evidence)


def code_names(text: str) -> list[str]:
    """The identifiers that a text quotes or spells as code."""
    spans = (quoted or bare for quoted, bare in _CODE.findall(text))
    return [name for span in spans for name in re.findall(r"\w+", span)]


def corrects_spelling(evidence: Evidence) -> bool:
    """Whether a word left the change and one a letter or two away came in."""
    gone = list(evidence.removed.names - evidence.added.names)[:50]
    come = list(evidence.added.names - evidence.removed.names)[:50]
    return any(
        old.isalpha()
        and len(old) > 3
        and process.extractOne(old, come, scorer=OSA.distance, score_cutoff=2)
        for old in gone
    )


def _malformed(text: str, evidence: Evidence) -> str:
    if not stems(text) or (len(text.split()) < 2 and text.isascii()):
        return "says nothing"
    if not text.isprintable() or "\ufffd" in text or not re.match(r"[\w`'\"@.\[]|--\w", text):
        return "is not prose"
    unpaired = any(text.count(a) != text.count(b) for a, b in ("()", "[]", "{}"))
    if unpaired or text.count("`") % 2 or text.count('"') % 2 or _DANGLING.search(text):
        return "is cut off"
    for line in evidence.said:
        _, found, rest = (
            line.lower().replace("`", "").partition(text.lower().replace("`", "")[-40:])
        )
        if found and len(text) > 40 and not _BOUNDARY.match(rest):
            return "is cut off"
    return ""


def _live(text: str, evidence: Evidence) -> str:
    return "holds a mention, a reference or a link" if _LIVE.search(text) else ""


def _loops(text: str, evidence: Evidence) -> str:
    tokens = [token.strip("`'\",.") for token in text.lower().split()]
    pairs = list(pairwise(tokens))
    around = zip(tokens, tokens[1:], tokens[2:], strict=False)
    if len(set(pairs)) < len(pairs) or any(a == b for a, b in pairs):
        return "repeats itself"
    if any(a == c and len(a) > 2 and len(b) < 5 for a, b, c in around):
        return "repeats itself"
    roots = stems(text)
    if any(roots[at : at + 2] == roots[at + 2 : at + 4] for at in range(len(roots) - 3)):
        return "repeats itself"
    names = [token for token in tokens if len(token) > 5 and code_names(token)]
    return "repeats itself" if len(set(names)) < len(names) else ""


def _unknown_names(text: str, evidence: Evidence) -> str:
    for name in code_names(text):
        spelled_out = len(stems(name)) <= 2 and name[0].isupper() and _has_lower(name, evidence)
        if not evidence.has_name(name) and not spelled_out:
            return f"names {name}, which the change lacks"
    return ""


def _has_lower(name: str, evidence: Evidence) -> bool:
    """Prose writes `GitHub` and `WebSocket` where code has `github` and `websocket`."""
    return evidence.has_name(name.lower())


def _unknown_numbers(text: str, evidence: Evidence) -> str:
    for number in _NUMBER.findall(text):
        if not any(bag.has_number(number) for bag in evidence.bags):
            return f"gives {number}, which the change lacks"
    if (move := _VERSIONS.search(text)) and not (
        evidence.added.has_number(move["new"])
        and (move["old"] is None or evidence.removed.has_number(move["old"]))
    ):
        return "gives versions that the change does not go from and to"
    return ""


def _wrong_direction(text: str, evidence: Evidence) -> str:
    if is_reversed(text, evidence) and not _is_authors(text, evidence):
        return f"says {text.split()[0].lower()}, which the change does not do"
    return ""


def _bumps_what_goes(text: str, evidence: Evidence) -> str:
    facts = [fact for fact in evidence.context.facts if fact.kind == "dependency"]
    gone = {fact.name for fact in facts} - {fact.name for fact in facts if fact.new}
    verb = words.opening_verb(text)
    if (verb in words.BUMPS or verb == stem("update")) and gone.intersection(
        text.replace("`", "").split()[1:2]
    ):
        return "updates a dependency that the change removes"
    return ""


def _wrong_swap(text: str, evidence: Evidence) -> str:
    swap = next(filter(None, (pattern.fullmatch(text) for pattern in _SWAPS)), None)
    if swap is None or _is_authors(text, evidence):
        return ""
    old, new = (_OBJECT_END.split(swap[side], maxsplit=1)[0] for side in ("old", "new"))
    shared = set(stems(old)) & set(stems(new))
    lost = [each for each in words.content(old) if each not in shared]
    gained = [each for each in words.content(new) if each not in shared]
    is_change = words.opening_verb(text) in words.VAGUE  # "change X to Y" keeps X
    if (
        not (lost or gained)
        or (lost and not is_change and all(evidence.gain(each) >= 0 for each in lost))
        or (gained and all(evidence.gain(each) <= 0 for each in gained))
    ):
        return "swaps things that the change does not swap that way"
    return ""


def _moves(thing: str, sign: int, evidence: Evidence) -> bool:
    """Whether the new version has more of the thing (`sign` 1), or less of it (-1)."""
    names = code_names(thing)
    gains = [evidence.added.names[name] - evidence.removed.names[name] for name in names]
    gains = gains or [
        evidence.gain(each) for each in words.content(thing) if evidence.is_changed(each)
    ]
    if not gains:
        files = evidence.context.files
        return sign * sum(file.added - file.removed for file in files) > 0
    # "Add Foo tests" is true though only the tests are new.
    about_it = sign > 0 and names and words.content(thing) != stems(thing) and min(gains) >= 0
    return bool(about_it) or any(sign * gain > 0 for gain in gains)


def _lifted(text: str, evidence: Evidence) -> str:
    history = evidence.context.history
    earlier = [split_title(title)[1] for title in (*history.author, *history.files)]
    foreign = {each for each in words.content(text) if not evidence.has_stem(each)}
    for title in earlier:
        # One shared word is chance, unless the rest of the title is alike too.
        if len(foreign.intersection(stems(title))) + (overlap(text, title) >= 0.3) >= 2:
            return "takes words from an earlier title that the change does not support"
    copied = any(fuzz.ratio(text.lower(), title.lower()) > 92 for title in earlier)
    dependency = any(fact.kind == "dependency" for fact in evidence.context.facts)
    if copied and not dependency and not _is_authors(text, evidence):
        return "repeats an earlier title"
    return ""


def _unsupported_reason(text: str, evidence: Evidence) -> str:
    claimed = set(stems(text)) & words.CLAIMS
    if reason := _REASON.search(text):
        claimed.update(words.content(reason[1]))
    bags = (evidence.added, evidence.removed, evidence.places, evidence.words)
    if any(all(each not in bag.stems for bag in bags) for each in claimed):
        return "gives a reason that nobody stated"
    about_spelling = re.search(r"\b(?:typos?|spelling)\b", text, re.I)
    if about_spelling and not (corrects_spelling(evidence) or _is_authors(text, evidence)):
        return "claims a spelling fix that the change does not make"
    return ""


def _objection(text: str, evidence: Evidence) -> str:
    reason = secret(text, evidence) or foreign_reference(text, evidence)
    return reason or ("" if _is_authors(text, evidence) else objection(text, evidence))


def _is_authors(text: str, evidence: Evidence) -> bool:
    """Whether the author said as much, in the same order. They know what the parser cannot."""
    own = " ".join(stems(text))
    return any(own in " ".join(stems(line)) for line in evidence.said)


_CHECKS: tuple[Callable[[str, Evidence], str], ...] = (
    _malformed,
    _live,
    _loops,
    _unknown_names,
    _unknown_numbers,
    _wrong_direction,
    _bumps_what_goes,
    _wrong_swap,
    _lifted,
    _unsupported_reason,
    _objection,
)
