import subprocess
import time

import pytest
from aiohttp import web

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.client import graphql_url, open_session, web_url
from patchexplainer.bot.github.errors import RateLimited, Refused, Unavailable
from patchexplainer.model.errors import SettingsError

QUERY = "query { viewer { login } }"


@pytest.fixture
async def session():
    async with open_session() as opened:
        yield opened


@pytest.fixture
def app(hub, repo, session):
    repo.commit("Start", {"a.txt": "a\n"})
    hub.add("acme/widgets", repo, private=True)
    hub.add("other/gadgets", repo, private=True)
    return App(hub.settings(), session)


def answer(hub, make):
    hub.before = lambda call: make() if call.installation else None


@pytest.mark.parametrize(
    ("base", "query", "site"),
    [
        ("https://api.github.com", "https://api.github.com/graphql", "https://github.com"),
        ("https://git.test/api/v3", "https://git.test/api/graphql", "https://git.test"),
        ("https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql", "https://acme.ghe.com"),
    ],
)
def test_one_base_gives_every_address(base, query, site):
    assert (graphql_url(base), web_url(base)) == (query, site)


async def test_each_installation_sees_only_its_own_repositories(app):
    listed = app.installation(1).pages("/installation/repositories", key="repositories")
    assert [item["full_name"] async for item in listed] == ["acme/widgets"]
    with pytest.raises(Refused) as refusal:
        await app.installation(2).get("/repos/acme/widgets")
    assert refusal.value.status == 404


async def test_a_token_is_reused_until_github_refuses_it(hub, app):
    for _ in range(3):
        await app.installation(1).graphql(QUERY)
    assert len(hub.tokens) == 1
    hub.tokens.clear()
    assert (await app.installation(1).graphql(QUERY))["viewer"]


async def test_listings_are_followed_to_the_last_page(app):
    listed = app.github.pages("/app/installations?per_page=1")
    assert [item["account"]["login"] async for item in listed] == ["acme", "other"]


async def test_a_token_follows_no_link_to_another_origin(hub, app):
    elsewhere = hub.url.replace("127.0.0.1", "localhost") + "/installation/repositories"
    answer(hub, lambda: web.json_response([], headers={"Link": f'<{elsewhere}>; rel="next"'}))
    with pytest.raises(Refused, match="next page"):
        _ = [item async for item in app.installation(1).pages("/installation/repositories")]


@pytest.mark.parametrize(
    ("status", "body", "kind", "seconds"),
    [
        (403, {}, "primary", 900),
        (429, {}, "retry-after", 7),
        (403, {"message": "You have exceeded a secondary rate limit"}, "bare", 60),
        (200, {"errors": [{"type": "RATE_LIMITED"}]}, "primary", 900),
    ],
)
async def test_rate_limits_say_how_long_to_wait(hub, app, status, body, kind, seconds):
    headers = {"retry-after": "7"} if kind == "retry-after" else {}
    if kind == "primary":
        headers = {"x-ratelimit-remaining": "0"}
        headers |= {"x-ratelimit-reset": "1900", "Date": "Thu, 01 Jan 1970 00:16:40 GMT"}
    answer(hub, lambda: web.json_response(body, status=status, headers=headers))
    with pytest.raises(RateLimited) as limit:
        await app.installation(1).graphql(QUERY)
    assert limit.value.seconds == seconds


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (502, b"<html>"),
        (520, b""),
        (200, b'{"data": {"vie'),
        (200, b"\xff\xfe"),
        (200, b""),
        (200, b'{"data": {"viewer": null}, "errors": [{"message": "timeout"}]}'),
        (200, b'{"data": null, "errors": [{"type": null, "message": "timeout"}]}'),
    ],
)
async def test_broken_answers_are_worth_another_try(hub, app, status, body):
    answer(hub, lambda: web.Response(status=status, body=body))
    with pytest.raises(Unavailable):
        await app.installation(1).graphql(QUERY)


async def test_only_what_we_can_do_without_may_be_out_of_reach(hub, app):
    error = {"type": "FORBIDDEN", "path": ["node", "pullRequest", "closingIssuesReferences", 0]}
    answer(hub, lambda: web.json_response({"data": {"node": {}}, "errors": [error]}))
    assert await app.installation(1).graphql(QUERY) == {"node": {}}
    error["path"] = ["node", "pullRequest", "reviews", "nodes", 0]
    with pytest.raises(Refused):
        await app.installation(1).graphql(QUERY)


async def test_a_patient_client_waits_and_repeats(hub, app, session):
    reset = {"x-ratelimit-limit": "1", "x-ratelimit-remaining": "0"}
    reset["x-ratelimit-reset"] = str(int(time.time()))
    faults = [web.Response(status=502), web.Response(status=403, headers=reset)]
    answer(hub, lambda: faults.pop() if faults else None)
    assert await App(hub.settings(), session, patient=True).installation(1).graphql(QUERY)
    assert not faults


@pytest.mark.parametrize("key", ["-----BEGIN RSA PRIVATE KEY-----\nnonsense", "no/such/file"])
async def test_a_bad_key_is_named_and_not_shown(hub, session, key):
    with pytest.raises(SettingsError, match="PRIVATE_KEY") as error:
        App(hub.settings(private_key=key), session)
    assert key[-8:] not in str(error.value)


async def test_a_private_repository_clones_with_its_installation_token(app, tmp_path):
    github = app.installation(1)
    address = (await github.get("/repos/acme/widgets"))["clone_url"]
    address = address.replace("//", f"//x-access-token:{await github.credential.token()}@")
    subprocess.run(["git", "clone", "-q", address, tmp_path / "copy"], check=True)
    assert (tmp_path / "copy/a.txt").read_text() == "a\n"
