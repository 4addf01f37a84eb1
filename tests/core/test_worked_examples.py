"""Published values, each reached from the sample that the dashboard offers for it."""

import gzip
import math
import os
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tests.helpers import tokenize_texts
from wordlab import core
from wordlab.core.explain.ngrams import list_next_words, tabulate_ngrams
from wordlab.core.explain.sentences import score_text
from wordlab.core.explain.vectors import VectorPair, compute_norms, encode_one_hot
from wordlab.core.files.samples import load_samples
from wordlab.core.options import NAMED_WEIGHTINGS, AnalysisOptions
from wordlab.core.pipeline import Pipeline


def load_example(name, **changes):
    sample = load_samples()[name]
    own = {key: value for key, value in sample.settings.items() if hasattr(AnalysisOptions, key)}
    return Pipeline(sample.dataset, AnalysisOptions(**own | changes))


def pairs(matrix):
    return matrix.cosine().to_numpy()[np.triu_indices(3, 1)].tolist()


def test_lectures_three_documents():
    weights = load_example("lecture").weights.value
    assert len(weights.terms) == 19
    idf = weights.term_table()["idf"]
    assert idf[["of", "is", "goal"]].tolist() == approx([0, 0.405465, 1.098612], abs=1e-6)
    first = weights.to_frame().iloc[0][["the", "is", "of", "goal"]]
    assert first.tolist() == approx([0.810930, 0.405465, 0, 1.098612], abs=1e-6)
    assert pairs(weights) == approx([0.067967, 0.077719, 0.102812], abs=1e-6)
    assert VectorPair.from_matrix(weights.weighted(norm="l2"), 0, 1).compute_measure(
        "euclidean"
    ) ** 2 / 2 == approx(1 - 0.067967)
    scikit = load_example("lecture", **NAMED_WEIGHTINGS["scikit-learn"]).weights.value
    assert pairs(scikit) == approx([0.267, 0.275, 0.305], abs=5e-4)


def test_first_sentences_bigrams():
    model = load_example("first-sentence").model.value
    assert len(model.dictionary.words) == 12
    assert [model.probability(word, "of") for word in ("this", "free", "the")] == [0.5, 0.5, 0]


def test_cosines_of_paraphrases_and_reorderings():
    assert pairs(load_example("pittsburgh").weights.value) == approx([0, 0, 0.051670], abs=1e-6)
    assert math.dist(*encode_one_hot(["restaurants", "cuisine"]).to_numpy()[:2]) == math.sqrt(2)
    first, second = load_example("word-order").counts.value.to_frame().to_numpy()
    assert first.tolist() == second.tolist()


def test_add_one():
    model = load_example("san-francisco").model.value
    assert model.dictionary_size == 13
    assert [model.probability(word, "san") for word in ("francisco", "antonio")] == approx(
        [0.25, 0.0625]
    )
    assert model.perplexity(tokenize_texts("Oakland is in California")) == approx(6.903498)
    assert score_text(model, "San Antonio is in Texas").perplexity == approx(10.957154)
    unsmoothed = load_example("san-francisco", alpha=0)
    assert unsmoothed.model.value.perplexity(unsmoothed.tokens.value) == approx(1.499032)
    assert unsmoothed.model.value.perplexity(tokenize_texts("San Antonio is in Texas")) == math.inf


def test_punctuation_as_terms():
    counts = load_example("very-good").counts.value.to_frame().iloc[0].to_dict()
    assert counts == {"very": 3, "good": 2, ",": 1, "...": 1, ".": 1}


def test_moving_mass():
    model = load_example("denied-the").model.value
    implied = tabulate_ngrams(
        model, ["denied the"], ["allegations", "reports", "claims", "request"], "implied"
    )
    assert implied.iloc[0].tolist() == approx([2.5, 1.5, 0.5, 0.5, 7])
    assert list_next_words(model, "denied the").unseen_mass == approx(2 / 7)


def test_markers():
    example = load_example("a-a-b")
    assert [example.model.value.probability(word) for word in ("a", "b", "</s>")] == [
        0.5,
        0.25,
        0.25,
    ]
    assert example.model.value.perplexity(example.tokens.value) == approx(2.828427)
    assert [
        example.replace_options(counted_starts=k).model.value.probability("a") for k in (1, 2)
    ] == approx([0.4, 1 / 3])
    bigrams = [
        example.replace_options(n=2, alpha=alpha).model.value.probability("a", "<s>")
        for alpha in (1, 0.1)
    ]
    assert bigrams == approx([0.4, 1.1 / 1.4])


@pytest.mark.parametrize(
    ("alpha", "expected_row", "p_want_after_i", "food_after_chinese"),
    [
        (0, [0.0022, 0, 0.66, 0.0011, 0.0065, 0.0065, 0.0054, 0.0011], 0.33, 0.52),
        (1, [0.0013, 0.00042, 0.26, 0.00084, 0.0029, 0.0029, 0.0025, 0.00084], 0.21, 0.052),
    ],
)
def test_berkeley_restaurants(alpha, expected_row, p_want_after_i, food_after_chinese):
    model = load_example("restaurant", alpha=alpha).model.value
    queries = [(word, "want") for word in model.counts.words] + [("want", "i"), ("food", "chinese")]
    printed = [float(f"{model.probability(*pair):.2g}") for pair in queries]
    assert printed == [*expected_row, p_want_after_i, food_after_chinese]


def test_erratum_for_chinese_after_food():
    assert (
        round(load_example("restaurant", alpha=0).model.value.probability("chinese", "food"), 5)
        == 0.00091
    )


def test_vectors():
    pair = VectorPair.from_matrix(load_example("gt").counts.value, 0, 1)
    assert (pair.x.tolist(), pair.z.tolist(), pair.dot) == ([5, 1], [3, 3], 18)
    assert pair.cosine == approx(0.832050, abs=1e-6)
    assert list(compute_norms(np.array([-1, 1])).values()) == [0, 2, math.sqrt(2)]


def test_i_am_sam():
    model = load_example("sam").model.value
    queries = [
        ("i", "<s>"),
        ("sam", "<s>"),
        ("am", "i"),
        ("</s>", "sam"),
        ("sam", "am"),
        ("do", "i"),
    ]
    assert [model.probability(*pair) for pair in queries] == approx(
        [2 / 3, 1 / 3, 2 / 3, 1 / 2, 1 / 2, 1 / 3]
    )


def test_battle():
    weights = load_example("four-plays").weights.value.to_frame()["battle"]
    assert [float(f"{weight:.2g}") for weight in weights] == [0.074, 0, 0.22, 0.28]


def test_three_novels():
    assert pairs(load_example("novels-raw").counts.value)[:2] == approx([0.9993, 0.8889], abs=5e-5)
    assert pairs(load_example("novels").weights.value) == approx([0.9421, 0.7887, 0.6940], abs=5e-5)


def test_shakespeare_gives_the_textbook_curves(shakespeare):
    curves = core.perplexity_curves(*shakespeare.split(), alphas=[0, 0.001])
    assert curves.query("alpha == 0")["train"].is_monotonic_decreasing
    train, held_out = curves.query("alpha == 0.001")[["train", "held_out"]].to_numpy().T
    assert train[0] > train[1] > train[2] > train[3] == approx(train[7], rel=0.1)
    assert held_out[0] > held_out[1] < held_out[2] < held_out[3]


@pytest.fixture(scope="module")
def treebank():
    directory = Path(os.environ.get("WORDLAB_CORPORA", "nowhere"))
    if not (directory / "ptb.train.txt.gz").exists():
        pytest.skip("the Penn Treebank may not be shipped: set WORDLAB_CORPORA to its folder")
    texts = (
        gzip.decompress((directory / f"ptb.{part}.txt.gz").read_bytes())
        for part in ("train", "test")
    )
    return [
        tokenize_texts(text.decode(), unit="whitespace", lowercase=False, sentences="lines")
        for text in texts
    ]


def test_add_alpha_on_the_penn_treebank(treebank):
    curves = core.perplexity_curves(*treebank, ns=range(1, 5), alphas=[0, 0.001, 0.01, 1])
    assert curves["train"].tolist() == approx([
        684.9409, 684.9409, 684.9410, 685.1783, 67.9561, 73.7716, 101.1694, 682.6685,
        7.9362, 19.4125, 71.0167, 2061.9965, 2.5721, 13.1754, 79.1586, 3079.7884,
    ], abs=1e-4)  # fmt: skip
    assert curves["held_out"].tolist() == approx([
        639.3008, 639.3010, 639.3031, 639.7903, math.inf, 313.5118, 274.2770, 824.0888,
        math.inf, 989.6733, 1039.7323, 3308.2266, math.inf, 2567.0945, 2883.5519, 5609.6606,
    ], abs=1e-4)  # fmt: skip


def test_kneser_ney_on_the_penn_treebank_gives_kenlms_figures(treebank):
    train, test = treebank
    counts = core.count_ngrams(train)
    models = [core.NgramModel(counts, n, core.KneserNey()) for n in (2, 3, 4, 5)]
    assert [model.perplexity(test) for model in models] == approx(
        [185.7049, 148.2815, 142.7156, 141.1862], rel=1e-6
    )
    assert (models[0].dictionary_size, models[0].sentence_scores(test)["N"].sum()) == (
        10_001,
        82_430,
    )
