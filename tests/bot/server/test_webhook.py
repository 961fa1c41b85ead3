import asyncio
import hmac
import io
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from aiohttp.test_utils import TestClient, TestServer

from patchexplainer.bot.server.webhook import MAX_BYTES, Receiver
from tests.standin.deliveries import Delivery


@pytest.fixture
async def client(world):
    application = Receiver(world.settings, world.database).application()
    async with TestClient(TestServer(application)) as opened:
        yield opened


async def post(client, body, headers):
    return (await client.post("/webhook", data=io.BytesIO(body), headers=headers)).status


def stored(world):
    return len(world.database.rows("SELECT id FROM deliveries"))


def resigned(hub, body, headers):
    digest = hmac.digest(hub.secret.encode(), body, "sha256").hex()
    return body, headers | {"X-Hub-Signature-256": f"sha256={digest}"}


async def test_deliveries_are_stored_once_before_they_are_answered(world, hub, pull, client):
    requests = [hub.event(pull, "opened").signed(hub.secret) for _ in range(10)] * 3
    assert await asyncio.gather(*(post(client, *each) for each in requests)) == [202] * 30
    assert stored(world) == 10


@pytest.mark.parametrize("forgery", ["secret", "body", "unsigned", "empty", "sha1", "accents"])
async def test_a_forged_delivery_does_nothing(world, hub, pull, client, forgery):
    secret = {"secret": "another", "empty": ""}.get(forgery, hub.secret)
    body, headers = hub.event(pull, "opened").signed(secret)
    if forgery == "body":
        body += b" "
    elif forgery == "accents":
        headers["X-Hub-Signature-256"] = "sha256=" + "é" * 64
    elif forgery in ("unsigned", "sha1"):
        del headers["X-Hub-Signature-256"]
        if forgery == "sha1":
            headers["X-Hub-Signature"] = "sha1=" + hmac.digest(secret.encode(), body, "sha1").hex()
    assert await post(client, body, headers) == 401
    assert not stored(world)


async def test_a_large_delivery_is_taken_and_an_oversized_one_is_not(world, hub, pull, client):
    body, headers = hub.event(pull, "opened").signed(hub.secret)
    oversized, its_headers = resigned(hub, body.ljust(MAX_BYTES + 1), headers)
    assert await post(client, oversized, its_headers) == 413
    chunked = await client.post(
        "/webhook", data=io.BytesIO(oversized), headers=its_headers, chunked=True
    )
    assert chunked.status == 413 and not stored(world)
    assert await post(client, *resigned(hub, body.ljust(3_000_000), headers)) == 202


@pytest.mark.parametrize(
    "body",
    [b"", b"[]", b"{}", b"\xff", b"[" * 100_000, b'{"action": "opened", "repository": 1}'],
    ids=lambda body: repr(body[:12]),
)
async def test_a_signed_but_malformed_delivery_is_refused(world, hub, pull, client, body):
    _, headers = hub.event(pull, "opened").signed(hub.secret)
    assert await post(client, *resigned(hub, body, headers)) == 400


@pytest.mark.parametrize("header", ["X-GitHub-Event", "X-GitHub-Delivery"])
async def test_a_missing_header_is_refused(hub, pull, client, header):
    body, headers = hub.event(pull, "opened").signed(hub.secret)
    del headers[header]
    assert await post(client, body, headers) == 400


async def test_a_form_encoded_delivery_is_read(hub, pull, client):
    body, headers = hub.event(pull, "opened").signed(hub.secret)
    assert await post(client, *resigned(hub, urlencode({"payload": body}).encode(), headers)) == 202


async def test_other_events_are_answered_and_dropped(world, hub, pull, client):
    chat = hub.comment_event(pull, pull.comment("Looks good"))
    for delivery in (Delivery("ping", {"zen": "Hello"}), chat):
        assert await post(client, *delivery.signed(hub.secret)) == 200
    assert not stored(world)


async def test_what_cannot_be_stored_is_not_acknowledged(world, hub, pull, client):
    assert (await client.get("/healthz")).status == 200
    for table in ("deliveries", "migrations"):
        world.database.change(f"DROP TABLE {table}")
    assert await post(client, *hub.event(pull, "opened").signed(hub.secret)) == 503
    assert (await client.get("/healthz")).status == 503


async def test_health_follows_whether_deliveries_can_be_written(world, client):
    world.database.change(
        "CREATE TRIGGER no_room BEFORE INSERT ON deliveries BEGIN SELECT RAISE(FAIL, 'full'); END"
    )
    assert (await client.get("/healthz")).status == 503
    world.database.change("DROP TRIGGER no_room")
    assert (await client.get("/healthz")).status == 200
    assert not stored(world)


@pytest.mark.slow
@pytest.mark.parametrize("module", ["server.main", "worker.main"])
def test_only_the_model_process_imports_the_model(module):
    code = f"import sys, patchexplainer.bot.{module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"torch", "transformers", "peft", "sklearn"} & set(loaded.stdout.split())
