"""Titles and descriptions tell of a key or a hash by its name. Every secret here is made up."""

import hashlib

import pytest

from patchexplainer.model.records import Commit, Words
from patchexplainer.model.writers.builtin.description.compose import describe
from patchexplainer.model.writers.titles.composing import composed_titles
from tests.changes import changed, context_of

HASHES = [hashlib.sha256(seed).hexdigest() for seed in (b"old", b"new")]
PAIRS = [
    HASHES,
    [digest[:32] for digest in HASHES],
    ["Zq8vT3mK9xLw2RbN7cYd", "Hn4Wp7Xc2Vb9Lk5Jt8Fs"],
    ["Tr0ub4dor&3", "Winter2031!"],
    ["7c1d52e0-93ab-4f6e-b1d4-0a5e6c7f8291", "0b9e41d7-5c2a-4e83-a6f0-d13c8b7e2f54"],
]


def told(path, form, old, new):
    context = context_of(changed(path, f"{form}\n".format(old), f"{form}\n".format(new)))
    return composed_titles(context)[0].text, describe(context, "Tidy up").text


@pytest.mark.parametrize(("old", "new"), PAIRS)
@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("app.py", 'acme = "{}"'),
        ("app.yml", "acme: {}"),
        ("app.json", '"acme": "sha256:{}",'),
        ("app.env", "acme={}"),
    ],
)
def test_a_changed_value_is_told_by_its_name(path, form, old, new):
    title, text = told(path, form, old, new)
    assert title in (f"Change the value of `acme` in `{path}`", f"Update `{path}`")
    assert text == f"Changes the value of `acme` in `{path}`."


@pytest.mark.parametrize(("old", "new"), PAIRS)
@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("app.py", 'connect(host, "{}")'),
        ("notes.md", "Log in with {} at first."),
        ("SUMS", "{}  app.zip"),
    ],
)
def test_a_value_without_a_name_is_not_told(path, form, old, new):
    assert told(path, form, old, new) == (f"Update `{path}`", "")


def test_a_key_that_gives_way_to_a_lookup():
    _, text = told("app.py", "API_KEY_PROD = {}", '"Zq8vT3mK9xLw2RbN7cYd"', 'os.environ["API_KEY"]')
    assert text == 'Sets `API_KEY_PROD` to `os.environ["API_KEY"]` in `app.py`.'


def test_an_ordinary_value_is_still_quoted():
    assert told("app.py", 'CODEC = "{}"', "latin-1", "utf-8") == (
        "Change `CODEC` from latin-1 to utf-8 in `app.py`",
        'Changes `CODEC` from `"latin-1"` to `"utf-8"` in `app.py`.',
    )


def test_a_secret_that_only_moves_has_not_changed():
    before = 'PASSWORD = "sunshinedragon"\na = 1\nb = 2\n'
    after = 'a = 1\nb = 2\nPASSWORD = "sunshinedragon"\n'
    lines = context_of(changed("app.py", before, after)).files[0].hunks[0].lines
    assert lines == ('-PASSWORD = "[REDACTED]"', " a = 1", " b = 2", '+PASSWORD = "[REDACTED]"')


def test_a_secret_is_hidden_where_it_is_repeated_without_its_name():
    context = context_of(
        changed("app.yml", None, "password: sunshinedragon\n"),
        changed("app.py", None, 'check("sunshinedragon")\n'),
        words=Words((Commit("Switch to sunshinedragon"),)),
    )
    assert context.files[0].hunks[0].lines == ('+check("[REDACTED]")',)
    assert context.words.commits[0].subject == "Switch to [REDACTED]"


def test_a_large_file_is_not_told_by_its_pointer():
    form = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 1024"
    assert told("art/logo.psd", form, *HASHES) == (
        "Update `logo.psd`",
        "",
    )


@pytest.mark.parametrize("form", ["Log in with the password `{}`.", 'The password is "{}" here.'])
def test_a_password_in_a_sentence_is_not_quoted(form):
    assert told("notes.md", form, "Tiger4moon", "Otter7lake") == (
        "Update `notes.md`",
        "",
    )
