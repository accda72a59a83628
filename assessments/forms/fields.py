from typing import Any

from django import forms

from assessments.campaigns import evaluators


class NamesField(forms.CharField):
    """A list of short texts, typed one a line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": 3}), required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return super().clean(value).splitlines()


class PeopleField(NamesField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            help_text="A number, or names, one a line. Each gets a link of their own.", **options
        )

    def clean(self, value: Any) -> Any:
        return evaluators.parse("\n".join(filter(str.strip, super().clean(value))))
