"""The cross-validated accuracy of each method of classification."""

from dataclasses import replace

import numpy as np

from wordlab import core
from wordlab.core.classification.methods import METHODS
from wordlab.core.formatting import format_percent

from .corpora import Corpora
from .timing import Table


def run_suite(_: Corpora) -> Table:
    yield "labels", "largest class", *(method.label for method in METHODS.values())
    speeches = core.sample("inaugural")
    eras = speeches.metadata.assign(era=np.where(speeches.metadata["year"] < 1933, "early", "late"))
    cases = {
        "Federalist authors": (core.sample("federalist"), "author"),
        "Shakespeare's genres": (core.sample("shakespeare"), "genre"),
        "inaugurals before and from 1933": (replace(speeches, metadata=eras), "era"),
        "film reviews": (core.sample("reviews"), "sentiment"),
    }
    for name, (corpus, column) in cases.items():
        unknown = ["disputed", "Hamilton and Madison"] if column == "author" else []
        validation = core.classify(core.tokenize(corpus), column, unknown).cross_validate()
        yield name, *map(format_percent, [validation.baseline, *map(validation.accuracy, METHODS)])
