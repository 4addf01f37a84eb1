"""Each problem is solved from its printed statement alone."""

import math
import re
from collections import Counter
from itertools import pairwise

import pytest
from pytest import approx

from tests import oracle
from wordlab import core
from wordlab.core.explain.marking import list_replies, select_reply
from wordlab.core.formatting import format_number
from wordlab.core.practice import TOPICS


def split_lines(problem):
    return zip(*(line.split(": ") for line in problem.given), strict=True)


def find_quoted(problem):
    return re.search("“(.*)”", problem.question)[1]


def solve_weight(problem):
    (_, texts), term = split_lines(problem), find_quoted(problem)
    row = int(re.search(r"Document (\d)", problem.question)[1]) - 1
    df = sum(term in text.split() for text in texts)
    return texts[row].split().count(term) * math.log(len(texts) / df)


def solve_cosine(problem):
    x, z = (Counter(text.split()) for text in list(split_lines(problem))[1])
    return sum(x[term] * z[term] for term in x) / math.hypot(*x.values()) / math.hypot(*z.values())


def compute_probability(problem, word, context):
    _, texts = split_lines(problem)
    pairs = [pair for text in texts for pair in pairwise(["<s>", *text.split(), "</s>"])]
    match = re.search(r"k = ([\d.]+),", problem.question)
    alpha = float(match[1]) if match else int("Laplace" in problem.question)
    size = len(set(" ".join(texts).split())) + 2
    context_count = sum(first == context for first, _ in pairs)
    return (pairs.count((context, word)) + alpha) / (context_count + alpha * size)


def solve_probability(problem):
    return compute_probability(
        problem, *re.search(r"P\((\S+) \| (\S+)\)", problem.question).groups()
    )


def solve_perplexity(problem):
    pairs = list(pairwise(["<s>", *find_quoted(problem).split(), "</s>"]))
    product = math.prod(compute_probability(problem, word, context) for context, word in pairs)
    return product ** (-1 / len(pairs))


def solve_merge(problem):
    counts = (line.split(" × ") for line in problem.given)
    words = [word for word, count in counts for _ in range(int(count))]
    return oracle.learn_merges(words, int(re.search(r"merge (\d)", problem.question)[1]))[0][-1][2]


def solve_ppmi(problem):
    counts = {
        (line.split()[0], context): int(count)
        for line in problem.given
        for context, count in re.findall(r"(\w+) (\d+)", line)
    }
    return oracle.compute_ppmi(
        counts, *re.search(r"PPMI\((\w+), (\w+)\)", problem.question).groups()
    )


def solve_bayes(problem):
    (labels, texts), label = split_lines(problem), re.search(r"P\((\w+)\)", problem.question)[1]
    return oracle.compute_bayes_joint(texts, labels, find_quoted(problem), label)


SOLVERS = {
    "tf-idf": solve_weight,
    "cosine": solve_cosine,
    "ngram": solve_probability,
    "smoothing": solve_probability,
    "perplexity": solve_perplexity,
    "bpe": solve_merge,
    "ppmi": solve_ppmi,
    "naive-bayes": solve_bayes,
}


@pytest.mark.parametrize("topic", TOPICS)
def test_thousand_problems_agree_with_the_oracles(topic):
    problems = [
        core.generate_problem(number, seed, [topic]) for seed in range(5) for number in range(1, 26)
    ]
    for problem in problems:
        expected = SOLVERS[topic](problem)
        assert problem.answer == approx(expected)
        printed = re.findall(r"= ([\d.]+)$", "\n".join(problem.solution), re.M)[-1]
        assert float(printed) == approx(expected, rel=1e-4)
    assert len({(*problem.given, problem.question) for problem in problems}) > 120


@pytest.mark.parametrize("number", range(1, 9))
def test_answer_is_marked_to_its_digits(number):
    problem = core.generate_problem(number)
    assert (
        problem.given
        == core.generate_problem(number).given
        != core.generate_problem(number, 2).given
    )
    for factor, agrees in ((1, True), (1.2, False)):
        answer = format_number(factor * problem.answer, 3)
        assert select_reply(list_replies(problem.pipeline, problem.quantity), answer)[0] == agrees


def test_unsmoothed_probability_is_named_as_the_mistake():
    problem = core.generate_problem(4)
    (_, texts), (word, context) = (
        split_lines(problem),
        re.search(r"P\((\S+) \| (\S+)\)", problem.question).groups(),
    )
    pairs = [pair for text in texts for pair in pairwise(["<s>", *text.split(), "</s>"])]
    answer = pairs.count((context, word)) / sum(first == context for first, _ in pairs)
    reply = select_reply(list_replies(problem.pipeline, problem.quantity), f"{answer:.2f}")
    assert reply == (
        False,
        f"Not yet. You get {answer:g} if you leave out the smoothing, so that α = 0.",
    )
