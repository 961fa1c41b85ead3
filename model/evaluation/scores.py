"""Every metric over many rows, and how far each mean can be trusted."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from patchexplainer.model.backends.embedding import embed
from patchexplainer.model.choice import EMBEDDING_MODEL
from patchexplainer.model.evaluation import metrics

Values = NDArray[np.float64]

CONFIDENCE = 0.95
RESAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Metric:
    label: str
    meaning: str
    variant: str
    share: bool = False  # each row scores 0 or 100


METRICS = {
    "bleu": Metric(
        "BLEU",
        "how many runs of one to four words the two titles share",
        "B-Norm: smoothed sentence BLEU-4 on mteval-v11a tokens, lower case",
    ),
    "meteor": Metric(
        "METEOR",
        "how many words they share, where 'fixes' matches 'fixed'",
        "NLTK's, matching by form and Porter stem, without synonyms",
    ),
    "rouge_l": Metric(
        "ROUGE-L",
        "how many words they share in the same order",
        "sentence F-score on words, beta 1.2, lower case",
    ),
    "exact_match": Metric(
        "Exact",
        "how often they are the same, word for word",
        "the same words, apart from case and spacing",
        share=True,
    ),
    "semantic_similarity": Metric(
        "SemSim",
        "how close they are in meaning, as a small model judges it",
        f"cosine of {EMBEDDING_MODEL} embeddings",
    ),
    "edit_similarity": Metric(
        "Edit",
        "how little typing turns one into the other",
        "1 - Levenshtein distance / longer length, case kept",
    ),
    "prefix_accuracy": Metric(
        "Prefix",
        "how often they start with the same prefix, such as 'fix(api):', or with none",
        "the same prefix, such as 'fix(api):', or none in both",
        share=True,
    ),
}
NO_SEMANTIC = "SemSim is left out: it needs the `train` extra, which installs torch."


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean and its confidence interval. One row gives no interval."""

    mean: float
    low: float | None
    high: float | None


def score_rows(
    references: Sequence[str], predictions: Sequence[str], *, semantic: bool = True
) -> dict[str, Values]:
    """Each metric's value for each row. Prefix accuracy, which is for titles, is left out.

    So is semantic similarity, in an install that lacks torch.
    """
    pairs = list(zip(references, predictions, strict=True))
    scores = {
        name: np.array([getattr(metrics, name)(*pair) for pair in pairs], dtype=np.float64)
        for name in ("bleu", "meteor", "rouge_l", "exact_match", "edit_similarity")
    }
    if semantic:
        with suppress(ModuleNotFoundError):
            scores["semantic_similarity"] = _semantic_similarity(references, predictions)
    return {name: scores[name] for name in METRICS if name in scores}


def estimate(values: Values) -> Estimate:
    """The mean with a seeded percentile bootstrap, which suits scores that are far from normal."""
    if len(values) < 2:
        return Estimate(float(values.mean()), None, None)
    random = np.random.default_rng(0)
    # Sorted, so that the order in which the rows came does not move the interval.
    ordered = np.sort(values)
    means = [random.choice(ordered, len(ordered)).mean() for _ in range(RESAMPLES)]
    low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(float(ordered.mean()), float(low), float(high))


def estimate_share(values: Values) -> Estimate:
    """Wilson's interval. A bootstrap would claim certainty from a few rows that all score 0."""
    share, count = float(values.mean()) / 100, len(values)
    if count < 2:
        return Estimate(100 * share, None, None)
    weight = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / count
    centre = (share + weight / 2) / (1 + weight)
    reach = (weight * share * (1 - share) + weight**2 / 4) ** 0.5 / (1 + weight)
    return Estimate(100 * share, 100 * max(0.0, centre - reach), 100 * min(1.0, centre + reach))


def _semantic_similarity(references: Sequence[str], predictions: Sequence[str]) -> Values:
    texts = list(dict.fromkeys([*references, *predictions]))
    vectors = dict(zip(texts, embed(texts), strict=True))
    cosines = [
        # The model gives even an empty line a direction, which is near many short titles.
        vectors[reference] @ vectors[prediction]
        if reference and prediction
        else reference == prediction
        for reference, prediction in zip(references, predictions, strict=True)
    ]
    return 100 * np.clip(np.array(cosines, dtype=np.float64), -1, 1)
