"""Glossaries: which translations a term may have."""
