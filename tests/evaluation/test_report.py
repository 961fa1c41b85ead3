import io
import sys
from dataclasses import replace

import pytest
from rich.console import Console

from patchexplainer.model.evaluation.display import verdicts
from patchexplainer.model.evaluation.page import render_page
from patchexplainer.model.evaluation.predictions import Prediction
from patchexplainer.model.evaluation.preview import Preview, Previewed, Verdict, tally
from patchexplainer.model.evaluation.report import build_report, prefix_accuracy
from patchexplainer.model.evaluation.terminal import print_report
from patchexplainer.model.records import Finding
from tests.evaluation.replayed import Page

MARKUP = "</td><script>x()</script><img src=x> [/bold] :smile: {{ 7*7 }} &amp;"
RIGHT, WRONG = "Fix the leak", "Bump a version"


def row(title=RIGHT, reference=RIGHT, text="", **others):
    others = {"nngen": "", "last_title": "", **others}
    return Prediction(
        text, "abc1234", "diff", False, title, "diff", text, reference, text, others, "", ""
    )


def report_of(rows, text="app"):
    return build_report(rows, source=text, setup=[text], notes=[text], semantic=False)


def previewed(report, text):
    verdict = Verdict(f"So {text}", ("title",), unasked=(Finding("style", text, text, text),))
    pull = Previewed(1, "abc1234", "", text, f"So {text}", "", (verdict,))
    return replace(report, preview=Preview("github", (tally([verdict]),), (text,), (pull,)))


def test_titles_stay_text_on_a_page_that_loads_nothing():
    def page(text):
        rows = [row(text, text, f"So {text}", **{text: text})] * 2
        return Page(render_page(previewed(report_of(rows, text), text), rows))

    plain, marked = page("plain"), page(MARKUP)
    assert marked.tags == plain.tags
    assert MARKUP in marked.text
    assert "svg" in marked.tags and "script" not in marked.tags
    assert marked.links == plain.links and all(link.startswith("#") for link in marked.links)


def test_titles_stay_text_in_the_terminal():
    text = f"{MARKUP}\x1b[2J\x07\u202e"
    rows, output = [row(text, text, **{text: text})], io.StringIO()
    report = previewed(report_of(rows, text), f"{text} &#x202e;")
    print_report(Console(file=output, width=300), report, rows)
    assert f"suggested {MARKUP}" in output.getvalue() and f"#1 {MARKUP}" in output.getvalue()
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


def test_without_torch_semantic_similarity_is_left_out_with_a_note(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    report = build_report([row()], source="app")
    assert report.variants == report_of([row()]).variants
    assert report.notes == (
        "SemSim is left out: it needs the `train` extra, which installs torch.",
    )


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
