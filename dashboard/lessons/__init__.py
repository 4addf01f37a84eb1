"""Lesson files: their syntax, and the computed facts in their prose."""
