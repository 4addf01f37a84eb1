"""The copy of a workspace that its browser tab keeps, for when the server has lost the session."""

import base64
import json
import zlib
from contextlib import suppress
from dataclasses import replace

from wordlab.core import InputError
from wordlab.core.files.corpus_json import MALFORMED_ERRORS
from wordlab.core.files.samples import Dataset, load_samples

from .sessions import LAUNCH_CONFIG
from .settings import Changes, parse_setting
from .workspace import SLOT_TITLES, Workspace, deserialize_datasets, serialize_datasets

MAX_BACKUP_BYTES = 100_000_000  # of JSON, before compression
UNREADABLE_MESSAGE = "The copy of your work in this tab could not be read."


def select_own_datasets(workspace: Workspace) -> dict[str, Dataset]:
    """Return the datasets that did not come from the command line."""
    given = LAUNCH_CONFIG.workspace.datasets
    return {slot: data for slot, data in workspace.datasets.items() if data is not given.get(slot)}


def compute_version(workspace: Workspace) -> str:
    """Return a string that changes with the user's datasets, or "" if there are none."""
    datasets = select_own_datasets(workspace)
    return " ".join(f"{slot}:{datasets[slot].digest[:16]}" for slot in sorted(datasets))


def encode_datasets(workspace: Workspace) -> str:
    """Return the user's datasets as compressed text, or "" past `MAX_BACKUP_BYTES`."""
    content = serialize_datasets(select_own_datasets(workspace))
    data = json.dumps(content, ensure_ascii=False).encode()
    return "" if len(data) > MAX_BACKUP_BYTES else base64.b64encode(zlib.compress(data, 1)).decode()


def encode_settings(workspace: Workspace) -> str:
    return json.dumps([workspace.sample, workspace.changes])


def decode_workspace(settings: str, datasets: str) -> Workspace:
    """Invert `encode_settings` and `encode_datasets`. `datasets` may be empty."""
    try:
        sample, changes = json.loads(settings)
        data = zlib.decompressobj().decompress(base64.b64decode(datasets), MAX_BACKUP_BYTES)
        return replace(
            LAUNCH_CONFIG.workspace,
            sample=sample if sample in (*SLOT_TITLES, *load_samples()) else "",
            datasets=LAUNCH_CONFIG.workspace.datasets
            | deserialize_datasets(json.loads(data or "{}")),
            changes={scope: _parse_valid_settings(values) for scope, values in changes.items()},
        )
    except (zlib.error, *MALFORMED_ERRORS) as error:
        raise InputError(UNREADABLE_MESSAGE) from error


def _parse_valid_settings(values: Changes) -> Changes:
    """A server of another release may not know a value, which must not cost the documents."""
    changes = {}
    for name, value in values.items():
        with suppress(InputError):
            changes[name] = parse_setting(name, value)
    return changes
