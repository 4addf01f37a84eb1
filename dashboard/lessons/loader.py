"""Loading and checking a directory of lessons."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from wordlab.core import Corpus, InputError
from wordlab.core.files.archives import list_files
from wordlab.core.files.decoding import detect_encoding, open_text
from wordlab.core.files.pasting import read_pasted
from wordlab.core.files.samples import load_samples
from wordlab.core.pipeline import Pipeline

from ..state.cache import OwnerCache
from ..state.sessions import Scope
from ..state.settings import PagePipeline, Settings, build_preset
from .facts import substitute_facts
from .parser import Lesson, Step, locate_errors, parse_lesson

CLASSIFIER_FIGURES = ("bayes", "accuracy")  # their documents start with a class, as in "spam: "


def load_lessons(directory: Path, figure_names: Collection[str]) -> list[Lesson]:
    """Return the lessons in order of file name. Files are read each time, so edits show at once."""
    files = [file for file in list_files(directory) if file.extension in (".md", ".txt")]
    if not files:
        raise InputError(f"There are no lessons (.md files) in {directory.name}.")
    return [_parse_file(str(file.path), file.load_bytes(), tuple(figure_names)) for file in files]


@lru_cache(100)
def _parse_file(file_name: str, data: bytes, figure_names: tuple[str, ...]) -> Lesson:
    with locate_errors(file_name, 1):
        text = open_text(data, detect_encoding(data)).read()
    return parse_lesson(file_name, text, figure_names)


def list_steps(lessons: Sequence[Lesson]) -> dict[tuple[int, int], Step]:
    """Return every step in teaching order, by its lesson's number and its own, both from 1."""
    order = list(range(1, len(lessons) + 1))
    for number, lesson in enumerate(lessons, 1):
        if lesson.after in order and lesson.after != number:
            order.remove(number)
            order.insert(order.index(lesson.after) + 1, number)
    return {
        (number, step_number): step
        for number in order
        for step_number, step in enumerate(lessons[number - 1].steps, 1)
    }


def build_pipeline(step: Step) -> PagePipeline:
    scope = build_scope(step, "")
    return Pipeline(scope.dataset, scope.preset, OwnerCache(scope.dataset.digest))


def build_scope(step: Step, name: str) -> Scope:
    if step.documents:
        corpus = Corpus.from_texts(step.documents)
        if step.figure in CLASSIFIER_FIGURES:
            corpus = read_pasted("\n".join(step.documents)).corpus
        return Scope(name, corpus, Settings(**step.settings))
    preset = replace(build_preset(step.sample), **step.settings)
    return Scope(name, load_samples()[step.sample].dataset, preset, step.sample)


def format_step(
    step: Step, initial: PagePipeline, current: PagePipeline | None = None
) -> list[str]:
    """Return the prose, the question and the answer of `step`, with their facts evaluated.

    Only the prose follows the reader's controls, in `current`: a question has one answer.
    """
    try:
        prose = substitute_facts(step.prose, step.file_name, current or initial)
    except InputError:  # a control has an invalid value, which the figure reports
        prose = substitute_facts(step.prose, step.file_name, initial)
    blocks = (step.question, step.answer)
    return [prose, *(substitute_facts(block, step.file_name, initial) for block in blocks)]
