"""Rule-based sentence boundary detection, vectorised over the candidate positions."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import BoolArray, IntArray
from .languages import LANGUAGES, Language
from .tokenizers import Tokenizer

# The kinds of white space that can follow a token.
NO_GAP, SPACE, NEWLINE, BLANK_LINE = range(4)

TERMINATORS = ".!?。！？｡।॥؟۔።։"
CLOSERS = r"\"')\]”»）」』"
MAX_QUOTATION_DEPTH = 3

# Abbreviations that never end a sentence.
PREFIX_ABBREVIATIONS = (
    r"(?i:mrs?|ms|messrs|drs?|p\.s|prof|rev|hon|gen|gov|sen|rep|col|capt|lt|sgt|mt|sra|mme|mlle|vs|viz"
    r"|cf|approx|bzw|e\.g|i\.e|z\.b|d\.h|u\.a)"
)
# Abbreviations and initials that end a sentence only before a typical first word.
AMBIGUOUS_ABBREVIATIONS = (
    r"(?i:al|st|jr|sr|co|inc|ltd|corp|bros|dept|univ|ave|blvd|ft|ca|(\pL\.)+\pL|ph\.d)"
    r"|[A-HJ-ZА-Я]"
)
FIRST_WORDS = (
    "The|A|An|This|That|These|Those|There|It|It's|I|I'm|He|She|We|They|You|My|Our|His|Her|Their"
    "|But|And|So|If|In|On|At|As|For|How|What|When|Where|Why|Who|However|Please|Thanks|Do|Did|Is"
    "|Der|Die|Das|Ein|Eine|Er|Sie|Es|Ich|Wir|Im|Am|Le|La|Les|Il|Elle|Ils|Un|Une|En|Ce|Cette"
)
# Abbreviations that end no sentence before a number or a lower-case word.
SUFFIX_ABBREVIATIONS = (
    r"(?i:etc|usw|nos?|nr|n°|pp?|eqs?|figs?|vols?|ch|chap|sec|art|abs|abb|bd|tab|ref|ext|tel|ed"
    r"|eds|est|jan|feb|mar|apr|jun|jul|aug|sept?|oct|okt|nov|dec|dez|min|max|mins|hrs?|lbs?|oz"
    r"|[b-hj-z])"
)


def match_pattern(strings: pa.Array, pattern: str) -> BoolArray:
    """Return which `strings` contain a match of the RE2 `pattern`."""
    return np.asarray(pc.match_substring_regex(strings, pattern), bool)


def is_terminator(tokens: pa.Array) -> BoolArray:
    """Return which `tokens` end in sentence punctuation. An ellipsis does not."""
    return match_pattern(tokens, rf"(^|[^.])[{TERMINATORS}][{CLOSERS}]*$")


@dataclass(frozen=True, eq=False)
class TokenSample:
    """The tokens at some positions. A pattern is tested once for each distinct form."""

    forms: pa.Array
    form_ids: IntArray

    @cached_property
    def _distinct(self) -> tuple[pa.Array, IntArray]:
        is_present = np.zeros(len(self.forms), bool)
        is_present[self.form_ids] = True
        return self.forms.filter(is_present), (np.cumsum(is_present) - 1)[self.form_ids]

    def match(self, pattern: str) -> BoolArray:
        forms, inverse = self._distinct
        return match_pattern(forms, f"^({pattern})$")[inverse]


@dataclass(frozen=True, eq=False)
class TokenizedText:
    """Tokens as written, in blocks that no sentence crosses."""

    forms: pa.Array
    form_ids: IntArray
    gaps: IntArray
    block_bounds: IntArray

    def sample_at(self, positions: IntArray) -> TokenSample:
        return TokenSample(self.forms, self.form_ids.take(positions, mode="clip"))

    def find_blocks(self, ends: IntArray) -> IntArray:
        """Return the block of the token before each position in `ends`."""
        return np.searchsorted(self.block_bounds, ends) - 1

    def count_by_block(self, ends: IntArray) -> IntArray:
        return np.bincount(self.find_blocks(ends), minlength=len(self.block_bounds) - 1)


def find_sentence_bounds(
    forms: pa.Array,
    form_ids: IntArray,
    gaps: IntArray,
    block_bounds: IntArray,
    is_single_sentence: BoolArray,
    tokenizer: Tokenizer,
) -> IntArray:
    """Return the start of each sentence, followed by the end of the last.

    `forms[form_ids]` is the text as written. A block is a document or a marked sentence, and one
    for which `is_single_sentence` is set is not divided.
    """
    text = TokenizedText(forms, form_ids, gaps, block_bounds)
    is_bound = np.zeros(len(form_ids) + 1, bool)
    if tokenizer.has_sentences and tokenizer.sentences != "documents" and len(form_ids):
        ends = np.flatnonzero(gaps >= NEWLINE) + 1
        if tokenizer.sentences == "auto":
            punctuated = _find_punctuated_ends(text, LANGUAGES[tokenizer.language])
            is_line_based = _detect_line_based_blocks(text, punctuated, ends)
            is_end = is_line_based[text.find_blocks(ends)] | (gaps[ends - 1] == BLANK_LINE)
            ends = np.append(punctuated, ends[is_end])
        is_bound[ends[~is_single_sentence[text.find_blocks(ends)]]] = True
    is_bound[block_bounds] = True
    return np.flatnonzero(is_bound)


def _find_punctuated_ends(text: TokenizedText, language: Language) -> IntArray:
    """Return the positions after sentence punctuation and the quotes and brackets that close it."""
    gaps = text.gaps
    is_candidate = match_pattern(text.forms, rf"[{TERMINATORS}…][{CLOSERS}]*$")
    marks = np.flatnonzero(is_candidate.take(text.form_ids))
    last_in_block = text.block_bounds[text.find_blocks(marks + 1) + 1] - 1
    ends = marks
    for _ in range(MAX_QUOTATION_DEPTH):
        candidates = np.minimum(ends + 1, last_in_block)
        sample = text.sample_at(candidates)
        is_closer = (gaps[ends] == NO_GAP) & sample.match(f"[{CLOSERS}«“]")
        is_closer &= (gaps[candidates] != NO_GAP) | ~sample.match("[«“]")
        is_closer |= (gaps[candidates] != NO_GAP) & sample.match(r"[»)]")
        if not is_closer.any():
            break
        ends = np.where(is_closer, candidates, ends)

    mark, before, after = (text.sample_at(index) for index in (marks, marks - 1, ends + 1))
    is_period = mark.match(r"\.")
    touches_word = is_period & (gaps[marks - 1] == NO_GAP)

    def is_period_of(pattern: str) -> BoolArray:
        """The period is its own token, or (with the whitespace unit) ends its word's token."""
        return touches_word & before.match(pattern) | mark.match(rf"({pattern})\.")

    before_lowercase, before_number = after.match(r"\p{Ll}.*"), after.match(r"\pN.*")
    before_first_word = after.match(FIRST_WORDS)
    is_inner = is_period_of(PREFIX_ABBREVIATIONS)
    is_inner |= is_period_of(AMBIGUOUS_ABBREVIATIONS) & ~before_first_word
    is_inner |= is_period_of(SUFFIX_ABBREVIATIONS) & (before_lowercase | before_number)
    if language.abbreviations:
        alternatives = "|".join(map(re.escape, language.abbreviations.split()))
        is_inner |= is_period_of(f"(?i:{alternatives})") & ~before_first_word
    if language.has_ordinal_period:
        is_inner |= is_period_of(r"\d{1,3}|[IVX]+|(\d\d?\.)\d\d?") & ~before_first_word

    # Punctuation that continues the sentence: "?!", ". . .", "etc.," and ".5".
    is_inner |= after.match(rf"[,;:{TERMINATORS}]|\.\.\.") & (gaps[ends] < NEWLINE)
    # An ellipsis ends a sentence only before a capitalised word.
    is_ellipsis = mark.match(rf".*(\.\.|…)[{CLOSERS}]*") | is_period & before.match(r"\.")
    is_inner |= is_ellipsis & ~after.match(r"\p{Lu}\p{Ll}.*")
    is_inner |= (gaps[ends] == NO_GAP) & is_period & (before_lowercase | before_number)
    # A quotation or a parenthesis that the sentence continues after: “Run!” cried the boy.
    is_quoted = (ends > marks) | mark.match(f".*[{CLOSERS}]")
    is_inner |= is_quoted & before_lowercase

    # The number of a list item, at the start of a line or a sentence.
    is_start = np.append(True, gaps >= NEWLINE)
    is_start[ends[~is_inner] + 1] = True
    is_item = is_period_of(r"\d\d?") & is_start[marks - touches_word] & (gaps[ends] < NEWLINE)
    return np.unique(ends[~(is_inner | is_item) | (ends == last_in_block)] + 1)


def _detect_line_based_blocks(
    text: TokenizedText, punctuated_ends: IntArray, line_ends: IntArray
) -> BoolArray:
    """Return which blocks have one sentence per line, as opposed to wrapped prose or verse."""
    starts, ends = text.block_bounds[:-1], text.block_bounds[1:]
    is_punctuated = np.zeros(len(text.gaps) + 1, bool)
    is_punctuated[punctuated_ends] = True
    # Wrapped prose ends in punctuation, so such a block may have more lines per sentence.
    max_lines_per_sentence = np.where(is_punctuated[ends], 20, 5)
    sentence_counts = text.count_by_block(punctuated_ends)
    is_sparse = sentence_counts * max_lines_per_sentence < text.count_by_block(line_ends)

    # Otherwise compare the unpunctuated line breaks with the evidence that lines are wrapped.
    breaks = line_ends[~is_punctuated[line_ends] & (text.gaps[line_ends - 1] == NEWLINE)]
    is_cased = text.sample_at(starts).match(r"[^\p{Ll}].*")[text.find_blocks(breaks)]
    is_wrapped = is_cased & text.sample_at(breaks).match(r"\p{Ll}.*")
    is_wrapped |= text.sample_at(breaks - 1).match(".*[,;:，、-]")
    inner_ends = punctuated_ends[text.gaps[punctuated_ends - 1] < NEWLINE]
    wrap_counts = text.count_by_block(np.append(breaks[is_wrapped], inner_ends))
    break_counts = text.count_by_block(breaks) - np.where(is_punctuated[ends], 2, 0)
    return np.asarray(is_sparse | (5 * wrap_counts < break_counts))
