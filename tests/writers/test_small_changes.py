"""The title and description of small changes that nobody explains, from the files to the words."""

import pytest

from patchexplainer.model.records import Commit, Words
from patchexplainer.model.writers.builtin.description.compose import describe
from patchexplainer.model.writers.titles.ladder import Ladder
from tests.changes import changed, context_of

REWRITE = changed(
    "shop/engine.py",
    "def run(a):\n" + "".join(f"    x{n} = step{n}(a, {n})\n" for n in range(40)),
    "def run(a):\n    while a:\n"
    + "".join(f"        for q in a.items{n}:\n            yield q.z{n} ** 2\n" for n in range(30)),
)
SWIFT = "func send(_ body: Data) {{\n{}  queue.push(body)\n}}\n"
SCHEMA = '{{"required": [{}],\n"properties": {{"zone": {{"type": "string"}}}}}}\n'
CLI = 'def parser(p):\n{}    p.add_argument("--out")\n'
OPTION = (
    '    p.add_argument(\n        "-l",\n        "--legacy",\n        help="Not --out",\n    )\n'
)
VALUES = "enterprise:\n  image:\n    tag: {}\n"


def suggested(*files, subjects=()):
    context = context_of(*files, words=Words(tuple(map(Commit, subjects))))
    title = Ladder(context).choose([]).text
    return title, describe(context, title).text


@pytest.mark.parametrize(
    ("file", "title", "description"),
    [
        (
            changed("values.yaml", VALUES.format("2.1.0"), VALUES.format("2.2.0")),
            "Update enterprise.image.tag to 2.2.0",
            "Changes the Helm value `enterprise.image.tag` from `2.1.0` to `2.2.0` in"
            " `values.yaml`.",
        ),
        (
            changed("a.yaml", VALUES.format("2.1.0"), VALUES.format("2.2.0"), read=False),
            "Update enterprise.image.tag to 2.2.0",
            "Changes `enterprise.image.tag` from `2.1.0` to `2.2.0` in `a.yaml`.",
        ),
        (
            changed("a.sh", "go\n", 'if [ -z "$1" ]; then\n  exit 1\nfi\ngo\n'),
            'Exit in a.sh if [ -z "$1" ]',
            '`a.sh` now exits with `1` when `[ -z "$1" ]`.',
        ),
        (
            changed("A.swift", SWIFT.format(""), SWIFT.format("  guard !done else { return }\n")),
            "Return early in send if done",
            "`send` now returns early when `done`.",
        ),
        (
            changed("a.rb", "def go\n  run\nend\n", "def go\n  return unless a||b\n  run\nend\n"),
            "Return early in go if !(a||b)",
            "`go` now returns early when `!(a||b)`.",
        ),
        (
            changed("Makefile", "a:\n\tcc\n", "a:\n\tcc\nlint:\n\t@ruff check\n"),
            "Add lint target",
            "Adds the target `lint` to `Makefile`, running `ruff check`.",
        ),
        (
            changed("Dockerfile", "FROM node:18\n", "FROM node:20\n"),
            "Change base image to node:20",
            "Changes the base image from `node:18` to `node:20` in `Dockerfile`.",
        ),
        (
            changed("a.schema.json", SCHEMA.format('"id"'), SCHEMA.format('"id", "zone"')),
            "Require zone property",
            "**Breaking:** Makes the property `zone` required in `a.schema.json`.",
        ),
        (
            changed("a.tf", "locals {}\n", 'locals {}\nvariable "vpc" {\n  type = string\n}\n'),
            "Add vpc variable",
            "**Breaking:** Adds the required Terraform variable `vpc` to `a.tf`.",
        ),
        (
            changed("Cargo.toml", "[features]\na = []\ntls = []\n", "[features]\na = []\n"),
            "Remove features.tls setting",
            "**Breaking:** Removes the setting `features.tls` from `Cargo.toml`.",
        ),
        (
            changed("shop/cli.py", CLI.format(OPTION), CLI.format("")),
            "Remove --legacy option",
            "**Breaking:** Removes the option `--legacy` from `shop/cli.py`.",
        ),
        (
            changed("examples/up.py", None, "def retry_upload(f):\n    return go(f)\n"),
            "Add retry_upload function (examples)",
            "Adds the function `retry_upload` to `examples/up.py`.",
        ),
        (
            changed("a.md", "# A\n", "# A\n\n## Proxies\n\nSet the address of your server.\n"),
            'Add "Proxies" section to a.md',
            "Adds the section “Proxies” to `a.md`: Set the address of your server.",
        ),
    ],
)
def test_one_edit_is_told(file, title, description):
    assert suggested(file) == (title, description)


@pytest.mark.parametrize(
    "files",
    [
        [changed("web/defaults/main.yml", "tls: no\n", "tls: false\n")],
        [changed("CMakeLists.txt", 'option(SSL "x" TRUE)\n', 'option(SSL "x" ON)\n')],
        [changed("a.py", "def f(a=1000):\n    pass\n", "def f(a=1_000):\n    pass\n")],
        [changed("scripts/a.py", CLI.format(OPTION), CLI.format(""))],
        [
            changed("shop/a.py", CLI.format(OPTION), CLI.format("")),
            changed("shop/b.py", CLI.format(""), CLI.format(OPTION)),
        ],
    ],
)
def test_what_users_do_not_notice_breaks_nothing(files):
    assert {edit.breaking for edit in context_of(*files).edits} == {False}


def test_a_break_beside_a_rewrite_is_told_but_not_as_the_whole():
    values = changed("values.yaml", "port: 80\nlegacy: true\n", "port: 80\n")
    assert suggested(values, REWRITE) == (
        "Remove legacy value and update engine.py",
        "**Breaking:** Removes the Helm value `legacy` from `values.yaml`.\n\n"
        "The rest of the change, in `shop/engine.py`, is not described.",
    )


def test_a_new_helm_value_is_told_without_its_wiring_and_the_chart_s_version():
    pod = "kind: Pod\nmetadata:\n  name: {{ .Release.Name }}\nspec:\n"
    wiring = "  {{- with .Values.priority }}\n  priority: {{ . }}\n  {{- end }}\n"
    assert suggested(
        changed("values.yaml", "port: 80\n", "port: 80\npriority: 0\n"),
        changed("templates/pod.yaml", f"{pod}  os: a\n", f"{pod}{wiring}  os: a\n"),
        changed("Chart.yaml", "version: 1.2.3\n", "version: 1.3.0\n"),
    ) == ("Add priority value", "Adds the Helm value `priority: 0` to `values.yaml`.")


@pytest.mark.parametrize(
    ("subjects", "title"),
    [
        (["READMEの誤字を修正", "待ち時間を二秒に延ばす"], "待ち時間を二秒に延ばす"),
        (["noch ein Versuch"], "Change WAIT from 1 to 2 in limits.py"),
        (["encore un essai"], "Change WAIT from 1 to 2 in limits.py"),
    ],
)
def test_side_and_tentative_subjects_in_other_languages_are_not_the_title(subjects, title):
    assert (
        suggested(changed("limits.py", "WAIT = 1\n", "WAIT = 2\n"), subjects=subjects)[0] == title
    )


def test_a_title_does_not_name_two_of_many_things():
    functions = "".join(f"def {name}():\n    pass\n" for name in ("get", "put", "pop", "peek"))
    assert suggested(changed("store.py", "", functions))[0] == "Update store.py"


def test_a_label_keeps_its_domain_and_a_note_loses_its_key():
    form = "metadata:\n  annotations:\n    a: b\n{}"
    added = "    helm.sh/resource-policy: {{ include 'policy' . }}\n"
    title, _ = suggested(changed("templates/crd.yaml", form.format(""), form.format(added)))
    assert "helm.sh/resource-policy" in title
    after = "a: 1\n# keep -- Whether definitions outlive the release\nkeep: false\n"
    _, text = suggested(changed("values.yaml", "a: 1\n", after))
    assert text.endswith("`values.yaml`: Whether definitions outlive the release.")


def test_a_lost_parameter_breaks_others_unless_its_callers_change_with_it():
    form = "def fetch(url{}):\n    pass\n\ndef fetch_all(url):\n    fetch(url{})\n"
    after = form.format("", "")
    untouched = changed("client.py", form.format(", verify=True", ""), after)
    assert suggested(untouched)[1] == "**Breaking:** Removes the parameter `verify` from `fetch`."
    updated = changed("client.py", form.format(", verify=True", ", False"), after)
    text = suggested(updated)[1]
    assert "Removes the parameter `verify`" in text and "Breaking" not in text
