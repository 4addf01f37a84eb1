"""Seeded problems that are small enough to do by hand."""

import random
from collections.abc import Callable, Collection, Sequence, Set
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any, NamedTuple

from .classification.naive_bayes import train_naive_bayes
from .errors import check_choice
from .explain import applied_quantities, quantities
from .explain.classification import BayesExplanation
from .explain.embeddings import format_ppmi_derivation
from .explain.ngrams import format_probability_derivation
from .explain.quantities import AnyPipeline, Quantity
from .explain.sentences import score_text
from .explain.subwords import trace_merges
from .explain.vectors import VectorPair, WeightExplainer
from .files.count_tables import CountTable
from .options import AnalysisOptions
from .pipeline import Pipeline
from .text.corpus import Corpus
from .validation import PositiveInt, validate_arguments

WORD_SETS = (
    "owl fox hunts sleeps night forest",
    "rain wind cold falls blows today",
    "cat dog chases sees small garden",
    "tea milk hot drink pour cup",
    "ship sea sails storm calm port",
    "code bug test fails runs fast",
)
WORD_FAMILIES = (
    "play played player plays stay stayed",
    "slow slower slowest low lower flow",
    "read reader reads lead leader bread",
    "ring sing singer sings king kings",
)
LABEL_PAIRS = (("spam", "ham"), ("positive", "negative"), ("sport", "news"))
MARKER_RULE = "Each sentence has <s> before it and </s> after it."


@dataclass(frozen=True, eq=False)
class Problem:
    """A question about the `given` lines. `solution` is the derivation that a page would show."""

    given: Sequence[str]
    question: str
    hint: str
    solution: Sequence[str]
    quantity: Quantity
    pipeline: AnyPipeline

    @property
    def answer(self) -> float:
        return self.quantity.compute_value(self.pipeline)


def _draw_texts(generator: random.Random, text_count: int, word_count: int = 6) -> list[str]:
    words = generator.sample(generator.choice(WORD_SETS).split(), word_count)
    return [
        " ".join(generator.choices(words, k=generator.randint(3, 5))) for _ in range(text_count)
    ]


def _build_pipeline(texts: list[str], **options: Any) -> AnyPipeline:
    return Pipeline(Corpus.from_texts(texts), AnalysisOptions(**options))


def _number_texts(texts: list[str], noun: str = "Document") -> list[str]:
    return [f"{noun} {number}: {text}" for number, text in enumerate(texts, 1)]


def _build_weight_problem(generator: random.Random) -> Problem:
    texts, row = _draw_texts(generator, generator.randint(3, 5)), generator.randrange(3)
    term, pipeline = generator.choice(texts[row].split()), _build_pipeline(texts)
    return Problem(
        _number_texts(texts),
        f"With tf as the raw count and idf = ln(N / df), what is the tf-idf weight of “{term}” in "
        f"Document {row + 1}?",
        "N is the number of documents. df counts the documents with the term, not its occurrences.",
        WeightExplainer(pipeline.weights.value).format_derivation(row, term),
        quantities.define_weight(row, term),
        pipeline,
    )


def _build_cosine_problem(generator: random.Random) -> Problem:
    texts = _draw_texts(generator, 2, 4)
    pipeline = _build_pipeline(texts, idf="none")
    x, z = (", ".join(map(str, row)) for row in pipeline.counts.value.to_frame().to_numpy())
    vectors = f"Over ({', '.join(pipeline.counts.value.terms)}): x = ({x}), z = ({z})"
    dot, norms, _, cosine, *_ = VectorPair.from_matrix(
        pipeline.counts.value, 0, 1
    ).format_derivation()
    return Problem(
        _number_texts(texts),
        "What is the cosine similarity of the two documents' vectors of raw counts?",
        "Write both vectors over the same terms. Divide their dot product by both L2 lengths.",
        [vectors, dot, norms, cosine],
        quantities.define_cosine(0, 1),
        pipeline,
    )


def _draw_bigram(generator: random.Random, texts: list[str]) -> tuple[str, str]:
    return generator.choice(list(pairwise(["<s>", *generator.choice(texts).split(), "</s>"])))


def _build_probability_problem(generator: random.Random) -> Problem:
    texts = _draw_texts(generator, 3, 4)
    (context, word) = _draw_bigram(generator, texts)
    pipeline = _build_pipeline(texts, smoothing="none")
    return Problem(
        _number_texts(texts, "Sentence"),
        f"{MARKER_RULE} What is the maximum likelihood estimate of P({word} | {context})?",
        "Divide the count of the bigram by the count of its first token.",
        format_probability_derivation(pipeline.model.value, word, context),
        quantities.define_probability(word, context),
        pipeline,
    )


def _describe_smoothing(alpha: float) -> str:
    name = "Laplace (add-one) smoothing" if alpha == 1 else f"add-k smoothing with k = {alpha:g}"
    return (
        f"{MARKER_RULE} Use bigrams and {name}, over a vocabulary of these words, </s> and <unk>."
    )


def _build_smoothing_problem(generator: random.Random) -> Problem:
    texts, alpha = _draw_texts(generator, 3, 5), generator.choice([1, 1, 0.5, 0.1])
    context, word = (_draw_bigram(generator, texts)[index] for index in range(2))
    pipeline = _build_pipeline(texts, alpha=alpha)
    return Problem(
        _number_texts(texts, "Sentence"),
        f"{_describe_smoothing(alpha)} What is P({word} | {context})?",
        f"Add {alpha:g} to the bigram's count, and {alpha:g} × the vocabulary's size to its "
        "context's.",
        format_probability_derivation(pipeline.model.value, word, context),
        quantities.define_probability(word, context),
        pipeline,
    )


def _build_perplexity_problem(generator: random.Random) -> Problem:
    texts = _draw_texts(generator, 3, 4)
    words = generator.choices(" ".join(texts).split(), k=2)
    pipeline = _build_pipeline(texts, alpha=1)
    sentence, model = " ".join(words), pipeline.model.value
    factors = [
        format_probability_derivation(model, word, context)[-1]
        for context, word in pairwise(["<s>", *words, "</s>"])
    ]
    return Problem(
        _number_texts(texts, "Sentence"),
        f"{_describe_smoothing(1)} What is the perplexity of “{sentence}”, with </s> counted in N?",
        "By the chain rule, multiply three probabilities. Raise the product to the power −1 / 3.",
        [*factors, *score_text(model, sentence).format_derivation()],
        quantities.define_perplexity(sentence),
        pipeline,
    )


def _build_merge_problem(generator: random.Random) -> Problem:
    words = generator.sample(generator.choice(WORD_FAMILIES).split(), 4)
    counts, step = {word: generator.randint(1, 7) for word in words}, generator.randint(1, 4)
    pipeline = _build_pipeline([" ".join(" ".join([word] * n) for word, n in counts.items())])
    merges = trace_merges(pipeline.tokens.value, step)
    return Problem(
        [f"{word} × {word_count}" for word, word_count in counts.items()],
        "Run byte-pair encoding on these word counts. Each word ends in the symbol _, and of tied "
        f"pairs the first to occur wins. What is the count of the pair that merge {step} joins?",
        "A pair counts once for each occurrence of its word. Count again after each merge.",
        [line for merge in merges for line in merge.format_derivation()],
        applied_quantities.define_pair_count(step),
        pipeline,
    )


def _build_ppmi_problem(generator: random.Random) -> Problem:
    words = generator.sample(generator.choice(WORD_SETS).split(), 5)
    word, context = generator.choice(words[:2]), generator.choice(words[2:])
    rows = {row: [generator.randint(0, 9) for _ in range(3)] for row in words[:2]}
    rows[word][words.index(context) - 2] += 1
    lines = [",".join(["", *words[2:]]), *(",".join([row, *map(str, rows[row])]) for row in rows)]
    pipeline = Pipeline(CountTable("terms", "\n".join(lines)), AnalysisOptions(context_exponent=1))
    return Problem(
        [
            f"{row} occurs with: "
            + ", ".join(map("{} {}".format, words[2:], rows[row], strict=True))
            for row in rows
        ],
        f"This is the whole word × context matrix. What is PPMI({word}, {context}), in bits?",
        "Divide the cell, its row sum and its column sum by the total. Then take log₂ of P(w, c) "
        "over P(w) P(c).",
        format_ppmi_derivation(pipeline.cooccurrences.value, word, context, 1),
        applied_quantities.define_ppmi(word, context),
        pipeline,
    )


def _build_bayes_problem(generator: random.Random) -> Problem:
    texts = _draw_texts(generator, generator.randint(3, 5), 5)
    classes = generator.choice(LABEL_PAIRS)
    labels = [*classes, *generator.choices(classes, k=len(texts) - 2)]
    query, label = " ".join(generator.sample(" ".join(texts).split(), 2)), generator.choice(classes)

    def explain(pipeline: AnyPipeline) -> BayesExplanation:
        model = train_naive_bayes(pipeline.counts.value, labels)
        counts = pipeline.record_query(query, pipeline.counts).value
        return BayesExplanation.from_text(model, counts, query, pipeline.terms.value)

    pipeline = _build_pipeline(texts)
    return Problem(
        [f"{name}: {text}" for name, text in zip(labels, texts, strict=True)],
        "Train multinomial naive Bayes with Laplace (add-one) smoothing. For the document "
        f"“{query}”, what is P({label}) × Π P(w | {label})?",
        "The prior is a fraction of the documents. |V| counts the different words of all classes.",
        explain(pipeline).format_class_derivation(label, list(dict.fromkeys(query.split()))),
        applied_quantities.define_joint(explain, label, False, ""),
        pipeline,
    )


class Topic(NamedTuple):
    label: str
    build_problem: Callable[[random.Random], Problem]


TOPICS = {
    "tf-idf": Topic("tf-idf", _build_weight_problem),
    "cosine": Topic("cosine similarity", _build_cosine_problem),
    "ngram": Topic("n-gram probability", _build_probability_problem),
    "smoothing": Topic("smoothing", _build_smoothing_problem),
    "perplexity": Topic("perplexity", _build_perplexity_problem),
    "bpe": Topic("byte-pair encoding", _build_merge_problem),
    "ppmi": Topic("PPMI", _build_ppmi_problem),
    "naive-bayes": Topic("naive Bayes", _build_bayes_problem),
}


@validate_arguments
def generate_problem(
    number: PositiveInt = 1, seed: int = 1, topics: Collection[str] = ()
) -> Problem:
    """Return one problem of an endless set, whose `topics` take turns. No answer is 0 or 1.

    Args:
        number: Its position in the set, from 1.
        seed: The seed of the set.
        topics: Any of "tf-idf", "cosine", "ngram", "smoothing", "perplexity", "bpe", "ppmi" and
            "naive-bayes". An empty list is all of them.

    Returns:
        The problem, with its `given` lines, `question`, `hint`, `solution` and `answer`.
    """
    for topic in topics:
        check_choice("topics", topic, TOPICS)
    keys = sorted(topics) if topics and isinstance(topics, Set) else list(topics or TOPICS)
    key = keys[(number - 1) % len(keys)]
    generator = random.Random(f"{key} {seed} {number}")
    problems = (TOPICS[key].build_problem(generator) for _ in count())
    return next(problem for problem in problems if round(problem.answer, 9) not in (0, 1))
