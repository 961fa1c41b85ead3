"""An adapter's own rankers, from its folder to the suggestion."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from patchexplainer.model.adapters.rankers import RANKERS, read_rankers, write_rankers
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.backends.shared import SharedModel
from patchexplainer.model.choice import DEFAULT_MODEL
from patchexplainer.model.context.ranker import Ranker
from patchexplainer.model.errors import ModelError
from patchexplainer.model.suggest import Suggester
from tests.adapters.files import small_adapter
from tests.training.examples import ranked_example

OWN = {
    "edits": Ranker(0, {"value": 3, "definition": -3}),
    "types": Ranker(-3, {"chore: word max": 6, "chore: word retri": 6}),
}


@pytest.fixture
def ranked(tmp_path):
    write_rankers(folder := small_adapter(tmp_path / "ranked"), OWN)
    return folder


def test_threads_get_the_title_and_description_of_their_own_adapter(ranked, tmp_path, monkeypatch):
    # Without the model's drafts, all the difference is the rankers'.
    monkeypatch.setattr(SharedModel, "titles", lambda *_: [])
    suggester, context = Suggester(), ranked_example(1).context
    adapters = [ranked, small_adapter(tmp_path / "plain")] * 8
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda each: suggester.suggest(context, adapter=each), adapters))
    own, plain = found[:2]
    assert found == [own, plain] * 8
    assert own.title.startswith("chore: ") and "max_retries" in own.title
    assert plain.title.startswith("feat: ") and "Pool" in plain.title
    assert own.description.text.startswith("Changes `max_retries`")
    assert plain.description.text.startswith("Adds the class `Pool`")


def test_rankers_are_promoted_and_rolled_back_with_their_adapter(ranked, tmp_path):
    adapters = Adapters(tmp_path / "home")
    adapters.promote("acme", adapters.add("acme", ranked).name, DEFAULT_MODEL)
    shutil.rmtree(ranked)
    assert read_rankers(adapters.serving("acme", private=True)) == OWN
    adapters.roll_back("acme")
    assert read_rankers(adapters.serving("acme", private=True)) == {}


def stored(**weights):
    return json.dumps({"format": 1, "rankers": {"edits": {"intercept": 0, "weights": weights}}})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (stored(size=1)[:30], "is damaged"),
        ("[]", "is damaged: it holds no JSON object"),
        ('{"format": 1}', "is damaged: rankers: Field required"),
        ('{"format": 2}', "has format 2"),
        (stored(), "is damaged: rankers.edits.weights:"),
        (stored(size="1"), "is damaged: rankers.edits.weights.size:"),
        (stored(size=float("nan")), "is damaged: rankers.edits.weights.size:"),
    ],
)
def test_a_damaged_file_is_named_wherever_it_is_met(ranked, tmp_path, text, message):
    adapters = Adapters(tmp_path / "home")
    kept = adapters.add("acme", ranked)
    for folder in (ranked, kept):
        (folder / RANKERS).write_text(text)
    for use in (
        lambda: adapters.add("acme", ranked),
        lambda: adapters.promote("acme", kept.name, DEFAULT_MODEL),
        lambda: Suggester().suggest(ranked_example(1).context, adapter=ranked),
    ):
        with pytest.raises(ModelError, match=f"{RANKERS} {message}"):
            use()
