"""Corpus scores with how sure they are. Plain records, so that holding one needs no SciPy."""

from dataclasses import dataclass

from metrics.scoring.arrays import Floats


@dataclass(frozen=True)
class Coverage:
    """The scored segments behind a figure, and how they were resampled."""

    segments: int
    digest: str  # stands for which they are
    unit: str  # "document" or "segment"
    holds_for: int  # so many documents, where they are too few to speak for others
    size: float  # the effective number of units; 0 for too few
    drawn_from: int  # the units of the whole resample, scored or not. Draws from as many are paired


@dataclass(frozen=True)
class Draws:
    values: Floats  # the corpus score, then its value in each resample
    coverage: Coverage


@dataclass
class Estimate:
    """A corpus score with its 95% interval, and how it differs from the baseline's where both are scored."""

    score: float
    interval: tuple[float, float] | None
    unit: str  # these two are the comparison's, if there is one
    holds_for_documents: int
    shared_segments: int | None = None
    difference: float | None = None
    difference_interval: tuple[float, float] | None = None
    p: float | None = None
    adjusted_p: float | None = None  # by Holm's method, over the systems
    verdict: str = ""  # "better" or "worse", where that is significant


def only_for(documents: int) -> str:
    return f"Intervals and tests hold for these {documents} documents only, too few to speak for others."
