"""The code of every view must run, use public names only, and give what the view shows."""

import html
import json
import re
from itertools import chain

import numpy as np
import pandas as pd
import pytest

from tests.helpers import LEAST_QUESTION, LECTURE, QUALTRICS_ROWS, build_zip, format_delimited
from wordlab import core
from wordlab.core.calls import evaluate
from wordlab.core.files.corpus_json import serialize_corpus
from wordlab.core.files.rereading import change_text_column
from wordlab.core.files.samples import load_samples
from wordlab.core.formatting import format_number
from wordlab.core.pipeline import Pipeline
from wordlab.dashboard.codegen import Program
from wordlab.dashboard.export.blocks import BlockExporter
from wordlab.dashboard.figures.html import render_plain_table
from wordlab.dashboard.pages import CONTENT_PAGES
from wordlab.dashboard.panel import Chart, Columns, Explorer, Markup, Table
from wordlab.dashboard.state.settings import Settings, build_preset

VIEWS = {f"{page.path}/{view.name}": view for page in CONTENT_PAGES for view in page.views}
VARIANTS = {
    "defaults": {},
    "terms": {"stem": True, "added_stop_words": ("state", "the people"), "drop_stop_words": True}
    | {"min_df": 2, "longest": 2, "tf": "log1p", "base": "2", "norm": "l2", "size_by": "tfidf"}
    | {
        "arrange": "clustering",
        "measure": "euclidean",
        "query": "a 'treaty' and union\n",
        "repeat": 3,
    },
    "subwords": {"unit": "subwords", "merge_count": 300, "measure": "jaccard", "top_k": 3}
    | {"stage": "dense", "ranking": "cosine", "class_method": "ngrams", "class_n": 2},
    "models": {"n": 3, "smoothing": "kneser-ney", "dictionary": "all", "min_count": 2, "seed": 4}
    | {"hold": "documents", "table": "implied", "alpha": 0.0123, "cut": "parts", "parts": 2},
}


def run_program(result):
    program, names = Program.from_result(result), {}
    for name, corpus in program.corpus_files.items():
        with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
            json.dump(serialize_corpus(corpus), file)
    assert set(re.findall(r"\bcore\.(\w+)", program.source)) <= set(core.__all__)
    exec(program.source, names)
    return program.source, names["result"]


def assert_equal(actual, expected):
    if isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_equal(*pair)
    elif isinstance(expected, pd.DataFrame | pd.Series):
        pd.testing.assert_frame_equal(pd.DataFrame(actual), pd.DataFrame(expected))
    else:
        assert repr(actual) == repr(expected)


def collect_displayed(blocks):
    """Yield the text of `blocks`, and each value that a chart holds to four digits."""
    for block in blocks:
        if isinstance(block, Columns):
            yield from collect_displayed(chain.from_iterable(block.columns))
        elif isinstance(block, Chart):
            for trace in block.figure.data:
                for axis in ("x", "y", "z", "text"):
                    yield from map(format_cell, np.ravel(getattr(trace, axis, [])))
        elif isinstance(block, Explorer):
            yield from map(format_cell, np.ravel(json.loads(block.grid_json)["heldOut"]))
        elif isinstance(block, Table):
            yield html.unescape(render_plain_table(block.frame, "", digits=block.digits))
        elif isinstance(block, Markup):
            yield from map(html.unescape, block.frames)
        else:
            exporter = BlockExporter(Settings())
            yield html.unescape(exporter.render_blocks([block]))
            yield from (html.unescape(data["frames"][0]) for _, data in exporter.components)


def format_cell(value):
    return format_number(value, 4) if isinstance(value, float | np.number) else str(value)


def list_spellings(result):
    """Return the ways in which the last finite value of `result` can be displayed."""
    value = result[0] if isinstance(result, list) else result
    if isinstance(value, pd.DataFrame | pd.Series):
        values = pd.DataFrame(value).select_dtypes("number").to_numpy(float)
        value = values[np.isfinite(values)][-1]
    value = getattr(value, "cosine", value["L2 length"] if isinstance(value, dict) else value)
    if isinstance(value, str):
        return [max(re.findall(r"\w+", value), key=len)]
    return [format_number(value, digits) for digits in range(2, 8)]


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", VIEWS)
def test_code_reproduces_view(name, variant):
    subset = {"only_column": "author", "only": ("Jay", "Hamilton and Madison")}
    pipeline = Pipeline(core.sample("federalist"), Settings(**subset | VARIANTS[variant]))
    panel = VIEWS[name].build_panel(pipeline)
    # The sentence model is a download, so only the other half of that view runs here.
    result = panel.result[:1] if name == "similarity/meaning" else panel.result
    _, actual = run_program(result)
    assert_equal(actual, evaluate(result))

    if name == "topics/factors":  # it shows an excerpt, to two decimals
        actual = actual[0].iloc[:, :1].max().round(2)
    if name == "embeddings/stages":  # it shows the first dimensions
        actual = actual.iloc[:, :3]
    if name == "generate/cut":  # it shows the likeliest words
        actual = actual["probability"].head(3)
    if (name, variant) == ("generate/steps", "subwords"):  # it shows the subwords apart
        actual = actual[0]
    if name == "classify/verdicts":
        actual = actual["naive Bayes"].iloc[-1]
    if name == "search/concordance":
        actual = actual["right"].iloc[-1]
    if name not in ("words/cloud", "words/beside"):  # these show their values as font sizes
        displayed = " ".join(collect_displayed(panel.arrange_blocks()))
        pattern = "|".join(map(re.escape, list_spellings(actual)))
        assert re.search(rf"(?<![\d.])({pattern})(?!\d)", displayed)


@pytest.mark.parametrize("sample", ["four-plays", "restaurant"])
def test_code_reproduces_count_table_views(sample):
    pipeline = Pipeline(load_samples()[sample].dataset, build_preset(sample))
    prefixes = (
        ("documents", "ngrams")
        if sample == "restaurant"
        else ("documents", "matrix", "vectors", "words/c", "words/k", "topics")
    )
    for name, view in VIEWS.items():
        if name.startswith(prefixes):
            result = view.build_panel(pipeline).result
            assert_equal(run_program(result)[1], evaluate(result))


@pytest.fixture
def user_corpora(write_file):
    survey = core.read(write_file("survey.csv", format_delimited(QUALTRICS_ROWS)))
    archive = write_file("a.zip", build_zip({"x/a.txt": "owls " * 900, "y/b.pdf": "broken"}))
    return {
        "core.read('survey.csv')": survey,
        "column=": change_text_column(survey, survey.sources[0], LEAST_QUESTION),
        "on_error=print": core.read(archive, on_error=lambda _: None),
        "load_corpus": survey.remove_document(0),
        "load_corpus(": core.Corpus.joined([survey, core.Corpus.from_texts(["pasted " * 900])]),
        "from_texts": core.Corpus.from_texts([*LECTURE, "'\"); raise SystemExit #\n"]),
    }


def test_code_rebuilds_user_corpora(user_corpora):
    for expected_source, corpus in user_corpora.items():
        result = VIEWS["matrix/"].build_panel(Pipeline(corpus, Settings())).result
        source, actual = run_program(result)
        assert expected_source in source
        assert_equal(actual, result.value)


def test_code_uses_separate_held_out_text():
    settings = Settings(hold="file", dictionary="all")
    pipeline = Pipeline(core.sample("sam"), settings, held_out_corpus=core.sample("lecture"))
    result = VIEWS["perplexity/curves"].build_panel(pipeline).result
    assert_equal(run_program(result)[1], result.value)
