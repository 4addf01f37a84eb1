"""Practice problems as a printable worksheet, its key, and Moodle's GIFT format."""

import re
from collections.abc import Sequence

from wordlab.core.explain.marking import ROUNDING_TOLERANCE
from wordlab.core.formatting import format_number
from wordlab.core.practice import Problem

from ..figures.markup import Html, render, render_derivation
from .documents import render_document

PRECISION_RULE = "Give three significant digits."


def render_given_lines(problem: Problem) -> Html:
    return render(
        t"<div class='wl-derivation'>{[t'<div>{line}</div>' for line in problem.given]}</div>"
    )


def render_problems(problems: Sequence[Problem], has_solutions: bool = False) -> Html:
    def render_problem(problem: Problem) -> object:
        ending = Html("<p class='blank'>Answer:</p>")
        if has_solutions:
            ending = render_derivation(
                problem.solution, f"Answer: {format_number(problem.answer, 4)}"
            )
        return t"<li>{render_given_lines(problem)}<p>{problem.question}</p>{ending}</li>"

    return render(t"<ol class='wl-problems'>{list(map(render_problem, problems))}</ol>")


def export_worksheet(problems: Sequence[Problem], title: str, has_solutions: bool = False) -> str:
    body = render(
        t"<h1>{title}</h1><p>{PRECISION_RULE}</p>{render_problems(problems, has_solutions)}"
    )
    return render_document(title, body)


def export_gift(problems: Sequence[Problem], title: str) -> str:
    """Return a numerical question for each problem, with its solution as general feedback."""

    def escape_text(text: str) -> str:
        return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text)

    def format_lines(*lines: str) -> str:
        return escape_text("<br>".join(render(t"{line}") for line in lines))

    def format_question(number: int, problem: Problem) -> str:
        answer, tolerance = (
            f"{x:.12f}".rstrip("0").rstrip(".")
            for x in (problem.answer, abs(problem.answer) * ROUNDING_TOLERANCE)
        )
        text = format_lines(*problem.given, f"{problem.question} {PRECISION_RULE}")
        name = escape_text(f"{title}, problem {number}")
        feedback = format_lines(*problem.solution)
        return f"::{name}::[html]{text} {{#{answer}:{tolerance}####{feedback}}}\n"

    return "\n".join(format_question(*item) for item in enumerate(problems, 1))
