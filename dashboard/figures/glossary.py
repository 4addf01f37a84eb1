"""The glossary, and finding its terms in running text."""

import tomllib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from .. import ASSETS


class Entry(NamedTuple):
    definition: str
    step: str
    words: Sequence[str] = ()
    labels: Sequence[str] = ()


GLOSSARY = {
    key: Entry(**fields)
    for key, fields in tomllib.loads((ASSETS / "glossary.toml").read_text("utf-8")).items()
}
KEYS_BY_WORD = {
    spelling: key
    for key, entry in GLOSSARY.items()
    for word in entry.words
    for spelling in (word, word[0].upper() + word[1:] if word[0].isascii() else word)
}
KEYS_BY_LABEL = KEYS_BY_WORD | {label: key for key, e in GLOSSARY.items() for label in e.labels}
# Quoted words and the arguments of P are the user's. The other exclusions are Markdown.
TERM = regex.compile(
    r"(?:“[^”]*”|P\([^)]*\)|(?s:```.*?```|\$\$.*?\$\$)|`[^`]*`|\$[^$\n]*\$|\[[^\]]*\]\([^)]*\)"
    r"|\w+://\S+)(*SKIP)(*F)|(?<![\w'/-])(\L<words>)(?![\w'-])",
    words=list(KEYS_BY_WORD),
)


def split_at_terms(text: str) -> Iterator[tuple[str, str]]:
    """Yield the parts of `text`, each with its glossary key if it is a term's first use, or "".

    >>> list(split_at_terms("The idf of “tf” and idf"))
    [('The ', ''), ('idf', 'idf'), (' of “tf” and ', ''), ('idf', ''), ('', '')]
    """
    used_keys = {""}
    for index, part in enumerate(TERM.split(text)):
        key = KEYS_BY_WORD[part] if index % 2 else ""
        yield part, "" if key in used_keys else key
        used_keys.add(key)


def link_terms(markdown: str) -> str:
    """Return `markdown` with the links that `glossary.js` turns into definitions."""
    return "".join(
        f"[{part}](#term-{key})" if key else part for part, key in split_at_terms(markdown)
    )
