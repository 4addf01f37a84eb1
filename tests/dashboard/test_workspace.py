import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from tests.helpers import (
    LEAST_QUESTION,
    LECTURE,
    MOST_QUESTION,
    QUALTRICS_ROWS,
    format_delimited,
    read_bytes,
)
from wordlab.core import Corpus, InputError
from wordlab.core.files.count_tables import CountTable
from wordlab.core.files.rereading import change_text_column
from wordlab.dashboard.context import PageContext
from wordlab.dashboard.state.sessions import Session
from wordlab.dashboard.state.workspace import Workspace, deserialize_workspace, serialize_workspace

METADATA = pd.DataFrame({"year": [2022, None, 9], "who": ["é", "=1", None]}).convert_dtypes()
CORPUS = Corpus.from_texts(LECTURE, ["<b>", "β", "2020"], METADATA)
VERSION_1, VERSION_2 = (
    Path(__file__).with_name(f"version-{n}.wordlab").read_bytes() for n in (1, 2)
)


@pytest.mark.parametrize("sample", ["own", "own-terms", "lecture"])
def test_saved_file_holds_every_dataset_with_its_settings(sample):
    datasets = {"own": CORPUS, "own-terms": CountTable("terms", "term a b\nowl 1 2", 9, "terms")}
    changes = {
        "own": {"lambdas": (0.7, 0.3), "added_stop_words": ("via",)},
        "own-terms": {"tf": "max"},
    }
    workspace = Workspace(sample, datasets, {sample: {}} | changes, {"view": "map"})
    opened = deserialize_workspace("work", serialize_workspace(workspace))
    assert replace(opened, datasets=datasets) == workspace
    assert [data.digest for data in opened.datasets.values()] == [
        data.digest for data in datasets.values()
    ]


def test_version_1_opens_whole():
    session = Session(deserialize_workspace("work", VERSION_1))
    pipeline = PageContext.from_scope(session, session.select_scope("")).pipeline
    corpus, settings = pipeline.corpus.value, pipeline.options
    assert (corpus.names, corpus.texts) == (CORPUS.names, CORPUS.texts)
    pd.testing.assert_frame_equal(corpus.metadata, METADATA)
    assert pipeline.held_out_corpus.texts == ("A bag of text",)
    assert (settings.n, settings.hold, settings.lambdas) == (3, "file", (0.6, 0.3, 0.1))
    assert pipeline.weights.value.cosine().iat[1, 2] == pytest.approx(0.103, abs=5e-4)


def test_version_2_restores_remaining_rows():
    workspace = deserialize_workspace("work", VERSION_2)
    corpus = workspace.datasets["own"]
    assert corpus.texts == ("I liked the foxes and the owls.", "The field trips were fun.", "Typed")
    assert corpus.skipped == (f"survey.csv, 1 row with no text in “{MOST_QUESTION}”",)
    assert workspace.changes["own"] == {"group": "Your group", "class_method": "ngrams"}
    changed = change_text_column(corpus, corpus.sources[0], LEAST_QUESTION)
    assert changed.texts == ("Too many voles", "Early starts", "Typed")


def test_removed_row_is_not_saved():
    corpus = read_bytes("survey.csv", format_delimited(QUALTRICS_ROWS)).remove_document(0)
    data = serialize_workspace(Workspace("own", {"own": corpus}))
    assert b"Too many voles" in data
    assert not [cell for cell in (b"best part", b"Cold rooms", b"R_1a") if cell in data]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer wordlab"),
        ({"own": {"own": {"texts": [1]}}}, "damaged"),
        ({"sample": "/etc/passwd"}, "sample"),
        ({"settings": {"n": 0}}, "n must be"),
    ],
)
def test_invalid_file_is_refused_with_its_cause(change, cause):
    with pytest.raises(InputError, match=f"^work: .*{cause}"):
        deserialize_workspace("work", json.dumps(json.loads(VERSION_1) | change).encode())
