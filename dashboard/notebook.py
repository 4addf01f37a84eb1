"""The figure of any page, for a notebook or a file."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wordlab.core import Corpus, InputError
from wordlab.core.errors import check_choice
from wordlab.core.files.samples import Dataset, load_samples
from wordlab.core.pipeline import Pipeline

from .export.views import export_view
from .figures.markup import render
from .pages import CONTENT_PAGES
from .panel import Panel
from .state.settings import Settings, apply_typed_texts, build_preset, parse_settings


@dataclass(frozen=True, repr=False)
class Figure:
    """A view that a notebook displays. `panel` has its summary and derivation."""

    panel: Panel
    html: str

    def _repr_html_(self) -> str:
        return render(
            t"<iframe srcdoc='{self.html}' width='100%' height='640' style='border:0'></iframe>"
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that works offline."""
        Path(path).write_text(self.html, "utf-8")


def build_figure(page: str, corpus: Corpus | str | None = None, **settings: Any) -> Figure:
    """Return what a page shows.

    Args:
        page: The page's address, such as "similarity".
        corpus: A corpus, or the name of a sample. None is the page's own sample.
        settings: `view`, and any other setting by its name in links.
    """
    pages = {content.path: content for content in CONTENT_PAGES}
    page = str(page).removeprefix("/")
    check_choice("page", page, pages)
    source = pages[page].default_sample if corpus is None else corpus
    dataset: Dataset
    if isinstance(source, Corpus):
        dataset, preset, title = source, Settings(), repr(source).strip("<>")
    elif isinstance(source, str) and source in load_samples():
        dataset = load_samples()[source].dataset
        preset = build_preset(source)
        title = load_samples()[source].title
    else:
        raise InputError(f"corpus must be a Corpus or the name of a sample, got {corpus!r:.60}.")
    if "view" in settings:
        check_choice("view", settings["view"], [view.name for view in pages[page].views])
    options = replace(preset, **parse_settings(settings))
    pipeline = Pipeline(apply_typed_texts(dataset, options), options)
    view = pages[page].find_view(pipeline.options.view)
    return Figure(
        view.build_panel(pipeline), export_view(view, pipeline, pages[page].question, title)
    )
