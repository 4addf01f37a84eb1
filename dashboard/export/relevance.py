"""Which of the user's text a view depends on. Exports and links omit the rest."""

from dataclasses import replace

from ..panel import Block, View, catch_input_errors
from ..state.settings import Changes, PagePipeline, Settings
from ..state.urls import select_private_settings
from .blocks import BlockExporter


def _render_view(view: View, pipeline: PagePipeline) -> object:
    def build_blocks() -> list[Block]:
        return view.build_panel(pipeline).arrange_blocks()

    exporter = BlockExporter(pipeline.options)
    return exporter.render_blocks(catch_input_errors(build_blocks)), exporter.components


def drop_unused_text(view: View, pipeline: PagePipeline, changes: Changes) -> Changes:
    """Return `changes` without the typed text that makes no difference to `view`."""
    expected = _render_view(view, pipeline)
    names = select_private_settings("", changes).keys() - {"texts"}
    unused = [
        name
        for name in names
        if _render_view(view, pipeline.replace_options(**{name: getattr(Settings, name)}))
        == expected
    ]
    return {name: value for name, value in changes.items() if name not in unused}


def uses_held_out_text(view: View, pipeline: PagePipeline) -> bool:
    without = replace(pipeline, held_out_corpus=None)
    return pipeline.options.hold == "file" and _render_view(view, without) != _render_view(
        view, pipeline
    )
