"""Every public function accepts natural arguments, or raises `InputError` that names the cause."""

import inspect
import json
import math
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from tests import oracle
from wordlab import core
from wordlab.core.files.corpus_json import serialize_corpus

CORPUS = core.Corpus.from_texts(
    oracle.generate_texts(0, 8), metadata=pd.DataFrame({"by": list("xxxyyyzz"), "rank": range(8)})
)
TOKENS = core.tokenize(CORPUS, sentences="lines")
MATRIX, COUNTS = core.count_terms(TOKENS), core.count_ngrams(TOKENS)
MODEL, CLASSIFIER = core.NgramModel(TOKENS, 2), core.classify(TOKENS, "by")
METHOD_NAMES = {
    CORPUS: "from_texts joined select where grouped",
    TOKENS: "document split list_sentences",
    core.Terms(TOKENS): "count_query",
    MATRIX: "weighted select to_frame top_terms compare nearest nearest_to match_label count_words "
    "match_range",
    MODEL: "probability perplexity compute_bits_per_character sentence_scores generate",
    COUNTS: "commonest",
    CLASSIFIER: "judge judge_text cross_validate",
    CLASSIFIER.cross_validate(): "accuracy confusion score_classes",
    core.train_bpe(TOKENS): "segment_word segment_tokens",
    core.train_word_vectors(
        TOKENS, min_count=1
    ): "to_frame find_neighbours solve_analogy map_words",
    core.train_naive_bayes(MATRIX, list("xxxyyyzz")): "compute_log_joint compute_posteriors",
}
FUNCTIONS = {
    name: function
    for name in core.__all__
    if hasattr(function := getattr(core, name), "__wrapped__")
    or hasattr(function.__init__, "__wrapped__")
} | {
    f"{type(instance).__name__}.{name}": getattr(instance, name)
    for instance, names in METHOD_NAMES.items()
    for name in names.split()
}
# A valid value for each required parameter.
VALID_ARGUMENTS = {
    "period": "month",
    **dict.fromkeys(["tokens", "train", "held_out"], TOKENS),
    **dict.fromkeys(["n", "parts", "length", "count", "index", "target"], 2),
    **dict.fromkeys(["texts", "words", "contexts"], ("a", "b")),
    "corpus": CORPUS,
    "corpora": [CORPUS],
    **dict.fromkeys(["matrix", "like", "cooccurrences", "query_counts"], MATRIX),
    **{word: word for word in "abc"},
    "labels": list("xxxyyyzz"),
    "model": MODEL,
    "counts": COUNTS,
    "smoothing": core.AddAlpha(),
    "smoothers": {"a": core.AddAlpha()},
    "column": "by",
    "label": "x",
    "values": ["x"],
    "rows": [0],
    "group": [True, False] * 4,
    "query": "a",
    "queries": ["a"],
    "first": [True, False] * 4,
    "second": [False, True] * 4,
    "text": "a b",
    "word": "a",
    "name": "sam",
    "vector": [1, 2],
    "vectors": {"x": [1, 2], "z": [0, 1]},
    "path": "corpus.json",
    "table": "context a b\na 1 2\nb 0 1",
    "samples": {2: [core.sample_text(MODEL)]},
}
RANGE_ARGUMENTS = {"first": "1", "last": "2", "column": "rank"}
WRONG_TYPES = [object(), b"bytes", [[object()]], {"key": object()}]
ODD_VALUES = [None, -1, 0, 99, 2.5, math.nan, math.inf, True, "", "zebra", [], [-1], [99], ["a"]]
ODD_VALUES += [pd.DataFrame({"a": ["b"]}), pd.Series([1]), np.array([0.5]), CORPUS, TOKENS]


def test_every_public_function_is_covered():
    results_and_parameterless = {"Corpus", "Tokens", "TermMatrix", "VectorPair", "InputError"}
    results_and_parameterless |= {"JelinekMercer", "MaximumLikelihood", "WittenBell"}
    assert set(core.__all__) - set(FUNCTIONS) == results_and_parameterless


@pytest.mark.parametrize("name", FUNCTIONS)
def test_invalid_arguments_raise_input_error(name, write_file, monkeypatch):
    monkeypatch.chdir(write_file("corpus.json", json.dumps(serialize_corpus(CORPUS))).parent)
    function, parameters = FUNCTIONS[name], inspect.signature(FUNCTIONS[name]).parameters
    arguments = VALID_ARGUMENTS | RANGE_ARGUMENTS if name.endswith("range") else VALID_ARGUMENTS
    valid = {
        key: arguments[key]
        for key, parameter in parameters.items()
        if parameter.default is parameter.empty and key not in ("files", "options")
    }
    valid |= {"counts": MATRIX} if name in ("fit_topics", "score_bm25", "train_naive_bayes") else {}
    valid |= {"topic_count": 2} if name == "fit_topics" else {}

    def call_with(key, value):
        return function(value) if key == "files" else function(**valid | {key: value})

    keys = {*parameters, *(vars(core.EncodingOptions()) if "options" in parameters else ())}
    for key in keys - {"options"}:
        for value in WRONG_TYPES if key != "values" else ():  # a label may have any type
            with pytest.raises(core.InputError, match=f"^{key} must be .*, got "):
                call_with(key, value)
        for value in ODD_VALUES if name != "compare_embeddings" else ():  # it would download
            with suppress(core.InputError):
                call_with(key, value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: core.classify(TOKENS, "by", ["zz"]), "unknown must be one of .* got 'zz'"),
        (lambda: core.Terms(TOKENS, stop_words="english"), "stop_words must be a list of words"),
        (lambda: core.Corpus.from_texts({"name": "text"}), "texts must be a list"),
        (lambda: core.Corpus.from_texts(pd.DataFrame({"a": ["b"]})), "got a DataFrame"),
        (lambda: core.Corpus.from_texts(pd.Series(["a", None])), "texts must be .* got nan"),
        (lambda: MODEL.perplexity(core.tokenize(CORPUS, "characters")), "unit and lowercase"),
        (lambda: MODEL.perplexity(core.tokenize(CORPUS, lowercase=False)), "unit and lowercase"),
        (lambda: MODEL.probability("a b"), "word must be one token"),
        (lambda: core.NgramModel(TOKENS, dictionary_size=math.nan), "dictionary_size .* got nan"),
        (lambda: core.NgramModel(TOKENS, 2, "kneser-ney"), "smoothing must be a Smoother"),
        (lambda: core.NgramModel(TOKENS, marker=False), "no keyword marker"),
        (lambda: MATRIX.nearest_to(0, k=-1), "k must be a whole number from 1, got -1"),
        (lambda: core.tokenize(["a b"]), "corpus must be a Corpus"),
        (lambda: core.stop_words("xx"), "language must be one of .* got 'xx'"),
        (lambda: TOKENS.document(9), "index must be below 8"),
    ],
)
def test_error_names_parameter_and_value(call, message):
    with pytest.raises(core.InputError, match=message):
        call()


def test_natural_arguments_are_accepted(write_file):
    paths = [write_file("a.txt", "owls"), write_file("b.txt", "foxes")]
    assert core.read(paths).texts == core.read(iter(paths)).texts == ("owls", "foxes")
    assert core.Corpus.from_texts(pd.Series(["a", "b"], [7, 3])).texts == ("a", "b")
    assert core.classify(TOKENS, "by", "z").classes == ["x", "y"]
    assert len(CORPUS.where("by", "z")) == 2
    assert len(CLASSIFIER.judge(np.int64(3))) == 1
    reference = oracle.ReferenceModel(oracle.split_sentences(CORPUS.texts), 2)
    expected = reference.perplexity([["a", "b"]], lambda *gram: reference.add_alpha(*gram, 0.001))
    assert MODEL.perplexity("a b") == pytest.approx(expected)
