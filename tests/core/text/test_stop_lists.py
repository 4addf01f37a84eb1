import pytest
from sklearn.feature_extraction.text import CountVectorizer

from tests.helpers import build_term_matrix, tokenize_texts
from wordlab import core
from wordlab.core.text.languages import LANGUAGES
from wordlab.core.text.stop_lists import suggest_language


def test_entries_are_normalised_and_phrases_are_removed():
    text = "LONDON had COVID-19. Course feedback: 19 cafe\u0301s don't. A course. Feedback"
    entries = ["London", "covid-19", "course  Feedback", "Cafés", "DON’T"]
    counts = build_term_matrix(text, stop_words=entries).to_frame().iloc[0]
    assert counts[counts > 0].to_dict() == {"19": 1, "a": 1, "course": 1, "feedback": 1, "had": 1}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "I’m sure we’re late, that’s why he can't", ["late", "sure"]),
        ("el", "Αυτό είναι ότι δεν της θάλασσα", ["θάλασσα"]),
        ("ta", "இது ஒரு புத்தகம்", ["புத்தகம்"]),
        ("es", "el té te gusta", ["gusta", "té"]),
    ],
)
def test_built_in_lists_match_text_as_written(language, text, expected):
    tokens = tokenize_texts(text, language=language)
    assert list(core.count_terms(tokens, stop_words=core.stop_words(language)).terms) == expected


def test_every_language_has_stop_words():
    assert [code for code in LANGUAGES if len(core.stop_words(code)) < 30] == []


def test_ukrainian_is_stemmed():
    assert len(core.count_terms(tokenize_texts("книга книги", language="uk"), stem=True).terms) == 1


def test_longer_terms_span_no_stop_word_or_punctuation():
    text = "The food was not good, good wine"
    terms = build_term_matrix(text, stop_words=core.stop_words("en"), longest=3).terms
    assert set(terms) == {"food", "good", "wine", "good wine"}


def test_scikit_learn_unit_joins_across_stop_words():
    texts, stop_words = ["The food was not good, good wine"], ["the", "was", "not"]
    expected = CountVectorizer(stop_words=stop_words, ngram_range=(1, 2)).fit(texts).vocabulary_
    tokens = tokenize_texts(*texts, unit="scikit-learn")
    assert set(core.count_terms(tokens, stop_words=stop_words, longest=2).terms) == set(expected)


def test_min_df_below_one_is_a_fraction():
    assert list(build_term_matrix("a b c", "a b", "a", "d", min_df=0.5).terms) == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [("German", "en", "de"), ("German", "de", ""), ("English", "en", ""), ("English", "fr", "en")],
)
def test_language_is_suggested_if_its_stop_list_fits_better(name, language, expected):
    corpus = core.sample("udhr").where(None, [name])
    assert suggest_language(core.tokenize(corpus, language=language)) == expected
