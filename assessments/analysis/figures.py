"""The shapes of this package's results. Reading one needs no SciPy."""

from typing import Literal, NotRequired, TypedDict

Interval = list[float] | None
PairSide = Literal["system1", "system2"]


class Rank(TypedDict):
    system: str
    expected_wins: float | None
    expected_wins_interval: Interval
    rank_range: list[int] | None
    cluster: int | None
    group: int | None
    surely_above: list[str]
    judgments: int
    # From verdicts on pairs.
    strength: NotRequired[float | None]
    # From ratings.
    score: NotRequired[float | None]
    score_interval: NotRequired[Interval]
    segments: NotRequired[int]


class OverallRank(TypedDict):
    """Over several test sets. Places are those within its group."""

    system: str
    rank: int | None
    rank_range: list[int] | None
    cluster: int | None
    group: int | None
    surely_above: list[str]
    test_sets: int  # that it entered; none if it met no other system


class WmtRank(TypedDict):
    system: str
    score: float
    rank_range: list[int]
    cluster: int


class PairTest(TypedDict):
    items: dict[str, int]
    p: float
    p_holm: float
    winner: PairSide | None
    more_segments: int | None
    # From verdicts on pairs.
    win_share: NotRequired[float | None]
    win_share_interval: NotRequired[list[float]]
    more_judgments: NotRequired[int | None]
    # From ratings: the first system's mean score less the second's, on the segments that both have.
    difference: NotRequired[float]
    difference_interval: NotRequired[Interval]
    segments: NotRequired[int]


class Agreement(TypedDict):
    kappa: float | None
    kappa_interval: Interval
    alpha: float | None
    alpha_interval: Interval
    observed: float | None
    by_chance: float | None
    shared_items: int


class Share(TypedDict):
    hits: int
    total: int


class Habits(TypedDict):
    judgments: int
    ties: int
    with_others: Share
    with_self: Share
    left: Share
    side_bias_p: float | None
    median_seconds: float | None


class EvaluatorPair(Share):
    evaluator1: str
    evaluator2: str
    kappa: float | None


class ErrorRate(TypedDict):
    count: int
    per_100: float  # segments


class ErrorTally(ErrorRate):
    points: float | None  # what they add to an MQM score
    severities: dict[str, ErrorRate]


class SystemErrors(ErrorTally):
    system: str
    ratings: int
    segments: int
    clean: int  # ratings without an error
    per_100_interval: Interval
    categories: dict[str, ErrorTally]  # A top category includes those under it.


class ErrorFigures(TypedDict):
    severities: list[str]
    categories: list[str]
    weightless: list[str]  # categories that add nothing to a score
    kinds: list[list[str]]  # each category and severity that occur together
    same_segments: bool
    systems: list[SystemErrors]


class ScoreAgreement(TypedDict):
    alpha: float | None
    alpha_interval: Interval
    gap: float | None  # the mean distance between two evaluators' scores of one translation
    gap_interval: Interval
    gap_by_chance: float | None
    translations: int  # that two or more rated


class SpanAgreement(TypedDict):
    f1: float | None
    f1_interval: Interval
    f1_any_severity: float | None
    f1_any_severity_interval: Interval


class Severity(TypedDict):
    severity: float | None
    severity_interval: Interval
    compared_with: int  # how many other evaluators
    stands_out: bool  # beyond chance, allowing for the number of evaluators


class RatingHabits(Severity):
    ratings: int
    mean_score: float | None
    errors: int
    errors_per_rating: float | None
    shared: int  # ratings of translations that someone else rated too
    gap_to_others: float | None
    span_f1: float | None
    repeats: int
    gap_to_self: float | None
    median_seconds: float | None  # for one rating
