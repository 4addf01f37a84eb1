"""/practice: seeded problems to do by hand, and worksheets of them."""

from functools import partial

import streamlit as st

from wordlab.core import generate_problem
from wordlab.core.calls import Call
from wordlab.core.files.samples import load_samples
from wordlab.core.practice import Problem

from ..context import PageContext
from ..export import worksheet
from ..panel import (
    Action,
    AnswerBox,
    Block,
    Columns,
    Control,
    Custom,
    Derivation,
    Download,
    Markup,
    Menu,
    Page,
    Panel,
    Row,
    Text,
    View,
)
from ..state.sessions import Scope, Session
from ..state.settings import PagePipeline, Settings
from ..ui.elements import render_blocks
from ..ui.header import render_page_menu
from ..ui.layout import build_view_switch
from ..ui.sharing import build_share_menu


def _record_problem(pipeline: PagePipeline, number: int) -> Call[Problem]:
    settings = pipeline.options
    return pipeline.record_call(
        generate_problem, number, settings.problem_seed, settings.problem_topics
    )


def build_problem_panel(pipeline: PagePipeline) -> Panel:
    number = pipeline.options.problem
    call = _record_problem(pipeline, number)
    problem, key = call.value, f"{abs(hash(call.key[1:])):x}"  # type: ignore[index]
    statement: list[Block] = [
        Text(f"Problem {number:,}", "heading"),
        Markup("given", [worksheet.render_given_lines(problem)]),
        Text(f"{problem.question} {worksheet.PRECISION_RULE}", "summary"),
        AnswerBox(problem.quantity, problem.pipeline, key=key),
        Action("Next problem", {"problem": number + 1}, is_primary=True),
    ]
    support: list[Block] = [
        Menu("Hint", f"hint-{key}", lambda: [Text(problem.hint, "summary")], True),
        Menu("Worked solution", f"solution-{key}", lambda: [Derivation(problem.solution)], True),
    ]
    return Panel(call.get_attribute("answer"), Columns([statement, support]))


def build_worksheet_panel(pipeline: PagePipeline) -> Panel:
    settings = pipeline.options
    calls = [_record_problem(pipeline, number + 1) for number in range(settings.problem_count)]
    problems, title = (
        [call.value for call in calls],
        f"Practice problems, seed {settings.problem_seed}",
    )
    downloads = [
        Download(
            "Printable worksheet",
            "worksheet.html",
            partial(worksheet.export_worksheet, problems, title),
        ),
        Download(
            "Answer key",
            "key.html",
            partial(worksheet.export_worksheet, problems, f"{title}: key", True),
        ),
        Download(
            "Moodle GIFT questions",
            "questions.gift.txt",
            partial(worksheet.export_gift, problems, title),
        ),
    ]
    note = Text(
        "Anyone who enters the same choices and seed gets the same problems, and their key."
    )
    preview = Markup("worksheet", [worksheet.render_problems(problems)])
    return Panel(
        [call.get_attribute("answer") for call in calls],
        Columns([[Row([*downloads, note]), preview]]),
    )


def _build_controls(pipeline: PagePipeline) -> list[Block]:
    restart = {"problem": 1}
    count = [Control("problem_count", 130)] if pipeline.options.view == "worksheet" else []
    topics = Control("problem_topics", 440, label="Topics (none means all)", side_effects=restart)
    return [topics, Control("problem_seed", 150, side_effects=restart), *count]


def render_page(context: PageContext, page: Page) -> None:
    view = page.find_view(context.settings.view)
    if not context.is_embedded:
        with st.container(horizontal=True, vertical_alignment="center", key="header"):
            st.title("Can you do it by hand?", anchor=False)
            sharing = (
                Custom(render_page_menu)
                if context.settings.projector
                else build_share_menu(context)
            )
            render_blocks(context, [sharing, Control("projector")])
        render_blocks(
            context,
            [Row([*build_view_switch(context, page), *view.build_controls(context.pipeline)])],
        )
    render_blocks(context, view.build_panel(context.pipeline).arrange_blocks())


def select_scope(_: Session) -> Scope:
    """The problems bring their own texts, so any small dataset serves."""
    return Scope("practice", load_samples()["lecture"].dataset, Settings())


PAGE = Page(
    "practice",
    "Practice",
    "",
    [
        View("problem", "One problem", build_problem_panel, _build_controls),
        View("worksheet", "Worksheet", build_worksheet_panel, _build_controls),
    ],
    render=render_page,
    select_scope=select_scope,
)
