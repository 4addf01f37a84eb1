"""Trains gensim's word2vec. This runs in gensim's own environment, so it imports no wordlab."""

import json
import sys
import time

from gensim.models import Word2Vec
from gensim.utils import simple_preprocess

MAX_SENTENCE_LENGTH = 10_000  # gensim ignores the rest of a longer sentence

request, start = json.load(sys.stdin), time.perf_counter()
lines = (line for text in request["texts"] for line in text.splitlines())
sentences = [
    words[offset : offset + MAX_SENTENCE_LENGTH]
    for words in map(simple_preprocess, lines)
    for offset in range(0, len(words), MAX_SENTENCE_LENGTH)
]
vectors = Word2Vec(sentences, sg=request["skip_gram"]).wv
seconds = time.perf_counter() - start
found = {word: vectors[word].tolist() for word in request["words"] if word in vectors}
json.dump({"seconds": seconds, "vectors": found}, sys.stdout)
