"""Derivations and interpretations of results, and the diagnosis of other answers."""
