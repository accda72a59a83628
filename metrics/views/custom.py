"""The list of a test set's metrics, where a lead adds combinations and outside scores."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST

from assessments.access import managed_test_sets
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.models import TestSet
from metrics import custom
from metrics.forms import CombinationForm, OutsideScoresForm
from metrics.scores import current_plan
from metrics.views.frame import find_test_set, render_tab


@require_http_methods(["GET", "HEAD", "POST"])
def metrics(request: HttpRequest, pk: int) -> HttpResponse:
    plan = current_plan(find_test_set(request, pk))
    sent = request.POST.get("form")
    combination = CombinationForm(plan.metrics, request.POST if sent == "combination" else None)
    outside = OutsideScoresForm(request.POST, request.FILES) if sent == "outside" else OutsideScoresForm()
    for form, save in ((combination, _save_combination), (outside, _save_outside)):
        if form.is_valid():
            try:
                messages.success(request, save(plan.test_set, form.cleaned_data))
                return redirect(plan.test_set)
            except InputError as error:
                form.add_error(None, str(error))
    added = [metric.key for metric in plan.custom]
    return render_tab(request, "metrics", plan, combination=combination, outside=outside, added=added)


def _save_combination(test_set: TestSet, data: dict[str, Any]) -> str:
    return f"Added {custom.save_combination(test_set, data['name'], data['parts'])}."


def _save_outside(test_set: TestSet, data: dict[str, Any]) -> str:
    upload = data["file"]
    limits.check_size(upload.size, limits.UPLOAD_BYTES, upload.name)
    file = File(upload.name, upload.read())
    systems = custom.import_scores(test_set, data["name"], file, data["better"] == "higher")
    return f"Imported {data['name']} for {', '.join(systems)}."


@require_POST
def delete_metric(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(managed_test_sets(request.user), pk=pk)
    try:
        custom.delete_metric(test_set, request.POST.get("key", ""))
        messages.success(request, f"Deleted {request.POST['key']}.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("test_set_metrics", pk)
