"""The `Tokenizer` interface, and a class for each unit."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar

import pyarrow as pa
import pyarrow.compute as pc
import regex
from icu4py.breakers import CharacterBreaker, WordBreaker

from ..errors import check_choice
from .languages import LANGUAGES

SENTENCE_RULES = ("auto", "lines", "documents")
UNKNOWN_TOKEN = "<unk>"

# Alternative spellings of one character, and invisible characters.
REPLACEMENTS = {"’": "'", "ʼ": "'", "\u00ad": "", "\ufeff": "", "\u2060": "", "\u200b": " "}
REPLACEMENTS |= {"\u200e": "", "\u200f": "", "\u202f": " "}
REPLACEMENTS |= {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}

UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
REDUNDANT_SPACE = re.compile(
    r" (?=[,.;:!?%)\]”»،؟।-])|(?<=[(\[“«¿¡$-]) "
    rf"|(?<=[{UNSPACED_SCRIPTS}]) (?=[{UNSPACED_SCRIPTS}])"
)

# Tokens on which wordlab departs from Unicode's word boundaries.
URL_CHARACTER = rf"""[^\s<>"“”«»…()\[\]{UNSPACED_SCRIPTS}]"""
SPECIAL_TOKEN = regex.compile(
    rf"""(
      (?<![a-zA-Z0-9.+_-]) (?:
          (?: (?i: (?:https?|ftp):// | www\. ) | (?:[a-z0-9-]++\.)++ [a-z]{{2,6}}/ )  # a URL
          (?: {URL_CHARACTER} | \({URL_CHARACTER}*+\) )+ (?<![.,;:!?'*])
        | [a-zA-Z0-9][a-zA-Z0-9.+_-]*+ @ [a-zA-Z0-9-]++ (?:\.[a-zA-Z0-9-]++)++  # e-mail
      )
    | \b (?: [A-Z]++&[A-Z]++s? | [a-z]{{1,2}}&[a-z] ) (?:'s)? \b  # R&D
    | \b (?: [a-zA-Z]\+\+\d*+ | [a-gA-GjJ]\# ) (?!\w)  # C++ and C#
    | (?<![\w/]) (?i:n/a) (?![\w/])
    | (?i:{UNKNOWN_TOKEN})
    | (?<!\w)_++ | (?<!_)_++(?!\w)  # underscores around a word
    | (?<=\p{{Ll}}\p{{Ll}}) \. (?=\p{{Lu}}(?:\p{{Ll}}|(?![\w.])))  # a full stop without its space
    )""",
    regex.VERBOSE,
)
# A fast search for a character of a special token, with the rest of its line.
SPECIAL_CHARACTER = re.compile(
    r"[@&+#_/<.](?:(?<=[@&+#_])|(?<=[a-zN:]/)|(?i:unk)|(?<=\.)[^\W\d]|(?<=www\.)).*"
)


@dataclass(frozen=True)
class Tokenizer(ABC):
    """The rules that define a token. `tokenize` applies them to a corpus."""

    lowercase: bool = True
    sentences: str = "auto"
    language: str = "en"

    label: ClassVar[str]
    plain_pattern: ClassVar[str] = "[a-zA-Z]+"  # chunks that `segment` would return unchanged
    trailing_marks: ClassVar[str] = ""  # ASCII; after a plain chunk, one is a token of its own
    reads_markers: ClassVar[bool] = False  # <s>, </s> and <unk> in the text are markers
    has_sentences: ClassVar[bool] = True
    has_subwords: ClassVar[bool] = False  # `split_words` divides the output of `segment`
    is_learned: ClassVar[bool] = False  # from a text, by `train_bpe`
    word_end: ClassVar[str] = ""  # the suffix of a word's last subword
    joins_across_stop_words: ClassVar[bool] = False  # in terms of several tokens
    min_copied_length: ClassVar[int] = 6  # tokens in a generated span that counts as copied

    def __post_init__(self) -> None:
        check_choice("sentences", self.sentences, SENTENCE_RULES)
        check_choice("language", self.language, LANGUAGES)

    @abstractmethod
    def segment(self, text: str) -> Iterable[str]:
        """Split `text` into tokens and white space. Each newline must be its own item."""

    def respell_forms(self, forms: pa.Array) -> pa.Array:
        """Return the distinct items of `segment` as they are counted."""
        return forms

    @property
    def word_tokenizer(self) -> Tokenizer:
        """The rules that split a text before `split_words` applies."""
        return self

    @property
    def counts_spaces(self) -> bool:
        """Whether a space inside a sentence is a token."""
        return self.has_subwords and not self.word_end

    @property
    def spelling(self) -> Hashable:
        """A value that is equal for tokenizers whose tokens one dictionary can look up."""
        return replace(self, sentences="auto", language="en")

    def split_words(self, words: Sequence[str]) -> list[list[str]]:
        """Return the tokens of each case-folded word."""
        return [[word] for word in words]

    def fold_case(self, text: str) -> str:
        """Convert `text` to the letter case in which tokens are counted."""
        return lowercase_text(text, self.language) if self.lowercase else text

    def detokenize(self, tokens: Iterable[str]) -> str:
        """Join `tokens` into readable text."""
        return " ".join(tokens)


class WordTokenizer(Tokenizer):
    """Unicode word boundaries, with each punctuation mark a token."""

    label = "words and punctuation marks"
    plain_pattern = "[a-zA-Z0-9À-ÖØ-öø-ſЀ-џ]+"
    trailing_marks = ",.;:!?"
    reads_markers = True

    def segment(self, text: str) -> Iterable[str]:
        text = re.sub(r"\.\.\.+", "…", normalize_text(text))
        tokens = chain.from_iterable(self._split_special_tokens(text))
        if elisions := LANGUAGES[self.language].elisions:
            split_elision = re.compile(f"^((?:{elisions})')", re.IGNORECASE).split
            return (part for token in tokens for part in split_elision(token) if part)
        return tokens

    def respell_forms(self, forms: pa.Array) -> pa.Array:
        return pc.replace_substring(forms, "…", "...")

    def _split_special_tokens(self, text: str) -> Iterator[Iterable[str]]:
        offset = 0
        for hint in SPECIAL_CHARACTER.finditer(text):
            line_start = text.rfind("\n", 0, hint.start()) + 1
            for match in SPECIAL_TOKEN.finditer(text, line_start, hint.end()):
                yield WordBreaker(text[offset : match.start()], self.language)
                yield [match[0]]
                offset = match.end()
        yield WordBreaker(text[offset:], self.language)

    def detokenize(self, tokens: Iterable[str]) -> str:
        """Join `tokens` with the spaces that written text would have.

        >>> WordTokenizer().detokenize(["well", "-", "met", ",", "sir", "!"])
        'well-met, sir!'
        """
        return REDUNDANT_SPACE.sub("", " ".join(tokens))


class WhitespaceTokenizer(Tokenizer):
    """For text that is already tokenised."""

    label = "whatever lies between spaces"
    plain_pattern = "[!-~]+"
    reads_markers = True

    def segment(self, text: str) -> Iterable[str]:
        return re.findall(r"\S+|\s", normalize_text(text))


class CharacterTokenizer(WordTokenizer):
    """Grapheme clusters, so a letter keeps its accents. A space inside a sentence is a token."""

    label = "single characters"
    reads_markers = False
    has_subwords = True
    min_copied_length = 25

    def split_words(self, words: Sequence[str]) -> list[list[str]]:
        return [list(word if word.isascii() else CharacterBreaker(word, "en")) for word in words]

    def detokenize(self, tokens: Iterable[str]) -> str:
        return "".join(tokens)


class ScikitLearnTokenizer(Tokenizer):
    """The default of `CountVectorizer`: runs of two or more letters or digits."""

    label = "scikit-learn's tokens"
    plain_pattern = "[a-z0-9а-я][a-z0-9а-я]+"
    has_sentences = False
    joins_across_stop_words = True

    def segment(self, text: str) -> Iterable[str]:
        return re.findall(r"\w\w+|\n", text.lower() if self.lowercase else text)


TOKENIZERS: dict[str, type[Tokenizer]] = {
    "words": WordTokenizer,
    "whitespace": WhitespaceTokenizer,
    "characters": CharacterTokenizer,
    "scikit-learn": ScikitLearnTokenizer,
}


def normalize_text(text: str) -> str:
    """Compose accents, expand ligatures, unify apostrophes and drop invisible characters."""
    for original, replacement in REPLACEMENTS.items():
        text = text.replace(original, replacement)
    return unicodedata.normalize("NFC", text)


def lowercase_text(text: str, language: str = "en") -> str:
    """Convert `text` to lower case, with the Turkish rules for I and İ."""
    if language == "tr":
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def list_spellings(word: str) -> list[str]:
    """Return the tokens that a typed `word` may mean, the likeliest first.

    >>> list_spellings(" Don’t")[-2:]
    ["don't", "don't_"]
    """
    normalized = normalize_text(word.strip())
    texts = word, normalized, lowercase_text(normalized), lowercase_text(normalized, "tr")
    return [form for text in dict.fromkeys(texts) for form in (text, f"{text}_")]
