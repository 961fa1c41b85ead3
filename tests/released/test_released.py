"""What users stored with an earlier release opens whole. See README.md."""

import gzip
import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from patchexplainer.bot.github.client import open_session
from patchexplainer.bot.pulls.options import read_options
from patchexplainer.bot.store.pulls import Pulls, applied_titles
from patchexplainer.bot.store.state import STATE
from patchexplainer.bot.store.statistics import report
from patchexplainer.bot.worker.adapter_choice import adapter_for
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.data.dataset import read_examples
from patchexplainer.model.evaluation.predictions import Predictions
from patchexplainer.model.evaluation.report import Report
from patchexplainer.model.suggest import Suggester
from tests.bot.processes import Process
from tests.bot.world import World, ref_of, review
from tests.released.scene import REASON, open_pulls
from tests.standin.state import Review
from tests.writers.chat.server import chat_server


@pytest.fixture(params=["e6583d0"])
def stored(request, tmp_path):
    return Path(shutil.copytree(Path(__file__).parent / request.param, tmp_path / "stored"))


@pytest.fixture
def pulls(hub, repo, stored):
    applied, waiting = open_pulls(hub, repo)
    shown = json.loads((stored / "github.json").read_text())
    applied.title, applied.body = shown["title"], shown["body"]
    applied.reviews.append(Review(**shown["review"]))
    return applied, waiting


@pytest.fixture
async def world(hub, stored, pulls):
    async with open_session() as session:
        made = World(hub, session, home=stored / "home")
        # This machine's clock may be behind that of the one which wrote the database.
        made.database.change("UPDATE deliveries SET due = 0")
        yield made
        made.close()


def is_kept(old, new):
    """Whether `new` holds every value of `old`. It may have gained fields."""
    if isinstance(old, dict):
        return all(key in new and is_kept(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_kept, old, new))
    return old == new


async def test_the_database_opens_whole_however_old_it_is(world, pulls, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("time.time", lambda: 4_000_000_000)
        world.inbox.prune()
        Pulls(world.database).prune()
    figures = report(world.database)
    assert (figures.waiting, figures.failed, figures.suggested, figures.applied) == (1, 0, 1, 1)
    assert applied_titles(world.settings, 7) == {1: "Add a way to clear the cache"}
    ((text,),) = world.database.rows("SELECT state FROM pulls")
    state = Pulls(world.database).load(1, ref_of(pulls[0]))
    assert is_kept(json.loads(text), STATE.dump_python(state, mode="json"))


async def test_a_worker_takes_over_the_job_and_finishes_the_delivery(world, hub, stored, pulls):
    with (
        chat_server() as endpoint,
        Process(hub, stored, "worker", takeover_seconds=5, **endpoint.settings) as worker,
    ):
        worker.wait_for(lambda: not report(world.database).waiting)
    assert worker.records("taking over") and not report(world.database).failed
    assert "Suggested title" in review(pulls[1])


async def test_the_applied_suggestion_is_undone(world, pulls):
    pull = pulls[0]
    assert await world.say(pull, "/explain undo") == ["+1"]
    assert (pull.title, pull.body) == ("wip", "My note.")
    assert "Add a way to clear the cache" in review(pull)


async def test_the_applied_suggestion_is_replaced_and_then_undone(world, pulls):
    pull = pulls[0]
    pull.body += "\n\nP.S."
    await world.push(pull, "Bound the cache")
    assert world.model.runs[-1][0].words.body.split() == ["My", "note.", "P.S."]
    assert await world.say(pull, "/explain apply") == ["+1"]
    assert "All about: Bound the cache." in pull.body and REASON not in pull.body
    assert await world.say(pull, "/explain undo") == ["+1"]
    assert (pull.title, pull.body.split()) == ("wip", ["My", "note.", "P.S."])


async def test_the_applied_suggestion_is_the_authors_once_they_edit_it(world, pulls):
    pull = pulls[0]
    pull.body = theirs = pull.body.replace(REASON, f"{REASON} Deploy it on Monday.")
    await world.push(pull, "Bound the cache")
    assert await world.say(pull, "/explain apply") == ["+1"]
    assert pull.body.startswith(theirs) and "All about: Bound the cache." in pull.body
    await world.say(pull, "/explain undo")
    assert (pull.title, pull.body) == ("wip", theirs)


def test_the_data_set_opens_whole(stored):
    (shard,) = (stored / "data").glob("*.jsonl.gz")
    written = [json.loads(line) for line in gzip.decompress(shard.read_bytes()).splitlines()]
    examples = list(read_examples(stored / "data"))
    assert len(examples) == 6 and is_kept(written, [asdict(each) for each in examples])
    (held_out,) = read_examples(stored / "data", "test")
    assert held_out.title == "Add the size of the logger"


def test_the_promoted_adapter_serves_and_rolls_back(hub, stored):
    adapters = Adapters(stored / "home")
    (only,) = adapters.stored("acme")
    assert only.serves == ("public", "private")
    assert is_kept(json.loads((only.folder / "manifest.json").read_text()), asdict(only.manifest))
    assert adapter_for(hub.settings(home=stored / "home"), "Acme", private=False) == only.folder
    (example,) = read_examples(stored / "data", "test")
    suggestion = Suggester().suggest(example.context, adapter=only.folder)
    assert "logger" in suggestion.title.lower()
    adapters.roll_back("acme")
    assert adapters.serving("acme", private=False) is None


def test_the_evaluation_opens_whole(stored):
    path = stored / "evaluation/predictions.jsonl"
    written = [json.loads(line) for line in path.read_text().splitlines()]
    saved = Predictions(path, written[0]["setup"])
    rows = [saved.get((row["repository"], row["commit"], row["kind"])) for row in written]
    assert len(rows) == 6 and is_kept(written, [asdict(row) for row in rows])
    figures = json.loads((stored / "evaluation/report.json").read_text())
    assert is_kept(figures, asdict(TypeAdapter(Report).validate_python(figures)))


def test_the_options_mean_what_they_meant(stored):
    options = read_options((stored / "patchexplainer.yml").read_text())
    assert (options.when, options.convention) == ("always", "conventional")
    assert (options.title, options.description, options.drafts) == (True, False, True)
    assert options.ignore.model_dump() == {
        "authors": ["release-manager"],
        "labels": ["do not describe"],
        "branches": ["release/*"],
        "base_branches": ["stable"],
        "paths": ["docs/", "*.md"],
    }
