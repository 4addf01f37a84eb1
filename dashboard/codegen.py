"""Python source from recorded calls, for "Show the code"."""

import ast
import inspect
import operator
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass
from itertools import groupby
from typing import Any

from wordlab import core
from wordlab.core import Corpus
from wordlab.core.calls import Call
from wordlab.core.files.samples import load_samples
from wordlab.core.pipeline import provide_corpus

MAX_INLINE_BYTES = 3000


@dataclass
class Program:
    """The statements that compute a result, and the corpus files that they load."""

    statements: list[str] = field(default_factory=list)
    corpus_files: dict[str, Corpus] = field(default_factory=dict)
    _variables: dict[Hashable, str] = field(default_factory=dict)

    @classmethod
    def from_result(cls, result: Any) -> Program:
        program = cls()
        expression = program.format_value(result)
        program.statements += [f"result = {expression}", "print(result)"]
        return program

    @property
    def source(self) -> str:
        body = ast.unparse(ast.parse("\n".join(self.statements)))
        return f"from wordlab import core\n\n{body}"

    def format_value(self, value: Any) -> str:
        """Return an expression for `value`. User text appears only through `repr`."""
        if isinstance(value, Call):
            return self._format_recorded_call(value)
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.format_value, value))}]"
        if isinstance(value, dict):
            items = (f"{key!r}: {self.format_value(item)}" for key, item in value.items())
            return f"{{{', '.join(items)}}}"
        if is_dataclass(value):
            keywords = {item.name: getattr(value, item.name) for item in fields(value)}
            return self._format_call(type(value), (), keywords)
        return repr(value)

    def _format_recorded_call(self, call: Call[Any]) -> str:
        if call.key in self._variables:
            return self._variables[call.key]
        if call.function is provide_corpus:
            expression = self._format_corpus(call.args[0], f"{call.name}.json")
        else:
            expression = self._format_call(call.function, call.args, call.kwargs)
        if not call.name:
            return expression
        name, names = call.name, self._variables.values()
        name = (
            f"{name}_{sum(used.startswith(name) for used in names) + 1}" if name in names else name
        )
        self._variables[call.key] = name
        self.statements.append(f"{name} = {expression}")
        return name

    def _format_call(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        arguments = list(map(self.format_value, args))
        if function is getattr:
            return f"{arguments[0]}.{args[1]}"
        if function is operator.getitem:
            index = args[1]
            subscript = f"{index.start}:{index.stop}" if isinstance(index, slice) else arguments[1]
            return f"{arguments[0]}[{subscript}]"
        parameters = inspect.signature(function).parameters
        if "self" in parameters:
            target = f"{arguments.pop(0)}.{function.__name__}"
        else:
            target = f"core.{function.__qualname__}"
        arguments += [
            f"{name}={self.format_value(value)}"
            for name, value in kwargs.items()
            if name not in parameters or parameters[name].default != value
        ]
        return f"{target}({', '.join(arguments)})"

    def _format_corpus(self, corpus: Corpus, file_name: str) -> str:
        for name, sample in load_samples().items():
            if vars(sample).get("dataset") is corpus:  # without loading the other samples
                return f"core.sample({name!r})"
        if (
            corpus.nbytes < MAX_INLINE_BYTES
            and corpus.metadata.columns.empty
            and not corpus.headings
        ):
            return self._format_call(Corpus.from_texts, (corpus.texts, corpus.names), {})
        with suppress(LookupError):
            return self._format_read_calls(corpus)
        self.corpus_files[file_name] = corpus
        return f"core.load_corpus({file_name!r})"

    def _format_read_calls(self, corpus: Corpus) -> str:
        """Raise `LookupError` if reading the files again would not give `corpus`."""
        groups = groupby(
            corpus.source_files, lambda source: (source.container or source.name, source.options)
        )
        files = [file for file, _ in groups]
        if corpus.is_edited or None in corpus.sources or len(dict(files)) < len(files):
            raise LookupError
        calls = []
        for options, group in groupby(files, operator.itemgetter(1)):
            call = self._format_call(core.read, tuple(name for name, _ in group), options)
            has_errors = any(": " in entry for entry in corpus.skipped)
            calls.append(f"{call[:-1]}, on_error=print)" if has_errors else call)
        return calls[0] if len(calls) == 1 else f"core.Corpus.joined([{', '.join(calls)}])"
