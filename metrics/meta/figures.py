"""The shapes of this package's results. Reading one needs no SciPy. Metrics go by their keys."""

from typing import Literal, NotRequired, TypedDict

from assessments.analysis.figures import Interval, PairSide, Share

Use = Literal["systems", "sentences"]
SystemScores = dict[str, dict[str, float | None]]  # by system and metric


class CrossTable(Share):
    baseline: float | None
    table: list[list[int]]  # as [people][metric]


class Accuracy(Share):
    share: float | None
    interval: Interval


class Coincidence(Accuracy, CrossTable):
    threshold: NotRequired[float]  # where it is calibrated


class CurvePoint(Accuracy):
    margin: float


class SentenceFigures(TypedDict):
    """Each by view."""

    coincidence: dict[str, Coincidence]
    calibrated: dict[str, Coincidence]
    curve: dict[str, list[CurvePoint]]


class SystemFigures(TypedDict):
    systems: int
    system_pairs: int
    pairwise_accuracy: float | None
    pairwise_accuracy_interval: Interval
    pearson: float | None
    pearson_interval: Interval
    spearman: float | None
    spearman_interval: Interval
    kendall: float | None
    kendall_interval: Interval


class Accuracies(TypedDict):
    soft_pairwise_accuracy: float | None
    soft_pairwise_accuracy_interval: Interval
    soft_pairwise_accuracy_baseline: float | None  # what always being undecided scores
    acc_eq: float | None
    acc_eq_interval: Interval
    acc_eq_baseline: float | None  # what always calling a tie scores
    acc_eq_threshold: float | None
    accuracy_pairs: int  # of systems
    accuracy_segments: int
    accuracy_reason: str  # why they cannot be computed


class MetricFigures(SentenceFigures, SystemFigures, Accuracies):
    label: str
    description: str
    higher_is_better: bool
    signature: str
    decimals: int
    always_ties: bool  # It has scores, but equal ones in every item.
    parts: list[str]
    weights: list[float]
    judged: SystemFigures


class MissingScore(TypedDict):
    system: str
    metric: str
    status: str
    reason: str


class PartialScore(TypedDict):
    metric: str
    segments: int  # that every system with scores has
    same_segments: bool
    scored: dict[str, dict[str, int]]  # how many are behind each score: "full" and "judged", by system
    shared_scores: dict[str, float | None]  # by system, on the segments that all have


class Difference(TypedDict):
    metric1: str
    metric2: str
    difference: float
    interval: Interval
    p: float | None
    p_adjusted: float | None
    significant: bool


class Comparison(TypedDict):
    order: list[str]
    values: dict[str, float]
    as_good: list[str]
    interval: Interval  # of the best one's value
    leads_in: float  # the share of resamples in which none beats it
    baseline: float
    above_baseline: list[str]
    differences: list[Difference]


class SystemComparison(Comparison):
    intervals: dict[str, Interval]
    systems: int
    pairs: int
    segments: int


class SentenceComparison(TypedDict):
    total: int
    baseline: float | None
    coincidence: Comparison | None
    calibrated: Comparison | None
    beats_baseline: bool


class Comparisons(TypedDict):
    systems: SystemComparison | None
    sentences: SentenceComparison | None


class Leader(TypedDict):
    metric: str
    recommended: bool
    measure: str
    value: float
    interval: Interval
    values: dict[str, float]
    baseline: float
    as_good: list[str]
    leads_in: float | None


class Search(TypedDict):
    parts: list[str]
    weights: list[float]
    influence: list[float]
    folds: int
    total: int
    held_out: float
    alone: dict[str, float]
    baseline: str
    baseline_share: float
    gain: float
    gain_interval: Interval
    p: float | None
    real_gain: bool


class PeopleHeadroom(TypedDict):
    better: PairSide
    improved: int
    total: int
    share: float | None


class MetricHeadroom(TypedDict):
    """On the segments that both systems have a score for."""

    lead: float | None  # how much better the first system is
    score: float | None
    gain: float | None
