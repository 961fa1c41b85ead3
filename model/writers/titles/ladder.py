"""The steps to a title, of which the first that applies is taken.

1. The author's title is kept if true and in house style. A release or revert gets the usual one.
2. The author's own statement of the change is put into house style.
3. A title is drafted from the diff, by the model or from the main edits.
"""

from collections.abc import Sequence
from dataclasses import replace

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.context.account.account import read_account
from patchexplainer.model.context.account.references import spelled_out
from patchexplainer.model.context.account.subjects import statements
from patchexplainer.model.context.style.gitmoji import emoji_of, without_emoji
from patchexplainer.model.records import Commit, Context
from patchexplainer.model.writers.titles.emoji import with_gitmoji
from patchexplainer.model.writers.titles.from_diff import title_from_diff
from patchexplainer.model.writers.titles.from_words import title_from_words
from patchexplainer.model.writers.titles.marking import with_marks
from patchexplainer.model.writers.titles.obeying import obeying, stated_style
from patchexplainer.model.writers.titles.overtaken import title_fault, with_true_draft
from patchexplainer.model.writers.titles.release import bundle_title
from patchexplainer.model.writers.titles.restyle import conformed, printable
from patchexplainer.model.writers.titles.settled import authors_title, revert_title
from patchexplainer.model.writers.titles.title import Title as Title

_DRAFTS = 8


class Ladder:
    """Finds one change's title. It stops at the model, which is the writer's to ask.

    If `settled` is None, ask the model for `wanted` titles of `question`, and `choose` among them.
    """

    def __init__(self, context: Context, convention: str | None = None) -> None:
        self._written = context  # its title holds the author's marks, even if it is untrue
        self._context = context = with_true_draft(context)
        self._style = style = stated_style(context, convention)
        main = read_account(context).main
        self._entry = main if main and main.source == "changelog" else None
        self._said = None if self._entry else main
        settled = bundle_title(context, style) or authors_title(context, style)
        settled = settled or revert_title(context, style)
        self.settled = settled and self._marked(settled)
        self.wanted = 1 if self._said else _DRAFTS

    @property
    def question(self) -> Context:
        """The change without the subjects that were set aside, which the model would copy."""
        context = self._context
        subjects = [self._said.prefix + self._said.text] if self._said else []
        if statements(context) == subjects:
            return context
        words = replace(context.words, title="", commits=tuple(map(Commit, subjects)))
        return replace(context, words=words)

    def choose(self, candidates: Sequence[Candidate]) -> Title:
        """The title, given a small model's drafts or none."""
        candidates = [replace(each, text=without_emoji(each.text)) for each in candidates]
        if self._said:
            title = title_from_words(self._said, candidates, self._context, self._style)
        else:
            title = title_from_diff(self._entry, candidates, self._context, self._style)
        return self._marked(title)

    def adopt(self, written: str) -> Title:
        """A capable model's checked title, changed only where the house style demands."""
        if self._context is not self._written and title_fault(written, self._context):
            return self.choose([])  # it repeats the untrue draft
        title = conformed(without_emoji(written), self._context, self._style)
        adopted = Title(title, "words" if statements(self._context) else "diff")
        return self._marked(adopted, emoji_of(written))

    def _marked(self, title: Title, emoji: str = "") -> Title:
        """Every step ends here, so that none can lose one of the author's marks or break a rule."""
        marked = with_marks(title.text, self._written, self._style)
        text, habit = obeying(marked, self._context), self._style.emoji
        is_due = not (habit.allows(False) or emoji_of(text))
        if is_due if title.source == "author" else habit.usual:
            text = with_gitmoji(text, emoji, self._context)
        if text == printable(self._written.words.title):
            return Title(text, "author")
        if title.source == "author":
            why = "their note of a break" if text == marked else "the repository's rules for titles"
            based_on = ("the author's title", why if self._context is self._written else "the diff")
            return Title(spelled_out(text), "words", based_on)
        return replace(title, text=text)
