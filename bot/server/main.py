"""`serve`: the receiver in this process, and a worker in a child that is kept running."""

import asyncio
import gc
from contextlib import AsyncExitStack, closing

from aiohttp import web

from patchexplainer.bot.github.auth import AppToken
from patchexplainer.bot.logs import log
from patchexplainer.bot.processes import start_child, stop_child, stop_signal
from patchexplainer.bot.server.metrics import metrics_application
from patchexplainer.bot.server.webhook import Receiver
from patchexplainer.bot.settings.load import PREFIX, Settings, choice_overrides
from patchexplainer.bot.store.database import Database
from patchexplainer.model.errors import SettingsError

WORKER_GRACE_SECONDS = 25
METRICS_PORT = 9464


async def serve(
    settings: Settings, host: str, port: int, metrics_port: int | None, worker: bool
) -> int:
    """Run until a signal asks to stop, and give the exit status.

    With no `metrics_port`, the usual one is used if it is free.
    """
    settings.require("webhook_secret")
    if worker:
        AppToken(settings)  # a wrong key is refused now, before any delivery is acknowledged
    stop = stop_signal()
    async with AsyncExitStack() as stack:
        database = stack.enter_context(closing(Database(settings)))
        receiver = Receiver(settings, database)
        port = await listen(stack, receiver.application(), host, port)
        if metrics_port != 0:
            metrics = metrics_application(database, receiver.answers)
            try:
                await listen(stack, metrics, settings.metrics_host, metrics_port or METRICS_PORT)
            except SettingsError as error:
                if metrics_port:
                    raise
                log.warning("no metrics; give another --metrics-port", extra={"error": str(error)})
        gc.freeze()  # a full collection of the imported modules would stall a delivery
        log.info("listening", extra={"url": f"http://{host}:{port}/webhook"})
        if not worker:
            await stop.wait()
            return 0
        return await _supervise(settings, stop)


async def listen(stack: AsyncExitStack, app: web.Application, host: str, port: int) -> int:
    """Serve until the stack unwinds, and give the port."""
    runner = web.AppRunner(app, access_log=None, auto_decompress=False, shutdown_timeout=5)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, host, port, backlog=1024).start()
    except OSError as error:
        raise SettingsError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    return int(runner.addresses[0][1])


async def _supervise(settings: Settings, stop: asyncio.Event) -> int:
    stopping, first = asyncio.create_task(stop.wait()), True
    # Not as arguments, which any user can list: an endpoint's address may hold a password.
    env = {PREFIX + name.upper(): text for name, text in choice_overrides(settings.choice).items()}
    while not stop.is_set():
        child = await start_child("patchexplainer.bot.cli", "worker", env=env)
        ending = asyncio.create_task(child.wait())
        await asyncio.wait([stopping, ending], return_when=asyncio.FIRST_COMPLETED)
        await stop_child(child, WORKER_GRACE_SECONDS)
        # At the start, status 2 is a wrong setting that the worker has named. Later it is more
        # likely a passing outage, and deliveries must keep being stored through it.
        if first and child.returncode == 2:
            return 2
        if not stop.is_set():
            log.error("the worker ended; restarting it", extra={"status": child.returncode})
            await asyncio.wait([stopping], timeout=settings.retry_seconds)
        first = False
    return 0
