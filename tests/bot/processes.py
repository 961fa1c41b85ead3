"""The real `serve` and `worker` commands as processes."""

import json
import os
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

from tests.bot.postgres import free_port
from tests.repos import COMMAND

QUICK = {"quiet_seconds": 0.1, "write_gap_seconds": 0, "retry_seconds": 0.1}


def wait_for(condition, seconds=240, explain=lambda: ""):
    """The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting\n{explain()}"
        time.sleep(0.05)
    return result


def fetch(port, path):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}", timeout=30) as response:
            return response.read().decode()
    except OSError:
        return None


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Process:
    def __init__(self, hub, folder, *args, **settings):
        self.args, self.folder = [*COMMAND, *map(str, args)], Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env = os.environ | hub.env(**QUICK | {"home": self.folder / "home"} | settings)
        self.log_file = self.folder / f"{args[0]}.log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log_file.open("a") as log:
            self.popen = subprocess.Popen(self.args, cwd=self.folder, env=self.env, stderr=log)

    def family(self):
        """The processes that this one started."""
        return psutil.Process(self.popen.pid).children(recursive=True)

    def child(self, ending):
        """Waits for a process of the family whose command line ends so."""

        def find():
            for each in self.family():
                with suppress(psutil.NoSuchProcess):
                    if " ".join(each.cmdline()).endswith(ending):
                        return each
            return None

        return self.wait_for(find)

    def kill(self):
        """Kill this process alone, and see that its children follow."""
        if self.popen.poll() is None:
            children = self.family()
            self.popen.kill()
            self.popen.wait()
            wait_for(lambda: all(map(is_gone, children)), 60)

    def log(self):
        return self.log_file.read_text()

    def records(self, message):
        lines = [json.loads(line) for line in self.log().split("\n")[:-1] if line.startswith("{")]
        return [line for line in lines if line["message"] == message]

    def wait_for(self, condition, seconds=240):
        def met():
            assert self.popen.poll() is None, self.log()[-3000:]
            return condition()

        return wait_for(met, seconds, lambda: self.log()[-3000:])


class Server(Process):
    def __init__(self, hub, folder, *args, **settings):
        self.port, self.metrics_port = free_port(), free_port()
        ports = ("--port", self.port, "--metrics-port", self.metrics_port)
        super().__init__(hub, folder, "serve", *ports, *args, **settings)
        hub.webhook = f"http://127.0.0.1:{self.port}/webhook"

    def __enter__(self):
        self.start()
        try:
            self.wait_until_up()
        except BaseException:
            self.kill()
            raise
        return self

    def wait_until_up(self):
        self.wait_for(lambda: fetch(self.port, "/healthz"))
