import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import chi2_contingency
from sklearn.decomposition import PCA

from tests.helpers import build_term_matrix, tokenize_texts
from wordlab import core
from wordlab.core.search.concordance import sample_contexts
from wordlab.core.vectors import sentence_encoder
from wordlab.core.vectors.clustering import cluster_documents, name_clusters
from wordlab.core.vectors.statistics import find_terms
from wordlab.dashboard.figures.word_cloud import lay_out_cloud


@pytest.fixture(scope="module")
def plays(shakespeare):
    return core.count_terms(shakespeare).weighted()


def test_clustering_puts_the_histories_together(plays):
    is_history = (plays.metadata["genre"] == "history").to_numpy()
    tree = cluster_documents(plays)
    assert np.ptp(np.flatnonzero(is_history[tree.order])) == 9
    (group,) = set(tree.labels[is_history])
    assert np.sum(tree.labels == group) <= 11  # Falstaff brings the Merry Wives along


def test_map_is_a_pca_and_sets_the_histories_apart(plays):
    points = core.map_documents(plays)
    expected = PCA(2, svd_solver="full").fit_transform(
        plays.weighted(norm="l2").to_frame().to_numpy()
    )
    np.testing.assert_allclose(points.abs(), np.abs(expected), atol=1e-4)
    is_history = (plays.metadata["genre"] == "history").to_numpy()
    assert points["x"][is_history].min() > points["x"][~is_history].max()


def test_keywords_are_scored_by_g_squared():
    counts = build_term_matrix("owl " * 9 + "the " * 5, "owl the the the the the the kite")
    actual = core.keywords(counts, np.array([True, False]))
    expected = chi2_contingency([[9, 5], [1, 7]], correction=False, lambda_="log-likelihood")
    assert actual["G²"].to_dict() == {"owl": approx(expected.statistic)}


def test_concordance_keeps_the_spelling_and_stays_in_its_document():
    tokens = tokenize_texts("First words", "The Owl hunts, alone.", "An owl")
    assert sample_contexts(core.Terms(tokens), "owl").to_numpy().tolist() == [
        ["Document 2", 1, "The ", "Owl", " hunts, alone."],
        ["Document 3", 1, "An ", "owl", ""],
    ]
    assert sample_contexts(core.Terms(tokens, longest=2), "owl hunts")["match"][0] == "Owl hunts"


def test_search_puts_the_exact_term_first():
    counts = build_term_matrix("kingdom kingdom king queen")
    assert list(counts.terms[find_terms(counts, "King")]) == ["king", "kingdom"]


@pytest.mark.parametrize(
    "words",
    [
        ["hippopotamus"],
        ["x" * 500, "y"],
        ["مدرسة", "学校", "किताब"],
        [f"word{n}" for n in range(200)],
    ],
)
def test_cloud_places_every_word_inside_it_and_apart(words):
    values = pd.Series([100 / rank for rank in range(1, len(words) + 1)], words)
    layout = lay_out_cloud(values, aspect=2)
    assert [word.text for word in layout] == words
    assert layout == lay_out_cloud(values, aspect=2)
    assert all(
        word.width / 2 <= word.x <= 1 - word.width / 2 and 0 < word.y < 0.5 for word in layout
    )
    for a, b in itertools.combinations(layout, 2):
        ink = 0.95 * (a.size + b.size)  # from ascender to descender is under an em
        assert 2 * abs(a.x - b.x) >= a.width + b.width or 2 * abs(a.y - b.y) >= ink


def test_equal_values_get_equal_sizes_and_larger_ones_larger(plays):
    sizes = [word.size for word in lay_out_cloud(plays.top_terms(150))]
    assert sizes == sorted(sizes, reverse=True)
    assert (
        len({word.size for word in lay_out_cloud(pd.Series(1.0, [f"w{n}" for n in range(40)]))})
        == 1
    )


@pytest.mark.skipif(
    not sentence_encoder.is_encoder_installed(), reason="needs the embeddings extra"
)
def test_sentence_model_detects_paraphrases(monkeypatch):
    # httpcore2 overflows on a timeout of weeks, which HF_HUB_ETAG_TIMEOUT may hold.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 300)
    corpus = core.sample("pittsburgh")
    cosines = core.compare_embeddings(corpus)
    assert cosines.loc["Boston", "Pittsburgh"] > 0.3 > cosines.loc["Boston", "PostgreSQL"]


def test_cluster_names_put_stop_words_last():
    texts = ["the the the the of of of owl", "the the the of of of of owl", "red kite", "red kite"]
    counts = core.count_terms(core.tokenize(core.Corpus.from_texts(texts)))
    names = name_clusters(counts, cluster_documents(counts, 2), {"the", "of"})
    assert any(name[3:].startswith("owl, ") for name in names)
