"""The interpretation of a perplexity grid, in sentences."""

import numpy as np
import pandas as pd

from ..formatting import format_count, format_number, format_percent
from ..lm.comparison import SmootherComparison
from ..lm.ngram_model import NgramModel
from ..lm.perplexity_grid import PerplexityGrid
from ..validation import validate_arguments

MIN_HELD_OUT_SENTENCES = 20  # with fewer, the ranking of models depends on the split
UNIFORM_FACTOR = 1.25  # within this factor of D, a model is close to the uniform distribution


def find_best_cell(grid: PerplexityGrid) -> tuple[int, int] | None:
    """Return the row and column of the lowest held-out perplexity, or None if it is unreliable."""
    if grid.held_out_sentence_count < MIN_HELD_OUT_SENTENCES or np.isinf(grid.held_out).all():
        return None
    row, column = np.unravel_index(grid.held_out.argmin(), grid.held_out.shape)
    return int(row), int(column)


def describe_grid(grid: PerplexityGrid) -> str:
    """Compare the orders, each at its best α: at a fixed α, a large n can win by being uniform."""
    best = find_best_cell(grid)
    if best is None:
        return (
            f"With only {format_count(grid.held_out_sentence_count, 'held-out sentence')}, these "
            "curves depend on the split, so no best is named."
        )
    lowest, n = grid.held_out[best], grid.ns[best[0]]
    if lowest * UNIFORM_FACTOR > grid.dictionary_size:
        return (
            f"No model does much better than uniform guessing (D = {grid.dictionary_size:,}); the "
            f"lowest is {format_number(lowest, 4)}, at n = {n}. It needs more text like the "
            "held-out."
        )
    suffix = "; beyond that the model memorises" if n < grid.ns[-1] else ""
    return (
        f"With each n at its own best α, held-out perplexity is lowest at n = {n}, "
        f"α = {format_number(grid.alphas[best[1]])} ({format_number(lowest, 4)}){suffix}."
    )


def describe_cell(grid: PerplexityGrid, row: int, column: int) -> str:
    """Explain the held-out perplexity at one n and α."""
    curve, size, fraction = grid.held_out[row], grid.dictionary_size, grid.unseen_fractions[row]
    value = curve[column]
    unseen = (
        f"{format_percent(fraction)} of the held-out {grid.ns[row]}-grams were never seen in "
        "training"
    )
    if np.isinf(value):
        return f"Held-out perplexity is ∞: {unseen}, and α = 0 gives each of them probability 0."
    is_near_uniform = size / UNIFORM_FACTOR < value < size * UNIFORM_FACTOR
    if is_near_uniform and (fraction > 0.5 or column >= curve.argmin()):
        return "Held-out perplexity is merely approaching D: this is close to uniform guessing."
    if value > size:
        return f"Worse than uniform guessing: {unseen}, and this α leaves them almost nothing."
    best = find_best_cell(grid)
    if best is None:
        return f"{unseen}."
    if value > 1.02 * curve.min():
        if column < curve.argmin():
            return f"α is too small for this n: {unseen}, and they get too little probability."
        return "α is too large for this n: the added counts drown the real ones."
    if row == best[0]:
        return "This is about as low as add-α goes on this text."
    if row < best[0]:
        return "This α suits this n, but the model underfits: a longer context would help."
    return f"This α suits this n, but the model overfits: {unseen}."


@validate_arguments
def tabulate_fit_history(model: NgramModel) -> pd.DataFrame:
    """Return the perplexity of the fitted n-grams after each EM iteration of `model`'s smoother."""
    perplexities = np.exp(-np.array(model.smoothing.get_fit_history()))
    return pd.DataFrame({"train": perplexities}).rename_axis("round of EM")


def describe_comparison(comparison: SmootherComparison) -> str:
    """Name the best smoother, and the tokens on which it gains over the second at the same n."""
    perplexities = comparison.perplexities
    best = str(perplexities.min().idxmin())
    n = int(perplexities.index[int(perplexities[best].argmin())])
    second = str(perplexities.loc[n].drop(best).idxmin())
    best_value, second_value = (float(perplexities[name][n]) for name in (best, second))
    sentence = (
        f"The lowest is {best} at n = {n}: {format_number(best_value, 4)}, against "
        f"{format_number(second_value, 4)} for {second}."
    )
    worst = str(perplexities.loc[n].idxmax())
    if worst != second:
        sentence = (
            f"{sentence[:-1]} and {format_number(float(perplexities[worst][n]), 4)} for {worst}."
        )
    if second_value < 1.01 * best_value:
        return f"{sentence} The first two are within 1%, so neither is clearly better."
    if comparison.unseen_fractions[n] in (0, 1):
        return sentence
    seen_ratio, unseen_ratio = (
        format_number(np.exp(table[best][n] - table[second][n]), 3)
        for table in (comparison.seen_log_probabilities, comparison.unseen_log_probabilities)
    )
    return (
        f"{sentence} Against the second, it gives on average {unseen_ratio} times the probability "
        f"to the {format_percent(comparison.unseen_fractions[n])} of {n}-grams that training "
        f"never had, and {seen_ratio} times to the others."
    )


def tabulate_parameters(comparison: SmootherComparison) -> pd.DataFrame:
    """Return the parameter of each smoother that has one, for each n."""
    table = comparison.smoothers.map(lambda smoother: smoother.format_parameter())
    return table.loc[:, (table != "").any()]
