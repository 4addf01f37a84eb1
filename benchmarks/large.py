"""Ten million words through every page of one server: the first visit's time, and peak memory.

A slow view is also left midway, to time its cancellation.
"""

import json
import tempfile
import time
from pathlib import Path

from .client import connect_client
from .corpora import Corpora
from .servers import Server, read_cpu_seconds, read_memory, start_server
from .timing import Table, format_milliseconds, mark_target

VIEWS = {
    "documents": ["text"],
    "tokens": ["merges", "units"],
    "words": ["cloud", "zipf", "keywords", "compare", "phrases"],
    "search": ["concordance", "concordance&queries=slav*", "trend", "collocates", "ranking"],
    "topics": ["topics", "shares"],
    "matrix": [""],
    "similarity": ["heatmap", "neighbours", "map"],
    "vectors": ["plane"],
    "embeddings": ["stages", "nearest", "groups"],
    "ngrams": ["next", "table", "sentence", "commonest"],
    "perplexity": ["curves", "smoothers", "folds", "learning", "coverage", "units"],
    "generate": ["samples", "copied"],
    "classify": ["verdicts", "bayes", "accuracy"],
}
CANCELLED_VIEWS = (
    "perplexity?view=folds&seed=1",
    "perplexity?view=smoothers&seed=1",
    "embeddings?view=nearest&context_size=3",
)
CANCEL_SECONDS = 1.5


def run_suite(corpora: Corpora) -> Table:
    yield (
        "page",
        "first visit to each view",
        "slowest first part",
        "peak memory so far (under 2.5 GB)",
    )
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory) / "large.jsonl"
        records = (
            json.dumps({"text": text, "kind": "abc"[index % 3]}, ensure_ascii=False)
            for index, text in enumerate(corpora.take_words(10_000_000))
        )
        file.write_text("\n".join(records), "utf-8")
        with start_server(str(file)) as server:
            for page, views in VIEWS.items():
                times = {view: _time_page(server, page, view) for view in views}
                cells = (f"{view} {total:.1f} s".strip() for view, (total, _) in times.items())
                first_part = format_milliseconds(max(first for _, first in times.values()))
                peak = read_memory(server, "VmHWM")
                yield (
                    f"/{page}",
                    ", ".join(cells),
                    first_part,
                    mark_target(f"{peak:.2f} GB", peak < 2.5),
                )
            for address in CANCELLED_VIEWS:
                reply, stop = _time_cancellation(server, address)
                cell = f"the work stops after {stop:.1f} s"
                yield f"leaving /{address}", cell, format_milliseconds(reply), ""


def _time_page(server: Server, page: str, view: str) -> tuple[float, float]:
    """Return the seconds until the view is complete, and until its heading arrives."""
    with connect_client(server, f"{page}?view={view}") as client:
        return client.request_page(), client.first_part_seconds


def _time_cancellation(server: Server, address: str) -> tuple[float, float]:
    """Leave a slow view for the start page. Return the seconds until that, and until idleness."""
    with connect_client(server, address) as client:
        client.send_request()
        time.sleep(CANCEL_SECONDS)
        client.open_address("")
        start, reply = time.perf_counter(), client.request_page()
        while True:
            end, before = time.perf_counter(), read_cpu_seconds(server)
            time.sleep(0.2)
            if read_cpu_seconds(server) - before < 0.05:
                return reply, end - start
