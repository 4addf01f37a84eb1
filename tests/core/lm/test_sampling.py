from collections import Counter

import pytest
from pytest import approx

from tests import oracle
from tests.helpers import tokenize_lines
from wordlab import core

MODEL = core.NgramModel(tokenize_lines(list("aaaaabbbcd")), 2, core.MaximumLikelihood())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.5, 0.3, 0.1, 0.1]),
        ({"top_k": 1}, [1, 0, 0, 0]),
        ({"top_k": 3}, [5 / 9, 3 / 9, 1 / 9, 0]),
        ({"top_p": 0.8}, [5 / 8, 3 / 8, 0, 0]),
        ({"top_p": 0.81}, [5 / 9, 3 / 9, 1 / 9, 0]),
        ({"top_k": 2, "top_p": 0.6}, [1, 0, 0, 0]),
        ({"top_k": 2, "temperature": 0.5}, [25 / 34, 9 / 34, 0, 0]),
    ],
)
def test_cut_is_renormalised_and_sampled(options, expected):
    assert core.tabulate_cut(MODEL, **options)["after the cut"].tolist() == approx(expected)
    draws = Counter(MODEL.generate(seed, at_most=1, **options) for seed in range(150))
    assert len(draws) == sum(map(bool, expected))
    assert draws["a"] / 150 == approx(expected[0], abs=0.12)


def test_taken_word_replaces_a_draw_only_if_it_is_possible():
    assert core.sample_text(MODEL, taken_words=["d"]).text == "d"
    assert core.sample_text(MODEL, top_k=1, taken_words=["d"]).text == "a"


@pytest.mark.parametrize("markers", [True, False])
@pytest.mark.parametrize("n", [3, 4, 7])
def test_searching_a_large_text_gives_the_samples_of_its_tables(monkeypatch, markers, n):
    tokens = core.tokenize(core.Corpus.from_texts(oracle.generate_texts(n, documents=30)))

    def generate_samples():
        model = core.NgramModel(tokens, n, core.MaximumLikelihood(), markers=markers)
        texts = [
            model.generate(seed, opening, at_least=40)
            for seed, opening in enumerate(["", "a", "g g g g g g", "a zebra"] * 3)
        ]
        return texts, len(model.counts._tables)

    expected, _ = generate_samples()
    monkeypatch.setattr("wordlab.core.lm.ngram_counts.MAX_SAMPLED_NGRAMS", 1)
    texts, table_count = generate_samples()
    assert texts == expected
    assert table_count <= 2
