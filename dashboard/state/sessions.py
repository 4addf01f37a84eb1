"""The state of each browser tab: its workspace, its undo history and its expiry."""

import secrets
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from wordlab.core import Corpus, InputError
from wordlab.core.files.samples import Dataset, load_samples
from wordlab.core.options import BY_DOCUMENT
from wordlab.core.text.corpus import match_labels

from .. import ASSETS
from . import limits
from .cache import CACHE
from .settings import SPECS, Changes, Settings, build_preset
from .urls import Query, parse_query, select_private_settings
from .workspace import SLOT_TITLES, Workspace

EXPIRY_SECONDS = 600  # after a tab disconnects
MAX_UNDO_STEPS = 10
TYPING = "the typing"
START_SAMPLE = "owls"  # of the first screen
SHAPE_SETTINGS = ("only_column", "only", "period", "group", "cut", "parts")

_sessions: dict[str, Session] = {}  # those that hold datasets, by key
_lock = threading.RLock()


@dataclass
class LaunchConfig:
    """What the command line gives to every session."""

    workspace: Workspace = field(default_factory=Workspace)
    lesson_directory: Path = ASSETS / "lessons"

    @property
    def has_own_lessons(self) -> bool:
        return self.lesson_directory != LaunchConfig.lesson_directory


LAUNCH_CONFIG = LaunchConfig()


class Scope(NamedTuple):
    """The dataset that a page shows, and the name under which its settings are stored."""

    name: str
    dataset: Dataset
    preset: Settings
    sample: str = ""  # the sample or slot of `dataset`, if it has one


class UndoStep(NamedTuple):
    workspace: Workspace
    action: str


class ShownMessages(NamedTuple):
    messages: list[tuple[str, str]]
    path: str
    workspace: weakref.ref[Workspace]


@dataclass(eq=False)
class Session:
    workspace: Workspace = field(default_factory=Workspace)
    undo_steps: list[UndoStep] = field(default_factory=list)
    redo_steps: list[UndoStep] = field(default_factory=list)
    messages: list[tuple[str, str]] = field(default_factory=list)  # kind and text, not yet shown
    shown: ShownMessages | None = None
    file_errors: list[str] = field(default_factory=list)  # listed until they are dismissed
    key: str = field(default_factory=secrets.token_urlsafe)  # finds this session after a reload
    link: tuple[Changes, bool] | None = None  # unapplied settings, and whether they are complete
    previous_scope: str = ""  # a corpus without settings inherits those of this scope
    example_digest: str = ""  # of the last documents that came from a lesson
    expiry_timer: threading.Timer | None = None
    close_connection: Callable[[], bool] = lambda: True  # False if the tab has reconnected

    @property
    def lacks_dataset(self) -> bool:
        """Whether the address names the user's own data, which this session does not hold."""
        sample = self.workspace.sample
        return sample in SLOT_TITLES and sample not in self.workspace.datasets

    def collect_messages(self, path: str) -> list[tuple[str, str]]:
        """Return the latest messages, until the page at `path` is left or the workspace changes.

        A rerun alone must not clear them, since the browser's scripts cause reruns too.
        """
        shown = self.shown
        if self.messages or not (
            shown and shown.path == path and shown.workspace() is self.workspace
        ):
            shown = ShownMessages(self.messages, path, weakref.ref(self.workspace))
            self.shown, self.messages = shown, []
        return shown.messages

    def open_link(self, query: Query, is_complete: bool = False) -> None:
        """Adopt the sample of `query`. Its settings apply to the next scope that is entered."""
        changes, errors = parse_query(query)
        sample = query.get("sample", ["" if is_complete else self.workspace.sample])[-1]
        if sample not in ("", *SLOT_TITLES, *load_samples()):
            errors.append(f"There is no sample called “{sample[:40]}”, so another is shown.")
            sample = self.workspace.sample
        self.messages += [("error", error) for error in errors]
        is_complete = is_complete or "sample" in query
        workspace = replace(self.workspace, sample=sample)
        workspace = replace(workspace, shared={}) if is_complete else workspace
        # The shared settings apply now, since they select the scope of a lesson.
        shared = workspace.update_settings("", Settings(), changes).shared
        self.workspace, self.link = replace(workspace, shared=shared), (changes, is_complete)

    def select_scope(self, default_sample: str) -> Scope:
        sample = self.workspace.sample or default_sample
        dataset = self.workspace.datasets.get(sample) or load_samples()[sample].dataset
        return Scope(sample, dataset, build_preset(sample), sample)

    def enter_scope(self, scope: Scope) -> Settings:
        """Apply a pending link or inherit the previous settings, and return those of `scope`."""
        workspace, samples = self.workspace, load_samples()
        is_corpus = scope.name in SLOT_TITLES or (
            scope.name in samples and not samples[scope.name].is_example
        )
        if is_corpus and scope.name not in workspace.changes:
            inherited = _drop_selection(workspace.changes.get(self.previous_scope, {}))
            workspace = workspace.reset_settings(scope.name, inherited)
        if self.link:
            changes, is_complete = self.link
            if is_complete:  # a link omits the settings that hold the user's own text
                private = select_private_settings(scope.sample, workspace.get_changes(scope.name))
                workspace = workspace.reset_settings(scope.name, private)
            workspace = workspace.update_settings(scope.name, scope.preset, changes)
        self.workspace, self.link = workspace, None
        self.previous_scope = scope.name if is_corpus else self.previous_scope
        settings = replace(scope.preset, **workspace.get_changes(scope.name))
        columns = scope.dataset.metadata if isinstance(scope.dataset, Corpus) else ()
        if settings.only_column not in (*columns, BY_DOCUMENT):
            settings = replace(settings, only_column="", only=())
        return settings if settings.group in columns else replace(settings, group="")

    def update_settings(self, scope: Scope, changes: Changes) -> None:
        self.workspace = self.workspace.update_settings(scope.name, scope.preset, changes)

    def reset_settings(self, scope: Scope) -> None:
        """Reset all but the filter, grouping and cut or, if only those are set, reset them."""
        changes = self.workspace.changes.get(scope.name, {})
        kept = {name: changes[name] for name in SHAPE_SETTINGS if name in changes}
        self.workspace = self.workspace.reset_settings(scope.name, {} if kept == changes else kept)

    def select_sample(self, sample: str) -> None:
        """Show `sample`. A worked example opens on the book's settings, unless it was edited."""
        self.workspace = replace(self.workspace, sample=sample)
        is_edited = self.workspace.has_typed_texts(sample)
        if sample in load_samples() and load_samples()[sample].is_example and not is_edited:
            self.workspace = self.workspace.reset_settings(sample, {})

    def put_dataset(self, slot: str, dataset: Dataset | None, action: str) -> None:
        """Replace or remove the dataset in `slot`, and show it. `action` names the undo step."""
        workspace = self.workspace
        datasets = {other: value for other, value in workspace.datasets.items() if other != slot}
        workspace = replace(workspace, datasets=datasets | {slot: dataset} if dataset else datasets)
        if slot in SLOT_TITLES:
            workspace = replace(workspace, sample=slot if dataset else "")
        if slot in workspace.changes:
            workspace = workspace.reset_settings(
                slot, _adapt_settings(workspace.changes[slot], dataset)
            )
        self.commit_workspace(workspace, action)

    def type_text(self, scope: Scope, row: int, text: str) -> None:
        """Replace the text at index `row` of a short corpus. A sample keeps it as a setting."""
        assert isinstance(scope.dataset, Corpus)
        corpus = scope.dataset
        if scope.name not in SLOT_TITLES:
            texts = (*corpus.texts[:row], text or " ", *corpus.texts[row + 1 :])
            original = load_samples()[scope.sample or START_SAMPLE].dataset
            self.update_settings(
                scope, {"texts": () if texts == getattr(original, "texts", ()) else texts}
            )
        elif text.strip():
            steps, edited = self.undo_steps, corpus.edit_document(row, corpus.names[row], text)
            self.commit_workspace(
                replace(self.workspace, datasets=self.workspace.datasets | {scope.name: edited}),
                TYPING,
            )
            if steps and steps[-1].action == TYPING:  # consecutive keystrokes are one step
                self.undo_steps = steps

    def commit_workspace(self, workspace: Workspace, action: str) -> None:
        """Make `workspace` current as one undo step, if the server has room for its datasets."""
        with _lock:
            previous = _collect_datasets()
            added = {data.digest: data for data in workspace.datasets.values()}
            check_storage_quota(
                sum(data.nbytes for key, data in added.items() if key not in previous)
            )
            steps = [*self.undo_steps, UndoStep(self.workspace, action)]
            size = sum(dataset.nbytes for dataset in added.values())
            step_count = min(max(limits.MAX_SESSION_BYTES // 20 // max(size, 1), 1), MAX_UNDO_STEPS)
            self.workspace, self.undo_steps, self.redo_steps = workspace, steps[-step_count:], []
            _sessions[self.key] = self
            _evict_results(previous)

    def undo_action(self) -> None:
        self._move_step(self.undo_steps, self.redo_steps)

    def redo_action(self) -> None:
        self._move_step(self.redo_steps, self.undo_steps)

    def _move_step(self, source: list[UndoStep], target: list[UndoStep]) -> None:
        if source:
            workspace, action = source.pop()
            target.append(UndoStep(self.workspace, action))
            self.workspace = replace(workspace, shared=self.workspace.shared)

    def restore_session(self, key: str) -> bool:
        """Take over the state that this tab had before a reload, if the server still holds it."""
        with _lock:
            if earlier := _sessions.get(key):
                self.adopt_workspace(earlier.workspace)
                self.undo_steps = [*earlier.undo_steps, *self.undo_steps]
                self.redo_steps = list(earlier.redo_steps)
                self.file_errors = list(earlier.file_errors)
        return bool(earlier)

    def adopt_workspace(self, workspace: Workspace) -> None:
        """Continue from `workspace`. Documents that were added meanwhile remain an undo step."""
        has_changes = bool(self.undo_steps)
        self.commit_workspace(replace(workspace, shared={}), "restoring your earlier work")
        self.undo_steps = self.undo_steps if has_changes else []

    def cancel_expiry(self, close_connection: Callable[[], bool]) -> None:
        self.close_connection = close_connection
        if self.expiry_timer:
            self.expiry_timer.cancel()

    def schedule_expiry(self) -> None:
        self.expiry_timer = threading.Timer(EXPIRY_SECONDS, self._expire)
        self.expiry_timer.daemon = True
        self.expiry_timer.start()

    def _expire(self) -> None:
        if not self.close_connection():
            self.schedule_expiry()
            return
        CACHE.release_user(self.key)
        with _lock:
            previous = _collect_datasets()
            _sessions.pop(self.key, None)
            self.workspace, self.undo_steps, self.redo_steps = Workspace(), [], []
            _evict_results(previous)


def check_storage_quota(byte_count: int) -> None:
    """Raise `InputError` if adding `byte_count` bytes would exceed `MAX_SESSION_BYTES`."""
    with _lock:
        used_bytes = sum(dataset.nbytes for dataset in _collect_datasets().values())
    if byte_count and byte_count + used_bytes > limits.MAX_SESSION_BYTES:
        raise InputError(
            "There is no room for that: the users of this server share "
            f"{limits.MAX_SESSION_BYTES // 10**6:,} MB of text. Nothing you had loaded was lost. "
            "Load less, or try again later."
        )


def _drop_selection(changes: Changes) -> Changes:
    return {name: value for name, value in changes.items() if not SPECS[name].is_selection}


def _adapt_settings(changes: Changes, dataset: Dataset | None) -> Changes:
    """After an edit, keep only the search, grouping, labels and a matching filter as selected."""
    if dataset is None:  # typed text goes with the documents
        private = select_private_settings("", changes)
        changes = {name: value for name, value in changes.items() if name not in private}
    if not isinstance(dataset, Corpus):
        return _drop_selection(changes)
    kept = {*SHAPE_SETTINGS, "queries", "across", "label", "unknown", "class_threshold"}
    kept |= {name for name in SPECS if "label_value" in name}
    column, values = changes.get("only_column", ""), changes.get("only", ())
    if column == BY_DOCUMENT:
        column = None
    if (
        column not in (None, *dataset.metadata)
        or not match_labels(dataset.metadata, dataset.names, column, values).any()
    ):
        kept.remove("only")
    return _drop_selection(changes) | {name: changes[name] for name in changes if name in kept}


def _collect_datasets() -> dict[str, Dataset]:
    return {
        dataset.digest: dataset
        for session in _sessions.values()
        for workspace, _ in [(session.workspace, ""), *session.undo_steps, *session.redo_steps]
        for dataset in workspace.datasets.values()
    }


def _evict_results(previous_datasets: dict[str, Dataset]) -> None:
    """Evict the cached results of each dataset that no session holds any longer."""
    for digest in previous_datasets.keys() - _collect_datasets().keys():
        CACHE.evict_owner(digest)
