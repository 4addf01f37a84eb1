"""A hundred students open one link, and then each changes a control every few seconds."""

import json
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from .client import Client, connect_client
from .corpora import Corpora
from .latency import measure_round_trip
from .servers import Server, find_chromium, start_server, wait_until_idle
from .timing import Table, format_percentiles, mark_target

STUDENT_COUNT, ARRIVAL_SECONDS, CHANGE_COUNT, PAUSE_SECONDS = 100, 8, 4, (2, 5)
WORDS = "my the good sweet fair thy o i you we dear poor old noble a no his her our love king war"

type Change = Callable[[Client, random.Random], float]


def send_event(name: str, draw_value: Callable[[Callable[[int, int], int]], object]) -> Change:
    def change(client: Client, generator: random.Random) -> float:
        event = {"value": draw_value(generator.randint), "id": generator.random()}
        return client.request_page(name, json_value=json.dumps({"event": event}))

    return change


def type_words(name: str, count: int = 1) -> Change:
    return lambda client, generator: client.request_page(
        name, string_value=" ".join(generator.choices(WORDS.split(), k=count))
    )


def pick_document(client: Client, generator: random.Random) -> float:
    return client.request_page(
        "document", string_value=generator.choice(client.widgets["document"].options)
    )


CHANGES_BY_PAGE: dict[str, Change] = {
    "": type_words("text0", 5),
    "lessons": send_event("cloud", lambda draw: ("romeo", "cassio", "brutus")[draw(0, 2)]),
    "documents": pick_document,
    "tokens": send_event("merges", lambda draw: [draw(0, 20)]),
    "words": pick_document,
    "search": type_words("queries"),
    "matrix": send_event("matrix", lambda draw: f"{draw(0, 36)},{draw(0, 39)}"),
    "similarity": pick_document,
    "topics": send_event("topics", lambda draw: str(draw(0, 9))),
    "vectors": send_event("plane", lambda draw: [draw(0, 4)]),
    "embeddings": type_words("context_word"),
    "ngrams": type_words("context"),
    "perplexity": send_event("explorer", lambda draw: [draw(1, 8), draw(1, 141)]),
    "generate": type_words("opening"),
    "classify": pick_document,
    "practice": lambda client, generator: client.request_page(
        "problem_seed", double_value=generator.randint(2, 999)
    ),
}


def run_suite(corpora: Corpora) -> Table:
    unit = measure_round_trip()
    yield "link", "a change, median", "95%", f"95%, in round trips of {1000 * unit:.0f} ms (10)"
    with start_server() as server:
        for page in CHANGES_BY_PAGE:
            yield f"/{page}", *_simulate_class(server, page, unit, lambda _: None)
        upload_text = partial(_upload_text, "\n\n".join(corpora.take_words(5_000_000)))
        yield (
            "/perplexity, during an upload of 5 M words",
            *_simulate_class(server, "perplexity", unit, upload_text),
        )


def _simulate_class(
    server: Server, page: str, unit: float, run_concurrently: Callable[[Server], None]
) -> list[str]:
    """The lecturer has shown the page first. A failed response raises."""
    with connect_client(server, page) as lecturer:
        lecturer.request_page()
    with ThreadPoolExecutor(STUDENT_COUNT) as pool:
        students = pool.map(partial(_simulate_student, server, page), range(STUDENT_COUNT))
        run_concurrently(server)
        latencies = [seconds for student in students for seconds in student]
    trips = np.percentile(latencies, 95) / unit
    return [*format_percentiles(latencies), mark_target(f"{trips:.1f}", bool(trips <= 10))]


def _simulate_student(server: Server, page: str, seed: int) -> list[float]:
    generator, latencies = random.Random(seed), []
    time.sleep(generator.uniform(0, ARRIVAL_SECONDS))
    with connect_client(server, page) as client:
        client.request_page()
        for _ in range(CHANGE_COUNT):
            time.sleep(generator.uniform(*PAUSE_SECONDS))
            latencies.append(CHANGES_BY_PAGE[page](client, generator))
    return latencies


def _upload_text(text: str, server: Server) -> None:
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        (Path(directory) / "large.txt").write_text(text, "utf-8")
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{server.url}/documents")
        time.sleep(ARRIVAL_SECONDS)
        page.locator("input[type=file]").set_input_files(Path(directory) / "large.txt")
        page.get_by_text("Added 1 document").wait_for()
        wait_until_idle(page)
        page.get_by_role("link", name="Perplexity").click()
        page.locator(".wl-explorer").wait_for()
