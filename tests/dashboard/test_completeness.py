"""A limit on a display never reaches a result, and a view says what it is computed from."""

import io
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests import oracle
from tests.helpers import LECTURE
from wordlab import core
from wordlab.core.pipeline import Pipeline
from wordlab.core.vectors import clustering
from wordlab.dashboard.controls import build_contexts
from wordlab.dashboard.pages import CONTENT_PAGES
from wordlab.dashboard.state.settings import Settings

PAGES = {page.path: page for page in CONTENT_PAGES}
TEXTS = oracle.generate_texts(0, 1000, [f"w{rank}" for rank in range(200)])


def build_corpus(texts, **metadata):
    return core.Corpus.from_texts(texts, metadata=pd.DataFrame(metadata) if metadata else None)


def build_panel(path, corpus, view="", **settings):
    pipeline = Pipeline(corpus, Settings(view=view, **settings))
    return PAGES[path].find_view(view).build_panel(pipeline)


def read_download(downloads, file_name):
    (download,) = (item for item in downloads if getattr(item, "file_name", "") == file_name)
    return pd.read_csv(io.BytesIO(download.build_content()), index_col=0, keep_default_na=False)


@pytest.fixture(scope="module")
def survey():
    labels = ["pos", "neg", "neutral"] * 233 + ["typo"] + [None] * 300
    return build_corpus(TEXTS, id=range(1000), label=labels, source=["web", "post"] * 500)


@pytest.mark.parametrize("settings", [{}, {"document": 3}, {"query": "w1 w2"}])
def test_predictions_cover_every_unlabelled_row(survey, settings):
    panel = build_panel("classify", survey, **settings)
    assert len(panel.figure.frame) == 301
    assert "Of 300 unlabelled documents" in panel.summary
    assert "column “label”" in panel.notes[0].text
    assert "one document only: typo" in panel.notes[0].text


def test_bigram_table_pages_and_exports_every_bigram():
    corpus, settings = build_corpus(TEXTS), {"sentences": "lines", "view": "table"}
    lines = oracle.split_sentences(TEXTS)
    expected = Counter(
        " ".join(pair) for line in lines for pair in pairwise(["<s>", *line, "</s>"])
    )
    panel = build_panel("ngrams", corpus, **settings)
    assert read_download(panel.downloads, "ngrams.csv")["counts"].to_dict() == expected
    pages = [build_panel("ngrams", corpus, **settings, context_page=page) for page in range(1, 12)]
    contexts = {context for page in pages for context in page.result.value.index}
    assert contexts == {bigram.split()[0] for bigram in expected}
    assert panel.result.value.iloc[:, :-1].sum(axis=1).tolist() == approx([1] * 20)


def test_add_one_table_has_unk_and_one_row_for_each_context():
    table = build_panel("ngrams", core.sample("sam"), "table", alpha=1, context="I").result.value
    assert [context for context in table.index if context.lower() == "i"] == ["i"]
    assert table.loc["i", "<unk>"] == approx(1 / (3 + 12))
    assert table.iloc[:, :-1].sum(axis=1).tolist() == approx([1] * len(table))


def test_typed_context_is_tokenised():
    tokens = core.tokenize(build_corpus(["My lord, go. My lord, stay."]))
    model = core.NgramModel(tokens, 3, core.MaximumLikelihood())
    assert model.probability("go", after="my lord,") == 0.5


def test_arpa_escapes_unk_in_any_letter_case():
    tokens = core.tokenize(build_corpus(["a <UNK> b"]), "whitespace", lowercase=False)
    assert "<UNK>" not in core.NgramModel(tokens, 2, core.WittenBell()).to_arpa()


@pytest.mark.parametrize("ward_limit", [4000, 50])
def test_clusters_cover_every_document(ward_limit, monkeypatch):
    monkeypatch.setattr(clustering, "MAX_WARD_DOCUMENTS", ward_limit)
    corpus = build_corpus(["owl night"] * 150 + ["ship sea"] * 100 + ["fox den"] * 50)
    panel = build_panel("similarity", corpus, arrange="clustering")
    clusters = read_download(panel.downloads, "clusters.csv")["cluster"]
    assert pd.factorize(clusters)[0].tolist() == [0] * 150 + [1] * 100 + [2] * 50
    assert read_download(panel.downloads, "heatmap.csv").shape == (300, 300)
    assert "100 of 300" in panel.notes[0].text


def test_neighbours_share_a_term_and_show_text_and_label():
    corpus = build_corpus(["owls hunt", "owls sleep", "ships sail"], kind=["a", "b", "c"])
    table = build_panel("similarity", corpus, "neighbours").figure.frame
    assert table[["kind", "text"]].to_numpy().tolist() == [["b", "owls sleep"]]
    panel = build_panel("similarity", corpus, "neighbours", measure="euclidean", values="counts")
    distances = read_download(panel.downloads, "all-neighbours.csv")["Euclidean distance"]
    assert distances["Document 1"].tolist() == approx([2**0.5, 2])


def test_word_downloads_cover_every_term_and_occurrence():
    counts = Counter(" ".join(TEXTS).split())
    corpus = build_corpus(TEXTS)
    assert len(read_download(build_panel("words", corpus).downloads, "top-terms.csv")) == len(
        counts
    )
    contexts = build_contexts(Pipeline(corpus, Settings()), "w0")
    assert len(read_download(contexts[1].blocks, "concordance.csv")) == counts["w0"]
    next_words = read_download(build_panel("ngrams", corpus).downloads, "next-words.csv")
    assert next_words["smoothed"].sum() == approx(1)


def test_small_heatmap_is_coloured_from_zero_to_one():
    (trace,) = build_panel("similarity", core.sample("pittsburgh")).figure.figure.data
    assert (trace.zmin, trace.zmax) == (0, 1)
    assert np.diag(trace.z).tolist() == [1] * len(trace.z)


def test_vectors_state_their_two_terms_and_the_full_cosine():
    markup = build_panel("vectors", build_corpus(LECTURE)).figure.frames[0]
    assert "Over all 19 terms, Similarity gives the cosine 0.068" in re.sub("<[^>]*>", "", markup)


def test_keywords_open_on_the_grouping_column():
    corpus = build_corpus(["owls", "foxes", "ships"], kind=["x", "x", "y"], team=["a", "b", "c"])
    assert build_panel("words", corpus, "keywords", group="team").summary.startswith("“a” stands")


def test_displayed_character_pair_is_a_term():
    corpus, settings = core.sample("udhr").where("language", "hi"), {"unit": "characters"}
    terms = build_panel("matrix", corpus, **settings, longest=2).result.value.columns
    pipeline = Pipeline(corpus, Settings(**settings, longest=2))
    assert all(build_contexts(pipeline, term) for term in terms)


def test_discount_of_one_leaves_the_smoother_comparison():
    panel = build_panel("perplexity", build_corpus(TEXTS), "smoothers", discount=1.0)
    assert "backoff" in panel.result.value
    assert "absolute discounting and Kneser-Ney" in panel.notes[1].blocks[0].text


@pytest.mark.parametrize("n", [4, 5, 6])
def test_generate_has_a_sample_at_any_order(n):
    assert f"n = {n}" in build_panel("generate", core.sample("sam"), n=n).figure.frames[0]
