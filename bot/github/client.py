"""REST and GraphQL requests with one set of credentials.

This is gidgethub's protocol layer under our own transport. Its ready-made client hides the headers
of GraphQL's rate limits, follows page links to other hosts, and sends GraphQL to api.github.com
whatever the base address is.
"""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Protocol
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from gidgethub import sansio

from patchexplainer.bot.github.errors import RateLimited, Refused, Unavailable

API_VERSION = "2022-11-28"
TIMEOUT_SECONDS = 30
SECONDARY_WAIT_SECONDS = 60
PATIENT_TRIES = 5
_LIMIT_MESSAGE = re.compile(r"rate.limit|abuse detection", re.IGNORECASE)
# These can lead into another repository, out of the token's reach, and we can do without them.
_DISPENSABLE = {
    "defaults",
    "issue",
    "closingIssuesReferences",
    "associatedPullRequests",
    "pullRequestTemplates",
}


class Credential(Protocol):
    async def token(self) -> str: ...

    def expire(self) -> bool:
        """Drop the token that GitHub refused. True if there will be a new one."""


@dataclass(frozen=True, slots=True)
class FixedToken:
    """A personal or workflow token; empty for the few calls that need none."""

    value: str = ""

    async def token(self) -> str:
        return self.value

    def expire(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "FixedToken(...)"


@dataclass(frozen=True, slots=True)
class _Reply:
    data: Any
    next_page: str | None


def open_session() -> aiohttp.ClientSession:
    """A connection pool. It keeps no cookies, as installations share it."""
    return aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS), cookie_jar=aiohttp.DummyCookieJar()
    )


def graphql_url(base_url: str) -> str:
    """Enterprise Server has REST under /api/v3 and GraphQL at /api/graphql."""
    return base_url.removesuffix("/v3") + "/graphql"


def web_url(base_url: str) -> str:
    """The address of the site whose REST base this is."""
    parts = urlsplit(base_url)
    host = parts.netloc if parts.path else parts.netloc.removeprefix("api.")
    return f"{parts.scheme}://{host}"


class GitHub:
    """Paths are URI templates, such as `/orgs/{org}`, filled in from keyword arguments.

    A `patient` client sits out rate limits and repeats failed reads. Any other raises at once, so
    that a queue can give the time to another installation.
    """

    def __init__(
        self,
        session: aiohttp.ClientSession,
        base_url: str,
        credential: Credential,
        *,
        patient: bool = False,
    ) -> None:
        self.base_url = base_url
        self.credential = credential
        self.clock = time.time()  # GitHub's own time at its last answer
        self._session = session
        self._patient = patient
        self._limits_in_a_row = 0
        parts = urlsplit(base_url)
        self._proxy = None if proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)

    async def get(self, path: str, **variables: str | int) -> Any:
        return (await self._request("GET", self._url(path, variables), None, read=True)).data

    async def pages(
        self, path: str, *, key: str | None = None, **variables: str | int
    ) -> AsyncIterator[Any]:
        """Every item of a listing. `key` names the list inside a reply that is an object."""
        url: str | None = self._url(path, variables)
        while url:
            if urlsplit(url)[:2] != urlsplit(self.base_url)[:2]:
                raise Refused(400, f"GitHub's next page is not on {self.base_url}")
            reply = await self._request("GET", url, None, read=True)
            for item in reply.data[key] if key else reply.data:
                yield item
            url = reply.next_page

    async def send(self, method: str, path: str, data: Any = None, **variables: str | int) -> Any:
        return (await self._request(method, self._url(path, variables), data, read=False)).data

    async def graphql(self, query: str, *, repeat: bool = True, **variables: Any) -> Any:
        """The data of a query. What does not exist is null; any other error is raised.

        Turn `repeat` off to ask for less after a failure, where a patient client would ask again.
        """
        body = {"query": query, "variables": variables}
        reply = await self._request("POST", graphql_url(self.base_url), body, read=repeat)
        return reply.data["data"]

    def _url(self, path: str, variables: Mapping[str, str | int]) -> str:
        return sansio.format_url(path, variables, base_url=self.base_url)

    async def _request(self, method: str, url: str, data: Any, *, read: bool) -> _Reply:
        failures = 0
        while True:
            try:
                return await self._authorised(method, url, data)
            except RateLimited as limit:
                if not self._patient:
                    raise
                await asyncio.sleep(limit.seconds)
            except Unavailable:
                failures += 1
                if not (self._patient and read) or failures == PATIENT_TRIES:
                    raise
                await asyncio.sleep(2**failures / 4)

    async def _authorised(self, method: str, url: str, data: Any) -> _Reply:
        try:
            return await self._exchange(method, url, data)
        except Refused as error:
            if error.status != 401 or not self.credential.expire():
                raise
        return await self._exchange(method, url, data)

    async def _exchange(self, method: str, url: str, data: Any) -> _Reply:
        headers = sansio.create_headers("patchexplainer")
        if token := await self.credential.token():
            headers["authorization"] = f"Bearer {token}"  # right for every kind of token
        headers["x-github-api-version"] = API_VERSION
        what = f"{method} {urlsplit(url).path}"
        try:
            async with self._session.request(
                method, url, headers=headers, json=data, proxy=self._proxy
            ) as response:
                text = (await response.read()).decode(errors="replace")
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"cannot reach {self.base_url}: {type(error).__name__}") from None
        if "date" in response.headers:
            self.clock = parsedate_to_datetime(response.headers["date"]).timestamp()
        body = _parse(response.status, text, what)
        self._check(response, body, what)
        if url == graphql_url(self.base_url):
            self._check_query(response.headers, body)
        self._limits_in_a_row = 0
        following = response.links.get("next")
        return _Reply(body, str(following["url"]) if following else None)

    def _check(self, response: aiohttp.ClientResponse, body: Any, what: str) -> None:
        status, headers = response.status, response.headers
        if status < 300:
            return
        message = str(body.get("message", "")) if isinstance(body, dict) else ""
        if status == 429 or (status == 403 and _is_limit(headers, message)):
            raise self._limit(headers)
        summary = f"GitHub answered {status} to {what}" + (f": {message}" if message else "")
        raise Unavailable(summary) if status >= 500 else Refused(status, summary)

    def _check_query(self, headers: Mapping[str, str], body: Any) -> None:
        """GraphQL reports its failures, rate limits included, with status 200."""
        if not isinstance(body, dict):
            raise Unavailable("GitHub's answer to a query was empty")
        for error in body.get("errors") or ():
            kind, message = (
                error.get("type") or "",
                f"GitHub's GraphQL said: {error.get('message')}",
            )
            # GitHub promises a limit no type, only a message and the headers.
            unexplained = kind not in ("NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES")
            if "retry-after" in headers or (unexplained and _is_limit(headers, kind + message)):
                raise self._limit(headers)
            if kind in ("FORBIDDEN", "INSUFFICIENT_SCOPES"):
                if _DISPENSABLE.isdisjoint(error.get("path") or ()):
                    raise Refused(403, message)
            elif kind != "NOT_FOUND":
                raise Unavailable(message)
        if not body.get("data"):
            if _is_limit(headers, str(body.get("message"))):
                raise self._limit(headers)
            raise Unavailable("GitHub's answer to a query held no data")

    def _limit(self, headers: Mapping[str, str]) -> RateLimited:
        self._limits_in_a_row += 1
        if headers.get("retry-after", "").isdecimal():
            return RateLimited(max(1, int(headers["retry-after"])))
        reset = headers.get("x-ratelimit-reset", "")
        if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return RateLimited(max(1, int(reset) - self.clock))
        return RateLimited(SECONDARY_WAIT_SECONDS * 2 ** min(self._limits_in_a_row - 1, 4))


def _is_limit(headers: Mapping[str, str], message: str) -> bool:
    spent = headers.get("x-ratelimit-remaining") == "0"
    return spent or "retry-after" in headers or bool(_LIMIT_MESSAGE.search(message))


def _parse(status: int, text: str, what: str) -> Any:
    try:
        return json.loads(text or "null")
    except ValueError:
        if status < 300:
            raise Unavailable(f"the answer to {what} was not JSON") from None
        return None
