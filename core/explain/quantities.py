"""The numbers that a student can check, each with the values that common mistakes give."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np

from ..errors import InputError
from ..lm.dictionary import END, MARKERS
from ..lm.ngram_model import NgramModel
from ..lm.smoothers import AddAlpha
from ..options import NAMED_WEIGHTINGS, AnalysisOptions
from ..pipeline import Pipeline
from ..vectors.weighting import LOGARITHMS
from .sentences import score_text
from .vectors import VectorPair

type AnyPipeline = Pipeline[AnalysisOptions]
type Alternatives = Iterator[tuple[str, float]]  # each clause follows "You get that if you"

TOKEN_OPTIONS = ("lowercase", "unit")
TERM_OPTIONS = ("drop_stop_words", "sklearn_tokens", "punctuation_terms", *TOKEN_OPTIONS)
MODEL_OPTIONS = (
    "counted_starts",
    "markers",
    "dictionary",
    "punctuation",
    *TOKEN_OPTIONS,
    "sentences",
)
MAX_OTHER_CELLS = 6


@dataclass(frozen=True)
class Quantity:
    """A number that can be computed under any options. Option names are in order of likelihood."""

    description: str
    compute_value: Callable[[AnyPipeline], float]
    option_names: tuple[str, ...]
    text_option_names: tuple[str, ...]  # those that apply to a text and not to a table of counts
    list_mistakes: Callable[[AnyPipeline], Alternatives] = lambda _: iter(())
    is_smoothed: bool = False  # it depends on the parameters of the smoother
    below_one: Quantity | None = None  # what an answer below 1 must be, if it cannot be this


def define_weight(document: int, term: str, description: str = "") -> Quantity:
    """The weight of `term` in the document at index `document`."""

    def compute_value(pipeline: AnyPipeline) -> float:
        row = pipeline.weights.value.select([document])
        return float(row.values[0, row.find_column(term)])

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        weights = pipeline.weights.value
        column = weights.find_column(term)
        yield "give the idf alone, without multiplying by tf", float(weights.idf[column])
        cells = weights.to_frame(columns=[column])[term]
        for name, value in cells[cells > 0].head(MAX_OTHER_CELLS).items():
            yield f"take the weight of “{term}” in {name} instead", value
        tf = compute_value(pipeline.replace_options(idf="none", norm="none"))
        n, df = weights.document_count, max(weights.df[column], 1)
        log = LOGARITHMS[weights.weighting.base][1]
        total = max(weights.counts[:, [column]].sum(), 1)
        if weights.weighting.norm == "none":
            yield "round the idf to two decimals first", tf * round(weights.idf[column], 2)
        yield "take idf as log(N / (1 + df))", tf * log(n / (1 + df))
        yield "take idf as N / df, with no logarithm", tf * n / df
        yield "take idf upside down, as log(df / N)", tf * log(df / n)
        yield "count occurrences for df, and not documents", tf * log(n / total)
        yield from _list_scikit_learn_variants(pipeline, compute_value)

    return Quantity(
        description, compute_value, ("base", "idf", "tf", "norm"), TERM_OPTIONS, list_mistakes
    )


def define_cosine(first: int, second: int, description: str = "") -> Quantity:
    """The cosine of the documents at the indices `first` and `second`."""

    def compute_value(pipeline: AnyPipeline) -> float:
        return VectorPair.from_matrix(pipeline.weights.value.select([first, second]), 0, 1).cosine

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        weights = pipeline.weights.value
        for rows in islice(combinations(range(len(weights.names)), 2), MAX_OTHER_CELLS):
            names = " and ".join(weights.names[row] for row in rows)
            yield f"compare {names} instead", VectorPair.from_matrix(weights, *rows).cosine
        pair = VectorPair.from_matrix(weights, first, second)
        yield "give 1 − cosine, the cosine distance", 1 - pair.cosine
        yield "give the dot product, without dividing by the lengths", pair.dot
        yield "give the Euclidean distance", pair.compute_measure("euclidean")
        yield "give the angle in degrees", pair.angle
        yield from _list_scikit_learn_variants(pipeline, compute_value)
        if pipeline.has_text:
            dataset = pipeline.corpus.value.select([first, second])
            options = replace(pipeline.options, only=(), group="", cut="none")
            alone = Pipeline(dataset, replace(options, **NAMED_WEIGHTINGS["scikit-learn"]))
            yield (
                "fit scikit-learn on these two documents alone",
                define_cosine(0, 1).compute_value(alone),
            )

    return Quantity(description, compute_value, ("idf", "tf", "base"), TERM_OPTIONS, list_mistakes)


def define_query_cosine(document: int, text: str, description: str = "") -> Quantity:
    """The cosine of a typed `text` and the document at index `document`."""

    def get_pair(pipeline: AnyPipeline) -> VectorPair:
        query = pipeline.record_query(text, pipeline.weights).value
        return VectorPair.from_matrix(pipeline.weights.value, query, document)

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        pair = get_pair(pipeline)
        for row, name in enumerate(pipeline.document_names[:MAX_OTHER_CELLS]):
            yield f"take {name} instead", define_query_cosine(row, text).compute_value(pipeline)
        yield "give the dot product, without dividing by the lengths", pair.dot
        yield "divide by the document's length alone", pair.cosine * pair.norms[0]
        yield "leave the query's terms unweighted", replace(pair, x=np.sign(pair.x)).cosine
        yield (
            "measure the document over the query's terms alone",
            replace(pair, z=pair.z * (pair.x > 0)).cosine,
        )

    names = ("idf", "tf", "base")
    return Quantity(description, lambda p: get_pair(p).cosine, names, TERM_OPTIONS, list_mistakes)


def _list_scikit_learn_variants(
    pipeline: AnyPipeline, compute_value: Callable[[AnyPipeline], float]
) -> Alternatives:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    pipeline = pipeline.replace_options(**NAMED_WEIGHTINGS["scikit-learn"])
    stop_list = {
        "drop_stop_words": True,
        "added_stop_words": tuple(sorted(ENGLISH_STOP_WORDS)),
        "kept_stop_words": tuple(sorted(pipeline.stop_list.value - ENGLISH_STOP_WORDS)),
    }
    variants = {
        "smooth_idf=False": {"idf": "1+log"},
        'stop_words="english"': stop_list,
        "ngram_range=(1, 2)": {"longest": 2},
        "sublinear_tf=True": {"tf": "1+log"},
    }
    for keyword, changes in variants.items():
        with suppress(InputError):  # the term may be a stop word
            value = compute_value(pipeline.replace_options(**changes))  # type: ignore[arg-type]
            yield f"use scikit-learn with {keyword}", value


def define_probability(word: str, after: str, description: str = "") -> Quantity:
    """P(`word` | `after`)."""

    def compute_value(pipeline: AnyPipeline) -> float:
        return pipeline.model.value.probability(word, after)

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        if probability := compute_value(pipeline):
            for name, log in LOGARITHMS.values():
                yield f"give {name} P, and not P itself", float(log(np.array(probability)))
        model = pipeline.model.value
        if isinstance(model.smoothing, AddAlpha) and (alpha := model.smoothing.alpha):
            indices = model.counts.locate_words(
                model.encode_context(after), model.encode_word(word)
            )
            stats = model.collect_statistics(indices)[-1]
            count, total = int(stats.ngram_count[0]), int(stats.context_count[0])
            yield "add α to the denominator only", count / (total + alpha * model.dictionary.size)
            if total:
                yield "add α to the numerator only", (count + alpha) / total
            yield "add α to the denominator, and not α × D", (count + alpha) / (total + alpha)

    return Quantity(description, compute_value, (), MODEL_OPTIONS, list_mistakes, True)


def define_perplexity(text: str, description: str = "") -> Quantity:
    """The perplexity of a typed `text`."""

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        model = pipeline.model.value
        scored = score_text(model, text)
        entropy, tokens = -scored.log_probability / scored.length, scored.predicted
        word_bits = tokens["bits"][tokens["read as"] != MARKERS[END]]
        yield "drop the minus sign from the exponent −1 / N", np.exp(-entropy)
        yield "put <s> before a sentence but leave out </s>", 2 ** word_bits.mean()
        with np.errstate(over="ignore"):
            yield "give 1 / P, without its Nth root", np.exp(-scored.log_probability)
        yield "give the probability itself", np.exp(scored.log_probability)
        yield "give the cross-entropy in bits, without raising 2 to it", entropy / np.log(2)
        yield "give the cross-entropy in nats, without raising e to it", entropy
        yield "raise 2 to a natural logarithm", 2**entropy
        if lambdas := getattr(model.smoothing, "lambdas", ()):
            reversed_model: NgramModel = pipeline.replace_options(lambdas=lambdas[::-1]).model.value
            yield "take the λs in the opposite order", score_text(reversed_model, text).perplexity

    def compute_value(pipeline: AnyPipeline) -> float:
        return score_text(pipeline.model.value, text).perplexity

    names, probability = ("per", *MODEL_OPTIONS), define_sentence_probability(text)
    return Quantity(description, compute_value, (), names, list_mistakes, True, probability)


def define_sentence_probability(text: str) -> Quantity:
    """The probability of a typed `text`."""

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        scored = score_text(pipeline.model.value, text)
        for name, log in LOGARITHMS.values():
            yield (
                f"give {name} P, and not P itself",
                scored.log_probability * float(log(np.array(np.e))),
            )
        yield "take P to the power 1 / N, without the minus sign", 1 / scored.perplexity
        bits = scored.predicted["bits"][scored.predicted["read as"] != MARKERS[END]]
        yield "put <s> before a sentence but leave out </s>", 2 ** -bits.sum()

    def compute_value(pipeline: AnyPipeline) -> float:
        return float(np.exp(score_text(pipeline.model.value, text).log_probability))

    return Quantity(
        "the probability of the text", compute_value, (), MODEL_OPTIONS, list_mistakes, True
    )
