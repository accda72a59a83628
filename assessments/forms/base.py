from collections.abc import Mapping
from typing import Any, Self

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS

from assessments.errors import InputError

MAX_NAME = 200


class Form(forms.BaseForm):
    """A form that a command or the API can fill in part."""

    @classmethod
    def filled(cls, values: Mapping[str, Any], **options: Any) -> Self:
        """Bound to `values`, with every other field as the page would have offered it."""
        blank = cls(**options)
        offered = {field.name: field.value() for field in blank if field.value() is not None}
        return cls(data={**offered, **values}, **options)

    def check(self) -> Self:
        if not self.is_valid():
            problems = [
                message if name == NON_FIELD_ERRORS else f"{name}: {message}"
                for name, messages in self.errors.items()
                for message in map(str, messages)
            ]
            raise InputError(" ".join(problems))
        return self


class NamesField(forms.CharField):
    """A list of short texts, typed one a line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": 3}), required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        lines = super().clean(self.prepare_value(value)).splitlines()
        names = [name for line in lines if (name := line.strip())]
        if any(len(name) > MAX_NAME for name in names):
            raise forms.ValidationError(f"Keep each line under {MAX_NAME} characters.")
        if len(set(names)) < len(names):
            raise forms.ValidationError("The same name stands twice.")
        return names


class PeopleField(NamesField):
    """Names, or just how many."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            help_text="A number, or names, one a line. Each gets a link of their own.", **options
        )

    def clean(self, value: Any) -> Any:
        names = super().clean(value)
        is_count = not isinstance(value, list) and len(names) == 1 and names[0].removeprefix("-").isdecimal()
        if is_count and int(names[0]) < 0:
            raise forms.ValidationError("The number cannot be negative.")
        return int(names[0]) if is_count else names


class QuotaField(forms.IntegerField):
    def __init__(self, help_text: str) -> None:
        too_low = {"min_value": "A quota is at least 1. Leave it empty for none."}
        super().__init__(
            min_value=1, max_value=1_000_000, required=False, help_text=help_text, error_messages=too_low
        )
