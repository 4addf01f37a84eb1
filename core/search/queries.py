"""Finding the matches of a query: a word, a phrase, a pattern, or alternatives of those."""

import re
from typing import NamedTuple

import numpy as np
import regex

from ..arrays import BoolArray, IntArray
from ..errors import InputError
from ..text.sentences import match_pattern
from ..text.tokenization import tokenize_text
from ..text.tokenizers import normalize_text
from ..text.tokens import Tokens

MAX_QUERY_LENGTH = 500  # characters
MAX_QUERY_COUNT = 8
QUOTATION_MARKS = '""“”„“«»'  # in pairs
ONE_QUERY = re.compile(r'(?:(?<!\w)["“„«][^"“”„«»]*["“”»]|\d,(?=\d)|[^,])+')
WORDS_AND_PUNCTUATION = regex.compile(r"""(?=.*[\pL\pN])[\w\s\p{Term}\p{QMark}\p{Dash}()*…]+""")


class Matches(NamedTuple):
    """Token positions in the corpus, in ascending order. No match lies inside another."""

    starts: IntArray
    ends: IntArray


class Phrase(NamedTuple):
    masks: list[BoolArray]  # for each token, the vocabulary entries that match it
    skips_punctuation: bool = False


def split_queries(text: str) -> list[str]:
    """Split the text of a search box at its commas, except inside a number or quotation marks.

    >>> split_queries("war|peace, 1,000 men,, slav*")
    ['war|peace', '1,000 men', 'slav*']
    >>> split_queries('"good, kind", “bad, sad”')
    ['"good, kind"', '“bad, sad”']
    """
    queries = list(dict.fromkeys(filter(None, map(str.strip, ONE_QUERY.findall(text)))))
    if len(queries) > MAX_QUERY_COUNT:
        raise InputError(f"Compare at most {MAX_QUERY_COUNT} queries, or join some with |.")
    return queries


def find_matches(tokens: Tokens, query: str) -> Matches:
    """Return the runs of whole tokens, each inside one sentence, that match `query`."""
    if len(query) > MAX_QUERY_LENGTH:
        raise InputError(
            f"query must have at most {MAX_QUERY_LENGTH} characters, got {len(query):,}."
        )
    texts = dict.fromkeys(map(str.strip, _remove_enclosing(query.strip(), "()").split("|")))
    alternatives = (_parse_alternative(tokens, text) for text in texts)
    phrases = [phrase for phrase in alternatives if phrase.masks]
    if not phrases:
        raise InputError(f"query must hold a word, got “{query}”.")
    if words := [masks[0] for masks, _ in phrases if len(masks) == 1]:  # one scan finds them all
        phrases = [Phrase([np.any(words, axis=0)]), *(p for p in phrases if len(p.masks) > 1)]
    if len(phrases) == 1:
        return _find_phrase(tokens, phrases[0])
    starts, ends = np.hstack([_find_phrase(tokens, phrase) for phrase in phrases])
    order = np.lexsort((-ends, starts))
    order = order[np.diff(np.maximum.accumulate(ends[order]), prepend=0) > 0]
    return Matches(starts[order], ends[order])


def count_matching_documents(tokens: Tokens, matches: Matches) -> int:
    return int(np.count_nonzero(np.diff(np.searchsorted(matches.starts, tokens.document_bounds))))


def quote_query(query: str) -> str:
    return f"“{_remove_enclosing(query, QUOTATION_MARKS)}”"


def _remove_enclosing(text: str, marks: str) -> str:
    """Remove one of the pairs of `marks` from around `text`."""
    is_enclosed = len(text) > 2 and text[0] in marks[::2] and text[-1] in marks[1::2]
    return text[1:-1] if is_enclosed else text


def count_clitic_forms(tokens: Tokens, query: str) -> dict[str, int]:
    """Count the tokens in which an apostrophe joins `query` to another word, as in "l'homme"."""
    word = _escape_pattern(tokens.tokenizer.fold_case(normalize_text(query)))
    ids = np.flatnonzero(match_pattern(tokens.vocabulary, f"^(.+'{word}|{word}'.+)$"))
    ids = ids[np.argsort(-tokens.frequencies[ids], kind="stable")]
    return dict(zip(tokens.decode_ids(ids), tokens.frequencies[ids].tolist(), strict=True))


def _parse_alternative(tokens: Tokens, text: str) -> Phrase:
    """In quotation marks only the words count, unless there is a symbol such as "$" or "%"."""
    inner = _remove_enclosing(text, QUOTATION_MARKS)
    if inner == text or len(inner.split()) < 2 or not WORDS_AND_PUNCTUATION.fullmatch(inner):
        return Phrase(_build_masks(tokens, inner))
    return Phrase(_build_masks(tokens, re.sub(r"(?<!\?)\?$", "", inner), words_only=True), True)


def _build_masks(tokens: Tokens, text: str, words_only: bool = False) -> list[BoolArray]:
    if "*" in text and not re.search(r"[^\s*?]", text):
        raise InputError(f"“{text.strip()}” matches every word. Add a letter, as in “a*”.")
    masks = []
    for index, part in enumerate(re.split(r"(\S*[*?]\S*)", text)):
        if index % 2 and part != "?":  # a lone question mark is punctuation
            pattern = _escape_pattern(tokens.tokenizer.fold_case(normalize_text(part)))
            pattern = re.sub(r"(\\\*)+", ".*", pattern).replace(r"\?", r"\PM\pM*")
            masks.append(match_pattern(tokens.vocabulary, f"^{pattern}$") & tokens.is_word)
        elif part.strip():
            words = _tokenize_phrase(tokens, part)
            words = [word for word in words if not words_only or any(map(str.isalnum, word))]
            masks += [match_pattern(tokens.vocabulary, f"^{_escape_pattern(w)}$") for w in words]
    return masks


def _tokenize_phrase(tokens: Tokens, text: str) -> list[str]:
    """Tokenise `text`, unless it consists of subwords with their final mark, such as "low er_"."""
    words, mark = tokens.tokenizer.fold_case(text).split(), tokens.tokenizer.word_end
    if mark and words[-1].endswith(mark):
        return words
    return tokenize_text(text, tokens.tokenizer).document(0)


def _escape_pattern(text: str) -> str:
    return re.sub(r"[!-/:-@\[-^`{-~]", r"\\\g<0>", text)


def _find_phrase(tokens: Tokens, phrase: Phrase) -> Matches:
    """Scan the corpus for the rarest token, and check its neighbours."""
    masks, words = phrase.masks, tokens.word_positions if phrase.skips_punctuation else None
    ids = tokens.ids if words is None else tokens.ids[words]
    rarest = min(range(len(masks)), key=lambda index: int(tokens.frequencies[masks[index]].sum()))
    rarest_ids = np.flatnonzero(masks[rarest])
    is_match = ids == rarest_ids[0] if len(rarest_ids) == 1 else masks[rarest].take(ids)
    starts: IntArray = np.flatnonzero(is_match) - rarest
    if len(masks) == 1:  # `find_matches` has made it a plain word
        return Matches(starts, starts + 1)
    starts = starts[(starts >= 0) & (starts + len(masks) <= len(ids))]
    for offset, mask in enumerate(masks):
        starts = starts[mask[ids[starts + offset]]]
    lasts: IntArray = starts + len(masks) - 1
    if words is not None:
        starts, lasts = words[starts], words[lasts]
    is_in_sentence = tokens.find_sentences(starts) == tokens.find_sentences(lasts)
    return Matches(starts[is_in_sentence], lasts[is_in_sentence] + 1)
