"""Test sets and judgments, into the database and out of it."""
