"""Training byte-pair encoding on tokens, or on a table of their counts."""

import pandas as pd

from .errors import InputError
from .parallel import ProgressCallback
from .text.bpe import BytePairTokenizer, learn_merges
from .text.tokenizers import Tokenizer, WordTokenizer
from .text.tokens import Tokens
from .validation import validate_arguments
from .vectors.matrix import TermMatrix


@validate_arguments
def train_bpe(
    tokens: Tokens | TermMatrix, merge_count: int = 1000, progress: ProgressCallback | None = None
) -> BytePairTokenizer:
    """Learn subwords by merging the most frequent pair of adjacent symbols (Sennrich et al., 2016).

    Merges stay inside a word, whose last symbol is "_". Of tied pairs, the first to occur wins.

    Args:
        tokens: The words to learn from, or their counts from `read_counts`.
        merge_count: The number of merges. There are fewer if every word is one symbol before that.
        progress: Receives the completed fraction.

    Returns:
        A unit for `tokenize`, with its `merges` and `segment_word`.

    >>> from wordlab.core import Corpus, tokenize
    >>> train_bpe(tokenize(Corpus.from_texts(["ab ab abc"])), 2).segment_word("cab")
    ['c', 'ab_']
    """
    return learn_merges(*count_word_types(tokens), merge_count, progress)


def count_word_types(tokens: Tokens | TermMatrix) -> tuple[dict[str, int], Tokenizer]:
    """Return the count of each word in order of first occurrence, and their tokenizer."""
    if isinstance(tokens, TermMatrix):
        counts = tokens.term_table()["count"]
        if phrases := [term for term in tokens.terms if " " in term.strip()]:
            raise InputError(f"tokens must count single words, got the term “{phrases[0]}”.")
        is_lowercase = all(term == term.lower() for term in tokens.terms)
        return {str(term): count for term, count in counts.items() if count}, WordTokenizer(
            is_lowercase
        )
    if tokens.tokenizer.has_subwords:
        raise InputError(f"tokens must be whole words, got {tokens.tokenizer.label}.")
    ids = pd.unique(tokens.ids)
    words = tokens.decode_ids(ids)
    return dict(zip(words, tokens.frequencies[ids].tolist(), strict=True)), tokens.tokenizer
