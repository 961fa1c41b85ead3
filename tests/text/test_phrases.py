import pytest

from patchexplainer.model.text.phrases import Phrases

REASONS = Phrases("because; so that; this/which avoid*")


@pytest.mark.parametrize(
    ("text", "opens", "is_in"),
    [
        ("Because it leaks.", True, True),
        ("It waits, which avoids a race.", False, True),
        ("So\nthat it ends.", True, True),
        ("It also thatches roofs.", False, False),
        ("It is so", False, False),
        ("", False, False),
    ],
)
def test_phrases_are_found_as_whole_words(text, opens, is_in):
    assert (REASONS.opens(text), REASONS.is_in(text)) == (opens, is_in)
