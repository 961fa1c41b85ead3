import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from patchexplainer.model.adapters.checks import check_adapter, same_model
from patchexplainer.model.adapters.manifest import Manifest, read_manifest, write_manifest
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from patchexplainer.model.errors import InputError, ModelError
from patchexplainer.model.prompt import PROMPT_VERSION
from tests.adapters.files import small_adapter
from tests.repos import run_cli


@pytest.fixture
def adapters(tmp_path, monkeypatch):
    monkeypatch.setenv("PATCHEXPLAINER_HOME", str(tmp_path / "home"))
    return Adapters(tmp_path / "home")


@pytest.fixture
def make(tmp_path_factory):
    """An adapter's folder."""

    def make(*, plain=False, **fields):
        folder = small_adapter(tmp_path_factory.mktemp("adapter"))
        usual = {"base_model": DEFAULT_MODEL, "prompt_version": PROMPT_VERSION, "private": False}
        if not plain:
            write_manifest(folder, Manifest(**usual | fields))
        return folder

    return make


def serve(adapters, source, organisation="acme", audience=None):
    folder = adapters.add(organisation, source)
    adapters.promote(organisation, folder.name, DEFAULT_MODEL, audience)
    return folder


def serving(adapters, organisation="acme"):
    return [adapters.serving(organisation, private=private) for private in (False, True)]


def test_an_adapter_serves_once_promoted_and_only_its_organisation(adapters, make):
    folder = adapters.add("Acme", make())
    assert serving(adapters) == [None, None]
    adapters.promote("ACME", folder.name, DEFAULT_MODEL)
    assert serving(adapters) == [folder, folder]
    assert serving(adapters, "other") == [None, None]
    with pytest.raises(ModelError, match="belongs to acme"):
        adapters.add("other", folder)


@pytest.mark.parametrize("fields", [{"private": True}, {"plain": True}])
def test_what_may_be_private_never_serves_a_public_repository(adapters, make, fields):
    private = serve(adapters, make(**fields))
    assert serving(adapters) == [None, private]
    with pytest.raises(ModelError, match="cannot serve public"):
        adapters.promote("acme", private.name, DEFAULT_MODEL, "public")
    public = serve(adapters, make())
    assert serving(adapters) == [public, private]


def test_an_edited_promotion_cannot_expose_a_private_adapter(adapters, make):
    folder = serve(adapters, make(private=True))
    edited = {"format": 1, "public": [folder.name], "private": []}
    (folder.parent / "promotions.json").write_text(json.dumps(edited))
    with pytest.raises(ModelError, match="cannot serve public"):
        adapters.serving("acme", private=False)


def test_rolling_back_undoes_promotions_in_turn(adapters, make):
    first, second = serve(adapters, make()), serve(adapters, make())
    adapters.promote("acme", second.name, DEFAULT_MODEL)
    private = serve(adapters, make(private=True))
    with pytest.raises(InputError, match="--audience"):
        adapters.roll_back("acme")
    adapters.roll_back("acme", "public")
    assert serving(adapters) == [first, private]
    adapters.roll_back("acme", "private")
    assert serving(adapters) == [first, first]
    adapters.roll_back("acme")
    assert serving(adapters) == [None, None]
    with pytest.raises(InputError, match="no promotion"):
        adapters.roll_back("acme")


def test_readers_always_find_a_whole_adapter_while_writers_race(adapters, make):
    serve(adapters, make())
    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(serve, adapters, make()) for _ in range(8)]
        while not all(writer.done() for writer in writers):
            check_adapter(adapters.serving("acme", private=False), DEFAULT_MODEL)
    assert len({writer.result() for writer in writers}) == 8
    for _ in range(9):
        adapters.roll_back("acme")
    assert serving(adapters) == [None, None]


def test_forgetting_removes_adapters_and_mined_data_of_one_organisation(adapters, make):
    folder, kept = serve(adapters, make()), serve(adapters, make(), "other")
    adapters.workspace("acme").mkdir()
    adapters.forget("ACME")
    adapters.forget("never-seen")
    assert not folder.parent.exists()
    assert serving(adapters) == [None, None]
    assert serving(adapters, "other") == [kept, kept]


@pytest.mark.parametrize("name", ["", ".", "..", "../x", "a/b", "/tmp", "a\n", ".lock", "\u212a"])
def test_a_name_cannot_leave_the_store(adapters, make, name):
    with pytest.raises(InputError):
        adapters.forget(name)
    serve(adapters, make())
    with pytest.raises(InputError):
        adapters.promote("acme", name, DEFAULT_MODEL)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"base_model": "other/model"}, "trained on other/model"),
        ({"prompt_version": "0"}, "prompt version 0"),
        ({"format": 99}, "upgrade"),
        ({"private": None}, "damaged: private"),
    ],
)
def test_a_mismatched_adapter_is_refused(make, fields, message):
    with pytest.raises(ModelError, match=message):
        check_adapter(make(**fields), DEFAULT_MODEL)


def test_a_plain_peft_folder_is_checked_by_its_base(make, tmp_path):
    check_adapter(make(plain=True), DEFAULT_MODEL.lower())
    check_adapter(SHIPPED_ADAPTER, DEFAULT_MODEL)
    with pytest.raises(ModelError, match="not other/model"):
        check_adapter(make(plain=True), "other/model")
    with pytest.raises(ModelError, match="not an adapter"):
        check_adapter(tmp_path, DEFAULT_MODEL)


@pytest.mark.parametrize(
    ("folder", "same"),
    [("Small-1B", True), ("models--maker--Small-1B/snapshots/abc", True), ("Small-7B", False)],
)
def test_a_folder_can_stand_for_a_named_model(tmp_path, folder, same):
    (tmp_path / folder).mkdir(parents=True)
    assert same_model("maker/Small-1B", str(tmp_path / folder)) is same


def test_the_first_manifest_format_stays_readable(tmp_path):
    text = '{"format": 1, "base_model": "a/b", "prompt_version": 1, "private": true, "later": 0}'
    (tmp_path / "manifest.json").write_text(text)
    assert read_manifest(tmp_path) == Manifest("a/b", 1, private=True, format=1)


def test_the_command_adds_promotes_lists_and_rolls_back(adapters, make):
    assert "No adapters" in run_cli("adapters").stdout
    source = make(private=True, scores={"bleu": 31.25, "bleu_before": 27})
    version = run_cli("adapters", "add", "Acme", source).stdout.strip()
    assert run_cli("adapters", "promote", "acme", version).stdout.splitlines() == [
        "public repositories: the shipped adapter",
        f"private repositories: {version}",
    ]
    row = run_cli("adapters", "list").stdout.splitlines()[1]
    assert " ".join(row.split()) == f"acme {version} private - 31.2 (was 27.0) - private"
    assert json.loads(run_cli("adapters", "list", "acme", "--json").stdout)["serves"] == ["private"]
    assert run_cli("adapters", "rollback", "acme").returncode == 0
    assert serving(adapters) == [None, None]
    refused = run_cli("adapters", "rollback", "mistyped")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert adapters.organisations() == ["acme"]


def test_choosing_an_adapter_loads_no_model_library():
    code = (
        "import sys, patchexplainer.bot.cli.adapters, patchexplainer.bot.cli.train;"
        "print({'torch', 'transformers', 'sklearn'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
