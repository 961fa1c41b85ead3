"""Just enough of Chromium's DevTools protocol to open a page and press a button."""

import asyncio
import itertools
import os
import signal
import subprocess

import aiohttp

from tests.bot.processes import wait_for

FLAGS = [
    "--headless",
    # The sandbox starts neither as root nor on Ubuntu 24.04, which GitHub's runners use. Only the
    # tests' own pages on loopback are opened.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-port=0",
]


class Browser:
    def __init__(self, profile):
        self._profile, self._ids = profile, itertools.count(1)

    async def __aenter__(self):
        flags = [*FLAGS, f"--user-data-dir={self._profile}"]
        self._process = subprocess.Popen(
            ["chromium", *flags, "about:blank"], stderr=subprocess.DEVNULL, start_new_session=True
        )
        self._session = aiohttp.ClientSession()
        try:
            note = self._profile / "DevToolsActivePort"
            port = wait_for(lambda: note.exists() and note.read_text().split())[0]
            async with self._session.put(f"http://127.0.0.1:{port}/json/new") as response:
                address = (await response.json())["webSocketDebuggerUrl"]
            self._socket = await self._session.ws_connect(address)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        await self._session.close()
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    async def _call(self, method, **params):
        number = next(self._ids)
        await self._socket.send_json({"id": number, "method": method, "params": params})
        while (reply := await self._socket.receive_json(timeout=120)).get("id") != number:
            pass
        return reply.get("result", {})

    async def run(self, expression):
        result = await self._call("Runtime.evaluate", expression=expression, returnByValue=True)
        return result.get("result", {}).get("value")

    async def _until(self, heading):
        shown = "document.readyState == 'complete' && document.querySelector('h1')?.innerText"
        async with asyncio.timeout(120):
            while await self.run(shown) != heading:
                await asyncio.sleep(0.1)

    async def open(self, url, heading):
        await self._call("Page.navigate", url=url)
        await self._until(heading)

    async def click(self, selector, next_heading):
        await self.run(f"document.querySelector({selector!r}).click()")
        await self._until(next_heading)
