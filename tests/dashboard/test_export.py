import html
import re

import pandas as pd
import pytest

from wordlab import core
from wordlab.dashboard import ASSETS
from wordlab.dashboard.export.site import export_site
from wordlab.dashboard.export.worksheet import export_gift, export_worksheet
from wordlab.dashboard.figures.glossary import GLOSSARY, link_terms
from wordlab.dashboard.figures.markup import render_derivation, render_message
from wordlab.dashboard.lessons.loader import list_steps, load_lessons
from wordlab.dashboard.notebook import build_figure
from wordlab.dashboard.pages import CONTENT_PAGES, LESSON_FIGURES

PROBLEMS = [core.generate_problem(number) for number in range(1, 9)]
ATTACK = "<img src=x>"


def test_gift_has_a_numerical_question_for_each_problem():
    questions = export_gift(PROBLEMS, "Week 1: {a}").strip().split("\n\n")
    text = r"(?:\\.|[^\\~=#{}:\n])*"  # GIFT's control characters must be escaped
    for question, problem in zip(questions, PROBLEMS, strict=True):
        match = re.fullmatch(
            rf"::{text}::\[html\]({text}) {{#([\d.]+):([\d.]+)####{text}}}", question
        )
        assert problem.question in html.unescape(re.sub(r"\\(.)", r"\1", match[1]))
        assert (
            abs(float(f"{problem.answer:.3g}") - float(match[2]))
            <= float(match[3])
            < 0.02 * problem.answer
        )


def test_only_the_key_has_the_answers():
    answer = f"{PROBLEMS[1].answer:.4g}"
    assert answer not in export_worksheet(PROBLEMS, "Quiz")
    assert f"Answer: {answer}" in export_worksheet(PROBLEMS, "Quiz", has_solutions=True)


@pytest.mark.parametrize(
    ("line", "fraction_count"),
    [
        ("P(a | b) = (3 + 1) / (3 + 1 × 13) = 0.25", 1),
        ("P(x | 1 / 2) = 1 / 4 = 0.25", 1),
        ("idf = ln(3 / 2) = 0.405", 1),
        ("PMI = log₂(0.3 / (0.6 × 0.4)), P(c) = 5^0.75 / 7", 2),
        ("“1 / 2” in <b>: N / df, √9.009", 0),
    ],
)
def test_typesetting_keeps_the_text(line, fraction_count):
    markup = render_derivation([line])
    assert html.unescape(re.sub("<[^>]*>", "", markup)) == line
    assert markup.count("wl-fraction") == fraction_count


def test_glossary_links_to_real_steps_and_skips_quoted_words():
    steps = list_steps(load_lessons(ASSETS / "lessons", LESSON_FIGURES)).values()
    assert not {entry.step for entry in GLOSSARY.values()} - {step.title for step in steps}
    assert "#term" not in render_message("“entropy” and P(cosine | idf)", "summary")
    assert link_terms("`idf` $N$ [cosine](x) idf") == "`idf` $N$ [cosine](x) [idf](#term-idf)"


def test_site_refuses_a_directory_with_other_files(write_file):
    path = write_file("site/index.html", "mine")
    with pytest.raises(core.InputError, match="holds other files"):
        export_site(ASSETS / "lessons", path.parent, LESSON_FIGURES)
    assert path.read_text() == "mine"


@pytest.mark.parametrize("page", [page.path for page in CONTENT_PAGES])
def test_notebook_figure_keeps_user_text_as_text(page):
    texts = [f"{ATTACK} owls hunt. </script> owls", "foxes hunt", "owls sleep", "foxes sleep"]
    corpus = core.Corpus.from_texts(
        texts, [ATTACK, *"bcd"], pd.DataFrame({"by": [ATTACK, ATTACK, "y", "y"]})
    )
    figure = build_figure(page, corpus, added_stop_words=ATTACK, topic_count=2)
    assert "data-states" in figure.html
    assert ATTACK not in figure.html
    assert figure._repr_html_().count("<") == 2


def test_results_display_as_tables():
    corpus = core.Corpus.from_texts([f"{ATTACK} owls", "owls hunt"])
    tokens = core.tokenize(corpus, "whitespace")
    counts = core.count_terms(tokens)
    models = (
        core.NgramModel(tokens, 2),
        core.train_naive_bayes(counts, ["a", "b"]),
        core.train_bpe(tokens),
    )
    for result in (corpus, tokens, counts, core.train_word_vectors(tokens, min_count=1), *models):
        markup = result._repr_html_()
        assert "<table" in markup
        assert "&lt;img" in markup
        assert "<img" not in markup


def test_export_omits_text_that_was_typed_for_another_page():
    figure = build_figure(
        "/matrix", "owls", queries="secret", search="owl", texts=["owl x", "y", "z"]
    )
    assert "secret" not in figure.html
    assert "Owls and foxes (edited). Settings: search=owl." in figure.html
    assert "3 documents × 4 terms" in figure.panel.summary
