"""What the image's and Compose's files promise, checked without a container engine."""

import re
import urllib.request
from pathlib import Path

import yaml

from tests.app.processes import Server

ROOT = Path(__file__).parents[2]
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
