"""The `wordlab` command."""

import argparse
import ctypes
import platform
from pathlib import Path

M_ARENA_MAX = -8  # from glibc's malloc.h


def main() -> None:
    arguments = build_parser().parse_args()
    limit_malloc_arenas()
    from .launcher import export_lessons, launch_server

    (export_lessons if arguments.export else launch_server)(arguments)


def limit_malloc_arenas() -> None:
    """Each rerun has a new thread, and glibc would keep an arena of freed arrays for each.

    This must run before the libraries are imported, since they start threads too.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("wordlab", description="See how text becomes numbers.")
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILES", help="files, directories or saved work")
    add("--port", type=int, help="default: 8501, or the next that is free")
    add("--host", help="0.0.0.0 serves a room; by default only this machine can connect")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a proxy's host name")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--lessons", type=Path, metavar="DIR", help="a directory of lessons to use instead")
    add(
        "--export",
        type=Path,
        metavar="DIR",
        help="write the lessons there as a static site, and exit",
    )
    return parser


if __name__ == "__main__":
    main()
