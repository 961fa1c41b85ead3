"""Stated rules for titles, read from real git: what they find, and what is suggested under them."""

import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.check import check
from patchexplainer.model.context.build import build_context
from patchexplainer.model.context.style.stated.files import title_rules
from patchexplainer.model.context.style.stated.rules import broken_rules, with_options
from patchexplainer.model.git.request import ChangeRequest, read_snapshots
from patchexplainer.model.records import BaseFile, Finding, Preferences, TitleRule
from patchexplainer.model.text.patterns import pattern_fault
from patchexplainer.model.writers.titles.ladder import Ladder

PRESET = "@commitlint/config-conventional"
CONVENTIONAL = {".commitlintrc.json": json.dumps({"extends": [PRESET]})}
OWN = {"extends": PRESET, "rules": {"scope-enum": [2, "always", ["cache", "web"]]}}
WORKFLOW = """\
on: pull_request_target
jobs:
  title:
    steps:
      - uses: amannn/action-semantic-pull-request@v5
        with:
          types: |
            feat
            fix
          scopes: |
            cache
            ABC-\\d+
          requireScope: true
          subjectPattern: ^(?![A-Z]).+$
"""
SCRIPT = f"""\
import {{ RuleConfigSeverity }} from '@commitlint/types';
const settings: UserConfig = {{
  extends: ['{PRESET}'], // the usual ones
  rules: {{
    'scope-enum': [RuleConfigSeverity.Error, 'always', ['cache', 'web']],
    'type-enum': [2, 'always', readTypes()],
  }},
}};
export default settings;
"""
EVICT = "STORE = {}\n\n\ndef evict_expired(now):\n    STORE.clear()\n"


@pytest.fixture
def context_of(repo):
    def make(title, files=None, history=(), branch="topic", subject="wip"):
        repo.commit("Start", {"cache/store.py": "STORE = {}\n", **(files or {})})
        for number, earlier in enumerate(history):
            repo.commit(earlier, {"cache/other.py": f"N = {number}\n"})
        repo.git("switch", "-qc", branch)
        repo.commit(subject, {"cache/store.py": EVICT})
        [snapshot] = read_snapshots(ChangeRequest(repo=repo.path, title=title))
        return build_context(snapshot)

    return make


def style(context, **options):
    return [each for each in check(context, Preferences(**options)) if each.kind == "style"]


def suggested(context, **options):
    ladder = Ladder(with_options(context, Preferences(**options)), options.get("convention"))
    return (ladder.settled or ladder.choose([])).text


def test_a_finding_names_the_file_and_the_rule_and_offers_a_title(context_of):
    title = "feat(cache): Evict expired entries."
    assert style(context_of(title, CONVENTIONAL)) == [
        Finding(
            "style",
            title,
            "According to `.commitlintrc.json`, the subject must not be in sentence-case or "
            "start-case or pascal-case or upper-case.",
            "title-case",
        ),
        Finding(
            "style",
            title,
            "According to `.commitlintrc.json`, the subject must not end with `.`.",
            "title-ending",
            "feat(cache): evict expired entries",
        ),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {".commitlintrc": "\ufeff" + json.dumps(OWN, indent="\t").replace("\n", "\r\n")},
        {".commitlintrc.yml": f"extends: ['{PRESET}']\nrules:\n  scope-enum: [2, always, [cache]]"},
        {"package.json": json.dumps({"name": "x", "commitlint": OWN})},
        {"commitlint.config.js": f"module.exports = {json.dumps(OWN)};"},
        {"commitlint.config.ts": SCRIPT},
        {".github/semantic.yml": "titleOnly: true\nscopes: [cache]\n"},
        {".github/workflows/title.yml": WORKFLOW},
    ],
    ids=lambda files: next(iter(files)),
)
def test_each_kind_of_settings_is_read(context_of, files):
    context = context_of("feat(disk): evict expired entries", files)
    [finding] = style(context)
    assert finding.rule == "title-scope" and f"`{next(iter(files))}`" in finding.reason
    assert finding.correction in (
        f"feat{scope}: evict expired entries" for scope in ("", "(cache)")
    )
    assert suggested(context) == finding.correction


@pytest.mark.parametrize(
    ("path", "text", "title", "broken"),
    [
        (".commitlintrc", json.dumps(OWN), "feat(cache,web)!: `API` keys expire", []),
        (".commitlintrc", json.dumps(OWN), 'Revert "feat: evict"', []),
        (".commitlintrc", json.dumps(OWN), "Merge the two caches", ["type", "subject"]),
        (".commitlintrc", json.dumps(OWN), "Feat: 3 ways to evict", ["type", "type"]),
        (".commitlintrc", json.dumps(OWN), "fix: " + "x" * 96, ["title"]),
        (".commitlintrc", "rules: {header-max-length: [1, always, 5]}", "Only a warning", []),
        (".commitlintrc", "rules: {header-min-length: [2, always, 9]}", "Short", ["title"]),
        (".commitlintrc", f"extends: ['{PRESET}', acme]", "Another preset may allow it", []),
        (".commitlintrc", f"extends: '{PRESET}'\nparserPreset: ./own.js", "✨ feat: x", []),
        (".commitlintrc.js", "module.exports = require('./shared');", "Only code knows", []),
        (".github/semantic.yml", "commitsOnly: true", "Not held to it", []),
        (".github/semantic.yml", "titleOnly: true", "No type", ["type"]),
        (".github/workflows/a.yml", WORKFLOW, "fix(ABC-12): evict", []),
        (".github/workflows/a.yml", WORKFLOW, "docs: Evict", ["type", "scope", "subject"]),
        (".github/workflows/a.yml", WORKFLOW.replace("fix", "${{ vars.T }}"), "x(cache): y", []),
    ],
)
def test_rules_mean_what_their_linter_means(path, text, title, broken):
    rules = title_rules((BaseFile(path, text),))
    assert [rule.part for rule in broken_rules(title, rules)] == broken


_DATA = st.recursive(
    st.sampled_from([None, 2, "always", "never", PRESET, "(", "lower-case", ""]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from("rules extends type-enum subject-case header-max-length types".split()),
            inner,
        )
    ),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(_DATA, st.sampled_from([".commitlintrc.json", ".github/semantic.yml", ".commitlintrc.js"]))
def test_settings_of_any_shape_are_no_error(data, path):
    text = ("module.exports = " if path.endswith(".js") else "") + json.dumps(data)
    rules = title_rules((BaseFile(path, text),))
    assert set(broken_rules("feat(a): b", rules)) <= set(rules)


def test_a_change_is_judged_by_the_settings_of_its_base(context_of, repo):
    context_of("Evict expired entries", CONVENTIONAL)
    repo.commit("Drop the linter", {".commitlintrc.json": None})
    [snapshot] = read_snapshots(ChangeRequest(repo=repo.path, title="Add eviction"))
    [finding] = style(build_context(snapshot))
    assert (finding.rule, finding.correction) == ("title-form", "feat: add eviction")


def test_the_options_state_a_form_a_length_and_a_ticket(context_of):
    title = "Add eviction of the expired entries, and clear the store in one call"
    context = context_of(title, branch="abc-12-evict")
    options = {"convention": "conventional", "longest_title": 55, "ticket_pattern": r"ABC-\d+"}
    found = style(context, **options)
    assert [each.rule for each in found] == ["title-length", "title-ticket", "title-form"]
    for offered in (found[-1].correction, suggested(context, **options)):
        assert len(offered) <= 55 and "ABC-12" in offered and offered.startswith("feat")
    assert style(context, **options, disabled=("style",)) == []
    off = ("title-length", "title-form")
    assert [each.rule for each in style(context, **options, disabled=off)] == ["title-ticket"]


def test_a_ticket_is_never_invented(context_of):
    context = context_of("Evict expired entries")
    [finding] = style(context, ticket_pattern=r"ABC-\d+")
    assert (finding.rule, finding.correction) == ("title-ticket", "")
    assert suggested(context, ticket_pattern=r"ABC-\d+") == "Evict expired entries"


def test_a_pattern_may_say_where_the_ticket_stands(context_of):
    context = context_of("Evict expired entries", branch="ABC-12-evict")
    assert suggested(context, ticket_pattern=r"^\[ABC-\d+\] ") == "[ABC-12] Evict expired entries"


def test_a_hold_breaks_no_rule_and_is_kept(context_of):
    assert style(context := context_of("[WIP] feat: evict expired entries", CONVENTIONAL)) == []
    assert suggested(context) == "[WIP] feat: evict expired entries"


def test_a_trusted_models_title_obeys_too(context_of):
    ladder = Ladder(context_of("", {".commitlintrc": json.dumps(OWN)}))
    assert ladder.adopt("Feat(store): Evict expired entries.").text in (
        "feat: evict expired entries",
        "feat(cache): evict expired entries",
    )


def test_no_pattern_can_hold_us_up():
    started = time.process_time()
    for slow in (r"^(a|a)+$", r"(a*)*b", r"^(\w+\s?)*$", r"(.*){1,99}x"):
        rule = TitleRule("", "title", "ticket", patterns=(slow,))
        assert broken_rules("a" * 255 + "!", [rule]) in ([], [rule])
    for huge in ("(a{999}){999}", "(" * 40 + "a" + ")+" * 40, "(?x)a{9 9 9 9 9 9}", "(?R)", "["):
        assert pattern_fault(huge)
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (["✨ Add a", "🐛 Fix b", "📝 Tell c", "✨ Add d"], "✨ Add eviction of expired entries"),
        (
            [":sparkles: add a", ":bug: fix b", ":memo: tell c", ":bug: fix d"],
            ":sparkles: add eviction of expired entries",
        ),
        (
            ["✨ feat: add a", "🐛 fix: fix b", "📝 docs: tell c", "🐛 fix: fix d"],
            "✨ feat: add eviction of expired entries",
        ),
        (
            ["feat: ✨ add a", "fix: 🐛 fix b", "docs: 📝 tell c", "fix: 🐛 fix d"],
            "feat: ✨ add eviction of expired entries",
        ),
        (["✨ Add a", "Fix b", "Tell c", "Add d"], "Add eviction of expired entries"),
    ],
)
def test_gitmoji_follows_the_history(context_of, history, expected):
    context = context_of("", history=history, subject="Add eviction of expired entries")
    assert suggested(context) == expected
    assert Ladder(context).adopt(expected).text == expected


def test_an_authors_own_emoji_stays(context_of):
    history = ["✨ Add a", "🐛 Fix b", "📝 Tell c", "✨ Add d"]
    title = "⚡️ Evict expired entries"
    assert Ladder(context_of(title, history=history)).settled.source == "author"


def test_an_untrue_title_is_neither_restyled_nor_kept_but_its_marks_are(context_of):
    title = "[WIP] Add `purge_queue`"
    context = context_of(title, CONVENTIONAL, subject="Add `purge_queue`")
    assert [(each.rule, each.correction) for each in style(context)] == [("title-form", "")]
    for offered in (suggested(context), Ladder(context).adopt("feat: add `purge_queue`").text):
        assert offered.startswith("[WIP] feat") and "evict_expired" in offered


def test_a_title_with_an_overtaken_value_is_suggested_with_the_right_one(repo):
    repo.commit("Start", {"client.py": "TIMEOUT = 10\n"})
    repo.commit("wip", {"client.py": "TIMEOUT = 20\n"})
    [snapshot] = read_snapshots(ChangeRequest(repo=repo.path, title="Raise `TIMEOUT` to 30"))
    title = Ladder(build_context(snapshot)).settled
    assert (title.text, title.source) == ("Raise `TIMEOUT` to 20", "words")
