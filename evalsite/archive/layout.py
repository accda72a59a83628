"""What a study archive holds. docs/archive.md describes it; a field that is not here does not travel."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field
from typing_extensions import TypedDict  # pydantic takes typing's only from Python 3.12.

from assessments.formats import limits
from assessments.models.campaigns import MOST_SIDE_BY_SIDE

FORMAT = "evalsite study"
# The lowest that is enough is written, so that older sites open what they can. Ratings need 3.
# Readers of 3 would drop a glossary, take learned scores for imported ones, and reused judgments for new.
VERSION = VERSION_WITH_LEARNED = VERSION_WITH_REUSE = 4
VERSION_WITH_WEIGHTS = 2  # Readers of 1 would take a weighted combination for a plain mean.
MANIFEST = "study.json"
SEGMENTS = "segments.jsonl"
IDS = "ids.jsonl"  # in its place, for a test set without texts
GLOSSARY = "glossary.jsonl"
# Numbered from 1, in the manifest's order.
LINES = "translations/{}.jsonl"
SCORES = "metrics/{}.jsonl"
ERRORS = "metrics/{}.errors.jsonl"
EVALUATORS = "campaigns/{}/evaluators.jsonl"
ITEMS = "campaigns/{}/items.jsonl"
JUDGMENTS = "campaigns/{}/judgments.jsonl"
SKIPS = "campaigns/{}/skips.jsonl"
PROBES = "campaigns/{}/probes.jsonl"


def _in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC)
    except OverflowError:
        raise ValueError("must lie in the years 1 to 9999") from None


# No type here may be stricter than what a site stores, or ever stored: its archive would not open.
NO_NUL = r"^[^\x00]*$"
Text = Annotated[str, Field(pattern=NO_NUL)]
Label = Annotated[str, Field(max_length=220, pattern=NO_NUL)]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS, pattern=NO_NUL)]
Language = Annotated[str, Field(pattern=r"^[\w-]{1,35}$")]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Small = Annotated[int, Field(ge=0, lt=2**15)]
Seconds = Annotated[float, Field(ge=0)]
Time = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Verdict = Literal["system1", "tied", "system2"]


class Record(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class Header(Record):
    format: str
    version: int


class TestSet(Record):
    name: Name
    source_language: Language
    target_language: Language
    segment_count: Annotated[int, Field(ge=1, lt=2**31)]
    has_texts: bool
    created: Time


class Translation(Record):
    name: Name
    former_names: list[Name] = []
    is_reference: bool
    series: Annotated[str, Field(max_length=200, pattern=NO_NUL)]
    has_tags: bool
    tagged_by: Label
    created: Time


class Metric(Record):
    key: Label
    higher_is_better: bool
    parts: list[Label]
    weights: list[float] = []
    signature: Text = ""
    description: Text = ""
    uses_references: bool = False


class Glossary(Record):
    file_name: Annotated[str, Field(max_length=200, pattern=NO_NUL)]
    source_language: Language | Literal[""]
    target_language: Language | Literal[""]
    created: Time


Wording = Annotated[str, Field(max_length=limits.TERM_CHARACTERS, pattern=r"^[^\x00]*[\p{L}\p{N}][^\x00]*$")]


class Term(Record):
    source: Wording
    allowed: list[Wording]
    forbidden: list[Wording]


class CampaignOptions(Record):
    """Their ranges and choices are checked by the campaign model."""

    state: Label
    simulated: bool
    created: Time
    protocol: Label = "pairwise"
    sampling: Label
    seed: Count
    overlap: Small
    show_identical: bool
    adaptive: bool
    auto_stop: bool
    earlier_sample: bool = False
    side_by_side: Small = 2
    categories: list[Text] = []
    weights: dict[Text, float] = {}
    instructions: Text
    language: Label
    prompt: Label
    show_context: bool
    reasons: list[Text]
    check_rate: Small
    repeat_rate: Small
    quota: Count | None
    max_participants: Count


class Import(Record):
    file_name: Annotated[str, Field(max_length=200, pattern=NO_NUL)]
    added: Count
    simulated: bool
    created: Time


class Campaign(Record):
    name: Name
    systems: list[str]
    baseline: str | None
    sample: list[Count]
    stopped: bool | None = None  # Version 0.1.0 did not say.
    imports: list[Import] = []
    reuses: list[Count] = []  # the places of earlier campaigns, from 1
    options: CampaignOptions


class Study(Header):
    test_set: TestSet
    translations: Annotated[list[Translation], Field(max_length=limits.FILES)]
    metrics: Annotated[list[Metric], Field(max_length=limits.FILES)]
    campaigns: Annotated[list[Campaign], Field(max_length=limits.FILES)]
    glossary: Glossary | None = None


class Segment(Record):
    source: Text
    document: Text
    domain: Text
    label: Text


class SegmentId(Record):
    number: Annotated[int, Field(ge=1, le=limits.SEGMENTS)]
    document: Text
    label: Text


class Line(Record):
    text: Text
    tags: Text


class Scores(Record):
    system: str
    scores: list[float | None]


class Evaluator(Record):
    name: Name
    imported: bool = False
    renamed: bool = False
    quota: Count | None
    left_out: bool
    home: Name | None = None
    last_seen: Time | None
    answered: Count
    lefts: Count
    rights: Count
    rated: Count = 0
    score_sum: float = 0
    score_squares: float = 0
    hasty: Count
    active_seconds: Seconds


class Placed(Record):
    position: Annotated[int, Field(ge=0, lt=2**63)]
    seats: Small


class Judged(Record):
    evaluator: str
    attempt: Small
    spare: bool
    seconds: Seconds | None
    comment: Text
    reasons: list[Text]
    created: Time
    imported_by: Count | None = None  # its place among the campaign's imports, from 1
    reused: Literal[0, 1, 2] = 0
    id: int | None = None  # Only where it may be another's origin.
    origin: int | None = None


class Shown(Record):
    """A skip, or an answer to a probe."""

    evaluator: str
    skip_reason: Text
    comment: Text = ""
    reasons: list[Text] = []


class AnyProbe(Record):
    kind: Literal["practice", "check", "damaged", "removed"]
    segment: Count
    text1: Text
    explanation: Text


# Pairwise campaigns.


class AboutItem(Record):
    segment: Count
    system1: str
    system2: str


class Item(Placed, AboutItem):
    identical: bool


class Judgment(Judged, AboutItem):
    verdict: Verdict
    swapped: bool | None


class Skip(Shown, AboutItem):
    attempt: Small
    swapped: bool


class Answer(Shown):
    swapped: bool
    choice: Literal["left", "tied", "right", ""]


class Probe(AnyProbe):
    text2: Text
    expected: Verdict
    answers: list[Answer]


# Rating campaigns.


class Offsets(TypedDict):
    start: NotRequired[Count]
    end: NotRequired[Count]
    severity: Annotated[Text, AfterValidator(lambda name: name.strip().lower())]  # As every reader has it.
    category: NotRequired[Text]
    side: NotRequired[Literal["source"]]


def _in_order(span: Offsets) -> Offsets:
    if ("start" in span) != ("end" in span) or span.get("start", 0) > span.get("end", 0):
        raise ValueError("needs a start before its end, or neither")
    return span


Span = Annotated[Offsets, AfterValidator(_in_order)]
Ordering = Annotated[str, Field(pattern=r"^[0-4]{0,5}$")]


class Errors(Record):
    """Those that a learned metric saw in one line."""

    system: str
    segment: Count
    spans: Annotated[list[Span], Field(max_length=limits.SPANS)]


class AboutRated(Record):
    """A task has a part, and the item of an imported rating has a system."""

    segment: Count
    part: Small | None
    system1: str | None


class Layout(Record):
    systems: list[str]
    segments: list[Annotated[Count, Field(ge=1)]]
    rated: list[list[list[str]]]


class RatedItem(Placed, AboutRated):
    layout: Layout | None


class Rating(Record):
    segment: Count
    system: str
    score: float
    spans: list[Span]
    is_copy: bool = Field(alias="copy")  # pydantic has a method of that name.


class RatedJudgment(Judged, AboutRated):
    ratings: list[Rating]


class RatedSkip(Shown, AboutRated):
    attempt: Small
    ordering: Ordering


class Given(TypedDict):
    score: NotRequired[float]
    spans: NotRequired[list[Span]]


class RatedAnswer(Shown):
    ordering: Ordering
    ratings: list[list[Given]] | None
    failed: bool


class Expected(Record):
    lowest: float | None
    highest: float | None
    spans: list[Span]
    beside: Annotated[list[Text], Field(max_length=MOST_SIDE_BY_SIDE - 1)] = []


class Damaged(Record):
    part: Small
    layout: Layout
    system: str
    texts: dict[Annotated[str, Field(pattern=r"^[0-9]{1,9}$")], Text]


class RatedProbe(AnyProbe):
    details: Expected | Damaged
    answers: list[RatedAnswer]


def fields_of(record: type[Record], row: object) -> dict[str, Any]:
    """The attributes of a database row that travel in this kind of record."""
    return {name: getattr(row, name) for name in record.model_fields}
