"""Two hours of visitors, one every ten seconds, with time compressed: the server's memory."""

import random
import sys
from itertools import batched

from .classroom import CHANGES_BY_PAGE
from .client import connect_client
from .corpora import Corpora
from .servers import read_memory, start_server
from .timing import Table

VISITOR_COUNT, VISITORS_PER_ROW = 720, 120
# A visitor takes about 0.1 s here, so ten minutes until expiry become six seconds.
COMMAND = """
from wordlab.dashboard import cli
cli.limit_malloc_arenas()
from wordlab.dashboard.state import sessions
sessions.EXPIRY_SECONDS = 6
cli.main()
"""


def run_suite(_: Corpora) -> Table:
    yield "minutes", "visitors", "resident memory"
    generator = random.Random(0)
    with start_server(command=[sys.executable, "-c", COMMAND]) as server:
        for numbers in batched(range(1, VISITOR_COUNT + 1), VISITORS_PER_ROW, strict=True):
            for page in generator.choices(list(CHANGES_BY_PAGE), k=len(numbers)):
                with connect_client(server, page) as client:
                    client.request_page()
                    CHANGES_BY_PAGE[page](client, generator)
            yield str(numbers[-1] // 6), str(numbers[-1]), f"{read_memory(server, 'VmRSS'):.2f} GB"
