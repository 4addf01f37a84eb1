"""The built-in stop lists, and matching a stop list against tokens."""

import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import BoolArray, IntArray, find_top_indices
from ..errors import check_choice
from ..validation import validate_arguments
from .corpus import Corpus
from .languages import LANGUAGES
from .tokenization import apply_tokenizer, join_lines
from .tokenizers import lowercase_text, normalize_text
from .tokens import Tokens

# Neither library has a Tamil list. These are pronouns, conjunctions, postpositions and copulas.
TAMIL_STOP_WORDS = """
    நான் நாம் நாங்கள் நீ நீங்கள் அவன் அவள் அவர் அவர்கள் அது அவை இது இவை இவர் என் எனது தன் தனது
    தமது அவரது அதன் இதன் அந்த இந்த எந்த ஒரு ஓர் மற்றும் அல்லது ஆனால் எனவே மேலும் என என்று என்ற
    என்பது என்னும் ஆகிய போன்ற போல் போது மீது மூலம் பற்றி வரை முதல் பின் முன் பின்னர் உடன் இருந்து
    உள்ள உள்ளது உள்ளன உண்டு இல்லை ஆகும் இருந்தது இருக்கும் மிக மிகவும் பல சில எல்லா ஒவ்வொரு
    மட்டும் தான் கூட இங்கு அங்கு ஏன் என்ன யார் எப்படி
"""
CONTRACTION_HOSTS = "i you he she it we they that there here what who where when why how"
SAMPLED_TYPE_COUNT = 100
MIN_COVERAGE = 0.2  # the fraction of a text's words that its own stop list holds, at least
NEGATIONS = ("can't", "cannot", "ain't")


@validate_arguments
def stop_words(
    language: str = "en", added: Collection[str] = (), kept: Collection[str] = ()
) -> frozenset[str]:
    """Return the function words of a language.

    Args:
        language: An ISO 639-1 code.
        added: Words or phrases to add to the list.
        kept: Words to remove from the list, in any letter case.

    >>> sorted(stop_words("en") & {"the", "we're", "system", "fire"})
    ['the', "we're"]
    """
    check_choice("language", language, LANGUAGES)
    exceptions = {normalize_stop_word(word, language) for word in kept}
    words = _load_stop_words(language).union(added)
    return frozenset(
        w for w in words if not kept or normalize_stop_word(w, language) not in exceptions
    )


def suggest_language(tokens: Tokens) -> str:
    """Return a language whose stop list fits `tokens` far better than the set one, or ""."""
    counts = np.where(tokens.is_word, tokens.frequencies, 0)
    ids = find_top_indices(counts, SAMPLED_TYPE_COUNT)
    fractions = dict(
        zip(tokens.decode_ids(ids), counts[ids] / max(int(counts.sum()), 1), strict=True)
    )

    def measure_coverage(language: str) -> float:
        return sum(fractions[word] for word in fractions.keys() & _load_stop_words(language))

    current = measure_coverage(tokens.tokenizer.language)
    if current >= MIN_COVERAGE or counts.sum() < SAMPLED_TYPE_COUNT:
        return ""
    best = max(LANGUAGES, key=measure_coverage)
    return best if measure_coverage(best) >= max(MIN_COVERAGE, 2 * current) else ""


@cache
def _load_stop_words(language: str) -> frozenset[str]:
    if language == "ta":
        return frozenset(TAMIL_STOP_WORDS.split())
    if list_name := LANGUAGES[language].stop_list_name:
        from bm25s import stopwords

        words = frozenset(getattr(stopwords, f"STOPWORDS_{list_name}"))
        return words.union(_generate_contractions(), ["n/a"]) if language == "en" else words
    import stopwordsiso

    words = frozenset(stopwordsiso.stopwords(language))
    if language == "el":
        return frozenset(spelling for word in words for spelling in _generate_greek_spellings(word))
    return words


def _generate_contractions() -> Iterator[str]:
    yield from ("i'm", "could've", "would've", "must've", "might've", *NEGATIONS)
    for host in CONTRACTION_HOSTS.split():
        yield from (f"{host}'{clitic}" for clitic in ("s", "re", "ve", "d", "ll"))


def _generate_greek_spellings(word: str) -> Iterator[str]:
    """The Greek list omits most accents, writes δ as U+2206 and lacks some final sigmas."""
    word = word.replace("∆", "δ").replace("µ", "μ")
    word = word[:-1] + word[-1].replace("σ", "ς")
    yield word
    if unicodedata.normalize("NFD", word) == word:
        for index, letter in enumerate(word, 1):
            if letter in "αεηιουω":
                yield unicodedata.normalize("NFC", f"{word[:index]}\u0301{word[index:]}")


class StopWordMatches(NamedTuple):
    is_stop_word: BoolArray  # for each vocabulary entry
    positions: IntArray  # of the tokens in occurrences of entries with several tokens


def normalize_stop_word(word: str, language: str = "en") -> str:
    """Return the spelling by which stop words are compared. The elided "L’" becomes "l"."""
    return lowercase_text(normalize_text(word), language).replace("'\n", "\n").removesuffix("'")


def match_stop_words(tokens: Tokens, stop_words: Collection[str]) -> StopWordMatches:
    """Find the entries of `stop_words` in `tokens`, ignoring letter case.

    An entry that the tokenizer splits, such as "covid-19", matches as a phrase within a sentence.
    """
    positions = [np.zeros(0, int)]
    if not stop_words or not len(tokens):
        return StopWordMatches(np.zeros(len(tokens.vocabulary), bool), positions[0])
    tokenizer = tokens.tokenizer

    def normalize_all(words: pa.Array) -> pa.Array:
        lines = normalize_stop_word(join_lines(words), tokenizer.language)
        return pa.array(lines.split("\n")[:-1], pa.large_string())

    entries = sorted(" ".join(entry.split()) for entry in stop_words)
    entries = [entry + tokenizer.word_end for entry in entries]
    vocabulary = normalize_all(tokens.vocabulary).dictionary_encode()
    normalized_ids = vocabulary.indices.to_numpy()
    is_listed = pc.is_in(vocabulary.dictionary, normalize_all(pa.array(entries, pa.large_string())))

    # scikit-learn ignores entries that are not single tokens, and a subword unit has no words.
    if not (tokenizer.joins_across_stop_words or tokenizer.has_subwords):
        phrases = apply_tokenizer(Corpus.from_texts(entries), tokenizer)
        ids = pc.index_in(normalize_all(phrases.vocabulary), vocabulary.dictionary).fill_null(-1)
        all_ids = np.split(ids.to_numpy()[phrases.ids], phrases.document_bounds[1:-1])
        phrase_ids = [phrase for phrase in all_ids if len(phrase) > 1 and phrase.min() >= 0]
        if phrase_ids:
            normalized = replace(
                tokens, vocabulary=vocabulary.dictionary, ids=normalized_ids[tokens.ids]
            )
            positions += [_find_phrase_positions(normalized, phrase) for phrase in phrase_ids]
    is_stop_word = np.asarray(is_listed, bool)[normalized_ids]
    return StopWordMatches(is_stop_word, np.unique(np.concatenate(positions)))


def _find_phrase_positions(tokens: Tokens, phrase: IntArray) -> IntArray:
    starts = tokens.find_phrase(phrase)
    bounds = tokens.sentence_bounds
    starts = starts[starts + len(phrase) <= bounds[np.searchsorted(bounds, starts, side="right")]]
    return np.add.outer(starts, np.arange(len(phrase))).ravel()
