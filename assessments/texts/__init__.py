"""Storing, changing and deleting test sets."""
