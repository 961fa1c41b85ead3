import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.choice import DEFAULT_MODEL
from tests.quick import pytest_collection_modifyitems, pytest_ignore_collect  # noqa: F401
from tests.repos import Repo
from tests.standin.fixtures import hub  # noqa: F401
from tests.writers.chat.server import chat_server

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    """The tests' many eight-bit copies must not push the user's own out of their cache."""
    assets = tempfile.TemporaryDirectory()
    config.add_cleanup(assets.cleanup)
    os.environ["HF_ASSETS_CACHE"] = assets.name


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PATCHEXPLAINER_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def endpoint():
    with chat_server() as server:
        yield server


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A random two-layer Llama with the default model's tokenizer."""
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    folder = tmp_path_factory.mktemp("tiny-model")
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=49152,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=16,
        tie_word_embeddings=True,
        bos_token_id=0,
        eos_token_id=0,
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(model_folder(DEFAULT_MODEL) / name, folder / name)
    return folder
