"""Every option that changes a number, with its default, label and allowed values."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from .lm.jelinek_mercer import JelinekMercer
from .lm.kneser_ney import KneserNey
from .lm.perplexity_grid import DEFAULT_ALPHAS
from .lm.smoother import Smoother
from .lm.smoothers import (
    AbsoluteDiscounting,
    AddAlpha,
    Backoff,
    Interpolation,
    MaximumLikelihood,
    WittenBell,
)
from .text.bpe import BytePairTokenizer
from .text.languages import LANGUAGES
from .text.tokenizers import TOKENIZERS
from .vectors.weighting import TF_SCHEMES, Weighting

MAX_INTEGER = 10**9
BY_DOCUMENT = "(each document)"  # in place of a metadata column
UNITS = TOKENIZERS | {"subwords": BytePairTokenizer}


class SmootherEntry(NamedTuple):
    smoother_class: type[Smoother]
    label: str = ""  # if it is not the class's `name`
    uses_options: bool = True  # if False, the class is built with its defaults

    @property
    def name(self) -> str:
        return self.label or self.smoother_class.name

    @property
    def parameters(self) -> list[str]:
        """The fields of the class that are also fields of `AnalysisOptions`."""
        names = [item.name for item in fields(self.smoother_class)]  # type: ignore[arg-type]
        return [name for name in names if self.uses_options and hasattr(AnalysisOptions, name)]


SMOOTHERS = {
    "none": SmootherEntry(MaximumLikelihood),
    "add-alpha": SmootherEntry(AddAlpha),
    "backoff": SmootherEntry(Backoff),
    "interpolation": SmootherEntry(Interpolation),
    "jelinek-mercer": SmootherEntry(JelinekMercer),
    "absolute": SmootherEntry(AbsoluteDiscounting),
    "witten-bell": SmootherEntry(WittenBell),
    "kneser-ney": SmootherEntry(KneserNey),
    "modified-kneser-ney": SmootherEntry(KneserNey, "modified Kneser-Ney", uses_options=False),
}
SMOOTHER_NAMES = {key: entry.name for key, entry in SMOOTHERS.items()}
SMOOTHER_NAMES["add-alpha"] += " (Laplace, add-k)"


@dataclass(frozen=True)
class OptionSpec:
    label: str = ""
    choices: Mapping[Any, str] | None = None  # each allowed value, with its description
    bounds: tuple[float, float] | None = None
    step: float | None = None
    stops: tuple[float, ...] = ()  # the values of a slider
    placeholder: str | None = None
    is_multiline: bool = False
    is_live: bool = False  # it takes effect during typing
    is_selection: bool = False  # it refers to the content of one corpus


def option[Value](default: Value, label: str = "", **spec: Any) -> Value:
    """Declare a dataclass field. `spec` gives the other fields of its `OptionSpec`."""
    return field(default=default, metadata={"spec": OptionSpec(label, **spec)})


def collect_specs(options_class: type) -> dict[str, OptionSpec]:
    return {item.name: item.metadata["spec"] for item in fields(options_class)}


def _describe_switch(when_true: str, when_false: str) -> dict[bool, str]:
    return {True: when_true, False: when_false}


@dataclass(frozen=True)
class AnalysisOptions:
    """The field names are those of links, lessons and saved files."""

    # Documents
    only_column: str = option("", "Filter by", is_selection=True)
    only: tuple[str, ...] = option((), "Keep", is_selection=True)
    cut: str = option(
        "none",
        "Cut into",
        choices={"none": "whole documents", "parts": "equal parts", "headings": "at headings"},
        is_selection=True,
    )
    parts: int = option(10, "Parts", bounds=(2, 200))
    group: str = option("", "Group by", is_selection=True)
    period: str = option(
        "none",
        "Dates",
        choices={"none": "automatic", "month": "by month", "year": "by year"},
        is_selection=True,
    )

    # Tokens. `sklearn_tokens` selects the remaining unit, for terms only.
    unit: str = option(
        "words",
        "Tokens are",
        choices={unit: kind.label for unit, kind in UNITS.items() if kind.has_sentences},
    )
    merge_count: int = option(1000, "Merges", bounds=(0, 50_000))
    lowercase: bool = option(
        True,
        "Lower case",
        choices=_describe_switch("everything in lower case", "capitals are kept"),
    )
    sentences: str = option(
        "auto",
        "Sentences end",
        choices={
            "auto": "at sentence punctuation",
            "lines": "at each line's end",
            "documents": "at each document's end",
        },
    )
    language: str = option(
        "en", "Language", choices={code: language.name for code, language in LANGUAGES.items()}
    )

    # Terms
    sklearn_tokens: bool = option(
        False,
        "scikit-learn's tokens",
        choices=_describe_switch("scikit-learn's tokens", "one-letter words are kept"),
    )
    punctuation_terms: bool = option(
        False,
        "Punctuation marks are terms",
        choices=_describe_switch("punctuation marks are terms", "punctuation is left out"),
    )
    drop_stop_words: bool = option(
        False,
        "Leave out stop words",
        choices=_describe_switch("stop words are left out", "stop words are kept"),
    )
    added_stop_words: tuple[str, ...] = option((), "More stop words", placeholder="owl, red kite")
    kept_stop_words: tuple[str, ...] = option((), "Words to keep")
    stem: bool = option(False, "Count words by their stems")
    lemmatize: bool = option(False, "Count words by their lemmas")
    longest: int = option(
        1,
        "Terms are",
        choices={1: "single words", 2: "words and pairs", 3: "words, pairs and triples"},
    )
    min_df: int = option(1, "Minimum df", bounds=(1, MAX_INTEGER))
    max_df: float = option(1.0, "Maximum df, as a share", bounds=(0.01, 1), step=0.05)

    # Weights
    tf: str = option(
        "count", "tf", choices={tf: Weighting(tf).formula.replace("ln", "log") for tf in TF_SCHEMES}
    )
    idf: str = option(
        "log",
        "idf",
        choices={
            "log": "log(N / df)",
            "smooth": "scikit-learn's 1 + log((1 + N) / (1 + df))",
            "1+log": "1 + log(N / df)",
            "none": "no idf",
        },
    )
    base: str = option("e", "Logarithms", choices={"e": "base e", "10": "base 10", "2": "base 2"})
    norm: str = option(
        "none",
        "Row norm",
        choices={
            "none": "rows as they are",
            "l1": "rows of L1 length 1",
            "l2": "rows of L2 length 1",
        },
    )

    # Language models
    n: int = option(2, "n", bounds=(1, 8))
    smoothing: str = option("add-alpha", "Smoothing", choices=SMOOTHER_NAMES)
    alpha: float = option(
        0.001,
        "α",
        bounds=(0, 10),
        stops=tuple(a for a in DEFAULT_ALPHAS if f"{a:e}"[:3] in ("0.0", "1.0", "2.0", "5.0")),
    )
    discount: float = option(
        0.75,
        "Discount",
        bounds=(0, 1),
        step=0.05,
        stops=tuple(round(0.05 * step, 2) for step in range(1, 20)),
    )
    lambdas: tuple[float, ...] = option(
        (), "λs, longest context first", bounds=(0, 1), placeholder="0.6 0.3 0.1"
    )
    hand_down: bool = option(
        True,
        "An unseen context hands its λ down",
        choices=_describe_switch("an unseen context hands its λ down", "an unseen context adds 0"),
    )
    markers: bool = option(
        True,
        "Sentence markers `<s>` and `</s>`",
        choices=_describe_switch("<s> and </s> around each sentence", "no sentence markers"),
    )
    counted_starts: int = option(
        0,
        "Counting `<s>`",
        choices={
            0: "<s> is not counted",
            1: "<s> is counted as a word",
            2: "two <s> are counted as words",
        },
    )
    punctuation: bool = option(
        True,
        "Punctuation marks are tokens",
        choices=_describe_switch("punctuation marks are tokens", "punctuation is left out"),
    )
    min_count: int = option(1, "Words seen fewer times become `<unk>`", bounds=(1, MAX_INTEGER))
    dictionary: str = option(
        "training",
        "D counts",
        choices={
            "training": "training words, markers and <unk>",
            "no-unk": "training words and </s>, without <unk>",
            "words": "training words alone",
            "all": "all words, held-out ones too",
            "number": "a number",
        },
    )
    dictionary_size: int = option(50_000, "D", bounds=(1, 10**12))
    per: str = option(
        "scored",
        "N counts",
        choices={
            "scored": "the scored tokens",
            "words": "all words, without markers",
            "padded": "the scored tokens and <s>",
        },
    )

    # Word vectors. A minimum of 0 depends on the size of the corpus.
    context_size: int = option(5, "Window: words on each side", bounds=(1, 50))
    vector_min_count: int = option(0, "Minimum count", bounds=(0, MAX_INTEGER))
    context_exponent: float = option(0.75, "Context exponent", bounds=(0.05, 1), step=0.05)
    dimension_count: int = option(100, "Dimensions", bounds=(1, 300))

    # Retrieval
    k1: float = option(1.5, "k₁", bounds=(0, 100), stops=(0, 0.5, 1, 1.2, 1.5, 2, 3, 10))
    b: float = option(0.75, "b", bounds=(0, 1), stops=(0, 0.25, 0.5, 0.75, 1))

    # Held-out text. Documents are numbered from 1.
    hold: str = option(
        "share",
        "Hold out",
        choices={
            "share": "a share of the sentences",
            "documents": "chosen documents",
            "file": "a separate text",
        },
    )
    held_out: float = option(0.2, "Share held out", bounds=(0.05, 0.5), step=0.05)
    held_documents: tuple[int, ...] = option(
        (), "Documents", bounds=(1, MAX_INTEGER), is_selection=True
    )
    seed: int = option(0, "Seed of the split", bounds=(0, MAX_INTEGER))

    def select_fields(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    def select_changed_fields(self, *names: str) -> dict[str, Any]:
        """Return the named fields that differ from their defaults."""
        values = self.select_fields(*names)
        return {name: value for name, value in values.items() if value != getattr(type(self), name)}

    @property
    def weighting(self) -> Weighting:
        return Weighting(self.tf, self.idf, self.base, self.norm)

    @property
    def smoother(self) -> Smoother:
        entry = SMOOTHERS[self.smoothing]
        return entry.smoother_class(**self.select_fields(*entry.parameters))


_DEFAULT_WEIGHTING = {
    "tf": "count",
    "idf": "log",
    "base": "e",
    "norm": "none",
    "sklearn_tokens": False,
}
NAMED_WEIGHTINGS: dict[str, dict[str, Any]] = {
    "wordlab": _DEFAULT_WEIGHTING,
    "Jurafsky and Martin": _DEFAULT_WEIGHTING | {"tf": "log1p", "base": "10"},
    "Manning": _DEFAULT_WEIGHTING | {"tf": "1+log", "idf": "none", "base": "10", "norm": "l2"},
    "scikit-learn": _DEFAULT_WEIGHTING | {"idf": "smooth", "norm": "l2", "sklearn_tokens": True},
}
