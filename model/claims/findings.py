"""Holds the author's own title and body against the change."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from patchexplainer.model.claims.announcements import announced
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.fault import Fault
from patchexplainer.model.claims.overtaking import overtaken_by
from patchexplainer.model.claims.prose import Said, said
from patchexplainer.model.claims.unsupported import RULES
from patchexplainer.model.claims.untold import UNTOLD_BREAK, untold
from patchexplainer.model.records import Context, Finding

MODEL_CLAIM, MODEL_OMISSION = "model-claim", "model-omission"  # a chat model's findings
RULE_NAMES = (*RULES, UNTOLD_BREAK, MODEL_CLAIM, MODEL_OMISSION)

_MOST_FINDINGS = 10
_MOST_CLAIMS = 200  # sentences; each is looked for in the whole diff


def find(context: Context) -> list[Finding]:
    """The `unsupported` and `untold` findings."""
    if not is_read_whole(context):
        return []
    sentences = said(context)
    unsupported = islice(_unsupported(sentences, Evidence(context)), _MOST_FINDINGS)
    return [*unsupported, *untold(context, sentences)]


def is_read_whole(context: Context) -> bool:
    """Otherwise, what the text tells of may be in the part that is out of sight."""
    unread = context.lacks_files or any(file.content == "unread" for file in context.files)
    return bool(context.files) and not unread


def _unsupported(sentences: Sequence[Said], evidence: Evidence) -> Iterator[Finding]:
    """At most one for each sentence."""
    claims = ((each, actions) for each in dict.fromkeys(sentences) if (actions := announced(each)))
    for sentence, actions in islice(claims, _MOST_CLAIMS):
        faults = ((n, f) for n, rule in RULES.items() for a in actions for f in rule(a, evidence))
        for name, fault in islice(faults, 1):
            correction = _corrected(sentence.quote, fault)
            commit = overtaken_by(fault.subject, evidence.context)
            yield Finding(
                "unsupported", sentence.quote, fault.reason, name, correction, commit, fault.lines
            )


def _corrected(quote: str, fault: Fault) -> str:
    """Empty unless the words to replace stand in the sentence just once."""
    old, new = fault.repair
    pieces = re.split(rf"(?<![^\Wv])(?<!\d\.){re.escape(old)}(?!\w|\.\d)", quote) if old else []
    return new.join(pieces) if len(pieces) == 2 else ""
