"""Text in, statistics and scores out, with no database. docs/metrics.md shows the use."""

from metrics.scoring.base import MeanMetric, Metric

__all__ = ["MeanMetric", "Metric"]
