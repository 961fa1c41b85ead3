"""The built-in description: the author's own words, and edits read off the change.

No model writes any of it. Where neither tells what the change does, there is no description.
"""

from collections.abc import Sequence

from patchexplainer.model.context.account.messages import says_something, written_words
from patchexplainer.model.records import Context, Description
from patchexplainer.model.text.body import without_ours
from patchexplainer.model.text.sentences import gives_reason, repeats
from patchexplainer.model.writers.breaking import breaking_notes
from patchexplainer.model.writers.builtin.description.opening import Opening, write_opening
from patchexplainer.model.writers.builtin.description.phrases import path, series
from patchexplainer.model.writers.builtin.description.points import Point
from patchexplainer.model.writers.builtin.description.selection import Selection, select
from patchexplainer.model.writers.builtin.description.wording import tell
from patchexplainer.model.writers.closing import closing_paragraph
from patchexplainer.model.writers.releases.bundle import Bundle, read_bundle
from patchexplainer.model.writers.releases.listing import bundle_paragraphs

_LONGEST_PARAGRAPH = 240  # of our sentences; more become a list
_MOST_BREAKING = 6


def describe(context: Context, title: str) -> Description:
    """The description that goes with `title`."""
    if (bundle := read_bundle(context)) and bundle.held:
        return _describe_bundle(bundle, context, title)
    opening, selection = write_opening(context), select(context)
    notes = breaking_notes(context)
    told = _paragraphs(opening, selection, title)
    warning = _warning(selection.breaking)
    caveat = _caveat(selection) if warning and not (told or selection.is_whole) else ""
    written = written_words(without_ours(context.words.body), context.template)
    has_reason = opening.body or opening.issue or gives_reason(" ".join([written, *told]))
    closing = closing_paragraph(context)
    return Description(
        text="\n\n".join(filter(None, [*notes, warning, caveat, *told, closing])),
        improves=not says_something(written, context.words.title or title),
        lacks_reason=not has_reason,
        based_on=opening.sources if told else ("commit messages",) * bool(notes),
    )


def _describe_bundle(bundle: Bundle, context: Context, title: str) -> Description:
    """Each change that it holds has given its own reason."""
    parts = [*breaking_notes(context), *bundle_paragraphs(bundle), closing_paragraph(context)]
    written = written_words(without_ours(context.words.body), context.template)
    return Description(
        text="\n\n".join(filter(None, parts)),
        improves=not says_something(written, context.words.title or title),
        based_on=("the changelog" if bundle.from_changelog else "commit messages",),
    )


def _paragraphs(opening: Opening, selection: Selection, title: str) -> list[str]:
    """Nothing, unless the author or the edits tell the change as a whole."""
    if not (opening.summary or opening.body or selection.is_whole):
        return []
    # Under the author's words a few edits are details. Alone they have to be the whole change.
    points = selection.points if selection.is_whole else selection.highlights
    details = [*(() if selection.is_whole else opening.others), *tell(points)]
    tests = tell(selection.tests)
    rest = [*opening.body, opening.issue, _set_out([*details, *tests])]
    if not any(rest) and not selection.breaking and repeats(opening.summary, title):
        return []  # the title again tells a reviewer nothing
    # A list of names may have all the summary's words, and still not say what they are for.
    is_one_edit = selection.is_whole and len(details) == len(points) == 1
    following = [*opening.body, *(details if is_one_edit else ())]
    is_restated = following and repeats(opening.summary, following[0])
    return list(filter(None, ["" if is_restated else opening.summary, *rest]))


def _set_out(items: Sequence[str]) -> str:
    paragraph = " ".join(items)
    if len(items) <= 1 or len(paragraph) <= _LONGEST_PARAGRAPH:
        return paragraph
    return "\n".join(f"- {each}" for each in items)


def _caveat(selection: Selection) -> str:
    """A break is told even where the change cannot be, but must not pass for all of it."""
    if not selection.rest:
        return ""
    return f"The rest of the change, in {series(map(path, selection.rest), 3)}, is not described."


def _warning(points: Sequence[Point]) -> str:
    sentences = tell(points[:_MOST_BREAKING])
    if len(points) > _MOST_BREAKING:
        sentences.append("There are further breaking changes.")
    if len(sentences) > 1:
        return "**Breaking:**\n\n" + "\n".join(f"- {each}" for each in sentences)
    return "".join(f"**Breaking:** {each}" for each in sentences)
