"""A corpus as JSON, exactly and without inference. Saved work holds the same structure."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError
from ..text.corpus import Corpus, SourceFile
from ..validation import validate_arguments

# What deserialisation raises for JSON of the wrong shape.
MALFORMED_ERRORS = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    OverflowError,
)


@validate_arguments
def load_corpus(path: str | os.PathLike[str]) -> Corpus:
    """Load the corpus file at `path` that “Show the code” offers for download."""
    try:
        return deserialize_corpus(json.loads(Path(path).read_bytes()))
    except (OSError, *MALFORMED_ERRORS) as error:
        raise InputError(f"path must name a corpus file from wordlab, got {path!r}.") from error


def serialize_corpus(corpus: Corpus) -> dict[str, Any]:
    file_indices = {source: index for index, source in enumerate(corpus.source_files)}
    return _serialize_rows(corpus) | {
        "headings": sorted(corpus.headings),
        "skipped": corpus.skipped,
        "files": list(map(_serialize_source, file_indices)),
        "file_indices": [source and file_indices[source] for source in corpus.sources],
    }


def deserialize_corpus(fields: dict[str, Any]) -> Corpus:
    """Version 1 of saved work has none of the keys that have a default here."""
    corpus = _deserialize_rows(fields)
    if not len(corpus):
        raise ValueError("the corpus has no documents")
    files = dict(enumerate(map(_deserialize_source, fields.get("files", []))))
    indices = fields.get("file_indices", [None] * len(corpus))
    return replace(
        corpus,
        sources=tuple(None if index is None else files[index] for index in indices),
        headings=frozenset(map(check_string, fields["headings"])),
        skipped=tuple(map(check_string, fields.get("skipped", []))),
        is_edited=True,
    )


def check_string(value: str) -> str:
    """Return `value`, or raise unless it is a string that UTF-8 can encode."""
    return value.encode().decode()


def _serialize_rows(corpus: Corpus) -> dict[str, Any]:
    return {
        "names": corpus.names,
        "texts": corpus.texts,
        "metadata": corpus.metadata.astype(object).to_dict("list"),
        "row_indices": corpus.source_rows,
    }


def _serialize_source(source: SourceFile) -> dict[str, Any]:
    """The bytes of the file are not saved, since they may hold rows that were removed."""
    rows = source.textless_rows
    return {
        "name": source.name,
        "columns": source.columns,
        "text_column": source.text_column,
        "textless_rows": _serialize_rows(rows) if rows else None,
    }


def _deserialize_rows(fields: dict[str, Any]) -> Corpus:
    metadata = pd.DataFrame(dict(fields["metadata"]), range(len(fields["texts"]))).convert_dtypes()
    metadata.nunique()  # raises TypeError for a cell that is a list or an object
    corpus = Corpus.from_texts(fields["texts"], fields["names"], metadata)
    corpus.digest  # noqa: B018  (raises for text that cannot be encoded)
    row_indices = tuple(map(int, fields.get("row_indices", corpus.source_rows)))
    return replace(corpus, source_rows=row_indices)


def _deserialize_source(fields: dict[str, Any]) -> SourceFile:
    columns, rows = tuple(map(check_string, fields["columns"])), fields["textless_rows"]
    if fields["text_column"] not in (columns or [None]):
        raise ValueError("text_column is not in columns")
    return SourceFile(
        check_string(fields["name"]),
        columns=columns,
        text_column=fields["text_column"],
        textless_rows=_deserialize_rows(rows) if rows else None,
    )
