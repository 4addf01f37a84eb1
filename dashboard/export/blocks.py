"""Blocks as HTML, with the input of each component that `standalone.js` mounts in it."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from wordlab.core.explain.marking import MAX_CAUSE_TOLERANCE, NO_CAUSE, list_replies

from ..component_data import build_component_data
from ..figures import html, markup
from ..figures.markup import Html, render
from ..panel import (
    AnswerBox,
    Block,
    Chart,
    Columns,
    Control,
    Deferred,
    Derivation,
    Explorer,
    Markup,
    Row,
    Table,
    Text,
)
from ..state.settings import SPECS, TYPES, Settings

MAX_PAGE_COUNT = 10  # of a table's pages, which are all exported as one


def convert_table(table: Table) -> Markup:
    """Return `table` without paging."""
    rows = table.frame.head(MAX_PAGE_COUNT * table.page_size)
    selected = (-1 if table.selected_row is None else table.selected_row) if table.on_pick else None
    content = html.render_plain_table(rows, table.name, selected, table.digits)
    if len(rows) < len(table.frame):
        note = markup.render_message(
            f"The first {len(rows):,} of {len(table.frame):,} rows.", "aside"
        )
        content = Html(content + note)
    on_pick = table.on_pick
    return Markup(table.name, [content], on_pick and (lambda row: on_pick(int(row))))


@dataclass
class BlockExporter:
    """Renders one state. Only `live_settings` and `pickable_names` have other states to go to."""

    settings: Settings
    live_settings: Collection[str] = ()
    pickable_names: Collection[str] = ()
    components: list[tuple[str, dict[str, Any]]] = field(default_factory=list)

    def render_blocks(self, blocks: Sequence[Block]) -> Html:
        return render(t"{list(map(self._render_block, blocks))}")

    def _render_block(self, block: Block) -> Html:
        data: dict[str, Any]
        match block:
            case Text():
                return markup.render_message(block.text, block.kind)
            case Table():
                return self._render_block(convert_table(block))
            case Markup() | Explorer() | Derivation():
                return self._add_component(*build_component_data(block))
            case Chart():
                data = {
                    "isChart": True,
                    "id": block.name,
                    "name": block.name,
                    "height": block.height,
                }
                return self._add_component("figure", data | json.loads(block.figure.to_json()))
            case Columns():
                widths = block.widths or [1] * len(block.columns)
                columns = [
                    t"<div class='wl-stack' "
                    t"style='flex-grow:{width}'>{self.render_blocks(blocks)}</div>"
                    for width, blocks in zip(widths, block.columns, strict=False)
                ]
                return render(t"<div class='wl-split'>{columns}</div>")
            case Row():
                return render(t"<div class='wl-row'>{self.render_blocks(block.blocks)}</div>")
            case Control():
                return self._render_control(block)
            case AnswerBox():
                replies = list_replies(block.pipeline, block.quantity)
                data = {"replies": [(str(value), *rest) for value, *rest in replies]}
                data |= {"noCause": NO_CAUSE, "maxCauseTolerance": MAX_CAUSE_TOLERANCE}
                return self._add_component("marking", data)
            case Deferred():
                return markup.render_message("This part runs only in the wordlab app.", "hint")
        return Html()

    def _add_component(self, script: str, data: dict[str, Any]) -> Html:
        self.components.append((script, data | {"pickable": data.get("id") in self.pickable_names}))
        return Html(
            f"<div data-component='{len(self.components) - 1}' "
            f"class='{'st-key-chart' if 'isChart' in data else ''}'></div>"
        )

    def _render_control(self, control: Control) -> Html:
        name, choices = control.setting, control.get_choices()
        value = getattr(self.settings, name) if control.value is None else control.value
        label = (control.label or SPECS[name].label).replace("`", "")
        if name not in self.live_settings:
            text = (
                ", ".join(map(str, value))
                if isinstance(value, tuple | list)
                else choices.get(value, value)
            )
            return render(
                t"<p class='wl-message aside'>{label}: <b>{text}</b> (fixed)</p>"
                if text != ""
                else t""
            )
        if TYPES[name] is bool:
            checked = t" checked" if value else t""
            return render(t"<label><input type='checkbox' name='{name}'{checked}> {label}</label>")
        options = [
            t"<option{t' selected' if item == value else t''}>{text}</option>"
            for item, text in choices.items()
        ]
        return render(t"<label>{label} <select name='{name}'>{options}</select></label>")
