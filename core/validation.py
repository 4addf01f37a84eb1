"""Checking and converting the arguments of public functions, from their type annotations."""

import inspect
import reprlib
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, wraps
from numbers import Integral, Real
from types import NoneType
from typing import Annotated, Any, TypeAliasType, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd

from .errors import InputError

MAX_INTEGER_ARGUMENT = 2**63 - 1

# A plain `int` must be 0 or more.
type PositiveInt = Annotated[int, 1]
type SignedInt = Annotated[int, -MAX_INTEGER_ARGUMENT]
# Where a list is expected, a single item is accepted too. Here "english" would be misread.
type WordList = Annotated[Collection[str], 'a list of words, such as core.stop_words("en")']

DESCRIPTIONS = {
    NoneType: "None",
    bool: "True or False",
    float: "a finite number",
    str: "a string",
    np.ndarray: "an array",
    Callable: "a function",
}


class _MismatchError(Exception):
    """The argument is the value that does not fit an annotation."""


def validate_arguments[Function: Callable[..., Any]](function: Function) -> Function:
    """Convert each argument to its annotated type, or raise `InputError` naming the parameter.

    On a class, this applies to the constructor.
    """
    if isinstance(function, type):
        function.__init__ = validate_arguments(function.__init__)  # type: ignore[misc]
        return function

    @wraps(function)
    def call_function(*args: Any, **kwargs: Any) -> Any:
        signature, hints = _inspect_function(function)
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            kind = signature.parameters[name].kind
            if kind is inspect.Parameter.VAR_KEYWORD:
                bound.arguments[name] = _convert_keywords(value, get_args(hints[name])[0])
            elif kind is inspect.Parameter.VAR_POSITIONAL:
                bound.arguments[name] = [_convert_argument(name, v, hints[name]) for v in value]
            elif name in hints:
                bound.arguments[name] = _convert_argument(name, value, hints[name])
        return function(*bound.args, **bound.kwargs)

    return call_function  # type: ignore[return-value]


def check_indices(name: str, indices: Iterable[int], length: int) -> None:
    """Raise `InputError` unless the parameter `name` holds `indices` into `length` items."""
    for index in indices:
        if not -length <= index < length:
            raise InputError(f"{name} must be below {length:,}, counted from 0, got {index}.")


@cache
def _inspect_function(function: Callable[..., Any]) -> tuple[inspect.Signature, dict[str, Any]]:
    return inspect.signature(function), get_type_hints(function, include_extras=True)


def _convert_keywords(keywords: dict[str, Any], typed_dict: Any) -> dict[str, Any]:
    hints = get_type_hints(typed_dict, include_extras=True)
    if unknown := sorted(keywords.keys() - hints.keys()):
        raise InputError(f"There is no keyword {unknown[0]}. The options are {', '.join(hints)}.")
    return {name: _convert_argument(name, value, hints[name]) for name, value in keywords.items()}


def _convert_argument(name: str, value: Any, annotation: Any) -> Any:
    try:
        return _convert_value(value, annotation)
    except _MismatchError as error:
        item = error.args[0]
        is_table = isinstance(item, pd.DataFrame | pd.Series)
        actual = f"a {type(item).__name__}" if is_table else reprlib.repr(item)
        raise InputError(f"{name} must be {_describe_type(annotation)}, got {actual}.") from None


def _parse_annotation(annotation: Any) -> tuple[Any, tuple[Any, ...], Any]:
    """Return the base type, its type arguments, and the metadata of `Annotated` or else 0."""
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if isinstance(origin, TypeAliasType):
        return _parse_annotation(origin.__value__)
    if origin is Annotated:
        return *_parse_annotation(arguments[0])[:2], arguments[1]
    return origin, arguments, 0


def _convert_value(value: Any, annotation: Any) -> Any:
    kind, arguments, metadata = _parse_annotation(annotation)
    is_boolean = isinstance(value, bool | np.bool_)
    if kind is Union:
        for option in arguments:
            with suppress(_MismatchError):
                return _convert_value(value, option)
    elif kind is bool:
        if is_boolean or (isinstance(value, Integral) and value in (0, 1)):
            return bool(value)
    elif kind is int:
        is_integer = isinstance(value, Integral) or (
            isinstance(value, float) and value.is_integer()
        )
        if is_integer and not is_boolean and metadata <= int(value) <= MAX_INTEGER_ARGUMENT:
            return int(value)
    elif kind is float:
        if (
            isinstance(value, Real)
            and not is_boolean
            and abs(cast(float, value)) <= sys.float_info.max
        ):
            return value if isinstance(value, int) else float(value)
    elif kind in (Iterable, Collection, Sequence):
        if not (metadata and isinstance(value, str)):
            return _convert_items(value, arguments[0])
    elif kind is Mapping:
        if isinstance(value, Mapping):
            key_type, item_type = arguments
            return {
                _convert_value(key, key_type): _convert_value(item, item_type)
                for key, item in value.items()
            }
    elif kind is Any or isinstance(value, kind):
        return value
    raise _MismatchError(value)


def _convert_items(value: Any, item_type: Any) -> Collection[Any]:
    if isinstance(value, Mapping | pd.DataFrame | bytes) or value is None:
        raise _MismatchError(value)  # iteration would give keys, titles or numbers
    if isinstance(value, np.ndarray | pd.Series | pd.Index):
        value = value.tolist()
    is_single = isinstance(value, str) or not isinstance(value, Iterable)
    items = (value,) if is_single else tuple(value)
    if item_type is str and set(map(type, items)) <= {str}:
        return items
    return tuple(_convert_value(item, item_type) for item in items)


def _describe_type(annotation: Any) -> str:
    kind, arguments, metadata = _parse_annotation(annotation)
    if kind is Union:
        return " or ".join(dict.fromkeys(map(_describe_type, arguments)))
    if kind is int:
        return "a whole number" if metadata < 0 else f"a whole number from {metadata}"
    if kind in (Iterable, Collection, Sequence):
        return metadata or f"a list in which each item is {_describe_type(arguments[0])}"
    if kind is Mapping:
        return f"a dict in which each value is {_describe_type(arguments[1])}"
    return DESCRIPTIONS.get(kind, f"a {kind.__name__} object")
