"""Tokens are counted where each request is made, and capped through the database."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from sqlalchemy.exc import OperationalError

from patchexplainer.bot.settings.load import load_settings
from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.tokens import Ledger, announce_cap, read_tokens
from patchexplainer.model.backends.chat import CapReachedError, ChatError, Request, Usage
from patchexplainer.model.backends.endpoint import Endpoint
from patchexplainer.model.errors import OutageError, SettingsError
from patchexplainer.model.suggest import Suggester
from tests.bot.postgres import on_both
from tests.bot.processes import wait_for
from tests.writers.chat.changes import upload
from tests.writers.chat.server import completion, refusal

REQUEST = Request("", "x" * 299)  # estimated at 100 tokens
COUNTED = {"prompt_tokens": 70, "completion_tokens": 5}


@pytest.fixture
def database(hub, storage):
    with closing(Database(hub.settings(**storage))) as opened:
        yield opened


def thinking(text, thoughts):
    return 200, {"choices": [{"message": {"content": text, "reasoning_content": thoughts}}]}


@pytest.mark.parametrize(
    ("replies", "usage"),
    [
        ([completion("Yes", **COUNTED)], Usage(70, 5)),
        ([completion("Yes", **COUNTED, total_tokens=90)], Usage(70, 20)),
        ([completion("Yes", prompt_tokens=70)], Usage(70, 2, 2)),
        ([completion("Yes")], Usage(100, 2, 102)),
        ([completion("Yes", prompt_tokens=-1, completion_tokens=10**30)], Usage(100, 2, 102)),
        ([completion("Yes", prompt_tokens="many", completion_tokens=0)], Usage(100, 2, 102)),
        ([thinking("Yes", "x" * 30)], Usage(100, 12, 112)),
        ([completion("Cut o", "length", **COUNTED)], Usage(70, 5)),
        (
            [completion("<think>", "length", **COUNTED), completion("Yes", **COUNTED)],
            Usage(140, 10),
        ),
        ([refusal(503, "busy", retry_after=0), completion("Yes", **COUNTED)], Usage(70, 5)),
        ([refusal(401, "no")], Usage()),
        ([(200, "not a completion")], Usage(100, 0, 100)),
    ],
)
def test_every_request_is_counted_whatever_comes_of_it(database, endpoint, replies, usage):
    endpoint.reply = lambda _: replies[len(endpoint.asked) - 1]
    with suppress(ChatError):
        Endpoint(endpoint.choice(), Ledger(database, None)).ask(REQUEST)
    tokens = read_tokens(database)
    assert len(endpoint.asked) == len(replies) and tokens.by_purpose["suggestion"] == usage
    assert (tokens.today, tokens.held) == (usage.prompt + usage.reply, 0)


def test_a_reply_that_comes_too_late_is_counted(database, endpoint):
    answer = threading.Event()
    endpoint.reply, endpoint.on_request = lambda _: completion("Yes", **COUNTED), answer.wait
    with pytest.raises(ChatError, match="silent"):
        Endpoint(endpoint.choice(endpoint_timeout=0.5), Ledger(database, None)).ask(REQUEST)
    assert read_tokens(database).held == 100
    answer.set()
    assert wait_for(lambda: read_tokens(database).today, 30) == 75


def test_the_reading_test_and_audits_are_told_apart(database, endpoint):
    endpoint.reply = lambda _: completion("Add a helper", **COUNTED)
    suggester = Suggester(endpoint.choice(writer="auto"), Ledger(database, None))
    assert suggester.suggest(upload()).chat_model == "any"
    suggester.audit(upload(title="Send in chunks"))
    spent = read_tokens(database).by_purpose
    assert spent["suggestion"] == spent["audit"] == Usage(70, 5)
    assert spent["reading_test"].estimated > 500


def test_a_reading_test_that_the_cap_stops_is_not_a_failed_one(database, endpoint, tmp_path):
    Ledger(database, None).admit(REQUEST)
    choice = endpoint.choice(writer="auto", home=tmp_path)
    with pytest.raises(CapReachedError):
        Suggester(choice, Ledger(database, 100)).suggest(upload())
    assert not endpoint.asked
    assert Suggester(choice).suggest(upload()).based_on[0].startswith("any, checked")


@on_both
def test_the_cap_outlasts_a_restart_and_lifts_at_midnight(hub, storage, database, monkeypatch):
    announce_cap(database, 150)
    monkeypatch.setattr("time.time", lambda: 86_399)
    Ledger(database, 150).admit(REQUEST)(Usage(100, 49))
    assert not read_tokens(database).cap_reached
    settle = Ledger(database, 150).admit(REQUEST)
    with closing(Database(hub.settings(**storage))) as again, pytest.raises(CapReachedError):
        Ledger(again, 150).admit(REQUEST)
    assert read_tokens(database).cap_reached
    monkeypatch.setattr("time.time", lambda: 86_400)
    settle(Usage(100, 1))
    Ledger(database, 150).admit(REQUEST)(Usage(7, 0))
    tokens = read_tokens(database)
    assert (tokens.today, tokens.held, tokens.cap_reached) == (7, 0, False)
    assert tokens.by_purpose["suggestion"] == Usage(207, 50)


@on_both
def test_workers_that_ask_at_once_pass_the_cap_by_one_prompt_at_most(database):
    def admit(ledger):
        with suppress(CapReachedError):
            return ledger.admit(REQUEST)

    with ThreadPoolExecutor(8) as pool:
        ledgers = [Ledger(database, 1_001) for _ in range(4)] * 10
        admitted = list(filter(None, pool.map(admit, ledgers)))
        list(pool.map(lambda settle: settle(Usage(100, 3)), admitted))
    tokens = read_tokens(database)
    assert (len(admitted), tokens.today, tokens.held) == (11, 11 * 103, 0)


def test_nothing_is_sent_or_lost_while_the_database_is_away(database, monkeypatch):
    def away(*_, **__):
        raise OperationalError("", {}, OSError())

    ledger = Ledger(database, 1_000)
    settle = ledger.admit(REQUEST)
    with monkeypatch.context() as patch:
        patch.setattr(database, "change_together", away)
        settle(Usage(70, 5))
        with pytest.raises(OutageError):
            ledger.admit(REQUEST)
    ledger.admit(REQUEST)(Usage(1, 1))
    assert (read_tokens(database).today, read_tokens(database).held) == (77, 0)


@pytest.mark.parametrize("cap", ["0", "-5", "2M"])
def test_a_cap_that_is_no_positive_number_is_refused(cap):
    with pytest.raises(SettingsError, match="PATCHEXPLAINER_DAILY_TOKENS"):
        load_settings(use_file=False, daily_tokens=cap)
