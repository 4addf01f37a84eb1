"""The server's half of `backup.js`: sending a tab its copy of the work, and taking it back."""

import weakref
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from wordlab.core import InputError

from ..state import backup
from ..state.sessions import Session
from ..state.workspace import Workspace
from .components import mount_component
from .elements import render_message

LINK_MESSAGE = "This link does not carry its author's text, so a sample is shown instead."
LOST_MESSAGE = (
    "Your documents are gone: the server was restarted or left alone for ten minutes, and this "
    "tab had no copy of them. Upload them, or your saved work, again."
)
STALE_MESSAGE = "Your documents are restored, but without the last change to them. Check them."
UNSAFE_MESSAGE = (
    "These documents are too large for this tab to keep a copy, so a server restart or ten minutes "
    "offline would lose them. To keep them, use Share → Save."
)


@dataclass
class Transfer:
    """The state of the exchange with one tab."""

    is_restored: bool = False
    needs_rerun: bool = False
    chunks: list[str] | None = None  # received so far, or None unless a restore is in progress
    keeps_copy: bool = False  # a restore failed, so the tab must not overwrite its copy yet
    stored_version: str = ""
    is_stored: bool = True  # False if the tab had no room for `stored_version`
    payloads: dict[str, str] = field(default_factory=dict)  # by version, until it is acknowledged


@st.fragment  # so that an acknowledgement does not rerun the page
def synchronize_backup(session: Session, rendered_workspace: weakref.ref[Workspace]) -> None:
    """Streamlit keeps a fragment's arguments, so a strong reference would outlast the expiry."""
    transfer: Transfer = st.session_state.setdefault("transfer", Transfer())
    # The browser may batch another widget's change into this fragment's rerun.
    if transfer.needs_rerun or session.workspace is not rendered_workspace():
        transfer.needs_rerun = False
        st.rerun()
    version = backup.compute_version(session.workspace)
    if version in ("", transfer.stored_version):
        transfer.payloads = {}
    elif version not in transfer.payloads:
        transfer.payloads = {version: backup.encode_datasets(session.workspace)}
    transfer.keeps_copy = transfer.keeps_copy and not version
    data = {
        "keepsCopy": transfer.keeps_copy,
        "key": session.key,
        "settings": backup.encode_settings(session.workspace),
        "version": version,
        "payload": transfer.payloads.get(version),
        "isRestored": transfer.is_restored,
        "isWaiting": session.lacks_dataset,
        "nextChunk": None if transfer.chunks is None else len(transfer.chunks),
    }
    transfer.stored_version = transfer.stored_version if version else ""
    mount_component("backup", "backup", data, lambda event: _handle_event(session, transfer, event))
    if version and version == transfer.stored_version and not transfer.is_stored:
        with st.container(key="backup-warning"):
            render_message(UNSAFE_MESSAGE, "hint")


def _handle_event(session: Session, transfer: Transfer, event: dict[str, Any]) -> None:
    match event:
        case {"storedVersion": str(version), "isStored": bool(is_stored)}:
            transfer.stored_version, transfer.is_stored = version, is_stored
        case {"chunk": str(chunk)} if transfer.chunks is not None:
            transfer.chunks.append(
                chunk[: backup.MAX_BACKUP_BYTES - sum(map(len, transfer.chunks))]
            )
        case {
            "key": str(key),
            "settings": str(settings),
            "version": str(version),
            "copy": str(copy),
        }:
            if session.restore_session(key):
                _finish_restore(session, transfer, "")
            elif copy and transfer.chunks is None:
                transfer.chunks = []  # the tab sends them, and then this event again
            else:
                error = _restore_backup(session, transfer, settings, has_copy=bool(copy))
                if version != copy and not error:
                    error = STALE_MESSAGE if copy else LOST_MESSAGE
                _finish_restore(session, transfer, error)


def _restore_backup(session: Session, transfer: Transfer, settings: str, has_copy: bool) -> str:
    """Adopt the tab's copy, or return why that failed. The tab then keeps its copy."""
    datasets = "".join(transfer.chunks or ())
    try:
        if has_copy and not datasets:
            raise InputError(backup.UNREADABLE_MESSAGE)
        if settings:
            session.adopt_workspace(backup.decode_workspace(settings, datasets))
    except InputError as error:
        transfer.keeps_copy = True
        return f"{error} Reload this tab to try again, before you add other documents."
    return ""


def _finish_restore(session: Session, transfer: Transfer, error: str) -> None:
    transfer.is_restored = transfer.needs_rerun = True
    transfer.chunks = None
    session.messages.clear()
    session.open_link(st.session_state["initial_query"])
    if error:
        session.messages.append(("error", error))
    elif session.lacks_dataset:
        session.messages.append(("hint", LINK_MESSAGE))
    if session.lacks_dataset:
        session.select_sample("")
