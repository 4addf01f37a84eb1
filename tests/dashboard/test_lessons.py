import pytest

from wordlab.core import Corpus, InputError
from wordlab.core.files.samples import load_samples
from wordlab.core.pipeline import Pipeline
from wordlab.dashboard.lesson_view import check_lessons
from wordlab.dashboard.lessons.loader import build_scope, format_step, list_steps, load_lessons
from wordlab.dashboard.pages import LESSON_FIGURES
from wordlab.dashboard.state.sessions import LAUNCH_CONFIG

START = "# Mine\n\n## A step\n"


def test_prose_has_computed_numbers(write_file):
    text = START + "sample: lecture\n\nIt is {cosine 2 3}, or {cosine 2 3 idf=none}. `{as is}`"
    step = load_lessons(write_file("a.md", text).parent, LESSON_FIGURES)[0].steps[0]
    # The two sentences have 9 and 6 words, of which they share 3: 3 / √54 = 0.408.
    scope = build_scope(step, "")
    assert (
        format_step(step, Pipeline(scope.dataset, scope.preset))[0]
        == "It is 0.103, or 0.408. `{as is}`\n"
    )


def test_term_in_a_fact_is_case_folded_as_the_text_is(write_file):
    text = START + "document: Owls, owls and OWLS\n\n{count Owls} {count Owls lowercase=false}"
    step = load_lessons(write_file("a.md", text).parent, LESSON_FIGURES)[0].steps[0]
    scope = build_scope(step, "")
    assert format_step(step, Pipeline(scope.dataset, scope.preset))[0] == "3 1\n"


def test_escaped_dollar_starts_no_formula(write_file):
    text = START + "sample: lecture\n\n\\$5 buys {cosine 2 3}, \\$10 buys $x^{2}$"
    step = load_lessons(write_file("a.md", text).parent, LESSON_FIGURES)[0].steps[0]
    scope = build_scope(step, "")
    prose = format_step(step, Pipeline(scope.dataset, scope.preset))[0]
    assert prose == "\\$5 buys 0.103, \\$10 buys $x^{2}$\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("No title", 1, "starts with"),
        (START + "figure: pie", 4, "figure"),
        (START + "sampel: lecture", 4, "directive"),
        (START + "set: n=twelve", 4, "whole number"),
        (START + "controls: volume", 4, "control"),
        (START + "\nFine.\nBut {cosin 1 2}.", 6, "fact"),
        (START + "\n? Is it {cosine 1}?", 5, "second"),
        (START + "\n? Well?\n! {cosine 1 9}", 6, "document"),
        (START + "\n{df zebra}", 5, "zebra"),
        (START + "\n? One?\n! Yes.\n? Two?", 7, "one question"),
        (START + "answer: zeros", 4, "plain number"),
        (START + "sample: four-plays\nfigure: explorer", 3, "word order"),
    ],
)
def test_mistake_is_reported_with_its_file_and_line(text, line, cause, write_file):
    with pytest.raises(InputError, match=f"^mine.md, line {line}: .*{cause}"):
        check_lessons(write_file("mine.md", text).parent, LESSON_FIGURES)


def test_lecturers_own_lessons_are_shown(write_file, run_page, monkeypatch):
    text = START + "document: owl hunts\ndocument: owl sleeps\nfigure: matrix\n\n{terms} terms"
    monkeypatch.setattr(LAUNCH_CONFIG, "lesson_directory", write_file("a.md", text).parent)
    page = run_page("lessons")
    assert page.app.title[0].value == "A step"
    assert page.app.markdown[0].value == "3 [terms](#term-term)"
    assert "sleeps" in page.text


def test_lesson_does_not_modify_user_settings(run_page):
    app = run_page("lessons", "federalist", lesson=2).app
    app.toggle[1].set_value(False).run()
    workspace = app.session_state["session"].workspace
    assert (workspace.sample, workspace.get_changes("federalist")) == ("federalist", {"lesson": 2})


def test_invalid_value_in_step_can_be_corrected(run_page):
    app = run_page("lessons", lesson=8, step=2).app
    app.text_input[0].set_value("0.5 0.3 0.1").run()
    assert "Interpolation" in app.markdown[0].value
    assert any("add up to 1" in element.proto.body for element in app.get("html"))
    app.text_input[0].set_value("1/3 1/3 1/3").run()
    assert not any("add up to 1" in element.proto.body for element in app.get("html"))


def test_fenced_block_may_hold_lesson_syntax(write_file):
    text = START + "\nCode:\n```\n## not a step\n? {no fact}\n```\n? Well?"
    (step,) = load_lessons(write_file("a.md", text).parent, LESSON_FIGURES)[0].steps
    assert ("? {no fact}" in step.prose.text, step.question.text) == (True, "Well?\n")


def test_new_lessons_keep_the_old_numbers_and_take_their_turn():
    lessons = load_lessons(LAUNCH_CONFIG.lesson_directory, LESSON_FIGURES)
    assert (lessons[1].title, lessons[9].title) == ("The bag of words", "Perplexity")
    order = list(dict.fromkeys(lesson for lesson, _ in list_steps(lessons)))
    assert order == [1, 11, 12, 2, 3, 4, 15, 16, 5, 14, 6, 7, 8, 9, 10, 13]


def test_every_worked_example_has_a_step():
    steps = list_steps(load_lessons(LAUNCH_CONFIG.lesson_directory, LESSON_FIGURES)).values()
    examples = {name for name, sample in load_samples().items() if sample.is_example}
    assert examples - {step.sample for step in steps} == {"owls"}  # that is the first screen


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("0.81", "Right, to the digits"),
        ("0.810", "Right, apart from rounding"),
        ("0.352", "base 10"),
        ("0.8412", "no likely mistake"),
    ],
)
def test_typed_answer_is_marked(answer, reply, run_page):
    app = run_page("lessons", lesson=3, step=2).app
    app.text_input[0].set_value(answer).run()
    assert any(reply in element.proto.body for element in app.get("html"))


def test_controls_change_the_prose_but_not_the_answer(write_file, run_page, monkeypatch):
    text = (
        START
        + "document: Owls owls\ncontrols: lowercase\nanswer: terms\n\nNow {terms}.\n\n? {terms}?"
    )
    monkeypatch.setattr(LAUNCH_CONFIG, "lesson_directory", write_file("a.md", text).parent)
    app = run_page("lessons", lowercase=False).app
    assert (app.markdown[0].value.strip(), app.info[0].value) == ("Now 2.", "1?")
    app.text_input[0].set_value("1").run()
    assert any("Right" in element.proto.body for element in app.get("html"))


def test_step_names_its_corpus(run_page):
    assert "4 of 4 · The Federalist Papers" in run_page("lessons", lesson=8, step=4).text


def test_documents_of_a_bayes_step_start_with_their_class(write_file):
    lines = ["spam: win now", "spam: win", "ham: see you", "ham: now"]
    text = START + "".join(f"document: {line}\n" for line in lines)
    text += "figure: bayes\nset: query=win bayes_alpha=1\n\n{joint spam}"
    step = load_lessons(write_file("a.md", text).parent, LESSON_FIGURES)[0].steps[0]
    scope = build_scope(step, "")
    # 2/4 × (2 + 1) / (3 + 4)
    assert format_step(step, Pipeline(scope.dataset, scope.preset))[0].strip() == "0.214"


def test_step_is_not_opened_over_the_users_documents(run_page):
    def list_labels(dataset):
        return [button.label for button in run_page("lessons", dataset, step=2).app.button]

    assert "Open in Documents" in list_labels("")
    assert "Open in Documents" not in list_labels(Corpus.from_texts(["my notes"]))
