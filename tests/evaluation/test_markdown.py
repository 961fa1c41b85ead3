import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.evaluation.markdown import suggested_html, written_html
from tests.evaluation.replayed import Page

PULL = "https://github.example/acme/app/pull/7"
PLAIN_TAGS = {"p", "br", "a", "code", "pre", "em", "blockquote", "ul", "li", "h1", "hr", "strong"}
PIECES = [
    *("<script>", "<img src=x>", "</article>", "<!--", "-->", "<details>", "<sub onclick=x>"),
    *("![a](https://x.example/a.png)", "[a](https://x.example)", "<https://x.example>"),
    *("[a]: https://x.example", "[a]", "```", "`", "*", "\n", "\n\n", "> ", "- ", "# ", '"', "a"),
]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**Bold** `x`", "<p><strong>Bold</strong> <code>x</code></p>"),
        ("A Vec<u8>", "<p>A Vec&lt;u8&gt;</p>"),
        ("<details>", "<p>&lt;details&gt;</p>"),
        ("<!-- Say why. -->\nWhy", "<p>Why</p>"),
        ("![the <b>](https://x.example/a.png)", "<p>[image: the &lt;b&gt;]</p>"),
        ("[docs](https://x.example)", '<p><a title="https://x.example">docs</a></p>'),
    ],
)
def test_peoples_text_is_laid_out_and_inert(text, html):
    assert written_html(text).strip() == html


def test_a_review_keeps_its_folds_and_its_links_into_the_diff():
    text = f"<details><summary>More</summary>\n\nA <sub>[a]({PULL}/files) [b]({PULL}0/files)</sub>"
    page = Page(suggested_html(f"{text}\n\n</details>", PULL))
    assert (page.tags, page.links) == (
        ["details", "summary", "p", "sub", "a", "a"],
        [f"{PULL}/files"],
    )


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_loads_runs_or_links_anything(text):
    written, suggested = Page(written_html(text)), Page(suggested_html(text, PULL))
    assert PLAIN_TAGS.issuperset(written.tags) and (PLAIN_TAGS | {"details"}) >= {*suggested.tags}
    assert written.links == suggested.links == []
