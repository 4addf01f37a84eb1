"""Documents as vectors: term counts, weighting, similarity and clustering."""
