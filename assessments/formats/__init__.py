"""Readers and writers for the files that people bring. No Django, and no disk but `files.load`."""
