"""The context of a branch, from what each of its commits writes."""

from patchexplainer.model.context.account.account import read_account
from patchexplainer.model.context.account.survival import commit_files
from patchexplainer.model.records import Commit, Words
from tests.cache_changes import CACHE
from tests.changes import changed, context_of

PATH = "store/cache.py"


def function(name, lines=4):
    return f"\n\ndef {name}(cache):\n" + "".join(f"    {name}_{n}(cache)\n" for n in range(lines))


def code(*parts, path=PATH):
    return {path: CACHE + "".join(parts)}


TESTS = {"tests/test_cache.py": function("test_evict_expired", 30)}


def branch(*commits, base=None):
    """Each commit is a message and files by path. `base` is what has been merged since."""
    start = code() | code(path="store/pool.py")
    tree, made = start, []
    for message, files in commits:
        subject, _, body = message.partition("\n\n")
        own = commit_files(_between(tree, tree | files))
        added, removed = sum(f.added for f in own), sum(f.removed for f in own)
        made.append(Commit(subject, body, False, added, removed, own))
        tree = tree | files
    return context_of(*_between(start | (base or {}), tree), words=Words(tuple(made)))


def main_of(context):
    main = read_account(context).main
    return main and main.prefix + main.text


def _between(old, new):
    return [
        changed(path, old.get(path), text) for path, text in new.items() if old.get(path) != text
    ]
