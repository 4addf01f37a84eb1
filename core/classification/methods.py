"""The methods of classification, behind one interface."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import FloatArray, IntArray, find_top_indices, sum_segments
from ..lm.base import compute_perplexity
from ..lm.encoding import EncodedText
from ..lm.ngram_model import NgramModel
from ..lm.smoothers import AddAlpha
from ..parallel import limit_blas_threads, map_parallel
from ..text.tokens import Tokens
from ..vectors.matrix import TermMatrix
from ..vectors.weighting import normalize_rows
from .naive_bayes import NaiveBayes, fit_naive_bayes, select_alpha, sum_rows_by_group

L2_PENALTY = 0.1  # the usual 1 is too strong for rows of length 1
MAX_LOGISTIC_TERMS = 10_000


class Parameters(NamedTuple):
    n: int = 1
    alpha: float = 0.001
    pooling: float = 0.5
    bayes_alpha: float | None = None


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The documents at the indices `rows` of a corpus, with their classes."""

    tokens: Tokens
    all_counts: TermMatrix
    rows: IntArray
    class_ids: IntArray
    source_ids: IntArray  # the parts of one original document share an id
    classes: list[str]
    parameters: Parameters

    @cached_property
    def counts(self) -> TermMatrix:
        return self.all_counts.select(self.rows)

    @cached_property
    def df(self) -> IntArray:
        return np.bincount(self.counts.counts.indices, minlength=len(self.counts.terms))

    def weight_counts(self, counts: TermMatrix) -> csr_array:
        """Return unit-length tf-idf rows, with the idf of the training documents."""
        return replace(counts, df=self.df, document_count=len(self.rows)).weighted(norm="l2").values


class TestSet(NamedTuple):
    counts: TermMatrix  # with the terms of the training set
    get_tokens: Callable[[], Tokens]
    rows: IntArray  # the index of each document in those tokens


@dataclass(frozen=True, eq=False)
class Method(ABC):
    """A model that is fitted to `training` on first use."""

    training: TrainingSet

    label: ClassVar[str]  # its column in the result of `judge`
    evidence_unit: ClassVar[str]

    @abstractmethod
    def compute_scores(self, test: TestSet) -> FloatArray:
        """Return documents × classes. The highest score wins."""

    @abstractmethod
    def compute_evidence(self, test: TestSet, first: int, second: int) -> pd.Series:
        """Return how much each feature of one document favours the class `first` over `second`."""


class LinearMethod(Method):
    """Scores are features @ coefficients + intercepts."""

    @property
    @abstractmethod
    def coefficients(self) -> tuple[FloatArray, FloatArray | float]:
        """Terms × classes, and the intercepts."""

    def extract_features(self, counts: TermMatrix) -> csr_array:
        return self.training.weight_counts(counts)

    def compute_scores(self, test: TestSet) -> FloatArray:
        weights, intercepts = self.coefficients
        return np.asarray(self.extract_features(test.counts) @ weights + intercepts)

    def compute_evidence(self, test: TestSet, first: int, second: int) -> pd.Series:
        features = self.extract_features(test.counts)
        weights = self.coefficients[0][features.indices]
        with np.errstate(invalid="ignore"):  # at α = 0, both classes may lack a term
            values = features.data * (weights[:, first] - weights[:, second])
        return pd.Series(values, test.counts.terms[features.indices])


class BayesMethod(LinearMethod):
    label = "naive Bayes"
    evidence_unit = "bits"

    @cached_property
    def model(self) -> NaiveBayes:
        """The model over the terms of the training documents."""
        training, alpha = self.training, self.training.parameters.bayes_alpha
        counts = training.counts.select_terms(training.df > 0)
        if alpha is None:
            alpha = select_alpha(counts.counts, training.class_ids, training.source_ids)
        return fit_naive_bayes(counts, training.class_ids, training.classes, alpha)

    @cached_property
    def coefficients(self) -> tuple[FloatArray, FloatArray]:
        weights = np.zeros((len(self.training.df), len(self.training.classes)))
        weights[self.training.df > 0] = self.model.log_likelihoods / np.log(2)
        return weights, np.log2(self.model.priors.to_numpy())

    def extract_features(self, counts: TermMatrix) -> csr_array:
        return counts.counts


class CentroidMethod(LinearMethod):
    label = "nearest centroid"
    evidence_unit = "cosine"

    @cached_property
    def coefficients(self) -> tuple[FloatArray, float]:
        training = self.training
        vectors = training.weight_counts(training.counts)
        sums = sum_rows_by_group(vectors, training.class_ids, len(training.classes))
        return normalize_rows(sums).toarray().T, 0.0


class LogisticMethod(LinearMethod):
    label = "logistic regression"
    evidence_unit = "log odds"

    @cached_property
    def coefficients(self) -> tuple[FloatArray, FloatArray]:
        """A softmax over the terms with the highest df, in which every class weighs the same."""
        from sklearn.linear_model import LogisticRegression

        training = self.training
        columns = find_top_indices(training.df, MAX_LOGISTIC_TERMS)
        model = LogisticRegression(
            alpha=L2_PENALTY, class_weight="balanced", solver="newton-cg", tol=1e-3
        )
        with warnings.catch_warnings(action="ignore"), limit_blas_threads():  # of convergence
            model.fit(self.extract_features(training.counts)[:, columns], training.class_ids)
        weights = np.zeros((len(training.df), len(training.classes)))
        intercepts = np.zeros(len(training.classes))
        fitted = slice(-len(model.coef_), None)  # of two classes, only the second is fitted
        weights[columns, fitted], intercepts[fitted] = model.coef_.T, model.intercept_
        return weights, intercepts


class NgramMethod(Method):
    """P(w | h, c) = (1 − pooling) P_class(w | h) + pooling P_all(w | h), each an add-α model.

    Without the pooled model, the class with the most text has seen the most words, and wins.
    With it, P_class is capped at 2 P_all for a word that no class has seen, and at P_all for such a
    longer n-gram. Add-α would otherwise hand every text with new words to the smallest class.
    """

    label = "lowest perplexity"
    evidence_unit = "bits"

    @cached_property
    def _models(self) -> list[NgramModel]:
        """A model for each class, followed by the pooled model."""
        training, (n, alpha, *_) = self.training, self.training.parameters
        groups = [training.rows[training.class_ids == i] for i in range(len(training.classes))]
        return map_parallel(
            lambda rows: NgramModel(
                training.tokens.select_documents(rows),
                n,
                AddAlpha(alpha),
                dictionary=training.tokens,
            ),
            [*groups, training.rows],
        )

    def _compute_log_probabilities(self, text: EncodedText) -> list[FloatArray]:
        (*class_models, pooled_model), (n, _, pooling, _) = self._models, self.training.parameters
        indices = pooled_model.counts.locate_text(text, n)
        pooled = np.exp(pooled_model.compute_log_probabilities(text, indices))
        is_new = pooled_model.counts.get_table(n).counts[indices[-1].ngram] == 0
        ceiling = np.where(is_new & (pooling > 0), (2 if n == 1 else 1) * pooled, 1)

        def mix_with_pooled(model: NgramModel) -> FloatArray:
            own = np.minimum(np.exp(model.compute_log_probabilities(text)), ceiling)
            return np.asarray(np.log((1 - pooling) * own + pooling * pooled))

        return map_parallel(mix_with_pooled, class_models)

    def compute_scores(self, test: TestSet) -> FloatArray:
        """Return minus each perplexity, and NaN for a document that has no tokens."""
        text = test.get_tokens()
        if not len(text):
            return np.full((len(test.rows), len(self.training.classes)), np.nan)
        encoded = self._models[0].encode_text(text)
        first_sentences = np.searchsorted(text.sentence_bounds, text.document_bounds)
        bounds = encoded.bounds[first_sentences]
        sums = [sum_segments(logs, bounds) for logs in self._compute_log_probabilities(encoded)]
        lengths = sum_segments(encoded.compute_lengths(self._models[0].n), first_sentences)
        return -compute_perplexity(np.array(sums), lengths).T[test.rows]

    def compute_evidence(self, test: TestSet, first: int, second: int) -> pd.Series:
        model = self._models[0]
        encoded = model.encode_text(test.get_tokens())
        logs = self._compute_log_probabilities(encoded)
        bits = pd.Series((logs[first] - logs[second]) / np.log(2))
        totals = bits.groupby(list(encoded.get_windows(np.arange(len(bits)), model.n).T)).sum()
        columns = map(model.dictionary.decode_ids, totals.index.to_frame().to_numpy().T)
        ngrams = pd.Index(map(" ".join, zip(*columns, strict=True)), name="n-gram")
        return totals.set_axis(ngrams)


METHODS: dict[str, type[Method]] = {
    "naive-bayes": BayesMethod,
    "ngrams": NgramMethod,
    "centroid": CentroidMethod,
    "logistic": LogisticMethod,
}
DEFAULT_METHOD, NGRAM_METHOD = "naive-bayes", "ngrams"
