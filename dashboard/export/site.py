"""The lessons as a static site: an index, and a page for each step."""

from functools import partial
from pathlib import Path

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from wordlab.core import InputError
from wordlab.core.parallel import ProgressCallback

from ..figures.glossary import link_terms
from ..figures.markup import Html, render
from ..lesson_view import (
    Figures,
    build_step_blocks,
    check_lessons,
    describe_position,
    list_definitions,
    render_index,
)
from ..lessons.facts import build_answer_box
from ..lessons.loader import build_pipeline, format_step, list_steps, load_lessons
from ..lessons.parser import Step
from ..panel import Block, Columns, Markup, catch_input_errors
from ..state.settings import PagePipeline
from .documents import STYLES, build_script, read_plotly, render_document
from .states import build_states

HEAD = Html("<link rel='stylesheet' href='wordlab.css'>")
MARKDOWN = (
    MarkdownIt("js-default")  # raw HTML stays text
    .disable("image")  # an image would be a request to another host
    .use(
        dollarmath_plugin,
        allow_digits=False,  # so that prices stay text
        renderer=lambda source, options: convert(
            source, display="block" if options["display_mode"] else "inline"
        ),
    )
)


def build_file_name(lesson: int, step: int) -> str:
    return f"lesson-{lesson}-{step}.html"


def export_site(
    lesson_directory: Path,
    output_directory: Path,
    figures: Figures,
    progress: ProgressCallback | None = None,
) -> int:
    """Write the site, and return the number of steps. Only an earlier export is overwritten."""
    is_occupied = output_directory.is_dir() and any(output_directory.glob("[!.]*"))
    if is_occupied and not (output_directory / "wordlab.js").exists():
        raise InputError(f"{output_directory} holds other files. Name a new or empty directory.")
    check_lessons(lesson_directory, figures)
    lessons = load_lessons(lesson_directory, figures)
    steps = list_steps(lessons)
    names = ["index.html", *(build_file_name(*key) for key in steps), "index.html"]
    index = render(
        t"<h1>wordlab: see how text becomes numbers</h1>{render_index(lessons, build_file_name)}"
    )
    files = {
        "wordlab.js": build_script(list_definitions(lessons, build_file_name)),
        "wordlab.css": STYLES,
        "index.html": render_document("Lessons · wordlab", index, HEAD),
    }
    for position, ((lesson, number), step) in enumerate(steps.items(), 1):
        pipeline = build_pipeline(step)
        table = build_states(pipeline, partial(_build_blocks, step, figures, pipeline))
        files |= {"plotly.js": read_plotly()} if table.has_chart else {}
        scripts = ["plotly.js", "wordlab.js"] if table.has_chart else ["wordlab.js"]
        body = render(
            t"<header class='wl-row'><h1>{step.title}</h1><span class='wl-message "
            t"aside'>{describe_position(lessons[lesson - 1], number)}"
            t"</span><a href='index.html'>All lessons</a><a "
            t"rel='prev' href='{names[position - 1]}'>Back</a><a rel='next' "
            t"href='{names[position + 1]}'>Next</a></header>{table.render_placeholder()}"
            t"{[t"<script src='{name}'></script>" for name in scripts]}"
        )
        files[names[position]] = render_document(f"{step.title} · wordlab", body, HEAD)
        if progress:
            progress(position / len(steps))
    output_directory.mkdir(parents=True, exist_ok=True)
    for path in output_directory.glob("lesson-[0-9]*-[0-9]*.html"):  # of an earlier export
        path.unlink()
    for name, content in files.items():
        (output_directory / name).write_text(content, "utf-8")
    return len(steps)


def _build_blocks(
    step: Step, figures: Figures, initial: PagePipeline, pipeline: PagePipeline
) -> list[Block]:
    def build_prose() -> list[Block]:
        prose, question, answer = format_step(step, initial, pipeline)
        parts = [
            t"<div class='wl-prose {kind}'>{Html(MARKDOWN.render(text))}</div>"
            for kind, text in (("", link_terms(prose)), ("question", question))
            if text
        ]
        blocks: list[Block] = [Markup("prose", [render(t"{parts}")])]
        blocks += [build_answer_box(step, initial)] if step.expected.text else []
        details = (
            t"<details class='wl-prose answer'><summary>Show the answer</summary>"
            t"{Html(MARKDOWN.render(answer))}</details>"
        )
        return [*blocks, Markup("answer", [render(details)])] if answer else blocks

    columns = [catch_input_errors(build_prose), build_step_blocks(step, pipeline, figures)]
    return [Columns(columns, (1, 2))]
