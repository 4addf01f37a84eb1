"""The exception for invalid input, argument validators, and input limits."""

from collections.abc import Collection

MAX_BYTES = 200_000_000
MAX_TOKENS = 20_000_000
MAX_DOCUMENTS = 200_000
MAX_CELLS = 50_000_000
MAX_LISTED_CHOICES = 60


class InputError(ValueError):
    """Invalid input. The message is written for the end user."""


class LimitError(InputError):
    """Input that exceeds a documented limit."""


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Raise `InputError` unless the parameter `name` has a `value` in `choices`."""
    if value not in list(choices):
        allowed = ", ".join(map(repr, list(choices)[:MAX_LISTED_CHOICES])) or "nothing"
        raise InputError(f"{name} must be one of {allowed}, got {value!r}.")


def check_limit(amount: int, limit: int, unit: str) -> None:
    """Raise `LimitError` if `amount` exceeds `limit`, both counted in `unit`."""
    if amount > limit:
        raise LimitError(f"The input exceeds the limit of {limit:,} {unit}. Load a part of it.")


def check_byte_limit(byte_count: int) -> None:
    """Raise `LimitError` if `byte_count` exceeds `MAX_BYTES`."""
    check_limit(-(-byte_count // 10**6), MAX_BYTES // 10**6, "MB, counted after decompression")


def check_cell_limit(row_count: int, column_count: int, remedy: str) -> None:
    """Raise `LimitError`, ending in `remedy`, if a dense table would exceed `MAX_CELLS`."""
    if row_count * column_count > MAX_CELLS:
        raise LimitError(
            f"A table of {row_count:,} × {column_count:,} exceeds the limit of {MAX_CELLS:,} "
            f"cells. {remedy}"
        )
