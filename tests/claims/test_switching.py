import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.claims.check import objection
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.findings import find
from patchexplainer.model.records import Finding, Lines
from patchexplainer.model.writers.titles.drafts import drafts
from tests.cache_changes import change
from tests.claims.test_findings import told

VALUES = "shop/values.yaml"
BEFORE = "store:\n  compress: true\n  size: 4\n"
AFTER = (
    "store:\n  compress: false\n  size: 4\n  strictKeys: false\n  disableAudit: false\n"
    "  noCache: yes\ntracing:\n  # Where spans go.\n  enabled: false\n  tls:\n    enabled: true\n"
)
# A chart's tests set each switch both ways, which says nothing of its default.
TESTS = "a:\n  strictKeys: true\nb:\n  strictKeys: false\nc:\n  compress: true\n"
CHART = change({VALUES: (BEFORE, AFTER), "shop/tests/store_test.yaml": (None, TESTS)})


def alone(path, before, after):
    return change({path: (before, after)})


@pytest.mark.parametrize(
    ("sentence", "name", "value", "line"),
    [
        ("Enable strictKeys by default", "strictKeys", "false", 4),
        ("Enables strict keys by default.", "strictKeys", "false", 4),
        ("Turns `store.strictKeys` on by default.", "strictKeys", "false", 4),
        ("Make `strictKeys` enabled by default", "strictKeys", "false", 4),
        ("`strictKeys` is on by default.", "strictKeys", "false", 4),
        ("Adds `strictKeys`, which is enabled by default.", "strictKeys", "false", 4),
        ("Adds a `strictKeys` option (default: on).", "strictKeys", "false", 4),
        ("`compress` is now on.", "compress", "false", 2),
        ("Disable audit by default", "disableAudit", "false", 5),
        ("Enables `disableAudit` by default.", "disableAudit", "false", 5),
        ("The cache is now enabled by default.", "noCache", "yes", 6),
        ("Turn on tracing by default", "tracing.enabled", "false", 9),
        ("TLS is off by default.", "tls.enabled", "true", 11),
    ],
)
def test_a_state_is_held_against_the_edits_value(sentence, name, value, line):
    expected = f"does not fit {name}, which the change sets to {value}"
    assert objection(sentence, Evidence(CHART)) == expected
    reason, lines = f"The diff sets `{name}` to `{value}`.", (Lines(VALUES, line, line),)
    [found] = (each for each in find(told(sentence, context=CHART)) if each.kind == "unsupported")
    assert found == Finding("unsupported", sentence, reason, "wrong-value", lines=lines)


@pytest.mark.parametrize(
    "sentence",
    [
        "Add an option to enable `strictKeys`",
        "Allow users to turn on tracing",
        "Adds `strictKeys`, off by default.",
        "Adds `strictKeys`. When it is enabled, keys are strict.",
        "Enable tracing when `tracing.enabled` is set",
        "Enable `strictKeys` in the tests",
        "Audit is enabled by default.",
        "`disableAudit` is off by default.",
        "Disable the cache by default",
        "Enable `noCache` by default",
        "Tracing is disabled by default, and TLS is on by default.",
        "Disable `compress`, which is on by default.",
        "`compress` is on by default.",
        "`compress` is no longer enabled by default.",
        "`strictKeys` is not on by default.",
    ],
)
def test_true_or_unclear_text_passes(sentence):
    assert objection(sentence, Evidence(CHART)) == ""
    assert [f for f in find(told(sentence, context=CHART)) if f.kind == "unsupported"] == []


def test_only_the_draft_with_the_right_value_is_kept():
    written = [f"{verb} strictKeys by default" for verb in ("enable", "disable")]
    kept = drafts([Candidate(text) for text in (*written, "enable strictKeys")], Evidence(CHART))
    assert [draft.text for draft in kept if draft.origin == "model"] == written[1:]


def test_an_author_may_say_enable_of_a_new_option():
    found = find(told(title="Enable `strictKeys`", context=CHART))
    assert [finding.rule for finding in found] == ["untold-break"]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("variables.tf", "", 'variable "enable_backups" {\n  default = false\n}\n'),
        ("main.tf", *(f'variable "backups" {{\n  default = {v}\n}}\n' for v in ("true", "false"))),
        ("CMakeLists.txt", "project(a)\n", 'project(a)\noption(BACKUPS "Keep copies" OFF)\n'),
        ("db.py", "def connect(url):\n    pass\n", "def connect(url, backups=False):\n    pass\n"),
        ("db.ts", "const db = {\n  a: 1,\n}\n", "const db = {\n  a: 1,\n  skipBackups: true,\n}\n"),
    ],
)
def test_every_kind_of_setting_counts(path, before, after):
    evidence = Evidence(alone(path, before, after))
    assert objection("Enables backups by default.", evidence).startswith("does not fit")
    assert objection("Disables backups by default.", evidence) == ""


def test_a_new_test_of_the_other_state_is_no_objection():
    before = "def load(lazy=None):\n    return lazy is True\n"
    after = before.replace("is True", "is not False")
    test = "def test_eager():\n    load(\n        lazy=False,\n    )\n"
    context = change({"db.py": (before, after), "tests/test_db.py": (None, test)})
    assert objection("Enable `lazy` by default", Evidence(context)) == ""
    assert find(told(title="Enable `lazy` by default", context=context)) == []


def test_it_stands_for_the_only_new_option():
    evidence = Evidence(alone(VALUES, BEFORE, f"{BEFORE}  strictKeys: false\n"))
    assert objection("It is enabled by default.", evidence).startswith("does not fit strictKeys")
    assert objection("It is disabled by default.", evidence) == ""
    assert objection("It is enabled by default.", Evidence(CHART)) == ""


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.sampled_from(["audit", "enableAudit", "use_audit", "disableAudit", "no_audit", "skipAudit"]),
    st.sampled_from(["true", "false", "yes", "no", "'on'", "Off"]),
)
def test_just_one_of_the_two_states_passes(key, value):
    evidence = Evidence(alone(VALUES, BEFORE, f"{BEFORE}  {key}: {value}\n"))
    is_on = (value in ("true", "yes", "'on'")) != key.startswith(("disable", "no", "skip"))
    verbs = ("Enables", "Disables")
    passed = [verb for verb in verbs if not objection(f"{verb} audit by default.", evidence)]
    assert passed == ["Enables" if is_on else "Disables"]
