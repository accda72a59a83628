"""Metrics that run outside the process, and only when asked: models, commands and LLM judges."""
