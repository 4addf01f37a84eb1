import io
import itertools
import math
import random
import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy.io import mmread
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from tests import oracle
from tests.helpers import build_term_matrix, tokenize_texts
from wordlab import core
from wordlab.core.explain.vectors import WeightExplainer
from wordlab.core.vectors.weighting import TF_SCHEMES

WEIGHTINGS = list(
    itertools.product(TF_SCHEMES, [None, "log", "smooth"], [math.e, 10, 2], [None, "l1", "l2"])
)
ENGLISH = core.stop_words("en")


@pytest.mark.parametrize("seed", range(3))
def test_every_weighting_agrees_with_the_oracle(seed):
    texts = oracle.generate_texts(seed, words="abcdefghijklmnop", longest=5)
    counts = build_term_matrix(*texts)
    for weighting in WEIGHTINGS:
        weights, rows = counts.weighted(*weighting), oracle.compute_tf_idf(texts, *weighting)
        expected = [[row.get(term, 0) for term in weights.terms] for row in rows]
        np.testing.assert_allclose(weights.to_frame(), expected, atol=1e-12)
        cosines = [[oracle.compute_cosine(x, z) for z in rows] for x in rows]
        np.testing.assert_allclose(weights.cosine(), cosines, atol=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_cosine_is_symmetric_bounded_and_invariant(seed):
    texts = oracle.generate_texts(seed, 40, [f"w{rank}" for rank in range(300)])
    cosines = build_term_matrix(*texts).weighted().cosine().to_numpy()
    np.testing.assert_allclose(cosines, cosines.T, atol=1e-15)
    assert 0 <= cosines.min() <= cosines.max() <= 1
    draw = random.Random(seed)
    repeated = [text.split() * draw.randint(1, 4) for text in texts]
    shuffled = [" ".join(draw.sample(words, len(words))) for words in repeated]
    np.testing.assert_allclose(
        build_term_matrix(*shuffled).weighted().cosine(), cosines, atol=1e-12
    )


def test_dot_products_and_distances():
    counts = build_term_matrix(*oracle.generate_texts(1))
    dense = counts.to_frame().to_numpy()
    np.testing.assert_allclose(counts.compare("dot"), dense @ dense.T)
    np.testing.assert_allclose(counts.compare("euclidean"), cdist(dense, dense))


@pytest.mark.parametrize("name", ["inaugural", "udhr"])
def test_scikit_learns_conventions_give_its_matrix(name):
    corpus = core.sample(name)
    actual = core.count_terms(core.tokenize(corpus, "scikit-learn")).weighted(
        idf="smooth", norm="l2"
    )
    peer = TfidfVectorizer()
    expected = peer.fit_transform(corpus.texts)
    assert list(actual.terms) == list(peer.get_feature_names_out())
    assert abs(actual.values - expected).max() < 1e-9


def test_phrases_and_df_limits_agree_with_scikit_learn():
    texts = core.sample("inaugural").texts[:8]
    tokens = tokenize_texts(*texts, unit="scikit-learn")
    actual = core.count_terms(
        tokens, stop_words=["the"], longest=3, min_df=2, max_df=0.75
    ).to_frame()
    peer = CountVectorizer(stop_words=["the"], ngram_range=(1, 3), min_df=2, max_df=0.75)
    expected = peer.fit_transform(texts).toarray()
    assert sorted(actual.columns) == list(peer.get_feature_names_out())
    np.testing.assert_array_equal(actual[sorted(actual.columns)], expected)


def test_distance_and_dot_product_neighbours_agree_with_scikit_learn():
    weights = build_term_matrix(
        *oracle.generate_texts(0, 60, [f"w{rank}" for rank in range(50)])
    ).weighted()
    distances, _ = NearestNeighbors(n_neighbors=3).fit(weights.values).kneighbors()
    assert weights.nearest(3, "euclidean")["Euclidean distance"].tolist() == approx(
        distances.ravel()
    )
    dense = weights.values.toarray()
    dots = dense @ dense.T * (1 - np.eye(60))
    assert weights.nearest(1, "dot")["dot product"].tolist() == approx(dots.max(axis=1))


def test_neighbours_agree_with_scikit_learn_across_blocks():
    texts = oracle.generate_texts(0, 3000, [f"w{rank}" for rank in range(2000)])
    weights = build_term_matrix(*texts).weighted()
    distances, _ = NearestNeighbors(n_neighbors=5, metric="cosine").fit(weights.values).kneighbors()
    nearest = weights.nearest(k=5)
    np.testing.assert_allclose(nearest["cosine"], 1 - distances[distances < 1], atol=1e-7)
    assert (nearest["document"] != nearest["neighbour"]).all()
    for name, _, neighbour, cosine in nearest.sample(20, random_state=0).itertuples(index=False):
        pair = weights.select([weights.find_row(name), weights.find_row(neighbour)])
        assert pair.cosine().iloc[0, 1] == approx(cosine)


def test_twenty_thousand_documents_find_neighbours_in_a_fraction_of_the_squares_memory():
    texts = oracle.generate_texts(0, 20_000, [f"w{rank}" for rank in range(2000)])
    weights = build_term_matrix(*texts).weighted()
    tracemalloc.start()
    weights.nearest(k=5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 500e6  # the square takes 3.2 GB


def test_repeated_word_is_no_phrase():
    counts = build_term_matrix("plum " * 30 + "fig " * 20 + "kiwi " * 10)
    assert counts.top_terms().to_dict() == {"plum": 30, "fig": 20, "kiwi": 10}


def test_stop_words():
    assert list(build_term_matrix("x y", "z").terms) == ["x", "y", "z"]
    assert list(build_term_matrix("The solar system isn't on fire", stop_words=ENGLISH).terms) == [
        "fire",
        "solar",
        "system",
    ]
    rowing = "They’ll row. They'll swim."
    assert list(build_term_matrix(rowing, stop_words=["they’ll"]).terms) == ["row", "swim"]
    assert build_term_matrix(rowing).top_terms()["they'll"] == 2
    with pytest.raises(core.InputError, match="stop word"):
        build_term_matrix("the of", "and", stop_words=ENGLISH)


def test_stems_take_their_commonest_spelling():
    assert build_term_matrix("studies study studies run", stem=True).top_terms().to_dict() == {
        "studies": 3,
        "run": 1,
    }


def test_all_zero_row_has_no_cosine_and_no_neighbours():
    counts = build_term_matrix("red kite", "the", "red owl", stop_words=ENGLISH)
    assert counts.cosine().iloc[1].isna().all()
    assert counts.nearest()[["document", "neighbour"]].to_numpy().tolist() == [
        ["Document 1", "Document 3"],
        ["Document 3", "Document 1"],
    ]


@pytest.mark.parametrize("query", ["hunts", "hunts mice", "Hunting"])
def test_query_is_weighted_with_the_corpus_idf(query):
    terms = core.Terms(tokenize_texts("owl hunts", "owl sleeps"), stem=True)
    vector = terms.count_query(query, terms.count().weighted()).to_frame().iloc[0]
    assert vector.to_dict() == {"hunts": approx(math.log(2)), "owl": 0, "sleeps": 0}


def test_derivation_contains_its_operands():
    weights = build_term_matrix("owl hunts hunts", "owl sleeps").weighted("log1p", base=10)
    assert WeightExplainer(weights).format_derivation(0, "hunts") == [
        "count = 2",
        "tf = log₁₀(1 + 2) = 0.477121",
        "idf = log₁₀(2 / 1) = 0.30103",
        "tf × idf = 0.477121 × 0.30103 = 0.143628",
    ]


def test_matrix_market_holds_the_whole_matrix():
    matrix = build_term_matrix("a a b", "b c").to_matrix_market()
    assert mmread(io.BytesIO(matrix), spmatrix=False).toarray().tolist() == [[2, 1, 0], [0, 1, 1]]


def test_dense_limit_error_names_the_sparse_alternative():
    counts = build_term_matrix(*(f"w{index}" for index in range(8000)))
    with pytest.raises(core.InputError, match="Matrix Market"):
        counts.to_frame()
    with pytest.raises(core.InputError, match="nearest"):
        counts.cosine()
