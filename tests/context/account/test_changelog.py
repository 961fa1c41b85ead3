import pytest

from patchexplainer.model.context.account.changelog import changelog_entries
from tests.cache_changes import ADDS_EVICT, change

ENTRY = "Fixed `fetch` giving up on slow mirrors"


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("CHANGELOG.md", "# Log\n", f"# Log\n- #12: {ENTRY} (#13)\n"),
        ("CHANGES/12.bugfix.rst", None, f"{ENTRY.replace(' `', ' :func:`')} -- by :user:`a`.\n"),
        (".changes/unreleased/a.yaml", None, f"kind: Fixed\nbody: {ENTRY}\n"),
    ],
)
def test_an_entry_comes_without_its_markup_numbers_and_credit(path, before, after):
    assert changelog_entries(change(ADDS_EVICT | {path: (before, after)}).files) == [ENTRY]


def test_the_entries_of_a_release_are_about_other_changes():
    log = {"CHANGELOG.md": ("# Log\n", f"# Log\n## 1.2.0\n- {ENTRY}\n")}
    assert changelog_entries(change(ADDS_EVICT | log).files) == []


def test_a_charts_annotation_is_its_changelog():
    form = (
        "description: {0} chart\nannotations:\n  artifacthub.io/changes: |\n"
        "    - kind: fixed\n      description: {0} probes wait for the database\n"
    )
    context = change({"charts/a/Chart.yaml": (form.format("Old"), form.format("New"))})
    assert changelog_entries(context.files) == ["New probes wait for the database"]
