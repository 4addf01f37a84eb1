"""From files, directories and archives to a corpus."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from ..errors import MAX_DOCUMENTS, InputError, check_byte_limit, check_limit
from ..formatting import format_count, format_list
from ..parallel import ProgressCallback
from ..text.corpus import Corpus, SourceFile, join_columns
from ..validation import validate_arguments
from .archives import (
    ARCHIVE_EXTENSIONS,
    KNOWN_EXTENSIONS,
    ByteQuota,
    InputFile,
    list_files,
    list_members,
    measure_unpacked_size,
)
from .content import Content, Sheet, TextContent
from .decoding import count_replaced_bytes, detect_encoding, open_text
from .formats import BINARY_READERS, TEXT_READERS, read_plain_text
from .headers import is_text_title
from .overlaps import drop_repeated_rows
from .prose import remove_gutenberg_boilerplate
from .tables import (
    build_documents,
    build_table,
    find_column,
    find_matching_column,
    infer_text_column,
    name_rows,
)

MAX_ARCHIVE_DEPTH = 4
OTHER_KIND_REMEDY = "If they are plain text, add .txt to their names, or load them directly."

type FileArgument = str | os.PathLike[str] | InputFile
type ErrorHandler = Callable[[InputError], None]


class CountTableError(InputError):
    """The table holds counts and no text."""


@validate_arguments
def read(
    *files: FileArgument | Iterable[FileArgument],
    encoding: str | None = None,
    column: str | None = None,
    header_row_count: int | None = None,
    on_error: ErrorHandler | None = None,
    progress: ProgressCallback | None = None,
) -> Corpus:
    """Read files, directories and archives. A file is a document, and so is each row of a table.

    Args:
        files: The paths to read, or lists of them.
        encoding: The codec of text files. None detects it. Invalid bytes become U+FFFD.
        column: The title of a table's text column. None infers it.
        header_row_count: The number of header rows in a table: 0, 1, 2 and so on. None infers it.
        on_error: Receives the `InputError` of each file that cannot be read, while the other
            files still load. With None, the first error is raised.
        progress: Receives the fraction of the files that have been read.

    Returns:
        The corpus. Its `skipped` attribute lists everything that was left out.
    """
    groups = ([file] if isinstance(file, str | os.PathLike | InputFile) else file for file in files)
    paths = [path for group in groups for path in group]
    options = {"encoding": encoding, "column": column, "header_row_count": header_row_count}
    options = {name: value for name, value in options.items() if value is not None}
    skipped: list[str] = []

    def handle_error(error: InputError) -> None:
        if on_error is None:
            raise error
        skipped.append(str(error))
        on_error(error)

    inputs = [
        member
        for file in paths
        for member in (
            [file] if isinstance(file, InputFile) else list_files(Path(file).expanduser())
        )
    ]
    quota = ByteQuota()
    inputs = list(_expand_archives(inputs, quota, skipped, handle_error))
    corpora, document_count = [], 0
    for file_count, file in enumerate(inputs, 1):
        with _wrap_file_errors(file, handle_error):
            corpus = _read_file(file, options, quota)
            check_limit(document_count + len(corpus), MAX_DOCUMENTS, "documents")
            document_count += len(corpus)
            corpora.append(corpus)
        if progress:
            progress(file_count / len(inputs))
    if not corpora and not on_error:
        raise build_empty_error(paths, skipped)
    corpus = drop_repeated_rows(Corpus.joined(corpora))
    return replace(corpus, skipped=(*skipped, *corpus.skipped))


def build_empty_error(files: Iterable[FileArgument], skipped: Sequence[str]) -> InputError:
    others = (
        f" Files of other kinds: {format_list(skipped, 5)}. {OTHER_KIND_REMEDY}" if skipped else ""
    )
    return InputError(f"There are no documents in {', '.join(map(str, files))}.{others}")


def read_content(file: InputFile, as_plain_text: bool) -> Content:
    """Return the text or the sheets of one file, without building documents."""

    def raise_error(error: InputError) -> None:
        raise error

    with _wrap_file_errors(file, raise_error):
        check_byte_limit(file.size)
        extension = ".txt" if as_plain_text else file.extension
        return _parse_bytes(file.load_bytes(), extension, None, ByteQuota())[0]


@contextmanager
def _wrap_file_errors(file: InputFile, handle_error: ErrorHandler) -> Iterator[None]:
    """Convert any failure of a format library to an `InputError` that names `file`."""
    try:
        yield
    except BaseException as error:
        # A Rust library reports a panic as a BaseException.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, InputError):
            wrapped = type(error)(f"{file}: {error}")
        elif isinstance(error, PermissionError):
            wrapped = InputError(f"{file}: you have no permission to read it.")
        else:
            wrapped = InputError(f"{file}: it is damaged, or not really a {file.extension} file.")
        handle_error(wrapped)


def _expand_archives(
    files: Iterable[InputFile],
    quota: ByteQuota,
    skipped: list[str],
    handle_error: ErrorHandler,
    depth: int = 0,
) -> Iterator[InputFile]:
    """Yield the files to parse, and charge their sizes to `quota`."""
    for file in files:
        if file.container and file.extension not in KNOWN_EXTENSIONS:
            skipped.append(f"{file.path}{'' if file.extension else ' (no extension)'}")
            continue
        members: list[InputFile] = []
        with _wrap_file_errors(file, handle_error):
            if file.extension not in ARCHIVE_EXTENSIONS:
                quota.consume_bytes(file.size)
                yield file
            elif depth == MAX_ARCHIVE_DEPTH:
                raise InputError(f"it is inside {depth} nested archives. Unpack it first.")
            else:
                members = list_members(file, quota)
        yield from _expand_archives(members, quota, skipped, handle_error, depth + 1)


def _parse_bytes(
    data: bytes, extension: str, encoding: str | None, quota: ByteQuota
) -> tuple[Content, str | None]:
    """Return the content, and its encoding if the format is a text format."""
    if not data or data.isspace():
        raise InputError("it is empty.")
    if extension in BINARY_READERS:
        quota.consume_bytes(max(measure_unpacked_size(data) - len(data), 0))
        return BINARY_READERS[extension](data), None
    encoding = encoding or detect_encoding(data)
    return TEXT_READERS.get(extension, read_plain_text)(open_text(data, encoding)), encoding


def _read_file(file: InputFile, options: dict[str, Any], quota: ByteQuota) -> Corpus:
    data = file.load_bytes()
    content, encoding = _parse_bytes(data, file.extension, options.get("encoding"), quota)
    source = SourceFile(str(file.path), file.container, data, options, encoding)
    if isinstance(content, TextContent):
        content = remove_gutenberg_boilerplate(content)
        text = content.text.removeprefix("\ufeff").strip()
        if not text:
            raise InputError("it is empty: there is no text in it.")
        source = source if encoding else replace(source, data=b"")
        metadata = _build_directory_columns(file.path, pd.RangeIndex(1))
        corpus = Corpus((source.name,), (text,), metadata, (source,), (0,), content.headings)
        skipped = list(content.skipped)
    else:
        corpus, skipped = _read_sheets(content, source)
    if encoding and (byte_count := count_replaced_bytes(data, encoding)):
        skipped.append(
            f"{format_count(byte_count, 'byte')} invalid in {encoding}, replaced by \ufffd"
        )
    return replace(
        corpus, skipped=(*(f"{source.name}, {part}" for part in skipped), *corpus.skipped)
    )


def _read_sheets(sheets: list[Sheet], source: SourceFile) -> tuple[Corpus, list[str]]:
    """Return the documents of every sheet that has the text column, and the parts left out."""
    header_row_count = source.options.get("header_row_count")
    tables = {sheet.name: build_table(sheet, header_row_count) for sheet in sheets if sheet.rows}
    candidates = [table for table in tables.values() if len(table.cells)]
    if not candidates:
        raise InputError("it is empty: there are no rows under its header.")
    if requested := source.options.get("column"):
        known = list(dict.fromkeys(title for table in candidates for title in table.cells.columns))
        candidates = [table for table in candidates if find_column(table.cells, requested)]
        if not candidates:
            raise InputError(f"it has no column “{requested}”. It has {format_list(known, 30)}.")
    main = max(candidates, key=lambda table: table.cells.size)
    if not requested and _is_count_table(main.cells):
        raise CountTableError(
            "it is a table of counts, with no text. Read it as counts, or name its text column."
        )
    column = (requested and find_column(main.cells, requested)) or infer_text_column(main.cells)

    frames, skipped = {}, []
    for name, table in tables.items():
        if len(table.cells) and (match := find_matching_column(table.cells, main.cells, column)):
            frames[name] = table.cells.rename(columns={match: column})
            skipped += table.skipped
        else:
            skipped.append(f"sheet {name}")
    path, names = PurePosixPath(source.name), []
    for name, frame in frames.items():
        names += name_rows(frame, column, name if len(frames) > 1 else path.stem)
        if len(frames) > 1 and "sheet" not in frame:
            frame["sheet"] = pd.array([name] * len(frame), "string")
    cells = pd.concat(frames.values(), ignore_index=True)
    directories = _build_directory_columns(path, cells.index)
    all_cells = join_columns(directories, cells)
    titles = all_cells.columns[directories.shape[1] :]
    source = replace(
        source,
        header_row_count=None if sheets[0].has_keys else main.header_row_count,
        columns=tuple(titles),
        text_column=titles[cells.columns.tolist().index(column)],
    )
    return build_documents(all_cells, names, source), skipped


def _is_count_table(table: pd.DataFrame) -> bool:
    """Whether `table` has short, distinct labels beside two or more columns of whole numbers."""
    if table.shape[1] < 3 or is_text_title(table.columns[0]):
        return False
    labels = table.iloc[:, 0]
    return bool(
        all(table[column].str.fullmatch(r"[\d,]*").all() for column in table.columns[1:])
        and not labels.str.contains("\n").any()
        and labels.str.count(" ").mean() < 4
        and (labels.is_unique or labels.nunique() > 0.9 * len(labels))
    )


def _build_directory_columns(path: PurePosixPath, index: pd.Index) -> pd.DataFrame:
    """The directories above a file become the metadata columns "folder", "folder 2" and so on."""
    columns = {
        "folder" if depth == 1 else f"folder {depth}": name
        for depth, name in enumerate(path.parent.parts, 1)
    }
    return pd.DataFrame(columns, index, dtype="string")
