"""The derivations of a term weight and of a similarity."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import FloatArray, divide_or_default
from ..errors import InputError
from ..formatting import format_number
from ..validation import WordList, validate_arguments
from ..vectors.matrix import TermMatrix
from ..vectors.similarity import SET_MEASURES, convert_dot_products
from ..vectors.weighting import compute_row_norms


@dataclass(frozen=True, eq=False)
class WeightExplainer:
    """The arithmetic of the cells of `matrix`. The stages of a row are computed once."""

    matrix: TermMatrix
    _stages_by_row: dict[int, list[csr_array]] = field(default_factory=dict)

    def _get_stages(self, index: int) -> list[csr_array]:
        """Return the counts, tf, tf × idf and weights of the row at `index`."""
        if index not in self._stages_by_row:
            row = self.matrix.select([index])
            products = replace(row, weighting=replace(row.weighting, norm="none"))
            tf = replace(row, weighting=replace(products.weighting, idf="none"))
            self._stages_by_row[index] = [row.counts, tf.values, products.values, row.values]
        return self._stages_by_row[index]

    def format_derivation(self, document: int | str, term: str) -> list[str]:
        """Return one line for each step from the count of `term` to its weight."""
        matrix, weighting = self.matrix, self.matrix.weighting
        stages, column = self._get_stages(matrix.find_row(document)), matrix.find_column(term)
        counts, _, products, _ = stages
        count, tf, product, weight = (format_number(values[0, column]) for values in stages)
        lines = [f"count = {count}"]
        if weighting.tf != "count":
            top, length = format_number(counts.max()), format_number(counts.sum())
            formula = weighting.format_tf(count=count, top=top, length=length)
            lines.append(
                f"tf = {formula} = {tf}" if count != "0" else "tf = 0, as the term is absent"
            )
        if weighting.idf != "none":
            df, idf = int(matrix.df[column]), format_number(matrix.idf[column])
            formula = weighting.format_idf(N=f"{matrix.document_count:,}", df=f"{df:,}")
            lines.append(f"idf = {formula} = {idf}" if df else "idf = 0, as no document has it")
            lines.append(f"tf × idf = {tf} × {idf} = {product}")
        if weighting.norm != "none" and product != "0":
            norm = format_number(compute_row_norms(products, weighting.norm)[0])
            name = weighting.norm.upper()
            lines.append(f"divided by the row's {name} length: {product} / {norm} = {weight}")
        return lines


def format_word_derivation(matrix: TermMatrix, row: int | None, term: str) -> str:
    """Return a term's count, idf and weight in the document at index `row`, or in all of them."""
    column, rows = matrix.find_column(term), slice(None) if row is None else slice(row, row + 1)
    count, weight = (
        format_number(cells[rows, column : column + 1].sum())
        for cells in (matrix.counts, matrix.values)
    )
    idf = matrix.weighting.format_idf(N=f"{matrix.document_count:,}", df=f"{matrix.df[column]:,}")
    value = format_number(matrix.idf[column], 4)
    return f"“{term}”: count = {count}, idf = {idf} = {value}, tf-idf = {weight}"


@dataclass(frozen=True, eq=False)
class VectorPair:
    """Two vectors, x and z, over the same terms."""

    terms: pd.Index
    x: FloatArray
    z: FloatArray

    @classmethod
    @validate_arguments
    def from_matrix(
        cls, matrix: TermMatrix, first: int | str | TermMatrix, second: int | str
    ) -> VectorPair:
        """Take two documents by index or name. `first` may also be a one-row query matrix."""
        x = first.totals if isinstance(first, TermMatrix) else matrix.get_vector(first)
        return cls(matrix.terms, x, matrix.get_vector(second))

    @classmethod
    @validate_arguments
    def from_frame(cls, frame: pd.DataFrame, repeat: int = 1) -> VectorPair:
        """Take the first two rows of `frame`, with the first multiplied by `repeat`."""
        if len(frame) < 2 or frame.select_dtypes("number").shape != frame.shape:
            raise InputError(f"frame must hold two rows of numbers, got the shape {frame.shape}.")
        x, z = frame.to_numpy(float)[:2]
        return cls(frame.columns, repeat * x, z)

    def __repr__(self) -> str:
        return "\n".join(self.format_derivation())

    @cached_property
    def dot(self) -> float:
        return float(np.sum(self.x * self.z))

    @cached_property
    def norms(self) -> tuple[float, float]:
        return math.sqrt(np.sum(self.x**2)), math.sqrt(np.sum(self.z**2))

    def compute_measure(self, measure: str) -> float:
        """Return a `measure` of `TermMatrix.compare`."""
        dot, x_norm, z_norm = map(np.array, (self.dot, *self.norms))
        return float(convert_dot_products(dot, x_norm, z_norm, measure))

    @property
    def cosine(self) -> float:
        return self.compute_measure("cosine")

    @property
    def angle(self) -> float:
        """The angle between x and z, in degrees."""
        return round(math.degrees(math.acos(self.cosine)), 4)

    @cached_property
    def shared_terms(self) -> pd.DataFrame:
        """The terms that contribute to the dot product, largest first."""
        columns = np.flatnonzero(self.x * self.z)
        columns = columns[np.argsort(-self.x[columns] * self.z[columns], kind="stable")]
        x, z = self.x[columns], self.z[columns]
        table = {
            "x": x,
            "z": z,
            "x × z": x * z,
            "share, %": 100 * divide_or_default(x * z, self.dot),
        }
        return pd.DataFrame(table, self.terms[columns])

    def format_measure_derivation(self, measure: str) -> list[str]:
        """Return the arithmetic of `measure`. One of sets takes vectors of 0 and 1."""
        if measure not in SET_MEASURES:
            return self.format_derivation()
        shared, first, second = (f"{size:,.0f}" for size in (self.dot, self.x.sum(), self.z.sum()))
        jaccard, dice = (format_number(self.compute_measure(name)) for name in ("jaccard", "dice"))
        return [
            f"different terms: |x| = {first}, |z| = {second}, |x ∩ z| = {shared}",
            f"Jaccard = {shared} / ({first} + {second} − {shared}) = {jaccard}",
            f"Dice = (2 × {shared}) / ({first} + {second}) = {dice}",
        ]

    def format_derivation(self) -> list[str]:
        """Return the arithmetic of the dot product, the distance and the cosine."""
        dot, cosine, x_norm, z_norm = map(format_number, (self.dot, self.cosine, *self.norms))
        products = list(map(format_number, self.shared_terms["x × z"].head(4)))
        total = " + ".join([*products[:3], "…"] if len(products) > 3 else products).replace(
            "+ −", "− "
        )
        lines = [
            f"x · z = {total} = {dot}" if len(products) > 1 else f"x · z = {dot}",
            f"‖x‖ = {x_norm}, ‖z‖ = {z_norm}",
            f"distance ‖x − z‖ = {format_number(self.compute_measure('euclidean'))}",
        ]
        if not all(self.norms):
            return [*lines, "cosine: undefined, as it would divide by a length of 0"]
        difference = self.x / self.norms[0] - self.z / self.norms[1]
        half_squared = format_number(round(float(np.sum(difference**2)) / 2, 12))
        return [
            *lines,
            f"cosine = {dot} / ({x_norm} × {z_norm}) = {cosine}",
            f"angle = {format_number(self.angle, 4)}°",
            f"scaled to length 1, ½‖x̃ − z̃‖² = {half_squared} = 1 − {cosine}",
        ]


@validate_arguments
def compare_vectors(vectors: Mapping[str, Sequence[float]]) -> pd.DataFrame:
    """Return the dot product, cosine, angle in degrees and distance of each pair of `vectors`."""
    if len(vectors) < 2 or len(set(map(len, vectors.values()))) > 1:
        raise InputError("vectors must hold two or more lists of one length.")
    rows = {}
    for first, second in combinations(vectors, 2):
        pair = VectorPair.from_frame(pd.DataFrame([vectors[first], vectors[second]]))
        distance = pair.compute_measure("euclidean")
        rows[f"{first} and {second}"] = pair.dot, pair.cosine, pair.angle, distance
    return pd.DataFrame(rows, ["dot product", "cosine", "angle, °", "distance"]).T


def describe_nearest_pairs(table: pd.DataFrame) -> str:
    """Name the closest pairs in the result of `compare_vectors`."""

    def describe_best(measure: str, scores: pd.Series) -> str:
        pairs = scores.index[np.isclose(scores, scores.max())].tolist()
        return f"By {measure}, the closest are {'; or equally '.join(pairs)}." if pairs else ""

    sentences = (
        describe_best("cosine", table["cosine"]),
        describe_best("Euclidean distance", -table["distance"]),
    )
    return " ".join(sentences).strip()


@validate_arguments
def compute_norms(vector: Collection[float]) -> dict[str, float]:
    """Return Σ xᵢ, Σ |xᵢ| and √Σ xᵢ² of `vector`.

    >>> compute_norms([-3, 4])
    {'plain sum': 1.0, 'L1 length': 7.0, 'L2 length': 5.0}
    """
    vector = list(vector)
    return {
        "plain sum": float(np.sum(vector)),
        "L1 length": float(np.abs(vector).sum()),
        "L2 length": math.hypot(*vector),
    }


@validate_arguments
def encode_one_hot(words: WordList) -> pd.DataFrame:
    """Return a row for each of `words`, with a 1 in that word's column, and then their sum."""
    vocabulary = list(dict.fromkeys(words))
    vectors = np.equal.outer(list(words), vocabulary).astype(int)
    labels = pd.Index([*words, "their sum"], name="token")
    return pd.DataFrame(np.vstack([vectors, vectors.sum(axis=0)]), labels, vocabulary)


def compare_to_row(frame: pd.DataFrame, name: str) -> pd.Series:
    """Return the cosine of the row `name` with each other row that has one, highest first."""
    values, row = frame.to_numpy(float), frame.index.tolist().index(name)
    norms = np.linalg.norm(values, axis=1)
    cosines = convert_dot_products(values @ values[row], norms, norms[row], "cosine").round(6)
    ranking = pd.Series(cosines, frame.index).drop(name).dropna()
    return ranking.sort_values(ascending=False, kind="stable")


def explain_zero_vectors(matrix: TermMatrix) -> list[str]:
    """Return the reason why each zero vector of `matrix` has no cosine."""
    in_every_document = "has only terms that are in every document, and their idf is 0"
    return [
        f"“{matrix.names[row]}” "
        f"{in_every_document if matrix.counts[[row]].nnz else 'has no terms left'}"
        for row in np.flatnonzero(matrix.norms == 0)
    ]
