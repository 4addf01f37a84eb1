"""What rendering needs besides a panel: the session, and the scope whose settings it updates."""

from dataclasses import dataclass
from typing import Any

from wordlab.core import Corpus
from wordlab.core.explain.links import is_short_corpus
from wordlab.core.pipeline import Pipeline

from .state.cache import OwnerCache
from .state.sessions import Scope, Session
from .state.settings import Changes, PagePipeline, Settings, apply_typed_texts
from .state.workspace import HELD_OUT
from .streamlit_patches import stop_if_superseded


@dataclass(frozen=True)
class PageContext:
    session: Session
    scope: Scope
    pipeline: PagePipeline
    is_embedded: bool = False  # only the figure and its controls are shown
    downloads: dict[str, Any] | None = None  # by file name, for the Export menu; or None

    @classmethod
    def from_scope(cls, session: Session, scope: Scope, is_embedded: bool = False) -> PageContext:
        settings = session.enter_scope(scope)
        scope = scope._replace(dataset=apply_typed_texts(scope.dataset, settings))
        held_out = session.workspace.datasets.get(HELD_OUT)
        pipeline = Pipeline(
            scope.dataset,
            settings,
            OwnerCache(scope.dataset.digest, session.key, stop_if_superseded),
            held_out if isinstance(held_out, Corpus) else None,
        )
        return cls(session, scope, pipeline, is_embedded)

    @property
    def settings(self) -> Settings:
        return self.pipeline.options

    def build_key(self, name: str) -> str:
        """Return a widget key that differs between scopes and between versions of a dataset.

        A short corpus changes with each keystroke, which must not rebuild the page.
        """
        version = "" if is_short_corpus(self.scope.dataset) else self.scope.dataset.digest[:8]
        return f"{name}-{self.scope.name.replace('-', '_')}_{version}"

    def update_settings(self, changes: Changes) -> None:
        self.session.update_settings(self.scope, changes)
