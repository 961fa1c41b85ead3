import io
from html.parser import HTMLParser

import pytest
from rich.console import Console

from patchexplainer.model.evaluation.display import verdicts
from patchexplainer.model.evaluation.page import render_page
from patchexplainer.model.evaluation.predictions import Prediction
from patchexplainer.model.evaluation.report import build_report, prefix_accuracy
from patchexplainer.model.evaluation.terminal import print_report

MARKUP = "</td><script>x()</script><img src=x> [/bold] :smile: {{ 7*7 }} &amp;"
RIGHT, WRONG = "Fix the leak", "Bump a version"


def row(title=RIGHT, reference=RIGHT, text="", **others):
    others = {"nngen": "", "last_title": "", **others}
    return Prediction(
        text, "abc1234", "diff", False, title, "diff", text, reference, text, others, "", ""
    )


def report_of(rows, text="app"):
    return build_report(rows, source=text, setup=[text], notes=[text], semantic=False)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_titles_stay_text_on_a_page_that_loads_nothing():
    def page(text):
        rows = [row(text, text, text, **{text: text})] * 2
        return Page(render_page(report_of(rows, text), rows))

    plain, marked = page("plain"), page(MARKUP)
    assert marked.tags == plain.tags
    assert MARKUP in marked.text
    assert "svg" in marked.tags and "script" not in marked.tags
    assert marked.links == ["#examples"]


def test_titles_stay_text_in_the_terminal():
    text = f"{MARKUP}\x1b[2J\x07\u202e"
    rows, output = [row(text, text, **{text: text})], io.StringIO()
    print_report(Console(file=output, width=300), report_of(rows, text), rows)
    assert f"suggested {MARKUP}" in output.getvalue()
    assert not set("\x1b\x07\u202e") & set(output.getvalue())


@pytest.mark.parametrize(
    ("ours", "theirs", "finding"),
    [
        ([RIGHT] * 10, [WRONG] * 10, "+100.0 (+100.0 to +100.0), better"),
        ([WRONG] * 10, [RIGHT] * 10, "worse"),
        ([RIGHT, WRONG] * 5, [WRONG, RIGHT] * 5, "no clear difference"),
        ([RIGHT] * 3, [WRONG] * 3, "too few to tell"),
    ],
)
def test_the_verdict_follows_the_paired_interval(ours, theirs, finding):
    rows = [row(title, nngen=other) for title, other in zip(ours, theirs, strict=True)]
    (sentence,) = verdicts(report_of(rows).groups["all"])
    assert sentence.startswith("BLEU against NNGen") and sentence.endswith(f"{finding}.")


def test_a_single_kind_is_shown_once():
    assert list(report_of([row()]).shown_groups()) == ["diff"]


@pytest.mark.parametrize(
    ("reference", "title", "expected"),
    [
        ("fix(api): one", "fix(api): two", 100),
        ("fix(api): one", "fix: one", 0),
        ("[UI] One", "One", 0),
        ("One thing", "Another", 100),
        ("One thing", "", 0),
    ],
)
def test_prefix_accuracy(reference, title, expected):
    assert prefix_accuracy(reference, title) == expected
