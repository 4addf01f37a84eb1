"""A labelled corpus, classified with each document under test left out of training."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from ..arrays import FloatArray, IntArray
from ..errors import InputError, check_choice
from ..parallel import ProgressCallback
from ..text.corpus import NO_LABEL, WHOLE_COLUMN, Corpus, get_labels, sort_labels
from ..text.periods import split_scale
from ..text.tokenization import tokenize_text
from ..text.tokens import Tokens
from ..validation import PositiveInt, SignedInt, check_indices, validate_arguments
from ..vectors.matrix import TermMatrix
from ..vectors.terms import Terms
from .evaluation import CrossValidationResult, find_method
from .methods import (
    DEFAULT_METHOD,
    METHODS,
    NGRAM_METHOD,
    BayesMethod,
    Method,
    Parameters,
    TestSet,
    TrainingSet,
)
from .naive_bayes import NaiveBayes

MAX_CLASSES = 30
UNLABELLED = -1
UNDECIDED = "(undecided)"
MISSING_LABEL = re.compile(r"(?i)\?+|n/a")


@dataclass(frozen=True, eq=False)
class Classifier:
    """See `classify`. A `text` is the index of a document, or a new text."""

    tokens: Tokens
    terms: Terms
    classes: list[str]
    class_ids: IntArray  # for each document, or `UNLABELLED` if it is not training data
    method: str
    parameters: Parameters
    rare_labels: Sequence[str] = ()  # these have too few documents to be classes

    @validate_arguments
    def judge(self, rows: Iterable[SignedInt]) -> pd.DataFrame:
        """Classify the documents at the indices `rows`, with models that exclude them.

        The models also exclude the other parts of a document that was cut.

        Returns:
            For each document, the class by "lowest perplexity" and by "nearest centroid", its
            perplexity under each class, and the class by "naive Bayes" and "logistic regression".
        """
        check_indices("rows", rows, len(self.class_ids))
        indices = np.array(list(rows), int) % len(self.class_ids)
        if not len(indices):
            raise InputError("rows must hold at least one index, got none.")
        return self._tabulate_predictions(self._fit_methods(indices), self._select_test(indices))

    @validate_arguments
    def judge_text(self, text: str) -> pd.DataFrame:
        """Classify a new `text`. The result is one row, as from `judge`."""
        return self._tabulate_predictions(*self._prepare_text(text))

    def list_unlabelled_rows(self) -> list[int]:
        """Return the indices of the documents that are not training data."""
        return list(np.flatnonzero(self.class_ids == UNLABELLED).tolist())

    @validate_arguments
    def count_text(self, text: int | str) -> TermMatrix:
        """Return the term counts of `text`, as one row."""
        if isinstance(text, str):
            return self.terms.count_query(text, self._counts)
        return self._counts.select([text])

    @validate_arguments
    def get_naive_bayes(self, text: int | str = "") -> NaiveBayes:
        """Return the model that classifies `text`."""
        method = self._prepare_text(text)[0][DEFAULT_METHOD]
        assert isinstance(method, BayesMethod)
        return method.model

    @validate_arguments
    def compute_evidence(self, text: int | str, class_method: str) -> tuple[str, str, pd.Series]:
        """Return the two best classes for `text`, and how much each feature favours the first."""
        methods, test = self._prepare_text(text)
        method = methods[find_method(class_method, "class_method")]
        first, second = np.argsort(-method.compute_scores(test)[0], kind="stable")[:2]
        evidence = method.compute_evidence(test, first, second).rename(method.evidence_unit)
        return self.classes[first], self.classes[second], evidence

    @validate_arguments
    def cross_validate(
        self, folds: int = 10, seed: int = 0, progress: ProgressCallback | None = None
    ) -> CrossValidationResult:
        """Classify each labelled document in stratified folds. All parts of one share a fold.

        Args:
            folds: The number of folds.
            seed: The seed of the assignment to folds.
            progress: Receives the completed fraction.
        """
        if folds < 2:
            raise InputError(f"folds must be at least 2, got {folds}.")
        labelled = np.flatnonzero(self.class_ids >= 0)
        first_parts = labelled[np.unique(self._source_ids[labelled], return_index=True)[1]]
        first_parts = np.random.default_rng(seed).permutation(first_parts)
        sources = self._source_ids[
            first_parts[np.argsort(self.class_ids[first_parts], kind="stable")]
        ]
        folds = min(folds, len(sources))
        names = pd.Index(self.tokens.corpus.names, name="document")[labelled]

        def predict_folds(method: str, progress: ProgressCallback | None) -> pd.Series:
            predictions = np.empty(len(labelled), object)
            for fold in range(folds):
                is_tested = np.isin(self._source_ids[labelled], sources[fold::folds])
                model = self._fit_methods(labelled[is_tested])[method]
                scores = model.compute_scores(self._select_test(labelled[is_tested]))
                predictions[is_tested] = self._select_classes(scores)
                if progress:
                    progress((fold + 1) / folds)
            return pd.Series(predictions, names, str)

        labels = pd.Series(np.take(self.classes, self.class_ids[labelled]), names, str)
        result = CrossValidationResult(labels, self.classes, folds, self.method, predict_folds)
        result.get_predictions(progress=progress)
        return result

    @cached_property
    def _counts(self) -> TermMatrix:
        return self.terms.count()

    @cached_property
    def _source_ids(self) -> IntArray:
        """An id for each document, which the parts of one original document share."""
        ids = _number_sources(self.tokens.corpus)
        return ids * (len(self.classes) + 1) + self.class_ids  # joined corpora may repeat a name

    @cached_property
    def _complete_methods(self) -> dict[str, Method]:
        return self._build_methods(np.flatnonzero(self.class_ids >= 0))

    def _build_methods(self, rows: IntArray) -> dict[str, Method]:
        ids = self.class_ids[rows], self._source_ids[rows]
        training = TrainingSet(self.tokens, self._counts, rows, *ids, self.classes, self.parameters)
        return {key: method(training) for key, method in METHODS.items()}

    def _fit_methods(self, excluded_rows: IntArray) -> dict[str, Method]:
        if np.all(self.class_ids[excluded_rows] == UNLABELLED):
            return self._complete_methods
        is_excluded = np.isin(self._source_ids, self._source_ids[excluded_rows])
        rows = np.flatnonzero((self.class_ids >= 0) & ~is_excluded)
        if len(emptied := np.setdiff1d(range(len(self.classes)), self.class_ids[rows])):
            raise InputError(
                f"Nothing would be left to learn “{self.classes[emptied[0]]}” from: a document "
                "under test is left out of training with all its parts. Add another such document."
            )
        return self._build_methods(rows)

    def _select_test(self, rows: IntArray) -> TestSet:
        return TestSet(self._counts.select(rows), partial(self.tokens.select_documents, rows), rows)

    def _prepare_text(self, text: int | str) -> tuple[dict[str, Method], TestSet]:
        if isinstance(text, str):
            get_tokens = partial(tokenize_text, text, self.tokens.tokenizer)
            return self._complete_methods, TestSet(self.count_text(text), get_tokens, np.array([0]))
        check_indices("text", [text], len(self.class_ids))
        return self._fit_methods(np.array([text])), self._select_test(np.array([text]))

    def _select_classes(self, scores: FloatArray) -> list[str]:
        best_counts = np.isclose(scores, scores.max(axis=1, keepdims=True), 1e-12, 0).sum(axis=1)
        best = np.take(self.classes, scores.argmax(axis=1))
        return list(np.where(best_counts == 1, best, UNDECIDED).tolist())

    def _tabulate_predictions(self, methods: dict[str, Method], test: TestSet) -> pd.DataFrame:
        scores = {key: method.compute_scores(test) for key, method in methods.items()}
        table = pd.DataFrame(
            {methods[key].label: self._select_classes(scores[key]) for key in scores}
        )
        perplexities = pd.DataFrame(-scores[NGRAM_METHOD], columns=pd.Index(self.classes))
        leading = [methods[key].label for key in (NGRAM_METHOD, "centroid")]
        table = pd.concat([table[leading], perplexities, table.drop(columns=leading)], axis=1)
        return table.set_axis(pd.Index(test.counts.names, name="document"))


def _number_sources(corpus: Corpus) -> IntArray:
    names = pd.Series(corpus.names)
    return pd.factorize(corpus.metadata.get(WHOLE_COLUMN, names).astype("string").fillna(names))[0]


@validate_arguments
def classify(
    tokens: Tokens,
    column: str,
    unknown: Collection[str | float] = (),
    n: PositiveInt | None = None,
    alpha: float | None = None,
    pooling: float | None = None,
    class_method: str | None = None,
    bayes_alpha: float | None = None,
    terms: Terms | None = None,
    threshold: str | float | None = None,
    min_document_count: PositiveInt = 2,
) -> Classifier:
    """Build a classifier of the labels in a metadata column.

    Args:
        tokens: The tokenised corpus.
        column: The metadata column that holds the labels.
        unknown: Labels not to train on. "?", "n/a" and the `rare_labels` are excluded too.
        n: The order of the n-gram method's models. None is 1.
        alpha: The α of their additive smoothing. None is 0.001.
        pooling: The weight of the model of all classes in each, from 0 to below 1. None is 0.5.
        class_method: "naive-bayes", "ngrams", "centroid" or "logistic". None is naive Bayes, unless
            `n`, `alpha` or `pooling` is given.
        bayes_alpha: The α of naive Bayes. None chooses it by cross-validation on the training data.
        terms: The terms of every method but the n-grams. None is `Terms(tokens)`.
        threshold: A number, or a date as a trend labels it. The two classes are then the values
            below it, and those from it on. None makes each label a class.
        min_document_count: The documents that a class needs. One with 1 cannot be cross-validated.
    """
    given = {"n": n, "alpha": alpha, "pooling": pooling}
    given = {name: value for name, value in given.items() if value is not None}
    parameters = Parameters(**given, bayes_alpha=bayes_alpha)  # type: ignore[arg-type]
    if not parameters.alpha > 0:
        raise InputError(f"alpha must be above 0, got {alpha}.")
    if not 0 <= parameters.pooling < 1:
        raise InputError(f"pooling must be from 0 to below 1, got {pooling}.")
    if (bayes_alpha or 0) < 0:
        raise InputError(f"bayes_alpha must be 0 or more, got {bayes_alpha}.")
    if terms and terms.tokens.corpus.names != tokens.corpus.names:
        raise InputError("terms must come from the corpus of tokens.")
    method = find_method(
        class_method or (NGRAM_METHOD if given else DEFAULT_METHOD), "class_method"
    )
    metadata = tokens.corpus.metadata
    if threshold is not None:
        metadata = split_scale(metadata, column, threshold).to_frame(column)
    labels = get_labels(metadata, column).where(np.diff(tokens.document_bounds) > 0, NO_LABEL)
    sizes, all_labels = labels.value_counts(), sort_labels(metadata, column)
    excluded = [str(label) for label in unknown]
    for label in excluded:
        check_choice("unknown", label, all_labels)
    candidates = [
        label
        for label in all_labels
        if label not in (*excluded, NO_LABEL) and not MISSING_LABEL.fullmatch(label)
    ]
    source_counts = pd.Series(_number_sources(tokens.corpus)).groupby(labels).nunique()
    # Where too few labels can be cross-validated, the others can still classify a new text.
    for counts, min_count in (
        (source_counts, min_document_count),
        (sizes, min_document_count),
        (sizes, 1),
    ):
        classes = [label for label in candidates if counts.get(label, 0) >= min_count]
        if len(classes) >= 2:
            break
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(
            f"Classifying takes from 2 to {MAX_CLASSES} labels, and “{column}” has "
            f"{len(classes):,}. Choose another column, or filter the documents."
        )
    class_ids = pd.Index(classes).get_indexer(pd.Index(labels))
    rare_labels = [label for label in candidates if label not in classes]
    return Classifier(
        tokens, terms or Terms(tokens), classes, class_ids, method, parameters, rare_labels
    )
