"""The steps to a title, of which the first that applies is taken.

1. The author's title is kept if it is in house style, and a revert gets the usual one.
2. The author's own statement of the change is put into house style.
3. A title is drafted from the diff, by the model or from the main edits.
"""

from collections.abc import Sequence
from dataclasses import replace

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.context.account.account import read_account
from patchexplainer.model.context.account.references import spelled_out
from patchexplainer.model.context.account.subjects import statements
from patchexplainer.model.context.style.titles import learn_style
from patchexplainer.model.records import Commit, Context
from patchexplainer.model.writers.titles.from_diff import title_from_diff
from patchexplainer.model.writers.titles.from_words import title_from_words
from patchexplainer.model.writers.titles.marking import with_marks
from patchexplainer.model.writers.titles.restyle import conformed, printable
from patchexplainer.model.writers.titles.settled import authors_title, revert_title
from patchexplainer.model.writers.titles.title import Title as Title

_DRAFTS = 8


class Ladder:
    """Finds one change's title. It stops at the model, so that a writer can ask in batches.

    If `settled` is None, ask the model for `wanted` titles of `question`, and `choose` among them.
    """

    def __init__(self, context: Context, convention: str | None = None) -> None:
        self._context = context
        self._style = style = learn_style(context.history, convention)
        main = read_account(context).main
        self._entry = main if main and main.source == "changelog" else None
        self._said = None if self._entry else main
        settled = authors_title(context, style) or revert_title(context, style)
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
        if self._said:
            title = title_from_words(self._said, candidates, self._context, self._style)
        else:
            title = title_from_diff(self._entry, candidates, self._context, self._style)
        return self._marked(title)

    def adopt(self, written: str) -> Title:
        """A capable model's checked title, changed only where the house style demands."""
        title = conformed(written, self._context, self._style)
        return self._marked(Title(title, "words" if statements(self._context) else "diff"))

    def _marked(self, title: Title) -> Title:
        """Every step ends here, so that none can lose one of the author's marks."""
        text = with_marks(title.text, self._context, self._style)
        if text == printable(self._context.words.title):
            return Title(text, "author")
        if title.source == "author":
            based_on = ("the author's title", "their note of a break")
            return Title(spelled_out(text), "words", based_on)
        return replace(title, text=text)
