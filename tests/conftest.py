import pytest

from wordlab import core


@pytest.fixture(scope="session")
def shakespeare():
    return core.tokenize(core.sample("shakespeare"))


@pytest.fixture(scope="session")
def federalist():
    return core.tokenize(core.sample("federalist"))


@pytest.fixture
def write_file(tmp_path):
    """Write a file into a temporary directory and return its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
