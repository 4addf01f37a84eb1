import gzip
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import PNG, ROOT, build_docx, build_zip
from wordlab import core

TREE = {
    "class/poems/10.txt": "frost",
    "class/poems/2.txt": "lark",
    "class/news/2.docx": build_docx("roadworks"),
    "class/news/photo.jpg": PNG,
    "class/news/~$2.docx": b"\0lock",
    "class/.DS_Store": b"\0",
    "class/Thumbs.db": b"\0",
    "__MACOSX/class/poems/._2.txt": b"\0\5",
}


@pytest.mark.parametrize("kind", ["zip", "folder"])
def test_directories_are_labels_and_system_files_are_ignored(kind, write_file, tmp_path):
    for name, content in TREE.items():
        write_file(name, content)
    corpus = core.read(
        write_file("a.zip", build_zip(TREE)) if kind == "zip" else tmp_path / "class"
    )
    assert corpus.texts == ("roadworks", "lark", "frost")
    assert corpus.metadata.to_dict("list") == {"folder": ["news", "poems", "poems"]}
    assert corpus.skipped == ("news/photo.jpg",)


def test_two_files_of_one_name_are_both_kept(write_file):
    corpus = core.read(write_file("x/a.txt", "one"), write_file("y/a.txt", "two"))
    assert dict(zip(corpus.names, corpus.texts, strict=True)) == {
        "a.txt": "one",
        "a.txt (2)": "two",
    }


def test_one_broken_file_raises_or_is_reported_while_the_rest_load(write_file):
    path = write_file("a.zip", build_zip({"good.txt": "fine", "bad.pdf": "nonsense"}))
    with pytest.raises(core.InputError, match=r"^bad.pdf \(in a.zip\): it is damaged"):
        core.read(path)
    problems = []
    assert core.read(path, on_error=problems.append).texts == ("fine",)
    assert len(problems) == 1


def test_nothing_to_read(write_file, tmp_path):
    with pytest.raises(core.InputError, match="no such file"):
        core.read(tmp_path / "missing.txt")
    with pytest.raises(core.InputError, match=r"no documents.*a\.jpg"):
        core.read(write_file("a.zip", build_zip({"a.jpg": PNG})))


def test_too_many_rows_are_refused_not_truncated(write_file):
    with pytest.raises(core.InputError, match="200,000 documents"):
        core.read(write_file("a.csv", "text\n" + "a word\n" * 200_001))


@pytest.fixture(scope="module")
def bombs(tmp_path_factory):
    directory, megabyte = tmp_path_factory.mktemp("bombs"), bytes(10**6)
    with (
        zipfile.ZipFile(directory / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("zeros.txt", "w") as member,
    ):
        for _ in range(1000):
            member.write(megabyte)
    (directory / "a.docx").write_bytes((directory / "a.zip").read_bytes())
    (directory / "a.txt.gz").write_bytes(gzip.compress(megabyte) * 1000)
    return directory


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.txt.gz"])
def test_gigabyte_of_zeros_is_refused_under_a_memory_cap(name, bombs):
    program = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)); "
        f"from wordlab import core; core.read({str(bombs / name)!r})"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert "limit of 200 MB" in run.stderr.splitlines()[-1]


def test_files_without_an_extension_are_left_out_with_the_cause(write_file):
    files = {"ca01": "one", "ca02": "two"}
    with pytest.raises(core.InputError, match=r"ca01 \(no extension\).*add \.txt"):
        core.read(write_file("a.zip", build_zip(files)))
