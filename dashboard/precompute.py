"""The views of a sample that a visitor is likely to ask for next."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

from wordlab.core.files.samples import load_samples
from wordlab.core.parallel import ProgressCallback
from wordlab.core.pipeline import Pipeline

from .panel import Control, Page, View, walk_blocks
from .state.cache import OwnerCache
from .state.idle import Task
from .state.settings import PagePipeline, build_preset


def list_tasks(current: Page, pages: Sequence[Page], sample: str) -> dict[Hashable, Task]:
    """Return the views and switches of the `current` page, and then the first view of each other.

    A `sample` of "" is each page's default. The user's own data is never computed ahead.
    """
    if sample and sample not in load_samples():
        return {}
    views = [(page, view) for page in pages if page is current for view in page.views]
    tasks: dict[Hashable, Task] = {}
    for function, pairs in (
        (_compute_view, views),
        (_compute_switches, views[:1]),
        (_compute_view, [(page, page.views[0]) for page in pages]),
    ):
        for page, view in pairs:
            name = sample or page.default_sample
            tasks[function, page.path, view.name, name] = partial(function, view, name)
    return tasks


def _build_pipeline(view: View, sample: str, progress: ProgressCallback) -> PagePipeline:
    dataset = load_samples()[sample].dataset
    settings = replace(build_preset(sample), view=view.name)
    cache = OwnerCache(dataset.digest, check_cancellation=partial(progress, 0))
    return Pipeline(dataset, settings, cache, progress=progress)


def _compute_view(view: View, sample: str, progress: ProgressCallback) -> None:
    view.build_panel(_build_pipeline(view, sample, progress))


def _compute_switches(view: View, sample: str, progress: ProgressCallback) -> None:
    pipeline = _build_pipeline(view, sample, progress)
    for block in walk_blocks(view.build_controls(pipeline)):
        if isinstance(block, Control) and block.is_switch:
            for value in block.get_choices():
                view.build_panel(pipeline.replace_options(**{block.setting: value}))
