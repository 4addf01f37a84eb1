"""The texts that the benchmarks run on."""

import gzip
import io
import json
import random
import string
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from wordlab import core

CYRILLIC = str.maketrans(
    string.ascii_letters, "абцдефгхижклмнопщрстувшчызАБЦДЕФГХИЖКЛМНОПЩРСТУВШЧЫЗ"
)


@dataclass(frozen=True)
class Corpora:
    long: list[str]  # a few long documents
    short: list[str]  # ten thousand short ones, or more
    train: str  # tokens with spaces between, a sentence a line
    test: str
    word_pairs: pd.DataFrame | None = None  # two words and their rated similarity

    @classmethod
    def from_directory(cls, directory: Path) -> Corpora:
        def read_file(name: str) -> str:
            return gzip.decompress((directory / f"{name}.gz").read_bytes()).decode()

        def read_texts(name: str) -> list[str]:
            return [json.loads(line)["text"] for line in read_file(name).strip().split("\n")]

        return cls(
            read_texts("sotu.jsonl"),
            read_texts("reuters.jsonl"),
            read_file("ptb.train.txt"),
            read_file("ptb.test.txt"),
            pd.read_csv(
                io.StringIO((directory / "wordsim353.tsv").read_text().lower()),
                sep="\t",
                comment="#",
                header=None,
            ),
        )

    @classmethod
    def from_samples(cls) -> Corpora:
        texts = _load_sample_texts()
        paragraphs = [paragraph for text in texts for paragraph in text.split("\n\n")]
        return cls(texts, paragraphs[::3], *split_lines(texts))

    @property
    def all_texts(self) -> list[str]:
        """All the different text that there is, as long documents."""
        joined = [
            "\n\n".join(self.short[start : start + 100]) for start in range(0, len(self.short), 100)
        ]
        lines = self.train.split("\n")
        joined += ["\n".join(lines[start : start + 500]) for start in range(0, len(lines), 500)]
        texts = list(dict.fromkeys([*self.long, *joined, *_load_sample_texts()]))
        return random.Random(0).sample(texts, len(texts))

    def take_words(self, count: int) -> list[str]:
        """Documents with so many words. When the text runs out it comes again, in Cyrillic."""
        texts = self.all_texts
        texts += [text.translate(CYRILLIC) for text in texts]
        selected: list[str] = []
        while count > 0:
            selected.append(texts[len(selected) % len(texts)])
            count -= len(selected[-1].split())
        return selected


def _load_sample_texts() -> list[str]:
    names = ("shakespeare", "federalist", "inaugural")
    return [text for name in names for text in core.sample(name).texts]


def split_lines(texts: Sequence[str]) -> tuple[str, str]:
    """Training and test text in KenLM's format: tokenised, a sentence a line."""
    parts = core.tokenize(core.Corpus.from_texts(texts)).split(held_out=0.08)
    train, test = (
        "".join(" ".join(words) + "\n" for words in part.list_sentences()) for part in parts
    )
    return train, test


def generate_chinese(word_count: int) -> list[str]:
    """The words of the Chinese sample in random order, without spaces, a thousand a document."""
    corpus = core.sample("udhr").where("language", ["zh"])
    tokens, generator = core.tokenize(corpus).document(0), random.Random(0)
    return ["".join(generator.choices(tokens, k=1000)) for _ in range(word_count // 1000)]


def format_size(texts: Sequence[str]) -> str:
    return f"{sum(len(text.split()) for text in texts) / 1e6:.1f} M words"
