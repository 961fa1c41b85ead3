"""Adapters in the real App."""

import asyncio
import json

import pytest
import torch

from patchexplainer.bot.worker.adapter_choice import adapter_for
from patchexplainer.bot.worker.model_client import ModelProcess
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.choice import DEFAULT_MODEL, ModelChoice
from patchexplainer.model.context.build import build_context
from patchexplainer.model.context.diff.parse import read_diff
from patchexplainer.model.records import Snapshot
from patchexplainer.model.suggest import Suggester
from tests.adapters.files import DAMAGES, MODULE, edit_config, edit_tensors, small_adapter
from tests.bot.postgres import free_port
from tests.bot.processes import Server
from tests.bot.world import review
from tests.repos import run_cli

DIFF = """\
--- a/cache.py
+++ b/cache.py
@@ -1,3 +1,4 @@
 def get(key):
-    value = STORE[key]
+    with LOCK:
+        value = STORE.get(key)
     return value
"""


def promoted(home, source):
    folder = Adapters(home).add("acme", source)
    Adapters(home).promote("acme", folder.name, DEFAULT_MODEL)
    return folder


def test_an_adapter_that_breaks_later_gives_way_to_the_shipped_one(hub, project, tmp_path):
    project.private = True
    folder = promoted(tmp_path / "app/home", small_adapter(tmp_path / "source"))
    with Server(hub, tmp_path / "app") as server:
        for number, kind in enumerate(["a module", "cut"], 1):
            damage, words = DAMAGES[kind]
            damage(folder)
            commit = ("Keep a pair in the cache", {"cache.py": f"STORE = {{{number}: 2}}\n"})
            pull = project.open("wip", [commit])
            hub.send(hub.event(pull, "opened"))
            server.wait_for(lambda pull=pull: pull.reviews or server.records("job put off"))
            assert "Keep a pair in the cache" in review(pull)
            assert words in server.records("adapter set aside")[-1]["error"]


@pytest.mark.parametrize("kind", ["cut", "narrow"])
@pytest.mark.parametrize("with_endpoint", [False, True])
def test_the_app_does_not_start_with_a_damaged_adapter(
    hub, endpoint, tmp_path, kind, with_endpoint
):
    damage, words = DAMAGES[kind]
    damage(folder := small_adapter(tmp_path / "source"))
    env = hub.env(**endpoint.settings if with_endpoint else {})
    result = run_cli("worker", "--adapter", folder, cwd=tmp_path, env=env)
    assert result.returncode == 2 and words in result.stderr.splitlines()[-1]


def test_the_operators_adapter_stands_in_until_it_breaks_too(hub, endpoint, tmp_path, caplog):
    ours = small_adapter(tmp_path / "ours")
    settings = hub.settings(adapter=ours, **endpoint.settings)
    theirs, served = promoted(settings.home, ours), []
    for broken in (None, theirs, ours):
        if broken:
            DAMAGES["nan"][0](broken)
        served.append(adapter_for(settings, "acme", private=True))
    assert served == [theirs, ours, None] and caplog.messages == ["adapter set aside"] * 3


def small_dora(folder):
    names = (MODULE, MODULE.replace("layers.0", "layers.1"))
    edit_tensors({f"{name}.lora_magnitude_vector": torch.ones(960) for name in names})(folder)
    edit_config(use_dora=True, alpha_pattern={"q_proj": 8})(folder)
    return folder


async def test_a_variant_behind_a_dead_endpoint_writes_what_it_writes_alone(tmp_path, capfd):
    folder = small_dora(small_adapter(tmp_path / "dora"))
    snapshot = Snapshot(read_diff(DIFF))
    model = ModelProcess(ModelChoice("any", endpoint=f"http://127.0.0.1:{free_port()}/v1"))
    task = asyncio.create_task(model.run())
    try:
        shipped, served = [await model.suggest(snapshot, adapter=each) for each in (None, folder)]
    finally:
        task.cancel()
        await asyncio.wait([task])
    lines = [json.loads(line) for line in capfd.readouterr().err.splitlines() if line[:1] == "{"]
    assert lines and "adapter set aside" not in [line["message"] for line in lines]
    alone = Suggester(ModelChoice(adapter=folder)).suggest(build_context(snapshot))
    assert served.title == alone.title != shipped.title
