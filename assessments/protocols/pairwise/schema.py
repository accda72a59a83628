"""Pairs and choices in the judging calls."""

from typing import ClassVar, Literal

from pydantic import Field

from assessments.judging import schema

Choice = Literal["left", "tied", "right"]


class Content(schema.Content):
    choice: Choice | Literal[""]


class Answer(schema.Answer):
    wanted: ClassVar[str] = 'a choice ("left", "tied" or "right")'

    choice: Choice | Literal[""] = Field(default="", description="Empty for a skip.")
    only: Literal["", "answer", "choice", "notes"] = Field(default="", description=schema.ONLY)

    @property
    def is_given(self) -> bool:
        return bool(self.choice)


class Texts(schema.Reply):
    source: str
    left: str
    right: str


class Practice(schema.Reply):
    answer: Choice
    why: str


class ShownPair(Texts):
    id: int
    reference: str = ""
    practice: Practice | None = None


class Stored(schema.Reply):
    stored: Content | None = Field(default=None, description="The answer that the site has for this pair.")


class Progress(schema.Progress, Stored):
    pairs: list[ShownPair] = Field(description=schema.NEXT)


class Context(schema.Reply):
    before: list[Texts]
    after: list[Texts]
