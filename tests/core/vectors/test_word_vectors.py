import numpy as np
import pytest
from pytest import approx

from tests import oracle
from tests.helpers import tokenize_lines, tokenize_texts
from wordlab import core
from wordlab.core.files.samples import load_samples
from wordlab.core.vectors import cooccurrence, svd


def test_textbook_ppmi():
    ppmi = core.compute_ppmi(core.read_counts(load_samples()["cherry-pie"].dataset.text)).to_frame()
    cells = [
        ("information", "data"),
        ("cherry", "pie"),
        ("strawberry", "sugar"),
        ("digital", "pie"),
    ]
    assert [ppmi.loc[cell] for cell in cells] == approx([0.0944, 4.3793, 5.5115, 0], abs=5e-5)


@pytest.mark.parametrize("seed", range(8))
def test_counts_and_ppmi_equal_the_oracle(seed, monkeypatch):
    monkeypatch.setattr(cooccurrence, "BATCH_PAIRS", 20)
    texts, window_size, exponent = oracle.generate_texts(seed), 1 + seed % 4, (1, 0.75)[seed % 2]
    expected = oracle.count_cooccurrences(oracle.split_sentences(texts), window_size)
    counts = core.count_cooccurrences(tokenize_lines(texts), window_size, 1)
    assert {cell: n for cell, n in counts.to_frame().stack().items() if n} == expected
    for cell, value in core.compute_ppmi(counts, exponent).to_frame().stack().items():
        assert value == approx(oracle.compute_ppmi(expected, *cell, exponent), abs=1e-9)


def test_windows_skip_punctuation_but_not_rare_words():
    tokens = tokenize_texts("Owls, foxes. Owls rare foxes. Foxes.")
    assert core.count_cooccurrences(tokens, 1, 2).to_frame().loc["owls"].to_dict() == {
        "foxes": 1,
        "owls": 0,
    }


def test_cities_are_closer_to_each_other_than_to_fruit():
    vectors = core.train_word_vectors(core.tokenize(core.sample("cities")), 4, min_count=1)
    cosines = vectors.find_neighbours("Pittsburgh", 50)
    assert cosines["boston"] > 0.7 > 0.2 > cosines["banana"]


def test_randomised_svd_is_close_to_the_exact_one(monkeypatch):
    tokens = core.tokenize(core.sample("inaugural"))
    ppmi = core.compute_ppmi(core.count_cooccurrences(tokens, min_count=60), 0.75)
    monkeypatch.setattr(svd, "MAX_EXACT_CELLS", 0)
    values = core.reduce_dimensions(ppmi, 20).values
    left, expected, _ = np.linalg.svd(ppmi.values.toarray())
    assert (values**2).sum(axis=0)[:5] == approx(expected[:5], rel=0.02)
    assert np.abs(values[:, 0]) == approx(np.abs(left[:, 0]) * np.sqrt(expected[0]), abs=1e-3)


def test_neighbours_analogies_and_export_agree_with_the_frame(shakespeare):
    vectors = core.train_word_vectors(shakespeare)
    frame = vectors.to_frame()
    unit = frame.div(np.linalg.norm(frame, axis=1), axis=0)
    expected = (unit @ unit.loc["king"]).drop("king").nlargest(5)
    assert vectors.find_neighbours("king", 5).to_dict() == approx(expected.to_dict())
    assert vectors.solve_analogy("he", "his", "she").index[0] == "her"
    header, *lines = vectors.to_word2vec().splitlines()
    assert header == f"{len(lines)} 100"
    word, *values = lines[7].split(" ")
    assert list(map(float, values)) == approx(frame.loc[word].tolist(), rel=1e-5)
    with pytest.raises(core.InputError, match="“zebra” has no vector"):
        vectors.find_neighbours("zebra")
