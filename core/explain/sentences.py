"""The score of a typed text, token by token and sentence by sentence."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..formatting import format_number
from ..lm.base import LanguageModel, compute_perplexity
from ..lm.dictionary import START, UNKNOWN
from ..lm.ngram_model import NgramModel
from ..text.corpus import Corpus
from ..text.sentences import is_terminator
from ..text.tokenization import apply_tokenizer
from ..text.tokens import Tokens
from ..validation import validate_arguments

MAX_PRINTED_FACTORS = 24


@dataclass(frozen=True)
class ScoredText:
    # Columns: token, read as, context, probability (NaN if not predicted), bits, sentence.
    tokens: pd.DataFrame
    log_probability: float  # natural logarithm
    length: int  # N
    perplexity: float

    @property
    def predicted(self) -> pd.DataFrame:
        return self.tokens.dropna(subset="probability")

    def list_impossible_ngrams(self) -> list[str]:
        """Return the n-grams with probability 0, each ending in the token as typed."""
        rows = self.tokens[self.tokens["probability"] == 0]
        return list(dict.fromkeys((rows["context"] + " " + rows["token"]).str.strip()))

    def format_derivation(self) -> list[str]:
        factors = [format_number(factor, 4) for factor in self.predicted["probability"]]
        if len(factors) > MAX_PRINTED_FACTORS:
            factors[MAX_PRINTED_FACTORS:] = ["…"]
        log = self.log_probability
        underflows = -700 > log > -np.inf
        return [
            f"P = {' × '.join(factors)}"
            + ("" if underflows else f" = {format_number(np.exp(log))}"),
            f"ln P = {format_number(log)}, log₂ P = {format_number(log / np.log(2))}, "
            f"log₁₀ P = {format_number(log / np.log(10))}",
            f"perplexity = exp(−ln P / N) = exp({format_number(-log)} / {self.length}) "
            f"= {format_number(self.perplexity, 7)}",
        ]


def split_typed_sentences(text: str) -> list[str]:
    """Split `text` at line ends and at typed markers.

    >>> split_typed_sentences("<s> I am </s> <s> Sam </s>\\nGreen eggs")
    ['I am', 'Sam', 'Green eggs']
    """
    return list(filter(None, map(str.strip, re.split(r"\n|</?s>", text))))


def tokenize_typed_text(model: LanguageModel, text: str) -> Tokens:
    return apply_tokenizer(Corpus.from_texts(split_typed_sentences(text)), model.tokenizer)


@validate_arguments
def score_text(model: LanguageModel, text: str) -> ScoredText:
    """Score `text`, in which each line is a sentence.

    Returns:
        Each token's probability and surprisal −log₂ P, and the `perplexity` of the whole.
    """
    encoded = model.encode_text(tokenize_typed_text(model, text))
    length = encoded.compute_total_length(model.n)
    logs = model.compute_log_probabilities(encoded)
    total = float(logs.sum())
    logs = np.where(encoded.find_scored_positions(model.n), logs, np.nan)
    typed_tokens = iter(encoded.tokens.decode_ids(encoded.tokens.ids))
    rows, history, sentence = [], [], 0
    words = model.dictionary.decode_ids(encoded.ids)
    for word_id, word, log in zip(encoded.ids, words, logs, strict=True):
        if word_id == START:
            history = [word] * (model.n - 1) if model.options.markers else []
            sentence = sentence + 1
            rows += [(word, word, "", np.nan, np.nan, sentence)] * len(history)
            continue
        token = next(typed_tokens) if word_id >= UNKNOWN else word
        context = " ".join(history[max(len(history) - model.n + 1, 0) :])
        rows.append((token, word, context, np.exp(log), abs(log) / np.log(2), sentence))
        history.append(word)
    columns = ["token", "read as", "context", "probability", "bits", "sentence"]
    perplexity = float(compute_perplexity(total, length))
    return ScoredText(pd.DataFrame(rows, columns=columns), total, length, perplexity)


def tabulate_sentences(model: LanguageModel, text: str) -> pd.DataFrame:
    """Return ln P, N and the perplexity of each sentence in `text`."""
    tokens = model.options.filter_tokens(tokenize_typed_text(model, text))
    sentences = pd.Index(map(model.tokenizer.detokenize, tokens.list_sentences()), name="sentence")
    scores = model.sentence_scores(tokens).set_axis(sentences)
    return scores.rename(columns={"log probability": "ln P"})


def find_missing_terminator(model: NgramModel, text: str) -> str:
    """Return the mark that ends most training sentences, or "" if a line of `text` has one."""
    train = model.counts.train
    if train is None or not model.options.markers or not model.options.punctuation:
        return ""
    typed, tokens = tokenize_typed_text(model, text), train.tokens
    last_ids = typed.ids[np.unique(typed.document_bounds)[1:] - 1]
    if not len(last_ids) or not np.all(
        (typed.is_word & ~is_terminator(typed.vocabulary))[last_ids]
    ):
        return ""
    counts = np.bincount(
        tokens.ids[tokens.sentence_bounds[1:] - 1], minlength=len(tokens.vocabulary)
    )
    counts[tokens.is_word | ~is_terminator(tokens.vocabulary)] = 0
    if 2 * counts.sum() <= tokens.sentence_count:
        return ""
    return model.tokenizer.detokenize(["", tokens.vocabulary[counts.argmax()].as_py()])


def select_example_sentence(tokens: Tokens) -> str:
    """Return the first sentence of 6 to 14 tokens, or else the start of the text."""
    lengths = np.diff(tokens.sentence_bounds[:200])
    index = int(np.argmax((lengths >= 6) & (lengths <= 14)))
    start, end = tokens.sentence_bounds[index : index + 2]
    return str(tokens.format_spans(np.array([start]), np.array([min(end, start + 40)]))[0]).strip()


def find_impossible_ngrams(model: LanguageModel, text: Tokens, count: int = 20) -> list[str]:
    """Return the first `count` distinct n-grams of `text` that have probability 0."""
    encoded = model.encode_text(text)
    ends = np.flatnonzero(np.isinf(model.compute_log_probabilities(encoded)))[: 50 * count]
    ngrams = list(dict.fromkeys(map(tuple, encoded.get_windows(ends, model.n).tolist())))[:count]
    return [" ".join(model.dictionary.decode_ids(ngram)) for ngram in ngrams]
