"""Splitting long documents into equal parts or at their headings."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..errors import MAX_DOCUMENTS, InputError, check_limit
from ..validation import PositiveInt, validate_arguments
from .corpus import WHOLE_COLUMN, Corpus

SHORT_LINE = re.compile(r"^[^\n]{1,120}$", re.MULTILINE)
CHAPTER = "chapter|chapitre|kapitel|cap[ií]t[ou]lo|глава"
# The first group that matches is the heading's number, which a table of contents repeats.
PLAIN_HEADING = re.compile(
    rf"(?i:{CHAPTER}|part|book|act|canto|section|article|letter|stave)"
    r" +(\d+|[IVXLC]+|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|\w+teen|\w+ty(?:-\w+)?))(?: *[.:–—-].*| +[A-Z].*)?"
    r"|([IVXLC]+)\.?|第(.{1,6})[章回].*|#+ (.+)"
)
NUMBERED_TITLE = re.compile(r"([IVXLC]+|\d{1,3})[.:] +(\S.*)")
CHAPTER_TITLE = re.compile(CHAPTER, re.IGNORECASE)
INSET_TITLE = re.compile(r"([IVXLC]+|\d+)(\.|:|$)|(?i:act) ")  # a stanza or a play inside a chapter
MIN_CHAPTER_COUNT, MIN_CONTENTS_LENGTH = 2, 5
WORD_END = re.compile(r"[\s。，、]")
MIN_WRAPPED_LENGTH = 55
MAX_CONTENTS_ENTRY_LENGTH = 100  # characters between two entries of a table of contents

type Sections = list[tuple[str, str]]  # title, text


class Heading(NamedTuple):
    start: int
    end: int
    title: str
    key: str  # equal for a heading and its entry in a table of contents


@validate_arguments
def cut_into_parts(corpus: Corpus, parts: PositiveInt) -> Corpus:
    """Split each document between words into `parts` documents of about equal length.

    Returns:
        A corpus whose metadata column "whole" names the original document.
    """
    check_limit(len(corpus) * parts, MAX_DOCUMENTS, "documents")

    def split_text(text: str) -> Sections:
        offsets = [0]
        for part in range(1, parts):
            boundary = WORD_END.search(text, max(len(text) * part // parts, offsets[-1]))
            offsets.append(boundary.end() if boundary else len(text))
        spans = enumerate(pairwise([*offsets, len(text)]), 1)
        return [(f"part {number}", text[start:end]) for number, (start, end) in spans]

    return _split_documents(corpus, split_text)


@validate_arguments
def cut_at_headings(corpus: Corpus) -> Corpus:
    """Split each document before its marked headings and before lines such as "Chapter 3".

    Returns:
        A corpus whose metadata column "whole" names the original document.
    """
    result = _split_documents(corpus, partial(_split_at_headings, marked=corpus.headings))
    if len(result) <= len(corpus):
        raise InputError("No headings were found. Cut the text into equal parts instead.")
    return result


def _split_at_headings(text: str, marked: frozenset[str]) -> Sections:
    headings = _drop_contents_entries(_find_headings(text, marked), text)
    chapter_count = sum(
        bool(CHAPTER_TITLE.match(heading.title))
        and following.start - heading.end > MAX_CONTENTS_ENTRY_LENGTH
        for heading, following in pairwise([*headings, Heading(len(text), 0, "", "")])
    )
    if chapter_count >= MIN_CHAPTER_COUNT:
        headings = [h for h in headings if h.title in marked or not INSET_TITLE.match(h.title)]
    sections: Sections = []
    start = 0
    ends = [*(heading.start for heading in headings), len(text)]
    for heading, end in zip([Heading(0, 0, "opening", ""), *headings], ends, strict=True):
        # A heading with no body, such as "BOOK II" above "CHAPTER I", joins the next section.
        if text[heading.end : end].strip() or end == len(text):
            sections.append((heading.title, text[start:end]))
            start = end
    return sections


def _find_headings(text: str, marked: frozenset[str]) -> list[Heading]:
    headings = []
    for line in SHORT_LINE.finditer(text):
        title = line[0].strip()
        match = PLAIN_HEADING.fullmatch(title)
        # Where a file marks its headings, a remaining "#" starts a comment in a block of code.
        if match and ((marked and title[0] == "#") or _continues_sentence(text, line.start())):
            match = None
        if not match and (numbered := NUMBERED_TITLE.fullmatch(title)):
            # Unlike a list item or an initial, a title is in capitals or is its own paragraph.
            neighbours = text[max(line.start() - 2, 0) : line.start()]
            neighbours += text[line.end() : line.end() + 2]
            is_isolated = not neighbours.strip() and not title.endswith((".", ",", ";"))
            if numbered[2].isupper() or (is_isolated and numbered[1].isalpha()):
                match = numbered
        if match or title in marked:
            key = next(filter(None, match.groups())) if match else title
            headings.append(Heading(*line.span(), title, key.lower()))
    return headings


def _continues_sentence(text: str, start: int) -> bool:
    """Whether the line before `start` is wrapped prose that stops in mid-sentence."""
    previous_line = text[max(start - MIN_WRAPPED_LENGTH - 1, 0) : start].removesuffix("\n")
    is_long = len(previous_line) == MIN_WRAPPED_LENGTH and "\n" not in previous_line
    return is_long and (previous_line[-1].islower() or previous_line[-1] == ",")


def _drop_contents_entries(headings: list[Heading], text: str) -> list[Heading]:
    """Drop each run of almost adjacent headings whose keys recur later above a real body.

    A run of headings with page numbers is dropped too.
    """
    ends = [*(heading.start for heading in headings[1:]), len(text)]
    has_body = [
        len(" ".join(text[heading.end : end][:1000].split())) > MAX_CONTENTS_ENTRY_LENGTH
        for heading, end in zip(headings, ends, strict=False)
    ]
    last_indices = {heading.key: index for index, heading in enumerate(headings) if has_body[index]}
    entry_indices: set[int] = set()
    run: dict[str, int] = {}
    for index, heading in enumerate(headings):
        if last_indices.get(heading.key, -1) > index and not (
            has_body[index] and heading.key in run
        ):
            run[heading.key] = index
            if len(run) > 2 or (len(run) == 2 and not has_body[index]):
                entry_indices.update(run.values() if len(run) <= 3 else [index])
        if has_body[index]:
            run = {}
    has_page_number = [
        not is_section and text[heading.end : end].rstrip()[-1:].isdigit()
        for heading, end, is_section in zip(headings, ends, has_body, strict=False)
    ]
    for is_entry, group in groupby(range(len(headings)), has_page_number.__getitem__):
        if len(indices := list(group)) >= MIN_CONTENTS_LENGTH and is_entry:
            entry_indices.update(indices)
    return [heading for index, heading in enumerate(headings) if index not in entry_indices]


def _split_documents(corpus: Corpus, split_text: Callable[[str], Sections]) -> Corpus:
    rows, names, texts = [], [], []
    for row, (name, text) in enumerate(zip(corpus.names, corpus.texts, strict=True)):
        for title, section in split_text(text):
            if section.strip():
                rows.append(row)
                names.append(title if len(corpus) == 1 else f"{name}: {title}")
                texts.append(section)
    wholes = np.array(corpus.metadata.get(WHOLE_COLUMN, corpus.names), object)
    metadata = corpus.metadata.iloc[rows].assign(**{WHOLE_COLUMN: wholes[rows]})
    return replace(Corpus.from_texts(texts, names, metadata), skipped=corpus.skipped)
