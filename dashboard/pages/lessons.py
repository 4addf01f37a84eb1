"""/lessons: one step per screen, with prose beside a figure from another page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from ..context import PageContext
from ..figures.glossary import link_terms
from ..lesson_view import (
    Figures,
    build_step_blocks,
    build_step_url,
    describe_position,
    render_index,
)
from ..lessons.facts import build_answer_box
from ..lessons.loader import build_scope, format_step, list_steps, load_lessons
from ..lessons.parser import Lesson, Step
from ..panel import Action, Control, Custom, Markup, Page, catch_input_errors
from ..state.examples import can_open_scope, open_scope
from ..state.sessions import LAUNCH_CONFIG, Scope, Session
from ..state.settings import Changes
from ..ui.elements import render_blocks, render_message, show_progress
from ..ui.header import render_page_link, render_page_menu
from ..ui.sharing import build_share_menu

INDEX_VIEW = "index"


@dataclass(frozen=True)
class Position:
    """The current step among all lessons. Lessons and steps are numbered from 1."""

    lessons: list[Lesson]
    numbers: list[tuple[int, int]]  # of every step, in teaching order
    index: int

    @classmethod
    def from_session(cls, session: Session, figures: Figures) -> Position:
        lessons = load_lessons(LAUNCH_CONFIG.lesson_directory, figures)
        shared = session.workspace.shared
        numbers = list(list_steps(lessons))
        requested = (shared.get("lesson", 1), shared.get("step", 1))
        return cls(lessons, numbers, numbers.index(requested) if requested in numbers else 0)

    @property
    def current(self) -> tuple[int, int]:
        return self.numbers[self.index]

    @property
    def step(self) -> Step:
        return self.lessons[self.current[0] - 1].steps[self.current[1] - 1]


def create_page(figures: Figures, pages: Sequence[Page]) -> Page:
    def select_scope(session: Session) -> Scope:
        position = Position.from_session(session, figures)
        return build_scope(position.step, "lesson_{}_{}".format(*position.current))

    def render_page(context: PageContext, _: Page) -> None:
        position = Position.from_session(context.session, figures)
        if context.settings.view == INDEX_VIEW:
            _render_index(context, position)
        else:
            _render_step(context, position, figures, pages)

    return Page("lessons", "Lessons", "", render=render_page, select_scope=select_scope)


def _render_index(context: PageContext, position: Position) -> None:
    def select_step(pick: str) -> Changes:
        lesson, step = map(int, pick.split(","))
        return {"lesson": lesson, "step": step, "view": ""}

    st.title("Lessons", anchor=False)
    render_blocks(
        context, [Markup("index", [render_index(position.lessons, build_step_url)], select_step)]
    )


def _render_step(
    context: PageContext, position: Position, figures: Figures, pages: Sequence[Page]
) -> None:
    step, settings = position.step, context.settings
    if position.current != (settings.lesson, settings.step):
        message = (
            f"There is no step {settings.step} of lesson {settings.lesson}, so this is the first."
        )
        render_message(message, "error")
    right = st.container()
    if not context.is_embedded:
        with right:
            _render_header(context, position, pages)
        left, right = st.columns([1, 2] if step.figure else [3, 2], gap="medium")
        with left:
            _render_prose(context, position)
    with right, st.container(key="lesson-figure"), show_progress("Computing") as progress:
        render_blocks(
            context, build_step_blocks(step, replace(context.pipeline, progress=progress), figures)
        )


def _render_prose(context: PageContext, position: Position) -> None:
    step, revealed = position.step, st.session_state.setdefault("revealed_answers", set())
    _render_navigation(context, position, revealed)
    initial = replace(context.pipeline, options=context.scope.preset)
    prose, question, answer = format_step(step, initial, context.pipeline)
    with st.container(key="lesson-prose"):
        st.markdown(link_terms(prose))
        if question:
            st.info(question)
        if answer and position.current in revealed:
            st.success(answer)
        elif step.expected.text:
            render_blocks(context, catch_input_errors(lambda: [build_answer_box(step, initial)]))


def _render_figure_link(figure: str, pages: Sequence[Page], context: PageContext) -> None:
    """Open the step's corpus and settings on the page that `figure` comes from."""
    page = next((page for page in pages if figure in page.lesson_figures), None)
    if not (page and can_open_scope(context.session, context.scope)):
        return
    if st.button(f"Open in {page.title}", type="tertiary", icon=":material/open_in_new:"):
        views = (view for view in page.views if view.build_panel is page.lesson_figures[figure])
        settings = replace(context.settings, view=next((view.name for view in views), ""))
        open_scope(context.session, context.scope, settings)
        st.switch_page(st.session_state["pages"][page.path])


def _render_header(context: PageContext, position: Position, pages: Sequence[Page]) -> None:
    link = Custom(partial(_render_figure_link, position.step.figure, pages))
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        st.title(position.step.title, anchor=False)
        render_blocks(context, [Action("All lessons", {"view": INDEX_VIEW})])
        if context.settings.projector:
            render_page_menu(context, [link])
        else:
            render_blocks(context, [link])
            with st.container(key="own-text", width="content"):
                render_page_link("documents", "Use your own text", ":material/upload:")
        render_blocks(context, [build_share_menu(context), Control("projector")])


def _render_navigation(
    context: PageContext, position: Position, revealed: set[tuple[int, int]]
) -> None:
    hides_answer = bool(position.step.answer.text) and position.current not in revealed
    is_first = position.index == 0
    is_last = position.current == position.numbers[-1] and not hides_answer

    def move(offset: int) -> None:
        if offset > 0 and hides_answer:
            revealed.add(position.current)
        else:
            lesson, step = position.numbers[position.index + offset]
            context.update_settings({"lesson": lesson, "step": step})

    def render_buttons(back_shortcut: str, next_shortcut: str) -> None:
        st.button(
            "Back",
            back_shortcut,
            on_click=move,
            args=(-1,),
            disabled=is_first,
            shortcut=back_shortcut,
        )
        label = "Show the answer" if hides_answer else "Next"
        st.button(
            label,
            next_shortcut,
            on_click=move,
            args=(1,),
            disabled=is_last,
            shortcut=next_shortcut,
            type="primary",
        )

    with st.container(horizontal=True, vertical_alignment="center", key="lesson-navigation"):
        render_buttons("PageUp", "PageDown")
        render_buttons("Left", "Right")  # hidden, since a button can have only one shortcut
        lesson, number = position.current
        render_message(describe_position(position.lessons[lesson - 1], number), "position")
