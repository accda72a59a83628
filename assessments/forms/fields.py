"""Lists that are typed one a line."""

from decimal import Decimal
from typing import Any

from django import forms

from assessments.campaigns import evaluators
from assessments.errors import InputError
from assessments.formats.typology import parse_weights


class NamesField(forms.CharField):
    """A list of short texts, typed one a line."""

    def __init__(self, example: str = "", **options: Any) -> None:
        widget = forms.Textarea({"rows": 3, "placeholder": example or False})
        super().__init__(widget=widget, required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return super().clean(value).splitlines()


class PeopleField(NamesField):
    def __init__(self, **options: Any) -> None:
        hint = "A number, or names, one a line. Each gets a link of their own."
        super().__init__(help_text=hint, **options)

    def clean(self, value: Any) -> Any:
        return evaluators.parse("\n".join(filter(str.strip, super().clean(value))))


class WeightsField(NamesField):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return "\n".join(f"{name} = {Decimal(str(value[name])).normalize():f}" for name in value)
        return value

    def clean(self, value: Any) -> Any:
        try:
            return parse_weights(super().clean(value))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
