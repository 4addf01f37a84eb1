"""The reply to a typed answer."""

import math

from wordlab.core.explain.diagnosis import (
    Diagnosis,
    describe_explanation,
    diagnose_answer,
    parse_answer,
)
from wordlab.core.explain.marking import ROUNDING_TOLERANCE, list_replies, select_reply
from wordlab.core.formatting import format_number

from .panel import Action, AnswerBox, Block, Row, Text


def mark_answer(box: AnswerBox, answer: str) -> list[Block]:
    if box.base_changes is None:
        is_right, reply = select_reply(list_replies(box.pipeline, box.quantity), answer)
        return [Text(reply, "done" if is_right else "hint")]
    diagnosis, blocks = _diagnose_quantity(box, answer)
    expected = format_number(diagnosis.expected)
    if diagnosis.agrees and not diagnosis.explanations:
        return [
            *blocks,
            Text(f"That agrees with {expected}, to the digits that you typed.", "done"),
        ]
    caveat = Text(f"{expected} rounds to {answer}, but another method gives just that.", "hint")
    blocks += [caveat] if diagnosis.agrees else []
    for index, explanation in enumerate(diagnosis.explanations):
        apply = Action("Apply", box.base_changes | explanation.changes, f"apply-{index}")
        sentence = Text(describe_explanation(explanation, answer), "summary")
        blocks.append(Row([sentence, apply]) if explanation.changes else sentence)
    message = (
        f"No likely convention or mistake gives {answer}. Check your counts, and any rounding on "
        "the way. With more digits, rarer causes can be tested too."
    )
    if math.isclose(parse_answer(answer)[0], diagnosis.expected, rel_tol=ROUNDING_TOLERANCE):
        message = f"That is within 1% of {expected}, so rounding on the way is the likely cause."
    return blocks or [Text(message, "hint")]


def _diagnose_quantity(box: AnswerBox, answer: str) -> tuple[Diagnosis, list[Block]]:
    """Return the diagnosis of the quantity that `answer` is for, and a notice if it is another."""
    if (other := box.quantity.below_one) and parse_answer(answer)[0] < 1:
        diagnosis = diagnose_answer(box.pipeline, other, answer)
        if diagnosis.agrees or diagnosis.explanations:
            return diagnosis, [Text(f"That is below 1, so it is checked as {other.description}.")]
    return diagnose_answer(box.pipeline, box.quantity, answer), []
