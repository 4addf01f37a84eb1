"""Byte-pair encoding: learning merges from word counts, and applying them."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise, repeat

import pandas as pd
import regex

from ..display import render_excerpt
from ..errors import InputError
from ..parallel import ProgressCallback
from ..validation import validate_arguments
from .tokenization import split_into_subwords, tokenize_text
from .tokenizers import Tokenizer, WordTokenizer
from .tokens import Tokens

WORD_END = "_"
# An underscore inside a word joins the next symbol, so only a word's last subword ends in one.
INITIAL_SYMBOL = regex.compile(r"(?:\X(?<=_))*\X")

type Pair = tuple[str, str]
type Ranking = list[tuple[str, str, int]]  # pairs with their counts, highest first


class Segmentation:
    """Distinct words as one linked list of symbols, with an index from each pair to its positions.

    A position is the index of a symbol's first character, so positions are in order of occurrence.
    """

    def __init__(self, words: Sequence[str], counts: Iterable[int]) -> None:
        self.symbols: list[str | None] = [""]  # "" separates words, and None is a merged symbol
        self.weights = [0]
        for word, count in zip(words, counts, strict=False):
            is_plain = word.isascii() and word.isalnum()
            symbols = word + WORD_END if is_plain else INITIAL_SYMBOL.findall(word + WORD_END)
            self.symbols += (*symbols, "")
            self.weights += repeat(count, len(symbols) + 1)
        self.previous = list(range(-1, len(self.symbols) - 1))
        self.next = list(range(1, len(self.symbols) + 1))
        self.positions: defaultdict[Pair, list[int]] = defaultdict(list)  # some may be stale
        for position, pair in enumerate(pairwise(self.symbols)):
            if pair[0] and pair[1]:
                self.positions[pair].append(position)  # type: ignore[index]
        self.counts: defaultdict[Pair, int] = defaultdict(int)
        for key, positions in self.positions.items():
            self.counts[key] = sum(map(self.weights.__getitem__, positions))

    def find_occurrences(self, pair: Pair) -> Iterator[int]:
        """Yield each position of `pair`. It is checked just before it is yielded."""
        (left, right), symbols, following = pair, self.symbols, self.next
        for position in self.positions.get(pair, ()):
            if symbols[position] == left and symbols[following[position]] == right:
                yield position

    def merge_pair(self, pair: Pair) -> list[Pair]:
        """Join each occurrence of `pair`, from left to right, and return the pairs that creates."""
        (left, right), symbols, following, counts = pair, self.symbols, self.next, self.counts
        merged, created = left + right, defaultdict[Pair, list[int]](list)
        for position in self.find_occurrences(pair):
            second, weight = following[position], self.weights[position]
            before, after = self.previous[position], following[second]
            symbols[position], symbols[second] = merged, None
            following[position], self.previous[after] = after, position
            if neighbour := symbols[before]:
                counts[neighbour, left] -= weight
                counts[new_pair := (neighbour, merged)] += weight
                created[new_pair].append(before)
            if neighbour := symbols[after]:
                counts[right, neighbour] -= weight
                counts[new_pair := (merged, neighbour)] += weight
                created[new_pair].append(position)
        counts[pair] = 0
        self.positions |= created
        return list(created)

    def list_segments(self) -> list[list[str]]:
        """Return the current symbols of each word."""
        words: list[list[str]] = []
        for symbol in self.symbols:
            if symbol:
                words[-1].append(symbol)
            elif symbol is not None:
                words.append([])
        return words[:-1]


def generate_merges(segmentation: Segmentation, candidate_count: int = 1) -> Iterator[Ranking]:
    """Yield the most frequent pairs and then merge the first of them, until no pair is left.

    A pair's count can only fall, so a heap entry is an upper bound that is checked when popped.
    """
    counts, positions = segmentation.counts, segmentation.positions
    heap = sorted((-count, positions[pair][0], pair) for pair, count in counts.items())
    while True:
        leaders: list[tuple[int, int, Pair]] = []
        while heap and len(leaders) < candidate_count:
            if count := counts[pair := heapq.heappop(heap)[2]]:
                entry = (-count, next(segmentation.find_occurrences(pair)), pair)
                if not heap or entry < heap[0]:
                    leaders.append(entry)
                else:
                    heapq.heappush(heap, entry)
        if not leaders:
            return
        yield [(*pair, -negated_count) for negated_count, _, pair in leaders]
        for entry in leaders[1:]:
            heapq.heappush(heap, entry)
        for pair in segmentation.merge_pair(leaders[0][2]):
            heapq.heappush(heap, (-counts[pair], positions[pair][0], pair))


@dataclass(frozen=True)
class BytePairTokenizer(Tokenizer):
    """The words of another unit, split into subwords by merges. See `train_bpe`."""

    word_unit: type[Tokenizer] = WordTokenizer
    rules: tuple[tuple[str, str, int], ...] = field(default=(), repr=False)
    known_segments: Mapping[str, list[str]] = field(default_factory=dict, repr=False, compare=False)

    label = "subwords (byte-pair encoding)"
    has_subwords = True
    is_learned = True
    word_end = WORD_END
    min_copied_length = 10

    def _repr_html_(self) -> str:
        return render_excerpt(self, self.merges)

    @cached_property
    def word_tokenizer(self) -> Tokenizer:
        return self.word_unit(self.lowercase, self.sentences, self.language)

    @property
    def merges(self) -> pd.DataFrame:
        """The columns left, right and count, in the order of learning."""
        return pd.DataFrame(list(self.rules), columns=["left", "right", "count"])

    @validate_arguments
    def segment_word(self, word: str) -> list[str]:
        """Return the subwords of `word`, which is case-folded first. The last ends in "_"."""
        words = tokenize_text(word, self.word_tokenizer).document(0)
        return list(chain.from_iterable(self.split_words(words)))

    @validate_arguments
    def segment_tokens(self, tokens: Tokens) -> Tokens:
        """Return `tokens`, which must be words, as subwords."""
        if tokens.tokenizer.spelling != self.word_tokenizer.spelling:
            raise InputError(
                f"tokens must come from {self.word_tokenizer}, got {tokens.tokenizer}."
            )
        return split_into_subwords(tokens, replace(self, sentences=tokens.tokenizer.sentences))

    def segment(self, text: str) -> Iterable[str]:
        return self.word_tokenizer.segment(text)

    def split_words(self, words: Sequence[str]) -> list[list[str]]:
        new_words = [word for word in dict.fromkeys(words) if word not in self.known_segments]
        segmentation = Segmentation(new_words, repeat(1))
        for left, right, _ in self.rules if new_words else ():
            if (left, right) in segmentation.positions:
                segmentation.merge_pair((left, right))
        segments = dict(zip(new_words, segmentation.list_segments(), strict=True))
        return [segments.get(word) or self.known_segments[word] for word in words]

    def join_subwords(self, subwords: Iterable[str]) -> list[str]:
        """Return the words that `subwords` spell."""
        text = "".join(f"{part[:-1]}\n" if part.endswith(WORD_END) else part for part in subwords)
        return text.split()

    def detokenize(self, tokens: Iterable[str]) -> str:
        return self.word_tokenizer.detokenize(self.join_subwords(tokens))


def learn_merges(
    word_counts: Mapping[str, int],
    tokenizer: Tokenizer,
    merge_count: int,
    progress: ProgressCallback | None = None,
) -> BytePairTokenizer:
    """Learn up to `merge_count` merges from the words of `tokenizer`, in order of occurrence."""
    segmentation = Segmentation(list(word_counts), word_counts.values())
    rules = list[tuple[str, str, int]]()
    for ranking in generate_merges(segmentation):
        if len(rules) == merge_count:
            break
        rules.append(ranking[0])
        if progress:
            progress(len(rules) / merge_count)
    segments = dict(zip(word_counts, segmentation.list_segments(), strict=True))
    options = (tokenizer.lowercase, tokenizer.sentences, tokenizer.language)
    return BytePairTokenizer(*options, type(tokenizer), tuple(rules), segments)
