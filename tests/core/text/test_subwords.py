import math
import random
from collections import Counter
from itertools import pairwise

import pytest
from pytest import approx

from tests import oracle
from tests.helpers import tokenize_lines, tokenize_texts
from wordlab import core
from wordlab.core.explain.subwords import trace_merges
from wordlab.core.options import AnalysisOptions
from wordlab.core.pipeline import Pipeline

TEXTBOOK_MERGES = [["e", "r", 9], ["er", "_", 9], ["n", "e", 8], ["ne", "w", 8], ["l", "o", 7]]
TEXTBOOK_MERGES += [["lo", "w", 7], ["new", "er_", 6], ["low", "_", 5]]


def generate_words(seed, letters="aab", count=60):
    generator = random.Random(seed)
    return ["".join(generator.choices(letters, k=generator.randint(1, 7))) for _ in range(count)]


def test_textbook_merges():
    bpe = core.train_bpe(core.tokenize(core.sample("low-newer")), 8)
    assert bpe.merges.to_numpy().tolist() == TEXTBOOK_MERGES
    assert bpe.segment_word("Lower") == ["low", "er_"]


def test_table_of_word_counts_gives_textbook_merges():
    table = core.read_counts("word count\nlow 5\nlowest 2\nnewer 6\nwider 3\nnew 2\nunused 0")
    assert core.train_bpe(table, 8).merges.to_numpy().tolist() == TEXTBOOK_MERGES


@pytest.mark.parametrize("seed", range(20))
def test_merges_and_segments_equal_the_oracle(seed):
    words, new_words = generate_words(seed), generate_words(seed + 100, "abc")
    merges, rankings = oracle.learn_merges(words, 25)
    tokens = tokenize_texts(" ".join(words))
    bpe = core.train_bpe(tokens, 25)
    assert bpe.merges.to_numpy().tolist() == merges
    assert [step.ranking[:3] for step in trace_merges(tokens, 25)] == rankings
    for text in (words, new_words):
        expected = [part for word in text for part in oracle.segment_word(word, merges)]
        assert tokenize_texts(" ".join(text), unit=bpe).document(0) == expected


@pytest.mark.parametrize("unit", ["words", "whitespace"])
@pytest.mark.parametrize("seed", range(10))
def test_rejoined_subwords_give_the_tokens_back(seed, unit):
    alphabet = [
        *"aab_ _.,İΣß\n",
        "é",
        "e\u0301",
        "👩‍👩‍👧",
        "中文",
        "कि",
        "\u0600",
        "<unk>",
        "C++",
        "\\",
    ]
    train, test = (" ".join(generate_words(seed + offset, alphabet)) for offset in (0, 50))
    bpe = core.train_bpe(tokenize_texts(train, unit=unit), 60)
    for text in (train, test):
        words, subwords = tokenize_texts(text, unit=unit), tokenize_texts(text, unit=bpe)
        assert bpe.join_subwords(subwords.document(0)) == words.document(0)
        assert subwords.sentence_count == words.sentence_count


def test_every_script_of_the_samples_rejoins():
    words = core.tokenize(core.sample("udhr"))
    bpe = core.train_bpe(words, 500)
    subwords = bpe.segment_tokens(words)
    for row in range(len(words.corpus)):
        assert bpe.join_subwords(subwords.document(row)) == words.document(row)


def test_subword_concordance_shows_the_text_as_written():
    bpe = core.train_bpe(core.tokenize(core.sample("low-newer")), 8)
    lines = core.build_concordance(tokenize_texts("A Lower, newer one", unit=bpe), "newer", 9)
    assert lines[["left", "match"]].to_numpy().tolist() == [["A Lower, ", "newer"]]


def test_held_out_text_does_not_influence_the_merges():
    corpus = core.Corpus.from_texts(["ab ab ab", "zq zq zq zq zq zq"])
    options = AnalysisOptions(unit="subwords", merge_count=2, hold="documents")
    train, held_out, _ = Pipeline(corpus, options).split
    assert train.value.document(0) == ["ab_"] * 3
    assert held_out.value.document(1) == ["z", "q", "_"] * 6


def test_model_refuses_tokens_of_other_merges():
    tokens = core.tokenize(core.sample("low-newer"))
    few, many = (core.train_bpe(tokens, count).segment_tokens(tokens) for count in (2, 8))
    with pytest.raises(core.InputError, match="unit"):
        core.NgramModel(few).perplexity(many)


def test_unknown_word_pays_for_its_spelling():
    model = core.NgramModel(tokenize_lines(["ab ab b"]), 1, core.AddAlpha(1))
    # D = 4 and there are 4 training tokens. The dictionary spells "ab" and "b": 5 symbols.
    token_bits = -math.log2(3 / 8 * 1 / 8 * 2 / 8)
    escape = 1 / 0x110000
    spelling_bits = -sum(math.log2((count + escape) / 6) for count in (2, 0, 2))
    expected = (token_bits + spelling_bits) / len("ab bz\n")
    assert model.compute_bits_per_character("ab bz") == approx(expected)


def test_units_are_scored_over_the_same_characters():
    train, held_out = core.tokenize(core.sample("inaugural").select(range(4))).split()
    bpe = core.train_bpe(train, 200)
    bits = core.compare_units(train, held_out, 200, ns=[3]).iloc[0]
    parts = core.tokenize(train.corpus, "characters").split()
    texts = {"words": (train, held_out), "characters": parts}
    texts["subwords"] = tuple(map(bpe.segment_tokens, (train, held_out)))
    assert len({test.count_characters() for _, test in texts.values()}) == 1
    for unit, (training, test) in texts.items():
        model = core.NgramModel(training, 3, core.KneserNey())
        assert bits[unit] == approx(model.compute_bits_per_character(test))


def test_unit_statistics_equal_plain_counts():
    train, test = generate_words(1, "abcd", 300), generate_words(2, "abcde")
    merges = oracle.learn_merges(train, 10)[0]
    statistics = core.measure_units(*(tokenize_lines([" ".join(w)]) for w in (train, test)), 10)
    for unit, split in {
        "words": list,
        "characters": " ".join,
        "subwords": lambda words: [p for w in words for p in oracle.segment_word(w, merges)],
    }.items():
        known, held_out = set(split(train)), split(test)
        assert statistics.table.loc[unit].tolist()[:5] == approx(
            [
                len(known),
                len(split(train)),
                len(split(train)) / 300,
                100 * sum(token not in known for token in held_out) / len(held_out),
                100 * len(set(held_out) - known) / len(set(held_out)),
            ]
        )
    growth = statistics.growth["words"]
    assert growth.tolist() == [len(set(train[:length])) for length in growth.index]


def test_heaps_exponent_is_one_for_distinct_words():
    tokens = tokenize_texts(" ".join(f"w{index}" for index in range(500)))
    assert core.measure_units(tokens, tokens, 0).table.loc["words"].tolist()[-2:] == approx([1, 1])


@pytest.mark.parametrize("seed", range(4))
def test_unseen_rates_equal_plain_counts(seed):
    train, test = oracle.generate_texts(seed), oracle.generate_texts(seed + 9, words="abcdxyz")

    def count_bigrams(texts):
        sentences = oracle.split_sentences(texts)
        return Counter(pair for words in sentences for pair in pairwise(["<s>", *words, "</s>"]))

    seen, held_out = count_bigrams(train), count_bigrams(test)
    unseen = [count for pair, count in held_out.items() if pair not in seen]
    tokens = tokenize_lines(train), tokenize_lines(test)
    rates = core.measure_coverage(core.count_ngrams(tokens[0]), tokens[1], [2]).loc[2]
    assert rates.tolist() == approx([sum(unseen) / held_out.total(), len(unseen) / len(held_out)])
    known, words = set(" ".join(train).split()), " ".join(test).split()
    unknown = [word for word in words if word not in known]
    expected = len(unknown) / len(words), len(set(unknown)) / len(set(words))
    assert core.compute_perplexity_grid(*tokens).oov_rates == approx(expected)


def test_phrases_and_mismatched_tokens_are_refused():
    corpus = core.Corpus.from_texts(["The cat sat."])
    with pytest.raises(core.InputError, match="single words"):
        core.train_bpe(core.count_terms(core.tokenize(corpus), longest=2))
    with pytest.raises(core.InputError, match="held_out"):
        core.measure_units(core.tokenize(corpus), core.tokenize(corpus, lowercase=False))
