"""Parsing text with a line a segment."""
