import math
from functools import partial

import pytest
from pytest import approx

from tests import oracle
from tests.helpers import tokenize_lines, tokenize_texts
from wordlab import core
from wordlab.core.explain.perplexity import describe_comparison
from wordlab.core.options import SMOOTHER_NAMES, AnalysisOptions

TEXTS = oracle.generate_texts(0, 60, [f"w{rank}" for rank in range(300)])
SMOOTHERS = {"add-α": core.AddAlpha(), "backoff": core.Backoff(), "KN": core.KneserNey(0.75)}


def test_perplexity_covers_in_vocabulary_tokens_only():
    train, held_out = tokenize_lines(TEXTS).split()
    comparison = core.compare_smoothers(train, held_out, SMOOTHERS, [2], fixed="KN")
    reference = oracle.ReferenceModel(train.list_sentences(), 2)
    ngrams = list(reference.generate_ngrams(held_out.list_sentences(), 2))
    known = [(word, context) for context, word in ngrams if word != oracle.UNK]
    formulas = {
        "add-α": partial(reference.add_alpha, alpha=comparison.smoothers["add-α"][2].alpha),
        "KN": partial(reference.kneser_ney, discount=0.75),
    }
    for name, formula in formulas.items():
        expected = math.exp(-sum(math.log(formula(*ngram)) for ngram in known) / len(known))
        assert comparison.perplexities[name][2] == approx(expected)
    assert comparison.oov_rate == approx(1 - len(known) / len(ngrams))
    unseen_count = sum(word not in reference.after[context] for word, context in known)
    assert comparison.unseen_fractions[2] == approx(unseen_count / len(known))


def test_held_out_text_does_not_influence_parameters():
    train = tokenize_lines(TEXTS)
    first, second = (
        core.compare_smoothers(train, held_out, SMOOTHERS, [1, 2]).smoothers
        for held_out in (train, tokenize_lines(["w5 w4 w3"]))
    )
    assert first.equals(second)


@pytest.mark.parametrize("min_count", [1, 2])
def test_unknown_words_and_alpha_do_not_decide_a_short_essay(min_count):
    train, held_out = tokenize_texts(core.sample("inaugural").texts[38]).split()
    comparison = core.compare_smoothers(train, held_out, SMOOTHERS, [1, 2, 3], min_count=min_count)
    assert comparison.perplexities.min().idxmin() == "KN"
    assert comparison.smoothers["add-α"][2].alpha > 0.001
    assert "times the probability" in describe_comparison(comparison)


def test_held_out_text_without_known_words_is_refused():
    with pytest.raises(core.InputError, match="No held-out word"):
        core.compare_smoothers(tokenize_lines(TEXTS), tokenize_lines(["zzz qqq"]), SMOOTHERS)


@pytest.mark.parametrize("name", [name for name in SMOOTHER_NAMES if name != "none"])
@pytest.mark.parametrize("context", ["w0 w1", "w299 w0", "unseen unseen"])
def test_every_registered_smoother_sums_to_one(name, context):
    model = core.NgramModel(tokenize_lines(TEXTS), 3, AnalysisOptions(smoothing=name).smoother)
    assert core.list_next_words(model, context, 1000).table["smoothed"].sum() == approx(1)
