"""Tasks and ratings in the judging calls."""

from typing import Annotated, ClassVar, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict  # pydantic takes typing's only from Python 3.12.

from assessments.judging import schema

MOST_SPANS = 100
Offset = Annotated[int, Field(ge=0)]


@with_config(ConfigDict(extra="forbid", strict=True))
class Span(TypedDict):
    """An error. Offsets count Unicode code points, the end exclusive. An omission may have none."""

    start: NotRequired[Offset | None]
    end: NotRequired[Offset | None]
    severity: str
    category: NotRequired[str | None]
    side: NotRequired[Literal["source", "target"] | None]


@with_config(ConfigDict(extra="forbid", strict=True))
class Rating(TypedDict):
    """DA has a score, MQM has spans, and ESA has both."""

    score: NotRequired[Annotated[float, Field(ge=0, le=100)] | None]
    spans: NotRequired[Annotated[list[Span], Field(max_length=MOST_SPANS)] | None]


class Content(schema.Content):
    ratings: list[list[Rating]]


class Answer(schema.Answer):
    wanted: ClassVar[str] = "ratings"

    ratings: list[list[Rating]] = Field(
        default=[], description="For each segment and each of its translations."
    )
    only: Literal["", "answer", "notes"] = Field(default="", description=schema.ONLY)

    @property
    def is_given(self) -> bool:
        return bool(self.ratings)


class Texts(schema.Reply):
    source: str
    reference: str = ""
    columns: list[int | str] = Field(
        description="For each system, its place in `translations`, or a text that is only there to be read."
    )


class Segment(Texts):
    translations: list[str] = Field(description="Those to rate. Identical ones stand once.")


class ReadOnly(Texts):
    """A segment whose translations are all rated in other tasks."""

    before: int = Field(description="The place in `segments` that it stands before.")


class Practice(schema.Reply):
    lowest: float | None
    highest: float | None
    spans: list[Span]
    why: str


class ShownTask(schema.Reply):
    id: int
    segments: list[Segment]
    read_only: list[ReadOnly] = []
    practice: Practice | None = None


class Stored(schema.Reply):
    stored: Content | None = Field(default=None, description="The answer that the site has for this task.")


class Progress(schema.Progress, Stored):
    tasks: list[ShownTask] = Field(description=schema.NEXT)


class Context(schema.Reply):
    """The rest of the document."""

    before: list[Texts]
    after: list[Texts]
