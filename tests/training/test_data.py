"""What the model is shown and asked for, in what order, and at what rate."""

from dataclasses import replace
from itertools import chain
from random import Random
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from patchexplainer.model.data.dataset import write_examples
from patchexplainer.model.records import Commit, History, Issue, Words
from patchexplainer.model.training.batches import passes, plan_steps
from patchexplainer.model.training.clusters import cluster_titles
from patchexplainer.model.training.corpus import make_sample
from patchexplainer.model.training.encoding import Encoded, Encoder, Sample
from patchexplainer.model.training.held_out import divide
from patchexplainer.model.training.recipe import PRESETS, Algorithm, Recipe
from patchexplainer.model.training.schedule import Progress
from patchexplainer.model.training.summaries import supported_summary
from patchexplainer.model.training.variety import degrade, vary
from tests.training.examples import example, examples

TOPICS = ("fix memory leak in", "docs: explain option", "Bump dependency version to")
TITLES = [f"{topic} item{number % 7}" for number in range(30) for topic in TOPICS]
ALGORITHMS = get_args(Algorithm)


@pytest.mark.parametrize(
    "options", [*({"algorithm": each} for each in ALGORITHMS[:3]), {"embedding": "neural"}]
)
def test_titles_on_one_topic_share_a_cluster(options):
    assert cluster_titles(TITLES, 3, **options) == [0, 1, 2] * 30


def test_dbscan_keeps_dense_groups_apart():
    assert cluster_titles(TOPICS * 6, 8, algorithm="dbscan") == [0, 1, 2] * 6


@given(st.lists(st.text("ab -é", max_size=5), max_size=8), st.sampled_from(ALGORITHMS))
def test_any_titles_get_labels_without_gaps(titles, algorithm):
    labels = cluster_titles(titles, 4, algorithm=algorithm)
    assert len(labels) == len(titles)
    assert set(labels) == set(range(len(set(labels)))) <= set(range(4))


def test_drafts_lose_prefix_tense_case_and_ending_but_gain_nothing():
    title = "fix(cache): add a limit for `MaxAge` in shared stores"
    drafts = {degrade(title, Random(seed)) for seed in range(300)}
    rest = "a limit for `MaxAge` in shared stores"
    assert {f"add {rest}", f"Added {rest}", f"adds {rest}".lower()} <= drafts
    assert any("stores" not in draft for draft in drafts)
    allowed = {*title.lower().split(), "added", "adds", "adding"}
    assert all(set(draft.lower().rstrip(".").split()) <= allowed for draft in drafts)


@given(st.text(max_size=30), st.integers(0, 50))
def test_any_title_degrades_to_one_line_or_stays_blank(title, seed):
    assert not title.strip() or "\n" not in degrade(title, Random(seed))


def test_each_section_is_usually_present_and_sometimes_missing_or_useless():
    words = Words((Commit("Raise it", "Too low."),), branch="limit", issue=Issue(1, "Low"))
    context = replace(example(1).context, words=words, history=History(("a",), ("b",)))
    varied = [vary(context, "parser: raise the limit", Random(seed)) for seed in range(400)]
    for part in ("commits", "branch", "issue"):
        assert 200 < sum(getattr(each.words, part) == getattr(words, part) for each in varied) < 380
    for part in ("author", "files"):
        assert 320 < sum(bool(getattr(each.history, part)) for each in varied) < 380
    assert {"", "wip", "Raise the limit"} <= {each.words.title for each in varied}
    assert all(each.files == context.files for each in varied)


def test_variety_is_seeded_and_differs_between_epochs(tiny_model):
    encoder = Encoder(AutoTokenizer.from_pretrained(tiny_model), seq2seq=False, max_tokens=2000)

    def prompts(epoch, **options):
        return [
            make_sample(each, Recipe(**options), encoder, epoch).prompt for each in examples(30)
        ]

    assert prompts(0) == prompts(0) != prompts(1)
    assert prompts(0) != prompts(0, seed=1)
    assert not any("aise the limit" in prompt for prompt in prompts(0, variety=False))


@pytest.mark.parametrize(
    ("body", "summary"),
    [
        ("The max_age limit is raised\nto 60.", "The max_age limit is raised to 60."),
        ("Customers complained about it. The limit is now 60.", "The limit is now 60."),
        ("## Summary\n\n- The limit is now 60.\n- [x] The limit is 60.", "The limit is now 60."),
        ("The limit is now 61.", ""),
        ("The limit is now #60.", ""),
        ("The max_agent limit is 60.", ""),
        ("The limit is not 60.", ""),
        ("This raises the limit.", ""),
        ("The limit explains the retries.", ""),
        ("```\nThe limit is now 60.\n```", ""),
    ],
)
def test_only_sentences_that_the_prompt_supports_are_learned(body, summary):
    prompt = "- explain retries\n- raise limit\n+max_age = 60\nTitle:"
    history = History(author=("explain retries",))
    assert supported_summary(body, "Raise the limit", prompt, history) == summary


def test_the_answer_is_split_from_the_prompt_and_special_tokens_stay_text(tiny_model):
    tokenizer = AutoTokenizer.from_pretrained(tiny_model)
    sample = Sample("+end = '<|endoftext|>'\nTitle:", "Fix naïve 缓存", "It was low.")
    [whole] = Encoder(tokenizer, seq2seq=False, max_tokens=100).encode([sample])
    assert tokenizer.decode(whole.prompt) == sample.prompt
    assert tokenizer.eos_token_id not in whole.prompt
    assert tokenizer.decode(whole.title) == " Fix naïve 缓存\n"
    assert tokenizer.decode(whole.summary[:-1]).strip() == "It was low."
    assert whole.summary[-1] == tokenizer.eos_token_id
    [cut] = Encoder(tokenizer, seq2seq=False, max_tokens=len(whole) - 4).encode([sample])
    assert (cut.title, list(cut.prompt)) == (whole.title, list(whole.prompt[5:]))


def test_the_cluster_goes_between_the_title_and_the_summary():
    encoded = Encoded(np.array([1]), title=(2, 3), summary=(4,), cluster=9)
    assert encoded.target(0.5) == [(2, 1), (3, 1), (9, 0), (4, 0.5)]


@given(st.lists(st.integers(1, 60), max_size=40), st.integers(1, 9), st.booleans())
def test_each_example_is_seen_once_by_one_process(lengths, size, by_length):
    epoch = [Encoded(np.zeros(length), (number,)) for number, length in enumerate(lengths)]
    plan = plan_steps([epoch], size, 0, by_length=by_length)
    batches = [each for step in plan for rank in range(3) for each in passes(step, 50, rank, 3)]
    assert sorted(each.title[0] for each in chain(*batches)) == list(range(len(lengths)))
    assert all(len(each) == 1 or len(each) * max(map(len, each)) <= 50 for each in batches)


@pytest.mark.parametrize(("budget", "steps"), [(None, 1000), (605, 300), (5000, 1000), (1, 1)])
def test_the_rate_runs_down_as_the_data_or_the_time_runs_out(budget, steps):
    progress, factors = Progress(1000, budget, seconds=5), []
    while progress.steps_left:
        factors.append(progress.rate_factor)
        progress = replace(progress, step=progress.step + 1, pace=2, seconds=progress.seconds + 2)
    assert len(factors) == steps
    assert 0 < factors[-1] <= 1.01 / steps
    assert steps == 1 or max(factors) > 0.9


def test_continuing_is_gentler_than_starting_from_the_base():
    assert Recipe().peak_rate(on_cpu=False) < PRESETS["full"].peak_rate(on_cpu=False) == 6e-4


def test_held_out_changes_are_the_newest_and_public_training_sees_nothing_private(tmp_path):
    public, private = examples(60), examples(100, "acme/vault", private=True)
    write_examples(tmp_path, public + private, test_share=0)
    division = divide(tmp_path, "public", 200)
    assert (list(division.held_out), list(division.training())) == (public[:12], public[12:])
    division = divide(tmp_path, "private", 15)
    assert list(division.held_out) == private[:15]
    assert list(division.training()) == public + private[15:]
