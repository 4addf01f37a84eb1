"""Finding words in their contexts."""
