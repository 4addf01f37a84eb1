"""The arithmetic of naive Bayes for one document, and of precision and recall."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..classification.methods import METHODS, NGRAM_METHOD
from ..classification.naive_bayes import NaiveBayes
from ..formatting import format_list, format_number, format_percent
from ..text.tokenization import tokenize_text
from ..text.tokenizers import WordTokenizer
from ..vectors.matrix import TermMatrix
from ..vectors.terms import Terms

MAX_PRINTED_FACTORS = 6
MIN_PRINTED_LOG = -230  # below this, only the logarithm of a product is printed


def infer_row_labels(names: Sequence[str]) -> list[str]:
    """Return the class of each row of a table of counts: its name without a final number.

    >>> infer_row_labels(["spam 1", "spam 2", "ham"])
    ['spam', 'spam', 'ham']
    """
    return [re.sub(r"(?<=\D)[\s_-]*\d+$", "", name).strip() for name in names]


@dataclass(frozen=True, eq=False)
class BayesExplanation:
    """One document under a naive Bayes model."""

    model: NaiveBayes
    query: TermMatrix
    tokens: Sequence[str]
    terms: Sequence[str]  # of each token, or "" for one that is not counted

    @classmethod
    def from_text(
        cls, model: NaiveBayes, query: TermMatrix, text: str, terms: Terms | None
    ) -> BayesExplanation:
        """`terms` is None for a table of counts, whose terms match in any letter case."""
        tokens = tokenize_text(text, terms.tokens.tokenizer if terms else WordTokenizer())
        names = (terms or Terms(tokens)).find_token_terms(tokens)
        spellings = {} if terms else {term.lower(): term for term in query.terms}
        return cls(model, query, tokens.document(0), [spellings.get(name, name) for name in names])

    @cached_property
    def log_joint(self) -> pd.Series:
        """ln P(c) + Σ ln P(w | c), best class first."""
        scores = self.model.compute_log_joint(self.query).iloc[0]
        return scores.sort_values(ascending=False, kind="stable")

    @cached_property
    def counts(self) -> pd.Series:
        """The document's count of each known term, the strongest evidence first."""
        row = self.model.align_counts(self.query)
        counts = pd.Series(row.data, self.model.term_counts.index[row.indices], name="count")
        strengths = (counts * self.evidence[counts.index]).abs().to_numpy()
        return counts.iloc[np.argsort(-strengths, kind="stable")]

    @cached_property
    def evidence(self) -> pd.Series:
        """log₂ P(w | best class) / P(w | second class), for each term of the vocabulary."""
        first, second = (self.model.likelihoods[label] for label in self.log_joint.index[:2])
        with np.errstate(divide="ignore", invalid="ignore"):
            return pd.Series(np.log2(first / second), name="bits").fillna(0)

    def tabulate_likelihoods(self) -> pd.DataFrame:
        """Return the count in the document, and P(w | c), for each of its known terms."""
        table = self.model.likelihoods.loc[self.counts.index, self.log_joint.index]
        table = table.set_axis([f"P(w | {label})" for label in table], axis=1)
        return pd.concat([self.counts, table], axis=1)

    def describe_prediction(self) -> str:
        (first, best), (second, other) = list(self.log_joint.items())[:2]
        if best == other or np.isclose(best, other, 1e-12, 0):
            return f"“{first}” and “{second}” tie, so the text is undecided."
        posterior = self.model.compute_posteriors(self.query)[first].iloc[0]
        return (
            f"It is “{first}”, with a posterior of {format_percent(posterior)}. Blue words favour "
            f"“{first}”, and orange ones “{second}”."
        )

    def format_derivation(self, term: str = "") -> list[str]:
        """Return `format_class_derivation` with one `term`, for the two best classes."""
        terms = [term] if term in self.evidence else []
        return [
            line
            for label in self.log_joint.index[:2]
            for line in self.format_class_derivation(label, terms)
        ]

    def format_class_derivation(self, label: str, terms: Sequence[str]) -> list[str]:
        """Return the prior, the likelihoods of `terms` and the product, for the class `label`."""
        model, log = self.model, self.log_joint[label]
        sizes = model.document_counts
        column = model.term_counts[label]
        likelihoods = model.likelihoods[label]
        prior, alpha = format_number(model.priors.loc[label], 4), format_number(model.alpha)
        estimates = [
            f"P({label}) = {format_number(sizes.loc[label])} / {format_number(sizes.sum())} = "
            f"{prior}"
        ] + [
            f"P({term} | {label}) = ({format_number(column[term])} + {alpha}) / "
            f"({format_number(column.sum())} + {alpha} × {len(column):,}) = "
            f"{format_number(likelihoods[term], 4)}"
            for term in terms
        ]
        factors = [
            format_number(likelihoods[word], 4) + (f"^{count:g}" if count > 1 else "")
            for word, count in zip(
                self.counts.index[:MAX_PRINTED_FACTORS], self.counts, strict=False
            )
        ]
        factors += ["…"] if len(self.counts) > MAX_PRINTED_FACTORS else []
        is_tiny = -np.inf < log <= MIN_PRINTED_LOG
        value = f"exp({format_number(log)})" if is_tiny else format_number(np.exp(log))
        return [", ".join(estimates), f"{' × '.join([prior, *factors])} = {value}"]

    @cached_property
    def unknown_words(self) -> list[str]:
        return [term for term in self.terms if term and term not in self.evidence]

    def describe_unknown_words(self) -> str:
        unknown = [f"“{word}”" for word in dict.fromkeys(self.unknown_words)]
        return f"Dropped, as not in the vocabulary: {format_list(unknown, 4)}." if unknown else ""


def arrange_predictions(table: pd.DataFrame, method: str) -> pd.DataFrame:
    """Return the result of `judge` with `method` first. Only n-grams show perplexities."""
    positions = dict(zip(METHODS, (-2, 0, 1, -1), strict=True))
    perplexities = range(2, table.shape[1] - 2) if method == NGRAM_METHOD else ()
    return table.iloc[:, [positions.pop(method), *positions.values(), *perplexities]]


def select_strongest(evidence: pd.Series, count: int) -> pd.Series:
    """Return the `count` largest positive values, followed by the `count` lowest negative ones."""
    values = evidence.sort_values(ascending=False, kind="stable")
    return pd.Series(
        pd.concat([values[values > 1e-9].head(count), values[values < -1e-9].tail(count)])
    )


def format_class_derivation(confusion: pd.DataFrame, label: str) -> list[str]:
    """Return the arithmetic of one class's precision, recall and F1."""
    correct = int(confusion[label][label])
    predicted, actual = int(confusion[label].sum()), int(confusion.sum(axis=1)[label])
    precision = f"{correct:,} / {predicted:,} = {format_number(correct / (predicted or 1), 4)}"
    return [
        f"precision = {precision}" if predicted else "precision = 0, as it is never predicted",
        f"recall = {correct:,} / {actual:,} = {format_number(correct / actual, 4)}",
        f"F1 = (2 × {correct:,}) / ({predicted:,} + {actual:,}) = "
        f"{format_number(2 * correct / (predicted + actual), 4)}",
    ]


def describe_prior_odds(priors: pd.Series) -> str:
    """Say what the `priors` of two classes add to the evidence of the terms."""
    bits = format_number(np.log2(priors.max() / priors.min()), 3)
    return (
        f"The priors add {bits} bits for “{priors.idxmax()}”."
        if bits != "0"
        else "The priors are equal."
    )
