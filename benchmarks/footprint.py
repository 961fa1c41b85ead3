"""What it costs to install the last commit, and to keep the App running.

GitHub is the tests' stand-in. Each pull request is a real change in one commit named `wip`, so
every title is the model's.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psutil
import yaml
from safetensors.torch import load_file, save_file

from benchmarks.sampling import Change, changes
from benchmarks.scratch import borrow, git
from benchmarks.turns import Options, Result, unpack
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from tests.bot.processes import Server
from tests.standin.server import StandIn
from tests.standin.state import Pull

ORGANISATIONS = 6  # each has an adapter of its own
BURST = 4  # pull requests that are opened at once
_TROUBLE = ("adapter set aside", "job put off", "no model for now", "restarting the model process")


def size(_: Options) -> Result:
    with TemporaryDirectory() as folder:
        source, venv = unpack("HEAD", Path(folder, "source")), f"{folder}/venv"
        subprocess.check_call([sys.executable, "-I", "-m", "venv", venv])
        subprocess.check_call([f"{venv}/bin/python", "-I", "-m", "pip", "install", "-q", source])
        used = int(subprocess.check_output(["du", "-sk", venv]).split()[0]) * 1024
    sample = "a fresh venv after `pip install`, without the model"
    return Result([("A plain install", "", "", f"{used / 1e6:.0f} MB", "", "600 MB", sample)], used)


def action(options: Options) -> Result:
    [change] = changes(options.rows, options.clones, options.seed, 1, ("diff",))
    with TemporaryDirectory() as name, StandIn(strict=False) as hub:
        folder = Path(name)
        pull = open_pull(hub, folder, "acme", change)
        (folder / "event.json").write_text(json.dumps(hub.event(pull, "opened").payload))
        # With a new home, and no variable that names a folder for one, every cache is empty.
        hidden = re.compile(r"XDG_\w+|\w+_(CACHE|CACHE_DIR|HOME)|PYTHONPATH|VIRTUAL_ENV")
        env = {key: value for key, value in os.environ.items() if not hidden.fullmatch(key)}
        env |= {"HOME": name, "RUNNER_TEMP": name, "GITHUB_EVENT_NAME": "pull_request"}
        env |= {"GITHUB_API_URL": hub.url, "PATCHEXPLAINER_GITHUB_URL": hub.url}
        files = {"EVENT_PATH": "event.json", "OUTPUT": "output", "STEP_SUMMARY": "summary"}
        env |= {f"GITHUB_{key}": str(folder / file) for key, file in files.items()}
        token = hub.issue_token(pull.project.installation)
        seconds = run_steps(unpack("HEAD", folder / "source"), env, token)
    if not _suggested([pull]):
        raise RuntimeError("the Action suggested no title")
    steps = "; ".join(f"{step}: {each:.0f} s" for step, each in seconds.items() if each >= 0.5)
    cells = ("", "", f"{sum(seconds.values()):.0f} s", "", "90 s", steps)
    return Result([("The Action's steps with no cache", *cells)], seconds)


def run_steps(source: Path, env: dict[str, str], token: str) -> dict[str, float]:
    """The seconds of each script in action.yml. An expression that is not known here is empty."""
    known = {"runner.temp": env["RUNNER_TEMP"], "inputs.token": token}
    known["steps.python.outputs.python-path"] = os.path.realpath(sys.executable)

    def fill(text: object) -> str:
        return re.sub(r"\$\{\{(.*?)\}\}", lambda match: known.get(match[1].strip(), ""), str(text))

    seconds = {}
    for step in yaml.safe_load((source / "action.yml").read_text())["runs"]["steps"]:
        if "run" in step:
            own = {key: fill(value) for key, value in step.get("env", {}).items()}
            own["GITHUB_ACTION_PATH"], start = str(source), time.perf_counter()
            command, folder = ["bash", "-eo", "pipefail", "-c"], fill(step["working-directory"])
            subprocess.check_call([*command, step["run"]], cwd=folder, env=env | own, stdout=2)
            seconds[step.get("name") or step["id"]] = time.perf_counter() - start
    return seconds


def memory(options: Options) -> Result:
    chosen = changes(options.rows, options.clones, options.seed, options.count, ("diff", "pull"))
    with TemporaryDirectory() as name, StandIn(strict=False) as hub:
        folder, owners = Path(name), [f"organisation-{n}" for n in range(ORGANISATIONS)]
        _promote_adapters(folder / "home", owners)
        pulls = [
            open_pull(hub, folder, owners[place % len(owners)], change)
            for place, change in enumerate(chosen)
        ]
        with Server(hub, folder) as server:
            sizes, peak = _watch(hub, server, pulls)
    totals = [(done, sum(each.values())) for done, each in sizes.items()]
    marks = dict(totals[round(fifth * (len(totals) - 1) / 5)] for fifth in range(6))
    course = ", ".join(f"{total / 1e9:.2f} after {done}" for done, total in marks.items())
    sample = f"{len(pulls)} changes, {_suggested(pulls)} titles, {len(owners)} adapters; {course}"
    cells = ("", "", f"{peak / 1e9:.2f} GB", "", "1.5 GB, and flat", sample)
    return Result([("The App's processes together, at their peak", *cells)], sizes)


def _watch(hub: StandIn, server: Server, pulls: list[Pull]) -> tuple[dict[int, dict], int]:
    """Each process's resident bytes after each burst, and the largest sum, sampled at 5 Hz."""
    sizes, peak = {}, 0

    def has_logged(message: str, times: int, done: int) -> bool:
        nonlocal peak
        time.sleep(0.15)  # looking costs CPU time too
        sizes[done] = _resident(server)
        peak, log = max(peak, sum(sizes[done].values())), server.log()
        if any(trouble in log for trouble in _TROUBLE):
            raise RuntimeError(log[-2000:])
        return log.count(message) >= times

    server.wait_for(lambda: has_logged("model loaded", 1, 0), 900)
    for start in range(0, len(pulls), BURST):
        done = min(start + BURST, len(pulls))
        for pull in pulls[start:done]:
            hub.send(hub.event(pull, "opened"))
        server.wait_for(lambda done=done: has_logged("job done", done, done), 900)
        print(f"{done}: {sum(sizes[done].values()) / 1e6:.0f} MB", file=sys.stderr)
    return sizes, peak


def _resident(server: Server) -> dict[str, int]:
    """The parsers count too, and shared pages count in each process."""
    found = {}
    for process in (psutil.Process(server.popen.pid), *server.family()):
        with suppress(psutil.NoSuchProcess):
            found[" ".join([str(process.pid), *process.cmdline()[1:]])] = process.memory_info().rss
    return found


def _promote_adapters(home: Path, owners: list[str]) -> None:
    """The shipped adapter, scaled a little for each owner so that no two can share memory."""
    store, copy = Adapters(home), shutil.copytree(SHIPPED_ADAPTER, home / "copy")
    weights = load_file(SHIPPED_ADAPTER / "adapter_model.safetensors")
    for place, owner in enumerate(owners, start=1):
        scaled = {name: tensor * (1 - place / 200) for name, tensor in weights.items()}
        save_file(scaled, copy / "adapter_model.safetensors")
        store.promote(owner, store.add(owner, copy).name, DEFAULT_MODEL)


def open_pull(hub: StandIn, folder: Path, owner: str, change: Change) -> Pull:
    # Owners share a repository's folder, and with it the stand-in's cache of git's answers.
    path = folder / change.repository.replace("/", "-")
    name = f"{owner}/{path.name}"
    borrow(change, path)
    project = hub.projects.get(name) or hub.add(name, SimpleNamespace(path=path))
    head = git(path, "commit-tree", "-p", "HEAD", "-m", "wip", f"{change.commit}^{{tree}}")
    git(path, "update-ref", "refs/heads/wip", head.strip())
    author = git(path, "config", "user.name").strip().removesuffix("[bot]")  # we skip a bot's
    return project.propose("wip", "wip", author=author)


def _suggested(pulls: list[Pull]) -> int:
    return sum(any("Suggested title" in review.body for review in pull.ours) for pull in pulls)
