"""Checkable numbers of set overlap, retrieval, word vectors, subwords and naive Bayes."""

from collections.abc import Callable
from decimal import ROUND_DOWN, Context

import numpy as np

from ..arrays import FloatArray
from ..errors import InputError
from ..vectors.retrieval import QueryStatistics
from ..vectors.similarity import SET_MEASURES
from .classification import BayesExplanation
from .quantities import (
    MAX_OTHER_CELLS,
    TERM_OPTIONS,
    TOKEN_OPTIONS,
    Alternatives,
    AnyPipeline,
    Quantity,
)
from .subwords import MergeStep, trace_merges
from .vectors import VectorPair

OTHER_LOGARITHMS = {"natural logarithms": np.log, "log₂": np.log2, "log₁₀": np.log10}
USUAL_K1 = 1.2  # in most exercises, and in Lucene


def define_overlap(first: int, second: int, measure: str, description: str = "") -> Quantity:
    """The "jaccard" or "dice" `measure` of the documents at the indices `first` and `second`."""

    def compute_value(pipeline: AnyPipeline, measure: str = measure) -> float:
        return float(
            pipeline.counts.value.select([first, second]).compare(measure).to_numpy()[0, 1]
        )

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        for other, name in SET_MEASURES.items():
            yield f"give {name} instead", compute_value(pipeline, other)
        yield "give the distance, 1 − the overlap", 1 - compute_value(pipeline)
        yield (
            "divide by |x| + |z|, which counts shared terms twice",
            compute_value(pipeline, "dice") / 2,
        )
        pair = VectorPair.from_matrix(pipeline.counts.value, first, second)
        shared, total = np.minimum(pair.x, pair.z).sum(), max(float((pair.x + pair.z).sum()), 1)
        denominator = total - shared if measure == "jaccard" else total / 2
        yield "count a repeated term each time", shared / denominator

    return Quantity(description, compute_value, (), TERM_OPTIONS, list_mistakes)


def define_bm25(document: int, query: str, description: str = "") -> Quantity:
    """The BM25 score of the document at index `document` for a typed `query`."""

    def compute_parts(pipeline: AnyPipeline) -> tuple[QueryStatistics, FloatArray]:
        counts, options = pipeline.counts, pipeline.options
        stats = QueryStatistics.from_query(counts.value, pipeline.record_query(query, counts).value)
        return stats, stats.compute_contributions(options.k1, options.b).get_vector(document)

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        stats, parts = compute_parts(pipeline)
        size, df = stats.counts.document_count, np.maximum(stats.counts.df, 1)
        odds, factor = (size - df + 0.5) / (df + 0.5), pipeline.options.k1 + 1
        yield "multiply by k₁ + 1, as Robertson's formula does", factor * float(parts.sum())
        usual_score = compute_value(pipeline.replace_options(k1=USUAL_K1))
        yield f"use k₁ = {USUAL_K1}, and multiply by k₁ + 1", (USUAL_K1 + 1) * usual_score
        for row, name in enumerate(pipeline.document_names[:MAX_OTHER_CELLS]):
            yield f"take {name} instead", define_bm25(row, query).compute_value(pipeline)
        arguments = {"N / df": size / df, "(N − df + 0.5) / (df + 0.5)": odds}
        arguments["1 + (N − df + 0.5) / (df + 0.5)"] = 1 + odds
        for name, log in OTHER_LOGARITHMS.items():
            for formula, argument in arguments.items():
                score = float(parts @ (log(argument) / stats.idf))
                yield (
                    f"take idf from {formula}, with {name}, and multiply by k₁ + 1",
                    factor * score,
                )
                yield f"take idf from {formula}, with {name}", score

    def compute_value(pipeline: AnyPipeline) -> float:
        return float(compute_parts(pipeline)[1].sum())

    return Quantity(description, compute_value, ("k1",), TERM_OPTIONS, list_mistakes)


def define_ppmi(word: str, context: str, description: str = "") -> Quantity:
    """The PPMI of `word` and `context`."""

    def compute_value(pipeline: AnyPipeline) -> float:
        ppmi = pipeline.ppmi.value
        return float(ppmi.get_vector(word)[ppmi.find_column(context)])

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        counts = pipeline.cooccurrences.value
        row, column = counts.get_vector(word), counts.find_column(context)
        if joint := row[column]:
            product = row.sum() * counts.totals[column]
            ratio = joint * counts.totals.sum() / product
            if ratio < 1:
                yield "give the PMI, without replacing a negative value by 0", np.log2(ratio)
            for name, log in OTHER_LOGARITHMS.items():
                if log is not np.log2:
                    has_exponent = pipeline.options.context_exponent != 1
                    yield (
                        f"use {name}{' and no context exponent' if has_exponent else ''}",
                        log(ratio),
                    )
            yield "leave out the logarithm", ratio
            yield "put counts in place of probabilities", np.log2(joint / product)

    text_options = ("context_size", *TOKEN_OPTIONS)
    return Quantity(description, compute_value, ("context_exponent",), text_options, list_mistakes)


def define_pair_count(step: int, description: str = "") -> Quantity:
    """The count of the pair that the merge with the number `step` joins."""

    def get_steps(pipeline: AnyPipeline) -> list[MergeStep]:
        words = pipeline.word_pipeline.tokens if pipeline.has_text else pipeline.counts
        steps = words.pipe(trace_merges, step).value
        if not 1 <= step <= len(steps):
            raise InputError(f"There is no merge {step}: these words allow {len(steps)}.")
        return steps

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        *earlier, merge = get_steps(pipeline)
        yield "count each different word once, not as often as it occurs", merge.type_count
        for left, right, count in merge.ranking[1:3]:
            yield f"take the pair {left} {right}, which is less frequent", count
        for number, other in list(enumerate(earlier, 1))[-2:]:
            yield f"give the count of merge {number}", other.ranking[0][2]

    def compute_value(pipeline: AnyPipeline) -> float:
        return get_steps(pipeline)[-1].ranking[0][2]

    return Quantity(description, compute_value, (), TOKEN_OPTIONS, list_mistakes)


def define_joint(
    explain: Callable[[AnyPipeline], BayesExplanation], label: str, is_log: bool, description: str
) -> Quantity:
    """P(c) × Π P(w | c) for the class `label` or, if `is_log`, its natural logarithm."""
    convert: Callable[[float], float] = float if is_log else np.exp

    def list_mistakes(pipeline: AnyPipeline) -> Alternatives:
        explanation = explain(pipeline)
        model, counts, log = explanation.model, explanation.counts, explanation.log_joint[label]
        column, prior = model.term_counts[label], model.priors[label]

        def compute_variant(vocabulary_size: int, alpha: float = model.alpha) -> float:
            with np.errstate(divide="ignore"):
                logs = np.log(
                    (column[counts.index] + alpha) / (column.sum() + alpha * vocabulary_size)
                )
            return convert(np.log(prior) + float(logs @ counts))

        yield "use α = 1, Laplace smoothing", compute_variant(len(column), 1)
        for other, other_log in explanation.log_joint.drop(label).head(2).items():
            yield f"take the class “{other}” instead", convert(other_log)
            truncated = Context(2, ROUND_DOWN).create_decimal_from_float(convert(other_log))
            yield f"take the class “{other}”, and cut it off after two digits", float(truncated)
        yield "leave out the prior", convert(log - np.log(prior))
        yield "take equal priors", convert(log - np.log(prior * len(model.priors)))
        yield "leave out the smoothing, so that α = 0", compute_variant(len(column), 0)
        posteriors = model.compute_posteriors(explanation.query)
        yield "give the posterior, which is normalised over the classes", posteriors[label].iloc[0]
        if explanation.unknown_words and model.alpha:
            for size, clause in (
                (len(column), ""),
                (len(column) + 1, ", with one more type in |V|"),
            ):
                unknown = model.alpha / (column.sum() + model.alpha * size)
                value = compute_variant(size)
                power = len(explanation.unknown_words)
                value = value + power * np.log(unknown) if is_log else value * unknown**power
                yield f"smooth the unknown words instead of dropping them{clause}", value
        yield "take |V| from this class alone", compute_variant(int(np.count_nonzero(column)))
        yield "leave α |V| out of the denominator", compute_variant(0)
        with np.errstate(divide="ignore"):
            once = np.log(prior) + np.log(model.likelihoods[label][counts.index]).sum()
        yield "count a repeated word of the document once", convert(once)
        for name, function in OTHER_LOGARITHMS.items():
            yield f"add up {name}", log * function(np.e)

    def compute_value(pipeline: AnyPipeline) -> float:
        return float(convert(explain(pipeline).log_joint.get(label, np.nan)))

    return Quantity(description, compute_value, (), TERM_OPTIONS, list_mistakes)
