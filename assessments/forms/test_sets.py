"""Correcting a test set's name and languages."""

from typing import Any

from django import forms
from django.db import transaction

from assessments.models import TestSet
from assessments.texts import naming

from .base import MAX_NAME, Form


class DetailsForm(Form, forms.Form):
    name = forms.CharField(max_length=MAX_NAME)
    languages = forms.CharField(
        max_length=71,
        help_text="Source and target, such as en-de. With another target, the scores are computed again.",
    )

    def __init__(self, *args: Any, test_set: TestSet, **options: Any) -> None:
        languages = f"{test_set.source_language}-{test_set.target_language}"
        super().__init__(*args, **options)
        self.initial.update(name=test_set.name, languages=languages)
        self.test_set = test_set

    @transaction.atomic
    def save(self) -> None:
        if "name" in self.changed_data:
            naming.rename(self.test_set, self.cleaned_data["name"])
        if "languages" in self.changed_data:
            naming.set_languages(self.test_set, self.cleaned_data["languages"])
