"""Loading what the command line names, and starting Streamlit."""

import gc
import sys
import threading
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from streamlit.web import cli

from wordlab.core import InputError, sample
from wordlab.core.files.archives import list_files
from wordlab.core.formatting import format_count

from . import ROOT
from .export.site import export_site
from .lesson_view import check_lessons
from .state.importing import import_files
from .state.sessions import LAUNCH_CONFIG, Session
from .state.workspace import Workspace

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
GC_THRESHOLD = 50_000  # allocations; at the default, every rerun triggers several collections
SLOW_IMPORTS = (
    "wordcloud",
    "bm25s",
    "scipy.cluster.hierarchy",
    "scipy.sparse.linalg",
    "sklearn.decomposition",
    "sklearn.linear_model",
)


def launch_server(arguments: Namespace) -> None:
    try:
        if arguments.files:
            LAUNCH_CONFIG.workspace = _load_workspace(arguments.files)
        if arguments.lessons:
            from .pages import LESSON_FIGURES

            check_lessons(arguments.lessons, LESSON_FIGURES)
            LAUNCH_CONFIG.lesson_directory = arguments.lessons.resolve()
    except InputError as error:
        sys.exit(f"wordlab: {error}")
    gc.freeze()  # later collections then skip the objects of the libraries
    gc.set_threshold(GC_THRESHOLD)
    threading.Thread(target=_preload_modules, daemon=True).start()
    cli.main(["run", str(ROOT / "streamlit_app.py"), *build_streamlit_flags(arguments)])


def export_lessons(arguments: Namespace) -> None:
    from .pages import LESSON_FIGURES

    try:
        if arguments.files:
            raise InputError(
                "--export takes no FILES. A lesson gives its own text with “document:”."
            )
        directory = arguments.lessons or LAUNCH_CONFIG.lesson_directory
        step_count = export_site(directory, arguments.export, LESSON_FIGURES, _print_progress)
    except (InputError, OSError) as error:
        sys.exit(f"wordlab: {error}")
    print(f"Wrote {format_count(step_count, 'step')}. Open {arguments.export / 'index.html'}.")


def _print_progress(fraction: float) -> None:
    print(f"Exporting: {fraction:.0%}", end="\r" if fraction < 1 else "\n", file=sys.stderr)


def build_streamlit_flags(arguments: Namespace) -> list[str]:
    flags = [f"--server.headless={arguments.no_browser}"]
    if arguments.port:
        flags.append(f"--server.port={arguments.port}")
    address = arguments.host or "127.0.0.1"
    hosts = [*LOOPBACK_HOSTS, address, *arguments.allow_host]
    if not arguments.allow_host and not _is_loopback(address):
        hosts = ["*"]  # a room reaches this machine by names that it cannot know
    return [
        *flags,
        f"--server.address={address}",
        *(f"--server.allowedHosts={host}" for host in hosts),
    ]


def _is_loopback(address: str) -> bool:
    return address in ("localhost", "::1") or address.startswith("127.")


def _load_workspace(paths: list[Path]) -> Workspace:
    session = Session()
    import_files(session, [file for path in paths for file in list_files(path)])
    errors = "\n".join(session.file_errors)
    if not session.workspace.sample:
        raise InputError(errors or "there are no documents there.")
    if errors:
        print(f"wordlab: {errors}", file=sys.stderr)
    return session.workspace


def _preload_modules() -> None:
    """Load what the first page would otherwise wait for, while the browser opens."""
    sample("shakespeare")
    for module in SLOW_IMPORTS:
        import_module(module)
