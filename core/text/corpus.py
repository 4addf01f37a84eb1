"""A corpus: named documents with metadata, and the files that they came from."""

import hashlib
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import pandas as pd

from ..display import MAX_ROWS, render_excerpt
from ..errors import MAX_DOCUMENTS, InputError, check_choice, check_limit
from ..formatting import truncate_text
from ..validation import SignedInt, check_indices, validate_arguments
from .dates import map_labels_to_days
from .scales import parse_label_numbers

NO_LABEL = "(none)"
MAX_GROUP_COUNT = 300
WHOLE_COLUMN = "whole"  # names the document that a part was cut from
LABEL_TITLE = re.compile(r"(?i)(label|class|category|target|sentiment|genre)s?")


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A file that documents came from, and how it was parsed."""

    name: str
    container: str = ""  # the archive or directory that held it
    data: bytes = field(default=b"", repr=False)  # for parsing again; dropped at the first edit
    options: dict[str, Any] = field(default_factory=dict)  # explicit keywords of `read`
    encoding: str | None = None
    # The remaining fields describe tables only.
    header_row_count: int | None = None  # None for JSON, whose keys are the header
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    textless_rows: Corpus | None = None  # rows whose cell in `text_column` is empty


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """An immutable sequence of documents.

    Attributes:
        names: A distinct name for each document.
        texts: The text of each document.
        metadata: A DataFrame with one row for each document.
        sources: The file of each document, or None for text that was typed.
        source_rows: The index of each document among the rows of its table.
        headings: The lines that the files marked as headings.
        skipped: A description of everything that `read` left out.
        is_edited: Whether reading `sources` again could give other documents.
    """

    names: tuple[str, ...]
    texts: tuple[str, ...]
    metadata: pd.DataFrame
    sources: tuple[SourceFile | None, ...]
    source_rows: tuple[int, ...]
    headings: frozenset[str] = frozenset()
    skipped: tuple[str, ...] = ()
    is_edited: bool = False

    def __post_init__(self) -> None:
        check_limit(len(self.texts), MAX_DOCUMENTS, "documents")
        if not len(self.names) == len(self.texts) == len(self.metadata):
            raise InputError(
                f"names and metadata must have one entry for each of the {len(self.texts):,} "
                f"texts, got {len(self.names):,} and {len(self.metadata):,}."
            )
        if not len(self.sources) == len(self.source_rows) == len(self.texts):
            raise InputError("sources and source_rows must have one entry for each text.")
        object.__setattr__(self, "names", deduplicate_names(self.names))
        object.__setattr__(self, "metadata", self.metadata.reset_index(drop=True))

    @classmethod
    @validate_arguments
    def from_texts(
        cls,
        texts: Iterable[str],
        names: Iterable[str | float] | None = None,
        metadata: pd.DataFrame | None = None,
    ) -> Corpus:
        """Build a corpus with one document for each string.

        Args:
            texts: The documents.
            names: A name for each. The default is "Document 1", "Document 2" and so on.
            metadata: A DataFrame with one row for each.

        >>> Corpus.from_texts(["first document", "second document"]).names
        ('Document 1', 'Document 2')
        """
        documents = tuple(texts)
        count = len(documents)
        if names is None:
            names = (f"Document {number}" for number in range(1, count + 1))
        if metadata is None:
            metadata = pd.DataFrame(index=range(count))
        return cls(tuple(map(str, names)), documents, metadata, (None,) * count, (0,) * count)

    @classmethod
    @validate_arguments
    def joined(cls, corpora: Sequence[Corpus]) -> Corpus:
        """Concatenate `corpora`. The result has the union of their metadata columns."""
        if not corpora:
            return cls.from_texts([])

        def concatenate(attribute: str) -> tuple[Any, ...]:
            return tuple(chain.from_iterable(getattr(corpus, attribute) for corpus in corpora))

        return cls(
            concatenate("names"),
            concatenate("texts"),
            pd.concat([corpus.metadata for corpus in corpora]).convert_dtypes(),
            concatenate("sources"),
            concatenate("source_rows"),
            frozenset(concatenate("headings")),
            concatenate("skipped"),
            any(corpus.is_edited for corpus in corpora),
        )

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} documents>"

    def _repr_html_(self) -> str:
        texts = pd.DataFrame({"text": [truncate_text(text, 80) for text in self.texts[:MAX_ROWS]]})
        table = join_columns(texts, self.metadata[:MAX_ROWS])
        return render_excerpt(self, table.set_axis(list(self.names[:MAX_ROWS])))

    @cached_property
    def digest(self) -> str:
        """A hash of the names, texts, metadata and headings, for use as a cache key."""
        content = hashlib.sha256(repr((self.names, sorted(self.headings))).encode())
        content.update(self.metadata.to_csv().encode())
        for text in self.texts:
            content.update(text.encode() + b"\xff")  # this byte never occurs in UTF-8
        return content.hexdigest()

    @cached_property
    def source_files(self) -> list[SourceFile]:
        """The distinct files in `sources`, in order."""
        return [source for source in dict.fromkeys(self.sources) if source]

    @cached_property
    def nbytes(self) -> int:
        """The approximate memory size."""
        file_bytes = sum(
            len(source.data) + (source.textless_rows.nbytes if source.textless_rows else 0)
            for source in self.source_files
        )
        text_bytes = sum(map(sys.getsizeof, (*self.names, *self.texts)))
        return file_bytes + text_bytes + int(self.metadata.memory_usage(deep=True).sum())

    @validate_arguments
    def select(self, rows: Collection[SignedInt]) -> Corpus:
        """Return the documents at the indices `rows`."""
        check_indices("rows", rows, len(self))
        columns: dict[str, Any] = {
            attribute: tuple(map(getattr(self, attribute).__getitem__, rows))
            for attribute in ("names", "texts", "sources", "source_rows")
        }
        return replace(self, metadata=self.metadata.iloc[list(rows)], **columns)

    def find_rows(self, names: Iterable[str]) -> list[int]:
        """Return the index of the document with each of `names`."""
        return list(pd.Index(self.names).get_indexer(pd.Index(list(names), dtype=str)).tolist())

    @validate_arguments
    def where(self, column: str | None, values: Collection[Any]) -> Corpus:
        """Return the documents with one of `values` in a metadata `column` or, for None, as name.

        Labels match in any letter case.
        """
        is_match = match_labels(self.metadata, self.names, column, values)
        if not is_match.any():
            raise InputError(f"No document has a “{column or 'name'}” in values, {list(values)}.")
        return self.select(is_match.index[is_match].tolist())

    @validate_arguments
    def grouped(self, column: str) -> Corpus:
        """Concatenate the documents that share a value of the metadata `column`.

        The result keeps the metadata columns that are constant within every group.
        """
        labels = get_labels(self.metadata, column)
        members = labels.groupby(labels).indices
        names = sort_labels(self.metadata, column)
        texts = ["\n\n".join(self.texts[row] for row in members[name]) for name in names]
        groups = self.metadata.groupby(labels.to_numpy())
        is_constant = (groups.nunique(dropna=False) == 1).all()
        corpus = Corpus.from_texts(texts, names, groups.first().loc[names, is_constant])
        return replace(corpus, headings=self.headings, skipped=self.skipped)

    def remove_document(self, row: int) -> Corpus:
        """Return the corpus without the document at index `row`."""
        return self._drop_file_data(row).select([*range(row), *range(row + 1, len(self))])

    def edit_document(self, row: int, name: str, text: str) -> Corpus:
        """Return the corpus with a new `name` and `text` for the document at index `row`."""
        if not name.strip() or not text.strip():
            raise InputError("The name and the text of a document must not be empty.")
        return replace(
            self._drop_file_data(row),
            names=(*self.names[:row], name.strip(), *self.names[row + 1 :]),
            texts=(*self.texts[:row], text, *self.texts[row + 1 :]),
        )

    def label_document(self, row: int, column: str, label: str) -> Corpus:
        """Return the corpus with one metadata cell set to `label`, or cleared if that is empty."""
        labels = self.metadata.get(column, pd.Series(index=self.metadata.index)).astype("string")
        labels[row] = label.strip() or None
        return replace(self._drop_file_data(row), metadata=self.metadata.assign(**{column: labels}))

    def _drop_file_data(self, row: int) -> Corpus:
        """Drop the bytes of a document's file: parsing them again would revert an edit."""
        source = self.sources[row]
        edited = source and replace(source, data=b"")
        sources = tuple(edited if other is source else other for other in self.sources)
        return replace(self, sources=sources, is_edited=True)


def get_labels(metadata: pd.DataFrame, column: str) -> pd.Series:
    """Return a metadata `column` as strings, with `NO_LABEL` for missing values.

    Labels that differ only in letter case take their most frequent spelling.
    """
    check_choice("column", column, list(metadata.columns))
    values = metadata[column]
    if values.dtype.kind == "f":  # a missing value makes whole numbers floats
        values = values.convert_dtypes()
    labels = values.astype("string").fillna(NO_LABEL)
    spellings = labels.value_counts().index
    folded = spellings.str.lower()
    if folded.is_unique:
        return labels
    preferred = pd.Series(spellings, folded)[~folded.duplicated()]
    return labels.str.lower().map(preferred).astype("string")


def match_labels(
    metadata: pd.DataFrame, names: Sequence[str], column: str | None, values: Collection[Any]
) -> pd.Series:
    """Return which rows have one of `values` in `column`, in any letter case, or else as name."""
    expected = pd.Series(list(map(str, values)), dtype="string")
    if column is None:
        return pd.Series(names).isin(expected)
    return get_labels(metadata, column).str.lower().isin(expected.str.lower())


def map_labels_to_columns(metadata: pd.DataFrame, preferred: str) -> dict[str, str]:
    """Map each label to its column, `preferred` if possible. Columns of ids are omitted."""
    sizes = metadata.nunique().sort_values(kind="stable")  # broader groups come first
    columns = [preferred, *map(str, sizes.index[sizes.between(2, MAX_GROUP_COUNT)])]
    result: dict[str, str] = {}
    for column in columns:
        result |= {label: column for label in sort_labels(metadata, column) if label not in result}
    return result


def find_documents(corpus: Corpus, search: str) -> list[int]:
    """Return the indices of the documents whose name or text contains `search`, in any case."""
    pattern = re.compile(re.escape(search.strip()), re.IGNORECASE)
    pairs = enumerate(zip(corpus.names, corpus.texts, strict=True))
    return [row for row, (name, text) in pairs if pattern.search(name) or pattern.search(text)]


def sort_labels(metadata: pd.DataFrame, column: str) -> list[str]:
    """Return the distinct labels of `column`: 9 before 10, dates by day, `NO_LABEL` last."""
    labels, days = get_labels(metadata, column), {}
    with suppress(InputError):  # ambiguous dates are sorted as text
        days = map_labels_to_days(labels[labels != NO_LABEL], column)
    labels = labels.drop_duplicates()
    keys = {
        "day": labels.map(days),
        "number": parse_label_numbers(labels),
        "label": labels,
    }
    return sorted(pd.DataFrame(keys).sort_values(list(keys))["label"], key=NO_LABEL.__eq__)


def select_label_column(metadata: pd.DataFrame) -> str:
    """Return a column whose title suggests labels, or else that with the fewest distinct values.

    Those with many empty cells or many labels come late, and one with a single value last. The
    result is "" if there is no column.
    """
    sizes, is_sparse = metadata.nunique(), metadata.isna().mean() > 0.25

    def rank_column(title: str) -> tuple[bool, bool, bool, int]:
        is_poor = is_sparse[title] or sizes[title] > min(MAX_GROUP_COUNT, len(metadata) / 2)
        return sizes[title] < 2, not LABEL_TITLE.fullmatch(str(title)), is_poor, sizes[title]

    return str(min(metadata.columns, key=rank_column, default=""))


def join_columns(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Concatenate the columns of two tables by position, and number any repeated title."""
    table = pd.concat([left, right.set_axis(left.index)], axis=1)
    return table.set_axis(list(deduplicate_names(list(table.columns))), axis=1)


def deduplicate_names(names: Sequence[str]) -> tuple[str, ...]:
    """Append a number to each repeated name.

    >>> deduplicate_names(["essay", "essay", "essay (2)"])
    ('essay', 'essay (3)', 'essay (2)')
    """
    used_names = set(names)
    if len(used_names) == len(names):
        return tuple(names)
    copy_counts: dict[str, int] = {}
    result = []
    for name in names:
        candidate = name
        while name in copy_counts and candidate in used_names:
            copy_counts[name] += 1
            candidate = f"{name} ({copy_counts[name]})"
        copy_counts.setdefault(name, 1)
        used_names.add(candidate)
        result.append(candidate)
    return tuple(result)
