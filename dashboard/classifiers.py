"""The classifier that the settings select, and the text that it is asked about."""

import math
from itertools import zip_longest
from typing import Any

import pandas as pd

from wordlab.core import InputError, classify, train_naive_bayes
from wordlab.core.calls import Call
from wordlab.core.classification.classifier import MAX_CLASSES, Classifier
from wordlab.core.classification.methods import DEFAULT_METHOD
from wordlab.core.classification.naive_bayes import NaiveBayes
from wordlab.core.errors import check_choice
from wordlab.core.explain import classification
from wordlab.core.explain.applied_quantities import define_joint
from wordlab.core.explain.quantities import Quantity
from wordlab.core.text.corpus import NO_LABEL, get_labels
from wordlab.core.text.periods import build_scale, find_median_split

from .selection import get_label_column, list_labels
from .state.settings import PagePipeline

MAX_EXERCISE_DOCUMENTS = 30


def get_alpha(pipeline: PagePipeline) -> float | None:
    return next(iter(pipeline.options.bayes_alpha), None)


def list_thresholds(pipeline: PagePipeline) -> tuple[list[str], str]:
    """Return the values that can split an ordered label column in two, and the selected one.

    "" makes each label a class. Where there are too many for that, the default is the median.
    """
    metadata = pipeline.corpus.get_attribute("metadata")
    counts = metadata.pipe(build_scale, get_label_column(pipeline)).value.counts
    thresholds, selected = counts.index.tolist()[1:], pipeline.options.class_threshold
    if thresholds and len(set(list_labels(pipeline)) - {NO_LABEL}) > MAX_CLASSES:
        default = counts.index[find_median_split(counts)]
    else:
        thresholds, default = ["", *thresholds], ""
    return thresholds, selected if selected in thresholds else default


def record_classifier(pipeline: PagePipeline) -> Call[Classifier]:
    settings, tokens, column = pipeline.options, pipeline.tokens, get_label_column(pipeline)
    if not column:
        raise InputError(
            "Classifying needs a label for each document. Paste lines such as “spam: win now”, "
            "or upload a table with a label column or a zip with a folder for each class."
        )
    # A filter or an edit may have removed a label.
    unknown = [label for label in settings.unknown if label in list_labels(pipeline)]
    changed = settings.select_changed_fields("class_n", "class_alpha", "pooling")
    options: dict[str, Any] = {
        name.removeprefix("class_"): value for name, value in changed.items()
    }
    options |= {"class_method": DEFAULT_METHOD} if changed else {}
    if threshold := list_thresholds(pipeline)[1]:
        options["threshold"], unknown = threshold, []
    # A typed text needs no document left out, so every class of an exercise can take part.
    is_exercise = len(pipeline.document_names) <= MAX_EXERCISE_DOCUMENTS
    if is_exercise and settings.query.strip() and settings.view != "accuracy":
        options["min_document_count"] = 1
    return tokens.pipe(
        classify,
        column,
        unknown=unknown,
        **options,
        bayes_alpha=get_alpha(pipeline),
        terms=pipeline.terms,
    ).assign_to("classifier")


def get_document_labels(pipeline: PagePipeline) -> pd.Series:
    metadata = pipeline.corpus.get_attribute("metadata")
    return metadata.pipe(get_labels, get_label_column(pipeline)).value


def list_predicted_rows(pipeline: PagePipeline) -> tuple[list[int], int]:
    """Return the documents that are not training data, and the selected document."""
    settings, rows = pipeline.options, record_classifier(pipeline).value.list_unlabelled_rows()
    labels = get_document_labels(pipeline).tolist()
    ranks = {label: rank for rank, label in enumerate(dict.fromkeys([*settings.unknown, *labels]))}
    rows.sort(key=lambda row: ranks[labels[row]])
    return rows, pipeline.get_row(settings.document) if settings.document or not rows else rows[0]


def get_text(pipeline: PagePipeline) -> int | str:
    """Return the typed text, or else the index of the selected document."""
    return pipeline.options.query.strip() or list_predicted_rows(pipeline)[1]


def record_bayes(pipeline: PagePipeline) -> tuple[Call[NaiveBayes], Call[Any], str]:
    """Return the model, the counts of the text that it classifies, and that text."""
    if pipeline.has_text:
        classifier, text = record_classifier(pipeline), get_text(pipeline)
        model = classifier.pipe(Classifier.get_naive_bayes, text).assign_to("bayes")
        source = text if isinstance(text, str) else pipeline.corpus.value.texts[text]
        return model, classifier.pipe(Classifier.count_text, text), source
    counts, alpha = pipeline.counts, get_alpha(pipeline)
    labels = classification.infer_row_labels(counts.value.names)
    if len(set(labels)) < 2:
        raise InputError("Name each document by its class, as in “spam 1”, “spam 2” and “ham 1”.")
    source = pipeline.options.query.strip() or " ".join(counts.value.terms[:2])
    given = pipeline.options.priors
    priors = dict(zip_longest(dict.fromkeys(labels), given, fillvalue=0)) if given else None
    model = counts.pipe(
        train_naive_bayes, labels, alpha=1.0 if alpha is None else alpha, priors=priors
    )
    return model.assign_to("bayes"), pipeline.record_query(source, counts), source


def explain_bayes(pipeline: Any) -> classification.BayesExplanation:
    model, query, text = record_bayes(pipeline)
    terms = pipeline.terms if pipeline.has_text else None
    return model.pipe(classification.BayesExplanation.from_text, query, text, terms).value


def define_product(pipeline: PagePipeline, label: str) -> Quantity:
    """The product of naive Bayes for the class `label` or, if it is tiny, its logarithm."""
    log_joint = explain_bayes(pipeline).log_joint
    check_choice("the class", label, log_joint.index)
    is_log = -math.inf < log_joint[label] <= classification.MIN_PRINTED_LOG
    name = f"{'the natural logarithm of ' if is_log else ''}P({label}) × Π P(w | {label})"
    return define_joint(explain_bayes, label, is_log, name)
