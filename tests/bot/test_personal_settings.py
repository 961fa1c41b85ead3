import pytest

from patchexplainer.bot.settings.load import load_settings
from patchexplainer.model.errors import SettingsError
from tests.bot.cli.conftest import set_personal

MINE, THEIRS = "http://mine.example/v1", "http://theirs.example/v1"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(
        f"PATCHEXPLAINER_ENDPOINT={THEIRS}\nPATCHEXPLAINER_ENDPOINT_KEY=theirs\n"
    )


def server(**arguments):
    choice = load_settings(**arguments).choice
    return choice.endpoint, choice.endpoint_key, choice.model


def test_the_two_files_never_pool_a_servers_settings():
    assert server(personal=True) == (THEIRS, "theirs", None)
    set_personal(endpoint=MINE, model="m")
    assert server(personal=True) == (MINE, None, "m")
    set_personal(endpoint_key="mine")
    assert server(personal=True) == (None, "mine", None)


def test_the_key_stays_with_its_endpoint(monkeypatch):
    set_personal(endpoint=MINE, endpoint_key="mine", model="m")
    assert server(personal=True, endpoint=f"{MINE}/") == (f"{MINE}/", "mine", "m")
    monkeypatch.setenv("PATCHEXPLAINER_ENDPOINT", THEIRS)
    assert server(personal=True) == (THEIRS, None, None)


def test_neither_the_app_nor_a_named_file_reads_it(monkeypatch):
    set_personal(endpoint=MINE)
    assert server() == (THEIRS, "theirs", None)
    monkeypatch.setenv("PATCHEXPLAINER_ENV_FILE", "/dev/null")
    assert server(personal=True) == (None, None, None)


def test_a_misspelt_name_is_refused_with_its_file():
    set_personal(endpont=MINE)
    with pytest.raises(SettingsError, match="settings.env, PATCHEXPLAINER_ENDPONT is not"):
        server(personal=True)
