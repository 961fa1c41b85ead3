"""All that the commands print. Paths, titles and errors are other people's text, which must not
drive the terminal, so the linter allows `click.echo` nowhere else.
"""

import logging
import sys
import traceback

import click

from patchexplainer.model.text.printable import printable

_WIDEST = 100


def say(
    text: str = "", *, err: bool = False, bold: bool | None = None, dim: bool | None = None
) -> None:
    shown = printable(text)
    if bold or dim:
        shown = click.style(shown, bold=bold, dim=dim)
    click.echo(shown, err=err)  # noqa: TID251


def say_markdown(text: str, *, err: bool = False) -> None:
    """Laid out on a terminal, and as it is anywhere else."""
    if not (sys.stderr if err else sys.stdout).isatty():
        say(text, err=err)
        return
    from rich.console import Console
    from rich.markdown import Markdown
    from rich.segment import Segment, Segments
    from rich.theme import Theme

    console = Console(stderr=err, theme=Theme({"markdown.code": "cyan"}))
    options = console.options.update_width(min(console.width, _WIDEST))
    pieces = console.render(Markdown(printable(text), hyperlinks=False, justify="default"), options)
    # Cleaned once more, because an entity such as &#x202e; has now become its character.
    console.print(Segments(Segment(printable(piece.text), piece.style) for piece in pieces))


def say_diff(lines: list[str]) -> None:
    for line in lines:
        colour = {"+": "green", "-": "red"}.get(line[:1])
        click.echo(click.style(printable(line), fg=colour))  # noqa: TID251


def complain(message: str) -> None:
    """One line on standard error."""
    say(f"patchexplainer: {' '.join(message.split())}", err=True)


def route_diagnostics() -> None:
    """Send logged warnings and tracebacks the same way. The App's log takes over from this."""
    logging.basicConfig(handlers=[_Complaints()])
    sys.excepthook = lambda *error: say("".join(traceback.format_exception(*error)), err=True)


class _Complaints(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())
