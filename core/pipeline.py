"""The stages from a dataset to matrices and models, each a recorded `Call`."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from .calls import Call, CallCache, InMemoryCache
from .errors import InputError
from .files.count_tables import CountTable, parse_count_table
from .files.samples import Dataset
from .lm.encoding import EncodingOptions
from .lm.ngram_counts import NgramCounts, count_ngrams
from .lm.ngram_model import NgramModel
from .lm.perplexity_grid import DEFAULT_ALPHAS, PerplexityGrid, compute_perplexity_grid
from .lm.tabulated_counts import read_ngram_counts
from .options import BY_DOCUMENT, UNITS, AnalysisOptions
from .parallel import ProgressCallback
from .subwords import train_bpe
from .text.bpe import BytePairTokenizer
from .text.corpus import Corpus
from .text.periods import round_dates
from .text.sections import cut_at_headings, cut_into_parts
from .text.stop_lists import stop_words
from .text.tokenization import tokenize
from .text.tokens import Tokens
from .vectors.cooccurrence import compute_ppmi, count_cooccurrences
from .vectors.matrix import TermMatrix
from .vectors.tabulated_counts import read_counts
from .vectors.terms import Terms, count_terms
from .vectors.word_vectors import WordVectors, reduce_dimensions

MIN_PRUNED_LENGTH = 10_000  # tokens; from here, a word needs five occurrences for a vector


class UnsupportedInputError(InputError):
    """A table of counts lacks the information that a stage needs."""


@dataclass(frozen=True, eq=False)
class Pipeline[Options: AnalysisOptions]:
    """A dataset under one set of options. The `value` of a stage is computed once and cached."""

    dataset: Dataset
    options: Options
    cache: CallCache = field(default_factory=InMemoryCache)
    held_out_corpus: Corpus | None = None  # for `hold="file"`
    progress: ProgressCallback | None = None  # for the callers of slow stages
    subgroup: tuple[str, str] | None = None  # a column and a label, which filter the corpus again

    def replace_options(self, **changes: Any) -> Self:
        return replace(self, options=replace(self.options, **changes))

    def record_call[Result](
        self, function: Callable[..., Result], /, *args: Any, **kwargs: Any
    ) -> Call[Result]:
        return Call(self.cache, function, args, kwargs)

    @property
    def has_text(self) -> bool:
        return isinstance(self.dataset, Corpus)

    @property
    def document_names(self) -> tuple[str, ...]:
        return self.corpus.value.names if self.has_text else self.counts.value.names

    def get_row(self, number: int, default: int = 0) -> int:
        """Return the index of the document with a 1-based `number`, or `default` if none has it."""
        count = len(self.document_names)
        return number - 1 if 1 <= number <= count else min(default, count - 1)

    @cached_property
    def whole_corpus(self) -> Call[Corpus]:
        """All documents. Dates are rounded here, since a subset can be ambiguous."""
        if not self.has_text:
            raise UnsupportedInputError(
                "This needs the text itself, and a table of counts has no word order."
            )
        corpus = self.record_call(provide_corpus, self.dataset).assign_to("corpus")
        if self.options.period == "none":
            return corpus
        return corpus.pipe(round_dates, self.options.period).assign_to("dated")

    @cached_property
    def corpus(self) -> Call[Corpus]:
        """The documents after filtering, grouping and cutting."""
        corpus, options = self.whole_corpus, self.options
        if options.only:
            column = None if options.only_column == BY_DOCUMENT else options.only_column
            corpus = corpus.pipe(Corpus.where, column, options.only).assign_to("subset")
        if options.group:
            corpus = corpus.pipe(Corpus.grouped, options.group).assign_to("groups")
        if options.cut == "parts":
            corpus = corpus.pipe(cut_into_parts, options.parts).assign_to("parts")
        elif options.cut != "none":
            corpus = corpus.pipe(cut_at_headings).assign_to("parts")
        return corpus.pipe(Corpus.where, *self.subgroup) if self.subgroup else corpus

    def tokenize_corpus(self, corpus: Call[Corpus], name: str) -> Call[Tokens]:
        options = self.options.select_fields("unit", "lowercase", "sentences", "language")
        return corpus.pipe(tokenize, **options).assign_to(name)

    @cached_property
    def word_pipeline(self) -> Self:
        """This pipeline with whole words as its tokens."""
        return self.replace_options(unit="words") if UNITS[self.options.unit].has_subwords else self

    def record_bpe(self, words: Call[Tokens] | Call[TermMatrix]) -> Call[BytePairTokenizer]:
        return words.pipe(train_bpe, self.options.merge_count).assign_to("bpe")

    def _segment_words(self, train: Call[Tokens], words: Call[Tokens]) -> Call[Tokens]:
        subwords = self.record_bpe(train).pipe(BytePairTokenizer.segment_tokens, words)
        return subwords.assign_to(f"{words.name}_subwords")

    @cached_property
    def tokens(self) -> Call[Tokens]:
        if UNITS[self.options.unit].is_learned:
            return self._segment_words(self.word_pipeline.tokens, self.word_pipeline.tokens)
        return self.tokenize_corpus(self.corpus, "tokens")

    @cached_property
    def stop_list(self) -> Call[frozenset[str]]:
        options = self.options
        changes = {"added": options.added_stop_words, "kept": options.kept_stop_words}
        return self.record_call(stop_words, options.language, **changes).assign_to("stop_words")

    def _record_term_call[Result](
        self, function: Callable[..., Result], **kwargs: Any
    ) -> Call[Result]:
        options = self.options
        source = self.replace_options(unit="scikit-learn") if options.sklearn_tokens else self
        return source.tokens.pipe(
            function,
            punctuation=options.punctuation_terms,
            stop_words=self.stop_list if options.drop_stop_words else (),
            **options.select_fields("stem", "longest", "lemmatize"),
            **kwargs,
        )

    @cached_property
    def terms(self) -> Call[Terms]:
        return self._record_term_call(Terms).assign_to("terms")

    @cached_property
    def counts(self) -> Call[TermMatrix]:
        table = self.dataset
        if isinstance(table, Corpus):
            limits = self.options.select_fields("min_df", "max_df")
            return self._record_term_call(count_terms, **limits).assign_to("counts")
        if table.kind != "terms":
            raise UnsupportedInputError(
                "This needs documents, and a table of n-gram counts has none."
            )
        keywords = {"rows": table.rows, "document_count": table.size}
        return self.record_call(read_counts, table.text, **keywords).assign_to("counts")

    @cached_property
    def weights(self) -> Call[TermMatrix]:
        options = self.options.select_fields("tf", "idf") | self.options.select_changed_fields(
            "base", "norm"
        )
        return self.counts.pipe(TermMatrix.weighted, **options).assign_to("weights")

    @cached_property
    def cooccurrences(self) -> Call[TermMatrix]:
        """Words × contexts. In a table of counts, the rows as typed are the words."""
        options = self.options
        if isinstance(table := self.dataset, CountTable):
            counts, first_row = self.counts, parse_count_table(table.text).index[0]
            if counts.value.names[0] != first_row:
                counts = counts.pipe(TermMatrix.transpose)
            return counts.assign_to("cooccurrences")
        tokens = self.tokens
        min_count = options.vector_min_count or (5 if len(tokens.value) >= MIN_PRUNED_LENGTH else 1)
        call = tokens.pipe(
            count_cooccurrences, window_size=options.context_size, min_count=min_count
        )
        return call.assign_to("cooccurrences")

    @cached_property
    def ppmi(self) -> Call[TermMatrix]:
        exponent = self.options.context_exponent
        return self.cooccurrences.pipe(compute_ppmi, context_exponent=exponent).assign_to("ppmi")

    @cached_property
    def word_vectors(self) -> Call[WordVectors]:
        count = self.options.dimension_count
        return self.ppmi.pipe(reduce_dimensions, dimension_count=count).assign_to("vectors")

    def record_query(self, text: str, like: Call[TermMatrix]) -> Call[TermMatrix]:
        """Count a typed `text` as one more row of `like`."""
        if self.has_text:
            return self.terms.pipe(Terms.count_query, text, like).assign_to("query")
        return like.pipe(TermMatrix.count_words, [text]).assign_to("query")

    def get_encoding_options(self, train: Call[Tokens], all_tokens: Call[Tokens]) -> dict[str, Any]:
        """Return the `EncodingOptions` keywords for a model of `train`, a part of `all_tokens`."""
        names = ("markers", "counted_starts", "punctuation", "min_count", "per")
        keywords, source = self.options.select_changed_fields(*names), self.options.dictionary
        if source == "all":
            return keywords | {"dictionary": all_tokens}
        if source == "number":
            return keywords | {"dictionary_size": self.options.dictionary_size}
        if source == "training":
            return keywords
        encoding = EncodingOptions(**keywords)
        dictionary = self.record_call(EncodingOptions.build_dictionary, encoding, train).value
        size = len(dictionary.words) if source == "words" else dictionary.size - 1
        return keywords | {"dictionary_size": size}

    @cached_property
    def ngram_counts(self) -> Call[NgramCounts]:
        """The counts of the whole text, with nothing held out."""
        table, options = self.dataset, self.options
        if isinstance(table, CountTable) and table.kind == "ngrams":
            size = options.dictionary_size if options.dictionary == "number" else table.size
            return self.record_call(read_ngram_counts, table.text, size).assign_to("ngram_counts")
        keywords = self.get_encoding_options(self.tokens, self.tokens)
        return self.tokens.pipe(count_ngrams, **keywords).assign_to("ngram_counts")

    @cached_property
    def model(self) -> Call[NgramModel]:
        n, smoother = self.options.n if self.has_text else 2, self.options.smoother
        return self.ngram_counts.pipe(NgramModel, n=n, smoothing=smoother).assign_to("model")

    @property
    def held_out_rows(self) -> list[int]:
        """The documents for `hold="documents"`. The default is the last one."""
        numbers = self.options.held_documents or [len(self.document_names)]
        return sorted(set(map(self.get_row, numbers)))

    def _split_tokens(self) -> list[Call[Tokens]]:
        """Return the training text, the held-out text and both. Merges come from the first."""
        if UNITS[self.options.unit].is_learned:
            words = self.word_pipeline._split_tokens()
            return [self._segment_words(words[0], part) for part in words]
        options, all_tokens = self.options, self.tokens
        if options.hold != "file":
            keywords = options.select_fields("held_out", "seed")
            if options.hold == "documents":
                keywords = {"documents": self.held_out_rows}
            parts = self.tokens.pipe(Tokens.split, **keywords).assign_to("split")
            train = parts.get_item(0).assign_to("train")
            held_out = parts.get_item(1).assign_to("held_out")
        elif self.held_out_corpus is None:
            raise InputError("Paste or upload the held-out text under “Test set”.")
        else:
            corpus = self.record_call(provide_corpus, self.held_out_corpus).assign_to("test_corpus")
            train, held_out = self.tokens, self.tokenize_corpus(corpus, "held_out")
            joined = self.record_call(Corpus.joined, [self.corpus, corpus])
            all_tokens = self.tokenize_corpus(joined, "all_tokens")
        return [train, held_out, all_tokens]

    @cached_property
    def split(self) -> tuple[Call[Tokens], Call[Tokens], dict[str, Any]]:
        """The training text, the held-out text, and the `EncodingOptions` keywords for them."""
        train, held_out, all_tokens = self._split_tokens()
        return train, held_out, self.get_encoding_options(train, all_tokens)

    @cached_property
    def training_counts(self) -> Call[NgramCounts]:
        train, _, keywords = self.split
        return train.pipe(count_ngrams, **keywords).assign_to("ngram_counts")

    @cached_property
    def perplexity_grid(self) -> Call[PerplexityGrid]:
        """The default values of n and α, and the α of the options."""
        train, held_out, keywords = self.split
        if self.options.alpha not in DEFAULT_ALPHAS:
            keywords = keywords | {"alphas": sorted([*DEFAULT_ALPHAS, self.options.alpha])}
        return train.pipe(compute_perplexity_grid, held_out, **keywords).assign_to("grid")


def provide_corpus(corpus: Corpus) -> Corpus:
    """The first call of every pipeline. Generated code replaces it by the corpus's origin."""
    return corpus
