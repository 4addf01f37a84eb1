"""Pasted documents, with the names, numbers and classes that exercises print beside them."""

import re
from dataclasses import replace
from string import ascii_lowercase
from typing import NamedTuple

import pandas as pd

from ..errors import InputError, check_choice
from ..text.corpus import LABEL_TITLE, Corpus
from .archives import InputFile
from .count_tables import CORNER_TITLE
from .headers import SAMPLE_ROW_COUNT, infer_header
from .reader import CountTableError, read
from .tables import NAME_TITLES, clean_rows

SEPARATORS = {"line": r"[\r\n]", "paragraph": r"\n\s*\n", "whole": r"\Z"}
MAX_TEST_COUNT = 10
NAMED_TEXT = re.compile(
    r"""\(?(?P<tag>
        (?:d|doc|s)\d+(?=\s) | doc\.?\ \d+(?=\s)  # a space is enough after these
      | (?:d|doc|document|s|sentence|text|q|query)\.?\ ?\d+ (?=\ ?[:=)\t]|\.\s|\ [\ –—-])
    ) \s*+ (?:[:=)]|[.–—-]\s)? \s*+ (?P<text>.+)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
NUMBERED_TEXT = re.compile(r"\(?(?P<tag>\d{1,6}|[a-z])[.)]\s+(?P<text>.+)", re.DOTALL)
LABEL = r"(?P<tag>[^\W\d][\w-]{0,19}|[-+−?])"
LABELLED_TEXTS = (
    re.compile(r"(?P<tag>[-+−?])\s+(?P<text>.+)", re.DOTALL),
    re.compile(rf"{LABEL} ?:\s+(?P<text>.+)", re.DOTALL),
    re.compile(rf"(?P<text>.+\S) (?:\(|→ |-> ){LABEL}\)?", re.DOTALL),
)
QUOTED_TEXT = re.compile(r'(?P<tag>["“])(?P<text>[^"“”]+)["”]')
SECTION = r"(?: (?:sentence|document|doc|text|set|data|corpus)s?)?(?: \d+)? ?:"
TRAINING_HEADING = re.compile(rf"(?i)(?:train|training|corpus|documents){SECTION}")
TEST_PREFIX = re.compile(rf"(?i)(?:test{SECTION}|(?:q|query(?: \d)?)(?: ?[:=\t]|\. | [ –—-]))\s*")

type Pairs = list[tuple[str, str]]  # the tag of each text, and the rest


class PastedText(NamedTuple):
    corpus: Corpus
    test_texts: list[str]  # an exercise's query or test sentences, which are not training data


def read_pasted(text: str, per: str = "line", existing: Corpus | None = None) -> PastedText:
    """Build a document `per` "line", "paragraph" or "whole", to follow any `existing` ones."""
    check_choice("per", per, SEPARATORS)
    lines = list(filter(str.strip, re.split(SEPARATORS[per], text)))
    if not lines:
        raise InputError("The text is empty. Type or paste some words first.")
    lines, test_texts = _split_off_tests(lines)
    existing = existing or Corpus.from_texts([])
    names = [f"Document {len(existing) + row + 1}" for row in range(len(lines))]
    texts = _drop_list_numbers(list(map(str.strip, lines)))
    if len(texts) + len(test_texts) > 1 and (pairs := _split_tags(texts, NAMED_TEXT)):
        names, texts = map(list, zip(*pairs, strict=True))
        lines = texts = _drop_quotation_marks(texts)
    if per == "line" and _is_table(lines, texts):
        table = _read_table(lines, f"pasted-{len(existing) + 1}.tsv")
        if table.names[0].startswith("pasted-"):  # no column has named the rows
            table = replace(table, names=tuple(names[row] for row in table.source_rows))
        return PastedText(table, test_texts)
    texts, metadata = _split_off_labels(texts, existing)
    return PastedText(Corpus.from_texts(texts, names, metadata), test_texts)


def _split_off_tests(lines: list[str]) -> tuple[list[str], list[str]]:
    """Separate the lines that start like "Test:" or "Query:", or follow it, from the documents."""
    lines = lines[1:] if len(lines) > 1 and TRAINING_HEADING.fullmatch(lines[0].strip()) else lines
    tests: dict[int, str] = {}
    for index, line in enumerate(map(str.strip, lines)):
        if prefix := TEST_PREFIX.match(line):
            tests[index] = line[prefix.end() :]
        elif "" in tests.values() and not NAMED_TEXT.fullmatch(line):  # under a heading
            tests[index] = line
        if len(tests) > MAX_TEST_COUNT:
            return lines, []
    documents = [line for index, line in enumerate(lines) if index not in tests]
    # Among unnamed documents, such a prefix may be a speaker, a class or the title of a column.
    is_last = min(tests, default=0) == len(documents) > 0
    if "\n" in "".join(tests.values()) or not (is_last or _split_tags(documents, NAMED_TEXT)):
        return lines, []
    return documents, _drop_quotation_marks(list(filter(None, tests.values())))


def _drop_quotation_marks(texts: list[str]) -> list[str]:
    return [text for _, text in _split_tags(texts, QUOTED_TEXT)] or texts


def _split_tags(texts: list[str], pattern: re.Pattern[str]) -> Pairs:
    """Return the groups of `pattern` in each text, if all of them match."""
    if not all(map(pattern.fullmatch, texts)):
        return []
    return [(match["tag"], match["text"]) for match in filter(None, map(pattern.fullmatch, texts))]


def _drop_list_numbers(texts: list[str]) -> list[str]:
    pairs = _split_tags(texts, NUMBERED_TEXT)
    tags, numbers = [tag for tag, _ in pairs], range(1, len(pairs) + 1)
    is_list = len(pairs) > 1 and tags in (
        list(map(str, numbers)),
        list(ascii_lowercase[: len(pairs)]),
    )
    return [text for _, text in pairs] if is_list else texts


def _split_off_labels(texts: list[str], existing: Corpus) -> tuple[list[str], pd.DataFrame | None]:
    """A word before or after every text is its class, if one of them recurs."""
    known_labels = {str(label).lower() for label in existing.metadata.get("label", ())}
    for pattern in LABELLED_TEXTS:
        pairs = _split_tags(texts, pattern)
        labels = {label.lower() for label, _ in pairs}
        if 1 < len(labels) < len(pairs) or labels & known_labels:
            table = pd.DataFrame(pairs, columns=["label", "text"], dtype="string")
            return table["text"].tolist(), table[["label"]]
    return texts, None


def _is_table(lines: list[str], texts: list[str]) -> bool:
    """Whether each text holds a tab, and the `lines` are not indented prose."""
    is_ragged = len({line.count("\t") for line in lines}) > 1
    is_prose = is_ragged and any(line[0] == "\t" for line in lines)
    return len(lines) > 1 and not is_prose and all("\t" in text for text in texts)


def _read_table(lines: list[str], name: str) -> Corpus:
    """Unlike a file, a selection of cells often has no header, so one needs positive evidence."""
    rows = clean_rows([line.split("\t") for line in lines[:SAMPLE_ROW_COUNT]])
    has_title = any(
        LABEL_TITLE.fullmatch(cell)
        or CORNER_TITLE.fullmatch(cell)
        or cell.lower() in (*NAME_TITLES, "speaker")
        for cell in rows[0]
    )
    row_count = 1 if has_title else None if infer_header(rows).is_certain else 0
    try:
        table = read(
            InputFile.from_bytes(name, "\n".join(lines).encode()),
            encoding="utf-8",
            header_row_count=row_count,
        )
    except CountTableError as error:
        raise InputError(
            "That holds counts, and no text. Paste it under “A table of counts”."
        ) from error
    return replace(table, is_edited=True)  # since generated code cannot read that file
