"""Sentence embeddings, for semantic similarity and for clustering titles."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.choice import EMBEDDING_MODEL

MAX_TOKENS = 256  # where Sentence Transformers cuts this model's input
BATCH = 64


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """A row of unit length for each text, so that a dot product is a cosine."""
    import torch

    tokenizer, model = _load()
    vectors = np.zeros((len(texts), model.config.hidden_size), dtype=np.float32)
    by_length = sorted(range(len(texts)), key=lambda row: len(texts[row]))
    for start in range(0, len(texts), BATCH):
        rows = by_length[start : start + BATCH]
        batch = tokenizer(
            [texts[row] for row in rows],
            padding=True,
            truncation=True,
            max_length=MAX_TOKENS,
            return_tensors="pt",
        ).to(model.device)
        with torch.inference_mode():
            states = model(**batch).last_hidden_state
        # The sum points the same way as the mean, and only the direction is kept.
        pooled = (states * batch["attention_mask"].unsqueeze(-1)).sum(dim=1)
        vectors[rows] = torch.nn.functional.normalize(pooled, dim=1).cpu().numpy()
    return vectors


@cache
def _load() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    from patchexplainer.model.backends.hardware import cuda_works

    logging.disable_progress_bar()
    folder = model_folder(EMBEDDING_MODEL)
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    return tokenizer, model.to("cuda" if cuda_works() else "cpu").eval()
