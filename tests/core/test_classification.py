from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests import oracle
from wordlab import core

BY_PERPLEXITY, BY_CENTROID = "lowest perplexity", "nearest centroid"
UNKNOWN = ["disputed", "Hamilton and Madison"]


@pytest.mark.parametrize("n", [1, 2])
def test_perplexities_agree_with_the_oracle_and_leave_the_document_out(n):
    texts, labels = oracle.generate_texts(3, 6), list("xxxyyy")
    corpus = core.Corpus.from_texts(texts, metadata=pd.DataFrame({"by": labels}))
    actual = core.classify(core.tokenize(corpus, sentences="lines"), "by", n=n).judge([0]).iloc[0]
    x, y, pooled, whole = (
        oracle.ReferenceModel(oracle.split_sentences(t), n)
        for t in (texts[1:3], texts[3:], texts[1:], texts)
    )
    x.size = y.size = pooled.size = whole.size
    for label, own in (("x", x), ("y", y)):

        def mixed(word, context, own=own):
            if word not in pooled.after[context]:
                shared = pooled.add_alpha(word, context, 0.001)
                return (min(own.add_alpha(word, context, 0.001), (3 - n) * shared) + shared) / 2
            return (
                own.add_alpha(word, context, 0.001) + pooled.add_alpha(word, context, 0.001)
            ) / 2

        assert actual[label] == approx(whole.perplexity(oracle.split_sentences(texts[:1]), mixed))


def test_disputed_papers_go_to_madison(federalist):
    rows = np.flatnonzero(federalist.corpus.metadata["author"] == "disputed")
    assert (
        core.classify(federalist, "author", UNKNOWN).judge(rows)[BY_PERPLEXITY].tolist()
        == ["Madison"] * 12
    )


def test_unpooled_model_predicts_the_largest_class(federalist):
    pooled, naive = (
        core.classify(federalist, "author", UNKNOWN, pooling=w).cross_validate() for w in (0.5, 0)
    )
    assert pooled.baseline == approx(51 / 70)
    assert pooled.accuracy() > 0.88
    assert naive.confusion()["Hamilton"].sum() >= 66


def test_random_labels_are_predicted_near_their_prior(federalist):
    shares = []
    for seed in range(5):
        labels = np.where(np.random.default_rng(seed).permutation(85) < 68, "large", "small")
        corpus = replace(federalist.corpus, metadata=pd.DataFrame({"by": labels}))
        verdicts = (
            core.classify(replace(federalist, corpus=corpus), "by")
            .cross_validate()
            .get_predictions(BY_PERPLEXITY)
        )
        shares.append((verdicts == "large").mean())
    assert np.mean(shares) == approx(68 / 85, abs=0.1)


def test_typed_text_and_its_discriminative_ngrams():
    texts = ["owls hunt mice", "owls sleep", "ships sail", "ships sink slowly"]
    corpus = core.Corpus.from_texts(
        texts, metadata=pd.DataFrame({"on": ["bird", "bird", "sea", "sea"]})
    )
    classifier = core.classify(core.tokenize(corpus), "on")
    assert classifier.judge_text("ships and owls sail").iloc[0, :2].tolist() == ["sea", "sea"]
    assert classifier.judge_text("zebra")[BY_CENTROID].tolist() == ["(undecided)"]
    for method in ("naive-bayes", "ngrams", "centroid", "logistic"):
        first, second, evidence = classifier.compute_evidence("ships and owls sail", method)
        assert (first, second) == ("sea", "bird")
        assert evidence["ships"] > 0 > evidence["owls"]


def build_labelled_speeches(seed):
    corpus = core.sample("inaugural").select(range(24))
    labels = np.random.default_rng(seed).permutation(["a", "b"] * 12)
    return replace(corpus, metadata=pd.DataFrame({"by": labels}))


def test_cutting_does_not_raise_the_accuracy_of_random_labels():
    parts = [core.cut_into_parts(build_labelled_speeches(seed), 8) for seed in range(5)]
    results = [core.classify(core.tokenize(corpus), "by").cross_validate() for corpus in parts]
    assert np.mean([result.accuracy() for result in results]) < 0.58


def test_part_is_judged_without_its_sibling_parts():
    texts = ["owl owl owl owl", "fox den fox den", "owl sea sea sea", "sea owl sea sea"]
    corpus = core.Corpus.from_texts(texts, metadata=pd.DataFrame({"by": list("xxyy")}))
    classifier = core.classify(core.tokenize(core.cut_into_parts(corpus, 2)), "by")
    assert classifier.judge([0])[BY_CENTROID].tolist() == ["y"]  # only its sibling has owls in x
    one_each = core.cut_into_parts(corpus.select([0, 2]), 2)
    with pytest.raises(core.InputError, match="left to learn “x”"):
        core.classify(core.tokenize(one_each), "by").judge([0])


def test_label_of_one_cut_document_is_rare():
    corpus = core.Corpus.from_texts(
        oracle.generate_texts(1, 5), metadata=pd.DataFrame({"by": list("aabbc")})
    )
    classifier = core.classify(core.tokenize(core.cut_into_parts(corpus, 3)), "by")
    assert classifier.rare_labels == ["c"]
    assert classifier.cross_validate().folds == 4


def test_tiny_class_does_not_attract_short_texts():
    speeches, plays = (
        [
            " ".join(words)
            for words in core.tokenize(core.sample(name).select([3])).list_sentences()[:40]
        ]
        for name in ("inaugural", "shakespeare")
    )
    labels = pd.DataFrame({"by": ["speech"] * 40 + ["play"] * 40 + ["other"] * 2})
    corpus = core.Corpus.from_texts(
        [*speeches, *plays, "No comment.", "Good pasta."], metadata=labels
    )
    assert core.classify(core.tokenize(corpus), "by").cross_validate().accuracy() > 0.75
