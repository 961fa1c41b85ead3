"""The whole path with a real, and very small, chat model."""

import os

import pytest

from benchmarks.llama_cpp_server import LLAMA_SERVER, export_gguf, llama_server
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import ModelError
from patchexplainer.model.suggest import Suggester
from tests.cache_changes import change

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not LLAMA_SERVER and not os.environ.get("CI"):
        pytest.skip("llama-server is not installed")
    model = export_gguf(model_folder(MODEL), tmp_path_factory.mktemp("gguf") / "model.gguf")
    # One thread: several spin while they wait for each other, and crawl on a busy machine.
    with llama_server(model, "-c", 2048, "-t", 1, "--api-key", "key") as url:
        yield url


def served(address, **fields):
    usual = {"endpoint_key": "key", "fallback": False, "endpoint_timeout": 900}
    return Suggester(ModelChoice(endpoint=address, **usual | fields))


@pytest.mark.parametrize("path", ["", "/v1/"])
def test_a_llama_cpp_server_drafts_a_title(server, path):
    [draft] = served(server + path).draft_many([change()])
    assert draft and "\n" not in draft


def test_a_small_model_fails_the_reading_test(server):
    made = served(server).suggest(change())
    assert made.description.source == "parser"
    assert any("failed the reading test" in note for note in made.based_on)


def test_without_the_test_its_reply_is_checked(server):
    made = served(server, writer="model").suggest(change())
    assert made.description.source == "model" or made.dropped


def test_a_refused_key_is_a_failure(server):
    with pytest.raises(ModelError, match="401"):
        served(server, endpoint_key=None).suggest(change())


def test_a_model_in_this_process_takes_the_same_path(monkeypatch):
    # Room for the reading test's answers. This model rambles on to any limit, for minutes on a CPU.
    monkeypatch.setattr("patchexplainer.model.backends.local_chat._REPLY_TOKENS", 128)
    made = Suggester(ModelChoice(MODEL, fallback=False)).suggest(change(commits=["Evict old keys"]))
    assert (made.title, made.description.source) == ("Evict old keys", "parser")
    assert any(f"{MODEL} failed the reading test" in note for note in made.based_on)
