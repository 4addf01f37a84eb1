"""Document vectors from a small pretrained sentence model. This needs the embeddings extra."""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..text.corpus import Corpus
from ..validation import validate_arguments

MODEL_NAME = "Xenova/all-MiniLM-L6-v2"
MAX_WORD_PIECES = 256  # the model's training length


def is_encoder_installed() -> bool:
    return all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers")))


@validate_arguments
def compare_embeddings(corpus: Corpus) -> pd.DataFrame:
    """Return the cosines of the model's vectors for the first 256 word pieces of each document.

    The first call downloads the model (90 MB) from Hugging Face. No text is sent.
    """
    tokenizer, session = _load_model()
    vectors = []
    for text in corpus.texts:
        ids = np.array([tokenizer.encode(text[: 20 * MAX_WORD_PIECES]).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        vectors.append(session.run(None, inputs)[0][0].mean(axis=0, dtype=float))
    rows, names = np.array(vectors) / np.linalg.norm(vectors, axis=1, keepdims=True), corpus.names
    return pd.DataFrame((rows @ rows.T).clip(-1, 1), pd.Index(names, name="document"), list(names))


@cache
def _load_model() -> tuple[Any, Any]:
    if not is_encoder_installed():
        raise InputError("This needs the embeddings extra: uv sync --extra embeddings")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the import itself would contact its maker
    import httpx2
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer, Truncation

    try:
        tokenizer_path = hf_hub_download(MODEL_NAME, "tokenizer.json")
        model_path = hf_hub_download(MODEL_NAME, "onnx/model.onnx")
    except (OSError, httpx2.HTTPError) as error:
        raise InputError(
            f"{MODEL_NAME} could not be downloaded. Is this machine online?"
        ) from error
    tokenizer = Tokenizer.from_file(tokenizer_path)
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_WORD_PIECES)
    return tokenizer.compile(), onnxruntime.InferenceSession(model_path)
