import pytest

from tests.context.edits.code.sketches import edit, in_fetch, told


@pytest.mark.parametrize(
    ("suffix", "closing", "condition"),
    [
        ("java", "} catch (Bad | Worse e) { log(e); }", "Bad, Worse"),
        ("cs", "} catch (Bad e) { log(e); }", "Bad"),
        ("cpp", "} catch (const Bad& e) { log(e); }", "Bad"),
        ("php", "} catch (Bad $e) { log($e); }", "Bad"),
        ("kt", "} catch (e: Bad) { log(e) }", "Bad"),
        ("js", "} catch (e) { log(e) }", ""),
    ],
)
def test_a_try_around_old_statements(suffix, closing, condition):
    sketch = f"- send(n);\n+ try {{\n+   send(n);\n+ {closing}"
    assert told(in_fetch(suffix, sketch)) == [
        edit("guard", "added", what="catches", condition=condition)
    ]


def test_a_handler_that_goes():
    sketch = """
        . send(n)
        - rescue IOError => e
        -   log(e)
    """
    assert told(in_fetch("rb", sketch)) == [
        edit("guard", "removed", what="catches", condition="IOError")
    ]


def test_one_more_error_for_a_handler():
    sketch = """
        . try:
        .     send(n)
        - except KeyError as error:
        + except (KeyError, OSError) as error:
        .     log(error)
    """
    assert told(in_fetch("py", sketch)) == [
        edit("guard", "added", what="catches", condition="OSError")
    ]


def test_one_more_label_for_a_case():
    sketch = """
        . switch n {
        - case One:
        + case One, Two:
        .     send(n)
        . }
    """
    assert told(in_fetch("go", sketch)) == [edit("guard", "added", what="handles", condition="Two")]
