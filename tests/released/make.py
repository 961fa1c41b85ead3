"""Write what users store, with the code that is installed: python -m tests.released.make FOLDER."""

import itertools
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import chdir, closing
from dataclasses import asdict
from pathlib import Path

import torch
from peft import LoraConfig
from safetensors.torch import save_file

from patchexplainer.model.adapters.manifest import Manifest, write_manifest
from patchexplainer.model.choice import DEFAULT_MODEL
from tests.bot.processes import Process
from tests.bot.world import World
from tests.released.scene import open_pulls
from tests.repos import COMMAND, Repo
from tests.standin import state
from tests.standin.server import StandIn
from tests.writers.chat.server import chat_server

# A worker's name holds the host's.
WORKER = (
    "import runpy, socket; socket.gethostname = lambda: 'example';"
    "runpy.run_module('patchexplainer.bot.cli', run_name='__main__')"
)


def write_database(out):
    """Apply a suggestion, then kill the worker in the middle of another pull request's job."""
    state._ids = itertools.count(1000)  # below those of the comments that tests will write
    asked = threading.Event()
    with StandIn() as hub, chat_server() as endpoint:
        applied, waiting = open_pulls(hub, Repo("widgets"))
        home = Path("home").absolute()
        world, worker = World(hub, None, home=home), Process(hub, ".", "worker")
        world.membership.leave()
        worker.args = [sys.executable, "-c", WORKER, "worker"]
        worker.env |= hub.env(**endpoint.settings)
        with worker:
            world.receive(hub.event(applied, "opened"))
            worker.wait_for(lambda: len(worker.records("job done")) == 1)
            world.receive(hub.comment_event(applied, applied.comment("/explain apply")))
            worker.wait_for(lambda: len(worker.records("job done")) == 2)
            endpoint.on_request = lambda: (asked.set(), threading.Event().wait(5))
            world.receive(hub.event(waiting, "opened"))
            worker.wait_for(asked.is_set)
    for name in ("app.sqlite", "app.sqlite-jobs"):
        with closing(sqlite3.connect(home / name)) as database:
            database.execute("VACUUM INTO ?", [str(out / "home" / name)])
    shown = {"title": applied.title, "body": applied.body, "review": asdict(applied.ours[0])}
    (out / "github.json").write_text(json.dumps(shown, indent=2) + "\n")


def write_small_start(folder):
    """An adapter of rank 1 on one projection, so that what is trained from it is small too."""
    config = LoraConfig(r=1, lora_alpha=2, target_modules=["q_proj"])
    config.base_model_name_or_path = DEFAULT_MODEL
    config.save_pretrained(folder)
    torch.manual_seed(0)
    weights = {}
    for layer in range(32):
        name = f"base_model.model.model.layers.{layer}.self_attn.q_proj"
        weights[f"{name}.lora_A.weight"] = torch.randn(1, 960) / 30
        weights[f"{name}.lora_B.weight"] = torch.zeros(960, 1)
    save_file(weights, folder / "adapter_model.safetensors")
    write_manifest(folder, Manifest(DEFAULT_MODEL, 1, private=False))


def run(line):
    command = ["env", "PATCHEXPLAINER_HOME=home", *COMMAND, *line.split()]
    return subprocess.check_output(command, text=True).strip()


def write_models(out):
    repo = Repo("gadgets")
    for number, name in enumerate("start cache parser router queue mailer logger".split()):
        code = f"def {name}_size():\n    return {number}\n"
        repo.commit(f"Add the size of the {name}", {f"{name}.py": code})
    run("mine gadgets -o data --public -j 1")
    write_small_start(Path("start"))
    run("train data -o adapter --adapter start --layers 1 --batch-size 4 --no-variety")
    run(f"adapters promote acme {run('adapters add acme adapter')}")
    with chat_server() as endpoint:
        model = "--endpoint {endpoint} --model {model}".format(**endpoint.settings)
        run(f"evaluate --repo gadgets --no-semantic --out evaluation {model}")
    for name in ("data", "evaluation", "home/adapters"):
        shutil.copytree(name, out / name, ignore=shutil.ignore_patterns(".lock"))


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    (target / "home").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_database(target)
        write_models(target)
