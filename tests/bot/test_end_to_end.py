"""The real `serve` process and the real model, from a signed delivery to a review."""

import re
import signal

from tests.bot.processes import Server, fetch, is_gone
from tests.bot.world import is_one_line, review
from tests.repos import run_cli

CACHE = "STORE = {}\n\n\ndef get(key):\n    return STORE[key]\n"
CLEAR = "\n\ndef clear_cache():\n    STORE.clear()\n"
COUNT = "\n\ndef count_entries():\n    return len(STORE)\n"


def test_a_pull_request_gets_one_review_that_follows_it(hub, repo, tmp_path):
    repo.commit("Add the cache module", {"cache.py": CACHE})
    first = "Add clear_cache to empty the store\n\nTests leaked entries into each other."
    pull = hub.add("acme/widgets", repo).open("wip", [(first, {"cache.py": CACHE + CLEAR})])

    with Server(hub, tmp_path / "app") as server:
        assert hub.send(hub.event(pull, "opened")) == 202
        server.wait_for(lambda: pull.reviews, 900)  # the model may have to be downloaded
        assert "Suggested title" in review(pull) and "clear_cache" in review(pull)
        assert "Tests leaked entries into each other." in review(pull)

        pull.push("Add count_entries", {"cache.py": CACHE + CLEAR + COUNT})
        assert hub.send(hub.event(pull, "synchronize")) == 202
        server.wait_for(lambda: pull.ours[0].edits)
        assert "count_entries" in review(pull) and pull.title == "wip"

        title = re.search(r"```\n(.*)\n```", review(pull))[1]
        hub.send(hub.comment_event(pull, pull.comment("/explain apply")))
        server.wait_for(lambda: is_one_line(pull))
        assert pull.title == title and "count_entries" in pull.body

        server.wait_for(lambda: "patchexplainer_done 3.0" in fetch(server.metrics_port, "/metrics"))
        assert fetch(server.port, "/metrics") is None
        family = server.family()
        server.popen.send_signal(signal.SIGTERM)
        assert server.popen.wait(120) == 0 and all(map(is_gone, family))

    assert server.records("worker stopped") and len(pull.reviews) == 1
    for hidden in (hub.secret, *hub.tokens, hub.pem.split("\n")[1], "STORE", "leaked"):
        assert hidden not in server.log()
    assert "1 of 1 (100%) suggestions" in run_cli("status", env=server.env).stdout
