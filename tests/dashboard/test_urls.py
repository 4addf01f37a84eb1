import pytest

from wordlab.dashboard.state.urls import build_query, parse_query, select_private_settings


def test_settings_round_trip_through_query():
    changes = {"alpha": 1e-6, "n": 3, "markers": False, "lambdas": (0.5, 0.5), "unknown": ()}
    changes |= {"tf": "1+log", "context": "<s> my", "documents": (1, 9), "longest": 2}
    assert parse_query(build_query("shakespeare", changes)) == (changes, [])


@pytest.mark.parametrize("sample", ["own", "shakespeare"])
def test_query_omits_user_text(sample):
    own_words = {"query": "my diagnosis is private", "only": ("Dr Okafor",), "term": "okafor"}
    query = build_query(sample, own_words | {"n": 3})
    assert query == {"sample": [sample], "n": ["3"]}
    assert select_private_settings(sample, own_words) == own_words


@pytest.mark.parametrize(
    "invalid_part",
    [{"n": ["99"]}, {"n": ["two"]}, {"alpha": ["nan"]}, {"tf": ["x"]}, {"colour": ["red"]}],
)
def test_malformed_part_is_named_and_the_rest_kept(invalid_part):
    changes, errors = parse_query(invalid_part | {"seed": ["4"]})
    assert changes == {"seed": 4}
    assert len(errors) == 1
    assert next(iter(invalid_part)) in errors[0]


def test_link_with_an_ngram_parameter_selects_that_classifier():
    assert parse_query({"class_n": ["1"]})[0]["class_method"] == "ngrams"
    assert (
        parse_query({"pooling": ["0"], "class_method": ["centroid"]})[0]["class_method"]
        == "centroid"
    )
    assert "class_method" not in parse_query({"bayes_alpha": ["1"]})[0]
