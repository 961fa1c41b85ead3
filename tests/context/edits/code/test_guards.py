import pytest

from tests.context.edits.code.sketches import edit, edits_of, in_fetch, told


@pytest.mark.parametrize(
    ("suffix", "guard"),
    [
        ("py", "if n < 0: raise Bad('x')"),
        ("rb", "raise Bad, 'x' if n < 0"),
        ("js", "if (n < 0) throw new Bad('x')"),
        ("ts", "if (n < 0) { throw new Bad('x') }"),
        ("java", 'if (n < 0) throw new Bad("x");'),
        ("cs", 'if (n < 0) throw new Bad("x");'),
        ("cpp", 'if (n < 0) throw Bad("x");'),
        ("kt", 'if (n < 0) throw Bad("x")'),
        ("swift", 'if n < 0 { throw Bad("x") }'),
        ("scala", 'if (n < 0) throw new Bad("x")'),
        ("dart", 'if (n < 0) throw Bad("x");'),
    ],
)
@pytest.mark.parametrize(
    ("mark", "action", "form"), [("+", "added", "new"), ("-", "removed", "old")]
)
def test_a_check_that_raises(suffix, guard, mark, action, form):
    assert told(in_fetch(suffix, f"{mark} {guard}\n. send(n);")) == [
        edit("guard", action, what="raises", condition="n < 0", **{form: "Bad"})
    ]


@pytest.mark.parametrize(
    ("suffix", "guard", "what", "new", "condition"),
    [
        ("go", "if n == 0 { return nil }", "returns", "nil", "n == 0"),
        ("go", "if v, ok := all[n]; ok { return v }", "returns", "v", "v, ok := all[n]; ok"),
        ("rs", "if n == 0 { return; }", "returns", "", "n == 0"),
        ("c", "if (!n) continue;", "skips", "", "!n"),
        ("php", "if ($n) { break; }", "stops", "", "$n"),
        ("rb", "return unless n.valid?", "returns", "", "!n.valid?"),
        ("swift", "guard n > 0 else { return nil }", "returns", "nil", "!(n > 0)"),
        ("py", "if n: close(n)", "calls", "close(n)", "n"),
        ("py", "if n is None: n = 3", "sets", "n = 3", "n is None"),
    ],
)
def test_outcomes(suffix, guard, what, new, condition):
    assert told(in_fetch(suffix, f"+ {guard}\n. send(n);")) == [
        edit("guard", "added", what=what, new=new, condition=condition)
    ]


def test_statements_that_come_under_a_condition():
    sketch = """
        - send(n)
        + if n > 0:
        +     send(n)
    """
    assert told(in_fetch("py", sketch)) == [
        edit("guard", "added", what="runs", new="send(n)", condition="n > 0")
    ]


def test_statements_that_leave_their_condition():
    sketch = """
        - if n > 0 {
        -     open(n)
        -     send(n)
        - }
        + open(n)
        + send(n)
    """
    assert told(in_fetch("go", sketch)) == [
        edit("guard", "removed", what="runs", condition="n > 0")
    ]


def test_a_guard_within_a_new_condition_carries_both():
    sketch = """
        + if (a || b) {
        +   if (n < 0) return 1
        + }
        . send(n)
    """
    assert told(in_fetch("js", sketch)) == [
        edit("guard", "added", what="returns", new="1", condition="(a || b) && n < 0")
    ]


def test_a_guard_within_an_old_condition_carries_both():
    sketch = """
        . if (open) {
        +   if (n < 0) return 1
        .   send(n)
        . }
    """
    assert told(in_fetch("js", sketch)) == [
        edit("guard", "added", what="returns", new="1", condition="open && n < 0")
    ]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("if (a) { b() } else {", "}"), ("all.forEach(() => {", "})"), ("try {} catch (e) {", "}")],
)
def test_a_guard_that_more_than_conditions_lead_to_has_no_outcome(opening, closing):
    sketch = f". {opening}\n+   if (n < 0) return 1\n.   send(n)\n. {closing}"
    assert told(in_fetch("js", sketch)) == [
        edit("guard", "added", what="handles", new="return 1", condition="n < 0")
    ]


def test_an_arm_in_the_middle_of_a_chain_changes_no_condition():
    sketch = """
        . if a {
        .     one()
        + } else if b {
        +     two()
        . } else if c {
        .     three()
        . }
    """
    assert told(in_fetch("go", sketch)) == [
        edit("guard", "added", what="handles", new="two()", condition="b")
    ]


def test_a_case():
    sketch = """
        . match n {
        .     1 => one(),
        +     2 => two(),
        . }
    """
    assert told(in_fetch("rs", sketch)) == [
        edit("guard", "added", what="handles", new="two()", condition="2")
    ]


def test_of_a_long_branch_only_the_condition_is_told():
    sketch = """
        + if n:
        +     for part in n:
        +         write(part)
        +     close()
        . send(n)
    """
    assert [(e.kind, e.what, e.new_lines) for e in edits_of(in_fetch("py", sketch))] == [
        ("guard", "handles", ((2, 2),)),
        ("other", "", ((3, 5),)),
    ]
