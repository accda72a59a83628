"""The list of a test set's metrics, where a lead adds combinations and outside scores."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from assessments.errors import InputError
from assessments.models import TestSet
from assessments.views.base import errors_as_message, form_page
from metrics.forms import CombinationForm, OutsideScoresForm
from metrics.models import CustomMetric
from metrics.runs import custom
from metrics.runs.scores import current_plan
from metrics.views.frame import find_test_set, render_tab
from metrics.views.runs import offer


@form_page
def metrics(request: HttpRequest, pk: int) -> HttpResponse:
    plan = current_plan(find_test_set(request, pk))
    sent = request.POST.get("form")
    combination = CombinationForm(plan.metrics, request.POST if sent == "combination" else None)
    outside = OutsideScoresForm(request.POST, request.FILES) if sent == "outside" else OutsideScoresForm()
    question = ""
    for form, save in ((combination, _save_combination), (outside, _save_outside)):
        if form.is_valid():
            try:
                messages.success(request, save(request, plan.test_set, form.cleaned_data))
                leave = HttpResponseClientRedirect if "HX-Request" in request.headers else redirect
                return leave(plan.test_set.get_absolute_url())
            except custom.WouldReplace as error:
                question = str(error)
            except InputError as error:
                form.add_error(None, str(error))
            except PermissionDenied as error:
                form.add_error(None, f"{error} Choose another name for your scores.")
    added = CustomMetric.objects.filter(test_set=plan.test_set)
    owners = dict(added.values_list("key", "owner__username"))
    managed = {metric.key for metric in custom.managed_metrics(request.user).filter(test_set=plan.test_set)}
    rows = [(metric, owners.get(key), key in managed) for key, metric in plan.metrics.items()]
    forms = {"combination": combination, "outside": outside, "question": question}
    return render_tab(request, "metrics", plan, rows=rows, **forms, **offer(request, plan.test_set))


def _save_combination(request: HttpRequest, test_set: TestSet, data: dict[str, Any]) -> str:
    key = custom.save_combination(test_set, data["name"], data["parts"], request.user, data["weights"])
    return f"Added {key}."


def _save_outside(request: HttpRequest, test_set: TestSet, data: dict[str, Any]) -> str:
    name, file = data["name"], custom.uploaded_file(data["file"], data["encoding"])
    # The answer holds only for the metric that the question was about.
    replace = request.POST.get("replace") == name
    higher_is_better = custom.DIRECTIONS.get(data["better"])
    return str(custom.import_scores(test_set, name, file, higher_is_better, request.user, replace))


@require_POST
def delete_metric(request: HttpRequest, pk: int) -> HttpResponse:
    with errors_as_message(request):
        custom.delete_metric(find_test_set(request, pk), request.POST.get("key", ""), request.user)
        messages.success(request, f"Deleted {request.POST['key']}.")
    return redirect("test_set_metrics", pk)
