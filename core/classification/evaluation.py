"""Cross-validated predictions, and the measures of them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..arrays import divide_or_default
from ..errors import check_choice
from ..parallel import ProgressCallback
from ..validation import validate_arguments
from .methods import METHODS


def find_method(name: str, parameter: str = "method") -> str:
    """Return the key in `METHODS` for a key or a label."""
    keys = {label: key for key, method in METHODS.items() for label in (key, method.label)}
    check_choice(parameter, name, keys)
    return keys[name]


@dataclass(frozen=True, eq=False)
class CrossValidationResult:
    """Each method runs on first use. A `method` of None is the classifier's own."""

    labels: pd.Series  # the true class of each labelled document
    classes: list[str]
    folds: int
    method: str
    predict_folds: Callable[[str, ProgressCallback | None], pd.Series] = field(repr=False)
    _predictions: dict[str, pd.Series] = field(default_factory=dict, repr=False)

    def get_predictions(
        self, method: str | None = None, progress: ProgressCallback | None = None
    ) -> pd.Series:
        key = find_method(self.method if method is None else method)
        if key not in self._predictions:
            self._predictions[key] = self.predict_folds(key, progress)
        return self._predictions[key]

    @property
    def predictions(self) -> pd.DataFrame:
        """A column for each method, and the true "label"."""
        columns = {method.label: self.get_predictions(key) for key, method in METHODS.items()}
        return pd.DataFrame(columns | {"label": self.labels})

    @property
    def baseline(self) -> float:
        """The accuracy of always predicting the largest class."""
        return float(self.labels.value_counts(normalize=True).max())

    @validate_arguments
    def accuracy(self, method: str | None = None) -> float:
        """Return the fraction of correct predictions by `method`."""
        return float((self.get_predictions(method) == self.labels).mean())

    @validate_arguments
    def confusion(self, method: str | None = None) -> pd.DataFrame:
        """Return the confusion matrix of `method`: true class × predicted class."""
        table = pd.crosstab(self.labels.to_numpy(), self.get_predictions(method).to_numpy())
        columns = list(dict.fromkeys([*self.classes, *table.columns]))
        table = table.reindex(index=self.classes, columns=columns, fill_value=0)
        return table.rename_axis(index="true class", columns="predicted class")

    @validate_arguments
    def score_classes(self, method: str | None = None) -> pd.DataFrame:
        """Return each class's "precision", "recall" and "F1". A ratio of 0 / 0 is 0."""
        cells = self.confusion(method).to_numpy()
        correct, actual = cells.diagonal(), cells.sum(axis=1)
        predicted = cells.sum(axis=0)[: len(correct)]
        columns = {
            "precision": divide_or_default(correct, predicted),
            "recall": divide_or_default(correct, actual),
            "F1": divide_or_default(2 * correct, predicted + actual),
        }
        return pd.DataFrame(columns, pd.Index(self.classes, name="class"))

    def compare_methods(self, progress: ProgressCallback | None = None) -> pd.DataFrame:
        """Return each method's accuracy, and its precision, recall and F1 as means over classes."""
        rows: dict[str, dict[str, float]] = {}

        def report_progress(fraction: float) -> None:
            if progress:
                progress((len(rows) + fraction) / len(METHODS))

        for key, method in METHODS.items():
            self.get_predictions(key, report_progress)
            means = self.score_classes(key).mean()
            rows[method.label] = {"accuracy": self.accuracy(key), **means}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")

    def list_documents(self, label: str, prediction: str, method: str | None = None) -> list[str]:
        """Return the names of the documents in one cell of the confusion matrix."""
        is_match = (self.labels == label) & (self.get_predictions(method) == prediction)
        return list(self.labels.index[np.asarray(is_match)])
