"""Checks that the domain functions share, whether a page, the API or a command calls them."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db.models import Model

from .errors import InvalidFields

MAX_NAME = 200
MAX_QUOTA = 1_000_000


def assign(row: Model, values: Mapping[str, Any]) -> set[str]:
    """Give a row values that are within its model's limits, unsaved. Returns the fields that changed."""
    cleaned, problems = {}, {}
    for name, value in values.items():
        field: Any = row._meta.get_field(name)
        try:
            cleaned[name] = field.clean(value.strip() if isinstance(value, str) else value, row)
            if field.max_length:  # Django leaves a TextField's to forms.
                MaxLengthValidator(field.max_length)(cleaned[name])
        except ValidationError as error:
            problems[name] = error.messages[0]
    if problems:
        raise InvalidFields(problems)
    changed = {name for name, value in cleaned.items() if value != getattr(row, name)}
    for name in changed:
        setattr(row, name, cleaned[name])
    return changed


def tidy_names(names: Iterable[str], field: str) -> list[str]:
    tidy = [name for line in "\n".join(names).splitlines() if (name := line.strip())]
    if any(len(name) > MAX_NAME for name in tidy):
        raise InvalidFields({field: f"Keep each line under {MAX_NAME} characters."})
    if len(set(tidy)) < len(tidy):
        raise InvalidFields({field: "The same name stands twice."})
    return tidy


def check_quota(quota: int | None) -> None:
    if quota is not None and not 1 <= quota <= MAX_QUOTA:
        message = f"A quota is at least 1 and at most {MAX_QUOTA:,}. Leave it empty for none."
        raise InvalidFields({"quota": message})
