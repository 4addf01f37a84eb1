"""Subwords, word vectors and naive Bayes beside their peers, from the same raw text."""

import io
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sentencepiece
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from wordlab import core

from .corpora import Corpora
from .timing import Table, format_milliseconds, mark_target, measure_time

MERGE_COUNT = 8000


def run_suite(corpora: Corpora) -> Table:
    yield "work", "wordlab", "peer", "ratio", "target", "quality"
    yield from _compare_subwords(corpora.long)
    yield from _compare_word_vectors(corpora)
    yield from _compare_naive_bayes(corpora.long)


def _format_row(
    work: str, seconds: float, peer: str, peer_seconds: float, target: int
) -> list[str]:
    ratio = peer_seconds / seconds
    times = [format_milliseconds(seconds), f"{peer} {format_milliseconds(peer_seconds)}"]
    return [work, *times, f"{ratio:.1f}×", mark_target(f"{target}×", ratio >= target)]


def _compare_subwords(texts: list[str]) -> Table:
    def run_wordlab() -> int:
        tokens = core.tokenize(core.Corpus.from_texts(texts))
        return len(core.train_bpe(tokens, MERGE_COUNT).segment_tokens(tokens))

    def run_peer() -> int:
        lines = [line for text in texts for line in text.lower().splitlines() if line]
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            model_type="bpe",
            vocab_size=MERGE_COUNT,
            max_sentence_length=1 << 20,
            minloglevel=2,
        )
        processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
        return sum(map(len, processor.encode(lines)))

    (seconds, length), (peer_seconds, peer_length) = map(measure_time, (run_wordlab, run_peer))
    row = _format_row(
        "8,000 merges, learned and applied", seconds, "SentencePiece", peer_seconds, 2
    )
    yield *row, f"{length:,} tokens, against {peer_length:,}"


def _compare_word_vectors(corpora: Corpora) -> Table:
    if not (python := os.environ.get("GENSIM_PYTHON")) or corpora.word_pairs is None:
        return
    pairs = corpora.word_pairs
    words = sorted({*pairs[0], *pairs[1]})
    seconds, vectors = measure_time(
        lambda: core.train_word_vectors(core.tokenize(core.Corpus.from_texts(corpora.long)))
    )
    frame = vectors.to_frame([word for word in words if word in vectors.words])

    def correlate(table: pd.DataFrame, known: pd.Index) -> float:
        rows = pairs[pairs[0].isin(known) & pairs[1].isin(known)]
        unit = table.div(np.linalg.norm(table, axis=1), axis=0)
        cosines = (unit.loc[rows[0]].to_numpy() * unit.loc[rows[1]].to_numpy()).sum(axis=1)
        return float(spearmanr(cosines, rows[2])[0])

    for skip_gram, name in enumerate(("CBOW", "skip-gram")):
        request = json.dumps({"texts": corpora.long, "words": words, "skip_gram": skip_gram})
        script = Path(__file__).with_name("word2vec.py")
        output = subprocess.run(
            [python, "-I", script], input=request.encode(), capture_output=True, check=True
        )
        reply = json.loads(output.stdout)
        peer_frame = pd.DataFrame(reply["vectors"]).T
        known = frame.index.intersection(peer_frame.index)
        own, other = correlate(frame, known), correlate(peer_frame, known)
        row = _format_row("word vectors", seconds, f"gensim's {name}", reply["seconds"], 5)
        yield *row, mark_target(f"WordSim-353 ρ {own:.2f}, against {other:.2f}", own >= other)


def _compare_naive_bayes(texts: list[str]) -> Table:
    labels = [str(index * 3 // len(texts)) for index in range(len(texts))]

    def run_wordlab() -> float:
        corpus = core.Corpus.from_texts(texts, metadata=pd.DataFrame({"third": labels}))
        return core.classify(core.tokenize(corpus), "third").cross_validate().accuracy()

    def run_peer() -> Any:
        return cross_val_score(
            make_pipeline(CountVectorizer(), MultinomialNB()), texts, labels, cv=10
        ).mean()

    (seconds, accuracy), (peer_seconds, expected) = map(measure_time, (run_wordlab, run_peer))
    row = _format_row(
        "ten-fold naive Bayes, with the choice of α", seconds, "scikit-learn", peer_seconds, 3
    )
    yield *row, f"{accuracy:.1%} right, against {expected:.1%}"
