"""Makes a checkout importable as `wordlab`, the name that an installed copy has."""

from pathlib import Path

__path__ = [str(Path(__file__).parent)]
