"""N-gram language models: counts, smoothers, evaluation and generation."""
