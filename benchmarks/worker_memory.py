"""The resident memory of `serve`'s three processes over many jobs.

    python -m benchmarks.worker_memory

Each job is a new pull request that ends in a review. The model is a stand-in endpoint, so that
5,000 jobs take minutes; `--real-model` uses the one that the settings choose.
"""

import tempfile
import time
from pathlib import Path

import click
import psutil

from benchmarks.receiver import host_pulls
from tests.bot.processes import Server
from tests.standin.server import StandIn
from tests.writers.chat.server import chat_server


@click.command()
@click.option("--jobs", default=5000)
@click.option("--real-model", is_flag=True)
def main(jobs, real_model):
    with (
        tempfile.TemporaryDirectory() as folder,
        StandIn(strict=False) as hub,
        chat_server() as endpoint,
    ):
        pulls = host_pulls(hub, Path(folder), jobs)
        settings = {} if real_model else endpoint.settings
        with Server(hub, Path(folder) / "app", **settings) as server:
            click.echo("jobs  seconds  receiver MB  worker MB  model MB")
            step, started = max(1, jobs // 10), time.monotonic()
            for start in range(0, jobs, step):
                batch = pulls[start : start + step]
                for pull in batch:
                    hub.send(hub.event(pull, "opened"))
                server.wait_for(lambda batch=batch: all(pull.reviews for pull in batch), 7200)
                hub.calls.clear()
                processes = [psutil.Process(server.popen.pid), *server.family()[:2]]
                sizes = (f"{process.memory_info().rss / 1e6:10.1f}" for process in processes)
                click.echo(
                    f"{start + len(batch):4} {time.monotonic() - started:8.0f} {' '.join(sizes)}"
                )


if __name__ == "__main__":
    main()
