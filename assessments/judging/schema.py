"""What the judging calls take and give. These declarations parse it, check it and describe it in the API."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Text = Annotated[str, Field(max_length=2000, pattern=r"^[^\x00]*$")]  # Databases take no NUL.
State = Literal["open", "paused", "closed"]
# What each protocol's own declaration of these fields says.
ONLY = "Corrects the notes (comment and reasons) alone, or else all but those."
NEXT = "The next few, reserved for them. Empty when none is left."


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Content(Reply):
    """What an evaluator said of a task. Without limits, since a file may have brought it."""

    skip: str
    comment: str
    reasons: list[str]


class Answer(BaseModel):
    model_config = ConfigDict(extra="ignore", strict=True)
    # Completes "Send either ... or a reason to skip."
    wanted: ClassVar[str]

    skip: Text = Field(default="", description="Why they skipped it, if they did.")
    comment: Text = ""
    reasons: list[Text] = []
    seconds: float | None = Field(default=None, ge=0, lt=1e9, description="The time taken.")
    correction: bool = Field(default=True, description="With false, an earlier answer is kept.")
    only: str = ""  # "notes", or "answer" for all but those.

    @property
    def is_given(self) -> bool:
        raise NotImplementedError

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {key: data[key] for key in data if data[key] is not None} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _given_or_skipped(self) -> Self:
        if self.is_given == bool(self.skip):
            raise ValueError(f"Send either {self.wanted} or a reason to skip.")
        return self


class Completion(Reply):
    code: str
    url: str


class CampaignState(Reply):
    state: State


class Progress(CampaignState):
    """A protocol adds its tasks, and `stored` in the reply to an answer."""

    done: int
    total: int
    share: int | None = Field(description="How many to expect in all. Null where nobody can know.")
    completion: Completion | None = None
    late: int = Field(default=0, description="In a closed campaign, how many came too late to count.")
    overtaken: bool = Field(default=False, description="An earlier answer was kept in this one's place.")
