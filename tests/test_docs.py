import doctest
import re

import pytest

from docs.reference import build_reference
from tests.helpers import ROOT
from wordlab import core
from wordlab.dashboard.lesson_view import check_lessons
from wordlab.dashboard.lessons.facts import FACTS
from wordlab.dashboard.pages import LESSON_FIGURES
from wordlab.dashboard.state.settings import TYPES
from wordlab.dashboard.state.urls import parse_query

PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md")}
README = (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if ">>>" in text])
def test_examples_match_their_output(name, write_file, monkeypatch):
    write_file("essays/owls.txt", "Owls hunt at night.")
    monkeypatch.chdir(write_file("survey.csv", "team,comment\nred,We liked the owls\n").parent)
    examples = doctest.DocTestParser().get_doctest(
        PAGES[name].replace("```", ""), dict(vars(core)), name, name, 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed == 0


def test_reference_matches_the_docstrings():
    assert PAGES["reference.md"] == build_reference(), "run python -m docs.reference"


def test_example_lesson_has_no_mistake(write_file):
    lesson = re.search(r"```markdown\n(.*?)```", PAGES["teaching.md"], re.S)[1]
    check_lessons(write_file("example.md", lesson).parent, LESSON_FIGURES)
    with pytest.raises(ValueError, match="line"):
        check_lessons(
            write_file("example.md", lesson.replace("{cosine", "{cosin")).parent, LESSON_FIGURES
        )


def test_example_links_use_real_settings():
    pairs = re.findall(r"[?&](\w+)=([\w.]+)", README + "".join(PAGES.values()))
    assert pairs
    assert not [pair for pair in pairs if parse_query({pair[0]: [pair[1]]})[1]]


def test_every_setting_figure_and_fact_is_documented():
    documented = set(re.findall(r"`([\w-]+)[` ]", PAGES["pages.md"] + PAGES["teaching.md"]))
    assert not {*TYPES, *LESSON_FIGURES, *FACTS} - documented


def test_ci_runs_the_readmes_test_command():
    assert re.search(r".*pytest", README)[0] in (ROOT / ".ci/run").read_text()


def test_internal_links_resolve():
    for name, text in (PAGES | {"../README.md": README}).items():
        for target, anchor in re.findall(r"\]\(([\w./]+)(?:#([\w-]+))?\)", text):
            path = (ROOT / "docs" / name).parent / target
            assert path.exists()
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
                assert anchor in [title.replace("'", "").replace(" ", "-") for title in titles]
