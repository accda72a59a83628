"""What an owner changes: who else has something, and a test set's name and languages."""

from typing import Any

from django import forms

from assessments import access
from assessments.formats import limits
from assessments.validation import MAX_NAME


class LeadsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj}{' (admin)' if obj.is_staff else ''}{'' if obj.is_active else ' (disabled)'}"


class ShareForm(forms.Form):
    shared_with: Any = LeadsField(None, label="Leads", required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, *args: Any, instance: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["shared_with"] = list(instance.shared_with.all())
        field: Any = self.fields["shared_with"]
        field.queryset = access.possible_colleagues(instance)


class DetailsForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)
    languages = forms.CharField(
        max_length=limits.PAIR_CHARACTERS,
        help_text="Source and target, such as en-de. With another target, the scores are computed again.",
    )
