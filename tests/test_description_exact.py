"""The right words for edits that are easily misread. Each change is drawn as a diff."""

import re

import pytest

from patchexplainer.model.context.account.messages import paragraphs
from patchexplainer.model.description.compose import describe
from tests.changes import changed, context_of, phrases, sketched

CASES = {
    "a limited visibility keeps its limit": (
        "a.rs",
        """
        - fn grease(key: u8) {
        + pub(super) fn grease(key: u8) {
              go(key);
          }
        """,
        "Makes `grease` `pub(super)`.",
    ),
    "a check inside an old one does not hold for the whole function": (
        "a.py",
        """
          def rename(path, options):
              if exists(path):
        +         if options.keep:
        +             raise FileExistsError
                  remove(path)
        """,
        "In `rename`, adds a branch that raises `FileExistsError` if `options.keep`.",
    ),
    "a doubled word is quoted with its neighbours": (
        "docs/a.md",
        """
        - The option overrides the the period for one query, and is given in seconds.
        + The option overrides the period for one query, and is given in seconds.
        """,
        "Changes `overrides the the period for` to `overrides the period for` in `docs/a.md`.",
    ),
    "a task keeps no half of its box": (
        "docs/a.md",
        """
          - [ ] Tag it
        + - [ ] Reserve the names
        """,
        "Adds “Reserve the names” to `docs/a.md`.",
    ),
    "a callout's opener is no part of its sentence": (
        "docs/a.md",
        """
          Text.
        +
        + ::note
        + Relative paths are not supported in the settings file.
        + ::
        """,
        "`docs/a.md` now says: “Relative paths are not supported in the settings file.”",
    ),
    "a trailing comment does not open the next one": (
        "a.py",
        """
          def load(path):
        +     prepare(path)  # v2
        +     # Strip the mark that some editors put first.
        +     data = trim(path)
              return data
        """,
        "Changes `load` to strip the mark that some editors put first.",
    ),
    "an order in a new comment is the aim": (
        "a.py",
        """
          def load(path):
              data = read(path)
        +     # Strip the mark that some editors put first.
        +     data = trim(data)
              return data
        """,
        "Changes `load` to strip the mark that some editors put first.",
    ),
    "a comment on rewritten code may be about old behaviour": (
        "a.py",
        """
          def load(path):
        -     a = open_it(path)
        -     b = a.read()
        -     c = b.strip()
        -     yield c
        +     # Strip the mark that some editors put first.
        +     return [trim(x) for x in lines(path)]
        """,
        "Changes `load`, noting: “Strip the mark that some editors put first.”",
    ),
    "a new helper is told with its caller": (
        "a.py",
        """
          def load(path):
        +     for part in path.split():
        +         seen.add(_index(part))
        +         note(part)
        +         tick(part)
        +         keep(part)
              return seen
        + def _index(text):
        +     return abs(float(text))
        """,
        "Adds the function `_index`, used in `load`.",
    ),
    "a reworked rename is no bare removal": (
        "a.py",
        """
        - def read_all(path):
        -     return open(path).read()
          LIMIT = 1
        + def read_lines(name, most):
        +     yield from islice(lines(name), most)
        """,
        "Removes the function `read_all`, and adds the function `read_lines`.",
    ),
    "a trailing guard is no part of the value": (
        "a.rb",
        """
          def reset
        -   @pool.size = 0
        +   @pool.size = 0 if @pool
          end
        """,
        "`reset` now runs `@pool.size = 0` only if `@pool`.",
    ),
    "only one of two uses is replaced": (
        "a.py",
        """
          def pick(job):
              if job.done:
        -         return State.closed
        +         return State.waiting
              return State.closed
        """,
        "Replaces a use of `State.closed` with `State.waiting` in `pick`.",
    ),
    "two checks become one": (
        "a.py",
        """
          def send(job):
        -     if job.wanted:
        -         if job.finished():
        -             post(job)
        +     if job.wanted and job.finished():
        +         post(job)
        """,
        "Changes `send`.",
    ),
    "terms that move into a helper are not dropped": (
        "a.py",
        """
          def send(job):
        -     if job.ready and settings.allows_posting:
        +     if job.ready:
                  post(job)
          def post(job):
        +     note(settings.allows_posting)
              deliver(job)
        """,
        "Adds `note(settings.allows_posting)` to `post`.",
    ),
    "a new member of a known enumeration is a new case": (
        "a.ts",
        """
          function path(tool) {
            switch (tool) {
        +     case Tool.BERRY:
        +       return berry();
              case Tool.PLAIN:
                return plain();
            }
          }
        """,
        "`path` now handles the case `Tool.BERRY`.",
    ),
    "a second copy of a line is not the first one guarded": (
        "a.py",
        """
          def idle(conn):
              conn.wakes = True
        +     if conn.timeout > 0:
        +         conn.wakes = True
        """,
        "`idle` now sets `conn.wakes` to `True` if `conn.timeout > 0`.",
    ),
    "two unpunctuated comment lines are not one sentence": (
        "a.py",
        """
          def fail(error):
        +     # the compiler reuses its errors
        +     # avoid marking the same one twice
        +     seen.add(error)
              report(error)
        """,
        "Adds `seen.add(error)` to `fail`.",
    ),
    "a bare value comes with its line": (
        "a.c",
        """
          void f(void) {
        -   declare("scan", 0);
        +   declare("scan", 2);
          }
        """,
        'Replaces `declare("scan", 0)` with `declare("scan", 2)` in `f`.',
    ),
    "a generic signature is not cut up": (
        "a.rs",
        """
        - pub fn keys<K, V>(map: &Map<K, V>) -> Keys<K, V> {
        + pub fn keys<K, V, S>(map: &Map<K, V>) -> Keys<K, V, S> {
              map.keys()
          }
        """,
        "Changes the return type of `keys` from `Keys<K, V>` to `Keys<K, V, S>`.",
    ),
    "lines that start with a dot are not joined": (
        ".gitignore",
        """
          build
        + .cache
          .idea
        """,
        "Adds `.cache` to `.gitignore`.",
    ),
    "a line that a comment no longer swallows is not new": (
        "a.h",
        """
        - /* Limits
        + /* Limits */
          #if WIDE /* see the notes */
          #endif
        """,
        "Changes `/* Limits` to `/* Limits */` in `a.h`.",
    ),
    "a heading that changes level is not new": (
        "guide.md",
        """
          # Guide
        - ### Sizing
        + ## Sizing
          Text.
        + ## Proxies
        """,
        "Adds the section “Proxies” to `guide.md`.",
    ),
    "a link": (
        "guide.md",
        """
        - Read [the notes](old.md).
        + Read [the notes](new.md).
        """,
        "In `guide.md`, points a link to `new.md` instead of `old.md`.",
    ),
}


def text_of(*files):
    return describe(context_of(*files), "Change things").text


@pytest.mark.parametrize("case", CASES)
def test_an_edit_is_told_exactly(case):
    path, sketch, expected = CASES[case]
    assert text_of(sketched(path, sketch)) == expected


@pytest.mark.parametrize(
    ("path", "fragment"),
    [
        (".changeset/a.md", '---\n"@acme/cli": patch:bug\n\'core\': "minor"\n---\n\n%s\n'),
        (".changelog/12.txt", "```release-note:bug\n%s\n```\n"),
        (".changes/unreleased/a.yaml", "kind: Under the Hood\nbody: %s\ncustom:\n  Issue: 1 2 3\n"),
        (".chloggen/a.yaml", "# Say what kind it is\nchange_type: bug_fix\nnote: '%s'\n"),
        ("releasenotes/notes/a.yaml", "---\nfixes:\n  - |\n    %s\n\n    More about it here.\n"),
    ],
)
def test_a_changelog_fragment_gives_only_its_prose(path, fragment):
    entry = "Slow mirrors get a longer timeout."
    files = changed("a.py", "A = 1\n", "A = 2\n"), changed(path, None, fragment % entry)
    assert describe(context_of(*files), "Raise a limit").text.partition("\n")[0] == entry


def test_a_changelog_entry_keeps_its_references_readable():
    entry = "- Fix completion broken by :pr:`31`. :issue:`35`\n  {pr}`36`\n"
    files = changed("a.py", "A = 1\n", "A = 2\n"), changed("CHANGES.rst", "x\n", f"x\n{entry}")
    assert describe(context_of(*files), "Backport").text.startswith(
        "Fix completion broken by `#31`.\n"
    )


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Issue:", [["the check for a leading zero, which rejects octal, ignores an overflow."]]),
        ("See: #12,", []),
    ],
)
def test_a_wrapped_sentence_stays_or_goes_whole(label, expected):
    message = f"{label} the check for a leading zero, which rejects octal,\nignores an overflow."
    assert paragraphs(message) == expected


def test_one_edit_in_many_files_is_quoted_once():
    files = [changed(f"{name}.html", "<p>\n<b>2025</b>\n", "<p>\n<b>2026</b>\n") for name in "abcd"]
    assert "`<b>2025</b>`" in describe(context_of(*files), "Update the year").text


@pytest.mark.parametrize(
    ("path", "before", "after", "unsaid"),
    [
        ("a.bat", "set CP=lib\n\n@rem Run\n", "set CP=\n\n@rem Run\n", "@rem"),
        (
            "a.props",
            '<P Include="A" Version="1.0" />\n',
            '<P Include="A" Version="2.0" />\n',
            "`Include`",
        ),
        (
            "a.ts",
            "interface A {\n  id: string\n}\n",
            "interface A {\n  id: string\n  jwt?: {\n    claims: string\n  }\n}\n",
            "claims",
        ),
        (
            "a.rb",
            "def f(k)\n  case k.downcase\n  when 1 then go\n  end\nend\n",
            "def f(k)\n  key = k.downcase\n  case key\n  when 1 then go\n  end\nend\n",
            "[Rr]eplaces",
        ),
        ("CHANGES.md", "# Next\n", "# Next\n- Fix a leak when jobs fail\n", "^Fix a leak"),
        (
            "ci.yml",
            "matrix:\n  a: 1\n",
            "matrix:\n  a: 1\n  exclude:\n    - os: mac\n",
            "Adds `- os",
        ),
        ("a.py", 'S = f(\n"""x\n""")\n', 'S = f(\n"""x\nif (-not $r) { return }\n""")\n', "early"),
        (
            "a.rs",
            "use std::{\n    env,\n};\n",
            "use std::{\n    env,\n    sync::Arc,\n};\n",
            "Adds `sync",
        ),
    ],
)
def test_a_line_is_not_told_apart_from_what_gives_it_meaning(path, before, after, unsaid):
    assert not re.search(unsaid, text_of(changed(path, before, after)))


def test_namesakes_in_two_files_are_told_apart():
    source = "def tables(name):\n%s    return query(name)\n"
    guards = {"a.py": "raise ValueError", "b.py": "return None"}
    files = [
        changed(path, source % "", source % f"    if name is None:\n        {guard}\n")
        for path, guard in guards.items()
    ]
    assert "`a.py:tables` now raises" in describe(context_of(*files), "Guard").text


def test_a_docstring_that_opens_above_the_hunk_is_not_code():
    filler = "    x\n" * 5
    source = f'def f(now):\n    """Wait.\n{filler}    now (%s): Some time\n{filler}    """\n'
    before, after = source % "Callable", source % "datetime"
    assert "Replaces" not in text_of(changed("a.py", before, after, read=False))


def test_a_call_to_a_namesake_is_no_use_of_a_new_method():
    source = "class Options:\n%s    def build(self, engine):\n%s        return engine\n"
    method = "    def table_size(self, size):\n        self.size = size\n"
    call = "".join(f"        engine.{name}(1)\n" for name in ("table_size", "a", "b", "c", "d"))
    text = text_of(changed("a.py", source % ("", ""), source % (method, call)))
    assert text.startswith("Adds the method `Options.table_size`.")


def test_a_condition_that_becomes_a_block_is_no_replacement():
    before = 'def run\n  puts "Finished the run in #{time}" if options[:debug]\nend\n'
    after = (
        'def run\n  if options[:debug]\n    puts "Finished the run in #{time.round}"\n  end\nend\n'
    )
    assert text_of(changed("a.rb", before, after)) == "Changes `run`."


def test_a_function_is_not_mistaken_for_its_new_namesake():
    source = "def render(shell):\n%s    return shell.name\n"
    old = changed("conda.py", source % "", source % "    if shell.in_pixi:\n        return None\n")
    new = changed("pixi.py", "A = 1\n", "A = 1\ndef render(tool):\n    yield tool.version\n")
    assert "`render` now" not in describe(context_of(old, new), "Support pixi").text


def test_a_comment_that_comes_with_its_code_is_not_the_change():
    body = "    # Guide pages are what most readers want first.\n    a = 1\n    b = 2\n    c = 3\n"
    before, after = "def rank():\n    go()\n", f"def rank():\n    go()\n{body}"
    assert "Adds a note" not in text_of(changed("a.py", before, after))


def test_a_line_that_is_split_loses_nothing():
    source = "class PoolTest {\n  %s fun warms() {\n    go()\n  }\n}\n"
    after = source % '@Disabled("flaky")\n  @Test\n '
    assert "Replaces" not in text_of(changed("PoolTest.kt", source % "@Test", after))


def test_a_variable_is_no_use_of_the_function_of_its_name():
    source = "class Pool\n  def start\n%s    go\n  end\n\n  private\n%send\n"
    after = source % ("    @dump = options[:dump]\n", "\n  def dump\n    puts threads\n  end\n")
    assert "used in" not in text_of(changed("pool.rb", source % ("", ""), after))


def test_a_reworded_heading_is_not_only_an_addition():
    source = "# Guide\n\n## How to inspect %s tests\n\nRun them.\n"
    assert text_of(changed("docs/a.md", source % "tap", source % "node")) == (
        "In `docs/a.md`, replaces the section “How to inspect tap tests” "
        "with the section “How to inspect node tests”."
    )


def test_a_new_class_is_named_though_its_docstring_repeats_the_title():
    after = 'A = 1\nclass Flag:\n    """Common daemon option."""\n'
    context = context_of(changed("a.py", "A = 1\n", after))
    assert "`Flag`" in describe(context, "Add a common daemon option").text


def test_a_key_with_a_rewritten_value_is_not_new():
    source = "jobs:\n  check:\n    if: %s\n    runs-on: ubuntu\n"
    before = source % ">-\n      contains(labels, 'triage') &&\n      open"
    assert "Adds" not in text_of(changed(".github/workflows/a.yml", before, source % '"!draft"'))


def test_annotations_are_not_new_parameters():
    source = "def name(%s):\n    return host\n"
    after = source % "host: str, port: int = 1"
    assert text_of(changed("a.py", source % "host, port=1", after)) == (
        "Adds type annotations to `name`."
    )


def test_the_name_of_a_receiver_is_no_part_of_a_signature():
    source = "package a\n\nfunc (%s*Log) Kind() int {\n\treturn 1\n}\n"
    assert "signature" not in text_of(changed("a.go", source % "l ", source % ""))


def test_lines_of_a_script_are_not_quoted_as_one():
    source = "misspell -error .\n\n%sfor name in a b; do\n  vet\ndone\n"
    assert "Replaces" not in text_of(changed("vet.sh", source % "", source % "CONFIG=x.toml\n"))


def test_a_repeated_statement_that_is_hoisted_is_not_removed():
    source = "def read(h):\n%s    if h.ready:\n%s        take(h)\n    else:\n%s        wait(h)\n"
    line = "    h.pending_reads += 1\n"
    before, after = source % ("", f"    {line}", f"    {line}"), source % (line, "", "")
    assert "Removes" not in text_of(changed("a.py", before, after))


def test_an_expression_with_two_successors_is_replaced_only_in_part():
    source = "def first():\n    send(%s)\n\n\ndef second():\n    post(%s)\n"
    before, after = source % ("parse(raw)", "parse(raw)"), source % ("cached.value", "fresh.text")
    assert "Replaces `parse(raw)`" not in text_of(changed("a.py", before, after))


def test_a_comment_that_moves_with_its_code_is_not_the_aim():
    body = "    # Get the integration to check the settings.\n    found = lookup(name)\n"
    source = "def handle(name):\n    start()\n%s    stop()\n"
    before = source % "    fill(name)\n" + f"\n\ndef fill(name):\n{body}    show(found)\n"
    assert "to get the" not in text_of(changed("a.py", before, source % body))


def test_a_renamed_step_is_not_new():
    before = "steps:\n  - name: Set up tools\n    run: a\n"
    after = "steps:\n  - name: Fetch\n    run: b\n  - name: Set up the tools\n    run: a\n"
    assert "the step" not in text_of(changed(".github/workflows/ci.yml", before, after))


def test_a_check_that_moves_to_another_function_is_not_new():
    check = "    if len(%s) > largest_request:\n        raise TooLarge\n"
    source = "def send(raw):\n%s    post(raw)\n\n\ndef build(body):\n%s    return body\n"
    before, after = source % (check % "raw", ""), source % ("", check % "body")
    assert "now raises" not in text_of(changed("a.py", before, after))


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.rs", "/// ```\n/// assert!(f(%s));\n/// ```\npub fn f() {}\n"),
        ("a.py", 'def f():\n    """\n    >>> f(%s)\n    """\n'),
    ],
)
def test_an_example_that_runs_is_more_than_a_comment(path, source):
    assert phrases(changed(path, source % 1, source % 2)) == ["changes only documentation"]


@pytest.mark.parametrize(("owner", "is_test"), [("Timer", False), ("TestTimer", True)])
def test_a_method_is_a_test_only_where_a_runner_collects_it(owner, is_test):
    before = f"class {owner}:\n    runs = 1\n"
    after = f"{before}    def test_single(self):\n        wait()\n"
    assert (
        "adds test test_single" in phrases(changed("tests/test_a.py", before, after))
    ) is is_test
