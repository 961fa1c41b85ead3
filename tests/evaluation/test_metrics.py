import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.backends.embedding import embed
from patchexplainer.model.evaluation import metrics
from patchexplainer.model.evaluation.scores import estimate, estimate_share, score_rows

LEXICAL = [
    metrics.bleu,
    metrics.meteor,
    metrics.rouge_l,
    metrics.exact_match,
    metrics.edit_similarity,
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fix(API): read_file", "fix ( api ) : read _ file"),
        ("don't re-read a/b", "don't re-read a / b"),
        ("Bump 1.2, then 1,000.", "bump 1.2 , then 1,000 ."),
        ("utf8-only in main.py", "utf8 - only in main . py"),
    ],
)
def test_tokens(text, expected):
    assert metrics.tokens(text) == expected.split()


def test_bleu_smooths_the_higher_orders_and_punishes_brevity():
    precision = (3 / 3 * 2 / 3 * 1 / 2 * 1 / 1) ** 0.25
    expected = 100 * precision * math.exp(1 - 6 / 4)
    assert metrics.bleu("Fix leak in the parser", "fix leak parser") == pytest.approx(expected)


def test_rouge_l_favours_recall():
    expected = 100 * 2.44 * 1.0 * 0.6 / (0.6 + 1.44 * 1.0)
    assert metrics.rouge_l("Fix leak in the parser", "fix leak parser") == pytest.approx(expected)


def test_meteor_matches_stems_but_not_synonyms():
    assert metrics.meteor("fixed leaks", "fix leak") == pytest.approx(100 * (1 - 0.5 / 2**3))
    assert metrics.meteor("car", "automobile") == 0


def test_only_edit_similarity_sees_case():
    assert metrics.exact_match("Fix  it", "fix it") == 100
    assert metrics.edit_similarity("Fix it", "fix it") == pytest.approx(100 * 5 / 6)


@pytest.mark.parametrize("metric", LEXICAL)
def test_an_empty_prediction_scores_nothing(metric):
    assert metric("Fix it", "") == 0


@given(st.text(), st.text())
def test_scores_stay_between_0_and_100(reference, prediction):
    assert all(0 <= metric(reference, prediction) <= 100 + 1e-9 for metric in LEXICAL)


@given(st.text().filter(str.split))
def test_a_title_scores_100_against_itself(title):
    for metric in set(LEXICAL) - {metrics.meteor}:
        assert metric(title, title) == pytest.approx(100)


def test_semantic_similarity_follows_meaning():
    predictions = ["Fix a memory leak", "Free the buffer that leaked", "Translate the menu", ""]
    scores = score_rows(["Fix a memory leak"] * 4, predictions)["semantic_similarity"]
    assert scores[0] == pytest.approx(100, abs=0.01)
    assert scores[1] > 40 > scores[2]
    assert scores[3] == 0


def test_an_embedding_does_not_depend_on_its_batch():
    together = embed(["word " * 1000, "Fix a leak"])
    assert together[1] == pytest.approx(embed(["Fix a leak"])[0], abs=1e-5)
    assert embed([]).shape == (0, 384)


def test_the_interval_is_two_standard_errors_whatever_the_order():
    values = np.random.default_rng(1).normal(30, 10, 400)
    found = estimate(values)
    assert found.high - found.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)
    assert found == estimate(values[::-1])


def test_one_row_gives_no_interval():
    assert estimate(np.array([40.0])).low is None


def test_ten_misses_do_not_prove_a_share_of_zero():
    assert estimate_share(np.zeros(10)).high == pytest.approx(27.75, abs=0.01)
