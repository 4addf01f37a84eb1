"""“Why is my answer different?”: a search for the cause of a student's value.

Candidates are tried from the most likely to the least. Each one also covers some of the values that
a student could type, so the search stops once a match by chance would be too probable.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import chain, combinations, islice, product
from typing import Any

from ..calls import InMemoryCache
from ..errors import InputError
from ..formatting import format_number
from ..options import NAMED_WEIGHTINGS, SMOOTHERS, AnalysisOptions, collect_specs
from ..text.corpus import Corpus
from ..vectors.weighting import LOGARITHMS
from .quantities import AnyPipeline, Quantity

SPECS = collect_specs(AnalysisOptions)
EXCLUDED_VALUES = ("characters", "subwords", "all", "number")
PARAMETER_VALUES: dict[str, list[Any]] = {  # for options without choices
    "alpha": [1.0, 0.0],
    "context_exponent": [1.0, 0.75],
    "context_size": [1, 2, 3, 4],
    "k1": [1.2, 1.5, 2.0],
}
SUBJECTS = {"tf": "tf is", "idf": "idf is", "base": "logarithms in", "per": "N counts"}
SUBJECTS |= {"unit": "tokens are", "sentences": "sentences end", "dictionary": "D counts"}
CLAUSES: dict[tuple[tuple[str, Any], ...], str] = {  # for the commonest single changes
    (
        ("dictionary", "no-unk"),
    ): "leave <unk> out of the vocabulary, so that D counts the words and </s>",
    (
        ("dictionary", "words"),
    ): "leave </s> and <unk> out of the vocabulary, so that D counts words alone",
    (("alpha", 0.0),): "leave out the smoothing, so that α = 0",
}
MAX_CHANCE = 0.028  # that a random value matches this candidate or a more likely one
ONE_DIGIT_TOLERANCE = 0.055  # relative; that of 0.9
MAX_TENTATIVE_VALUES = 3  # the likeliest values are reported even for an answer with few digits
MAX_EXPLANATIONS = 3
MAX_LISTED_CANDIDATES, MAX_LISTED_CAUSES = 40, 14
LARGE_TEXT_LENGTH = 500_000  # characters

NUMBER = r"(?:\d+\.?\d*|\.\d+)"


@dataclass(frozen=True)
class Explanation:
    clause: str  # follows "You get that if you"
    value: float
    changes: dict[str, Any] = field(default_factory=dict)  # the options that give `value`
    is_tentative: bool = False  # the answer has too few digits to rule out chance
    is_truncated: bool = False  # `value` matches only if its digits are cut off


@dataclass(frozen=True)
class Diagnosis:
    expected: float
    agrees: bool
    explanations: list[Explanation]  # the most likely first


def diagnose_answer(pipeline: AnyPipeline, quantity: Quantity, answer: str) -> Diagnosis:
    """Find the likeliest conventions or mistakes that give `answer`, to the digits typed."""
    target, tolerance = parse_answer(answer)
    pipeline = replace(pipeline, cache=InMemoryCache())  # keeps variants out of a shared cache
    expected = quantity.compute_value(pipeline)
    # Much rounds to an answer of one digit, so a cause that gives it exactly is reported too.
    has_one_digit = target and tolerance >= ONE_DIGIT_TOLERANCE * abs(target)
    exact = _find_exact_cause(pipeline, quantity, expected, target) if has_one_digit else []
    if expected == target or abs(expected - target) <= tolerance:
        return Diagnosis(expected, True, exact)

    explanations: list[Explanation] = []
    covered: set[int] = set()  # the distinct typed values, from 0 to 2 × target, explained so far
    distinct: set[int] = set()  # the same, at any size
    for candidate in _generate_candidates(pipeline, quantity, expected):
        value = abs(candidate.value) - (tolerance if candidate.is_truncated else 0)
        value = math.copysign(value, candidate.value)
        if tolerance and tolerance < abs(value - expected) < math.inf:
            distinct.add(typed := round(value / (2 * tolerance)))
            covered |= {typed} if 0 <= value / target <= 2 else set()
        is_tentative = bool(tolerance) and len(covered) * tolerance / abs(target) > MAX_CHANCE
        if is_tentative and len(distinct) > MAX_TENTATIVE_VALUES:
            break
        if explanations and len(candidate.changes) > max(len(explanations[0].changes), 1):
            break
        is_exact_cut = (
            candidate.is_truncated and abs(candidate.value - target) > 1.999999 * tolerance
        )
        is_repeated = any(
            math.isclose(candidate.value, e.value) and e.changes in ({}, candidate.changes)
            for e in explanations
        )
        if (value == target or abs(value - target) <= tolerance) and not (
            is_exact_cut or is_repeated
        ):
            explanations.append(replace(candidate, is_tentative=is_tentative))
    if any(math.isclose(item.value, target) for item in explanations[:MAX_EXPLANATIONS]):
        exact = []
    return Diagnosis(expected, False, explanations[: MAX_EXPLANATIONS - len(exact)] + exact)


def _find_exact_cause(
    pipeline: AnyPipeline, quantity: Quantity, expected: float, target: float
) -> list[Explanation]:
    """Return the likeliest way, if there is one, to get `target` by at most two changes."""
    if math.isclose(expected, target):
        return []
    candidates = _generate_candidates(pipeline, quantity, expected, max_change_count=2)
    matches = (item for item in candidates if math.isclose(item.value, target))
    return [replace(item, is_tentative=True) for item in islice(matches, 1)]


def list_likely_causes(pipeline: AnyPipeline, quantity: Quantity) -> list[Explanation]:
    """Return the likeliest wrong values, for a page that cannot ask `diagnose_answer`."""
    pipeline = replace(pipeline, cache=InMemoryCache())
    expected = quantity.compute_value(pipeline)
    causes = {f"{expected:.9g}": Explanation("", expected)}
    candidates = islice(_generate_candidates(pipeline, quantity, expected), MAX_LISTED_CANDIDATES)
    for candidate in sorted(candidates, key=lambda item: item.changes != {"alpha": 0}):
        if math.isfinite(candidate.value) and not candidate.is_truncated:
            causes.setdefault(f"{candidate.value:.9g}", candidate)
    return list(causes.values())[1 : MAX_LISTED_CAUSES + 1]


def describe_explanation(explanation: Explanation, answer: str = "") -> str:
    sentence = f"You get {format_number(explanation.value)} if you {explanation.clause}."
    if explanation.is_truncated:
        sentence += f" With its digits cut off instead of rounded, that is {answer}."
    if explanation.is_tentative and explanation.value % 1:
        sentence += " On so few digits this may be chance: type more to be sure."
    return sentence


def parse_answer(answer: str) -> tuple[float, float]:
    """Return a typed value and its tolerance: half a unit of the last digit, at most 10%.

    >>> parse_answer("0.25"), parse_answer("-1/4")[0], parse_answer("0")
    ((0.25, 0.005), -0.25, (0.0, 0.0))
    """
    text = unicodedata.normalize("NFKC", answer).lower().replace(" ", "").replace("−", "-")
    text = re.sub(r"[×x*·]10\^?(?=[-+]?\d)", "e", text) if re.search(r"10(\^|-)", text) else text
    if text.endswith("%") and text.count("%") == 1:
        value, tolerance = parse_answer(text[:-1])
        return value / 100, tolerance / 100
    if text in ("∞", "inf", "infinity"):
        return math.inf, 0
    if (fraction := re.fullmatch(f"(-?{NUMBER})/({NUMBER})", text)) and float(fraction[2]):
        value = float(fraction[1]) / float(fraction[2])
        return value, 1e-9 * abs(value)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"“{answer}” could be a decimal or thousands. Use a point, or no comma.")
    text = text.replace(",", "" if "." in text else ".")
    if len(text) > 30 or not re.fullmatch(rf"-?{NUMBER}(e[-+]?\d{{1,2}})?", text):
        raise InputError(f"“{answer}” is not a number. Type it like 0.267, 4/16 or 2.5e-3.")
    half_unit = 0.5 * 10.0 ** int(Decimal(text).as_tuple().exponent)
    return float(text), min(half_unit, 0.1 * abs(float(text)))


def _generate_candidates(
    pipeline: AnyPipeline, quantity: Quantity, expected: float, max_change_count: int = 3
) -> Iterator[Explanation]:
    dataset = pipeline.dataset
    text_length = sum(map(len, dataset.texts)) if isinstance(dataset, Corpus) else 0

    def evaluate_changes(clause: str, changes: dict[str, Any]) -> Iterator[Explanation]:
        variant = pipeline.replace_options(**changes)
        if text_length > LARGE_TEXT_LENGTH:  # too large to keep every variant in memory
            variant = replace(variant, cache=InMemoryCache(pipeline.cache))  # type: ignore[call-overload]
        with suppress(InputError):  # for example, the term is a stop word that is removed
            yield Explanation(clause, quantity.compute_value(variant), changes)

    def evaluate_combinations(count: int) -> Iterator[Explanation]:
        for changes in _combine_changes(pipeline, quantity, count):
            descriptions = [_describe_change(*change) for change in changes.items()]
            clause = CLAUSES.get(
                tuple(changes.items()), f"work with this: {'; '.join(descriptions)}"
            )
            yield from evaluate_changes(clause, changes)

    yield Explanation("use the page's own value", expected, is_truncated=True)
    if quantity.option_names[:1] == ("base",):  # the commonest difference between courses
        yield from islice(evaluate_combinations(1), len(LOGARITHMS) - 1)
    for name in reversed(NAMED_WEIGHTINGS) if "idf" in quantity.option_names else ():
        formula = replace(pipeline.options, **NAMED_WEIGHTINGS[name]).weighting.formula
        clause = f"follow {name}'s conventions, where the weight is {formula}"
        for candidate in evaluate_changes(clause, NAMED_WEIGHTINGS[name]):
            yield candidate
            if name == "scikit-learn":
                yield replace(candidate, is_truncated=True)
    mistakes = (Explanation(*mistake) for mistake in quantity.list_mistakes(pipeline))
    groups = [mistakes, evaluate_combinations(1)]
    yield from chain(*groups[::-1] if quantity.is_smoothed else groups)
    affordable_count = 3 if text_length < 20_000 else 2 if text_length < LARGE_TEXT_LENGTH else 1
    for count in range(2, min(max_change_count, affordable_count) + 1):
        yield from evaluate_combinations(count)


def _combine_changes(
    pipeline: AnyPipeline, quantity: Quantity, count: int
) -> Iterator[dict[str, Any]]:
    """Yield every way to change exactly `count` options."""
    options = pipeline.options
    names = [*quantity.option_names, *(quantity.text_option_names if pipeline.has_text else ())]
    if (
        isinstance(pipeline.dataset, Corpus)
        and options.markers
        and "</s>" in pipeline.dataset.texts[0]
    ):
        names = [name for name in names if name != "markers"]  # the exercise has printed them
    if quantity.is_smoothed:
        names += SMOOTHERS[options.smoothing].parameters
    alternatives = {
        name: [
            value
            for value in SPECS[name].choices or PARAMETER_VALUES.get(name, [])
            if value not in (getattr(options, name), *EXCLUDED_VALUES)
        ]
        for name in names
    }
    for subset in combinations(alternatives, count):
        for values in product(*map(alternatives.__getitem__, subset)):
            yield dict(zip(subset, values, strict=True))


def _describe_change(name: str, value: Any) -> str:
    if choices := SPECS[name].choices:
        subject = "there is" if (name, value) == ("idf", "none") else SUBJECTS.get(name, "")
        return f"{subject} {choices[value]}".strip()
    return f"{SPECS[name].label} = {format_number(value)}"
