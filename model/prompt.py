"""The text that an adapter reads and the text that it learns to write."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from patchexplainer.model.context.account.subjects import own_commits, statements
from patchexplainer.model.context.facts.summary import state
from patchexplainer.model.excerpt import excerpt, one_line
from patchexplainer.model.records import Context, History, Words

# Raise it when the layout changes so much that existing adapters would misread it.
PROMPT_VERSION = 1
MAX_PROMPT_TOKENS = 1200

_DIFF_BUDGET = 1700
_SUBJECTS = 8
_FACTS = 4
# Those that an excerpt does not show. Listing added and removed definitions as well draws the
# title towards them, and costs 1.2 BLEU on the changes that have any.
_UNSEEN = ("file_renamed", "moved", "dependency", "comments_only", "whitespace_only", "revert")
_TITLE_LENGTH = 120
_REASON_LENGTH = 200


def render_prompt(context: Context, budget: int = _DIFF_BUDGET) -> str:
    return f"{render_evidence(context, budget)}Title:"


def render_evidence(context: Context, budget: int = _DIFF_BUDGET) -> str:
    """The sections of the prompt; empty ones are left out."""
    words, commits = context.words, own_commits(context)
    reasons = [text for text in (words.body, *(commit.body for commit in commits)) if text]
    facts = [state(fact) for fact in context.facts if fact.kind in _UNSEEN]
    return "".join(
        (
            _listed("Earlier by this author", context.history.author),
            _listed("Earlier in these files", context.history.files),
            _named("Branch", words.branch),
            _named("Issue", words.issue.title if words.issue else ""),
            _named("Notes", reasons[0] if reasons else "", _REASON_LENGTH),
            _listed("Facts", facts[:_FACTS]),
            _listed("Commits", statements(context)[:_SUBJECTS]),
            excerpt(context.files, budget),
        )
    )


def fit_prompt(
    context: Context, count_tokens: Callable[[str], int], limit: int = MAX_PROMPT_TOKENS
) -> str:
    """The prompt, shortened where its script takes many tokens or the model's window is small."""
    budget = _DIFF_BUDGET
    while count_tokens(prompt := render_prompt(context, budget)) > limit and budget:
        budget = budget * 3 // 4 if budget > 200 else 0
        history, words = context.history, context.words
        context = replace(
            context,
            history=History(_newest(history.author), _newest(history.files), history.recent),
            words=words if budget else Words(words.commits[:1], words.title),
        )
    return prompt


def render_target(title: str, body: str = "") -> str:
    return f" {title}\n{body}"


def _newest(titles: tuple[str, ...]) -> tuple[str, ...]:
    return titles[(len(titles) + 2) // 4 :]


def _listed(heading: str, items: Iterable[str]) -> str:
    lines = "".join(f"- {one_line(item, _TITLE_LENGTH)}\n" for item in items)
    return lines and f"{heading}:\n{lines}"


def _named(heading: str, text: str, length: int = _TITLE_LENGTH) -> str:
    text = one_line(text, length)
    return text and f"{heading}: {text}\n"
