"""Evaluators, and the leads with whom a study is shared."""

from typing import Any

from django import forms
from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Q

from assessments.campaigns import evaluators
from assessments.models import Campaign, Evaluator, TestSet

from .base import Form, PeopleField, QuotaField


class AddEvaluatorsForm(Form, forms.Form):
    evaluators = PeopleField(label="New evaluators", initial="1")

    def __init__(self, *args: Any, campaign: Campaign, **options: Any) -> None:
        super().__init__(*args, **options)
        self.campaign = campaign

    def save(self) -> list[Evaluator]:
        return evaluators.add(self.campaign, self.cleaned_data["evaluators"])


class EvaluatorForm(Form, forms.ModelForm):
    quota = QuotaField(help_text="The most pairs that this person gets. Empty for the campaign's quota.")

    class Meta:
        model = Evaluator
        fields = ["name", "quota"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if self.instance.campaign.evaluators.filter(name=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Another evaluator has this name.")
        return name

    @transaction.atomic
    def save(self, commit: bool = True) -> Evaluator:
        evaluator: Evaluator = self.instance
        evaluator.campaign.touch()
        evaluator.save(update_fields=["name"])
        if "quota" in self.changed_data:
            evaluators.set_quota(evaluator, self.cleaned_data["quota"])
        return evaluator


class LeadsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj}{' (admin)' if obj.is_staff else ''}{'' if obj.is_active else ' (disabled)'}"


class ShareForm(Form, forms.Form):
    shared_with: Any = LeadsField(None, label="Leads", required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, *args: Any, instance: TestSet | Campaign, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["shared_with"] = list(instance.shared_with.all())
        self.instance = instance
        leads = Q(is_active=True, is_staff=False) & ~Q(pk=instance.owner_id or 0)
        # Whoever has it is listed, though disabled or an admin for now, or saving would take it away.
        given = Q(pk__in=instance.shared_with.values("pk"))
        field: Any = self.fields["shared_with"]
        field.queryset = get_user_model().objects.filter(leads | given).order_by("username")

    def save(self) -> None:
        self.instance.shared_with.set(self.cleaned_data["shared_with"])
