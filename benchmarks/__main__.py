"""Runs the benchmarks, and prints their tables as Markdown."""

import argparse
from pathlib import Path

from . import browser, classifier, classroom, growth, large, learning, peers, soak
from .corpora import Corpora

SUITES = {
    module.__name__.removeprefix("benchmarks."): module.run_suite
    for module in (peers, learning, growth, large, browser, classroom, soak, classifier)
}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("--corpora", type=Path, metavar="DIR", help="default: the bundled samples")
parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
arguments = parser.parse_args()
corpora = Corpora.from_directory(arguments.corpora) if arguments.corpora else Corpora.from_samples()

for name in arguments.only:
    print(f"\n## {name}\n")
    for index, row in enumerate(SUITES[name](corpora)):
        print(f"| {' | '.join(row)} |", flush=True)
        if index == 0:
            print("|---" * len(row) + "|")
