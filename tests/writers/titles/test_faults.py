import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.writers.titles.faults import fault
from tests.cache_changes import ADDS_EVICT, CACHE, REMOVES_EVICT, change

RENAME = {"store/cache.py": (CACHE, CACHE.replace("lookup", "find_entry"))}
SWAP = {"store/cache.py": (CACHE, CACHE.replace("cache.get(", "cache.peek("))}
WRAP = {"store/cache.py": (CACHE, CACHE.replace("cache.get(key)", "copy.copy(shelf.peek(key))"))}
BUMP = {"requirements.txt": ("httpx==0.26.1\n", "httpx==0.27.0\n")}
TYPO = {"README.md": ("We recieve mail.\n", "We receive mail.\n")}


@pytest.mark.parametrize(
    ("files", "text"),
    [
        (ADDS_EVICT, "Add `evict_expired` to the cache"),
        (ADDS_EVICT, "Prune expired entries"),
        (REMOVES_EVICT, "Remove evict_expired"),
        (RENAME, "Rename lookup to find_entry"),
        (SWAP, "Use peek instead of get"),
        (SWAP, "Replace `cache.get` with `cache.peek`"),
        (WRAP, "use shelf.peek instead of cache.get"),
        (BUMP, "Bump httpx from 0.26.1 to 0.27.0"),
        (BUMP, "Update httpx to 0.27"),
        (TYPO, "Fix a typo in the README"),
    ],
)
def test_a_true_title_passes(files, text):
    assert fault(text, Evidence(change(files))) == ""


@pytest.mark.parametrize(
    ("files", "text", "reason"),
    [
        (SWAP, "use cache.get instead of cache.peek", "goes from cache.peek"),
        (WRAP, "use copy.copy instead of shelf.peek", "only the new lines have"),
        (ADDS_EVICT, "Add `evict_stale`", "names evict_stale"),
        (ADDS_EVICT, "Add evictExpired to the cache", "names evictExpired"),
        (ADDS_EVICT, "Remove evict_expired", "it removes"),
        (ADDS_EVICT, "Drop cache pruning", "it removes"),
        (REMOVES_EVICT, "Add evict_expired", "it adds"),
        (REMOVES_EVICT, "Implement cache pruning", "it adds"),
        (RENAME, "Rename find_entry to lookup", "goes from"),
        (SWAP, "Use get instead of peek", "goes from"),
        (SWAP, "Replace peek with get", "goes from"),
        ({"requirements.txt": ("httpx==0.26.1\nrich\n", "rich\n")}, "Bump `httpx`", "is removed"),
        (ADDS_EVICT, "Add evict expired evict_expired", "repeats itself"),
        (BUMP, "Remove httpx dependency", "is changed"),
        (ADDS_EVICT | TYPO, "Add `evict_expired` to README.md", "in a file where"),
        (BUMP, "Bump httpx to 0.28.0", "gives 0.28.0"),
        (BUMP, "Bump httpx from 0.27.0 to 0.26.1", "goes from"),
        (ADDS_EVICT, "Fix a memory leak in the cache", "leak"),
        (ADDS_EVICT, "Prune the cache to avoid exhausting memory", "reason"),
        (ADDS_EVICT, "Fix typo in the cache", "spelling"),
        (ADDS_EVICT, "Prune the cache for ABC-12", "refers to ABC-12"),
        (ADDS_EVICT, "Prune the cache (#12)", "refers to #12"),
        (ADDS_EVICT, "Prune the cache for @stranger", "mention"),
        (ADDS_EVICT, "Prune the cache and prune the cache", "repeats"),
        (ADDS_EVICT, "Add `evict_expired` to", "cut off"),
        (ADDS_EVICT, "Add `evict_expired", "cut off"),
        (ADDS_EVICT, "+ cache.prune(now)", "not prose"),
        (ADDS_EVICT, "", "says nothing"),
    ],
)
def test_a_false_title_is_rejected_with_its_reason(files, text, reason):
    assert reason in fault(text, Evidence(change(files)))


def test_words_of_an_earlier_title_need_support_in_the_change():
    evidence = Evidence(change(merged=["Prune websocket sessions on shutdown"]))
    assert "earlier title" in fault("Prune websocket entries", evidence)
    assert fault("Prune expired entries", evidence) == ""


def test_the_author_may_give_a_reason_that_the_diff_cannot():
    evidence = Evidence(change(commits=["Fix a memory leak in the cache"]))
    assert fault("Fix a memory leak in the cache", evidence) == ""


@given(st.from_regex(r"[a-z]{3,8}_[q-z]{4,8}", fullmatch=True))
def test_no_invented_identifier_passes(name):
    assert fault(f"Update {name} in the cache", Evidence(change()))


def test_a_chart_s_own_version_is_told_only_where_nothing_else_changes():
    chart = {"shop/Chart.yaml": ("name: shop\nversion: 1.0.0\n", "name: shop\nversion: 1.0.1\n")}
    values = {"shop/values.yaml": ("a: 1\n", "a: 1\npodLabels: {}\n")}
    assert fault("Bump shop to 1.0.1", Evidence(change(chart))) == ""
    assert fault("Bump shop to 1.0.1", Evidence(change(chart | values))).endswith("the version")


def test_a_change_of_a_series_may_repeat_an_earlier_title():
    text = "Evict expired entries by pruning"
    assert fault(text, Evidence(change(merged=[text]))) == ""
