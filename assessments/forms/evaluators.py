"""Adding evaluators, and changing one."""

from django import forms

from assessments.models import Evaluator
from assessments.validation import MAX_QUOTA

from .fields import PeopleField


class AddEvaluatorsForm(forms.Form):
    evaluators = PeopleField(label="New evaluators", initial="1")


class EvaluatorForm(forms.ModelForm):
    quota = forms.IntegerField(
        required=False,
        widget=forms.NumberInput({"min": 1, "max": MAX_QUOTA}),
        help_text="The most pairs or tasks that this person gets. Empty for the campaign's quota.",
    )

    class Meta:
        model = Evaluator
        fields = ["name", "quota"]
