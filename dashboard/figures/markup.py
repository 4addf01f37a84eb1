"""Escaping, and running text: messages with their glossary terms, and typeset arithmetic."""

import re
from collections.abc import Sequence
from html import escape
from string.templatelib import Template

import regex

from wordlab.core.lm.dictionary import VISIBLE_SPACE

from .glossary import KEYS_BY_LABEL, split_at_terms

RIGHT_TO_LEFT = re.compile(
    "((?:[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+\u200c?(?: (?=[\u0590-\u08ff]))?)+)"
)
# Fractions, powers and roots of numbers. The name of a probability holds the user's words.
ARITHMETIC = regex.compile(
    r"""
    (?(DEFINE)
        (?<number> −?\d[\d,]*+(?:\.\d++)?(?:e[-+]\d++)? )
        (?<group> (?:ln|log[₀-₉]+)? \( (?: [\d.,\ +−×/^²] | (?&group) )++ \) )
        (?<operand> (?: (?&number) | (?&group) ) (?: \^(?&number) )? )
    )
    (?: P\(.*?\)(?=\ =) | “.*?” ) (*SKIP)(*F)
    | (?<![\w.,^]) (?<top>(?&operand)) \ /\  (?<bottom>(?&operand))
    | \^ (?<exponent> (?&number) | β )
    | √ (?<radicand> (?&operand) )
    """,
    regex.VERBOSE,
)


class Html(str):
    """Markup that is already escaped."""


def render(template: Template) -> Html:
    """Join a t-string, and escape each value that is not `Html`, a t-string or a list of them.

    >>> name = "<b>"
    >>> render(t"<p>{[name, t'<br>']}</p>")
    '<p>&lt;b&gt;<br></p>'
    """
    parts: list[str] = []
    _append_markup(parts, template)
    return Html("".join(parts))


def _append_markup(parts: list[str], value: object, format_spec: str = "") -> None:
    if isinstance(value, Template):
        for part in value:
            if isinstance(part, str):
                parts.append(part)
            else:
                _append_markup(parts, part.value, part.format_spec)
    elif isinstance(value, list):
        for item in value:
            _append_markup(parts, item)
    else:
        parts.append(value if isinstance(value, Html) else escape(format(value, format_spec)))


def select_class(is_selected: bool) -> str:
    return "selected" if is_selected else ""


def isolate_text(value: object) -> Template:
    """Isolate user text, so that a right-to-left word does not reorder its neighbours."""
    return t"<bdi>{VISIBLE_SPACE if value == ' ' else str(value)}</bdi>"


def isolate_runs(sentence: str) -> list[Template | str]:
    """Isolate the right-to-left runs inside a left-to-right sentence or formula."""
    parts = RIGHT_TO_LEFT.split(sentence)
    return [isolate_text(part) if index % 2 else part for index, part in enumerate(parts)]


def render_label(label: str) -> Html:
    """`label`, with its definition if the glossary has one."""
    key = KEYS_BY_LABEL.get(label)
    return render(t"<a href='#term-{key}'>{label}</a>" if key else t"{label}")


def _render_sentence(text: str) -> list[object]:
    return [render_label(part) if key else isolate_runs(part) for part, key in split_at_terms(text)]


def _typeset_line(line: str) -> list[object]:
    """The plain notation stays in the markup, unseen, for copying and for screen readers."""

    def typeset_operand(text: str) -> list[object]:
        if text.startswith("(") and text.endswith(")"):
            return [t"<i>(</i>", _typeset_line(text[1:-1]), t"<i>)</i>"]
        return _typeset_line(text)

    parts: list[object] = []
    offset = 0
    for match in ARITHMETIC.finditer(line):
        parts.append(_render_sentence(line[offset : match.start()]))
        if match["top"]:
            top, bottom = typeset_operand(match["top"]), typeset_operand(match["bottom"])
            parts.append(
                t"<span class='wl-fraction'><span>{top}</span><i> / "
                t"</i><span>{bottom}</span></span>"
            )
        elif match["exponent"]:
            parts.append(t"<i>^</i><sup>{match['exponent']}</sup>")
        else:
            parts.append(t"√<span class='wl-radicand'>{typeset_operand(match['radicand'])}</span>")
        offset = match.end()
    return [*parts, _render_sentence(line[offset:])]


def render_derivation(lines: Sequence[str], heading: str = "") -> Html:
    title = t"<strong>{isolate_runs(heading)}</strong>" if heading else t""
    steps = [t"<div>{_typeset_line(line)}</div>" for line in lines]
    return render(t"<div class='wl-derivation'>{title}{steps}</div>")


def render_message(message: str, kind: str) -> Html:
    role = {"error": t" role='alert' tabindex='0'", "done": t" role='status'"}.get(kind, t"")
    content = _render_sentence(message) if kind in ("summary", "aside") else isolate_runs(message)
    return render(t"<p class='wl-message {kind}'{role}>{list(content)}</p>")


def render_columns(*columns: Html | list[Html], kind: str = "") -> Html:
    """Lay `columns` side by side or, on a narrow screen, one below another."""
    items = [t"<div class='wl-stack'>{column}</div>" for column in columns]
    return render(t"<div class='wl-columns {kind}'>{items}</div>")
