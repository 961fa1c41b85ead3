"""Rule: a benefit or a cured fault is one that the author or the change itself speaks of.

A diff shows what changes. Whether that is faster, safer or tidier is the author's to say.
"""

import re
from dataclasses import dataclass

from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.numbers import value_of
from patchexplainer.model.claims.reading import head, masked, share_found
from patchexplainer.model.claims.values import settings
from patchexplainer.model.text.phrases import Phrases
from patchexplainer.model.text.words import stems


@dataclass(frozen=True, slots=True)
class _Benefit:
    name: str
    promise: str  # how a sentence claims it
    grounds: str = ""  # further words by which the author states it


_BENEFITS = (
    _Benefit(
        "speed",
        r"\bperforman|\bfaster|\bquicker|\bspeed(?:s|ing)? ?up|\befficien|\blatency|\bthroughput"
        r"|\boptimi[sz]|\boverhead|\bresponsive(?:ness)|\b(?:load|response|start-?up|build) times?"
        r"|schneller|\bleistung|rendimiento|desempenho|\br[aá]pid[eo]|ac[ce]?[eé]l[eèé]r"
        r"|производительн|быстрее|ускор|性能|效率|更快|加速|高速|パフォーマンス|성능|속도",
        r"\bperf\b|\bfast|\bslow|speed|expensive|costly|cheap|quadratic|bench|\d ?m?s\b|优化|慢",
    ),
    _Benefit(
        "less memory",
        r"\bmemory (?:usage|use|footprint|consumption)|\b(?:less|saves?|saving) memory|内存占用",
        r"memory|\bmem\b|alloc|\boom\b|\bheap|\brss\b|内存|メモリ",
    ),
    _Benefit(
        "security",
        r"\bsecurity|\b(?:more|less) secure|\bvulnerab|\bharden|\battack|\bexploit|\bsafer\b"
        r"|\b(?:sql|command|code|shell) injection|\bxss\b|\bcves\b|sicherheit|seguridad"
        r"|segurança|sécurité|безопасн|уязвим|安全|漏洞|セキュリティ|脆弱|보안",
        r"secur|\bcve|ghsa|unsafe|\bsafe|inject|sanitiz|malicious|untrusted",
    ),
    _Benefit(
        "tidier code",
        r"readabil|more readab|maintainab|\bcleaner\b|\bclarity|\bcode quality"
        r"|\bmodularity|\bbest practice|\beasier to (?:read|maintain|understand|follow|extend|test)"
        r"|\btestability|\btech\w* debt"
        r"|lesbarkeit|wartbarkeit|legibilidad|mantenibilidad|lisibilité|читаем|可读|可维护|可読|保守性"
        r"|가독성|유지보수",
        r"\bclean|\bclear|\bsimpl|\btidy",
    ),
    _Benefit(
        "reliability",
        r"reliab|\brobust|\bstability|\bmore stable|\bresilien|\bflak|stabilität|estabilidad"
        r"|fiabilit|надёжн|надежн|стабильн|稳定性|可靠|健壮|安定性|信頼性|안정성",
        r"stab[il]|intermittent|sporadic",
    ),
    _Benefit(
        "a better experience",
        r"\b(?:user|developer) experience|\busability|\buser-friendly|\bintuitive|\bseamless"
        r"|\bflexibility|\bmore flexible|\bscalab|\bproductivity|\bstreamlin|用户体验|利便性",
        r"\b[ud]x\b|flexib|\bscal(?:e|ing)|体验",
    ),
    _Benefit(
        "an improvement",
        r"(?:\b(?:for|to|ensur\w+|provid\w+|allow\w*|and|this|which)|,) (?:an? )?(?:better\b|improv"
        r"|enhanc|greater\b|smoother)",
        r"improv|better|enhanc",
    ),
    _Benefit(
        "compatibility",
        r"\b(?:fully|remains?|is|stays?|maintain\w*|ensur\w+) backwards?[- ]compatib",
        r"compat|legacy|deprecat",
    ),
    _Benefit(
        "a cured leak",
        r"\b(?:memory|resource|connection) leak|leak\w* memory|fuite|内存泄|メモリリーク",
        r"leak|泄",
    ),
    _Benefit(
        "a cured race",
        r"\brace condition|\ba race\b|\bdata race|\bdeadlock|\bthread[- ]safe|竞态|死锁",
        r"\brac[eyi]|concurren|lock|mutex|atomic|synchroni",
    ),
    _Benefit(
        "a cured crash",
        r"\b(?:fix\w*|prevent\w*|avoid\w*|resolv\w+) (?:\w+ ){0,3}?(?:crash|segfault|data loss"
        r"|corruption|outage|downtime)",
        r"crash|panic|segfault|segv|abort|exception|corrupt|\blos[et]|outage|downtime|崩溃",
    ),
)
_PATTERNS = [
    (
        benefit.name,
        re.compile(benefit.promise, re.IGNORECASE),
        re.compile("|".join(filter(None, (benefit.promise, benefit.grounds))), re.IGNORECASE),
    )
    for benefit in _BENEFITS
]
# Words that announce a gain or a cure, which stands before them or follows them.
_EFFECT = re.compile(
    r"(?:^|\b(?:this|it|and|also|which|change) |, )"
    r"(?:fix(?:es|ing)|resolv(?:es|ing)|eliminat(?:es|ing)|cures|shrinks|shortens|saves|cuts"
    r"|puts an end|prevents|stops)\b"
    r"|^(?:This|These|The (?:change|update|upgrade|switch|rewrite|migration|fix)s?)(?: changes?)?"
    r"(?: also)? (?:fix|resolve|avoid|prevent|reduce|lower|shorten|cut|save|free|speed)(?:e?s)?\b"
    r"|(?P<after>(?<=\w )(?<! a )(?:shorter|smaller|sooner|lighter|cheaper|easier|simpler"
    r"|quieter|fewer|improves|a fraction of|(?:is|are) (?:now )?(?:fixed|resolved)|stop \w+ing"
    r"|no longer (?:leak|crash|hang|freeze|time out))\b"
    r"|解消|直ります|なくなり|改善|向上|軽減|小さくな|短縮|提升|提高|解决了|개선|향상|해결)",
    re.IGNORECASE,
)
# To fix one of these is the edit itself, and no effect beyond it.
_EDITORIAL = Phrases(
    "typo*/spelling/grammar/wording/indentation/formatting/whitespace/punctuation/link/links"
)
# One word that carries a claim of a cure, however many of its other words the change has.
_SYMPTOMS = frozenset(stems("stuck hang freeze leak crash failure intermittent timeout outage"))
_MEASURED = re.compile(r"\b(?:halves|in half|twice as|(?:\d+x|times) (?:faster|less|smaller))\b")
_DENIAL = re.compile(r"\b(?:no|not) (?:any |more )?(?!longer)\w+")
_GUESS = re.compile(
    r"\b(?:likely|probably|presumably|possibly|perhaps|apparently|(?:seems?|appears?) to)\b", re.I
)
_NOT_BREAKING = re.compile(r"\b(?:no|not a|non|without(?: any)?)[ -]breaking\b", re.IGNORECASE)
_BREAKING = re.compile(r"^breaking\b|\bbreaking change", re.IGNORECASE)


def unstated_benefit(sentence: str, evidence: Evidence) -> str:
    plain = masked(sentence)
    for name, promise, grounds in _PATTERNS:
        if promise.search(_DENIAL.sub("", plain)) and not grounds.search(evidence.statements):
            return f"promises {name}, of which the author says nothing"
    if (effect := _EFFECT.search(plain)) and not _is_borne_out(sentence, effect, evidence):
        return "promises an effect of which the author says nothing"
    if (gain := _MEASURED.search(plain)) and not _is_measured(gain[0], evidence):
        return "promises a gain that the author did not measure"
    if (guess := _GUESS.search(plain)) and guess[0].lower() not in evidence.statements.lower():
        return "is a guess"
    return ""


def _is_borne_out(sentence: str, effect: re.Match[str], evidence: Evidence) -> bool:
    """Whether most of what the claim speaks of is in the change or in its author's words."""
    start = max(sentence.rfind(mark, 0, effect.start()) for mark in ",;、，") + 1
    claim = sentence[start:] if effect.lastgroup == "after" else sentence[effect.end() :]
    if _EDITORIAL.is_in(head(claim.strip())):
        return True
    stated = (evidence.words, evidence.added, evidence.removed)
    symptoms = _SYMPTOMS.intersection(stems(masked(claim)))
    if symptoms and not any(bag.stems[each] for bag in stated for each in _SYMPTOMS):
        return False
    return share_found(claim, evidence.spelling) > 0.7


def _is_measured(gain: str, evidence: Evidence) -> bool:
    """The author gives some figure, or the change itself halves a value."""
    words = evidence.words.text.lower()
    return (
        gain in words
        or bool(re.search(r"\d ?(?:%|x\b|m?s\b)|half", words))
        or any(
            value_of(each.old) == 2 * (value_of(each.new) or 0)
            for each in settings(evidence)
            if each.new[0].isdigit()
        )
    )


def wrong_breakage(sentence: str, evidence: Evidence) -> str:
    plain, facts = masked(sentence), evidence.context.facts
    if _NOT_BREAKING.search(plain):
        gone = [f for f in facts if f.public and f.kind in ("removed", "renamed")]
        return f"says that nothing breaks, but {gone[0].old or gone[0].name} goes" if gone else ""
    only_prose = any(f.kind in ("docs_only", "comments_only", "whitespace_only") for f in facts)
    if _BREAKING.search(plain) and only_prose and "breaking" not in evidence.statements.lower():
        return "says that something breaks, but no code changes"
    return ""
