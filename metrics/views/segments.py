"""The segment browser."""

from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from assessments.texts.searching import numbers_called
from metrics.results.browsing import ORDERS, Browser
from metrics.results.flags import FILTERS
from metrics.results.leaderboard import stored_domains
from metrics.runs.scores import current_plan
from metrics.scoring.checks import Checks
from metrics.views.frame import choose_metric, chosen, find_test_set, render_tab

PER_PAGE = 20
LONGEST_QUERY = 200


@require_safe
def segments(request: HttpRequest, pk: int) -> HttpResponse:
    plan = current_plan(find_test_set(request, pk))
    systems = {system.name: system for system in plan.systems}
    if not (systems and plan.test_set.has_texts):
        return render_tab(request, "segments", plan)
    first = chosen(request, "first", systems)
    second = chosen(request, "second", [*(name for name in systems if name != first), ""])
    metric, columns = choose_metric(request, plan)
    domains = stored_domains(plan.test_set)
    domain, order = chosen(request, "domain", domains, ""), chosen(request, "order", ORDERS)
    query, called = (request.GET.get(key, "").replace("\0", "").strip() for key in ("q", "segment_id"))
    query = query[:LONGEST_QUERY]
    if called and len(numbers := numbers_called(plan.test_set, called)) == 1:
        return _jump(request, numbers[0])
    check = chosen(request, "check", FILTERS, "")
    with_tags = bool(request.GET.get("tags"))

    names = [name for name in (first, second) if name]
    browser = Browser(plan, [systems[name] for name in names], metric.key, check)
    numbers = browser.find(query, domain, order, called).tolist()
    cells = dict.fromkeys([*((name, metric.key) for name in names), *[(first, Checks.key)] * bool(check)])
    page = Paginator(numbers, PER_PAGE).get_page(request.GET.get("page"))
    return render_tab(
        request,
        "segments",
        plan,
        choice={"first": first, "second": second, "domain": domain, "order": order, "q": query},
        called=called,
        check=check,
        checks=FILTERS,
        colours=plan.references and not check,
        with_tags=with_tags,
        metric=browser.metric,
        columns=columns,
        unscored=[(name, plan.metrics[key], s) for name, key in cells if (s := plan.state(name, key)).reason],
        tag_state=plan.state(first, "bleu_pos"),
        domains=domains,
        orders=ORDERS,
        page=page,
        rows=browser.rows(list(page), with_tags),
    )


def _jump(request: HttpRequest, number: int) -> HttpResponse:
    """To the segment among its neighbours, so without the filters that could hide it."""
    kept = {key: request.GET[key] for key in ("first", "second", "metric", "tags") if key in request.GET}
    query = urlencode({**kept, "page": (number - 1) // PER_PAGE + 1})
    return redirect(f"{request.path}?{query}#segment-{number}")
