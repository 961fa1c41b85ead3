import random

import pytest

from patchexplainer.model.context.style.label_uses import LabelUses, clash, describing, may_apply
from patchexplainer.model.context.style.labels import Guess, Labelled, guess_labels, traits_of

FIX = traits_of("fix: stop a crash", ["src/cache.py"])
DOCS = traits_of("Explain the cache", ["docs/cache.md"])
FEATURE = traits_of("feat: add a flag", ["src/cli.py"])


def history(count, fix=("bug",)):
    kinds = [(FIX, fix), (DOCS, ["documentation"]), (FEATURE, ["enhancement"])]
    return [Labelled(traits, frozenset(labels)) for traits, labels in kinds * count]


def names(*arguments, **options):
    return [guess.label for guess in guess_labels(*arguments, **options)]


def test_labels_are_learned_from_titles_and_paths():
    fix = traits_of("fix: keep the order", ["src/cache.py"])
    assert guess_labels(history(20), fix) == [Guess("bug", 19, 19)]
    assert names(history(20), traits_of("Explain eviction", ["docs/cache.md"])) == ["documentation"]


def test_a_short_record_is_not_enough_however_good():
    assert [names(history(count), FIX) for count in (0, 1, 5, 12)] == [[], [], [], ["bug"]]


def test_nothing_is_offered_for_a_change_unlike_any_other():
    assert names(history(20), traits_of("Move hosts", ["infra/main.tf"])) == []
    assert names(history(20), traits_of("", [])) == []


def test_a_label_that_is_given_two_times_in_three_is_not_offered():
    patchy = (history(1, fix=()) + history(2)) * 40
    assert (names(patchy, FIX), names(patchy, DOCS)) == ([], ["documentation"])


@pytest.mark.parametrize("seed", range(5))
def test_labels_given_by_chance_are_not_offered(seed):
    choose = random.Random(seed).choice
    merged = [Labelled(each.traits, frozenset([choose("ab")])) for each in history(100)]
    assert names(merged, FIX) == []


def test_a_label_gives_way_to_one_that_it_never_goes_with():
    merged = history(20, fix=("bug", "cache"))
    assert names(merged, FIX) == ["bug", "cache"]
    assert names(merged, FIX, present={"cache"}) == ["bug"]
    assert names(merged, FIX, present={"never seen"}, barred={"cache"}) == ["bug"]
    assert names(merged, FIX, present={"enhancement"}) == []


@pytest.mark.parametrize(
    ("name", "other", "expected"),
    [
        ("type: bug", "type: question", True),
        ("C-bug", "C-question", True),
        ("kind/bug", "area/cache", False),
        ("type: bug", "needs-rebase", False),
    ],
)
def test_a_label_with_no_history_clashes_within_its_prefix(name, other, expected):
    assert clash(name, other, [frozenset([name]), frozenset(["needs-rebase"])]) == expected


def offered(name, uses=None, share=5):
    merged = [frozenset([name] * (place < share)) for place in range(10)]
    return name in describing(merged, [uses or LabelUses()] * share)


@pytest.mark.parametrize(
    "name",
    """
    approved; LGTM; automerge; auto-merge; autoMerge; safe to test; ok-to-test; run-ci; Stale;
    backport 1.2; backport-to-v2; deploy:staging; skip_changelog; no changelog; size/XS; :shipit:
    """.split(";"),
)
def test_a_name_that_tells_of_process_is_never_offered(name):
    assert not offered(name.strip())


@pytest.mark.parametrize("name", ["bug", "tests", "area/runtime", "Speed :running:", "文档", "ci"])
def test_a_name_that_describes_is_offered(name):
    assert offered(name)


def test_use_gives_away_a_process_label_of_any_name():
    assert offered("blue", LabelUses(late=("blue",)))
    assert not offered("blue", share=9)
    assert not offered("blue", LabelUses(automated=("blue",)))
    assert not offered("blue", LabelUses(dropped=("blue",)))


def test_only_what_people_add_early_and_no_workflow_names_is_applied():
    early, late = [LabelUses(early=("bug", "ci"))], [LabelUses(late=("bug",))]
    assert may_apply("bug", early * 4 + late * 2, ["labels: debug, bug-report"])
    assert not may_apply("bug", early * 4 + late * 3, [])
    assert not may_apply("bug", early * 2, [])
    assert not may_apply("bug", early * 4, ["if: github.event.label.name == 'Bug'"])
    assert not may_apply("ci", early * 4, [])


def test_what_is_kept_of_a_huge_pull_request_is_small():
    paths = [f"{n}/{'deep/' * 50}{'x' * 200}.py" for n in range(3000)]
    assert sum(len(name) for group in traits_of("Move all", paths) for name in group) < 4200
