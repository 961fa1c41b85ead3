"""The chat writer: one request gives title and description, and the checker sifts both."""

import logging
from dataclasses import replace

from patchexplainer.model.backends.chat import ChatModel
from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.records import (
    Context,
    Description,
    Dropped,
    Finding,
    Preferences,
    Suggestion,
)
from patchexplainer.model.text.sentences import gives_reason
from patchexplainer.model.writers.breaking import breaking_notes
from patchexplainer.model.writers.builtin.description.compose import describe
from patchexplainer.model.writers.chat.asking import Task, ask
from patchexplainer.model.writers.chat.audit import audit
from patchexplainer.model.writers.chat.description import Checked, check_description, rejection
from patchexplainer.model.writers.chat.reading_test import Examiner, Score
from patchexplainer.model.writers.chat.reply import read_reply
from patchexplainer.model.writers.chat.title import title_objection, without_foreign_scope
from patchexplainer.model.writers.closing import closing_paragraph
from patchexplainer.model.writers.releases.bundle import read_bundle
from patchexplainer.model.writers.titles.ladder import Ladder, Title

logger = logging.getLogger(__name__)


class ChatWriter:
    """Any number of threads may call it at once. It raises ChatError if the model fails."""

    def __init__(self, model: ChatModel, choice: ModelChoice) -> None:
        self.model, self._writer = model, choice.writer
        self._examiner = Examiner(choice.home)
        self._warned = False

    def take_test(self) -> Score:
        return self._examiner.score(self.model, afresh=True)

    def draft(self, context: Context) -> str:
        """The model's own title, unchecked."""
        return read_reply(ask(self.model, context, Preferences(), "title").text).title

    def suggest(self, context: Context, preferences: Preferences) -> Suggestion:
        ladder = Ladder(context, preferences.convention)
        describes = self._writer != "parser" and _wants_description(context, preferences)
        failure = self._failure() if describes or not ladder.settled else ""
        describes = describes and not failure
        notes: tuple[str, ...] = (
            (f"the parser's description, because {failure}",) if failure else ()
        )
        if ladder.settled and not describes:
            return _suggestion(
                ladder.settled, describe(context, ladder.settled.text), context, notes
            )
        task: Task = "draft" if failure else "both" if describes else "title"
        answer = ask(self.model, context, preferences, task)
        reply, evidence = read_reply(answer.text), Evidence(context)
        title, dropped = self._title(reply.title, ladder, evidence, trusted=not failure)
        title_by_chat = not (failure or ladder.settled or dropped)
        description = describe(context, title.text)
        if describes:
            checked = check_description(reply.blocks, title.text, evidence)
            description = self._description(checked, description, context)
            dropped += checked.dropped
        notes += (f"the diff, read in {answer.parts} parts",) * (answer.parts > 1)
        return replace(
            _suggestion(title, description, context, notes),
            left_out=(*context.left_out, *answer.left_out),
            dropped=dropped,
            chat_model=self.model.name(),
            title_by_chat=title_by_chat,
        )

    def audit(self, context: Context) -> list[Finding]:
        """Findings on the author's text beyond the rules'. None from an untrusted model."""
        is_trusted = self._writer != "parser" and not self._failure()
        return audit(self.model, context) if is_trusted else []

    def _failure(self) -> str:
        """Why the model is not trusted with descriptions; empty if it is."""
        if self._writer == "model" or (score := self._examiner.score(self.model)).passed:
            return ""
        failure = f"{self.model.name()} {score}"
        if not self._warned and self._writer == "auto":
            self._warned = True
            logger.warning("The model only drafts titles, because %s.", failure)
        return failure

    def _title(
        self, written: str, ladder: Ladder, evidence: Evidence, *, trusted: bool
    ) -> tuple[Title, tuple[Dropped, ...]]:
        if ladder.settled:
            return ladder.settled, ()
        if reason := title_objection(written, evidence):
            return ladder.choose([]), (rejection(written, reason, evidence),)
        if not trusted:  # then it also has to pass the stricter rules for the built-in model
            return ladder.choose([Candidate(written)]), ()
        title = ladder.adopt(without_foreign_scope(written, evidence))
        return replace(title, based_on=(self._credit(),)), ()

    def _description(self, checked: Checked, parsed: Description, context: Context) -> Description:
        if not checked.text:
            note = "the parser's description, because the model's did not stand up to the checks"
            return replace(parsed, based_on=(*parsed.based_on, note))
        opening = "".join(f"{note}\n\n" for note in breaking_notes(context))
        count = len(checked.dropped)
        cuts = [f"dropped by the checks: {count} of its sentences"] if count else []
        return replace(
            parsed,
            text=f"{opening}{checked.text}\n\n{closing_paragraph(context)}".rstrip(),
            lacks_reason=parsed.lacks_reason and not gives_reason(checked.text),
            based_on=(self._credit(), *cuts),
            source="model",
            rests_on=((),) * opening.count("\n") + checked.rests_on,
        )

    def _credit(self) -> str:
        return f"{self.model.name()}, checked against the change"


def _wants_description(context: Context, preferences: Preferences) -> bool:
    if (bundle := read_bundle(context)) and bundle.held:
        return False  # the list of what it holds is exact, and a model could only lose from it
    if preferences.describe == "if_lacking":
        return describe(context, context.words.title).improves
    return preferences.describe == "always"


def _suggestion(
    title: Title, description: Description, context: Context, notes: tuple[str, ...]
) -> Suggestion:
    based_on = (*title.based_on, *notes)
    return Suggestion(title.text, title.source, description, based_on, context.left_out)
