"""Sampling text from a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import FloatArray, IntArray, find_top_indices
from ..errors import InputError
from ..text.tokenization import tokenize_text
from ..text.tokenizers import Tokenizer
from ..validation import PositiveInt, validate_arguments
from .base import LanguageModel
from .dictionary import END, START, VISIBLE_SPACE


class SampledToken(NamedTuple):
    id: int
    text: str
    context: tuple[int, ...] = ()
    is_given: bool = False  # part of the opening


@dataclass(frozen=True)
class GeneratedText:
    tokens: list[SampledToken]  # including </s>
    tokenizer: Tokenizer

    @property
    def text(self) -> str:
        return self.format_prefix(len(self.tokens))

    def format_prefix(self, length: int) -> str:
        """Return the text of the first `length` tokens."""
        tokens = self.tokens[:length]
        if self.tokenizer.counts_spaces:  # sentences need a space token between them
            texts = (" " if token.id == END else token.text for token in tokens)
            return self.tokenizer.detokenize(texts).rstrip()
        return self.tokenizer.detokenize(token.text for token in tokens if token.id != END)


@dataclass(frozen=True)
class Sampler:
    """The changes to a distribution before a token is drawn. See `sample_text`."""

    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0

    def __post_init__(self) -> None:
        if not self.temperature > 0:
            raise InputError(f"temperature must be above 0, got {self.temperature}.")
        if not 0 < self.top_p <= 1:
            raise InputError(f"top_p must be above 0 and at most 1, got {self.top_p}.")

    def compute_distribution(
        self, model: LanguageModel, context: Sequence[int]
    ) -> tuple[Sequence[int], IntArray, FloatArray]:
        """Return the context that is used, the possible ids, and their tempered probabilities."""
        ids, probabilities = model.compute_next_distribution(context)
        is_possible = (ids != START) & (probabilities > 0)
        if not is_possible.any():  # an unsmoothed model has no distribution after a new context
            return self.compute_distribution(model, context[1:])
        weights = (probabilities[is_possible] / probabilities[is_possible].max()) ** (
            1 / self.temperature
        )
        return context, ids[is_possible], weights / weights.sum()

    def cut_distribution(self, probabilities: FloatArray) -> FloatArray:
        """Return `probabilities` with 0 outside the top k and the top p, renormalised."""
        if self.top_k is None and self.top_p == 1:
            return probabilities
        kept = find_top_indices(probabilities, self.top_k or len(probabilities))
        masses = probabilities[kept].cumsum()
        if self.top_p < 1:
            kept = kept[: np.searchsorted(masses / masses[-1], self.top_p - 1e-12) + 1]
        result = np.zeros(len(probabilities))
        result[kept] = probabilities[kept] / masses[len(kept) - 1]
        return result

    def tabulate_distribution(
        self, model: LanguageModel, token: SampledToken, count: int | None = None
    ) -> pd.DataFrame:
        """Return the "probability", and that "after the cut", in the context of `token`.

        The rows are the `count` likeliest words, and `token`. None is every possible word.
        """
        _, ids, probabilities = self.compute_distribution(model, token.context)
        top_indices = find_top_indices(probabilities, count or len(ids))
        indices = pd.unique(np.append(top_indices, np.flatnonzero(ids == token.id)))
        columns = {
            "probability": probabilities,
            "after the cut": self.cut_distribution(probabilities),
        }
        words = pd.Index(model.dictionary.decode_ids(ids[indices]), name="next word")
        return pd.DataFrame({name: values[indices] for name, values in columns.items()}, words)


@validate_arguments
def sample_text(
    model: LanguageModel,
    seed: int = 0,
    opening: str = "",
    temperature: float = 1.0,
    at_least: int = 0,
    at_most: int = 100,
    top_k: PositiveInt | None = None,
    top_p: float = 1.0,
    taken_words: Sequence[str] = (),
) -> GeneratedText:
    """Sample whole sentences, each token with probability proportional to P^(1 / temperature).

    Args:
        model: The language model.
        seed: The seed of the random generator.
        opening: Text for the sample to continue.
        temperature: Above 1 flattens the distribution, and below 1 sharpens it.
        at_least: The minimum number of tokens. 0 gives one sentence.
        at_most: The maximum number of sampled tokens.
        top_k: The number of likeliest tokens to sample from. None is all.
        top_p: Of those, keep the fewest whose renormalised probabilities add up to this much.
        taken_words: Tokens to take in place of the first draws, where the model allows them.

    Returns:
        The tokens with their contexts, and their `text`.
    """
    sampler = Sampler(temperature, top_k, top_p)
    generator = np.random.default_rng([seed, model.n])
    given = model.options.filter_tokens(tokenize_text(opening, model.tokenizer))
    pairs = zip(model.dictionary.encode_tokens(given).tolist(), given.document(0), strict=True)
    tokens = [SampledToken(token_id, text, is_given=True) for token_id, text in pairs]
    padding = [START] * (model.n - 1) if model.options.markers else []
    history = padding + [token.id for token in tokens]

    taken_ids = model.dictionary.encode_words(taken_words).tolist()

    for step in range(at_most):
        context: Sequence[int] = history[max(len(history) - model.n + 1, 0) :]
        context, ids, probabilities = sampler.compute_distribution(model, context)
        probabilities = sampler.cut_distribution(probabilities)
        ids, probabilities = ids[probabilities > 0], probabilities[probabilities > 0]
        index = np.searchsorted(probabilities[:-1].cumsum(), generator.random(), side="right")
        is_taken = step < len(taken_ids) and taken_ids[step] in ids
        token_id = taken_ids[step] if is_taken else int(ids[index])
        (text,) = model.dictionary.decode_ids([token_id])
        tokens.append(
            SampledToken(token_id, " " if text == VISIBLE_SPACE else text, tuple(context))
        )
        history = padding if token_id == END else [*history, token_id]
        if token_id == END and len(tokens) > at_least:
            break
    return GeneratedText(tokens, model.tokenizer)


@validate_arguments
def tabulate_cut(
    model: LanguageModel,
    opening: str = "",
    temperature: float = 1.0,
    top_k: PositiveInt | None = None,
    top_p: float = 1.0,
) -> pd.DataFrame:
    """Return the distribution that follows `opening`: "probability", and "after the cut".

    `sample_text` describes the parameters.
    """
    token = sample_text(model, opening=opening, at_most=1).tokens[-1]
    return Sampler(temperature, top_k, top_p).tabulate_distribution(model, token)
