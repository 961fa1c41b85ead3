"""The repository and pull requests that the stored files speak of."""

CACHE = "STORE = {}\n\n\ndef get(key):\n    return STORE.get(key)\n"
CLEAR = "\n\ndef clear():\n    STORE.clear()\n"
REASON = "Tests leak entries into each other, because nothing empties the store."


def open_pulls(hub, repo):
    """Two pull requests: one to apply a suggestion to, and one whose delivery is to wait."""
    repo.commit("Start the project", {"cache.py": CACHE})
    project = hub.add("acme/widgets", repo, id=7)
    commit = (f"Add a way to clear the cache\n\n{REASON}", {"cache.py": CACHE + CLEAR})
    applied = project.open("wip", [commit], body="My note.")
    waiting = project.open("wip", [("wip", {"limits.py": "def most():\n    return 100\n"})])
    return applied, waiting
