"""Characters, subwords and words, measured side by side on one text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from .errors import InputError
from .lm.evaluation import smoother_curves
from .lm.kneser_ney import KneserNey
from .lm.ngram_counts import count_ngrams
from .lm.spelling import compute_bits_per_character
from .parallel import ProgressCallback
from .subwords import train_bpe
from .text.bpe import BytePairTokenizer
from .text.tokenization import split_into_subwords
from .text.tokenizers import CharacterTokenizer, Tokenizer
from .text.tokens import Tokens
from .validation import PositiveInt, validate_arguments

GROWTH_POINT_COUNT = 40


def list_units(train: Tokens, bpe: BytePairTokenizer) -> dict[str, Tokenizer]:
    """Return the three units by name, each with the options of `train`."""
    words = train.tokenizer
    characters = CharacterTokenizer(words.lowercase, words.sentences, words.language)
    return {"characters": characters, "subwords": bpe, "words": words}


@dataclass(frozen=True, eq=False)
class UnitStatistics:
    """The result of `measure_units`.

    Attributes:
        table: For each unit, its vocabulary and sequence length in training, its out-of-vocabulary
            rates on the held-out text, and K and β of Heaps' law.
        growth: The vocabulary size of each unit, by the number of training words read.
    """

    table: pd.DataFrame
    growth: pd.DataFrame


@validate_arguments
def measure_units(train: Tokens, held_out: Tokens, merge_count: int = 1000) -> UnitStatistics:
    """Measure one text as characters, subwords and words. Heaps' law is vocabulary ≈ K × wordsᵝ.

    K and β are a least-squares fit on log scales, over the last two decades of the text's length.

    Args:
        train: The words that define each vocabulary, and that the merges are learned from.
        held_out: The words on which the out-of-vocabulary rates are measured.
        merge_count: The number of byte-pair merges.
    """
    if not (len(train) and len(held_out)):
        raise InputError("train and held_out must each hold a word. Add more text.")
    if held_out.tokenizer.spelling != train.tokenizer.spelling:
        raise InputError("held_out must be tokenised with the unit and the letter case of train.")
    lengths = np.unique(np.geomspace(1, len(train), GROWTH_POINT_COUNT).round().astype(int))
    is_fitted = lengths >= len(train) / 100
    rows, growth = {}, {}
    for name, unit in list_units(train, train_bpe(train, merge_count)).items():
        known, test = (_tabulate_types(text, unit) for text in (train, held_out))
        is_unknown = ~test.index.isin(known.index)
        growth[name] = np.searchsorted(np.sort(known["first"]), lengths)
        logs = np.log([lengths[is_fitted], growth[name][is_fitted]])
        slope, intercept = np.polyfit(logs[0], logs[1], 1) if len(lengths) > 1 else (np.nan, np.nan)
        rows[name] = {
            "vocabulary": len(known),
            "sequence length": known["count"].sum(),
            "tokens per word": known["count"].sum() / len(train),
            "OOV tokens, %": 100 * test["count"][is_unknown].sum() / test["count"].sum(),
            "OOV types, %": 100 * is_unknown.mean(),
            "Heaps' K": np.exp(intercept),
            "Heaps' β": round(slope, 12),
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("unit")
    return UnitStatistics(table, pd.DataFrame(growth, pd.Index(lengths, name="words read")))


def _tabulate_types(words: Tokens, unit: Tokenizer) -> pd.DataFrame:
    """Return the "count" and the "first" word position of each type of `unit` in `words`."""
    first_positions = pd.Series(words.ids).drop_duplicates()
    ids = first_positions.to_numpy()
    segments = unit.split_words(words.decode_ids(ids))
    sizes = list(map(len, segments))
    columns = {"count": words.frequencies[ids], "first": first_positions.index.to_numpy()}
    table = pd.DataFrame(
        {name: np.repeat(values, sizes) for name, values in columns.items()},
        list(chain.from_iterable(segments)),
    )
    if unit.counts_spaces and (has_space := words.find_inner_spaces()).any():
        table.loc[" "] = [int(has_space.sum()), int(has_space.argmax())]
    return table.groupby(level=0).agg({"count": "sum", "first": "min"})


@validate_arguments
def compare_units(
    train: Tokens,
    held_out: Tokens,
    merge_count: int = 1000,
    ns: Iterable[PositiveInt] = range(1, 9),
    progress: ProgressCallback | None = None,
) -> pd.DataFrame:
    """Compute held-out bits per character of modified Kneser-Ney models over three units.

    Args:
        train: The words that the merges and the models are learned from.
        held_out: The words to score. An unknown token also pays for its spelling.
        merge_count: The number of byte-pair merges.
        ns: The orders.
        progress: Receives the completed fraction.

    Returns:
        A DataFrame of n × "characters", "subwords" and "words".
    """
    units, columns = list_units(train, train_bpe(train, merge_count)), {}
    for name, unit in units.items():
        training, test = (
            split_into_subwords(text, unit) if unit.has_subwords else text
            for text in (train, held_out)
        )
        counts = count_ngrams(training)
        text = counts.options.encode_text(test, counts.dictionary)
        perplexities = smoother_curves(counts, test, {name: KneserNey()}, ns)[name]
        bits = np.log2(perplexities) * text.compute_total_length(1)
        columns[name] = compute_bits_per_character(bits, test, counts.dictionary)
        if progress:
            progress(len(columns) / len(units))
    return pd.DataFrame(columns)
