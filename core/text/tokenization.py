"""The vectorised driver that applies a `Tokenizer` to a corpus.

Segmentation runs once for each distinct chunk (a run of characters between white space). Array
operations then copy the result to every occurrence.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import BoolArray, IntArray, compute_offsets
from ..errors import MAX_TOKENS, InputError, check_choice, check_limit
from ..parallel import map_parallel, partition_range
from ..validation import validate_arguments
from .corpus import Corpus
from .sentences import BLANK_LINE, NO_GAP, SPACE, find_sentence_bounds, match_pattern
from .tokenizers import TOKENIZERS, Tokenizer
from .tokens import Tokens

ASCII_WHITESPACE = "".join(map(chr, range(33)))
GAP_BITS = 2  # a packed token is the id of its form, with the following gap in the low bits
GAP_MASK = (1 << GAP_BITS) - 1
LINE_LABEL = (
    r"(?:\(?[^\W_]{1,12}(?: \d{1,4})?[.):]|[-*•])[ \t]*+"  # "1.", "(a)", "Doc 1:", a bullet
)
MARKED_LINE = re.compile(rf"(?mi)^[^\S\n]*+(?:{LINE_LABEL})?(?:<s>[ \t]*+)++(.*)</s>[^\S\n]*+$")
INNER_MARKERS = re.compile(r"(?i)</s>(?:[ \t]*+</s>)*+[ \t]*+(?:<s>[ \t]*+)*+")


@validate_arguments
def tokenize(
    corpus: Corpus,
    unit: str | Tokenizer = "words",
    lowercase: bool = True,
    sentences: str = "auto",
    language: str = "en",
) -> Tokens:
    """Split a corpus into tokens and sentences.

    Args:
        corpus: The documents.
        unit: "words" (Unicode word boundaries; each punctuation mark is a token), "whitespace",
            "characters", "scikit-learn" (runs of two or more letters or digits), or the result
            of `train_bpe`, whose own options replace those that are left at their defaults.
        lowercase: Whether to convert tokens to lower case.
        sentences: Where sentences end: "auto" (at sentence punctuation and blank lines), "lines"
            or "documents". A line between <s> and </s> is always one sentence.
        language: An ISO 639-1 code, for elision, abbreviations, Turkish case and stems.

    >>> tokenize(Corpus.from_texts(["Don’t stop... Mr. X!"])).document(0)
    ["don't", 'stop', '...', 'mr', '.', 'x', '!']
    """
    if isinstance(unit, str):
        check_choice("unit", unit, TOKENIZERS)
        unit = TOKENIZERS[unit]()
    options: dict[str, Any] = {"lowercase": lowercase, "sentences": sentences, "language": language}
    changes = {name: value for name, value in options.items() if value != getattr(Tokenizer, name)}
    return apply_tokenizer(corpus, replace(unit, **changes))


def apply_tokenizer(corpus: Corpus, unit: Tokenizer) -> Tokens:
    """Split `corpus` into tokens and sentences with `unit`."""
    tokenizer = unit.word_tokenizer
    blocks, is_marked, first_blocks = _split_marked_lines(corpus.texts, tokenizer)
    chunks, first_chunks = _split_chunks(blocks)
    distinct_chunks, chunk_ids = _encode_chunks(chunks)
    forms, tokens_by_chunk = _segment_chunks(distinct_chunks, tokenizer)
    packed, chunk_bounds = _gather_lists(tokens_by_chunk, chunk_ids)

    block_bounds = chunk_bounds[first_chunks].astype(np.int64)
    form_ids, gaps = packed >> GAP_BITS, packed.astype(np.int8) & GAP_MASK
    gaps[block_bounds[block_bounds > 0] - 1] = BLANK_LINE
    bounds = partial(
        find_sentence_bounds, forms, form_ids, gaps, block_bounds, is_marked, tokenizer
    )

    vocabulary, vocabulary_ids = _fold_forms(forms, tokenizer)
    ids, document_bounds = vocabulary_ids.take(form_ids), block_bounds[first_blocks]
    tokens = Tokens(
        corpus, tokenizer, vocabulary, ids, forms, form_ids, gaps, document_bounds, bounds
    )
    return split_into_subwords(tokens, unit) if unit.has_subwords else tokens


def tokenize_text(text: str, tokenizer: Tokenizer) -> Tokens:
    """Tokenise `text` as one document."""
    return apply_tokenizer(Corpus.from_texts([text]), tokenizer)


def _split_marked_lines(
    texts: Sequence[str], tokenizer: Tokenizer
) -> tuple[list[str], BoolArray, IntArray]:
    """Split documents into blocks: sentences between <s> and </s>, and the text around them.

    Returns the blocks without markers, which of them were marked, and each document's first block.
    """
    blocks: list[str] = []
    marked_indices: list[int] = []
    first_blocks = [0]
    for text in texts:
        has_markers = tokenizer.reads_markers and "<" in text and "</" in text
        for index, part in enumerate(MARKED_LINE.split(text) if has_markers else [text]):
            if index % 2:
                sentences = INNER_MARKERS.split(part) if "</" in part else [part]
                marked_indices += range(len(blocks), len(blocks) + len(sentences))
                blocks += sentences
            else:
                blocks.append(part)
        first_blocks.append(len(blocks))
    is_marked = np.zeros(len(blocks), bool)
    is_marked[marked_indices] = True
    return blocks, is_marked, np.array(first_blocks)


def _split_chunks(texts: Sequence[str]) -> tuple[pa.Array, IntArray]:
    """Return every chunk with its trailing white space, and the first chunk of each text."""
    try:
        strings = pa.array(texts, pa.large_string())
    except UnicodeEncodeError as error:
        raise InputError("The text contains an unpaired surrogate, which is invalid.") from error
    _, offsets, data = strings.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1)
    is_space = np.frombuffer(data, np.uint8, starts[-1]) <= ord(" ")
    is_start = np.zeros(len(is_space) + 1, bool)
    np.greater(is_space[:-1], is_space[1:], out=is_start[1:-1])
    check_limit(int(np.count_nonzero(is_start)), MAX_TOKENS, "tokens")
    is_start[starts] = True
    bounds = np.flatnonzero(is_start)
    chunks = pa.LargeStringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), data)
    return chunks, np.searchsorted(bounds, starts)


def _encode_chunks(chunks: pa.Array) -> tuple[pa.Array, IntArray]:
    """Dictionary-encode `chunks`. Each thread has its own dictionary, so entries may repeat."""
    parts = map_parallel(
        lambda part: chunks[part].dictionary_encode(), partition_range(len(chunks))
    )
    offsets = compute_offsets([len(part.dictionary) for part in parts]).tolist()
    ids = [part.indices.to_numpy() + offset for part, offset in zip(parts, offsets, strict=False)]
    return pa.concat_arrays([part.dictionary for part in parts]), np.concatenate(ids)


def _segment_chunks(chunks: pa.Array, tokenizer: Tokenizer) -> tuple[pa.Array, pa.Array]:
    """Return the token forms, and each chunk as a list of packed tokens."""
    bodies = pc.ascii_rtrim(chunks, ASCII_WHITESPACE).dictionary_encode()
    suffix = f"[{tokenizer.trailing_marks}]?" if tokenizer.trailing_marks else ""
    is_plain = match_pattern(bodies.dictionary, f"^{tokenizer.plain_pattern}{suffix}$")
    forms, segmented = _segment_strings(bodies.dictionary.filter(~is_plain), tokenizer.segment)
    plain_forms, plain_lists = _split_plain_chunks(
        bodies.dictionary.filter(is_plain), tokenizer.trailing_marks, len(forms)
    )
    list_indices = np.argsort(np.argsort(is_plain, kind="stable"))
    packed, bounds = _gather_lists(
        pa.concat_arrays([segmented, plain_lists]), list_indices[bodies.indices.to_numpy()]
    )

    newline_counts = np.maximum(pc.count_substring(chunks, "\n"), pc.count_substring(chunks, "\r"))
    is_nonempty = np.diff(bounds) > 0
    last_indices = bounds[1:][is_nonempty] - 1
    gaps = np.minimum(SPACE + newline_counts, BLANK_LINE)[is_nonempty]
    packed[last_indices] = packed[last_indices] & ~GAP_MASK | gaps
    forms = pa.concat_arrays([tokenizer.respell_forms(forms), plain_forms])
    return forms, pa.ListArray.from_arrays(bounds, packed)


def _split_plain_chunks(chunks: pa.Array, marks: str, first_id: int) -> tuple[pa.Array, pa.Array]:
    """Return what `_segment_strings` would, for chunks of one word and at most one of `marks`."""
    words, mark_forms = pc.ascii_rtrim(chunks, marks), pa.array(list(marks), chunks.type)
    mark_ids = pc.index_in(
        pc.binary_slice(chunks.cast(pa.large_binary()), -1), mark_forms.cast(pa.large_binary())
    )
    ids = np.column_stack([len(marks) + np.arange(len(words)), mark_ids.fill_null(-1)])
    offsets = compute_offsets(1 + (ids[:, 1] >= 0)).astype(np.int32)
    packed = ((first_id + ids[ids >= 0]) << GAP_BITS).astype(np.int32)
    return pa.concat_arrays([mark_forms, words]), pa.ListArray.from_arrays(offsets, packed)


def _segment_strings(
    strings: pa.Array, segment: Callable[[str], Iterable[str]]
) -> tuple[pa.Array, pa.Array]:
    """Segment all `strings` in one call, as the lines of one text."""
    items = chain(segment(join_lines(strings)))  # a bare ICU breaker would restart for each batch
    batches, token_count = [], -len(strings)
    while batch := list(islice(items, 500_000)):
        batches.append(pa.array(batch, pa.large_string()))
        token_count += len(batch)
        check_limit(token_count, MAX_TOKENS, "tokens")
    encoded = pa.chunked_array(batches, pa.large_string()).combine_chunks().dictionary_encode()
    forms, ids = encoded.dictionary, encoded.indices.to_numpy()

    is_space = match_pattern(forms, r"^[\pZ\p{Cc}\p{Cf}]+$")[ids]
    line_ends = np.flatnonzero(ids == pc.index(forms, "\n").as_py())
    bounds = compute_offsets(~is_space)[np.append(0, line_ends)]
    packed = ids << GAP_BITS | np.append(is_space[1:], False)[: len(ids)] * np.int32(SPACE)
    return forms, pa.ListArray.from_arrays(bounds.astype(np.int32), packed[~is_space])


def _gather_lists(lists: pa.Array, indices: IntArray) -> tuple[IntArray, IntArray]:
    """Return the concatenation of `lists[indices]`, and the offset of each list in it."""
    lengths = np.diff(lists.offsets.to_numpy())
    if len(indices) * int(lengths.max(initial=0)) > MAX_TOKENS:
        check_limit(int(lengths.take(indices).sum()), MAX_TOKENS, "tokens")
    result = pa.concat_arrays(
        map_parallel(lambda part: lists.take(indices[part]), partition_range(len(indices)))
    )
    return result.values.to_numpy(zero_copy_only=False, writable=True), result.offsets.to_numpy()


def _fold_forms(forms: pa.Array, tokenizer: Tokenizer) -> tuple[pa.Array, IntArray]:
    """Return the case-folded vocabulary, and the index of each form in it."""
    lines = tokenizer.fold_case(join_lines(pc.replace_substring(forms, "\n", " ")))
    folded = pc.split_pattern(pa.array([lines], pa.large_string()), "\n").flatten()
    encoded = folded[: len(forms)].dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def join_lines(strings: pa.Array) -> str:
    """Return `strings` as one text, each followed by a newline."""
    single_list = pa.LargeListArray.from_arrays([0, len(strings)], strings)
    text = pc.binary_join(single_list, pa.scalar("\n", pa.large_string()))[0].as_py()
    return f"{text}\n" if len(strings) else ""


def split_into_subwords(words: Tokens, unit: Tokenizer) -> Tokens:
    """Apply `unit.split_words` to `words`. It runs once for each form."""
    used_ids = np.flatnonzero(np.bincount(words.form_ids, minlength=len(words.forms)))
    written = words.forms.take(used_ids).to_pylist()
    folded = list(map(unit.fold_case, written))
    segments = unit.split_words(folded)
    counted = pa.array([*chain.from_iterable(segments), " "], words.forms.type).dictionary_encode()
    forms = chain.from_iterable(map(_split_form, written, folded, segments, strict=True))

    sizes = np.zeros(len(words.forms), np.int32)
    sizes[used_ids] = list(map(len, segments))
    offsets = compute_offsets(sizes).astype(np.int32)
    lists = pa.ListArray.from_arrays(offsets, np.arange(offsets[-1], dtype=np.int32))
    form_ids, bounds = _gather_lists(lists, words.form_ids)
    word_gaps = words.gaps
    if unit.counts_spaces:
        has_space = words.find_inner_spaces()
        check_limit(len(form_ids) + int(has_space.sum()), MAX_TOKENS, "tokens")
        form_ids = np.insert(form_ids, bounds[1:][has_space], offsets[-1])
        bounds = bounds + compute_offsets(has_space)
        word_gaps = np.where(has_space, NO_GAP, word_gaps)
    gaps = np.zeros(len(form_ids), np.int8)
    gaps[bounds[1:] - 1] = word_gaps
    return Tokens(
        words.corpus,
        unit,
        counted.dictionary,
        counted.indices.to_numpy().take(form_ids),
        pa.array([*forms, " "], words.forms.type),
        form_ids,
        gaps,
        bounds[words.document_bounds].astype(np.int64),
        bounds[words.sentence_bounds].astype(np.int64).view,
    )


def _split_form(written: str, folded: str, subwords: list[str]) -> list[str]:
    """Return the part of a word as it was written for each of its `subwords`."""
    if len(subwords) == 1:
        return [written]
    source = written if len(written) == len(folded) else folded
    return [source[start:end] for start, end in pairwise(accumulate(map(len, subwords), initial=0))]
