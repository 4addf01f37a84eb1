"""The derivation of a probability, and tables of a model's distributions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import FloatArray, divide_or_default, find_top_indices, sum_groups
from ..errors import InputError, check_choice
from ..formatting import format_number
from ..lm.dictionary import START
from ..lm.ngram_counts import NgramCounts
from ..lm.ngram_model import Context, NgramModel
from ..lm.ngram_table import NgramIndices
from ..lm.smoother import InterpolationWeights, NgramStatistics, interpolate_orders
from ..lm.tabulated_counts import TabulatedNgramCounts
from ..validation import validate_arguments

TABLE_SIZE = 20
SPARSE_CONTEXT_FRACTION, MIN_EXAMPLE_COUNT = 0.004, 8  # of D; c(h)
OTHER_WORDS = "other words"
TABLE_KINDS = {
    "counts": "counts",
    "raw": "raw probabilities",
    "smoothed": "smoothed probabilities",
    "implied": "implied counts",
}


def format_probability_derivation(model: NgramModel, word: str, after: Context = "") -> list[str]:
    """Return the arithmetic of P(`word` | `after`), one line per order from the lowest."""
    context, ids = model.encode_context(after), model.encode_word(word)
    if ids[0] == START and START not in model.dictionary.outcomes:
        return ["P(<s>) = 0, as <s> is only ever a context"]
    statistics = model.collect_statistics(model.counts.locate_words(context, ids))
    weights = list(map(model.smoothing.compute_weights, statistics))
    size = model.dictionary.size
    results = [format_number(value.item()) for value in interpolate_orders(weights, size)]
    *context_words, word = model.dictionary.decode_ids([*context, ids[0]])
    if model.smoothing.is_weighted_sum:
        terms = " + ".join(_format_weighted_terms(statistics, weights, size))
        return [f"{format_probability_name(word, context_words)} = {terms} = {results[-1]}"]
    lines: list[str] = []
    for index, (stats, weight) in enumerate(zip(statistics, weights, strict=True)):
        lower = results[index] if index else f"(1 / {format_number(size)})"
        operands = [format_number(float(np.squeeze(value))) for value in weight.operands]
        formula = weight.template.format(*operands, lower=lower)
        if " / 0 " in f"{formula} ".replace(")", " ") or "/ (0 + 0)" in formula:
            factor = float(np.squeeze(weight.backoff_weight))
            value = {0: "0", 1.0: lower}.get(factor, f"{lower} × {format_number(factor)}")
            formula = f"(no counts for this context) {value}"
        elif "{lower}" not in weight.template:
            lines.clear()  # the lower orders do not contribute
        name = format_probability_name(word, context_words[model.n - stats.order :])
        lines.append(f"{name} = {formula} = {results[index + 1]}")
    return lines


def format_probability_name(word: str, context: Sequence[str]) -> str:
    return f"P({word} | {' '.join(context)})" if context else f"P({word})"


def _format_weighted_terms(
    statistics: Sequence[NgramStatistics], weights: Sequence[InterpolationWeights], size: int
) -> list[str]:
    """Return λ × c(h, w) / c(h) for each order, highest first, as textbooks write it."""
    terms, remaining_weight = [], 1.0
    for stats, weight in zip(statistics[::-1], weights[::-1], strict=True):
        factor, total = float(np.squeeze(weight.backoff_weight)), stats.context_count[0]
        frequency = f"{stats.ngram_count[0]:,} / {total:,}" if total else "0"
        terms.append(f"{format_number(remaining_weight * (1 - factor))} × {frequency}")
        remaining_weight *= factor
    if remaining_weight > 1e-12:
        terms.append(f"{format_number(remaining_weight)} × 1 / {size:,}")
    return terms


@dataclass(frozen=True)
class NextWords:
    table: pd.DataFrame  # each word's count, and its raw and smoothed probability
    context_count: int  # c(h)
    continuation_type_count: int  # T(h)
    unseen_mass: float  # the total probability of the words never seen after h
    unlisted_count: int = 0  # of c(h), in a table that omits words; `unseen_mass` covers them too


@validate_arguments
def list_next_words(model: NgramModel, after: Context = "", count: int = 10) -> NextWords:
    """Return the most frequent words after a context, then the most frequent that never follow it.

    Args:
        model: The model.
        after: The context.
        count: The number of words in the table.
    """
    return compare_next_words([model], after, count)[0]


def compare_next_words(
    models: Sequence[NgramModel], after: Context, count: int, word: str = ""
) -> list[NextWords]:
    """Return `list_next_words` for models that share counts, with any `word` among the words."""
    model = models[0]
    outcomes = model.dictionary.outcomes
    indices = model.counts.locate_words(model.encode_context(after), outcomes)
    stats = model.collect_statistics(indices)[-1]
    seen, unseen = np.flatnonzero(stats.ngram_count > 0), np.flatnonzero(stats.ngram_count == 0)
    listed = seen[find_top_indices(stats.ngram_count[seen], count - min(3, len(unseen)))]
    unigram_counts = model.counts.get_table(1).counts[outcomes[unseen]]
    unseen = unseen[find_top_indices(unigram_counts, count)]
    listed = np.append(listed, unseen[: count - len(listed)])
    if word and len(
        extra := np.setdiff1d(np.flatnonzero(outcomes == model.encode_word(word)), listed)
    ):
        listed = np.append(listed[:-1], extra)

    words = pd.Index(model.dictionary.decode_ids(outcomes[listed]), name="next word")
    counts, total = stats.ngram_count[listed], int(stats.context_count[0])
    subset = [NgramIndices(ngram[np.append(listed, seen)], context) for ngram, context in indices]
    is_table = isinstance(model.counts, TabulatedNgramCounts)
    unlisted_count = total - int(stats.ngram_count.sum()) if is_table else 0
    results = []
    for model in models:
        smoothed, of_seen = np.split(model.compute_probabilities(subset), [len(listed)])
        columns = {"count": counts, "raw": divide_or_default(counts, total), "smoothed": smoothed}
        mass = max(round(1 - float(of_seen.sum()), 12), 0) if total or smoothed.any() else 0
        results.append(
            NextWords(pd.DataFrame(columns, words), total, len(seen), mass, unlisted_count)
        )
    return results


def list_sparse_contexts(counts: NgramCounts, n: int) -> list[str]:
    """Return the most frequent contexts that are rare enough for a small α to change visibly."""
    totals = counts.get_table(n).context_counts.totals
    totals = np.where(totals <= counts.dictionary.size * SPARSE_CONTEXT_FRACTION, totals, 0)
    rows = find_top_indices(totals, 4 * TABLE_SIZE)
    rows = rows[totals[rows] >= MIN_EXAMPLE_COUNT]
    type_counts = counts.get_table(n).context_counts.continuation_type_counts[rows]
    return counts.decode_ngrams(rows[np.argsort(type_counts, kind="stable")], n - 1)


class TableAxes(NamedTuple):
    contexts: list[str]
    words: list[str]
    context_count: int  # on all pages


def select_table_axes(counts: NgramCounts, n: int, page: int = 1) -> TableAxes:
    """Return one page of contexts in descending order of frequency, and their next words.

    The words are the whole dictionary if it is small, and else those that most often follow.
    """
    if isinstance(counts, TabulatedNgramCounts):
        return TableAxes(counts.contexts, counts.words, len(counts.contexts))
    table = counts.get_table(n)
    totals = table.context_counts.totals
    context_count = int(np.count_nonzero(totals))
    if not context_count:
        raise InputError(f"No document is {n} tokens long. Lower n or switch markers on.")
    start = TABLE_SIZE * min(page - 1, (context_count - 1) // TABLE_SIZE)
    rows = find_top_indices(totals, min(start + TABLE_SIZE, context_count))[start:]
    ngrams = np.concatenate([table.find_continuations(row) for row in rows])
    outcomes = counts.dictionary.outcomes
    word_counts = sum_groups(table.get_words(ngrams), table.counts[ngrams], outcomes.max() + 1)
    word_limit = len(outcomes) if len(outcomes) <= 2 * TABLE_SIZE else TABLE_SIZE
    words = outcomes[find_top_indices(word_counts[outcomes], word_limit)]
    contexts = counts.decode_ngrams(rows, n - 1) if n > 1 else [""]
    return TableAxes(contexts, counts.dictionary.decode_ids(words), context_count)


def list_seen_ngrams(model: NgramModel) -> pd.DataFrame:
    """Return every n-gram of the training text, with a column for each of `TABLE_KINDS`."""
    counts, n = model.counts, model.n
    rows = np.flatnonzero(counts.get_table(n).counts)
    indices = counts.locate_suffixes(rows, n)
    stats = model.collect_statistics(indices)[-1]
    columns = _compute_table_values(stats, model.compute_probabilities(indices))
    index = pd.Index(counts.decode_ngrams(rows, n), name="n-gram")
    table = pd.DataFrame(columns | {"c(context)": stats.context_count}, index)
    return table.rename(columns=TABLE_KINDS)


def _compute_table_values(stats: NgramStatistics, smoothed: FloatArray) -> dict[str, Any]:
    return {
        "counts": stats.ngram_count,
        "raw": divide_or_default(stats.ngram_count, stats.context_count),
        "smoothed": smoothed,
        "implied": smoothed * stats.context_count,
    }


@validate_arguments
def tabulate_ngrams(
    model: NgramModel, contexts: Sequence[str], words: Sequence[str], kind: str = "smoothed"
) -> pd.DataFrame:
    """Tabulate a model over `contexts` × next `words`.

    Args:
        model: The model.
        contexts: The rows.
        words: The columns.
        kind: "counts", "raw" or "smoothed" probabilities, or "implied" counts, P × c(context).

    Returns:
        The table. Its last columns are the sum over any "other words", and c(context).
    """
    check_choice("kind", kind, TABLE_KINDS)
    ids = model.encode_words(words)
    is_table = isinstance(model.counts, TabulatedNgramCounts)
    other_ids = ids[:0] if is_table else np.setdiff1d(model.dictionary.outcomes, ids)
    rows = []
    for context in contexts:
        indices = model.counts.locate_words(
            model.encode_context(context), np.append(ids, other_ids)
        )
        stats = model.collect_statistics(indices)[-1]
        values = _compute_table_values(stats, model.compute_probabilities(indices))[kind]
        rows.append([*values[: len(ids)], values[len(ids) :].sum(), stats.context_count[0]])
    titles = [*words, OTHER_WORDS, "c(context)"]
    table = pd.DataFrame(rows, pd.Index(contexts, name="context"), titles)
    return table if len(other_ids) else table.drop(columns=OTHER_WORDS)


def count_ngram_types(counts: NgramCounts, n: int) -> tuple[int, float]:
    """Return the number of distinct n-grams, and the fraction of them that occur once."""
    table = counts.get_table(n)
    type_count = int(np.count_nonzero(table.counts))
    return type_count, table.context_counts.count_of_counts[1] / max(type_count, 1)
