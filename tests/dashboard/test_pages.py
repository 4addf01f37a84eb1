import random
import re

import pandas as pd
import pytest

from tests.helpers import LECTURE
from wordlab import core
from wordlab.core import Corpus
from wordlab.core.files.count_tables import CountTable
from wordlab.core.files.samples import load_samples
from wordlab.dashboard.pages import CONTENT_PAGES
from wordlab.dashboard.state.settings import SPECS, TYPES

EVERY_VIEW = [(page.path, view.name) for page in CONTENT_PAGES for view in page.views]


def build_corpus(*texts, names=None, **metadata):
    return Corpus.from_texts(texts, names, pd.DataFrame(metadata) if metadata else None)


MARKUP = build_corpus(
    "<s> <b>bold</b> $x$ * 2020 <img src=x> wins. It wins!",
    "</s> <unk> <b> ![](x) loses 2020. It loses!",
    "wins and wins",
    "<b> loses",
    names=["<b>", "2020", "<img>", "<img>"],
    **{"<b>": ["<img>", "<b>", "<img>", "<b>"]},
)
EDGE_CASES = {
    "only punctuation": build_corpus("?! ...", "-- ,"),
    "one word": build_corpus("hello"),
    "one sentence": build_corpus("A single short sentence."),
    "two documents": build_corpus("owl hunts", "owl sleeps", kind=["a", "b"]),
    "identical": build_corpus(*["the same words"] * 4, kind=["a", "a", "b", "b"]),
    "stop words": build_corpus("the of and", "red kite", "it is", "?", kind=["a", "a", "b", None]),
    "markup": MARKUP,
    "term counts": "four-plays",
    "n-gram counts": "restaurant",
    "one context": "denied-the",
}


def check_readable(page):
    assert page.text or "explorer" in page.figures
    assert not re.search(r"\b(nan|NaN|inf)\b", page.text), page.text
    assert not re.search("<b>|<img|<s>", page.markup)


@pytest.mark.parametrize("name", EDGE_CASES)
def test_edge_cases_render_in_every_view(name, run_page):
    for path, view in EVERY_VIEW:
        check_readable(run_page(path, EDGE_CASES[name], opens_menus=True, view=view))


@pytest.mark.parametrize("seed", range(4))
def test_random_settings_render_in_every_view(seed, run_page):
    generator = random.Random(seed)
    words = ["", "wins", "it wins", "<s>", "zebra", "?", " ", "kind"]

    def draw_value(name):
        choices, bounds = SPECS[name].choices, SPECS[name].bounds
        if choices:
            return generator.choice(list(choices))
        is_list = TYPES[name] not in (int, float, str)
        value = generator.choice([*bounds, bounds[0]] if bounds else words)
        return (value,) if is_list else TYPES[name](value)

    names = [name for name in TYPES if name != "view"]
    datasets = [*EDGE_CASES.values(), "lecture", "san-francisco", MARKUP, MARKUP]
    for path, view in EVERY_VIEW:
        settings = {
            name: generator.random() < 0.5 if TYPES[name] is bool else draw_value(name)
            for name in generator.sample(names, 12)
        }
        check_readable(
            run_page(path, generator.choice(datasets), opens_menus=True, view=view, **settings)
        )


@pytest.mark.parametrize(
    ("path", "dataset", "settings", "message"),
    [
        ("matrix", EDGE_CASES["only punctuation"], {}, "punctuation"),
        ("matrix", build_corpus("the of", "and"), {"drop_stop_words": True}, "stop words"),
        ("matrix", EDGE_CASES["two documents"], {}, "These are counts"),
        ("similarity", EDGE_CASES["one sentence"], {}, "takes two documents"),
        ("similarity", EDGE_CASES["stop words"], {"drop_stop_words": True}, "undefined"),
        ("perplexity", EDGE_CASES["one sentence"], {}, "at least two sentences"),
        ("perplexity", "four-plays", {}, "no word order"),
        ("words", "restaurant", {}, "needs documents"),
        ("ngrams", "sam", {"markers": False, "n": 8, "view": "sentence"}, "Lower n"),
        ("classify", build_corpus(*LECTURE), {}, "needs a label"),
    ],
)
def test_message_names_the_cause(path, dataset, settings, message, run_page):
    assert message in run_page(path, dataset, **settings).text


@pytest.mark.parametrize(
    ("path", "sample", "settings", "published"),
    [
        ("similarity", "lecture", {}, "0.102812"),
        ("similarity", "pittsburgh", {}, "cosine 0.0517"),
        ("similarity", "novels-raw", {}, "cosine 0.999"),
        ("similarity", "novels", {}, "cosine 0.942"),
        ("matrix", "four-plays", {"term": "battle", "document": 1}, "0.074"),
        ("vectors", "gt", {"repeat": 2}, "dot product is 36 and the cosine is 0.83205"),
        ("ngrams", "sam", {}, "2 / 3"),
        ("ngrams", "a-a-b", {"counted_starts": 1}, "2 / 5 = 0.4"),
        ("ngrams", "san-francisco", {}, "(3 + 1) / (3 + 1 × 13) = 0.25"),
        ("ngrams", "restaurant", {}, "(608 + 1) / (927 + 1 × 1,446)"),
        ("ngrams", "denied-the", {}, "28.6%"),
        ("tokens", "low-newer", {"merge_step": 8}, "low er_ newer_"),
        ("tokens", "low-newer", {}, "6 (newer) + 3 (wider) = 9"),
        ("embeddings", "cherry-pie", {}, "= 0.094369"),
        ("classify", "no-fun", {}, "0.0000610625"),
        ("classify", "no-fun", {}, "0.0000328017"),
    ],
)
def test_preset_shows_the_books_number(path, sample, settings, published, run_page):
    assert published in run_page(path, sample, **settings).text


def test_every_example_opens_without_a_warning(run_page):
    for name, sample in load_samples().items():
        if sample.is_example:
            assert "wl-message hint" not in run_page("documents", name).markup


def test_user_text_is_escaped(run_page):
    assert "<b> 2020 <img> <img> (2)" in " ".join(
        re.findall(r"<b>|2020|<img>(?: \(2\))?", run_page("matrix", MARKUP, search="wins").text)
    )


def test_first_visit_shows_the_textbook_curves(run_page):
    data = run_page("perplexity").figures["explorer"]
    train, held_out = (
        [row[data["position"][1]] for row in data[key]] for key in ("train", "heldOut")
    )
    assert train[0] > train[1] > train[2] > train[3] == pytest.approx(train[7], rel=0.05)
    assert held_out[0] > held_out[1] < held_out[2] < held_out[3]


def test_small_text_names_no_best_and_offers_a_larger_one(run_page):
    page = run_page("perplexity", "san-francisco")
    assert page.figures["explorer"]["best"] is None
    assert "split" in page.figures["explorer"]["overall"]
    assert "Try Shakespeare instead" in [button.label for button in page.app.button]


def test_missing_full_stop_is_pointed_out(run_page):
    text = build_corpus("The owl hunts. The owl sleeps. The fox hunts.")
    assert "this one does not" in run_page("ngrams", text, view="sentence", sentence="the owl").text


def test_right_to_left_words_do_not_reorder_a_formula(run_page):
    page = run_page("ngrams", build_corpus("كتاب مدرسة"), context="كتاب", word="مدرسة")
    assert "P(<bdi>مدرسة</bdi> | <bdi>كتاب</bdi>) = <span" in page.markup


def test_added_stop_word_leaves_the_matrix_at_once(run_page):
    app = run_page("matrix", "lecture", opens_menus=True).app
    (field,) = (field for field in app.text_input if field.label == "More stop words")
    field.set_value("goal").run()
    assert app.session_state["session"].workspace.changes["lecture"]["drop_stop_words"]


def test_share_menu_says_that_a_link_lacks_the_held_out_text(run_page):
    app = run_page("perplexity", "sam", opens_menus=True, hold="file").app
    app.session_state["session"].put_dataset("held-out", build_corpus("my own text"), "")
    app.session_state["share"] = True
    assert any("leaves out your text" in element.proto.body for element in app.run().get("html"))


@pytest.mark.parametrize(
    ("path", "sample", "settings", "answer", "cause"),
    [
        ("embeddings", "cherry-pie", {}, "0.06541", "natural logarithms"),
        ("classify", "no-fun", {}, "0.00010177", "leave out the prior"),
        ("classify", "no-fun", {}, "1.796e-6", "smooth the unknown words"),
        # 2/3 × 2/3 × 1/2 × 1/2, from the table in Jurafsky and Martin's chapter 3
        (
            "ngrams",
            "sam",
            {"view": "sentence", "sentence": "I am Sam", "alpha": 1.0},
            "1/9",
            "α = 0",
        ),
        ("ngrams", "sam", {"view": "sentence"}, "0.7925", "cross-entropy in bits"),  # log₂(9) / 4
        # ln(1 + 2.5 / 1.5) / (1 + 1.2 × (0.25 + 0.75 × 14 / (29 / 3))) × 2.2
        ("search", "lecture", {"view": "ranking", "queries": "goal"}, "0.8288", "k₁ = 1.2"),
        ("matrix", "lecture", {"document": 1, "term": "the"}, "2", "no idf"),
        ("matrix", "lecture", {"document": 1, "term": "goal"}, "0.48", "base 10"),  # log₁₀ 3
        ("matrix", "lecture", {"document": 1, "term": "goal"}, "1.58", "base 2"),
        # The two sentences share 3 of their 9 and 6 words: 3 / √54.
        (
            "similarity",
            "lecture",
            {"view": "neighbours", "document": 2, "other": 3},
            "0.408",
            "no idf",
        ),
        ("matrix", "lecture", {"document": 1, "term": "goal"}, "1.0961", "within 1%"),  # ln 3
        ("ngrams", "restaurant", {}, "609/927", "numerator only"),
        ("tokens", "low-newer", {}, "2", "each different word once"),
        ("similarity", "lecture", {"measure": "jaccard", "document": 2, "other": 3}, "0.4", "Dice"),
        # ln(1 + 2.5 / 1.5) / (1 + 1.5 × (0.25 + 0.75 × 14 / (29 / 3))) × 2.5
        ("search", "lecture", {"view": "ranking", "queries": "goal"}, "0.8162", "k₁ + 1"),
    ],
)
def test_diagnosis_knows_the_neighbouring_ideas(path, sample, settings, answer, cause, run_page):
    app = run_page(path, sample, **settings).app
    (field,) = (field for field in app.text_input if field.label == "My answer")
    field.set_value(answer).run()
    assert any(cause in re.sub("<[^>]*>", "", element.proto.body) for element in app.get("html"))


def test_typed_table_trains_naive_bayes(run_page):
    table = CountTable("terms", "document, Win, Lunch\nspam 1, 3, 0\nspam 2, 1, 1\nham, 0, 2")
    text = run_page("classify", table, view="bayes", query="win", term="Win").text
    assert "P(spam) = 2 / 3" in text
    assert "(4 + 1) / (5 + 1 × 2) = 0.7143" in text


def test_small_corpus_is_called_too_small_for_vectors(run_page):
    assert "too small" in run_page("embeddings", "cities", view="nearest").text


def test_trend_runs_along_one_filtered_document(run_page):
    settings = {"only_column": "(each document)", "only": ("Hamlet",), "queries": "ophelia"}
    text = run_page("search", "shakespeare", view="trend", **settings).text
    hamlet = core.sample("shakespeare").where(None, ["Hamlet"]).texts[0]
    count = len(re.findall(r"(?i)\bophelia\b(?!')", hamlet))
    assert re.search(rf"{count} of “ophelia”.*used most in \d+–\d+%", text, re.S)


def test_words_that_a_table_omits_are_not_called_unseen(run_page):
    table = CountTable("ngrams", "context, want, eat, total\ni, 827, 9, 2533", 1446)
    text = run_page("ngrams", table, alpha=0).text
    assert "1,697 of them by words that the table does not list" in text
    assert "Smoothing moves" not in text
    assert "0.67 → 0.67" in text


def test_trend_counts_the_matches_that_have_no_date(run_page):
    corpus = build_corpus("owl", "fox", "owl owl", date=["2026-01-05", "2026-02-05", None])
    text = run_page("search", corpus, view="trend", queries="owl").text
    assert "have no “date”: 2 of the matches" in text


def test_samples_show_where_a_sentence_ends(run_page):
    page = run_page("generate", Corpus.from_texts(["red kites soar"]))
    assert "red kites soar </s> red kites soar </s>" in page.text


def test_search_counts_documents_and_qualifies_a_rare_peak(run_page):
    corpus = Corpus.from_texts(["Owls, owls, and kites", "owls", "larks"])
    text = run_page("search", corpus, view="trend", queries='owls, "owls, and"').text
    assert "3 of “owls” (in 2 documents) and 1 of “owls, and” (in 1 document)" in text
    assert "in Document 2, though only 1 time" in text


def test_closed_vocabulary_has_no_unknown_word_and_no_warning(run_page):
    corpus = Corpus.from_texts(["we like tea", "they like coffee"])
    page = run_page("ngrams", corpus, dictionary="no-unk", alpha=1.0, context="like")
    assert "D = 6" in page.text
    assert "<unk>" not in page.text
    assert "more than 1" not in page.text
    assert "more than 1" in run_page("ngrams", corpus, dictionary="words", alpha=1.0).text
    corpus = Corpus.from_texts(["we like <unk>"])
    assert "more than 1" in run_page("ngrams", corpus, dictionary="no-unk", alpha=1.0).text


def test_prediction_gives_the_share_of_the_priors(run_page):
    metadata = pd.DataFrame({"label": ["spam"] * 2 + ["ham"] * 4})
    corpus = Corpus.from_texts(["win"] * 2 + ["see you"] * 4, None, metadata)
    assert "The priors add 2 bits for “ham”" in run_page("classify", corpus).text
    assert "“Document 1” is left out of training" in run_page("classify", corpus, view="bayes").text


def test_trend_of_many_undated_documents_runs_across_their_labels(run_page):
    assert (
        "used most in negative" in run_page("search", "reviews", view="trend", queries="dull").text
    )


def test_class_of_one_document_takes_part_in_an_exercise(run_page):
    texts = ["goal match goal", "team match win", "vote party win", "vote law", "chip phone chip"]
    labels = pd.DataFrame({"label": ["sport", "sport", "politics", "politics", "tech"]})
    corpus, settings = (
        Corpus.from_texts(texts, None, labels),
        {"view": "bayes", "bayes_alpha": (1.0,)},
    )
    text = run_page("classify", corpus, query="chip phone win", **settings).text
    assert "It is “tech”" in text
    assert "0.000694" in text  # 1/5 × 3/12 × 2/12 × 1/12
    assert "with one document only: tech" in run_page("classify", corpus, **settings).text


def test_ranking_reports_a_tie(run_page):
    corpus = Corpus.from_texts(["owl owl", "owl", "fox"])
    assert (
        "tied with 1 other"
        in run_page("search", corpus, view="ranking", queries="owl", k1=0.0).text
    )
