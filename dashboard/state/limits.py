"""The memory limits of one server process. Lower them on a small machine."""

MAX_SESSION_BYTES = 1_000_000_000  # the datasets of all sessions together
MAX_CACHE_BYTES = 800_000_000  # computed results
