"""Search, trends, collocations and statistics, against plain Python and NLTK."""

import math
import os
import re
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd
import pytest
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from pytest import approx
from scipy.stats import chi2

from tests import oracle
from tests.helpers import tokenize_lines, tokenize_texts
from wordlab import core
from wordlab.core.explain.association import describe_significance, format_association_derivation
from wordlab.core.search.collocations import select_matches_near
from wordlab.core.search.passages import extract_passage, locate_tokens
from wordlab.core.search.queries import find_matches
from wordlab.core.text.periods import parse_axis_values

WORDS = ["the", "war", "wars", ",", "peace", "delaware", "civil", "was", "of", "rights"]
NLTK_MEASURES = {
    "log-likelihood": BigramAssocMeasures.likelihood_ratio,
    "pmi": BigramAssocMeasures.pmi,
    "log-dice": lambda *table: 14 + math.log2(BigramAssocMeasures.dice(*table)),
}


@pytest.fixture(params=range(3))
def texts(request):
    return oracle.generate_texts(request.param, 40, WORDS)


def find_starts(sentence, phrase):
    patterns = phrase.split()
    return [
        start
        for start in range(len(sentence) - len(patterns) + 1)
        if all(
            word != "," and fnmatchcase(word, pattern)
            for word, pattern in zip(sentence[start:], patterns, strict=False)
        )
    ]


@pytest.mark.parametrize("query", ["war", "WAR*", "wa?", "the war", "the * war", "peace|the war"])
def test_concordance_agrees_with_the_oracle(texts, query):
    expected = []
    for row, text in enumerate(texts, 1):
        offset = 0
        for sentence in oracle.split_sentences([text]):
            starts = [
                start for part in query.lower().split("|") for start in find_starts(sentence, part)
            ]
            expected += [[f"Document {row}", offset + start] for start in sorted(starts)]
            offset += len(sentence)
    table = core.build_concordance(tokenize_lines(texts), query)
    assert table[["document", "token_index"]].to_numpy().tolist() == expected != []


def test_concordance_keeps_spelling_and_sorts_by_context():
    tokens = tokenize_texts("Zebras fear War, always.", "A war began.", "Civil war")
    table = core.build_concordance(tokens, "war", context_size=2)
    assert table.iloc[0].tolist() == ["Document 1", 2, "Zebras fear ", "War", ", always"]
    for order, expected in (("left", [2, 3, 1]), ("right", [3, 1, 2])):
        names = core.build_concordance(tokens, "war", order=order)["document"]
        assert names.tolist() == [f"Document {number}" for number in expected]
    assert core.build_concordance(tokens, "war|civil war")["match"].tolist() == [
        "War",
        "war",
        "Civil war",
    ]
    assert len(core.build_concordance(tokens, '("civil war"|zebras)')) == 2
    assert core.build_concordance(tokens, "zzz|(x|[a*").empty


@pytest.mark.parametrize("query", ['"the war"', "“The, war?”", '"the * war"', '"war"'])
def test_quoted_phrase_ignores_punctuation(texts, query):
    sentences = [[word for word in line if word != ","] for line in oracle.split_sentences(texts)]
    phrase = re.sub('["“”,?]', "", query.lower())
    expected = sum(len(find_starts(sentence, phrase)) for sentence in sentences)
    assert len(core.build_concordance(tokenize_lines(texts), query)) == expected > 0


@pytest.mark.parametrize(
    ("query", "expected"),
    [('"for $5"', ["for $5"]), ('"cat?"', ["cats"]), ('"5 c??s"', ["5 cats"])],
)
def test_quoted_phrase_keeps_symbols_and_wildcards(query, expected):
    tokens = tokenize_texts("A cat for $5, or for 5 cats")
    assert core.build_concordance(tokens, query)["match"].tolist() == expected


def test_quoted_match_spans_its_punctuation():
    tokens = tokenize_texts("So handsome, _clever_, and rich.", "Handsome. Clever and rich!")
    table = core.build_concordance(tokens, '"handsome clever, and rich"|"!"')
    assert table["match"].tolist() == ["handsome, _clever_, and rich", "!"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "must hold"),
        (" | ", "must hold"),
        ("*", "every word"),
        ("* *", "every word"),
        ("a" * 501, "at most"),
    ],
)
def test_unusable_query_is_refused(query, message):
    with pytest.raises(core.InputError, match=message):
        core.build_concordance(tokenize_texts("a b"), query)


def test_trend_agrees_with_the_oracle(texts):
    years = [9, 10, 1990, 10] * 10
    corpus = core.Corpus.from_texts(texts, metadata=pd.DataFrame({"year": years}))
    trend = core.compute_trend(core.tokenize(corpus), ["war", "peace"], by="year")
    assert trend["group"].tolist() == ["9", "10", "1990"] * 2
    for group, query, count, word_count, rate in trend.itertuples(index=False):
        words = re.findall(
            r"\w+",
            " ".join(text for text, year in zip(texts, years, strict=True) if year == int(group)),
        )
        assert (count, word_count) == (words.count(query), len(words))
        assert rate == approx(1e6 * count / word_count)
    along = core.compute_trend(core.tokenize(corpus), "war", by="(along the text)")
    assert along["count"].sum() == " ".join(texts).split().count("war")


@pytest.mark.parametrize(
    "dates",
    [
        ["2026-03-02", "2026/03/02 1:11:05 PM EST", "2026-01-14T09:00:00Z", None],
        ["3/2/2026 9:10", "03/02/26", "1/14/2026", None],
        ["2/3/2026", "2026-03-02", "14/01/2026", None],
        ["2.3.2026", "Mon, 2 Mar 2026", "January 14th, 2026", None],
    ],
)
def test_date_spellings_give_one_trend(dates):
    corpus = core.Corpus.from_texts(["a", "a b", "b", "a"], metadata=pd.DataFrame({"day": dates}))
    trend = core.compute_trend(core.tokenize(corpus), "a", "day").set_index("group")["count"]
    assert list(trend.items()) == [("2026-01-14", 0), ("2026-03-02", 2), ("(none)", 1)]


def test_approximate_years_join_their_year():
    years = pd.DataFrame({"year": ["1900", "1852", "1900", "c. 1852", "n.d."]})
    tokens = core.tokenize(core.Corpus.from_texts(["a"] * 5, metadata=years))
    trend = core.compute_trend(tokens, "a", "year").set_index("group")["count"]
    assert list(trend.items()) == [("1852", 2), ("1900", 2), ("(none)", 1)]


def test_ambiguous_dates_are_refused():
    corpus = core.Corpus.from_texts(
        ["a", "b"], metadata=pd.DataFrame({"day": ["1/2/26", "3/4/26"]})
    )
    with pytest.raises(core.InputError, match="day or the month first"):
        core.compute_trend(core.tokenize(corpus), "a", "day")


def test_years_and_dates_get_a_true_axis():
    assert parse_axis_values(["1790", "1862"]).tolist() == [1790, 1862]
    assert parse_axis_values(["2026-03-01", "2026-03-02"]).day.tolist() == [1, 2]
    assert parse_axis_values(["1790", "later"]) is None


@pytest.mark.parametrize("measure", NLTK_MEASURES)
def test_collocates_agree_with_nltk(texts, measure):
    sentences = [[word for word in line if word != ","] for line in oracle.split_sentences(texts)]
    totals = Counter(word for sentence in sentences for word in sentence)
    inside = Counter(
        word
        for sentence in sentences
        for index, word in enumerate(sentence)
        if "peace" in sentence[max(index - 2, 0) : index] + sentence[index + 1 : index + 3]
    )
    expected = {
        word: NLTK_MEASURES[measure](count, (inside.total(), totals[word]), totals.total())
        for word, count in inside.items()
        if count >= 3 and count > inside.total() * totals[word] / totals.total()
    }
    tokens = tokenize_lines(texts)
    table = core.find_collocates(tokens, "peace", 2, measure).set_index("term")
    assert table["score"].to_dict() == approx(expected) != {}
    assert table["score"].is_monotonic_decreasing
    near_count = sum(
        "war" in sentence[max(index - 2, 0) : index + 3]
        for sentence in sentences
        for index in find_starts(sentence, "peace")
    )
    assert len(select_matches_near(tokens, "peace", "war", 2).starts) == near_count


@pytest.mark.parametrize("measure", NLTK_MEASURES)
def test_bigram_collocations_agree_with_nltk(texts, measure):
    runs = [run.split() for text in texts for run in re.split("[,\n]", text)]
    finder = BigramCollocationFinder.from_documents(runs)
    finder.apply_freq_filter(5)
    attracted = set(finder.above_score(BigramAssocMeasures.pmi, 0))
    expected = {
        " ".join(pair): score
        for pair, score in finder.score_ngrams(NLTK_MEASURES[measure])
        if pair in attracted
    }
    table = core.find_collocations(tokenize_lines(texts), measure=measure).set_index("phrase")
    assert table["score"].to_dict() == approx(expected) != {}


@pytest.mark.parametrize("length", [3, 4])
def test_longer_phrases_agree_with_the_oracle(texts, length):
    runs = [run.split() for text in texts for run in re.split("[,\n]", text)]
    counts = Counter(
        " ".join(run[start : start + size])
        for run in runs
        for size in range(1, 5)
        for start in range(len(run) - size + 1)
    )
    total = sum(map(len, runs))
    table = core.find_collocations(tokenize_lines(texts), length, "pmi", min_count=2)
    assert len(table)
    for phrase, count, score in table.itertuples(index=False):
        prefix, _, word = phrase.rpartition(" ")
        assert count == counts[phrase]
        assert score == approx(
            BigramAssocMeasures.pmi(count, (counts[prefix], counts[word]), total)
        )


@pytest.mark.parametrize("measure", NLTK_MEASURES)
def test_derivation_evaluates_to_its_score(texts, measure):
    tables = core.count_collocates(tokenize_lines(texts), "peace")
    _, formula, score = format_association_derivation(tables.get_table("the"), measure)[1].split(
        " = "
    )
    formula = (
        formula.replace(",", "").replace("×", "*").replace(" ln", "*log").replace("log₂", "log2")
    )
    assert eval(formula, vars(math)) == approx(float(score.replace("−", "-")), abs=1e-3)


def test_two_groups_agree_with_nltk():
    counts = core.count_terms(tokenize_texts("owl owl owl fox", "fox fox hen fox hen owl", "cat"))
    table = core.compare_groups(counts, [True, False, False], [False, True, False])
    assert table["G²"]["owl"] == approx(BigramAssocMeasures.likelihood_ratio(3, (4, 4), 10))
    expected = {"owl": (3 / 4) / (1 / 6), "fox": (1 / 4) / (3 / 6), "hen": (0.5 / 4) / (2 / 6)}
    assert (2 ** table["log ratio"]).to_dict() == approx(expected)


def test_document_summary_agrees_with_the_oracle(texts):
    table = core.summarize_documents(tokenize_lines(texts), window_size=6)
    for text, types, ratio in zip(texts, table["types"], table["MATTR"], strict=True):
        words = re.findall(r"\w+", text)
        windows = [words[start : start + 6] for start in range(max(len(words) - 5, 1))]
        assert types == len(set(words))
        if words:
            assert ratio == approx(
                sum(len(set(part)) / len(part) for part in windows) / len(windows)
            )


def test_lemmas_join_irregular_forms():
    counts = core.count_terms(tokenize_texts("Mice ran. A mouse runs."), lemmatize=True)
    assert counts.to_frame().iloc[0].to_dict() == {"a": 1, "mouse": 2, "run": 2}


@pytest.mark.parametrize("unit", ["words", "characters"])
def test_reader_marks_matches_in_the_original_text(unit):
    text = "“Don’t…  WAR!”\r\n\ncafe\u0301 ﬁne (war) don’t"
    tokens = core.tokenize(core.Corpus.from_texts(["war", text]), unit)
    spans = locate_tokens(tokens, 1)
    passage = extract_passage(tokens, 1, spans, range(len(spans)), find_matches(tokens, "war|café"))
    assert passage.text == text
    assert [text[start:end] for start, end, _ in passage.marks] == ["WAR", "cafe\u0301", "war"]


def test_topics_recover_separate_vocabularies():
    vocabularies = [[f"{prefix}{rank}" for rank in range(8)] for prefix in "abc"]
    texts = [
        text
        for seed, words in enumerate(vocabularies)
        for text in oracle.generate_texts(seed, 15, words)
    ]
    corpus = core.Corpus.from_texts(texts, metadata=pd.DataFrame({"kind": sorted("abc" * 15)}))
    topics = core.fit_topics(core.count_terms(core.tokenize(corpus)), 3)
    assert sorted(
        "".join({term[0] for term in topics.list_top_terms(topic, 5).index}) for topic in (1, 2, 3)
    ) == list("abc")
    assert topics.compute_shares("kind").max(axis=1).tolist() == approx([1, 1, 1], abs=1e-3)
    expected = pd.DataFrame(oracle.compute_tf_idf(texts, norm="l2")).fillna(0)
    product = (topics.document_weights @ topics.term_weights)[expected.columns].to_numpy()
    assert ((product - expected.to_numpy()) ** 2).sum() < 0.45 * len(texts)


@pytest.mark.skipif("WORDLAB_CORPORA" not in os.environ, reason="needs the benchmark corpora")
def test_state_of_the_union_counts():
    tokens = core.tokenize(core.read(Path(os.environ["WORDLAB_CORPORA"]) / "sotu.jsonl.gz"))
    expected = {"war": 2942, "slav*": 329, "slavery": 141, "civil rights": 99}
    assert (
        core.compute_trend(tokens, list(expected)).groupby("query")["count"].sum().to_dict()
        == expected
    )


def test_significance_threshold_is_the_corrected_chi_squared_quantile():
    threshold = chi2.isf(0.05 / 400, 1)
    assert describe_significance(pd.Series([threshold + 0.01]), 400) == ""
    assert f"{threshold:.3g}," in describe_significance(pd.Series([threshold - 0.01]), 400)
