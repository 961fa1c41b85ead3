from tests.changes import sketched
from tests.context.edits.code.sketches import edits_of, in_fetch


def kinds(file):
    return {each.kind for each in edits_of(file)}


def test_a_guard_that_moves_to_another_function():
    sketch = """
        . def fetch(n):
        -     if n < 0:
        -         raise Bad(n)
        .     send(n)
        . def send(n):
        +     if n < 0:
        +         raise Bad(n)
        .     write(n)
    """
    assert kinds(sketched("a.py", sketch)) == {"other"}


def test_a_condition_that_becomes_an_early_return():
    sketch = """
        - if (user != null) {
        -   send(user)
        -   close(user)
        - }
        + if (user == null) return
        + send(user)
        + close(user)
    """
    assert kinds(in_fetch("js", sketch)) == {"other"}


def test_an_expression_that_gets_a_name():
    sketch = """
        - send(n.size * 1024, 5)
        + size = n.size * 1024
        + send(size, 5)
    """
    assert kinds(in_fetch("py", sketch)) == {"other"}


def test_arguments_that_change_places_neither_come_nor_go():
    sketch = ". send(\n-     first,\n.     middle,\n.     last,\n+     first,\n. )"
    assert kinds(in_fetch("py", sketch)) <= {"statement", "other"}
    assert {each.action for each in edits_of(in_fetch("py", sketch))} == {"changed"}


def test_a_term_that_becomes_an_inner_condition():
    sketch = """
        - if (user && user.isActive) {
        + if (user) {
        +   if (user.isActive) welcome(user)
        .   send(user)
        . }
    """
    assert kinds(in_fetch("js", sketch)) == {"other"}
