"""A title from the author's own statement of the change."""

from collections.abc import Sequence

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.context.account.account import Statement
from patchexplainer.model.context.account.title_parts import (
    split_prefixes,
    split_title,
)
from patchexplainer.model.context.style.titles import HouseStyle
from patchexplainer.model.records import Context
from patchexplainer.model.text.mood import imperative
from patchexplainer.model.writers.titles.marking import without_kept_marks
from patchexplainer.model.writers.titles.restyle import restyle
from patchexplainer.model.writers.titles.title import Title, credits
from patchexplainer.model.writers.titles.wording import reworded, shortened


def title_from_words(
    said: Statement, candidates: Sequence[Candidate], context: Context, style: HouseStyle
) -> Title:
    """The model proposes a prefix, and may only shorten the text or name its place."""
    line = without_kept_marks(said.prefix + said.text, context)
    prefix, text = split_prefixes(line)
    is_title = said.source == "title"
    # The author chose a title's words with more care than a commit's.
    if not is_title or len(prefix + text) > style.longest:
        condensed = candidates and reworded(candidates[0], text, Evidence(context))
        text = condensed or shortened(text, style.longest)
    own = [each for each in (prefix, said.prefix) if each]
    proposed = [split_title(candidate.text)[0] for candidate in candidates]
    origin = "the author's title" if is_title else "the commit subjects"
    title = restyle(imperative(text), own, proposed, context, style)
    return Title(title, "words", credits(origin, style))
