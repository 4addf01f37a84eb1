"""From bytes to a text stream."""

import codecs
import io
from typing import Any, TextIO

from ..errors import InputError

REPLACE_BYTES = "wordlab.replace_bytes"


def _replace_bytes(error: Any) -> tuple[str, int]:
    """Like the "replace" handler, but with a U+FFFD for each byte, so that they can be counted."""
    return "\ufffd" * (error.end - error.start), error.end


codecs.register_error(REPLACE_BYTES, _replace_bytes)


def detect_encoding(data: bytes) -> str:
    """Return chardet's guess for all of `data`."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=False)["encoding"]
    if encoding is None:
        raise InputError("it is not text. It may be a picture or another kind of file, renamed.")
    return encoding


def open_text(data: bytes, encoding: str) -> TextIO:
    """Open `data` with universal newlines and no byte order mark. Invalid bytes are replaced."""
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        return io.TextIOWrapper(io.BytesIO(data), codec, REPLACE_BYTES)
    except LookupError as error:
        raise InputError(f"encoding must name a text codec, got {encoding!r}.") from error


def count_replaced_bytes(data: bytes, encoding: str) -> int:
    """Return the number of bytes in `data` that are invalid in `encoding`."""
    return len(data.decode(encoding, REPLACE_BYTES)) - len(data.decode(encoding, "ignore"))
