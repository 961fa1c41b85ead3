import pytest

from patchexplainer.model.context.account.subjects import is_informative
from tests.cache_changes import CACHE, change


@pytest.mark.parametrize(
    "subject",
    [
        *("wip", "corrections", "修正", "arreglos", "правки", "수정", "poprawki", "Korrekturen"),
        *("バグ修正", "修复问题", "arreglos varios", "мелкие правки", "petites corrections"),
        *("fix: arreglos", "chore: правки", "cache.py"),
        *("try pruning the cache", "maybe fix the leak", "Attempt to fix eviction"),
        *("prune the cache earlier?", "funciona así la caché?", "尝试修复缓存的过期问题"),
    ],
)
def test_an_empty_or_tentative_subject_says_nothing(subject):
    assert not is_informative(subject, change())


@pytest.mark.parametrize(
    "subject",
    [
        *("Fix deadlock", "fix: deadlock", "corrige evict_expired", "Добавить prune"),
        *("Libère les entrées expirées", "期限切れのエントリを削除する", "清除过期的缓存条目"),
        *("Try the pool when the cache misses", "Add `expired?`", "Add is_expired?"),
    ],
)
def test_a_subject_that_names_something_counts(subject):
    assert is_informative(subject, change())


def test_empty_words_that_spell_a_new_name_count():
    files = {"disk.py": (CACHE, f"{CACHE}\n\ndef cleanup_temp_files():\n    return 1\n")}
    assert is_informative("Add temp file cleanup", change(files))
    assert not is_informative("Add temp file cleanup", change())
