"""Every setting of the dashboard. The names are those of links, lessons and saved files."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, get_args, get_type_hints

from wordlab.core import Corpus, InputError
from wordlab.core.classification.methods import METHODS, NGRAM_METHOD
from wordlab.core.explain.ngrams import TABLE_KINDS
from wordlab.core.files.samples import Dataset, load_samples
from wordlab.core.options import (
    MAX_INTEGER,
    SMOOTHER_NAMES,
    AnalysisOptions,
    collect_specs,
    option,
)
from wordlab.core.pipeline import Pipeline
from wordlab.core.practice import TOPICS
from wordlab.core.search.concordance import MATCH_ORDERS
from wordlab.core.vectors.association import ASSOCIATION_MEASURES
from wordlab.core.vectors.similarity import MEASURES
from wordlab.core.vectors.statistics import TERM_ORDERS

FROM_ZERO, FROM_ONE = (0, MAX_INTEGER), (1, MAX_INTEGER)
VALUE_KINDS = {"counts": "Counts", "tfidf": "tf-idf"}
STAGES = {"one-hot": "One-hot", "counts": "Counts", "ppmi": "PPMI", "dense": "Dense (SVD)"}
NGRAM_METHOD_SETTINGS = {"class_n", "class_alpha", "pooling"}
METHOD_LABELS = {key: method.label for key, method in METHODS.items()}
SHARED_SETTINGS = ("view", "projector", "lesson", "step")  # these belong to no corpus

type Changes = dict[str, Any]  # values by setting name


@dataclass(frozen=True)
class Settings(AnalysisOptions):
    view: str = option("")
    projector: bool = option(False, "Projector")
    lesson: int = option(1, bounds=FROM_ONE)
    step: int = option(1, bounds=FROM_ONE)

    texts: tuple[str, ...] = option((), is_selection=True)  # typed over those of a short sample

    # Practice
    problem_topics: tuple[str, ...] = option(
        (), "Topics", choices={key: topic.label for key, topic in TOPICS.items()}
    )
    problem_seed: int = option(1, "Seed", bounds=FROM_ZERO)
    problem: int = option(1, bounds=FROM_ONE)
    problem_count: int = option(8, "Problems", bounds=(1, 100))

    # The selection. Documents are numbered from 1, and 0 leaves the choice to the page.
    document: int = option(0, "Document", bounds=FROM_ZERO, is_selection=True)
    other: int = option(0, bounds=FROM_ZERO, is_selection=True)
    documents: tuple[int, ...] = option((), bounds=FROM_ONE, is_selection=True)
    term: str = option("", "Look up a word", placeholder="Look up a word", is_selection=True)
    label: str = option("", is_selection=True)  # a metadata column
    label_value: str = option("", is_selection=True)

    # Words and matrix
    size_by: str = option("counts", "Size by", choices=VALUE_KINDS)
    cloud_words: int = option(100, "Words in the cloud", bounds=(10, 200))
    cloud_stop_words: bool = option(False, "Show stop words")
    values: str = option("auto", "Values", choices={"auto": "automatic"} | VALUE_KINDS)
    search: str = option("", "Find terms", placeholder="Find terms", is_selection=True)
    order: str = option("total", "Sort terms by", choices=TERM_ORDERS)
    term_page: int = option(1, bounds=FROM_ONE, is_selection=True)
    sentence_page: int = option(1, bounds=FROM_ONE, is_selection=True)
    document_page: int = option(1, bounds=FROM_ONE, is_selection=True)

    # Search and topics
    queries: str = option(
        "",
        "Search",
        placeholder="war, slav*, civil rights, peace|truce",
        is_live=True,
        is_selection=True,
    )
    match_order: str = option(
        "position", "Order", choices={key: f"by {name}" for key, name in MATCH_ORDERS.items()}
    )
    match_page: int = option(1, bounds=FROM_ONE, is_selection=True)
    match: int = option(0, bounds=FROM_ZERO, is_selection=True)  # a token of the corpus, from 1
    reader_page: int = option(0, bounds=FROM_ZERO, is_selection=True)
    across: str = option("", "Plot by", is_selection=True)  # a metadata column
    match_group: str = option("", "Only in", is_selection=True)
    first_group: str = option("", "From", is_selection=True)
    last_group: str = option("", "To", is_selection=True)
    association: str = option("log-likelihood", "Rank by", choices=ASSOCIATION_MEASURES)
    window_size: int = option(5, "Words on each side", bounds=(1, 50))
    phrase_length: int = option(2, "Words in a phrase", bounds=(2, 5))
    collocate: str = option("", is_selection=True)
    phrase: str = option("", is_selection=True)
    keyword: str = option("", is_selection=True)
    other_label_value: str = option("", is_selection=True)
    more_label_values: tuple[str, ...] = option((), is_selection=True)  # in the first group too
    other_more_label_values: tuple[str, ...] = option((), is_selection=True)
    last_label_value: str = option("", is_selection=True)  # with `label_value`, a range
    other_last_label_value: str = option("", is_selection=True)
    document_search: str = option(
        "", "Find documents", placeholder="Find documents", is_live=True, is_selection=True
    )
    topic_count: int = option(10, "Topics", bounds=(2, 40))
    topic: int = option(1, bounds=FROM_ONE, is_selection=True)
    typical: int = option(1, bounds=FROM_ONE, is_selection=True)  # a rank among a topic's documents
    ranking: str = option("bm25", "Rank by", choices={"bm25": "BM25", "cosine": "tf-idf cosine"})

    # Subwords and word vectors
    merge_step: int = option(1, "Merges", bounds=FROM_ZERO)
    stage: str = option("counts", "Step", choices=STAGES)
    vector_words: tuple[str, ...] = option((), "Words", is_selection=True)
    vector_word: str = option("", "Word", is_selection=True)
    context_word: str = option("", "Context word", placeholder="A context word", is_selection=True)
    neighbour: str = option("", is_selection=True)
    analogy: tuple[str, ...] = option(
        (), "a, b, c", placeholder="man, king, woman", is_selection=True
    )

    # Similarity and vectors
    measure: str = option("cosine", "Measure", choices=MEASURES)
    arrange: str = option(
        "loaded",
        "Order",
        choices={"loaded": "as loaded", "clustering": "by clustering", "label": "by metadata"},
    )
    clusters: int = option(3, "Groups", bounds=(1, 12))
    query: str = option("", "Or a text of your own", placeholder="Type or paste a text")
    x_term: str = option("", "x-axis term", is_selection=True)
    y_term: str = option("", "y-axis term", is_selection=True)
    repeat: int = option(1, "Repeat x", bounds=(1, 5), stops=(1, 2, 3, 4, 5))
    arrows: tuple[float, ...] = option((), bounds=(-1000, 1000), is_selection=True)
    vector_x: float = option(-1.0, "x", bounds=(-1000, 1000), step=1.0)
    vector_y: float = option(1.0, "y", bounds=(-1000, 1000), step=1.0)

    # N-grams
    context: str = option("", "Context", is_selection=True)
    word: str = option("", "Next word", is_selection=True)
    table: str = option("smoothed", "Show", choices=TABLE_KINDS)
    context_page: int = option(1, bounds=FROM_ONE, is_selection=True)
    words_only: bool = option(False, "Words only")
    sentence: str = option("", "A sentence, or one on each line", is_multiline=True)
    other_sentence: str = option(
        "", "Compare with", is_multiline=True, placeholder="The same words in another order, say"
    )

    # Perplexity and generation
    show_best: bool = option(True, "Show the best n and α")
    folds: int = option(5, "Folds", bounds=(2, 10))
    sample_seed: int = option(0, "Seed", bounds=FROM_ZERO)
    sample_smoothing: str = option("none", "Smoothing", choices=SMOOTHER_NAMES)
    opening: str = option("", "Opening", placeholder="Opening words, if any")
    temperature: float = option(1.0, "Temperature", bounds=(0.1, 3), step=0.1)
    draw: int = option(1, bounds=FROM_ONE)
    top_k: int = option(0, "Top-k (0 keeps all)", bounds=FROM_ZERO, stops=(1, 2, 3, 5, 10, 40, 0))
    top_p: float = option(
        1.0, "Top-p", bounds=(0.01, 1), step=0.05, stops=(0.1, 0.3, 0.5, 0.7, 0.9, 1)
    )
    taken_words: tuple[str, ...] = option((), is_selection=True)

    # Classification
    unknown: tuple[str, ...] = option((), is_selection=True)
    class_threshold: str = option("", "Classes", is_selection=True)
    class_method: str = option("", "Method", choices={"": "the default"} | METHOD_LABELS)
    bayes_alpha: tuple[float, ...] = option(
        (), "α of naive Bayes", bounds=(0, 1000), placeholder="cross-validated"
    )
    priors: tuple[float, ...] = option(
        (),
        "Priors, in the table's order",
        bounds=(0, 1),
        placeholder="from the documents",
        is_selection=True,
    )
    true_class: str = option("", is_selection=True)
    predicted_class: str = option("", is_selection=True)
    class_n: int = option(1, "n", bounds=(1, 3))
    class_alpha: float = option(0.001, "α", bounds=(0.000001, 10))
    pooling: float = option(0.5, "Weight of the pooled model", bounds=(0, 0.95), step=0.05)


SPECS = collect_specs(Settings)
TYPES = get_type_hints(Settings)

type PagePipeline = Pipeline[Settings]


def build_preset(sample: str) -> Settings:
    """Return the settings that `sample` opens with."""
    samples = load_samples()
    if sample == "own-terms":  # an exercise expects the plain PPMI
        return Settings(context_exponent=1.0)
    return Settings(**parse_settings(samples[sample].settings)) if sample in samples else Settings()


def apply_typed_texts(dataset: Dataset, settings: Settings) -> Dataset:
    """Return `dataset` with the `texts` that were typed over its documents."""
    if isinstance(dataset, Corpus) and len(settings.texts) == len(dataset):
        return replace(dataset, texts=settings.texts)
    return dataset


def parse_settings(values: Mapping[str, Any]) -> Changes:
    return imply_settings({name: parse_setting(name, value) for name, value in values.items()})


def imply_settings(changes: Changes) -> Changes:
    """A parameter of the n-gram classifier, given with no method, selects that method."""
    return (
        {"class_method": NGRAM_METHOD} | changes
        if NGRAM_METHOD_SETTINGS & changes.keys()
        else changes
    )


def parse_setting(name: str, value: Any) -> Any:
    """Convert a `value` from a link, a lesson or a file to the type of the setting `name`."""
    if name not in TYPES:
        raise InputError(f"There is no setting called “{name[:40]}”.")
    if item_types := get_args(TYPES[name]):
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(_parse_scalar(name, item_types[0], str(item)) for item in items if item != "")
    return _parse_scalar(name, TYPES[name], str(value))


def _parse_scalar(name: str, value_type: type, text: str) -> Any:
    try:
        if value_type is bool:
            value: Any = {"true": True, "false": False}[text.lower()]
        else:
            value = (
                float(Fraction(text)) if value_type is float and "/" in text else value_type(text)
            )
    except KeyError, ValueError, ArithmeticError:
        expected = {bool: "true or false", int: "a whole number"}.get(value_type, "a number")
        raise InputError(f"{name} must be {expected}, got “{text[:40]}”.") from None
    choices, bounds = SPECS[name].choices, SPECS[name].bounds
    if choices and value not in choices:
        raise InputError(
            f"{name} must be one of {', '.join(map(str, choices))}, got “{text[:40]}”."
        )
    if bounds and not bounds[0] <= value <= bounds[1]:
        raise InputError(f"{name} must be from {bounds[0]:,} to {bounds[1]:,}, got {text[:40]}.")
    return value
