"""Facts from manifests, lock files and workflows. `{v}` is 1.2.0 before and 1.3.0 after."""

import json

import pytest

from patchexplainer.model.writers.builtin.description.compose import describe
from patchexplainer.model.writers.titles.composing import composed_titles
from tests.changes import changed, context_of, phrases, sketched

PACKAGE = '[[package]]\nname = "left"\nversion = "{v}"\n'
FILES = {
    "package.json": '{\n  "version": "{v}",\n  "dependencies": {\n    "left": "{v}"\n  }\n}\n',
    "pyproject.toml": '[project]\nversion = "{v}"\ndependencies = [\n  "Left[x]=={v}",\n]\n',
    "requirements/dev.txt": "-r base.txt\nleft=={v} \\\n    --hash=sha256:00\n",
    "setup.py": 'setup(\n    version="{v}",\n    install_requires=[\n        "left=={v}",\n])\n',
    "Cargo.toml": '[package]\nversion = "{v}"\n[dependencies]\nleft = { version = "{v}" }\n',
    "package-lock.json": ' "node_modules/left": {\n  "version": "{v}",\n  "integrity": ""\n',
    "yarn.lock": 'left@^1:\n  version "{v}"\n',
    "pnpm-lock.yaml": "packages:\n  left@{v}:\n    resolution: {}\n",
    "Cargo.lock": f'{PACKAGE}source = "x"\n\n{PACKAGE.replace("left", "own")}dependencies = []\n',
    "poetry.lock": PACKAGE,
    "uv.lock": f'{PACKAGE}\n{PACKAGE.replace("left", "own")}source = {{ editable = "." }}\n',
}


def bumped(path, text, **options):
    return changed(path, text.replace("{v}", "1.2.0"), text.replace("{v}", "1.3.0"), **options)


@pytest.mark.parametrize("read", [True, False])
@pytest.mark.parametrize("path", FILES)
def test_a_new_version_and_not_the_project_s_own(path, read):
    change = bumped(path, FILES[path], read=read)
    assert phrases(change) == ["changes dependency left from 1.2.0 to 1.3.0"]


@pytest.mark.parametrize("read", [True, False])
def test_go_modules(read):
    sketch = """
        . require (
        -     example.com/a v1.0.0
        +     example.com/a v1.1.0
        +     example.com/b v2.0.0 // indirect
        -     example.com/c v1.0.0
        -     example.com/d v1.0.0 // indirect
        +     example.com/d v1.0.0
        . )
    """
    facts = context_of(sketched("go.mod", sketch, read=read)).facts
    assert {(fact.name[-1], fact.old, fact.new, fact.public) for fact in facts} == {
        ("a", "v1.0.0", "v1.1.0", True),
        ("b", "", "v2.0.0", False),
        ("c", "v1.0.0", "", True),
    }


def test_actions_by_tag_and_by_pin():
    sketch = f"""
        - - uses: one/checkout@v4
        + - uses: one/checkout@v5
        -   uses: two/cache@{"a" * 40} # v1.0
        +   uses: two/cache@{"b" * 40} # v1.1
        + - uses: three/setup@v1
        -   uses: four/lint@{"c" * 40} # v2
        +   uses: four/lint@{"c" * 40} # v2.3.1
    """
    assert phrases(sketched(".github/workflows/ci.yml", sketch)) == [
        "changes action one/checkout from v4 to v5",
        "changes action two/cache from v1.0 to v1.1",
    ]


def test_a_manifest_speaks_for_its_lock_file():
    manifest = bumped("package.json", '{"dependencies": {"left": "^{v}"}}\n')
    lock = bumped("yarn.lock", FILES["yarn.lock"])
    assert phrases(manifest, lock) == ["changes dependency left from ^1.2.0 to ^1.3.0"]


def test_a_dependency_that_moves_is_neither_added_nor_removed():
    source = changed("requirements.txt", "left\nright\n", "right\n")
    assert phrases(source) == ["removes dependency left"]
    assert phrases(source, changed("tox.ini", "deps =\n", "deps =\n  left\n")) == []


@pytest.mark.parametrize(
    "after", ["{\n", "[]\n", "[" * 100_000 + "\n"], ids=["cut", "list", "deep"]
)
def test_a_broken_manifest_proves_nothing(after):
    assert phrases(changed("package.json", '{"dependencies": {"a": "1"}}\n', after)) == []


LOCKS = {
    "package-lock.json": {
        "version": "{v}",
        "packages": {
            "": {"name": "own", "version": "{v}"},
            "packages/part": {"version": "{v}"},
            "node_modules/a/node_modules/@new/left": {"dev": True, "version": "{v}"},
        },
    },
    "npm-shrinkwrap.json": {"dependencies": {"@new/left": {"version": "{v}", "resolved": "x"}}},
    "Pipfile.lock": {"default": {"left": {"hashes": ["sha256:00"], "version": "=={v}"}}},
    "composer.lock": {"packages": [{"name": "new/left", "version": "{v}"}]},
    "packages.lock.json": {"net8.0": {"Left": {"type": "Direct", "resolved": "{v}"}}},
    "bun.lock": {"packages": {"left": ["left@{v}", "", {}]}},
}
LAYOUTS = [{"indent": 0}, {"indent": "\t"}, {"indent": 2}, {}, {"separators": (",", ":")}]


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize("path", LOCKS)
def test_a_lock_file_names_its_package_in_any_layout(path, layout):
    context = context_of(bumped(path, json.dumps(LOCKS[path], **layout) + "\n"))
    [fact] = context.facts
    assert (fact.name.lower()[-4:], fact.old, fact.new) == ("left", "1.2.0", "1.3.0")
    assert composed_titles(context)[0].text == f"Update `{fact.name}` to 1.3.0"


def test_a_lock_file_that_is_not_understood_is_only_named():
    context = context_of(bumped("other.lock", '{\n"version": "{v}",\n"x": 1\n}\n'))
    assert [title.text for title in composed_titles(context)] == ["Update `other.lock`"]
    assert describe(context, "Refresh").text == ""
