import itertools
import math
import os
import subprocess
from collections import Counter

import numpy as np
import pytest
from pytest import approx

from tests import oracle
from tests.helpers import tokenize_lines, tokenize_texts
from wordlab import core
from wordlab.core.explain import ngrams, sentences
from wordlab.core.lm.copied_spans import find_copied_spans
from wordlab.core.lm.generation import sample_text

NAMES = {oracle.START: "<s>", oracle.END: "</s>", oracle.UNK: "<unk>"}
LAMBDAS = {1: (0.9, 0.1), 2: (0.7, 0.3), 3: (0.5, 0.3, 0.15, 0.05), 4: (0.4, 0.3, 0.2, 0.1)}
# Each smoother for an n, with the oracle's rule and that rule's parameters.
SMOOTHERS = {
    "add-α": lambda n: (core.AddAlpha(0.3), "add_alpha", [0.3]),
    "backoff": lambda n: (core.Backoff(0.4), "backoff", [0.4]),
    "interpolation": lambda n: (core.Interpolation(LAMBDAS[n]), "interpolation", [LAMBDAS[n]]),
    "Jelinek-Mercer": lambda n: (core.JelinekMercer(), "jelinek_mercer", None),
    "absolute": lambda n: (core.AbsoluteDiscounting(0.6), "absolute", [0.6]),
    "Witten-Bell": lambda n: (core.WittenBell(), "witten_bell", []),
    "Kneser-Ney": lambda n: (core.KneserNey(0.6), "kneser_ney", [0.6]),
    "modified": lambda n: (core.KneserNey(), "kneser_ney", []),
}


def name_markers(words):
    return [NAMES.get(word, word) for word in words]


@pytest.mark.parametrize("name", SMOOTHERS)
@pytest.mark.parametrize(
    ("seed", "n", "documents", "min_count"),
    [(0, 1, 3, 1), (1, 2, 30, 1), (2, 3, 30, 1), (3, 4, 1, 1), (4, 3, 4, 4), (5, 2, 60, 25)],
)
def test_smoothers_agree_with_the_oracle_and_sum_to_one(name, seed, n, documents, min_count):
    texts, test = (
        oracle.generate_texts(seed, documents, "abcdefghijkl"),
        oracle.generate_texts(99, 2, "abcz"),
    )
    smoothing, rule, parameters = SMOOTHERS[name](n)
    model = core.NgramModel(tokenize_lines(texts), n, smoothing, min_count=min_count)
    plain = oracle.ReferenceModel(oracle.split_sentences(texts), n, min_count)
    parameters = [model.smoothing.weights] if parameters is None else parameters

    def expected(word, context):
        return getattr(plain, rule)(word, context, *parameters)

    assert model.perplexity(tokenize_lines(test)) == approx(
        plain.perplexity(oracle.split_sentences(test), expected)
    )
    events = itertools.islice(
        plain.generate_ngrams(oracle.split_sentences([texts[0], *test]), n), 0, None, 7
    )
    for context in [*(context for context, _ in events), (oracle.UNK,) * (n - 1)]:
        actual = [
            model.probability(word, name_markers(context))
            for word in name_markers(plain.dictionary)
        ]
        assert actual == approx([expected(word, context) for word in plain.dictionary])
        assert sum(actual) == approx(1)


@pytest.mark.parametrize("name", SMOOTHERS)
@pytest.mark.parametrize("rules", [{"markers": False}, {"counted_starts": 2}])
def test_other_conventions_still_sum_to_one(name, rules):
    model = core.NgramModel(
        tokenize_lines(oracle.generate_texts(0)), 3, SMOOTHERS[name](3)[0], **rules
    )
    words = model.dictionary.decode_ids(model.dictionary.outcomes)
    for context in ("a a", "b z", "z z"):
        assert sum(model.probability(word, context) for word in words) == approx(1)


@pytest.mark.parametrize("name", SMOOTHERS)
def test_derivation_evaluates_to_the_probability(name):
    model = core.NgramModel(tokenize_lines(oracle.generate_texts(0)), 3, SMOOTHERS[name](3)[0])
    for word, after in [("a", "a a"), ("g", "a b"), ("z", "z a"), ("a", "z z"), ("b", "<s>")]:
        _, sums, result = ngrams.format_probability_derivation(model, word, after)[-1].split(" = ")
        sums = sums.replace("×", "*").replace("−", "-").replace("(no counts for this context)", "")
        assert eval(sums) == approx(float(result), rel=1e-4) == model.probability(word, after)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("markers", [True, False])
def test_curves_agree_with_the_oracle(seed, markers):
    texts = [oracle.generate_texts(seed), oracle.generate_texts(seed + 50, 3, "abcxy")]
    train, test = (
        oracle.split_sentences(t) if markers else [each.split() for each in t] for t in texts
    )
    curves = core.perplexity_curves(
        *map(tokenize_lines, texts), range(1, 6), [0, 0.01, 2], markers=markers
    )
    assert len(curves) == 15
    for n, alpha, *actual in curves.itertuples(index=False):
        plain = oracle.ReferenceModel(train, n, markers=markers)
        rule = lambda word, context: plain.add_alpha(word, context, alpha)  # noqa: B023, E731
        assert actual == approx([plain.perplexity(train, rule), plain.perplexity(test, rule)])


@pytest.mark.parametrize(
    "rules",
    [
        {"counted_starts": 1},
        {"per": "words"},
        {"per": "padded"},
        {"dictionary_size": 999},
        {"punctuation": False},
        {"min_count": 3},
    ],
)
def test_curves_and_models_agree_under_every_convention(rules):
    train, test = tokenize_texts(*core.sample("inaugural").texts[:1]).split()
    for n, alpha, *actual in core.perplexity_curves(train, test, [1, 3], [0.1], **rules).itertuples(
        index=False
    ):
        model = core.NgramModel(train, n, core.AddAlpha(alpha), **rules)
        assert actual == approx([model.perplexity(train), model.perplexity(test)])


def test_what_n_counts():
    tokens = tokenize_texts("a a b")
    for per, size in [("scored", 4), ("words", 3), ("padded", 5)]:
        model = core.NgramModel(tokens, 1, core.MaximumLikelihood(), per=per)
        assert model.perplexity(tokens) == approx((0.5 * 0.5 * 0.25 * 0.25) ** (-1 / size))


def test_unseen_context_adds_zero_without_hand_down():
    smoothing = core.Interpolation((0.75, 0.25), hand_down=False)
    assert (
        core.NgramModel(tokenize_texts("a a b"), 2, smoothing).probability("a", "z") == 0.25 * 0.5
    )


def test_markers_that_do_not_enclose_a_line_are_words():
    tokens = tokenize_texts("<s> a </s> b", unit="whitespace")
    model = core.NgramModel(tokens, 2, core.MaximumLikelihood())
    assert (model.dictionary_size, model.perplexity(tokens)) == (6, 1)
    assert model.probability("a", "<s>") == 0


def test_start_marker_is_not_scored():
    scored = sentences.score_text(
        core.NgramModel(tokenize_texts("ducks swim"), 2, core.KneserNey()), "ducks swim"
    )
    assert scored.tokens.dropna()["token"].tolist() == ["ducks", "swim", "</s>"]
    assert scored.length == 3 and math.isfinite(scored.perplexity)


def test_fixed_discounts_are_announced(federalist):
    assert (
        "fixed discounts"
        in core.NgramModel(tokenize_texts("ducks swim"), 2, core.KneserNey()).list_notes()[0]
    )
    assert core.NgramModel(federalist, 3, core.KneserNey()).list_notes() == []


def test_n_longer_than_every_sentence():
    tokens = tokenize_texts("a b", "a c")
    assert core.NgramModel(tokens, 8, core.MaximumLikelihood()).perplexity(tokens) == approx(
        2 ** (1 / 3)
    )
    with pytest.raises(core.InputError, match="longer than every document"):
        core.NgramModel(tokens, 8, markers=False).perplexity(tokens)


@pytest.mark.parametrize("seed", range(5))
def test_em_never_lowers_its_likelihood(seed):
    history = core.NgramModel(
        tokenize_lines(oracle.generate_texts(seed, 40)), 3, core.JelinekMercer()
    ).smoothing.history
    assert len(history) > 2 and np.all(np.diff(history) >= 0)


@pytest.mark.parametrize("name", SMOOTHERS)
def test_held_out_text_never_changes_the_model(name):
    models = []
    for held_out in ("a b c", "zebra zebra a a a yak"):
        train, _ = tokenize_lines([held_out, *oracle.generate_texts(0)]).split(documents=[0])
        model = core.NgramModel(train, 2, SMOOTHERS[name](2)[0])
        models.append(
            [model.dictionary_size, *(model.probability(w, "a") for w in ["a", "c", "zebra"])]
        )
    assert models[0] == approx(models[1], rel=1e-12)


@pytest.mark.parametrize(
    ("smoothing", "temperature"),
    [(core.MaximumLikelihood(), 1), (core.KneserNey(), 1), (core.AddAlpha(1), 0.5)],
)
def test_samples_follow_the_models_probabilities(smoothing, temperature):
    model = core.NgramModel(tokenize_lines(oracle.generate_texts(0)), 2, smoothing)
    sample = sample_text(model, 0, "", temperature, at_least=4000, at_most=4000)
    tokens = [token.text for token in sample.tokens]
    after_a = Counter(word for before, word in itertools.pairwise(tokens) if before == "a")
    probabilities = {
        word: model.probability(word, "a") ** (1 / temperature)
        for word in [*"abcdefg", "</s>", "<unk>"]
    }
    for word, probability in probabilities.items():
        assert after_a[word] / after_a.total() == approx(
            probability / sum(probabilities.values()), abs=0.04
        )


def test_generation_is_seeded_and_copies_at_large_n(shakespeare):
    model = core.NgramModel(shakespeare, 7, core.MaximumLikelihood())
    assert model.generate(seed=1) == model.generate(seed=1) != model.generate(seed=2)
    sample = sample_text(model, opening="To be, or not to be")
    assert sample.text.startswith("to be, or not to be: that is the question")
    assert find_copied_spans(sample, model.counts)[0][::2] == (0, "Hamlet")
    assert model.generate(opening="my zeppelin").startswith("my zeppelin")


def test_missing_full_stop_is_noticed(federalist):
    model = core.NgramModel(federalist, 2)
    assert [
        sentences.find_missing_terminator(model, text) for text in ("It is so", "It is so.")
    ] == [".", ""]
    assert (
        sentences.find_missing_terminator(core.NgramModel(tokenize_texts("a b", "c")), "a b") == ""
    )


def test_zero_probability_ngrams_are_listed():
    model = core.NgramModel(core.tokenize(core.sample("sam")), 2, core.MaximumLikelihood())
    assert sentences.find_impossible_ngrams(model, tokenize_texts("I like Bob")) == [
        "i like",
        "like <unk>",
        "<unk> </s>",
    ]


def test_commonest_ngrams():
    counts = core.count_ngrams(tokenize_texts("a b a b.", "a b."))
    assert counts.commonest(2, 2).to_dict() == {"a b": 3, "<s> a": 2}
    assert counts.commonest(2, words_only=True).to_dict() == {"a b": 3, "b a": 1}


@pytest.mark.parametrize("name", SMOOTHERS)
@pytest.mark.parametrize("n", [2, 4])
def test_kenlm_reads_an_exported_model_and_gives_the_same_scores(name, n, write_file):
    if "KENLM_PYTHON" not in os.environ:
        pytest.skip("KENLM_PYTHON does not name an interpreter that has kenlm")
    model = core.NgramModel(tokenize_lines(oracle.generate_texts(0, 20)), n, SMOOTHERS[name](n)[0])
    test = oracle.generate_texts(1, 6, "abcdefg" if n == 2 else "abcgz")
    program = "import kenlm, sys; print(*map(kenlm.Model(sys.argv[1]).score, sys.argv[2:]))"
    arguments = [
        write_file("model.arpa", model.to_arpa()),
        *map(" ".join, oracle.split_sentences(test)),
    ]
    scores = subprocess.check_output([os.environ["KENLM_PYTHON"], "-c", program, *arguments])
    expected = [float(score) * math.log(10) for score in scores.split()]
    actual = model.sentence_scores(tokenize_lines(test))["log probability"]
    assert actual.clip(-200).tolist() == approx(np.maximum(expected, -200).tolist(), rel=1e-5)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda t: core.NgramModel(t, 0), "n must be"),
        (lambda t: core.AddAlpha(-1), "0 or more"),
        (lambda t: core.NgramModel(t, 3, core.Interpolation((0.5, 0.5))), "takes 3 weights"),
        (lambda t: core.NgramModel(t, 2, core.Interpolation((0.5, 0.6))), "add up to 1"),
        (lambda t: core.NgramModel(t, dictionary_size=1), "at least 2"),
        (lambda t: core.NgramModel(t).perplexity(tokenize_texts("")), "no words"),
        (lambda t: core.NgramModel(t, 2, core.MaximumLikelihood()).to_arpa(), "ARPA"),
        (
            lambda t: core.NgramModel(core.read_ngram_counts("h,a\nb,1"), 2, core.KneserNey()),
            "shorter",
        ),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(core.InputError, match=message):
        make(tokenize_texts("a b"))


def test_batched_scoring_gives_the_same_perplexity():
    text = "a b c a. b b a c c. c a. "
    model = core.NgramModel(tokenize_texts(text), 2, core.AddAlpha(0.5))
    once, often = (model.perplexity(tokenize_texts(text * times)) for times in (1, 70_000))
    assert often == approx(once)


@pytest.mark.parametrize("form", ["{}\n{}\n{}", "<s> {} </s> <s> {} </s>\r\n\r\n<s> {} </s>"])
def test_typed_lines_and_markers_split_sentences(form):
    corpus = core.sample("san-francisco")
    model = core.NgramModel(core.tokenize(corpus), 2, core.MaximumLikelihood())
    assert sentences.score_text(model, form.format(*corpus.texts)).perplexity == approx(1.499032)


def test_interpolation_derivation_is_one_sum():
    model = core.NgramModel(tokenize_texts("a a b"), 2, core.Interpolation((0.7, 0.3)))
    assert ngrams.format_probability_derivation(model, "b", "a") == [
        "P(b | a) = 0.7 × 1 / 2 + 0.3 × 1 / 4 = 0.425"
    ]
