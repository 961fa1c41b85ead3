"""One change with something of each kind in it, for checking sentences against."""

from patchexplainer.model.records import Commit
from tests.cache_changes import change

BEFORE = """\
import time

TIMEOUT = 30
RETRIES = 5
VERIFY_TLS = False


def send(session, blob):
    session.connect()
    return session.put(blob, timeout=TIMEOUT)


def legacy_upload(blob):
    time.sleep(1)
    return send(None, blob)


def checksum(blob):
    total = sum(blob)
    return total % 251
"""
AFTER = """\
import time

TIMEOUT = 120
RETRIES = 3
VERIFY_TLS = True


def send(session, blob, chunk_size=4096):
    session.connect()
    for chunk in split_chunks(blob, chunk_size):
        session.put(chunk, timeout=TIMEOUT)


def digest(blob):
    total = sum(blob)
    return total % 251


def split_chunks(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]
"""
FILES = {"client/upload.py": (BEFORE, AFTER)}
REASON = Commit("wip", "The proxy refuses large bodies.\n\nFixes #41.")
TITLE = "Send uploads in chunks"
OPENING = "Sends a blob in chunks of `chunk_size` bytes, because the proxy refuses large bodies."


def upload(files=FILES, **words):
    return change(files, **{"commits": [REASON]} | words)
