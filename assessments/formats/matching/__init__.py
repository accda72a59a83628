"""Matching what a file says to a test set's segments and systems."""
