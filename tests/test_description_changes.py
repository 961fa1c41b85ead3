"""What a description says of a change when the diff is all there is."""

import pytest

from tests.descriptions import described

LOAD = "def load(path, limit):\n    data = read(path)\n    return parse(data)\n"


def load_with(*lines):
    return LOAD.replace("    return", "".join(f"    {line}\n" for line in lines) + "    return")


@pytest.mark.parametrize(
    ("path", "before", "after", "expected"),
    [
        (
            "a.py",
            "TIMEOUT = 15\n",
            "TIMEOUT = 30\n",
            "Changes `TIMEOUT` from `15` to `30` in `a.py`.",
        ),
        (
            "a.py",
            LOAD,
            load_with("if len(data) > limit:", "    raise ValueError(path)"),
            "`load` now raises `ValueError` if `len(data) > limit`.",
        ),
        (
            "a.py",
            LOAD,
            LOAD.replace("read(path)", "read(path, limit)"),
            "`load` now passes `limit` to `read`.",
        ),
        (
            "a.py",
            LOAD,
            load_with(
                "# Some editors save a mark that would break the parser.", "data = trim(data)"
            ),
            "Adds `data = trim(data)` to `load`: "
            "“Some editors save a mark that would break the parser.”",
        ),
        (
            "a.py",
            LOAD,
            LOAD + '\n\ndef save(path):\n    """Write the settings atomically."""\n    put(path)\n',
            "Adds the function `save` to write the settings atomically.",
        ),
        (
            "a.py",
            LOAD,
            LOAD.replace("limit)", "limit, strict=False)"),
            "Adds the parameter `strict=False` to `load`.",
        ),
        (
            "a.go",
            "package a\n",
            "package a\n\n// Size counts the queued bytes.\nfunc Size() int { return n }\n",
            "Adds the function `Size`, which counts the queued bytes.",
        ),
        (
            "a.c",
            "void f(T *t)\n{\n  if (t->open)\n    shut(t);\n}\n",
            "void f(T *t)\n{\n  if (t != NULL &&\n      t->open)\n    shut(t);\n}\n",
            "Adds `t != NULL &&` to the condition `t->open` in `f`.",
        ),
        (
            "a.c",
            "void f(T *t)\n{\n  release(t->name);\n}\n",
            "void f(T *t)\n{\n  release((char *) t->name);\n}\n",
            "Replaces `release(t->name)` with `release((char *) t->name)` in `f`.",
        ),
        (
            "a.rb",
            "def close\n  @io.close\nend\n",
            "def close\n  return unless @io.open?\n  @io.close\nend\n",
            "`close` now returns early unless `@io.open?`.",
        ),
        (
            "a.rs",
            "fn f(x: u8) -> u64 {\n    total(x as u64, 1)\n}\n",
            "fn f(x: u8) -> u64 {\n    total(u64::from(x), 1)\n}\n",
            "Replaces `x as u64` with `u64::from(x)` in `f`.",
        ),
        (
            "app.yml",
            "server:\n  port: 80\n",
            "server:\n  port: 80\n  workers: 4\n",
            "Adds `workers: 4` under `server` in `app.yml`.",
        ),
        (
            ".github/workflows/ci.yml",
            "steps:\n  - run: make\n",
            "steps:\n  - run: make\n  - name: Lint\n    run: make lint\n",
            "Adds the step “Lint” in `.github/workflows/ci.yml`.",
        ),
        (
            "guide.md",
            "You will recieve one mail a day.\n",
            "You will receive one mail a day.\n",
            "In `guide.md`, changes `recieve` to `receive`.",
        ),
        (
            "guide.md",
            "# Guide\n\nText.\n",
            "# Guide\n\nText.\n\n## Proxies\n\n```sh\n## no heading\n```\n",
            "Adds the section “Proxies” to `guide.md`.",
        ),
        ("logo.png", b"\x89PNG\0a", b"\x89PNG\0b", "Updates the binary file `logo.png`."),
    ],
)
def test_a_small_change_gets_one_exact_line(repo, path, before, after, expected):
    assert described(repo, {path: before}, {path: after}).text == expected


def test_a_moved_file_is_renamed_and_not_new(repo):
    text = described(repo, {"old/a.py": LOAD}, {"old/a.py": None, "new/a.py": LOAD}).text
    assert text == "Renames `old/a.py` to `new/a.py`."


def test_a_lock_file_alone_names_packages_and_versions(repo):
    lock = '[[package]]\nname = "serde"\nversion = "{}"\nsource = "registry+x"\n'
    before, after = ({"Cargo.lock": lock.format(version)} for version in ("1.0.9", "1.0.2"))
    text = described(repo, before, after).text
    assert text == "Downgrades `serde` from `1.0.9` to `1.0.2` in `Cargo.lock`."


def test_one_edit_in_many_files_is_one_line(repo):
    before = {f"src/m{n}.py": LOAD for n in range(300)}
    after = {path: LOAD.replace("parse(", "decode(") for path in before}
    text = described(repo, before, after).text
    assert text == "Replaces `parse` with `decode` in `src/m0.py`, `src/m1.py` and other files."


def test_interfaces_come_first_tests_last_and_six_bullets_at_most(repo):
    def module(n, guard):
        body = "".join(f"    step_{n}_{k}(item)\n" for k in range(12))
        return f"def run_{n}(item):\n{guard}{body if guard else ''}    return item\n"

    before = {f"m{n}.py": module(n, "") for n in range(12)}
    after = {f"m{n}.py": module(n, f"    if item.bad_{n}:\n        return\n") for n in range(12)}
    before["requirements.txt"], after["requirements.txt"] = "attrs==1.0\n", "attrs==2.0\n"
    after["cache.py"] = "class Cache:\n    def get(self):\n        return 1\n"
    after["tests/test_cache.py"] = "def test_hit():\n    assert True\n"
    opening, bullets = described(repo, before, after).text.split("\n\n")
    assert opening == "Adds the class `Cache`."
    assert len(bullets.split("\n")) <= 6
    assert "- Updates `attrs` from `1.0` to `2.0` in `requirements.txt`." in bullets
    assert bullets.endswith("- Adds the test `test_hit`.")


def test_a_check_that_moved_to_a_helper_is_neither_added_nor_removed(repo):
    check = "    if len(data) > limit:\n        raise ValueError(path)\n"
    before = LOAD.replace("    return", check + "    return")
    after = load_with("_check(data, limit, path)") + "\n\ndef _check(data, limit, path):\n" + check
    text = described(repo, {"a.py": before}, {"a.py": after}).text
    assert "_check" in text
    assert "ValueError" not in text and "removes" not in text.lower()


def test_passing_on_a_calls_result_is_not_called_an_error(repo):
    source = "package a\n\nfunc Flush() error {{\n{}\treturn nil\n}}\n"
    branch = "\tif buf.Len() > 0 {\n\t\t_, err := w.Write(buf)\n\t\treturn err\n\t}\n"
    text = described(repo, {"a.go": source.format("")}, {"a.go": source.format(branch)}).text
    assert text == "Adds a check for `buf.Len() > 0` in `Flush`."


def test_reformatting_claims_no_edit(repo):
    after = LOAD.replace("read(path)", "read(\n        path,\n    )")
    text = described(repo, {"a.py": LOAD}, {"a.py": after}).text
    assert "replaces" not in text.lower() and "adds" not in text.lower() and "`path`" not in text


def test_a_reopened_module_is_not_new(repo):
    source = "module App\n  class Pool\n    def size\n      1\n    end\n  end\nend\n"
    assert described(repo, {}, {"pool.rb": source}).text == "Adds the class `App.Pool`."


def test_a_secret_in_the_diff_stays_out(repo):
    secret = "Zq8" * 9
    text = described(repo, {"a.py": 'API_KEY = ""\n'}, {"a.py": f'API_KEY = "{secret}"\n'}).text
    assert "API_KEY" in text and secret not in text


def test_there_is_always_something_to_say(repo):
    note = {"changes/1.misc": "Change things\n"}
    assert described(repo, {}, note).text == "Adds `changes/1.misc`."
