"""Widgets that are bound to settings."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any, get_args

import streamlit as st

from wordlab.core import InputError
from wordlab.core.formatting import abbreviate_labels
from wordlab.core.text.corpus import deduplicate_names

from ..context import PageContext
from ..figures.glossary import GLOSSARY, KEYS_BY_LABEL
from ..panel import Control
from ..state.settings import SPECS, TYPES, parse_setting

MAX_LISTED_CHOICES = 2000
MAX_CHOICE_LENGTH = 60
MAX_TEXT_LENGTH = 20_000


def render_control(context: PageContext, control: Control) -> None:
    """Render the widget that suits the type of `control.setting`."""
    spec, value_type = SPECS[control.setting], TYPES[control.setting]
    value = getattr(context.settings, control.setting) if control.value is None else control.value
    label, choices = control.label or spec.label, control.choices or spec.choices
    options: dict[str, Any] = {"width": control.width} if control.width else {}
    if control.hides_label or control.is_segmented:
        options["label_visibility"] = "collapsed"
    elif key := KEYS_BY_LABEL.get(label):
        options["help"] = GLOSSARY[key].definition.replace("<", "\\<")

    def bind(
        shown: Any, convert: Callable[[Any], Any] = lambda value: value, variant: object = ""
    ) -> dict[str, Any]:
        return options | _bind_setting(context, control, shown, convert, variant)

    if value_type is bool:
        st.toggle(label, value, **bind(value))
    elif choices and control.is_segmented:
        format_choice = choices.__getitem__
        st.segmented_control(
            label,
            list(choices),
            default=value,
            required=True,
            format_func=format_choice,
            **bind(value),
        )
    elif choices:
        _render_choices(label, choices, value, bind)
    elif value_type in (int, float):
        low, high = map(value_type, control.bounds or spec.bounds or ())
        if value_type is float:
            options |= {"step": spec.step or 0.001, "format": "%g"}
        st.number_input(label, low, high, value_type(value), **bind(value, variant=high))
    elif get_args(value_type) == (float, ...):
        text = " ".join(f"{item:g}" for item in value)
        st.text_input(
            label,
            text,
            placeholder=spec.placeholder,
            **bind(text, lambda typed: typed.replace(",", " ").split()),
        )
    elif get_args(value_type):
        text = ", ".join(value)
        st.text_input(label, text, placeholder=spec.placeholder, **bind(text, _split_entries))
    elif spec.is_multiline and not control.is_one_line:
        st.text_area(
            label, value, "content", MAX_TEXT_LENGTH, placeholder=spec.placeholder, **bind(value)
        )
    else:
        options["live"] = spec.is_live and "200ms"
        st.text_input(
            label,
            value,
            MAX_TEXT_LENGTH,
            placeholder=control.placeholder or spec.placeholder,
            **bind(value),
        )


def _split_entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


def _render_choices(
    label: str, choices: Mapping[Any, str], value: Any, bind: Callable[..., dict[str, Any]]
) -> None:
    """A list of literal labels. Past `MAX_LISTED_CHOICES`, a typed label is searched."""
    is_multiple = isinstance(value, list | tuple)
    selected = [item for item in (value if is_multiple else [value]) if item in choices]
    listed = list(dict.fromkeys([*islice(choices, MAX_LISTED_CHOICES), *selected]))
    abbreviations = abbreviate_labels([choices[item] for item in listed], MAX_CHOICE_LENGTH)
    labels = deduplicate_names([abbreviations[choices[item]] for item in listed])
    values_by_label = dict(zip(labels, listed, strict=True))
    shown = [labels[listed.index(item)] for item in selected]

    def find_value(text: str) -> Any:
        if text in values_by_label:
            return values_by_label[text]
        matches = [item for item, name in choices.items() if text.casefold() in name.casefold()]
        if not matches:
            raise InputError(f"Nothing under “{label}” contains “{text}”.")
        return min(matches, key=lambda item: len(choices[item]))

    options: dict[str, Any] = {}
    if len(listed) < len(choices):
        label += f" (type any of {len(choices):,})"
        options["accept_new_options"] = True
    if is_multiple:
        binding = bind(shown, lambda texts: list(map(find_value, texts)), labels)
        st.multiselect(label, labels, shown, placeholder="none chosen", **options, **binding)
    else:
        st.selectbox(
            label, labels, labels.index(shown[0]), **options, **bind(shown[0], find_value, labels)
        )


def _bind_setting(
    context: PageContext,
    control: Control,
    value: Any,
    convert: Callable[[Any], Any],
    variant: object,
) -> dict[str, Any]:
    """Return the `key` and `on_change` of a widget that shows `value`.

    A widget keeps its own state, so it gets a new key when the setting has changed elsewhere, and
    when its `variant`, such as its list of choices, has.
    """
    name, revisions = control.setting, st.session_state.setdefault("revisions", {})
    prefix = f"{context.build_key(name)}_{hash((variant, control.width)) % 10**8}"
    if st.session_state.get(f"{prefix}_{revisions.setdefault(name, 0)}", value) != value:
        revisions[name] += 1
    key = f"{prefix}_{revisions[name]}"

    def handle_change() -> None:
        try:
            parsed = parse_setting(name, convert(st.session_state[key]))
            context.update_settings(control.side_effects | {name: parsed})
        except InputError as error:
            context.session.messages.append(("error", str(error)))

    return {"key": key, "on_change": handle_change}
