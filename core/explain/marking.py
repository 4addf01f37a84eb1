"""Marking an answer against a list of values, which `marking.js` can do without a server too."""

import math
from typing import NamedTuple

from ..formatting import format_number
from .diagnosis import describe_explanation, list_likely_causes, parse_answer
from .quantities import AnyPipeline, Quantity

ROUNDING_TOLERANCE = 0.01  # relative; what rounding to three digits on the way can add up to
MAX_CAUSE_TOLERANCE = 0.05  # relative; with one digit, a match with a mistake is often chance
NO_CAUSE = "Not yet, and no likely mistake gives that. Check your counts."


class Reply(NamedTuple):
    """`message` answers a typed value that rounds from `value`, or is within `slack` of it."""

    value: float
    message: str
    is_right: bool = False
    slack: float = 0


def list_replies(pipeline: AnyPipeline, quantity: Quantity) -> list[Reply]:
    """Return the replies in the order in which they are tried."""
    expected = quantity.compute_value(pipeline)
    text = format_number(expected)
    slack = ROUNDING_TOLERANCE * abs(expected) if math.isfinite(expected) and expected % 1 else 0
    return [
        Reply(expected, f"Right, to the digits that you gave: it is {text}.", True),
        *(
            Reply(cause.value, f"Not yet. {describe_explanation(cause)}")
            for cause in list_likely_causes(pipeline, quantity)
        ),
        Reply(expected, f"Right, apart from rounding on the way: it is {text}.", True, slack),
    ]


def select_reply(replies: list[Reply], answer: str) -> tuple[bool, str]:
    """Return whether `answer` is right, and the message of the first reply that matches it.

    An exact match comes before one by rounding.
    """
    value, tolerance = parse_answer(answer)
    is_precise = not value % 1 or tolerance < MAX_CAUSE_TOLERANCE * abs(value)
    for reply in sorted(replies, key=lambda reply: not math.isclose(reply.value, value)):
        limit = max(tolerance, reply.slack) if reply.is_right or is_precise else 0
        if math.isclose(reply.value, value) or abs(reply.value - value) <= limit * (1 + 1e-9):
            return reply.is_right, reply.message
    return False, NO_CAUSE
