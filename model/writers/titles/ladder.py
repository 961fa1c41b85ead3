"""The ladder: keep the author's title, restyle their words, draft from the diff, use the facts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.context.account.account import read_account
from patchexplainer.model.context.account.marks import read_marks, without
from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.account.references import spelled_out
from patchexplainer.model.context.account.subjects import (
    changelog_statements,
    has_draft,
    is_informative,
    plain_subject,
    statements,
    unmarked,
)
from patchexplainer.model.context.account.title_parts import form_of, split_prefixes, split_title
from patchexplainer.model.context.style.titles import learn_style
from patchexplainer.model.excerpt import MAX_SHOWN_FILES
from patchexplainer.model.records import Commit, Context, TitleSource, Words
from patchexplainer.model.text.mood import imperative
from patchexplainer.model.text.vocabulary import VAGUE, opening_verb
from patchexplainer.model.text.words import stems
from patchexplainer.model.titles.checker import best_draft
from patchexplainer.model.titles.checks import fault
from patchexplainer.model.titles.evidence import Evidence
from patchexplainer.model.titles.from_facts import part_summaries
from patchexplainer.model.titles.wording import reworded, shortened
from patchexplainer.model.writers.titles.marking import marks_to_keep, with_marks
from patchexplainer.model.writers.titles.prefixes import due_ticket
from patchexplainer.model.writers.titles.restyle import (
    finish,
    has_usual_case_and_ending,
    inert,
    is_in_style,
    printable,
    restyle,
)

_BEAMS = 8
_PARTS = 4
_PLACES = {
    "docs": frozenset(
        stems(
            "doc documentation document readme guide md rst typo example link note clarify mention"
        )
    ),
    "test": frozenset(stems("test spec benchmark bench fixture coverage")),
}


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    source: TitleSource
    based_on: tuple[str, ...] = ()


class Ladder:
    """One change's way down. `settled` is its title if the model is not needed."""

    def __init__(self, context: Context, convention: str | None = None) -> None:
        self._style = learn_style(context.history, convention)
        self._convention = convention
        self._evidence = Evidence(context)
        self._context = context
        self._has_draft = has_draft(context)
        self._said = statements(context)
        self.subject = self._choose_subject()
        if self._said and not self.subject:
            self._evidence = Evidence(self.question)  # what was set aside vouches for nothing
        settled = self._kept() or self._revert()
        self.settled = settled and self._marked(settled)
        self.wanted = 1 if self.subject else _BEAMS  # how many titles to ask the model for

    @property
    def question(self) -> Context:
        """What the model reads: the change without the subjects that were set aside."""
        if self._said in ([], [self.subject]):
            return self._context
        words, commits = self._context.words, (Commit(self.subject),) if self.subject else ()
        return replace(self._context, words=replace(words, title="", commits=commits))

    def choose(self, candidates: Sequence[Candidate]) -> Title:
        return self._marked(self._unmarked_choice(candidates))

    def adopt(self, title: str) -> Title:
        """A title that was written and checked elsewhere, changed only where the style demands."""
        prefix, text = split_title(title := inert(title))
        style, history = self._style, self._context.history
        latest = () if self._convention else (*history.recent[-10:], *history.files)
        seen = any(form_of(split_title(each)[0]) == form_of(prefix) for each in latest)
        ticket = due_ticket(self._context, style)
        if ticket not in title or not (seen or style.accepts(prefix)):
            title = restyle(text, [prefix], self._evidence, style)
        elif not has_usual_case_and_ending(prefix, text, style):
            title = finish(prefix, text, self._evidence, style)
        return self._marked(Title(title, "words" if self._said else "diff"))

    def _marked(self, title: Title) -> Title:
        """Every rung ends here, so that none can lose a mark."""
        text = with_marks(title.text, self._context, self._style)
        if text == printable(self._context.words.title):
            return Title(text, "author")
        if title.source == "author":
            return Title(
                spelled_out(text), "words", ("the author's title", "their note of a break")
            )
        return replace(title, text=text)

    def _unmarked_choice(self, candidates: Sequence[Candidate]) -> Title:
        prefixes = [split_title(candidate.text)[0] for candidate in candidates]
        if self.subject:
            return self._from_words(candidates, prefixes)
        draft = best_draft(candidates, self._evidence)
        if not draft.composed:
            proposals = [draft.prefix, *prefixes]
            title = self._title(draft.text, proposals, "diff", "the diff")
            if aside := _unsaid_place(title.text, self._context):
                text = f"{draft.text.removesuffix('.')} ({aside})"
                return self._title(text, proposals, "diff", "the diff")
            return title
        if entry := not draft.whole and self._changelog_title():
            return self._title(entry, prefixes, "diff", "the changelog entry")
        text = draft.text if self._style.backticks else draft.text.replace("`", "")
        return self._title(text, prefixes, "facts", "parsed facts")

    def in_parts(self, title: Title) -> Context | None:
        """For a large change that got only a vague title: summaries of its parts to choose from."""
        text = split_title(without(title.text, read_marks(title.text)))[1]
        vague = title.source == "facts" and opening_verb(text) in VAGUE
        if not vague or len(self._context.files) <= MAX_SHOWN_FILES:
            return None
        summaries = part_summaries(self._context, _PARTS)
        telling = [line for line in summaries if opening_verb(line) not in VAGUE]
        return replace(self._context, words=Words(tuple(map(Commit, telling)))) if telling else None

    def _changelog_title(self) -> str:
        """A lone entry is wordier than a title, but says more than the facts do."""
        entries = changelog_statements(self._context)
        text = split_title(entries[0])[1] if len(entries) == 1 else ""
        text = shortened(text, self._style.longest)
        fits = len(text) <= 1.25 * self._style.longest and is_informative(text)
        return text if fits and not fault(text, self._evidence) else ""

    def _choose_subject(self) -> str:
        if not self._said:
            return ""
        if self._has_draft:
            return plain_subject(self._context.words.title)
        main = read_account(self._context).main
        return main.prefix + main.text if main and main.source == "commit" else ""

    def _kept(self) -> Title | None:
        draft = self._context.words.title
        # A ticket or tag may be the house's prefix, or stand beside it.
        readings = (unmarked(draft), self._bare(printable(draft)))
        if self._has_draft and any(is_in_style(r, self._context, self._style) for r in readings):
            return Title(printable(draft), "author")
        return None

    def _bare(self, title: str) -> str:
        return without(title, marks_to_keep(title, self._context)) or title

    def _revert(self) -> Title | None:
        fact = next((fact for fact in self._context.facts if fact.kind == "revert"), None)
        if fact is None:
            return None
        undone = plain_title(fact.name)
        if self._style.forms == {"conventional"}:
            return Title(printable(f"revert: {undone}"), "words", ("the revert's message",))
        if self._context.words.title.startswith('Revert "'):
            return Title(printable(self._context.words.title), "author")
        return Title(printable(f'Revert "{undone}"'), "words", ("the revert's message",))

    def _from_words(self, candidates: Sequence[Candidate], prefixes: list[str]) -> Title:
        own, (prefix, text) = split_title(self.subject)[0], split_prefixes(self._bare(self.subject))
        origin = "the author's title" if self._has_draft else "the commit subjects"
        runs_on = len(prefix + text) > self._style.longest
        # Shortening a title that was joined from two subjects would lose one of them.
        if self.subject in self._said and (runs_on or not self._has_draft):
            theirs = candidates and reworded(candidates[0], text, self._evidence)
            text = theirs or shortened(text, self._style.longest)
        # The author's own prefix stands if it is in house style; a bare subject says nothing.
        proposals = [*filter(None, (prefix, own)), *prefixes]
        return self._title(text, proposals, "words", origin)

    def _title(self, text: str, prefixes: list[str], source: TitleSource, origin: str) -> Title:
        title = restyle(imperative(text), prefixes, self._evidence, self._style)
        count = self._style.learned_from
        style = [f"style from {count} merged title{'s' * (count != 1)}"] if count else []
        return Title(title, source, (origin, *style))


def _unsaid_place(title: str, context: Context) -> str:
    """`docs` or `tests`, if the title of a change to those alone reads like one to the product."""
    roles = {file.role for file in context.files} - {"changelog"}
    role = roles.pop() if len(roles) == 1 else ""
    if role not in _PLACES or _PLACES[role].intersection(stems(title)):
        return ""
    return "docs" if role == "docs" else "tests"
