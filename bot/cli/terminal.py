"""All that the commands print. Paths, titles and errors are other people's text, which must not
drive the terminal, so the linter allows `click.echo` nowhere else.
"""

import logging
import sys
import traceback

import click

from patchexplainer.model.text.printable import printable


def say(
    text: str = "", *, err: bool = False, bold: bool | None = None, dim: bool | None = None
) -> None:
    shown = printable(text)
    if bold or dim:
        shown = click.style(shown, bold=bold, dim=dim)
    click.echo(shown, err=err)  # noqa: TID251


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
