"""The readers for JSON and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

from ..errors import MAX_DOCUMENTS, InputError
from ..formatting import format_count
from .content import MAX_LEADING_ROWS, Sheet, check_row_limit
from .headers import is_text_title

# Numbers stay strings, so that a 19-digit id is not rounded.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
SEPARATORS = re.compile(r"[\s,:]*")
MAX_FIELDS = 100  # above this, fields that fewer than 1% of the records have are left out


def read_json(stream: TextIO) -> list[Sheet]:
    text = stream.read()
    try:
        if text.count(",") > MAX_DOCUMENTS:
            _check_container(text, len(text) - len(text.lstrip()))
        return [_build_sheet(_find_records(DECODER.decode(text)))]
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise _describe_syntax_error(error, error.lineno) from error
    del text
    return read_json_lines(stream)


def read_json_lines(stream: TextIO) -> list[Sheet]:
    stream.seek(0)
    lines = islice(filter(str.strip, stream), MAX_DOCUMENTS + MAX_LEADING_ROWS + 1)
    check_row_limit(sum(1 for _ in lines))
    stream.seek(0)
    records = []
    for line_number, line in enumerate(stream, 1):
        try:
            if line.strip():
                records.append(DECODER.decode(line))
        except json.JSONDecodeError as error:
            raise _describe_syntax_error(error, line_number) from error
    return [_build_sheet(records)]


def _describe_syntax_error(error: json.JSONDecodeError, line_number: int) -> InputError:
    return InputError(f"it is not valid JSON at line {line_number}: {error.msg}.")


def _check_container(text: str, index: int, is_top_level: bool = True) -> int:
    """Apply the row limit to the value at `index` without storing it, and return its end."""
    if not text.startswith(("[", "{"), index):
        return DECODER.raw_decode(text, index)[1]
    is_object, item_count = text[index] == "{", 0
    index += 1
    while not text.startswith(("]", "}"), index := SEPARATORS.match(text, index).end()):  # type: ignore[union-attr]
        if is_object and is_top_level:  # a wrapper, such as {"data": [...]}
            index = _check_container(text, index, is_top_level=False)
        else:
            index = DECODER.raw_decode(text, index)[1]
        item_count += 1
        check_row_limit(item_count // 2 if is_object else item_count)
    return index + 1


def _find_records(value: Any) -> list[Any]:
    """Return the records of a JSON value: a list, or one of the usual shapes of object."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    lists = {key: item for key, item in value.items() if isinstance(item, list)}
    if value and all(isinstance(item, dict) and "0" in item for item in value.values()):
        indices = dict.fromkeys(index for column in value.values() for index in column)
        return [{key: column.get(index) for key, column in value.items()} for index in indices]
    if {"columns", "data"} <= lists.keys():  # pandas, with orient="split"
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if len(lists) == len(value) > 1:
        if _are_columns(lists):
            return [dict(zip(value, row, strict=True)) for row in zip(*lists.values(), strict=True)]
        if len({type(items[0]) for items in lists.values() if items}) == 1:
            return [{"label": key, **_as_record(item)} for key in lists for item in lists[key]]
    if any(is_text_title(key) and isinstance(item, str) for key, item in value.items()):
        record_lists = [items for items in lists.values() if items and isinstance(items[0], dict)]
        if "text" in value or not record_lists:
            return [value]
    if lists:
        return max(lists.values(), key=lambda items: len(str(items)))
    return [{"name": name, **_as_record(item)} for name, item in value.items()]


def _are_columns(lists: dict[str, list[Any]]) -> bool:
    """Lists of one length are columns, unless they are alike: then their keys are labels."""
    if len(set(map(len, lists.values()))) > 1:
        return False
    if any(isinstance(item, dict) for items in lists.values() for item in items[:1]):
        return False
    sizes = [sum(len(str(item).split()) for item in items[:200]) for items in lists.values()]
    is_prose = min(sizes) >= 2 * min(len(next(iter(lists.values()))), 200)
    return any(map(is_text_title, lists)) or not is_prose


def _as_record(item: Any) -> dict[str, Any]:
    return item if isinstance(item, dict) else {"text": item}


def _build_sheet(items: list[Any]) -> Sheet:
    check_row_limit(len(items))
    if items and all(isinstance(item, list) for item in items) and not _are_token_lists(items):
        return Sheet([list(map(_format_value, item)) for item in items], has_keys=False)
    records = [dict(_flatten_record(_as_record(item))) for item in items]
    field_counts = Counter(field for record in records for field in record)
    if len(records) > 1 and len(field_counts) == field_counts.total() == len(records):
        pairs = [list(pair) for record in records for pair in record.items()]
        return Sheet([["name", "text"], *pairs], has_keys=True)
    min_count = len(records) / MAX_FIELDS if len(field_counts) > MAX_FIELDS else 0
    fields = [field for field, count in field_counts.items() if count >= min_count]
    rows = [[record.get(field, "") for field in fields] for record in records]
    rare_count = len(field_counts) - len(fields)
    skipped = (f"{format_count(rare_count, 'field')} that under 1% of the records have",)
    return Sheet([fields, *rows], has_keys=True, skipped=skipped if rare_count else ())


def _are_token_lists(lists: list[list[Any]]) -> bool:
    """Lists of single words are tokenised sentences, and other lists are the rows of a table."""
    sample = [item for items in lists[:200] for item in items]
    return all(isinstance(item, str) and " " not in item for item in sample)


def _flatten_record(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten_record(value, f"{prefix}{key}.")
        else:
            yield _format_value(prefix + key), _format_value(value)


def _format_value(value: Any) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):  # tokens form one sentence; longer items get a line each
        return (" " if _are_token_lists([value]) else "\n").join(map(_format_value, value))
    # JSON can escape an unpaired surrogate, which UTF-8 cannot hold.
    return "" if value is None else str(value).encode(errors="replace").decode()
