"""How the API's time grows with the text, and what unusual shapes of text cost."""

from collections.abc import Callable, Sequence
from functools import partial

from wordlab import core

from .corpora import CYRILLIC, Corpora, generate_chinese
from .timing import Table, format_milliseconds, mark_target, measure_time

STAGES: dict[str, Callable[[core.Tokens], object]] = {
    "cosines": lambda tokens: core.count_terms(tokens).weighted().nearest_to(0),
    "grid": lambda tokens: core.perplexity_curves(*tokens.split()),
    "Kneser-Ney trigram": lambda tokens: _score_kneser_ney(*tokens.split()),
}


def _score_kneser_ney(train: core.Tokens, held_out: core.Tokens) -> float:
    return core.NgramModel(train, 3, core.KneserNey()).perplexity(held_out)


def _time_stages(texts: Sequence[str]) -> list[float]:
    tokenize_seconds, tokens = measure_time(lambda: core.tokenize(core.Corpus.from_texts(texts)), 2)
    return [
        tokenize_seconds,
        *(measure_time(partial(stage, tokens), 2)[0] for stage in STAGES.values()),
    ]


def run_suite(corpora: Corpora) -> Table:
    yield "text", "tokens", *STAGES, "all, against 1 M words"
    million, ten_million = corpora.take_words(1_000_000), corpora.take_words(10_000_000)
    small, large = _time_stages(million), _time_stages(ten_million)

    def format_row(name: str, seconds: list[float], limit: int) -> list[str]:
        ratio = sum(seconds) / sum(small)
        verdict = mark_target(f"{ratio:.1f}× (at most {limit}×)", ratio <= limit)
        return [name, *map(format_milliseconds, seconds), verdict]

    yield (
        "three sentences",
        *map(format_milliseconds, _time_stages(core.sample("lecture").texts)),
        "",
    )
    yield "1 M words", *map(format_milliseconds, small), ""
    yield format_row("10 M words", large, 15)

    words = " ".join(million).split()
    line = " ".join(ten_million).replace("\n", " ").encode()
    shapes = {
        "1 M words in Cyrillic": [text.translate(CYRILLIC) for text in million],
        "1 M words of Chinese": generate_chinese(1_000_000),
        "1 M words, all different": [
            " ".join(
                f"w{index:x}" + ("!" if index % 20 == 19 else "")
                for index in range(start, start + 2000)
            )
            for start in range(0, 1_000_000, 2000)
        ],
        "1 M words in 200,000 documents": [
            " ".join(words[index : index + 5]) for index in range(0, 10**6, 5)
        ],
        "one line of 50 MB": [line[:50_000_000].decode(errors="ignore")],
    }
    for name, texts in shapes.items():
        yield format_row(name, _time_stages(texts), 15 if "MB" in name else 3)
