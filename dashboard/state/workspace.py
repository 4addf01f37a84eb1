"""A user's datasets and settings, and the `.wordlab` file that saves them."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from wordlab.core import InputError
from wordlab.core.files.corpus_json import (
    MALFORMED_ERRORS,
    check_string,
    deserialize_corpus,
    serialize_corpus,
)
from wordlab.core.files.count_tables import CountTable
from wordlab.core.files.samples import Dataset, load_samples

from .settings import SHARED_SETTINGS, Changes, Settings, build_preset, parse_settings

EXTENSION = ".wordlab"
VERSION = 2

OWN, HELD_OUT = "own", "held-out"
SLOT_TITLES = {
    OWN: "Your documents",
    "own-terms": "Your term counts",
    "own-ngrams": "Your n-gram counts",
}


@dataclass(frozen=True)
class Workspace:
    """An immutable snapshot, which is also one step of the undo history.

    A scope is a sample's name, a slot or a lesson step. Each scope has its own settings.
    """

    sample: str = ""  # a sample's name or a slot; "" lets each page open on its default
    datasets: dict[str, Dataset] = field(default_factory=dict)  # by slot
    changes: dict[str, Changes] = field(default_factory=dict)  # from the preset, by scope
    shared: Changes = field(default_factory=dict)  # the values of `SHARED_SETTINGS`

    def get_changes(self, scope: str) -> Changes:
        return self.shared | self.changes.get(scope, {})

    def has_typed_texts(self, scope: str) -> bool:
        """Whether the user has typed over the documents of a sample."""
        return bool(self.changes.get(scope, {}).get("texts"))

    def update_settings(self, scope: str, preset: Settings, changes: Changes) -> Workspace:
        """Store only the values that differ from `preset`, so that links stay short."""
        merged = self.get_changes(scope) | changes
        merged = {name: value for name, value in merged.items() if value != getattr(preset, name)}
        shared = {name: merged.pop(name) for name in SHARED_SETTINGS if name in merged}
        return replace(self, changes=self.changes | {scope: merged}, shared=shared)

    def reset_settings(self, scope: str, kept: Changes) -> Workspace:
        """Replace the settings of `scope` by `kept`. The shared settings stay."""
        kept = {name: value for name, value in kept.items() if name not in SHARED_SETTINGS}
        return replace(self, changes=self.changes | {scope: kept})


def serialize_workspace(workspace: Workspace) -> bytes:
    """Every setting is written out, so that a later change of defaults changes no result."""

    def resolve_settings(scope: str) -> Changes:
        return asdict(replace(build_preset(scope), **workspace.get_changes(scope)))

    other_slots = workspace.datasets.keys() & SLOT_TITLES.keys() - {workspace.sample}
    content = {
        "format": "wordlab",
        "version": VERSION,
        "sample": workspace.sample,
        "settings": resolve_settings(workspace.sample),
        "other_settings": {slot: resolve_settings(slot) for slot in sorted(other_slots)},
        "own": serialize_datasets(workspace.datasets),
    }
    return json.dumps(content, ensure_ascii=False, indent=1).encode()


def deserialize_workspace(file_name: str, data: bytes) -> Workspace:
    try:
        content = json.loads(data)
        if content["version"] > VERSION:
            raise InputError("it was saved by a newer wordlab. Upgrade to open it.")
        workspace = Workspace(content["sample"], deserialize_datasets(content["own"]))
        scopes = content.get("other_settings", {}) | {workspace.sample: content["settings"]}
        for scope, settings in scopes.items():
            if scope not in (*workspace.datasets.keys() - {HELD_OUT}, *load_samples()):
                raise InputError("it names a sample that wordlab does not have.")
            workspace = workspace.update_settings(
                scope, build_preset(scope), parse_settings(settings)
            )
    except InputError as error:
        raise InputError(f"{file_name}: {error}") from error
    except MALFORMED_ERRORS as error:
        raise InputError(
            f"{file_name}: it is damaged, or not a file that wordlab saved."
        ) from error
    return workspace


def serialize_datasets(datasets: dict[str, Dataset]) -> dict[str, Any]:
    return {
        slot: {key: getattr(dataset, key) for key in ("kind", "text", "size", "rows")}
        if isinstance(dataset, CountTable)
        else serialize_corpus(dataset)
        for slot, dataset in datasets.items()
    }


def deserialize_datasets(content: dict[str, Any]) -> dict[str, Dataset]:
    return {
        slot: deserialize_corpus(fields)
        if slot in (OWN, HELD_OUT)
        else _deserialize_table(slot, fields)
        for slot, fields in content.items()
    }


def _deserialize_table(slot: str, fields: dict[str, Any]) -> CountTable:
    kind = {"own-terms": "terms", "own-ngrams": "ngrams"}[slot]
    size = None if fields["size"] is None else int(fields["size"])
    return CountTable(kind, check_string(fields["text"]), size, check_string(fields["rows"]))
