"""The data of the perplexity explorer. The browser only selects from it and draws."""

import json
from typing import Any

import numpy as np

from wordlab.core.arrays import FloatArray
from wordlab.core.explain.perplexity import describe_cell, describe_grid, find_best_cell
from wordlab.core.formatting import format_number, format_percent
from wordlab.core.lm.perplexity_grid import PerplexityGrid


def serialize_grid(grid: PerplexityGrid, shows_best: bool) -> str:
    """Return JSON, which can be cached and so is not serialised again at every rerun."""
    cells = np.ndindex(grid.held_out.shape)
    sentences, sentence_ids = np.unique(
        [describe_cell(grid, *cell) for cell in cells], return_inverse=True
    )
    finite = np.concatenate([grid.train.ravel(), grid.held_out.ravel(), [grid.dictionary_size]])
    finite = finite[np.isfinite(finite)]
    data = {
        "ns": grid.ns,
        "alphas": grid.alphas,
        "alphaLabels": [format_number(alpha) for alpha in grid.alphas],
        "train": _to_json_values(grid.train),
        "heldOut": _to_json_values(grid.held_out),
        "crossEntropy": _to_json_values(grid.cross_entropies),
        "lowestByN": _to_json_values(grid.held_out.min(axis=1)),
        "range": [finite.min(), finite.max()],
        "dictionarySize": grid.dictionary_size,
        "best": find_best_cell(grid) if shows_best else None,
        "facts": [
            f"D = {grid.dictionary_size:,} · N = {scored:,} · {format_percent(unseen)} of held-out "
            f"{n}-grams unseen in training"
            for n, scored, unseen in zip(
                grid.ns, grid.held_out_lengths, grid.unseen_fractions, strict=True
            )
        ],
        "sentences": sentences.tolist(),
        "sentenceIds": sentence_ids.reshape(grid.held_out.shape).tolist(),
        "overall": describe_grid(grid) if shows_best else "",
    }
    return json.dumps(data)


def _to_json_values(values: FloatArray) -> Any:
    """JSON has no ∞, so null represents it."""
    return np.where(np.isinf(values), np.array(None), values.round(4)).tolist()
