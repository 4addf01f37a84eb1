import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import MultinomialNB

from tests import oracle
from tests.helpers import build_term_matrix
from wordlab import core
from wordlab.core.classification.naive_bayes import CANDIDATE_ALPHAS, count_correct_predictions

WORDS = "abcdefghijklmnopqrstuvwxyz"


def test_textbook_products():
    tokens = core.tokenize(core.sample("no-fun"))
    bayes = core.train_naive_bayes(core.count_terms(tokens), tokens.corpus.metadata["class"])
    joint = np.exp(bayes.compute_log_joint(build_term_matrix("predictable with no fun"))).iloc[0]
    assert joint.to_dict() == approx({"negative": 6.10625e-5, "positive": 3.28017e-5}, rel=1e-5)
    classifier = core.classify(tokens, "class")
    assert classifier.get_naive_bayes().alpha == 1
    assert classifier.judge_text("predictable with no fun")["naive Bayes"].tolist() == ["negative"]


@pytest.mark.parametrize("alpha", [1, 0.03])
@pytest.mark.parametrize("seed", range(4))
def test_log_joint_equals_scikit_learn(seed, alpha):
    counts = build_term_matrix(*oracle.generate_texts(seed, 14, WORDS))
    train, labels = counts.select(range(9)), [2, 0, 1, 1, 0, 1, 2, 1, 1]
    peer = MultinomialNB(alpha=alpha).fit(train.values, labels)
    bayes = core.train_naive_bayes(train, labels, alpha)
    assert bayes.compute_log_joint(counts).to_numpy() == approx(
        peer.predict_joint_log_proba(counts.values)
    )
    assert bayes.compute_posteriors(counts).to_numpy() == approx(peer.predict_proba(counts.values))


@pytest.mark.parametrize("group_size", [1, 2])
@pytest.mark.parametrize("seed", range(5))
def test_closed_form_equals_retraining_without_each_group(seed, group_size):
    texts = oracle.generate_texts(seed, 18, [*WORDS, *(2 * letter for letter in WORDS)], 5)
    labels, groups = np.repeat([0, 1, 2], [8, 6, 4]), np.arange(18) // group_size

    def is_correct(row, alpha):
        rows = np.flatnonzero(groups != groups[row])
        arguments = [texts[index] for index in rows], labels[rows], texts[row]
        joints = [oracle.compute_bayes_joint(*arguments, label, alpha) for label in range(3)]
        return np.argmax(joints) == labels[row]

    expected = [sum(is_correct(row, alpha) for row in range(18)) for alpha in CANDIDATE_ALPHAS]
    assert (
        count_correct_predictions(build_term_matrix(*texts).counts, labels, groups).tolist()
        == expected
    )


def test_reviews_reach_the_published_accuracy_and_metrics():
    validation = core.classify(core.tokenize(core.sample("reviews")), "sentiment").cross_validate()
    assert validation.accuracy() == approx(0.778, abs=0.005)
    predictions, classes = validation.get_predictions(), validation.classes
    expected = precision_recall_fscore_support(
        validation.labels, predictions, labels=classes, average=None
    )[:3]
    assert approx(np.array(expected)) == validation.score_classes().to_numpy().T
    names = validation.list_documents("negative", "positive")
    assert len(names) == validation.confusion().loc["negative", "positive"] > 1000
    assert validation.compare_methods()["accuracy"].between(0.72, 0.79).all()


def test_ngram_parameter_selects_the_ngram_method(federalist):
    arguments = federalist, "author", ["disputed", "Hamilton and Madison"]
    default, ngrams = (
        core.classify(*arguments, **keywords).cross_validate() for keywords in ({}, {"n": 1})
    )
    assert default.accuracy() == ngrams.accuracy("naive Bayes") != ngrams.accuracy()
    assert ngrams.accuracy() == default.accuracy("lowest perplexity")


def test_class_with_one_document_classifies_a_new_text():
    # Example 13.1 of Manning, Raghavan and Schütze.
    texts = [
        "Chinese Beijing Chinese",
        "Chinese Chinese Shanghai",
        "Chinese Macao",
        "Tokyo Japan Chinese",
    ]
    corpus = core.Corpus.from_texts(texts, metadata=pd.DataFrame({"China": ["yes"] * 3 + ["no"]}))
    classifier = core.classify(core.tokenize(corpus), "China", bayes_alpha=1)
    query = classifier.count_text("Chinese Chinese Chinese Tokyo Japan")
    joint = np.exp(classifier.get_naive_bayes().compute_log_joint(query)).iloc[0]
    assert joint.to_dict() == approx({"yes": 3 / 4 * (3 / 7) ** 3 / 14**2, "no": (2 / 9) ** 5 / 4})
