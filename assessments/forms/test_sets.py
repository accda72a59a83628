"""Correcting a test set's name and languages."""

from typing import Any

from django import forms

from assessments.models import TestSet
from assessments.validation import MAX_NAME


class DetailsForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)
    languages = forms.CharField(
        max_length=71,
        help_text="Source and target, such as en-de. With another target, the scores are computed again.",
    )

    def __init__(self, *args: Any, test_set: TestSet, **options: Any) -> None:
        languages = f"{test_set.source_language}-{test_set.target_language}"
        super().__init__(*args, **options)
        self.initial.update(name=test_set.name, languages=languages)
