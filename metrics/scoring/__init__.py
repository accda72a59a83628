"""Text in, statistics and scores out, with no database. docs/metrics.md shows the use."""

from metrics.scoring.base import MeanMetric, Metric
from metrics.scoring.scorer import NBest, Score, Scorer

__all__ = ["MeanMetric", "Metric", "NBest", "Score", "Scorer"]
