"""From a model's reply to findings on the author's text, through a server on loopback."""

from dataclasses import replace

import pytest

from patchexplainer.model.records import Finding, Lines
from patchexplainer.model.suggest import Suggester
from tests.cache_changes import change
from tests.writers.chat.server import refusal

BEFORE = "def pick(flag, env):\n    chosen = env or flag\n    return chosen\n"
FILES = {"app/pick.py": (BEFORE, BEFORE.replace("env or flag", "flag or env"))}
CLAIM = "The variable overrides the flag."
BODY = f"{CLAIM}\n\n```\nThe log says so.\n```\n"
WHY = "In `pick`, `flag` comes first."
FIX = "The flag overrides the variable."
NEW_LINE = Lines("app/pick.py", 2, 2)
FOUND = Finding("unsupported", CLAIM, WHY, "model-claim", FIX, lines=(NEW_LINE,))
TOKEN = "ghp_" + "aB3" * 12


def report(claim=CLAIM, lines="2", why=WHY, fix=FIX):
    return f"CLAIM: {claim}\nLINES: {lines}\nWHY: {why}\nFIX: {fix}\n\n"


@pytest.fixture
def audited(endpoint, tmp_path):
    def audit(reply, context=None, **choice):
        endpoint.reply = reply
        writer = Suggester(endpoint.choice(home=tmp_path, **choice)).chat_writer()
        return writer.audit(context or change(FILES, title="Reorder the choice", body=BODY))

    return audit


def test_a_claim_gets_its_lines_and_its_correction(audited, endpoint):
    assert audited(report()) == [FOUND]
    (asked,) = endpoint.asked
    assert "1 -    chosen = env or flag\n2 +    chosen = flag or env\n" in asked.text
    assert CLAIM in asked.text


def test_an_omission_points_at_one_side_of_the_diff(audited):
    reason = "Callers of `pick` now get `flag` where both are set."
    lines = (Lines("app/pick.py", 2, 2, old=True),)
    expected = Finding("untold", "", reason, "model-omission", lines=lines)
    assert audited(f"**OMISSION:** {reason}\nLINES: 1-999999999") == [expected]


@pytest.mark.parametrize(
    "unfit",
    [
        "NONE\n",
        report(claim="The variable beats the flag."),
        report(claim="The log says so."),
        report(claim="Reorder the choice", lines="3"),
        report(claim="Reorder the choice", lines="none"),
        report(claim="Reorder the choice", why="It calls `choose_twice`."),
        report(claim="Reorder the choice", why="Ask @octocat."),
        report(claim="Reorder the choice", why="See https://example.com/x."),
        report(claim="Reorder the choice", why="Fixes #7."),
        report(claim="Reorder the choice", why=f"It sends {TOKEN}."),
        "OMISSION: Removes `pick`.\nLINES: 1\n",
        report(),
    ],
)
def test_what_cannot_be_traced_or_posted_is_dropped(audited, unfit):
    assert audited(unfit + report()) == [FOUND]


def test_a_correction_passes_the_checker_or_is_left_out(audited):
    assert audited(report(fix="Closes #7, thanks to @octocat.")) == [replace(FOUND, correction="")]


def test_what_the_rules_report_is_not_reported_again(audited):
    context = change(FILES, title="Add `choose_twice`", body=BODY)
    assert audited(report(claim="Add `choose_twice`") + report(), context) == [FOUND]


def test_only_a_model_that_passed_the_reading_test_is_asked(audited, endpoint):
    endpoint.mistakes = 8
    assert audited(report(), writer="auto") == audited(report(), writer="parser") == []
    assert all(asked.is_exam for asked in endpoint.asked)
    endpoint.mistakes = 0
    assert audited(report(), writer="auto", model="another") == [FOUND]


def test_a_change_that_the_model_cannot_see_whole_is_not_judged(audited, endpoint):
    long = {"steps.py": (None, "".join(f"STEP_{n} = {n}\n" for n in range(2_000)))}
    assert audited(report(), change(FILES | long, body=BODY), endpoint_window=4_000) == []
    assert audited(report(), replace(change(FILES, body=BODY), lacks_files=True)) == []
    assert not endpoint.asked
    assert (
        audited(lambda _: refusal(400, "This model's maximum context length is 512 tokens")) == []
    )
    assert endpoint.asked
