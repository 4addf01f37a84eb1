"""The bundled corpora and worked examples."""

import gzip
import json
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError, check_choice
from ..text.corpus import Corpus
from ..validation import validate_arguments
from .count_tables import CountTable

SAMPLE_DIRECTORY = Path(__file__).parents[2] / "assets" / "samples"

type Dataset = Corpus | CountTable


@dataclass(frozen=True)
class SampleDataset:
    name: str
    title: str
    credit: str
    topic: str = "Corpus"
    texts: list[str] = field(default_factory=list)
    names: list[str] | None = None
    metadata: dict[str, list[str]] | None = None
    table: dict[str, Any] | None = None
    settings: dict[str, Any] = field(default_factory=dict)  # those of its worked example

    @property
    def is_example(self) -> bool:
        return bool(self.texts or self.table)

    @cached_property
    def dataset(self) -> Dataset:
        if self.table:
            return CountTable(**self.table)
        if self.texts:
            metadata = pd.DataFrame(self.metadata) if self.metadata else None
            return Corpus.from_texts(self.texts, self.names, metadata)
        with gzip.open(SAMPLE_DIRECTORY / f"{self.name}.jsonl.gz") as lines:
            records = pd.DataFrame(map(json.loads, lines))
        return Corpus.from_texts(records.pop("text"), records.pop("name"), records)


@cache
def load_samples() -> dict[str, SampleDataset]:
    """Return the samples by name, grouped by topic."""
    entries = tomllib.loads((SAMPLE_DIRECTORY / "samples.toml").read_text("utf-8"))
    samples = [SampleDataset(name, **entry) for name, entry in entries.items()]
    topics = [sample.topic for sample in samples]
    return {sample.name: sample for sample in sorted(samples, key=lambda s: topics.index(s.topic))}


@validate_arguments
def sample(name: str) -> Corpus:
    """Return a bundled corpus by `name`, such as "shakespeare", "federalist" or "lecture"."""
    check_choice("name", name, load_samples())
    dataset = load_samples()[name].dataset
    if isinstance(dataset, CountTable):
        raise InputError(f"The sample “{name}” is a table of counts, with no text.")
    return dataset
