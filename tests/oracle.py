"""The formulas in their plainest form, on `Counter`s. The tests take expected values from here."""

import math
import random
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

START, END, UNK = "<start>", "<end>", "<unknown>"


def generate_texts(seed, documents=5, words="abcdefg", longest=12):
    """Documents of one sentence a line, over words of very different frequency."""
    generator = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]

    def generate_line():
        return " ".join(generator.choices(words, weights, k=generator.randint(1, longest)))

    return [
        "\n".join(generate_line() for _ in range(generator.randint(1, 4))) for _ in range(documents)
    ]


def split_sentences(texts):
    return [line.split() for text in texts for line in text.split("\n")]


def compute_tf_idf(texts, tf="count", idf="log", base=math.e, norm=None):
    bags = [Counter(text.split()) for text in texts]
    df = Counter(term for bag in bags for term in bag)
    rows = []
    for bag in bags:
        row = {}
        for term, count in bag.items():
            frequency = {
                "count": count,
                "binary": 1,
                "log1p": math.log(1 + count, base),
                "1+log": 1 + math.log(count, base),
                "max": count / max(bag.values()),
                "length": count / bag.total(),
            }[tf]
            inverse_frequency = {
                None: 1,
                "log": math.log(len(bags) / df[term], base),
                "smooth": 1 + math.log((1 + len(bags)) / (1 + df[term]), base),
            }[idf]
            row[term] = frequency * inverse_frequency
        size = {None: 1, "l1": sum(row.values()), "l2": math.hypot(*row.values())}[norm] or 1
        rows.append({term: weight / size for term, weight in row.items()})
    return rows


def compute_cosine(x, z):
    lengths = math.hypot(*x.values()) * math.hypot(*z.values())
    return sum(x[term] * z.get(term, 0) for term in x) / lengths if lengths else math.nan


class ReferenceModel:
    """`after[context]` counts the next words, for contexts of every length below n."""

    def __init__(self, sentences, n, min_count=1, markers=True):
        self.n, self.markers = n, markers
        seen = Counter(word for sentence in sentences for word in sentence)
        self.words = {word for word in seen if seen[word] >= min_count}
        self.dictionary = [*sorted(self.words), UNK] + [END] * markers
        self.size = len(self.dictionary)
        self.after = defaultdict(Counter)
        for length in range(1, n + 1):
            for context, word in self.generate_ngrams(sentences, length):
                self.after[context][word] += 1

    def generate_ngrams(self, sentences, n):
        for sentence in sentences:
            tokens = [word if word in self.words else UNK for word in sentence]
            tokens = [START] * (n - 1) + tokens + [END] if self.markers else tokens
            for end in range(n - 1, len(tokens)):
                yield tuple(tokens[end - n + 1 : end]), tokens[end]

    def perplexity(self, sentences, probability):
        probabilities = [
            probability(word, context) for context, word in self.generate_ngrams(sentences, self.n)
        ]
        return (
            math.exp(-sum(map(math.log, probabilities)) / len(probabilities))
            if all(probabilities)
            else math.inf
        )

    def compute_lower(self, rule, word, context, *parameters):
        return rule(word, context[1:], *parameters) if context else 1 / self.size

    def add_alpha(self, word, context, alpha):
        seen = self.after[context]
        total = seen.total() + alpha * self.size
        return (seen[word] + alpha) / total if total else 0

    def absolute(self, word, context, discount):
        seen, lower = (
            self.after[context],
            self.compute_lower(self.absolute, word, context, discount),
        )
        if not seen:
            return lower
        return (max(seen[word] - discount, 0) + discount * len(seen) * lower) / seen.total()

    def witten_bell(self, word, context):
        seen, lower = self.after[context], self.compute_lower(self.witten_bell, word, context)
        return (seen[word] + len(seen) * lower) / (seen.total() + len(seen)) if seen else lower

    def backoff(self, word, context, discount):
        seen = self.after[context]
        unseen = [other for other in self.dictionary if other not in seen]
        if word in seen:
            return (seen[word] - discount * bool(unseen)) / seen.total()
        discount_mass = discount * len(seen) / seen.total() if seen else 1
        lower = {
            other: self.compute_lower(self.backoff, other, context, discount) for other in unseen
        }
        return discount_mass * lower[word] / sum(lower.values())

    def interpolation(self, word, context, lambdas):
        """An unseen context's weight goes to the others in proportion."""
        tables = [self.after[context[skip:]] for skip in range(self.n)]
        parts = [
            (w, seen[word] / seen.total()) for w, seen in zip(lambdas, tables, strict=False) if seen
        ]
        parts += [(weight, 1 / self.size) for weight in lambdas[self.n :]]
        return sum(weight * value for weight, value in parts) / sum(w for w, _ in parts)

    def kneser_ney(self, word, context, discount=None):
        if context[:2] == (START, START):
            return self.kneser_ney(word, context[1:], discount)
        lower = self.compute_lower(self.kneser_ney, word, context, discount)
        tables, estimated = _continuation_counts(self, len(context))
        if not (seen := tables.get(context)):
            return lower
        discounts = estimated if discount is None else [0, discount, discount, discount]
        discount_mass = sum(discounts[min(count, 3)] for count in seen.values())
        return (seen[word] - discounts[min(seen[word], 3)] + discount_mass * lower) / seen.total()

    def jelinek_mercer(self, word, context, lambdas):
        seen, lower = (
            self.after[context],
            self.compute_lower(self.jelinek_mercer, word, context, lambdas),
        )
        if not seen:
            return lower
        size, variety = min(seen.total().bit_length(), 11), min(3 * len(seen) // seen.total(), 2)
        weight = lambdas[len(context)][3 * size + variety]
        return weight * seen[word] / seen.total() + (1 - weight) * lower


@cache
def _continuation_counts(model, length):
    tables = defaultdict(Counter)
    for context, seen in list(model.after.items()):
        uses_raw_counts = length == model.n - 1 or context[:1] == (START,)
        if len(context) == length and uses_raw_counts and context[:2] != (START, START):
            tables[context] = Counter(seen)
        elif len(context) == length + 1 and context[1:2] != (START,):
            tables[context[1:]].update(seen.keys())
    n = Counter(count for seen in tables.values() for count in seen.values())
    if n[1] and n[2] and n[3]:
        y = n[1] / (n[1] + 2 * n[2])
        discounts = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(discounts) > 0:
            return tables, [0, *discounts]
    return tables, [0, 0.5, 1, 1.5]


def segment_word(word, merges):
    text = f" {'  '.join(word)}  _ "
    for left, right, _ in merges:
        text = text.replace(f" {left}  {right} ", f" {left}{right} ")
    return text.split()


def learn_merges(words, merge_count):
    """Return the merges, and the three most frequent pairs before each."""
    merges, rankings = [], []
    for _ in range(merge_count):
        segments = (segment_word(word, merges) for word in words)
        pairs = Counter(pair for symbols in segments for pair in pairwise(symbols))
        rankings.append([(*pair, count) for pair, count in pairs.most_common(3)])
        merges.append(list(rankings[-1][0]))
    return merges, rankings


def count_cooccurrences(sentences, window_size):
    return Counter(
        (word, context)
        for words in sentences
        for index, word in enumerate(words)
        for other_index, context in enumerate(words)
        if 0 < abs(index - other_index) <= window_size
    )


def compute_ppmi(counts, word, context, exponent=1):
    totals = Counter()
    for (_, other), count in counts.items():
        totals[other] += count
    word_total = sum(count for (other, _), count in counts.items() if other == word)
    probability = totals[context] ** exponent / sum(total**exponent for total in totals.values())
    joint = counts[word, context]
    return max(math.log2(joint / word_total / probability), 0) if joint else 0


def compute_bayes_joint(texts, labels, query, label, alpha=1):
    vocabulary = set(" ".join(texts).split())
    own = [text for text, other in zip(texts, labels, strict=True) if other == label]
    counts = Counter(" ".join(own).split())
    denominator = counts.total() + alpha * len(vocabulary)
    factors = [(counts[word] + alpha) / denominator for word in query.split() if word in vocabulary]
    return len(own) / len(texts) * math.prod(factors)
