"""How fast `serve` acknowledges deliveries while its model is busy.

    python -m benchmarks.receiver

Deliveries go out on a fixed schedule, each on a new connection as GitHub's are, and each is timed
from when it was due, so a stall counts against every delivery that it holds up.
"""

import asyncio
import gc
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import aiohttp
import click
import psutil

from tests.bot.processes import Server
from tests.repos import Repo
from tests.standin.deliveries import Delivery
from tests.standin.server import StandIn


async def send_all(url, requests, rate):
    async def send(session, due, body, headers):
        async with session.post(url, data=body, headers=headers) as response:
            return response.status, time.monotonic() - due

    connector = aiohttp.TCPConnector(limit=0, force_close=True)
    async with aiohttp.ClientSession(connector=connector) as session:
        start, sending = time.monotonic() + 0.1, []
        for place, (body, headers) in enumerate(requests):
            due = start + place / rate
            await asyncio.sleep(due - time.monotonic())
            sending.append(asyncio.create_task(send(session, due, body, headers)))
        return await asyncio.gather(*sending)


def sender(url, requests, rate):
    gc.disable()  # the sender's own pauses are not the receiver's
    return asyncio.run(send_all(url, requests, rate))


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def host_pulls(hub, folder, count):
    repo = Repo(folder / "repo")
    repo.commit("Start the project", {"cache.py": "STORE = {}\n"})
    project = hub.add("acme/widgets", repo)
    code = "".join(f"def get_{n}(key):\n    return STORE[key] + {n}\n\n" for n in range(30))
    branch = project.open("wip", [("wip", {"cache.py": code})]).branch
    return [project.propose("wip", branch) for _ in range(count)]


def signed_openings(hub, pulls):
    """Whole payloads by the contract, padded to the 25 kB of a usual one."""
    payload = hub.event(pulls[0], "opened").payload
    for pull in pulls:
        details = payload["pull_request"] | {"number": pull.number, "body": "word " * 3500}
        yield Delivery("pull_request", payload | {"pull_request": details}).signed(hub.secret)


@click.command()
@click.option("--rate", default=200, help="Deliveries a second.")
@click.option("--seconds", default=30)
def main(rate, seconds):
    with tempfile.TemporaryDirectory() as folder, StandIn() as hub:
        pulls = host_pulls(hub, Path(folder), rate * seconds)
        requests = list(signed_openings(hub, pulls))
        hub.strict = False
        with Server(hub, Path(folder) / "app") as server:
            for pull in pulls[:16]:
                hub.send(hub.event(pull, "opened"))
            server.wait_for(lambda: pulls[0].reviews, 900)
            model, started = server.family()[1], time.monotonic()
            receiver = psutil.Process(server.popen.pid)
            before, its_before = cpu_seconds(model), cpu_seconds(receiver)
            # In a process of its own, so that the stand-in's work is not timed.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                answers = pool.submit(sender, hub.webhook, requests, rate).result()
            cores = (cpu_seconds(model) - before) / (time.monotonic() - started)
            each = 1000 * (cpu_seconds(receiver) - its_before) / len(answers)
    times = sorted(1000 * took for _, took in answers)
    stored = sum(status == 202 for status, _ in answers)
    click.echo(f"{stored} of {len(answers)} acknowledged at {rate} a second")
    median, p99 = times[len(times) // 2], times[int(len(times) * 0.99)]
    click.echo(f"median {median:.1f} ms, p99 {p99:.1f} ms, worst {times[-1]:.1f} ms")
    click.echo(f"the receiver used {each:.1f} ms of CPU for each; the model used {cores:.2f} cores")


if __name__ == "__main__":
    main()
