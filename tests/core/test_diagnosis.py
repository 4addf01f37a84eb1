import random

import pytest

from wordlab import core
from wordlab.core.explain.diagnosis import diagnose_answer, parse_answer
from wordlab.core.explain.marking import list_replies, select_reply
from wordlab.core.explain.quantities import (
    define_cosine,
    define_perplexity,
    define_probability,
    define_weight,
)
from wordlab.core.options import AnalysisOptions
from wordlab.core.pipeline import Pipeline

UNIGRAMS = {"n": 1, "alpha": 0}


def run_diagnosis(sample, quantity, answer, **options):
    return diagnose_answer(
        Pipeline(core.sample(sample), AnalysisOptions(**options)), quantity, answer
    )


@pytest.mark.parametrize(
    ("sample", "quantity", "answer", "options", "changes"),
    [
        ("a-a-b", define_probability("a", ""), "0.4", UNIGRAMS, {"counted_starts": 1}),
        ("a-a-b", define_probability("a", ""), "0.4", {"n": 1}, {"counted_starts": 1}),
        ("lecture", define_weight(0, "goal"), "0,477", {}, {"base": "10"}),
        (
            "san-francisco",
            define_probability("francisco", "san"),
            "4/14",
            {"alpha": 1},
            {"dictionary": "words"},
        ),
        ("a-a-b", define_perplexity("a a b"), "4.000", UNIGRAMS, {"per": "words"}),
    ],
)
def test_likeliest_change_is_first(sample, quantity, answer, options, changes):
    explanations = run_diagnosis(sample, quantity, answer, **options).explanations
    assert next(each.changes for each in explanations if each.changes) == changes


# scikit-learn 1.10 gives 0.267 by default, 0.221, 0.131 and 0.251 in the three variants.
@pytest.mark.parametrize(
    ("quantity", "answer", "cause"),
    [
        (define_cosine(0, 1), "0.267", "scikit-learn's conventions"),
        (define_cosine(0, 1), "0.26", "scikit-learn's conventions"),
        (define_cosine(0, 1), "0.221", "smooth_idf=False"),
        (define_cosine(0, 1), "0.131", "ngram_range=(1, 2)"),
        (define_cosine(0, 1), "0.251", "these two documents alone"),
        (define_cosine(0, 1), "0.103", "Document 2 and Document 3"),
        (define_cosine(0, 1), "0.932", "1 − cosine"),
        (define_weight(0, "the"), "0.4055", "idf alone"),
        (define_weight(0, "goal"), "2.0986", "1 + log(N / df)"),
        (define_weight(0, "goal"), "1.098", "the page's own value"),
    ],
)
def test_cause_is_named_first(quantity, answer, cause):
    assert cause in run_diagnosis("lecture", quantity, answer).explanations[0].clause


def test_english_stop_words_of_scikit_learn_are_recognised():
    from sklearn.feature_extraction.text import TfidfVectorizer

    rows = TfidfVectorizer(stop_words="english").fit_transform(core.sample("lecture").texts)
    answer = f"{(rows @ rows.T)[0, 2]:.4f}"
    assert (
        "stop_words" in run_diagnosis("lecture", define_cosine(0, 2), answer).explanations[0].clause
    )


# The factors of "a a b" under unigrams are 1/2, 1/2, 1/4 and, for </s>, 1/4.
@pytest.mark.parametrize(("answer", "cause"), [("0.35355", "minus sign"), ("2.5198", "out </s>")])
def test_perplexity_mistake_is_named(answer, cause):
    assert (
        cause
        in run_diagnosis("a-a-b", define_perplexity("a a b"), answer, **UNIGRAMS)
        .explanations[0]
        .clause
    )


@pytest.mark.parametrize(
    ("answer", "agrees"), [("0.068", True), ("0.07", True), ("0", False), ("-1/4", False)]
)
def test_agreement_is_to_the_digits_typed(answer, agrees):
    assert run_diagnosis("lecture", define_cosine(0, 1), answer).agrees == agrees


@pytest.mark.parametrize("answer", ["about a half", "1/2.5.", "1/0", "1,234"])
def test_invalid_answer_is_refused(answer):
    with pytest.raises(core.InputError):
        parse_answer(answer)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sample", "quantity", "options", "high", "digits"),
    [
        ("lecture", define_cosine(0, 1), {}, 1, 2),
        ("lecture", define_cosine(0, 1), {}, 0.5, 3),
        ("lecture", define_weight(0, "the"), {}, 3, 2),
        ("san-francisco", define_probability("francisco", "san"), {"alpha": 1}, 1, 2),
        ("san-francisco", define_perplexity("Oakland is in California"), {"alpha": 1}, 20, 1),
    ],
)
def test_random_answers_are_rarely_explained(sample, quantity, options, high, digits):
    values = range(1, round(high * 10**digits))
    answers = [f"{value / 10**digits:.{digits}f}" for value in random.Random(0).sample(values, 99)]
    diagnoses = [run_diagnosis(sample, quantity, answer, **options) for answer in answers]
    assert sum(bool(diagnosis.explanations) for diagnosis in diagnoses) < 0.05 * len(answers)


def test_exact_match_outranks_rounding_to_one_digit():
    lines = ["I am Sam", "Sam I am", "Sam I like", "do I like Sam"]
    corpus = core.Corpus.from_texts(["\n".join(f"<s> {line} </s>" for line in lines)])
    pipeline = Pipeline(corpus, AnalysisOptions(n=2, alpha=1))
    quantity = define_probability("am", "i")  # 3 / 11, and 3 / 10 without <unk>
    (explanation,) = diagnose_answer(pipeline, quantity, "0.3").explanations
    assert explanation.changes == {"dictionary": "no-unk"}
    replies = list_replies(pipeline, quantity)
    assert [select_reply(replies, answer)[0] for answer in ("0.3", "0.27")] == [False, True]
