"""Parsing XML and SGML."""
