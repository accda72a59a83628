"""Text in, statistics and scores out, with no database. docs/metrics.md shows the use."""

from metrics.scoring.base import Context, Input, MeanMetric, Metric
from metrics.scoring.scorer import NBest, Score, Scorer

__all__ = ["Context", "Input", "MeanMetric", "Metric", "NBest", "Score", "Scorer"]
