"""wordlab beside its peers, from the same raw text, with the answers compared."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import rustling.lm
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from nltk.lm import Lidstone
from nltk.lm.preprocessing import padded_everygram_pipeline
from nltk.util import ngrams
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sparse_dot_topn import sp_matmul_topn
from wordcloud import WordCloud

from wordlab import core
from wordlab.core.vectors.statistics import compute_df_fractions
from wordlab.dashboard.figures import svg
from wordlab.dashboard.figures.word_cloud import lay_out_cloud

from .corpora import CYRILLIC, Corpora, format_size, split_lines
from .timing import Table, format_milliseconds, mark_target, measure_time

NOVEL_LINE_COUNT = 7000  # sentences, about as many as in a novel by Jane Austen


class Comparison(NamedTuple):
    work: str
    run_wordlab: Callable[[], Any]
    peer: str
    run_peer: Callable[[], Any]
    target: int
    tolerance: float | None = None  # relative; None where the two do not compute the same number


def run_suite(corpora: Corpora) -> Table:
    yield "work", "wordlab", "peer", "ratio", "target", "answers"
    for comparison in (
        *_compare_vectors(corpora),
        *_compare_kneser_ney(corpora),
        *_compare_add_alpha(corpora),
        _compare_cloud(corpora),
        *_compare_exploration(corpora),
    ):
        (seconds, answer) = measure_time(comparison.run_wordlab)
        (peer_seconds, expected) = measure_time(comparison.run_peer)
        if comparison.tolerance:
            np.testing.assert_allclose(
                answer, expected, comparison.tolerance, 1e-7, err_msg=comparison.work
            )
        ratio = peer_seconds / seconds
        yield (
            comparison.work,
            format_milliseconds(seconds),
            f"{comparison.peer} {format_milliseconds(peer_seconds)}",
            f"{ratio:.1f}×",
            mark_target(f"{comparison.target}×", ratio >= comparison.target),
            "equal" if comparison.tolerance else "not comparable",
        )


def _compute_weights(texts: Sequence[str]) -> core.TermMatrix:
    tokens = core.tokenize(core.Corpus.from_texts(texts), unit="scikit-learn")
    return core.count_terms(tokens, punctuation=True).weighted(idf="smooth", norm="l2")


def _compare_vectors(corpora: Corpora) -> Iterator[Comparison]:
    def compare_cosines(
        name: str, texts: list[str], run_wordlab: Callable[[], Any], equal: bool
    ) -> Comparison:
        def run_peer() -> Any:
            return cosine_similarity(TfidfVectorizer().fit_transform(texts))

        work = f"text to cosines, {format_size(texts)}, {name}"
        return Comparison(work, run_wordlab, "scikit-learn", run_peer, 4, 1e-9 if equal else None)

    def compute_default_cosines(texts: list[str]) -> Any:
        return core.count_terms(core.tokenize(core.Corpus.from_texts(texts))).weighted().cosine()

    long, short, large = corpora.long, corpora.short, corpora.take_words(10_000_000)
    russian = [text.translate(CYRILLIC) for text in long]
    yield compare_cosines("default conventions", long, lambda: compute_default_cosines(long), False)
    yield compare_cosines(
        "the peer's conventions", long, lambda: _compute_weights(long).cosine(), True
    )
    yield compare_cosines("in Cyrillic", russian, lambda: _compute_weights(russian).cosine(), True)
    yield compare_cosines("half in Cyrillic", large, lambda: _compute_weights(large).cosine(), True)

    def compare_neighbours(texts: list[str]) -> Comparison:
        def run_peer() -> Any:
            vectors = TfidfVectorizer(dtype=np.float32).fit_transform(texts)
            top = sp_matmul_topn(vectors, vectors.T.tocsr(), 6, sort=True, n_threads=2)
            return np.delete(top.data, top.indptr[:-1])  # each document's cosine with itself

        work = f"five neighbours of {len(texts):,} documents"
        return Comparison(
            work,
            lambda: _compute_weights(texts).nearest(5)["cosine"],
            "sparse_dot_topn",
            run_peer,
            2,
            1e-4,
        )

    for texts in (short, corpora.train.split("\n")[:20_000]):
        yield compare_neighbours([text for text in texts if re.search(r"\w\w", text)])


def _tokenize_lines(train: str, test: str) -> tuple[core.Tokens, core.Tokens]:
    first, second = (
        core.tokenize(core.Corpus.from_texts([text]), "whitespace", False, "lines")
        for text in (train, test)
    )
    return first, second


def _run_kenlm(train: str, test: str, n: int) -> float:
    with tempfile.TemporaryDirectory() as directory:
        model = str(Path(directory) / "model.arpa")
        estimate = ["lmplz", "-o", str(n), "-S", "1G", "-T", directory, "--arpa", model]
        subprocess.run(estimate, input=train.encode(), capture_output=True, check=True)
        query = ["query", "-v", "summary", model]
        summary = subprocess.run(query, input=test.encode(), capture_output=True, check=True)
    return float(summary.stdout.splitlines()[0].split()[-1])


def _compare_kneser_ney(corpora: Corpora) -> Iterator[Comparison]:
    if not (shutil.which("lmplz") and shutil.which("query")):
        return

    def compare_orders(work: str, train: str, test: str, ns: range, target: int) -> Comparison:
        def run_wordlab() -> Any:
            training, held_out = _tokenize_lines(train, test)
            counts = core.count_ngrams(training)
            return core.smoother_curves(counts, held_out, {"": core.KneserNey()}, ns)[""]

        def run_peer() -> list[float]:
            return [_run_kenlm(train, test, n) for n in ns]

        return Comparison(
            f"{work}, {format_size([train])}", run_wordlab, "KenLM", run_peer, target, 1e-4
        )

    yield compare_orders("5-gram Kneser-Ney", corpora.train, corpora.test, range(5, 6), 12)
    yield compare_orders(
        "5-gram Kneser-Ney", *split_lines(corpora.take_words(5_000_000)), range(5, 6), 12
    )


def _compare_add_alpha(corpora: Corpora) -> Iterator[Comparison]:
    def score_trigram() -> float:
        train, test = _tokenize_lines(corpora.train, corpora.test)
        return core.NgramModel(train, 3, core.AddAlpha(0.01)).perplexity(test)

    def run_rustling() -> float:
        model = rustling.lm.Lidstone(order=3, gamma=0.01)
        model.fit(list(map(str.split, corpora.train.splitlines())))
        return float(
            2 ** -np.mean([model.logscore(w, [*h]) for *h, w in _list_trigrams(corpora.test)])
        )

    def run_nltk() -> Any:
        model = Lidstone(0.01, 3)
        model.fit(*padded_everygram_pipeline(3, list(map(str.split, novel[0].splitlines()))))
        return model.perplexity(_list_trigrams(novel[1]))

    lines = corpora.train.splitlines()
    novel = "\n".join(lines[:NOVEL_LINE_COUNT]), "\n".join(lines[-NOVEL_LINE_COUNT // 5 :])
    # The peer also counts <s> in D, which moves the result by less than this tolerance.
    work = f"add-α trigram, {format_size([corpora.train])}"
    yield Comparison(work, score_trigram, "rustling.lm", run_rustling, 20, 2e-4)
    work = f"the whole grid of n and α, {format_size(novel)}"
    yield Comparison(
        work,
        lambda: core.perplexity_curves(*_tokenize_lines(*novel)),
        "nltk.lm, one trigram",
        run_nltk,
        50,
    )


def _list_trigrams(text: str) -> list[tuple[str, ...]]:
    padded = (["<s>", "<s>", *line.split(), "</s>"] for line in text.splitlines())
    return [gram for words in padded for gram in ngrams(words, 3)]


def _compare_cloud(corpora: Corpora) -> Comparison:
    counts = core.count_terms(core.tokenize(core.Corpus.from_texts(corpora.long)))
    top = counts.top_terms(200, hide=core.stop_words("en"))

    def run_peer() -> Any:
        cloud = WordCloud(width=1600, height=800, random_state=0)
        return cloud.generate_from_frequencies(top.to_dict()).to_image()

    def run_wordlab() -> str:
        return svg.render_cloud(lay_out_cloud(top, 2), 2, compute_df_fractions(counts, top))

    return Comparison("a cloud of 200 words", run_wordlab, "wordcloud, 1600×800", run_peer, 5)


def _compare_exploration(corpora: Corpora) -> Iterator[Comparison]:
    def tokenize_corpus() -> core.Tokens:
        return core.tokenize(core.Corpus.from_texts(corpora.long))

    def rank_bigrams() -> Any:
        words = (re.findall(r"\w+", text.lower()) for text in corpora.long)
        finder = BigramCollocationFinder.from_documents(words)
        finder.apply_freq_filter(5)
        return finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)

    def fit_nmf() -> Any:
        counts = core.count_terms(tokenize_corpus(), stop_words=core.stop_words(), min_df=2)
        return core.fit_topics(counts, 20)

    def fit_lda() -> Any:
        counts = CountVectorizer(stop_words="english", min_df=2).fit_transform(corpora.long)
        return LatentDirichletAllocation(20, random_state=0).fit_transform(counts)

    size = format_size(corpora.long)
    yield Comparison(
        f"collocations, {size}",
        lambda: core.find_collocations(tokenize_corpus()),
        "NLTK",
        rank_bigrams,
        8,
    )
    yield Comparison(f"20 topics, {size}", fit_nmf, "scikit-learn's LDA", fit_lda, 5)
