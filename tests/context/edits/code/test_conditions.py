import pytest

from tests.context.edits.code.sketches import edit, in_fetch, told


@pytest.mark.parametrize("suffix", ["js", "java", "cs", "c", "kt", "swift", "scala", "dart", "go"])
@pytest.mark.parametrize(
    ("old", "new", "what", "term"),
    [
        ("a", "a && b", "narrowed", "b"),
        ("a || c", "a || b || c", "widened", "b"),
        ("a && b", "b", "dropped", "a"),
        ("n < 3", "n <= 3", "", ""),
    ],
)
def test_terms(suffix, old, new, what, term):
    sketch = f"- if ({old}) {{\n+ if ({new}) {{\n.   send(n);\n. }}"
    assert told(in_fetch(suffix, sketch)) == [
        edit("condition", "changed", what=what, old=old, new=new, condition=term)
    ]


def test_a_term_of_unless_does_not_narrow():
    assert told(in_fetch("rb", "- send(n) unless a\n+ send(n) unless a && b")) == [
        edit("condition", "changed", old="a", new="a && b")
    ]


def test_a_long_condition_is_told_by_its_new_term():
    first, second = "a" * 60, "b" * 60
    sketch = f"""
        . while (
        .     {first}
        .     and {second}
        +     and n > 0
        . ):
        .     send(n)
    """
    assert told(in_fetch("py", sketch)) == [
        edit("condition", "changed", what="narrowed", condition="n > 0")
    ]
