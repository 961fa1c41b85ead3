"""What real servers ask of a client, and how they fail."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from patchexplainer.model.backends import endpoint as endpoint_module
from patchexplainer.model.backends import liveness
from patchexplainer.model.backends.chat import ChatError
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import SettingsError
from patchexplainer.model.records import Preferences
from patchexplainer.model.suggest import Suggester
from tests.bot.postgres import free_port
from tests.writers.chat.changes import OPENING, TITLE, upload
from tests.writers.chat.server import chat_server, completion, refusal

REPLY = f"{TITLE}\n\n{OPENING}"
LARGE = {
    f"area{n}/part.py": (None, "".join(f"LIMIT_{n}_{row} = {row} + offset\n" for row in range(150)))
    for n in range(6)
}


def suggest(server, context=None, **choice):
    return Suggester(server.choice(**choice)).suggest(context or upload())


def in_turn(*responses):
    waiting = list(responses)
    return lambda _: waiting.pop(0)


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


def test_parameters_that_a_reasoning_model_refuses_are_left_out_from_then_on(endpoint):
    def reply(asked):
        if "max_tokens" in asked.fields:
            return refusal(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
        return refusal(400, "'temperature' must be 1") if "temperature" in asked.fields else REPLY

    endpoint.reply, suggester = reply, Suggester(endpoint.choice())
    assert [suggester.suggest(upload()).title for _ in range(2)] == [TITLE, TITLE]
    assert len(endpoint.asked) == 4
    assert set(endpoint.asked[-1].fields) == {"model", "messages", "max_completion_tokens"}


@pytest.mark.parametrize(
    ("message", "objects"),
    [
        ("System role not supported", lambda fields: len(fields["messages"]) > 1),
        ("max_tokens is too large", lambda fields: "max_tokens" in fields),
    ],
)
def test_a_request_is_reshaped_and_keeps_all_its_text(endpoint, message, objects):
    endpoint.reply = lambda asked: refusal(400, message) if objects(asked.fields) else REPLY
    assert suggest(endpoint).title == TITLE
    refused, taken = endpoint.asked
    assert refused.text == taken.text


def test_the_servers_message_is_shown_without_the_key(endpoint):
    endpoint.reply = lambda _: refusal(401, "The key tulip has expired.\x1b[2J")
    with pytest.raises(ChatError, match=r"answered 401: The key \[REDACTED\] has expired\.$"):
        suggest(endpoint, endpoint_key="tulip")


@pytest.mark.parametrize(
    "thought", ["<think>Remove it all?\n\nNo.</think>\n", "Remove it all?\n\nNo.\n</think>\n\n"]
)
def test_a_thought_is_never_used(endpoint, thought):
    endpoint.reply = thought + REPLY
    made = suggest(endpoint)
    assert (made.title, made.dropped) == (TITLE, ())


@pytest.mark.parametrize("content", [None, "", "<think>Let me see"])
def test_a_model_that_thinks_until_the_limit_gets_more_room(endpoint, content):
    endpoint.reply = in_turn(completion(content, "length"), REPLY)
    assert suggest(endpoint).title == TITLE
    assert [each.fields.get("max_tokens") for each in endpoint.asked] == [4096, None]


def test_a_reply_that_is_cut_off_may_be_a_thought(endpoint):
    endpoint.reply = lambda _: completion("Send uploads in chunks\n\nHmm, or perhaps", "length")
    with pytest.raises(ChatError, match="cut off"):
        suggest(endpoint)


def test_azure_gets_its_query_its_key_and_its_deployment(endpoint):
    address = endpoint.url.replace("/v1", "/openai/deployments/writer/chat/completions")
    suggest(endpoint, endpoint=f"{address}?api-version=2026-01-01", model=None, endpoint_key="k")
    [asked] = endpoint.asked
    assert asked.path == "/openai/deployments/writer/chat/completions?api-version=2026-01-01"
    assert (asked.headers["api-key"], asked.fields["model"]) == ("k", "writer")
    assert asked.headers["user-agent"].startswith("OpenAI/Python")


def test_credentials_for_openai_go_to_no_other_server(endpoint, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "tulip")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team-Key: tulip")
    suggest(endpoint)
    [asked] = endpoint.asked
    assert "tulip" not in str(asked.headers) and "authorization" not in asked.headers


def test_a_redirect_takes_the_diff_nowhere(endpoint):
    with chat_server() as other, pytest.raises(ChatError, match="307"):
        endpoint.reply = lambda _: refusal(307, "moved", Location=f"{other.url}/chat/completions")
        suggest(endpoint)
    assert (len(endpoint.asked), other.asked) == (1, [])


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again_when_it_says(endpoint, status):
    endpoint.reply, times = in_turn(refusal(status, "busy", Retry_After=1), REPLY), []
    endpoint.on_request = lambda: times.append(time.monotonic())
    assert suggest(endpoint).title == TITLE
    assert times[1] - times[0] >= 1


def test_the_only_listed_model_is_used_and_several_need_a_choice(endpoint):
    endpoint.models = [{"id": "writer"}]
    suggest(endpoint, model=None)
    assert endpoint.asked[0].fields["model"] == "writer"
    endpoint.models = [{"id": "embedder"}, {"id": "writer"}]
    with pytest.raises(SettingsError, match="lists embedder, writer; choose one with --model"):
        Suggester(endpoint.choice(model=None)).load()


def tokens(asked):
    return len(re.findall(r"\w+|[^\w\s]+", asked.text))


@pytest.mark.parametrize("kind", ["lists it", "is set", "refuses", "cuts in silence"])
def test_a_change_past_the_window_is_read_whole_in_parts(endpoint, kind):
    read = []

    def reply(asked):
        if tokens(asked) > 2048:
            too_long = refusal(400, "This model's maximum context length is 2048 tokens.")
            return too_long if kind == "refuses" else completion("Add junk", prompt_tokens=2048)
        read.append(asked.text)
        found = " ".join(dict.fromkeys(re.findall(r"area\d", asked.text)))
        return completion(f"Add limits\n\nAdds limits to {found}.", prompt_tokens=tokens(asked))

    endpoint.reply = reply
    endpoint.models = [{"id": "any", "max_model_len": 2048 if kind == "lists it" else None}]
    made = suggest(endpoint, upload(LARGE), endpoint_window=2048 if kind == "is set" else None)
    assert (made.title, made.left_out) == ("Add limits", ())
    assert len(set(re.findall(r"LIMIT_\d_\d+ = ", "".join(read)))) == 900
    assert all(f"area{n}" in made.description.text for n in range(6))
    assert f"the diff, read in {len(read) - 1} parts" in made.based_on


def test_what_no_part_can_hold_is_named(endpoint):
    files = {f"more/{path}": texts for path, texts in LARGE.items()} | LARGE
    files |= {f"most/{path}": texts for path, texts in LARGE.items()}
    [phrase] = suggest(endpoint, upload(files), endpoint_window=2048).left_out
    assert re.fullmatch(r"some or all of \S+part.py, .* more files, past what .* read", phrase)


def test_a_hanging_server_is_noticed_once_and_tried_again_later(endpoint, release, monkeypatch):
    endpoint.on_request, endpoint.reply = release.wait, REPLY
    suggester = Suggester(endpoint.choice(endpoint_timeout=1))
    for _ in range(3):
        with pytest.raises(ChatError, match="silent for 1 seconds"):
            suggester.suggest(upload())
    assert len(endpoint.asked) == 1
    release.set()
    later = time.monotonic
    monkeypatch.setattr(liveness.time, "monotonic", lambda: later() + 2 * liveness.REST_SECONDS)
    assert suggester.suggest(upload()).title == TITLE


def test_a_wedged_server_is_noticed_without_waiting_for_a_reply(endpoint, release, monkeypatch):
    monkeypatch.setattr(endpoint_module, "LISTING_SECONDS", 0.3)
    endpoint.on_request = endpoint.on_listing = release.wait
    with pytest.raises(ChatError, match="cannot be reached"):
        suggest(endpoint)
    assert endpoint.asked == []


def test_one_held_request_holds_up_no_other_even_if_it_is_the_reading_test(endpoint, release):
    arrived = threading.Event()
    endpoint.on_request = lambda: arrived.is_set() or (arrived.set(), release.wait())
    endpoint.reply, suggester = REPLY, Suggester(endpoint.choice(writer="auto"))
    with ThreadPoolExecutor(1) as pool:
        held = pool.submit(suggester.suggest, upload())
        arrived.wait(60)
        try:
            assert suggester.suggest(upload()).title == TITLE and not held.done()
        finally:
            release.set()


def test_many_changes_are_asked_about_side_by_side(endpoint):
    endpoint.on_request, endpoint.reply = threading.Barrier(3, timeout=60).wait, REPLY
    made = Suggester(endpoint.choice()).suggest_many([upload()] * 3)
    assert [each.title for each in made] == [TITLE] * 3


def test_a_pull_request_that_needs_no_model_asks_none(endpoint):
    context = upload(title=TITLE, body="The proxy refuses large bodies, so each goes in pieces.")
    suggester = Suggester(endpoint.choice(writer="auto"))
    made = suggester.suggest(context, preferences=Preferences(describe="if_lacking"))
    assert (made.title_source, made.description.improves, endpoint.asked) == ("author", False, [])


@pytest.mark.slow
def test_a_server_that_is_down_falls_back_and_says_so():
    made = Suggester(ModelChoice(endpoint=f"http://127.0.0.1:{free_port()}")).suggest(upload())
    assert made.title and made.description.source == "parser"
    assert any("endpoint did not answer" in note for note in made.based_on)


def test_an_endpoint_must_be_a_url():
    with pytest.raises(SettingsError, match="must be a URL"):
        Suggester(ModelChoice(endpoint="localhost:8080")).suggest(upload())
