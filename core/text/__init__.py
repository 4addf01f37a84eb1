"""Corpora, tokens and sentences."""
