"""Every state that the switches and picks of a view can reach, computed ahead of time."""

import base64
import gzip
import html
import json
import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from wordlab.core import InputError

from ..figures.markup import Html, render
from ..panel import Block, Chart, Control, Derivation, Markup, PickHandler, Table, walk_blocks
from ..state.settings import PagePipeline
from .blocks import BlockExporter, convert_table

MAX_COMBINATIONS, MAX_STATES, MAX_PICKS = 80, 250, 50
MAX_STATE_CHARACTERS = 6_000_000  # of the states that one figure's picks add

type BlockBuilder = Callable[[PagePipeline], Sequence[Block]]


@dataclass(frozen=True)
class StateTable:
    """States by key: the index of each switch, then any figure's name and pick after a "|"."""

    settings: list[str]
    initial_key: str
    states: dict[str, dict[str, Any]]

    @property
    def has_chart(self) -> bool:
        return any(
            "isChart" in data for state in self.states.values() for _, data in state["components"]
        )

    def render_placeholder(self) -> Html:
        content = json.dumps([self.settings, self.initial_key, self.states], ensure_ascii=False)
        payload = base64.b64encode(gzip.compress(content.encode(), mtime=0)).decode()
        return render(t"<div class='wl-stack' data-states='{payload}'></div>")


def build_states(
    pipeline: PagePipeline, build_blocks: BlockBuilder, pick_timeout: float = math.inf
) -> StateTable:
    """Render each combination of the switches, and each pick in it, as far as the limits allow.

    A switch or a figure that exceeds them stays fixed, as do picks after `pick_timeout` seconds.
    """
    start, blocks = time.monotonic(), build_blocks(pipeline)
    deadline, controls = start + pick_timeout, _select_controls(blocks)
    names = [control.setting for control in controls]
    initial = [
        getattr(pipeline.options, c.setting) if c.value is None else c.value for c in controls
    ]
    initial_key = ",".join(
        str(list(c.get_choices()).index(v)) for c, v in zip(controls, initial, strict=True)
    )
    combinations = list(product(*(enumerate(control.get_choices()) for control in controls)))

    def render_state(
        variant: PagePipeline, pickable_names: Sequence[str], blocks: Sequence[Block]
    ) -> dict[str, Any]:
        exporter = BlockExporter(variant.options, names, pickable_names)
        return {"html": exporter.render_blocks(blocks), "components": exporter.components}

    states = {}
    for combination in combinations:
        key, changes = ",".join(str(index) for index, _ in combination), dict[str, Any]()
        for control, value, (_, new_value) in zip(controls, initial, combination, strict=True):
            changes |= (
                control.side_effects | {control.setting: new_value} if new_value != value else {}
            )
        variant = pipeline.replace_options(**changes)
        blocks = build_blocks(variant)
        size = len(json.dumps(render_state(variant, (), blocks)))
        max_pick_count = min(MAX_PICKS, MAX_STATE_CHARACTERS // (size * len(combinations)))
        pickable = [
            name
            for block in walk_blocks(blocks)
            if isinstance(block, Derivation) and block.previews
            for name in block.source.split()
        ]
        targets = {key: (variant, blocks)}
        for name, on_pick, picks in _list_picks(blocks):
            if len(picks) > min(max_pick_count, MAX_STATES // len(combinations) + 1 - len(targets)):
                continue
            with suppress(TimeoutError):
                results = _apply_picks(variant, build_blocks, on_pick, picks, deadline)
                targets |= {f"{key}|{name} {pick}": result for pick, result in results}
                pickable.append(name)
        for state_key, (target, target_blocks) in targets.items():
            states[state_key] = render_state(target, pickable, target_blocks)
    return StateTable(names, initial_key, states)


def _apply_picks(
    pipeline: PagePipeline,
    build_blocks: BlockBuilder,
    on_pick: PickHandler,
    picks: list[str],
    deadline: float,
) -> Iterator[tuple[str, tuple[PagePipeline, Sequence[Block]]]]:
    """Yield each valid pick with the state that it leads to. Raise `TimeoutError` at `deadline`."""
    for pick in picks:
        if time.monotonic() > deadline:
            raise TimeoutError
        with suppress(InputError):
            target = pipeline.replace_options(**on_pick(pick))
            yield pick, (target, build_blocks(target))


def _select_controls(blocks: Sequence[Block]) -> list[Control]:
    """Return the controls with the fewest choices, up to `MAX_COMBINATIONS` of them all."""
    controls = [
        block
        for block in walk_blocks(blocks)
        if isinstance(block, Control) and block.get_choices() and not block.is_fixed
    ]
    controls.sort(key=lambda control: len(control.get_choices()))
    while math.prod(len(control.get_choices()) for control in controls) > MAX_COMBINATIONS:
        controls.pop()
    return controls


def _list_picks(blocks: Sequence[Block]) -> Iterator[tuple[str, PickHandler, list[str]]]:
    for block in walk_blocks(blocks):
        block = convert_table(block) if isinstance(block, Table) else block
        if isinstance(block, Markup) and block.on_pick:
            picks = dict.fromkeys(re.findall("data-pick='([^']*)'", "".join(block.frames)))
            if picks:
                yield block.name, block.on_pick, list(map(html.unescape, picks))
        elif isinstance(block, Chart) and block.on_pick and block.figure.data[0].type == "heatmap":
            rows, columns = len(block.figure.data[0].z), len(block.figure.data[0].z[0])
            yield (
                block.name,
                block.on_pick,
                [f"{i},{j}" for i in range(rows) for j in range(columns)],
            )
