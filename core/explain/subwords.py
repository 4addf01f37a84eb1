"""The counts behind each byte-pair merge, and a sentence as the merges regroup it."""

import heapq
from collections.abc import Sequence
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..formatting import format_count, format_number, format_percent
from ..subwords import count_word_types
from ..text.bpe import BytePairTokenizer, Ranking, Segmentation, generate_merges
from ..text.tokenization import tokenize_text
from ..text.tokens import Tokens
from ..units import UnitStatistics
from ..vectors.matrix import TermMatrix

CANDIDATE_COUNT, SOURCE_COUNT = 7, 5
MAX_LISTED_WORDS = 8  # a vocabulary this small is shown in full at each step
MAX_SENTENCE_WORDS = 30
LEADING_STEP_COUNT = 20


class MergeStep(NamedTuple):
    """The state just before one merge."""

    ranking: Ranking
    sources: list[tuple[str, int]]  # the most frequent words with the winning pair
    type_count: int  # the pair's count if each distinct word counted once
    corpus: list[tuple[list[str], int]]  # each word's symbols and count, if there are few

    @property
    def pair_counts(self) -> pd.Series:
        return pd.Series({f"{left} + {right}": float(count) for left, right, count in self.ranking})

    def format_derivation(self) -> list[str]:
        (left, right, count), *others = self.ranking
        terms = [f"{source_count:,} ({word})" for word, source_count in self.sources]
        if rest := count - sum(source_count for _, source_count in self.sources):
            terms.append(f"{rest:,} (other words)")
        lines = [f"count({left} {right}) = {' + '.join(terms)} = {count:,}"]
        if others and others[0][2] == count:
            lines.append(f"It ties with {others[0][0]} {others[0][1]}, and occurs first.")
        return lines


def trace_merges(tokens: Tokens | TermMatrix, merge_count: int) -> list[MergeStep]:
    """Learn as `train_bpe` does, and record what decided each merge."""
    word_counts = count_word_types(tokens)[0]
    words, counts = list(word_counts), list(word_counts.values())
    segmentation, steps = Segmentation(words, counts), []
    word_indices = np.cumsum([not symbol for symbol in segmentation.symbols]) - 1
    for ranking in islice(generate_merges(segmentation, CANDIDATE_COUNT), merge_count):
        positions = list(segmentation.find_occurrences(ranking[0][:2]))
        top = heapq.nlargest(SOURCE_COUNT, positions, segmentation.weights.__getitem__)
        sources = [(words[index], counts[index]) for index in word_indices[top]]
        segments = segmentation.list_segments() if len(words) <= MAX_LISTED_WORDS else []
        corpus = list(zip(segments, counts, strict=False))
        steps.append(MergeStep(ranking, sources, len(positions), corpus))
    return steps


def regroup_sentence(bpe: BytePairTokenizer, sentence: str) -> dict[int, list[list[str]]]:
    """Return the subwords of each word after the first merges, and each that changes them."""
    words = tokenize_text(sentence, bpe.word_tokenizer).document(0)[:MAX_SENTENCE_WORDS]
    segmentation = Segmentation(words, repeat(1))
    stages = {0: segmentation.list_segments()}
    for step, (left, right, _) in enumerate(bpe.rules, 1):
        is_changed = segmentation.counts[left, right] > 0
        segmentation.merge_pair((left, right))
        if is_changed or step <= LEADING_STEP_COUNT or step == len(bpe.rules):
            stages[step] = segmentation.list_segments()
    return stages


def describe_merge(steps: Sequence[MergeStep], step: int, segments: list[list[str]]) -> str:
    """Describe the merge with the number `step`, after which a sentence has `segments`."""
    length = f"The sentence has {format_count(sum(map(len, segments)), 'token')}."
    if not step:
        return f"Before any merge, each character is a token, and _ ends a word. {length}"
    left, right, count = steps[step - 1].ranking[0]
    return (
        f"Merge {step:,} joins “{left}” and “{right}”, the most frequent pair, which occurs "
        f"{format_count(count, 'time')}. {length}"
    )


def describe_units(statistics: UnitStatistics) -> str:
    table = statistics.table
    sizes, lengths = table["vocabulary"], table["tokens per word"]
    oov = {unit: format_percent(rate / 100) for unit, rate in table["OOV tokens, %"].items()}
    return (
        f"Words take a vocabulary of {sizes['words']:,} and miss {oov['words']} of the "
        f"held-out tokens. Characters take {sizes['characters']:,}, at "
        f"{format_number(lengths['characters'], 3)} tokens a word. Subwords take "
        f"{sizes['subwords']:,}, at {format_number(lengths['subwords'], 3)}, and miss "
        f"{oov['subwords']}."
    )


def format_heaps_derivation(statistics: UnitStatistics) -> list[str]:
    k, beta, size = (
        statistics.table[name]["words"] for name in ("Heaps' K", "Heaps' β", "vocabulary")
    )
    length = statistics.growth.index[-1]
    return [
        f"K × words^β = {format_number(k, 4)} × {length:,}^{format_number(beta, 4)} = "
        f"{format_number(k * length**beta, 4)}",
        f"The true vocabulary is {format_number(size)}.",
    ]
