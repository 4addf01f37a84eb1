from itertools import product

import bm25s
import pytest
from pytest import approx

from tests import oracle
from tests.helpers import build_term_matrix
from wordlab import core
from wordlab.core.explain.retrieval import compute_cosine_contributions


@pytest.mark.parametrize(("k1", "b"), [(1.5, 0.75), (0.5, 0), (3, 1)])
@pytest.mark.parametrize("seed", range(4))
def test_bm25_equals_bm25s(seed, k1, b):
    texts, query = oracle.generate_texts(seed, 12, "abcdefghijklmnop"), ["a", "k", "k", "zebra"]
    peer = bm25s.BM25(k1, b, method="lucene", dtype="float64")
    peer.index([text.split() for text in texts], show_progress=False)
    actual = core.score_bm25(build_term_matrix(*texts), query, k1, b)
    assert actual.tolist() == approx(peer.get_scores(query).tolist(), rel=1e-6)


def test_bm25_accepts_a_typed_query():
    counts = build_term_matrix("oil price", "gas", "oil oil")
    assert core.score_bm25(counts, "Oil, PRICE").equals(core.score_bm25(counts, ["oil", "price"]))


def test_contributions_add_up_to_the_cosine():
    texts = oracle.generate_texts(5, 6, "abcdefghijklmnop")
    weights = build_term_matrix(*texts).weighted()
    rows = oracle.compute_tf_idf(texts)
    sums = compute_cosine_contributions(weights, weights.select([0])).counts.sum(axis=1)
    assert sums.tolist() == approx([oracle.compute_cosine(rows[0], row) for row in rows])


@pytest.mark.parametrize("seed", range(4))
def test_set_measures_equal_set_arithmetic(seed):
    texts = [
        f"all {text}" for text in oracle.generate_texts(seed, 7, "abcdefghijklmnopqrstuvwx", 4)
    ]
    weights, sets = build_term_matrix(*texts).weighted(), [set(text.split()) for text in texts]
    formulas = {
        "jaccard": lambda a, b: len(a & b) / len(a | b),
        "dice": lambda a, b: 2 * len(a & b) / (len(a) + len(b)),
    }
    for measure, formula in formulas.items():
        expected = [formula(*pair) for pair in product(sets, sets)]
        assert weights.compare(measure).to_numpy().ravel().tolist() == approx(expected)
        best = [max(formula(a, b) for b in sets if b is not a) for a in sets]
        assert weights.nearest(1, measure).iloc[:, -1].tolist() == approx(best)
        assert weights.nearest_to(0, 1, measure).iloc[0] == approx(best[0])


@pytest.mark.parametrize(("language", "word"), [("fr", "L'école"), ("tr", "Işık")])
def test_query_is_tokenised_in_the_corpus_language(language, word):
    tokens = core.tokenize(core.Corpus.from_texts([f"{word} var", "yok"]), language=language)
    assert (core.score_bm25(core.count_terms(tokens), [word]) > 0).tolist() == [True, False]
