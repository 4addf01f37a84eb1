"""Changing how one file of a loaded corpus is read."""

from dataclasses import replace
from typing import Any

from ..errors import InputError, check_choice
from ..text.corpus import Corpus, SourceFile
from .archives import InputFile
from .overlaps import drop_repeated_rows
from .reader import read
from .tables import build_documents, describe_textless_rows, restore_table


def change_text_column(corpus: Corpus, source: SourceFile, column: str) -> Corpus:
    """Take the documents of the table `source` from `column`. Edits and removals are kept."""
    check_choice("column", column, source.columns)
    if source.data:
        return reread_file(corpus, source, column=column)
    table, names = restore_table(corpus, source)
    changed = replace(source, text_column=column, options=source.options | {"column": column})
    try:
        documents = build_documents(table, names, changed)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from error
    skipped = [entry for entry in corpus.skipped if entry not in describe_textless_rows(source)]
    return _replace_documents(corpus, source, documents, skipped)


def reread_file(corpus: Corpus, source: SourceFile, **changes: Any) -> Corpus:
    """Parse the bytes of `source` again, with `changes` to the keywords of `read`."""
    options = {name: value for name, value in source.options.items() if name != "column"} | changes
    file = replace(InputFile.from_bytes(source.name, source.data), container=source.container)
    documents = read(file, **options)
    (reread,) = documents.source_files
    # Another encoding or header can rename the columns, so the text column is kept by position.
    if (
        source.text_column
        and "column" not in changes
        and len(reread.columns) == len(source.columns)
    ):
        column = reread.columns[source.columns.index(source.text_column)]
        if column != reread.text_column:
            documents = change_text_column(documents, reread, column)
    skipped = [entry for entry in corpus.skipped if not entry.startswith(f"{source.name}, ")]
    return _replace_documents(corpus, source, documents, skipped)


def _replace_documents(
    corpus: Corpus, source: SourceFile, documents: Corpus, skipped: list[str]
) -> Corpus:
    first = corpus.sources.index(source)
    after = [row for row in range(first, len(corpus)) if corpus.sources[row] is not source]
    result = Corpus.joined([corpus.select(range(first)), documents, corpus.select(after)])
    metadata = result.metadata.dropna(axis=1, how="all")
    return drop_repeated_rows(
        replace(result, metadata=metadata, skipped=(*skipped, *documents.skipped))
    )
