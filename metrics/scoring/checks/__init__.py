"""Faults that show without a reference. docs/checks.md has the rules."""

from metrics.scoring.checks.base import CHECKS, Check, Finding, Span
from metrics.scoring.checks.metric import Checks, failed, failed_checks

__all__ = ["CHECKS", "Check", "Checks", "Finding", "Span", "failed", "failed_checks"]
