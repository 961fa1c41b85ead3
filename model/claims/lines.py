"""Finds the changed lines that a sentence rests on."""

from collections import Counter

from patchexplainer.model.claims.evidence import Evidence, Run, identifiers
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.records import Lines
from patchexplainer.model.text.words import stems

_MOST_RUNS = 2_000
_WHOLE = 12  # lines; of a longer run, only those from the best match on are pointed at
_NAME_WEIGHT = 3
_SIDE_ROLES = ("test", "docs", "changelog", "generated", "vendored", "lock")


class Locator:
    def __init__(self, evidence: Evidence) -> None:
        self._runs = [(run, _run_terms(run)) for run in evidence.runs[:_MOST_RUNS]]
        self._spread = Counter(term for _, terms in self._runs for term in terms)

    def locate(self, sentence: str) -> Lines | None:
        """The run that shares the rarest words with the sentence, or the only one."""
        names = {name for span in code_spans(sentence) for name in identifiers(span)}
        weights = dict.fromkeys(stems(sentence), 1.0) | dict.fromkeys(names, _NAME_WEIGHT)

        def score(terms: set[str]) -> float:
            return sum(w / self._spread[t] ** 0.5 for t, w in weights.items() if t in terms)

        def rank(pair: tuple[Run, set[str]]) -> float:
            # Tests and documents repeat the code's words, so they count only where they are meant.
            role = pair[0].file.role
            is_aside = role in _SIDE_ROLES and stems(role)[0] not in weights
            return score(pair[1]) * (0.4 if is_aside else 1)

        best = max(self._runs, key=rank, default=None)
        if best is None or not (score(best[1]) or len(self._runs) == 1):
            return None
        run = best[0]
        sides = [score(_terms("\n".join(side))) for side in (run.added, run.removed)]
        old = not run.added or sides[1] > 2 * sides[0]
        lines, start = (run.removed, run.old_start) if old else (run.added, run.new_start)
        first = 0
        if len(lines) > _WHOLE:
            first = max(range(len(lines)), key=lambda place: score(_terms(lines[place])))
        last = min(first + _WHOLE, len(lines)) - 1
        return Lines(run.file.path, start + first, start + last, old)


def _run_terms(run: Run) -> set[str]:
    return _terms("\n".join((run.file.path, run.within, *run.removed, *run.added)))


def _terms(text: str) -> set[str]:
    names = set(identifiers(text))
    return names | set(stems(" ".join(names)))
