"""What the image's and Compose's files promise, checked without a container engine."""

import re
import urllib.request

import yaml

from tests.bot.processes import Server
from tests.repos import ROOT

DOCKERFILE = (ROOT / "Dockerfile").read_text()


def test_metrics_can_be_reached_from_outside_the_container(hub, tmp_path):
    assert re.search(r"^ENV PATCHEXPLAINER_METRICS_HOST=0\.0\.0\.0$", DOCKERFILE, re.MULTILINE)
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert "127.0.0.1:9464:9464" in services["receiver"]["ports"]
    with Server(hub, tmp_path, "--no-worker", metrics_host="127.0.0.2") as server:
        server.wait_for(lambda: server.records("listening"))
        with urllib.request.urlopen(f"http://127.0.0.2:{server.metrics_port}/metrics") as response:
            assert b"patchexplainer_waiting 0" in response.read()


def test_the_image_that_runs_has_a_c_compiler():
    assert {"gcc", "libc6-dev"} <= set(DOCKERFILE.rpartition("\nFROM ")[2].split())


def test_the_gpu_profile_serves_the_model_that_the_workers_ask_for():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert [name for name in services if "profiles" in services[name]] == ["ollama", "download"]
    worker = services["worker"]["environment"]
    assert "http://ollama:11434/v1" in worker["PATCHEXPLAINER_ENDPOINT"]
    models = (worker["PATCHEXPLAINER_MODEL"], services["download"]["environment"]["MODEL"])
    assert [re.findall(r"\w[\w-]+:\d+b", text) for text in models] == [["gpt-oss:20b"]] * 2
