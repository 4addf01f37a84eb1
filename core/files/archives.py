"""Listing the files in directories and archives, within the byte limit."""

import gzip
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from ..errors import MAX_BYTES, MAX_DOCUMENTS, InputError, check_byte_limit, check_limit
from .content import PASSWORD_MESSAGE
from .formats import BINARY_READERS, TEXT_READERS

ARCHIVE_EXTENSIONS = (".zip", ".gz")
KNOWN_EXTENSIONS = (*TEXT_READERS, *BINARY_READERS, *ARCHIVE_EXTENSIONS)
IGNORED_FILE_PATTERN = re.compile(
    r"\..*|~\$.*|~.*\.tmp|__macosx|e?h?thumbs\.db|desktop\.ini|icon\r|\$recycle\.bin"
    r"|system volume information",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class InputFile:
    """A file whose bytes are loaded on demand."""

    path: PurePosixPath  # relative to the container
    size: int
    load_bytes: Callable[[], bytes]
    container: str = ""  # the name of the directory or archive that was given

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> InputFile:
        return cls(PurePosixPath(name), len(data), lambda: data)

    @property
    def extension(self) -> str:
        return self.path.suffix.lower()

    def __str__(self) -> str:
        return f"{self.path} (in {self.container})" if self.container else str(self.path)


@dataclass
class ByteQuota:
    """The number of bytes that one call of `read` has used, out of `MAX_BYTES`."""

    used_bytes: int = 0

    def check_available(self, byte_count: int) -> None:
        check_byte_limit(self.used_bytes + byte_count)

    def consume_bytes(self, byte_count: int) -> None:
        self.check_available(byte_count)
        self.used_bytes += byte_count


def list_files(path: Path) -> list[InputFile]:
    """Return the file at `path`, or the files under that directory in natural order."""
    if path.is_dir():
        files = filter(Path.is_file, sorted(path.rglob("*"), key=get_natural_key))
        container = path.resolve().name
        return [
            InputFile(PurePosixPath(*parts), file.stat().st_size, file.read_bytes, container)
            for file in files
            if not _is_ignored(parts := file.relative_to(path).parts)
        ]
    if not path.is_file():
        raise InputError(f"{path}: there is no such file or directory.")
    return [InputFile(PurePosixPath(path.name), path.stat().st_size, path.read_bytes)]


def list_members(archive: InputFile, quota: ByteQuota) -> list[InputFile]:
    """Return the members of `archive`. One that exceeds `quota` is refused as a whole."""
    quota.check_available(archive.size)
    if archive.extension == ".zip":
        members = list(_iterate_zip_members(archive))
    else:
        members = [_decompress_gzip(archive, quota)]
    if not members:
        raise InputError("it is empty.")
    quota.check_available(sum(file.size for file in members if file.extension in KNOWN_EXTENSIONS))
    return members


def measure_unpacked_size(data: bytes) -> int:
    """Return the decompressed size of `data`. Office documents are zip archives too."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return len(data)
    return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())


def _iterate_zip_members(file: InputFile) -> Iterator[InputFile]:
    archive = zipfile.ZipFile(io.BytesIO(file.load_bytes()))
    check_limit(len(archive.infolist()), MAX_DOCUMENTS, "files")
    entries = [
        (path, entry)
        for entry in archive.infolist()
        if not entry.is_dir() and not _is_ignored((path := _decode_member_path(entry)).parts)
    ]
    # A top-level directory that holds every member is not a label.
    roots = {path.parts[0] if len(path.parts) > 1 else "" for path, _ in entries}
    root = roots.pop() if len(roots) == 1 else ""
    for path, entry in sorted(entries, key=lambda pair: get_natural_key(pair[0])):
        yield InputFile(
            file.path.parent / path.relative_to(root),
            entry.file_size,
            partial(_extract_member, archive, entry),
            file.container or file.path.name,
        )


def _decompress_gzip(file: InputFile, quota: ByteQuota) -> InputFile:
    buffer = io.BytesIO()
    with gzip.open(io.BytesIO(file.load_bytes())) as stream:
        while buffer.write(stream.read(MAX_BYTES // 100)):
            quota.check_available(buffer.tell())
    return InputFile(file.path.with_suffix(""), buffer.tell(), buffer.getvalue, file.container)


def _extract_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise InputError(PASSWORD_MESSAGE)
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)  # no more than the quota was charged for
    except NotImplementedError as error:
        raise InputError(
            "its compression method, such as Deflate64, is not supported. Unpack the archive first."
        ) from error


def _decode_member_path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    with suppress(UnicodeError):  # macOS writes UTF-8 names without setting the flag
        name = name.encode("cp437").decode()
    return PurePosixPath(*(part for part in re.split(r"[/\\]", name) if part not in (".", "..")))


def _is_ignored(parts: tuple[str, ...]) -> bool:
    return any(map(IGNORED_FILE_PATTERN.fullmatch, parts))


def get_natural_key(path: str | PurePath) -> str:
    """Return a sort key by which "chapter 2" precedes "chapter 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(path).lower())
