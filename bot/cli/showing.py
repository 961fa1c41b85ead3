"""A suggestion on the terminal, and the notes on where it came from."""

from collections.abc import Iterable

from patchexplainer.bot.cli.terminal import say, say_markdown
from patchexplainer.bot.pulls.options import Options
from patchexplainer.model.records import Suggestion
from patchexplainer.model.text.printable import printable_line
from patchexplainer.model.writers.offered import offered_text

_SOURCES = {
    "author": "The title is the author's own.",
    "words": "The title is from the author's words.",
    "diff": "The title is drafted from the diff alone; check it.",
    "facts": "The title is composed from parsed facts.",
}


def show(title: str, body: str, *, err: bool = False) -> None:
    if title:
        say(title, bold=True, err=err)
        say(err=err)
    if body := body.strip():
        say_markdown(body, err=err)
        say(err=err)


def show_notes(
    suggestion: Suggestion,
    read: str,
    options: Options,
    more: Iterable[str],
    *,
    title_only: bool = False,
) -> None:
    """On standard error, so that they stay out of whatever takes the text."""
    notes = [f"Read: {read}.", *more, f"Writer: {_writer(suggestion)}."]
    notes.append(
        _SOURCES[suggestion.title_source] if options.title else "The options turn titles off."
    )
    if not options.description:
        notes.append("The options turn descriptions off.")
    elif not (title_only or offered_text(suggestion.description)):
        notes.append("No description to suggest; please say what this changes, and why.")
    based_on = dict.fromkeys((*suggestion.based_on, *suggestion.description.based_on))
    for label, items in (("Based on", based_on), ("Left out", suggestion.left_out)):
        if items:
            notes.append(f"{label}: {'; '.join(items)}.")
    notes += [f"Dropped, as it {each.reason}: {each.sentence}" for each in suggestion.dropped]
    say("\n".join(map(printable_line, notes)), dim=True, err=True)


def _writer(suggestion: Suggestion) -> str:
    if not suggestion.chat_model:
        return "built-in"
    is_parsed = suggestion.description.source == "parser" and suggestion.description.text
    return suggestion.chat_model + ", with the parser's description" * bool(is_parsed)
