"""Group titles by what they say. A title's group is the answer to the second objective."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import pairwise_distances_argmin
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from patchexplainer.model.backends.embedding import embed
from patchexplainer.model.training.recipe import Algorithm, Embedding

_VOCABULARY = 20_000
_DIMENSIONS = 64
# Agglomerative clustering and DBSCAN compare every pair, so they are fitted on a sample.
_SAMPLE = 4_000
_NEIGHBOURS = 5


def cluster_titles(
    titles: Sequence[str],
    count: int,
    *,
    algorithm: Algorithm = "kmeans",
    embedding: Embedding = "tfidf",
    seed: int = 0,
) -> list[int]:
    """A label for each title: at most `count` of them, numbered from 0, the commonest first."""
    count = min(count, len(set(titles)))
    if count < 2:
        return [0] * len(titles)
    vectors = embed(titles) if embedding == "neural" else _tfidf(titles)
    with warnings.catch_warnings():
        # Repeated titles leave fewer clusters than were asked for, which is allowed.
        warnings.simplefilter("ignore", ConvergenceWarning)
        labels = _fit(vectors, count, algorithm, seed).tolist()
    ranks = {label: rank for rank, (label, _) in enumerate(Counter(labels).most_common())}
    return [min(ranks[label], count - 1) for label in labels]


def _tfidf(titles: Sequence[str]) -> Any:
    # Punctuation counts too: it carries the form of a prefix, and no title is left without terms.
    return TfidfVectorizer(
        token_pattern=r"\w+|\S", max_features=_VOCABULARY, sublinear_tf=True, dtype=np.float32
    ).fit_transform(titles)


def _fit(vectors: Any, count: int, algorithm: Algorithm, seed: int) -> Any:
    if algorithm == "kmeans":
        return KMeans(count, n_init=1, random_state=seed).fit_predict(vectors)
    points = _dense(vectors, seed)
    if algorithm == "gaussian":
        return GaussianMixture(count, covariance_type="diag", random_state=seed).fit_predict(points)
    chosen = np.sort(np.random.default_rng(seed).permutation(len(points))[:_SAMPLE])
    sample = points[chosen]
    model = AgglomerativeClustering(count) if algorithm == "agglomerative" else _dbscan(sample)
    return model.fit_predict(sample)[pairwise_distances_argmin(points, sample)]


def _dense(vectors: Any, seed: int) -> Any:
    if min(vectors.shape) > _DIMENSIONS:
        vectors = TruncatedSVD(_DIMENSIONS, random_state=seed).fit_transform(vectors)
    elif not isinstance(vectors, np.ndarray):
        vectors = vectors.toarray()
    return normalize(vectors.astype(np.float64))


def _dbscan(points: Any) -> Any:
    """The radius is the one that makes a quarter of the points dense; the noise is one cluster."""
    neighbours = min(_NEIGHBOURS, len(points))
    distances, _ = NearestNeighbors(n_neighbors=neighbours).fit(points).kneighbors(points)
    return DBSCAN(eps=max(np.quantile(distances[:, -1], 0.25), 1e-6), min_samples=neighbours)
