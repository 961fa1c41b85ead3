import pytest

from tests.context.edits.code.sketches import edit, in_fetch, told


@pytest.mark.parametrize("suffix", ["py", "rb", "js", "go", "rs", "java", "php", "swift"])
def test_a_message(suffix):
    sketch = '- warn("could not open it");\n+ warn("cannot open it");'
    assert told(in_fetch(suffix, sketch)) == [
        edit("text", "changed", what="message", old="could not open it", new="cannot open it")
    ]


def test_of_a_long_message_only_the_words_that_differ():
    message = "The server has been asked three times and has {} to answer, so the upload stops"
    sketch = f'- warn("{message.format("failed")}")\n+ warn("{message.format("refused")}")'
    old, new = "and has failed to answer,", "and has refused to answer,"
    assert told(in_fetch("py", sketch)) == [
        edit("text", "changed", what="message", old=old, new=new)
    ]


def test_a_space_within_a_string_is_no_layout():
    assert told(in_fetch("py", '- join(", ")\n+ join(",")')) == [
        edit("argument", "changed", name="join", old='", "', new='","')
    ]
