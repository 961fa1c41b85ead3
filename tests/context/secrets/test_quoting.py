"""Our own text names a key or a hash, and never repeats it. Every secret here is made up."""

import hashlib

import pytest

from patchexplainer.model.context.secrets.quoting import repeats_possible_key
from tests.changes import changed, context_of

DIGEST = hashlib.sha256(b"new").hexdigest()


def holding(value, path="app.py"):
    return context_of(changed(path, 'SETTING = "old"\n', f'SETTING = "{value}"\n'))


@pytest.mark.parametrize(
    "value",
    [
        "Zq8vT3mK9xLw2RbN7cYd",
        "Zq8vT3mK9x",
        "qzvxkwpjmtrbhd",
        "Tr0ub4dor&3",
        "Winter2031!",
        "q(7Z{x;K2~w]9Vf,",
        "7c1d52e0-93ab-4f6e-b1d4-0a5e6c7f8291",
        "K7QF-9XW2-MB4T-Z8RD",
        "4929183746501928",
        DIGEST,
        DIGEST[:32],
    ],
)
@pytest.mark.parametrize("path", ["app.py", "app.toml"])
def test_a_text_that_repeats_a_possible_key_is_noticed(value, path):
    context = holding(value, path)
    assert repeats_possible_key(f"Sets `SETTING` to `{value}`.", context)
    assert not repeats_possible_key("Changes the value of `SETTING`.", context)


def test_the_start_of_a_key_counts_as_the_key():
    context = holding("9f2c7a1e5b3d8046c1f7e2a9b4d60385")
    assert repeats_possible_key("Uses the key 9f2c7a1e5b3d8046c1…", context)


@pytest.mark.parametrize(
    "value",
    [
        "utf-8",
        "2.14.0-rc1",
        "iso-8859-15",
        "2031-04-05T10:20:30Z",
        "AuthenticationV2Handler",
        "x86_64-unknown-linux-gnu",
        "ubuntu-24.04",
        "src/http2/frame_parser.py",
        "--max-old-space-size=4096",
        "Could not reach the server after 3 tries",
        "application/vnd.api+json",
        "https://example.com/v2/items",
        "TLS_AES_128_GCM_SHA256",
        "%Y-%m-%d",
        "base64url",
        "^[A-Za-z0-9_]{3,16}$",
        "%Y%m%dT%H%M%SZ",
        "yyyy-MM-dd'T'HH:mm",
        "EPSG:4326",
        "x86_64-w64-mingw32",
        "k8s.io/api/core/v1",
        "i18n_l10n_v2",
        "python3.12-dev",
        "user1@example.com",
    ],
)
@pytest.mark.parametrize("path", ["app.py", "app.toml"])
def test_ordinary_values_may_be_repeated(value, path):
    assert not repeats_possible_key(f"Sets `SETTING` to `{value}`.", holding(value, path))
