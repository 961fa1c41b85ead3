from dataclasses import replace
from pathlib import Path

import click
import pytest

from patchexplainer.bot.cli.against import other_choice
from patchexplainer.model.choice import ModelChoice

SERVED = ModelChoice("big", None, "http://127.0.0.1:1/v1", "key", endpoint_window=8000)
LOCAL = ModelChoice("small", Path("ours"))


@pytest.mark.parametrize(
    ("first", "changes", "other"),
    [
        (SERVED, ["builtin"], ModelChoice()),
        (SERVED, ["writer=parser"], replace(SERVED, writer="parser")),
        (SERVED, ["model=bigger"], replace(SERVED, model="bigger")),
        (SERVED, ["endpoint=http://127.0.0.1:2"], ModelChoice(endpoint="http://127.0.0.1:2")),
        (SERVED, ["adapter=."], ModelChoice(adapter=Path())),
        (LOCAL, ["adapter=."], ModelChoice("small", Path())),
        (LOCAL, ["model=chat"], ModelChoice("chat")),
    ],
)
def test_the_other_writer_keeps_only_what_still_fits(first, changes, other):
    assert other_choice(first, changes) == other


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("parser", "takes builtin"),
        ("model=", "takes builtin"),
        ("writer=best", "one of auto"),
        ("adapter=missing", "not a folder"),
        ("builtin", "already in use"),
    ],
)
def test_a_wrong_change_is_refused(change, message):
    with pytest.raises(click.UsageError, match=message):
        other_choice(ModelChoice(), [change])
