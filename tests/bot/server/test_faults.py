"""500 deliveries for 100 pull requests, through kills, duplicates, reordering, 5xx and limits."""

import random
import time
from collections import Counter
from contextlib import ExitStack, closing

from aiohttp import web

from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.statistics import report
from tests.bot.postgres import on_both
from tests.bot.processes import Process, Server
from tests.repos import Repo
from tests.writers.chat.server import tell_new_function

WORDS = ["walnut", "quartz", "falcon", "tundra"]
KILLS = 6


def words_in(text):
    return {word for word in WORDS if word in text}


class Storm:
    """Faults for the stand-in to inject, and a watch on what gets written."""

    def __init__(self, hub, word_of):
        self.hub, self.word_of, self.random = hub, word_of, random.Random(7)
        self.faults, self.stale, self.last_read = Counter(), [], {}
        hub.before, hub.after = self.before, self.after

    def before(self, call):
        roll, empty = self.random.random(), {"message": "API rate limit exceeded"}
        primary = {"x-ratelimit-limit": "5000", "x-ratelimit-remaining": "0"}
        primary["x-ratelimit-reset"] = str(int(time.time()) + 1)
        if roll < 0.005:
            return self.count("primary", web.json_response(empty, status=403, headers=primary))
        if roll < 0.01:
            wait = {"retry-after": "1"}
            return self.count("secondary", web.json_response(empty, status=429, headers=wait))
        if roll < 0.02:
            self.hub.tokens.clear()
            return self.count("expired", None)
        return self.count("5xx", web.Response(status=502)) if roll < 0.05 else None

    def after(self, call):
        variables = (call.body or {}).get("variables", {})
        if "number" in variables:
            pull = self.hub.reachable(call.installation)[0].pulls[variables["number"]]
            self.last_read[pull] = pull.head
        elif call.pull and call.method != "GET":
            # GitHub has no conditional write, so the head at the last reading is the best there is.
            if words_in(call.body["body"]) != {self.word_of[self.last_read[call.pull]]}:
                self.stale.append(call)
            if self.random.random() < 0.1:
                return self.count("5xx after the write", web.Response(status=504))
        return None

    def count(self, name, response):
        self.faults[name] += 1
        return response


def plan_steps(pulls, chance):
    """Each pull request's opening and three pushes in order, mixed among those of the others."""
    timed = []
    for pull in pulls:
        moment = chance.random()
        for step in range(len(WORDS)):
            timed.append((moment, pull, step))
            moment += chance.random() / 4
    return [(pull, step) for _, pull, step in sorted(timed, key=lambda item: item[0])]


def deliveries(hub, pulls, heads, chance):
    """Makes each change as its turn comes. Some deliveries are late, and 100 come twice."""
    steps, late = plan_steps(pulls, chance), []
    doubled = set(chance.sample(range(len(steps)), 100))
    for place, (pull, step) in enumerate(steps):
        pull.before, pull.head = pull.head, heads[step]
        delivery = hub.event(pull, "synchronize" if step else "opened")
        late += [delivery] * (2 if place in doubled else 1)
        while len(late) > 10:
            yield late.pop(chance.randrange(len(late)))
    yield from late


def kill_one(server, workers, number):
    """The whole of `serve`, a worker alone, and a model process alone, in turn."""
    if number % 3 == 0:
        server.kill()
        server.start()
    elif number % 3 == 1 and workers:
        workers[0].kill()
        if number < 3:  # the second time it stays dead, and its jobs must be taken over
            workers[0].start()
    else:
        server.child(" worker" if number % 3 == 1 else "model_process").kill()


@on_both
def test_none_lost_none_duplicated_none_stale(hub, storage, endpoint, tmp_path):
    hub.strict, chance, repo = False, random.Random(7), Repo(tmp_path / "repo")
    repo.commit("Start the project", {"README.md": "Hello\n"})
    heads = []
    for word in WORDS:
        repo.git("checkout", "-q", "-B", "topic", "main")
        files = {"helpers.py": f"def {word}():\n    return 1\n"}
        heads.append(repo.commit(f"Add the {word} helper\n\nCallers need {word} today.", files))
    projects = [hub.add(f"owner{number}/widgets", repo) for number in range(4)]
    pulls = [project.propose("wip", "topic") for project in projects for _ in range(25)]
    endpoint.reply = tell_new_function
    storm = Storm(hub, dict(zip(heads, WORDS, strict=True)))
    settings = storage | endpoint.settings | {"takeover_seconds": 8, "recovery_seconds": 1}

    with ExitStack() as stack:
        server = stack.enter_context(Server(hub, tmp_path / "one", **settings))
        others = [Process(hub, tmp_path / "two", "worker", **settings)] if storage else []
        workers = [stack.enter_context(worker) for worker in others]
        database = stack.enter_context(
            closing(Database(hub.settings(home=server.folder / "home", **storage)))
        )
        kills = [60 + 70 * number + chance.randrange(20) for number in range(KILLS)]
        for place, delivery in enumerate(deliveries(hub, pulls, heads, chance)):
            hub.send(delivery)
            time.sleep(0.02)
            if place in kills:
                # Wait for a write, so that the kill lands among running jobs.
                written = len(hub.calls)
                server.wait_for(lambda at=written: any(call.pull for call in hub.calls[at:]))
                kill_one(server, workers, kills.index(place))
        server.wait_for(lambda: report(database).done == 400, 600)

    assert len(hub.attempts) == 500 and {0, 202} <= {each.status for each in hub.attempts}
    assert len(storm.faults) == 5 and not storm.stale
    assert [len(pull.reviews) for pull in pulls] == [1] * 100
    assert all(words_in(pull.reviews[0].body) == {WORDS[-1]} for pull in pulls)
