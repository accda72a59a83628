"""Faults that show without a reference. docs/checks.md has the rules."""

from metrics.scoring.checks.base import CHECKS, Check, Finding, Span
from metrics.scoring.checks.metric import Checker, Checks, failed

__all__ = ["CHECKS", "Check", "Checker", "Checks", "Finding", "Span", "failed"]
