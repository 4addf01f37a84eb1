"""Views as plain values. Pages build these, and `ui` or `export` renders them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from wordlab.core import Corpus, InputError
from wordlab.core.explain.links import LinkedToken
from wordlab.core.explain.quantities import Quantity
from wordlab.core.files.csv_export import to_csv
from wordlab.core.formatting import format_number
from wordlab.core.pipeline import Pipeline
from wordlab.core.search.neighbours import append_metadata

from .context import PageContext
from .state.sessions import Scope, Session
from .state.settings import SPECS, TYPES, Changes, PagePipeline, Settings

type PickHandler = Callable[[str], Changes]  # receives the `data-pick` of the clicked element
type Block = (
    Text | Derivation | Markup | Chart | Explorer | Table
    | Columns | Row | Menu | Deferred | Control | Action | Link | Download | Custom | AnswerBox
)  # fmt: skip


@dataclass(frozen=True)
class Text:
    text: str
    kind: str = "aside"  # or "summary", "heading", "hint", "done" or "error"


@dataclass(frozen=True)
class Derivation:
    lines: Sequence[str]
    heading: str = ""
    source: str = ""  # the name of a figure
    previews: Mapping[str, str] = field(default_factory=dict)  # HTML for each pick in that figure


@dataclass(frozen=True)
class Slider:
    """Selects one of the precomputed frames of a `Markup`, with no request to the server."""

    setting: str
    label: str
    values: Sequence[float]
    value_labels: Sequence[str]
    index: int
    can_play: bool = False

    @classmethod
    def from_setting(cls, settings: Settings, name: str) -> Slider:
        """Offer the declared stops of the setting `name`, and its current value."""
        value = getattr(settings, name)
        stops = sorted({*SPECS[name].stops, value})
        return cls(
            name, SPECS[name].label, stops, list(map(format_number, stops)), stops.index(value)
        )


@dataclass(frozen=True)
class Markup:
    """HTML or SVG from `figures`: a frame for each item in the product of the sliders' stops."""

    name: str
    frames: Sequence[str]
    on_pick: PickHandler | None = None
    sliders: Sequence[Slider] = ()


@dataclass(frozen=True)
class Chart:
    name: str
    figure: go.Figure
    height: int = 420
    on_pick: PickHandler | None = None  # receives a heatmap's "row,column"


@dataclass(frozen=True)
class Explorer:
    """The perplexity curves, with sliders for n and α."""

    grid_json: str
    position: tuple[int, int]  # n, and the index of α
    on_release: Callable[[int, int], Changes]


@dataclass(frozen=True)
class Table:
    """A paged table, which is also offered as a CSV download."""

    name: str
    frame: pd.DataFrame
    digits: int = 4
    selected_row: int | None = None
    on_pick: Callable[[int], Changes] | None = None  # receives the index of the row
    page_size: int = 60
    corpus: Corpus | None = None  # if the rows are its documents

    def build_export(self) -> pd.DataFrame:
        return append_metadata(self.frame, self.corpus) if self.corpus else self.frame


@dataclass(frozen=True)
class Columns:
    columns: Sequence[Sequence[Block]]
    widths: Sequence[int] = ()
    has_border: bool = False


@dataclass(frozen=True)
class Row:
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Menu:
    """Blocks behind a button. They are built only while it is open, which keeps reruns short."""

    label: str
    key: str
    build_blocks: Callable[[], Sequence[Block]]
    is_inline: bool = False  # an expander in place of a popover


@dataclass(frozen=True)
class Deferred:
    """Blocks that are built only after the user has agreed to `notice` by pressing `label`."""

    label: str
    notice: str
    build_blocks: Callable[[], Sequence[Block]]


@dataclass(frozen=True)
class Control:
    """The widget of a setting. The other fields override the setting's declaration."""

    setting: str
    width: int | None = None
    value: Any = None  # the effective value, where the setting leaves the choice to the page
    label: str = ""
    choices: Mapping[Any, str] | None = None
    bounds: tuple[int, int] | None = None
    side_effects: Changes = field(default_factory=dict)  # applied with every change
    is_segmented: bool = False  # the labels are then Markdown, so they must not be user text
    hides_label: bool = False
    placeholder: str = ""
    is_one_line: bool = False
    is_fixed: bool = False  # an export shows only its value

    @property
    def is_switch(self) -> bool:
        return self.is_segmented or TYPES[self.setting] is bool

    def get_choices(self) -> Mapping[Any, str]:
        """Return the values of a control that selects one from a list, or else none."""
        if TYPES[self.setting] is bool:
            return {False: "off", True: "on"}
        is_single = TYPES[self.setting] in (int, str)
        return (self.choices or SPECS[self.setting].choices or {}) if is_single else {}


@dataclass(frozen=True)
class Action:
    label: str
    changes: Changes
    key: str = ""
    is_primary: bool = False


@dataclass(frozen=True)
class Link:
    """A button that applies `changes` and opens the page at `path`."""

    label: str
    path: str
    changes: Changes
    icon: str = "search"


@dataclass(frozen=True)
class Download:
    label: str
    file_name: str
    build_content: Callable[[], bytes | str]  # called when the button is pressed

    @classmethod
    def from_frame(
        cls, name: str, get_frame: Callable[[], pd.DataFrame], label: str = ""
    ) -> Download:
        return cls(
            label or f"{name.replace('-', ' ').capitalize()} as CSV",
            f"{name}.csv",
            lambda: to_csv(get_frame()),
        )


@dataclass(frozen=True)
class AnswerBox:
    """A field for the value of `quantity` under `pipeline`. A wrong one gets its likely cause."""

    quantity: Quantity
    pipeline: Pipeline[Any]
    base_changes: Changes | None = None  # if given, a cause has a button that applies it
    key: str = ""  # a new key empties the field


@dataclass(frozen=True)
class Custom:
    """Streamlit calls that have no block type, such as an uploader. Exports omit them."""

    render: Callable[[PageContext], object]


@dataclass(frozen=True)
class Panel:
    """One view of one dataset."""

    result: Any  # a `Call`, or a list of them: what the figure shows, and the source of its code
    figure: Block
    summary: str = ""
    derivation: Derivation | None = None
    table: Block | None = None
    widths: Sequence[int] = ()  # if given, the derivation and the table are beside the figure
    notes: Sequence[Block] = ()
    details: Sequence[Block] = ()  # the projector view and lessons omit these
    downloads: Sequence[Download] = ()
    quantity: Quantity | None = None  # for "Why is my answer different?"
    quantity_options: Changes = field(default_factory=dict)  # that give the displayed value

    def arrange_blocks(self) -> list[Block]:
        """Return the figure, summary, derivation, table and notes in their layout."""
        summary: list[Block] = [Text(self.summary, "summary")] if self.summary else []
        derivation, table = ([block] if block else [] for block in (self.derivation, self.table))
        if self.widths and derivation:
            left, right = [self.figure, *self.notes], [*summary, *derivation, *table]
            return [Columns([left, right], self.widths)]
        if self.widths:
            return [Columns([[self.figure], table], self.widths), *summary, *self.notes]
        if summary and derivation:
            return [self.figure, Columns([derivation, [*summary, *self.notes]], (2, 3)), *table]
        return [self.figure, *derivation, *summary, *table, *self.notes]


type PanelBuilder = Callable[[PagePipeline], Panel]


@dataclass(frozen=True)
class View:
    name: str  # the value of the `view` setting
    label: str
    build_panel: PanelBuilder
    build_controls: Callable[[PagePipeline], Sequence[Block]] = lambda _: ()


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    question: str
    views: Sequence[View] = ()
    lesson_figures: Mapping[str, PanelBuilder] = field(default_factory=dict)
    default_sample: str = "shakespeare"
    # The tokens of each document, which a short corpus shows beside its editable text.
    link_tokens: Callable[[PagePipeline], Sequence[Sequence[LinkedToken]]] | None = None
    # For a page that is more than its views:
    render: Callable[[PageContext, Page], None] | None = None
    select_scope: Callable[[Session], Scope] | None = None

    def find_view(self, name: str) -> View:
        return next((view for view in self.views if view.name == name), self.views[0])


def walk_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield `blocks`, and the blocks in their rows and columns."""
    for block in blocks:
        yield block
        if isinstance(block, Row | Columns):
            yield from walk_blocks(
                block.blocks if isinstance(block, Row) else chain(*block.columns)
            )


def catch_input_errors(build_blocks: Callable[[], Sequence[Block]]) -> Sequence[Block]:
    """Return the blocks, or the message of the `InputError` that prevented them."""
    try:
        return build_blocks()
    except InputError as error:
        return [Text(str(error), "hint")]
