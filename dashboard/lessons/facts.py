"""The facts that a lesson's prose can request, such as {cosine 1 2}. Documents count from 1."""

import inspect
import math
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from wordlab.core import InputError, TermMatrix, VectorPair, list_next_words, score_text
from wordlab.core.errors import check_choice
from wordlab.core.explain import applied_quantities, quantities
from wordlab.core.explain.perplexity import find_best_cell
from wordlab.core.explain.quantities import Quantity
from wordlab.core.formatting import format_number, format_percent
from wordlab.core.search.queries import find_matches

from ..classifiers import define_product
from ..panel import AnswerBox
from ..selection import get_displayed_matrix, get_displayed_weighting
from ..state.settings import PagePipeline
from .parser import Step, TextBlock, locate_errors, split_arguments

FACT_OR_LITERAL = re.compile(
    r"\\\$|(?s:```.*?```|\$\$.*?\$\$)|`[^`\n]*`|\$[^$\n]*\$|\{([^{}\n]+)\}"
)
TERM_FACTS = ("count", "df", "idf", "weight", "ppmi")  # their arguments are terms or numbers


def _get_pair(pipeline: PagePipeline, *numbers: str) -> VectorPair:
    matrix = get_displayed_matrix(pipeline).value
    for number in numbers:
        if not 1 <= int(number) <= len(matrix.names):
            raise InputError(
                f"there is no document {number}: they go from 1 to {len(matrix.names)}."
            )
    return VectorPair.from_matrix(matrix, int(numbers[0]) - 1, int(numbers[-1]) - 1)


def _get_term_value(pipeline: PagePipeline, term: str, column: str) -> float:
    table = pipeline.weights.pipe(TermMatrix.term_table).value
    return float(table[column].iloc[pipeline.weights.value.find_column(term)])


def _get_best(pipeline: PagePipeline) -> tuple[int, float, float]:
    grid = pipeline.perplexity_grid.value
    if (best := find_best_cell(grid)) is None:
        raise InputError("there is too little held-out text to name a best n and α.")
    return grid.ns[best[0]], grid.alphas[best[1]], float(grid.held_out[best])


def _get_perplexity(pipeline: PagePipeline, curve: str) -> float:
    grid, settings = pipeline.perplexity_grid.value, pipeline.options
    return float(getattr(grid, curve)[grid.ns.index(settings.n), grid.alphas.index(settings.alpha)])


# Each function takes the pipeline `p`, followed by the fact's arguments.
FACTS: dict[str, Callable[..., float | str]] = {
    "documents": lambda p: len(p.document_names),
    "tokens": lambda p: len(p.tokens.value),
    "terms": lambda p: len(p.counts.value.terms),
    "zeros": lambda p: format_percent(p.counts.value.sparsity),
    "count": lambda p, term: _get_term_value(p, term, "count"),
    "df": lambda p, term: _get_term_value(p, term, "df"),
    "idf": lambda p, term: _get_term_value(p, term, "idf"),
    "weight": lambda p, row, term: _get_pair(p, row).x[p.counts.value.find_column(term)],
    "dot": lambda p, first, second: _get_pair(p, first, second).dot,
    "cosine": lambda p, first, second: _get_pair(p, first, second).cosine,
    "distance": lambda p, first, second: _get_pair(p, first, second).compute_measure("euclidean"),
    "length": lambda p, row: _get_pair(p, row).norms[0],
    "D": lambda p: p.model.value.dictionary_size,
    "probability": lambda p, word, after="": p.model.value.probability(word, after),
    "context-count": lambda p, after: list_next_words(p.model.value, after).context_count,
    "unseen-mass": lambda p, after: format_percent(
        list_next_words(p.model.value, after).unseen_mass
    ),
    "perplexity": lambda p, text: score_text(p.model.value, text).perplexity,
    "train": lambda p: _get_perplexity(p, "train"),
    "held-out": lambda p: _get_perplexity(p, "held_out"),
    "unseen": lambda p: format_percent(p.perplexity_grid.value.unseen_fractions[p.options.n - 1]),
    "cross-entropy": lambda p, text: math.log2(score_text(p.model.value, text).perplexity),
    "matches": lambda p, query: len(p.tokens.pipe(find_matches, query).value.starts),
    "best-n": lambda p: _get_best(p)[0],
    "best-alpha": lambda p: _get_best(p)[1],
    "best-perplexity": lambda p: _get_best(p)[2],
}


# The facts whose wrong answers have causes of their own. They take the arguments of `FACTS`.
QUANTITIES: dict[str, Callable[..., Quantity]] = {
    "weight": lambda p, row, term: quantities.define_weight(int(row) - 1, term),
    "cosine": lambda p, first, second: quantities.define_cosine(int(first) - 1, int(second) - 1),
    "probability": lambda p, word, after="": quantities.define_probability(word, after),
    "perplexity": lambda p, text: quantities.define_perplexity(text),
    "pair-count": lambda p, step: applied_quantities.define_pair_count(int(step)),
    "ppmi": lambda p, word, context: applied_quantities.define_ppmi(word, context),
    "bm25": lambda p, row, query: applied_quantities.define_bm25(
        p.counts.value.find_row(int(row) - 1), query
    ),
    "jaccard": lambda p, first, second: applied_quantities.define_overlap(
        int(first) - 1, int(second) - 1, "jaccard"
    ),
    "joint": define_product,
}


def _evaluate_quantity(name: str) -> Callable[..., float]:
    @wraps(QUANTITIES[name])  # so that its arguments can be checked
    def evaluate(pipeline: Any, *arguments: str) -> float:
        return QUANTITIES[name](pipeline, *arguments).compute_value(pipeline)

    return evaluate


FACTS |= {name: _evaluate_quantity(name) for name in QUANTITIES if name not in FACTS}


def _parse_fact(text: str, pipeline: PagePipeline) -> tuple[str, list[str], PagePipeline]:
    """Return the name and the arguments of a fact, and `pipeline` under its settings."""
    words, settings = split_arguments(text)
    name, *arguments = words or [""]
    check_choice("the fact", name, FACTS)
    try:
        inspect.signature(FACTS[name]).bind(pipeline, *arguments)
    except TypeError as error:
        raise InputError(f"{name}: {error}.") from error
    variant = pipeline.replace_options(**settings)
    if name in TERM_FACTS and variant.has_text and variant.options.lowercase:
        arguments = list(map(variant.tokens.value.tokenizer.fold_case, arguments))
    return name, arguments, variant


def substitute_facts(block: TextBlock, file_name: str, pipeline: PagePipeline) -> str:
    """Return the text of `block` with each {fact} evaluated. Code and formulas are unchanged."""

    def evaluate_fact(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        with locate_errors(file_name, block.line_number + block.text.count("\n", 0, match.start())):
            name, arguments, variant = _parse_fact(match[1], pipeline)
            value = FACTS[name](variant, *arguments)
        return value if isinstance(value, str) else format_number(value, 3)

    return FACT_OR_LITERAL.sub(evaluate_fact, block.text)


def build_answer_box(step: Step, pipeline: PagePipeline) -> AnswerBox:
    """Return the field that marks a typed answer against the step's `answer:` fact."""
    with locate_errors(step.file_name, step.expected.line_number):
        name, arguments, variant = _parse_fact(step.expected.text, pipeline)
        if isinstance(FACTS[name](variant, *arguments), str):
            raise InputError(f"answer takes a fact that is a plain number, and {name} is not.")
    if name in ("weight", "cosine"):
        variant = variant.replace_options(**get_displayed_weighting(variant))
    if name in QUANTITIES:
        return AnswerBox(QUANTITIES[name](variant, *arguments), variant)
    quantity = Quantity(
        "", lambda p: float(FACTS[name](p, *arguments)), ("base", "idf"), quantities.TERM_OPTIONS
    )
    return AnswerBox(quantity, variant)
