"""Two groups by ranges, and the metadata that downloads carry."""

import io

import pandas as pd
import pytest

from wordlab import core
from wordlab.core.pipeline import Pipeline
from wordlab.core.text.corpus import sort_labels
from wordlab.dashboard.classifiers import record_classifier
from wordlab.dashboard.groups import record_groups
from wordlab.dashboard.pages import CONTENT_PAGES
from wordlab.dashboard.pages.similarity import build_map_panel
from wordlab.dashboard.panel import Table, walk_blocks
from wordlab.dashboard.state.settings import Settings

RATINGS = ["1", "2", "2", "9", "10", "10", "n/a", None]
DATES = ["13/01/2026 09:00", "02/02/2026 10:00", "02/02/2026 11:30", "01/03/2026 08:00"] * 2
TEXTS = [f"{'cold' if row < 3 else 'warm'} soup {'and bread ' * 9}end{row}" for row in range(8)]
SURVEY = core.Corpus.from_texts(TEXTS, None, pd.DataFrame({"rating": RATINGS, "sent": DATES}))


def list_groups(**settings):
    groups = record_groups(Pipeline(SURVEY, Settings(**settings)))
    return {name: mask.value.nonzero()[0].tolist() for name, mask in groups}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"label": "rating"}, {"1 to 2": [0, 1, 2], "9 to 10": [3, 4, 5]}),
        ({"label": "rating", "label_value": "10"}, {"10": [4, 5], "1 to 9": [0, 1, 2, 3]}),
        ({"label": "rating", "label_value": "1", "other_label_value": "9"}, {"1": [0], "9": [3]}),
        (
            {"label": "sent", "label_value": "2026-01-13", "last_label_value": "2026-02-02"},
            {"2026-01-13 to 2026-02-02": [0, 1, 2, 4, 5, 6], "2026-03-01": [3, 7]},
        ),
    ],
)
def test_ordered_column_is_compared_by_ranges(settings, expected):
    assert list_groups(**settings) == expected


def test_overlapping_ranges_are_refused():
    with pytest.raises(core.InputError, match="overlap"):
        list_groups(label="rating", label_value="1", last_label_value="9", other_label_value="9")


def test_dates_are_listed_by_day():
    assert sort_labels(SURVEY.metadata, "sent") == DATES[:4]


def list_blocks(path, view, **settings):
    page = next(page for page in CONTENT_PAGES if page.path == path)
    panel = page.find_view(view).build_panel(Pipeline(SURVEY, Settings(**settings)))
    return list(walk_blocks([*panel.arrange_blocks(), *panel.details, *panel.downloads]))


@pytest.mark.parametrize("view", ["concordance", "trend"])
def test_download_has_every_match_and_the_survey_columns(view):
    blocks = list_blocks("search", view, queries="cold")
    download = next(block for block in blocks if getattr(block, "file_name", "") == "matches.csv")
    assert pd.read_csv(io.BytesIO(download.build_content()))["rating"].tolist() == [1, 2, 2]


def test_download_of_neighbours_has_whole_texts():
    blocks = list_blocks("similarity", "neighbours")
    table = next(block for block in blocks if isinstance(block, Table)).build_export()
    rows = [SURVEY.names.index(name) for name in table.index]
    assert table["text"].tolist() == [TEXTS[row] for row in rows]
    assert not any("(2)" in title for title in table)
    assert table["sent"].tolist() == [DATES[row] for row in rows]


@pytest.mark.parametrize(
    "scale",
    [
        ["1 - Very poor", "2", "3", "10 - Excellent"],
        ["Poor (1)", "Fair (2)", "Good (3)", "Excellent (4)"],
        ["9,5", "10,25", "100,00", "1.200,50"],
        ["$9.50", "$80", "$950", "$1,200"],
        ["<18", "18-24", "25–64", "65+"],
        ["Under 18", "18-24", "25", "Over 25"],
        ["–2", "-$1", "0", "1"],
        ["1e-05", ".25", ".5", "1"],
        ["0.5", "2.25", "3,5", "10.0"],
        ["Under $25,000", "$25,000 to $49,999", "$50,000 to $99,999", "Over $100,000"],
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree"],
        ["1 star", "2 stars", "3 stars", "10 stars"],
    ],
)
def test_scale_is_split_in_its_own_order(scale):
    corpus = core.Corpus.from_texts(TEXTS[:4], None, pd.DataFrame({"scale": scale[::-1]}))
    names = [name for name, _ in record_groups(Pipeline(corpus, Settings(label="scale")))]
    assert names == [" to ".join(scale[:2]), " to ".join(scale[2:])]


def test_group_may_hold_several_labels():
    corpus = core.Corpus.from_texts(TEXTS[:4], None, pd.DataFrame({"view": list("abcd")}))
    settings = Settings(
        label="view", more_label_values=("c", "b"), other_more_label_values=("c", "d")
    )
    groups = {name: mask.value.tolist() for name, mask in record_groups(Pipeline(corpus, settings))}
    assert groups == {"a + c": [True, False, True, False], "b + d": [False, True, False, True]}


@pytest.mark.parametrize(
    "labels",
    [
        ["1 Henry IV", "1 Henry VI", "2 Henry IV", "Hamlet"],
        ["1 year", "2 years", "3 weeks", "6 months"],
        ["01/02/2020", "02/03/2020", "03/04/2020", "04/05/2020"],
    ],
)
def test_labels_without_one_order_are_compared_singly(labels):
    corpus = core.Corpus.from_texts(TEXTS[:4], None, pd.DataFrame({"kind": labels}))
    assert [name for name, _ in record_groups(Pipeline(corpus, Settings()))] == labels[:2]


@pytest.mark.parametrize(
    ("period", "expected"),
    [("month", {"2026-01": 1, "2026-02": 2, "2026-03": 0}), ("year", {"2026": 3})],
)
def test_trend_counts_by_the_selected_period(period, expected):
    tokens = Pipeline(SURVEY, Settings(period=period)).tokens.value
    trend = core.compute_trend(tokens, ["cold"], by="sent")
    assert dict(zip(trend["group"], trend["count"], strict=True)) == expected
    assert tokens.corpus.metadata["rating"].equals(SURVEY.metadata["rating"])


def test_documents_are_grouped_by_month():
    corpus = Pipeline(SURVEY, Settings(period="month", group="sent")).corpus.value
    assert corpus.names == ("2026-01", "2026-02", "2026-03")


def test_filter_keeps_the_evidence_that_days_come_first():
    settings = Settings(period="month", group="sent", only_column="rating", only=("9", "2"))
    assert Pipeline(SURVEY, settings).corpus.value.names == ("2026-02", "2026-03")


def test_threshold_makes_two_classes_of_a_scale():
    settings = Settings(label="rating", class_threshold="9")
    classifier = record_classifier(Pipeline(SURVEY, settings)).value
    assert classifier.classes == ["1 to 2", "9 to 10"]
    assert classifier.list_unlabelled_rows() == [6, 7]
    assert classifier.judge_text("cold")["naive Bayes"].tolist() == ["1 to 2"]
    assert core.classify(classifier.tokens, "rating", threshold=5.5).classes == classifier.classes
    with pytest.raises(core.InputError, match="threshold"):
        core.classify(classifier.tokens, "rating", threshold=1)


def test_scale_with_too_many_values_is_classified_at_its_median():
    metadata = pd.DataFrame({"age": [*range(20, 51), 50]})
    corpus = core.Corpus.from_texts(TEXTS * 4, None, metadata)
    assert record_classifier(Pipeline(corpus, Settings())).value.classes == ["20 to 35", "36 to 50"]


def test_map_colours_dates_in_order():
    dates = [f"{day}/01/2026" for day in range(31, 15, -1)]
    corpus = core.Corpus.from_texts(TEXTS * 2, None, pd.DataFrame({"sent": dates}))
    marker = build_map_panel(Pipeline(corpus, Settings())).figure.figure.data[1].marker
    assert list(marker.color) == list(range(15, -1, -1))
    assert marker.colorbar.ticktext[0] == "2026-01-16"
