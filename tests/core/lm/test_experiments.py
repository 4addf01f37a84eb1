from functools import partial

import numpy as np
import pytest
from pytest import approx

from tests import oracle
from tests.helpers import tokenize_lines, tokenize_texts
from wordlab import core
from wordlab.core.explain.perplexity import describe_cell, describe_grid, find_best_cell
from wordlab.core.lm.perplexity_grid import compute_perplexity_grid

TEXTS = oracle.generate_texts(0, 30, [f"w{rank}" for rank in range(60)])


def build_reference_model(train, all_sentences, n):
    reference = oracle.ReferenceModel(train, n)
    reference.words = {word for sentence in all_sentences for word in sentence}
    reference.size = len(reference.words) + 2
    return reference


def test_cross_validation_agrees_with_the_oracle():
    tokens, sentences = tokenize_lines(TEXTS), oracle.split_sentences(TEXTS)
    fold_ids, scores = tokens.permute_sentences(0) % 3, []
    for fold in range(3):
        train, test = (
            [s for s, f in zip(sentences, fold_ids, strict=True) if (f == fold) == held]
            for held in (False, True)
        )
        reference = build_reference_model(train, sentences, 2)
        scores.append(reference.perplexity(test, partial(reference.add_alpha, alpha=0.1)))
    actual = core.cross_validate(tokens, 3, ns=[2], alphas=[0, 0.1]).loc[2].tolist()
    assert actual == approx([0.1, np.mean(scores), min(scores), max(scores)])


def test_learning_curve_keeps_one_dictionary():
    train, held_out = tokenize_lines(TEXTS).split()
    first = core.learning_curve(train, held_out, 2, core.AddAlpha(1))["held-out"].iloc[0]
    smallest = train.select_sentences(
        train.permute_sentences(0) < np.ceil(train.sentence_count / 64)
    )
    reference = build_reference_model(smallest.list_sentences(), train.list_sentences(), 2)
    assert first == approx(
        reference.perplexity(held_out.list_sentences(), partial(reference.add_alpha, alpha=1))
    )


def test_smoother_curves_agree_with_the_oracle():
    train, held_out = tokenize_lines(TEXTS).split()
    curve = core.smoother_curves(
        core.count_ngrams(train), held_out, {"kn": core.KneserNey()}, [2, 3]
    )
    for n, actual in curve["kn"].items():
        reference = oracle.ReferenceModel(train.list_sentences(), n)
        assert actual == approx(
            reference.perplexity(held_out.list_sentences(), reference.kneser_ney)
        )


def test_on_one_essay_a_falling_curve_is_not_called_learning():
    grid = compute_perplexity_grid(*tokenize_texts(core.sample("inaugural").texts[13]).split())
    column = grid.alphas.index(0.001)
    assert grid.ns[find_best_cell(grid)[0]] <= 2
    assert "approaching D" in describe_cell(grid, 5, column)
    assert "∞" in describe_cell(grid, 1, 0)


def test_with_few_held_out_sentences_no_best_is_named():
    grid = compute_perplexity_grid(*core.tokenize(core.sample("lecture")).split())
    assert find_best_cell(grid) is None
    assert "depend on the split" in describe_grid(grid)


@pytest.mark.parametrize("markers", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_pruned_counts_score_as_complete_ones_do(seed, markers):
    corpus = (
        core.sample("inaugural").select([seed + 2])
        if seed < 2
        else core.Corpus.from_texts(oracle.generate_texts(seed, 30, "abcde"))
    )
    train, held_out = core.tokenize(corpus, sentences="auto" if seed < 2 else "lines").split()
    smoothers = [
        core.KneserNey(),
        core.KneserNey(0.6),
        core.Backoff(),
        core.WittenBell(),
        core.AddAlpha(0.1),
    ]
    named = dict(zip("abcde", smoothers, strict=True))
    curves = core.smoother_curves(
        core.count_ngrams(train, markers=markers), held_out, named, range(1, 6)
    )
    grid = core.perplexity_curves(train, held_out, range(1, 6), [0.1], markers=markers)
    for n, row in curves.iterrows():
        models = [core.NgramModel(train, n, smoother, markers=markers) for smoother in smoothers]
        assert row.tolist() == approx([model.perplexity(held_out) for model in models])
        assert grid["train"][n - 1] == approx(models[-1].perplexity(train))
