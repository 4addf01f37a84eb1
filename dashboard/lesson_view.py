"""Lesson steps and their index as values, for the page and for the static site."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from wordlab.core.files.samples import load_samples

from .controls import build_document_picker, build_values_switch
from .figures.glossary import GLOSSARY
from .figures.markup import Html, render
from .lessons.facts import build_answer_box
from .lessons.loader import build_pipeline, format_step, list_steps, load_lessons
from .lessons.parser import Lesson, Step, locate_errors
from .panel import (
    Block,
    Control,
    Explorer,
    Markup,
    PanelBuilder,
    Row,
    catch_input_errors,
    walk_blocks,
)
from .state.settings import TYPES, PagePipeline

type Figures = Mapping[str, PanelBuilder]
type UrlBuilder = Callable[[int, int], str]  # takes the numbers of a lesson and a step


def build_step_blocks(step: Step, pipeline: PagePipeline, figures: Figures) -> list[Block]:
    """Return the controls and the figure of `step`. No control appears twice."""
    blocks = catch_input_errors(
        lambda: figures[step.figure](pipeline).arrange_blocks() if step.figure else []
    )
    present = set()
    for block in walk_blocks(blocks):
        if isinstance(block, Control):
            present.add(block.setting)
        elif isinstance(block, Markup):
            present.update(slider.setting for slider in block.sliders)
        elif isinstance(block, Explorer):
            present.update(("n", "alpha"))
    controls = [
        _build_control(pipeline, name, 280 if len(step.controls) < 3 else 230)
        for name in dict.fromkeys(step.controls)
        if name not in present
    ]
    return [Row(controls), *blocks] if controls else list(blocks)


def _build_control(pipeline: PagePipeline, name: str, width: int) -> Block:
    if name == "values":
        return build_values_switch(pipeline)
    if name == "document":
        return build_document_picker(
            pipeline, pipeline.get_row(pipeline.options.document), width=240
        )
    if name in ("stage", "ranking", "size_by"):
        return Control(name, is_segmented=True)
    return Control(name, None if TYPES[name] is bool or name == "query" else width)


def check_lessons(directory: Path, figures: Figures) -> None:
    """Raise `InputError`, with the file and line, for the first mistake in any lesson."""
    for step in list_steps(load_lessons(directory, figures)).values():
        pipeline = build_pipeline(step)
        format_step(step, pipeline)
        if step.expected.text:
            build_answer_box(step, pipeline)
        if step.figure:
            with locate_errors(step.file_name, step.line_number):
                figures[step.figure](pipeline)


def describe_position(lesson: Lesson, number: int) -> str:
    """A real corpus is named, so that its numbers are not compared with another's."""
    step = lesson.steps[number - 1]
    sample = None if step.documents else load_samples()[step.sample]
    corpus = f" · {sample.title}" if sample and not sample.is_example else ""
    return f"{lesson.title}: {number} of {len(lesson.steps)}{corpus}"


def render_index(lessons: Sequence[Lesson], build_url: UrlBuilder) -> Html:
    """Every lesson in teaching order, with a link to each step that is picked as "lesson,step"."""
    steps = list_steps(lessons)
    sections = [
        t"<section><h2>{lessons[lesson - 1].title}</h2>{
            [
                t"<a href='{build_url(*key)}' data-pick='{key[0]},{key[1]}'>{steps[key].title}</a>"
                for key in keys
            ]
        }</section>"
        for lesson, keys in groupby(steps, lambda key: key[0])
    ]
    return render(t"<nav class='wl-index' aria-label='Lessons'>{sections}</nav>")


def list_definitions(lessons: Sequence[Lesson], build_url: UrlBuilder) -> dict[str, list[str]]:
    """Return the input of `glossary.js`. A term whose step is not among `lessons` has no link."""
    urls = {step.title: build_url(*key) for key, step in list_steps(lessons).items()}
    return {key: [e.definition, e.step, urls.get(e.step, "")] for key, e in GLOSSARY.items()}


def build_step_url(lesson: int, step: int) -> str:
    return f"lessons?lesson={lesson}&step={step}"
