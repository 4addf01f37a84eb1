"""A recorded function call, which serves as a cache key and as the source of generated code."""

import operator
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

from .parallel import ProgressCallback


class CallCache(Protocol):
    def get_or_compute[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value: ...


class InMemoryCache(dict[Hashable, Any]):
    """An unbounded `CallCache`."""

    def get_or_compute[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self:
            self[key] = compute()
        value: Value = self[key]
        return value


@dataclass(frozen=True, eq=False)
class Call[Result]:
    """A function with its arguments, which may be or contain other calls.

    Nothing runs until `value` is read. `function` must be pure and must not be a closure.
    """

    cache: CallCache = field(repr=False)
    function: Callable[..., Result]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    name: str = ""  # of the variable that generated code assigns the result to

    @cached_property
    def key(self) -> Hashable:
        return self.function, build_key(self.args), build_key(self.kwargs)

    @property
    def value(self) -> Result:
        return self.compute_value()

    def compute_value(self, progress: ProgressCallback | None = None) -> Result:
        """Return the cached result, or compute it. `progress` is not part of the key."""
        extra = {"progress": progress} if progress else {}
        return self.cache.get_or_compute(
            self.key, lambda: self.function(*evaluate(self.args), **evaluate(self.kwargs), **extra)
        )

    def pipe[Next](self, function: Callable[..., Next], /, *args: Any, **kwargs: Any) -> Call[Next]:
        """Record `function(result, *args, **kwargs)`."""
        return Call(self.cache, function, (self, *args), kwargs)

    def get_attribute(self, name: str) -> Call[Any]:
        return self.pipe(getattr, name)

    def get_item(self, index: Hashable) -> Call[Any]:
        return self.pipe(operator.getitem, index)

    def assign_to(self, name: str) -> Call[Result]:
        return replace(self, name=name)


def evaluate(value: Any) -> Any:
    """Return `value` with every `Call` in it replaced by its result."""
    if isinstance(value, Call):
        return value.value
    if type(value) in (list, tuple):
        return type(value)(map(evaluate, value))
    if isinstance(value, dict):
        return {name: evaluate(item) for name, item in value.items()}
    return value


def build_key(value: Any) -> Hashable:
    """Return a hashable stand-in for an argument. A corpus is represented by its digest."""
    if isinstance(value, Call):
        return value.key
    if type(value) in (list, tuple):
        return tuple(map(build_key, value))
    if isinstance(value, dict):
        return dict, build_key(list(value.items()))
    key: Hashable = getattr(value, "digest", value)
    return key
