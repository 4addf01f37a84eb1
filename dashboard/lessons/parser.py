"""The syntax of a lesson file, which `docs/teaching.md` describes."""

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import get_args

from wordlab.core import InputError
from wordlab.core.errors import check_choice
from wordlab.core.files.samples import load_samples

from ..state.settings import SPECS, TYPES, Changes, imply_settings, parse_setting

DIRECTIVE = re.compile(r"([a-z]+):\s*(.*)")


@dataclass
class TextBlock:
    line_number: int = 0
    text: str = ""


@dataclass
class Step:
    title: str
    file_name: str
    line_number: int
    sample: str = "lecture"
    documents: list[str] = field(default_factory=list)
    figure: str = ""
    settings: Changes = field(default_factory=dict)
    controls: list[str] = field(default_factory=list)
    expected: TextBlock = field(
        default_factory=TextBlock
    )  # the fact that a typed answer must equal
    prose: TextBlock = field(default_factory=TextBlock)
    question: TextBlock = field(default_factory=TextBlock)
    answer: TextBlock = field(default_factory=TextBlock)


@dataclass
class Lesson:
    title: str
    steps: list[Step]
    after: int | None = None  # the number of the lesson that it follows in teaching order


@contextmanager
def locate_errors(file_name: str, line_number: int) -> Iterator[None]:
    """Prefix an error with its file and line."""
    try:
        yield
    except ValueError as error:  # InputError, and what shlex or int raise
        raise InputError(f"{file_name}, line {line_number}: {error}") from error


def parse_lesson(file_name: str, text: str, figure_names: Collection[str]) -> Lesson:
    lesson, block, is_fenced = Lesson("", []), None, False
    for line_number, line in enumerate(text.split("\n"), 1):
        with locate_errors(file_name, line_number):
            if block and is_fenced:
                block.text += f"{line}\n"
            elif line.startswith("## "):
                lesson.steps.append(Step(line[3:].strip(), file_name, line_number))
                block = None
            elif not lesson.steps:
                if line.startswith("# ") and not lesson.title:
                    lesson.title = line[2:].strip()
                elif lesson.title and line.startswith("after:"):
                    lesson.after = parse_setting("lesson", line.removeprefix("after:").strip())
                elif line.strip():
                    raise InputError("a lesson starts with “# Its title”, then “## A step”.")
            elif block is None and (directive := DIRECTIVE.fullmatch(line.strip())):
                _apply_directive(
                    lesson.steps[-1], directive[1], directive[2], figure_names, line_number
                )
            elif block or line.strip():
                block = _append_line(lesson.steps[-1], block, line_number, line)
            is_fenced ^= line.lstrip().startswith("```")
    if not lesson.title or not lesson.steps:
        raise InputError(
            f"{file_name}, line 1: a lesson needs “# Its title” and at least one “## Step”."
        )
    return lesson


def _append_line(step: Step, block: TextBlock | None, line_number: int, line: str) -> TextBlock:
    """A line continues the current block, unless "? " starts the question or "! " the answer."""
    marked = {"? ": step.question, "! ": step.answer}.get(line[:2])
    if marked and marked.text and (marked is not block or block.text.endswith("\n\n")):
        raise InputError("a step has one question and one answer. Start another step with “## ”.")
    block = marked or block or step.prose
    block.line_number = block.line_number or line_number
    block.text += f"{line[2:] if marked else line}\n"
    return block


def _apply_directive(
    step: Step, name: str, value: str, figure_names: Collection[str], line_number: int
) -> None:
    check_choice(
        "the directive", name, ("sample", "document", "figure", "set", "controls", "answer")
    )
    if name == "sample":
        check_choice("sample", value, load_samples())
        step.sample = value
    elif name == "document":
        step.documents.append(value)
    elif name == "answer":
        step.expected = TextBlock(line_number, value.removeprefix("{").removesuffix("}"))
    elif name == "figure":
        check_choice("figure", value, figure_names)
        step.figure = value
    elif name == "set":
        words, settings = split_arguments(value)
        if words:
            raise InputError(f"write settings as name=value, not as “{words[0]}”.")
        step.settings |= settings
    else:
        step.controls = value.replace(",", " ").split()
        for control in step.controls:
            check_choice("a control", control, [name for name, spec in SPECS.items() if spec.label])


def split_arguments(text: str) -> tuple[list[str], Changes]:
    """Return the plain words, and the settings written as name=value. A list has commas."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.commenters = True, '"', ""
    words, settings = [], {}
    for word in lexer:
        if match := re.fullmatch(r"([a-z_]+)=(.*)", word):
            name, value = match.groups()
            settings[name] = parse_setting(
                name, value.split(",") if get_args(TYPES.get(name)) else value
            )
        else:
            words.append(word)
    return words, imply_settings(settings)
