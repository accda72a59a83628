"""Where the source has a term of the glossary, the translation must have one of its translations."""

from metrics.scoring.checks.terms.rule import terms_rule

__all__ = ["terms_rule"]
