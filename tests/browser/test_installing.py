import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from benchmarks.servers import find_free_port, start_process, start_server
from tests.browser.actions import open_page
from tests.helpers import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")]


def run(*command, **options):
    subprocess.run(command, check=True, **options)


@pytest.fixture
def source(tmp_path):
    ignored = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__")
    return shutil.copytree(ROOT, tmp_path / "source", ignore=ignored)


def check_pages(page):
    for name in ("Documents", "Words", "Matrix", "Similarity", "Perplexity"):
        open_page(page, name)
        expect(page.locator(".wl-message.summary").first).to_be_visible()


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_uvx_runs_an_installed_copy(kind, source, tmp_path, open_tab, write_file):
    if kind == "wheel":
        run("uv", "build", "-q", "--wheel", "--out-dir", tmp_path, source)
        requirement = next(tmp_path.glob("*.whl"))
        shutil.rmtree(source)
    else:
        git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost")
        for step in (("init", "-q"), ("add", "."), ("commit", "-qm", "Source")):
            run(*git, *step)
        requirement = f"git+{source.as_uri()}"
    uvx = ["uvx", "-q", "--python", "3.14", "--from", requirement]
    only_wordlab = "from wordlab import core; import sys; assert 'core' not in sys.modules"
    run(*uvx, "python", "-c", only_wordlab, cwd=tmp_path)
    with start_server(command=[*uvx, "wordlab"], directory=tmp_path) as server:
        check_pages(open_tab(server.url))
    lesson = write_file("lessons/a.md", "# Mine\n## Pairs\nfigure: heatmap\n\nIt is {cosine 2 3}.")
    run(*uvx, "wordlab", "--export", "site", "--lessons", lesson.parent, cwd=tmp_path)
    page = open_tab((tmp_path / "site" / "lesson-1-1.html").as_uri())
    expect(page.locator(".wl-prose")).to_have_text("It is 0.103.")


def test_readme_command_needs_no_compiler(source, open_tab, monkeypatch):
    monkeypatch.setenv("CC", "false")
    with start_server(command=["uv", "run", "-q", "wordlab"], directory=source) as server:
        check_pages(open_tab(server.url))


def test_streamlit_runs_a_checkout_that_is_not_installed(source, open_tab):
    port = find_free_port()
    uvx = ["uvx", "-q", "--python", "3.14", "--with-requirements", "requirements.txt"]
    flags = [f"--server.port={port}", "--server.headless=true"]
    with start_process(
        [*uvx, "streamlit", "run", "streamlit_app.py", *flags], port, source
    ) as server:
        check_pages(open_tab(server.url))
