"""The reading test: true-or-false statements about tricky diffs, marked by program.

Small models take unchanged lines for changes, reverse directions and call a moved line new. No
rule catches all that they then write, so one that fails here writes no descriptions.
"""

import hashlib
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from pydantic import TypeAdapter, ValidationError

from patchexplainer.model.backends.chat import BadReplyError, ChatModel, Request, TooLongError

MOST_MISTAKES = 2
REMEMBERED_SECONDS = 7 * 24 * 3600  # a server may come to serve other weights under one name
_SHARING_SECONDS = 3  # how long to wait for a test that another thread is giving
_INSTRUCTIONS = (
    "Read each diff, and judge each numbered statement about it. Reply with one line for each "
    'statement, such as "1 true" or "2 false", and nothing else.'
)
_ANSWER = re.compile(r"(?<![\w.])(\d{1,2})\W{1,8}(true|false)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Score:
    right: int
    total: int
    time: float

    @property
    def passed(self) -> bool:
        return self.total - self.right <= MOST_MISTAKES

    def __str__(self) -> str:
        outcome, needed = "passed" if self.passed else "failed", self.total - MOST_MISTAKES
        return f"{outcome} the reading test ({self.right} of {self.total} right; {needed} needed)"


class Examiner:
    """Gives each model the test once, and remembers the score in the data folder, if any."""

    def __init__(self, home: Path | None) -> None:
        self._folder = home and home / "reading-tests"
        self._scores: dict[str, Score] = {}
        self._testing = threading.Lock()

    def score(self, model: ChatModel, *, afresh: bool = False) -> Score:
        key = hashlib.sha256(repr((model.identity(), exam())).encode()).hexdigest()[:32]
        # The wait is bounded, or one request that hangs would hold up everyone's.
        alone = self._testing.acquire(timeout=0 if self._recall(key) else _SHARING_SECONDS)
        try:
            if afresh or not (score := self._recall(key)):
                score = _examine(model)
                self._remember(key, score)
            return score
        finally:
            if alone:
                self._testing.release()

    def _recall(self, key: str) -> Score | None:
        if self._folder:
            with suppress(OSError, ValidationError):
                self._scores[key] = _SCORE.validate_json((self._folder / key).read_bytes())
        score = self._scores.get(key)
        return score if score and time.time() - score.time < REMEMBERED_SECONDS else None

    def _remember(self, key: str, score: Score) -> None:
        self._scores[key] = score
        if self._folder:
            with suppress(OSError):  # then the next run gives the test again
                self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._folder.mkdir(exist_ok=True)
                (self._folder / key).write_bytes(_SCORE.dump_json(score))


_SCORE = TypeAdapter(Score)


@cache
def exam() -> tuple[Request, tuple[bool, ...]]:
    """The request, and the right answers in order."""
    answers: list[bool] = []
    lines = []
    for case in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()):
        lines.append(case["diff"])
        for statement, truth in case["statements"].items():
            answers.append(truth)
            lines.append(f"{len(answers)}. {statement}")
        lines.append("")
    return Request(_INSTRUCTIONS, "\n".join(lines), "reading_test"), tuple(answers)


def _examine(model: ChatModel) -> Score:
    try:
        return mark(model.ask(exam()[0]))
    except (BadReplyError, TooLongError):
        return mark("")


def mark(reply: str) -> Score:
    """A statement that is not answered counts as a mistake."""
    given = {int(number): word.lower() == "true" for number, word in _ANSWER.findall(reply)}
    answers = exam()[1]
    right = sum(given.get(number) == truth for number, truth in enumerate(answers, start=1))
    return Score(right, len(answers), time.time())
