"""wordlab's computation: files → Corpus → Tokens → a TermMatrix or an NgramModel."""

from .classification.classifier import classify
from .classification.naive_bayes import train_naive_bayes
from .errors import InputError
from .explain.ngrams import list_next_words, tabulate_ngrams
from .explain.perplexity import tabulate_fit_history
from .explain.sentences import score_text
from .explain.vectors import VectorPair, compare_vectors, compute_norms, encode_one_hot
from .files.corpus_json import load_corpus
from .files.reader import read
from .files.samples import sample
from .lm.comparison import compare_smoothers
from .lm.copied_spans import measure_copying
from .lm.coverage import measure_coverage
from .lm.encoding import EncodingOptions
from .lm.evaluation import cross_validate, learning_curve, smoother_curves
from .lm.generation import sample_text, tabulate_cut
from .lm.jelinek_mercer import JelinekMercer
from .lm.kneser_ney import KneserNey
from .lm.ngram_counts import count_ngrams
from .lm.ngram_model import NgramModel
from .lm.perplexity_grid import compute_perplexity_grid, perplexity_curves
from .lm.smoothers import (
    AbsoluteDiscounting,
    AddAlpha,
    Backoff,
    Interpolation,
    MaximumLikelihood,
    WittenBell,
)
from .lm.tabulated_counts import read_ngram_counts
from .practice import generate_problem
from .search.collocations import (
    count_collocates,
    count_collocations,
    find_collocates,
    find_collocations,
)
from .search.concordance import build_concordance
from .search.trends import compute_trend
from .subwords import train_bpe
from .text.corpus import Corpus
from .text.periods import round_dates
from .text.sections import cut_at_headings, cut_into_parts
from .text.statistics import summarize_documents
from .text.stop_lists import stop_words
from .text.tokenization import tokenize
from .text.tokens import Tokens
from .units import compare_units, measure_units
from .vectors.clustering import cluster_documents, map_documents, order_by_label, space_evenly
from .vectors.cooccurrence import compute_ppmi, count_cooccurrences
from .vectors.matrix import TermMatrix
from .vectors.retrieval import score_bm25
from .vectors.sentence_encoder import compare_embeddings
from .vectors.statistics import compare_groups, find_terms, keywords, rank_terms
from .vectors.tabulated_counts import read_counts
from .vectors.terms import Terms, count_terms
from .vectors.topics import fit_topics
from .vectors.word_vectors import reduce_dimensions, train_word_vectors

__all__ = [
    "AbsoluteDiscounting",
    "AddAlpha",
    "Backoff",
    "Corpus",
    "EncodingOptions",
    "InputError",
    "Interpolation",
    "JelinekMercer",
    "KneserNey",
    "MaximumLikelihood",
    "NgramModel",
    "TermMatrix",
    "Terms",
    "Tokens",
    "VectorPair",
    "WittenBell",
    "build_concordance",
    "classify",
    "cluster_documents",
    "compare_embeddings",
    "compare_groups",
    "compare_smoothers",
    "compare_units",
    "compare_vectors",
    "compute_norms",
    "compute_perplexity_grid",
    "compute_ppmi",
    "compute_trend",
    "count_collocates",
    "count_collocations",
    "count_cooccurrences",
    "count_ngrams",
    "count_terms",
    "cross_validate",
    "cut_at_headings",
    "cut_into_parts",
    "encode_one_hot",
    "find_collocates",
    "find_collocations",
    "find_terms",
    "fit_topics",
    "generate_problem",
    "keywords",
    "learning_curve",
    "list_next_words",
    "load_corpus",
    "map_documents",
    "measure_copying",
    "measure_coverage",
    "measure_units",
    "order_by_label",
    "perplexity_curves",
    "rank_terms",
    "read",
    "read_counts",
    "read_ngram_counts",
    "reduce_dimensions",
    "round_dates",
    "sample",
    "sample_text",
    "score_bm25",
    "score_text",
    "smoother_curves",
    "space_evenly",
    "stop_words",
    "summarize_documents",
    "tabulate_cut",
    "tabulate_fit_history",
    "tabulate_ngrams",
    "tokenize",
    "train_bpe",
    "train_naive_bayes",
    "train_word_vectors",
]
