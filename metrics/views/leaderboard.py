"""The leaderboard, and the chart of a system's versions."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from assessments import access
from assessments.errors import InputError
from metrics.results.flags import checks_run, count_flags
from metrics.results.leaderboard import Leaderboard, leaderboard
from metrics.results.people import people
from metrics.runs import computing
from metrics.views.frame import choose_metric, chosen, find_test_set, render_tab
from metrics.views.runs import not_run, progress_of, still_offered


def _board(request: HttpRequest, pk: int) -> Leaderboard:
    baseline, domain = (request.GET.get(name, "").replace("\0", "") for name in ("baseline", "domain"))
    try:
        return leaderboard(find_test_set(request, pk), baseline, domain)
    except InputError as error:
        raise Http404(str(error)) from None


@require_safe
def test_set(request: HttpRequest, pk: int) -> HttpResponse:
    board = _board(request, pk)
    busy = any(cell.state.status == "pending" for cells in board.cells.values() for cell in cells.values())
    if "HX-Request" in request.headers and not busy:
        return HttpResponseClientRefresh()
    metric, columns = choose_metric(request, board.plan)
    key, cells = metric.key, board.cells[metric.key]
    names = sorted(cells, key=str.casefold) if request.GET.get("by") == "name" else board.ranked(key)
    if request.GET.get("reverse"):
        names.reverse()
    lacking = not_run(board.plan)
    return render_tab(
        request,
        "leaderboard",
        board.plan,
        board=board,
        busy=busy,
        metric=board.metrics[key],
        columns=columns,
        rows=[(name, [board.cells[one.key][name] for one in columns], cells[name]) for name in names],
        has_precisions=any("precisions" in cell.details for cell in cells.values()),
        gaps=_gaps(board),
        checks=checks_run(board.plan),
        flag_counts=count_flags(board, names),
        warning=board.warning(key),
        failed=_reasons(board, "failed"),
        impossible=_reasons(board, "impossible", {(key, name) for key, some, _ in lacking for name in some}),
        not_run=lacking,
        **progress_of(request, board.plan.test_set),
    )


def _reasons(
    board: Leaderboard, status: str, explained: Container[tuple[str, str]] = ()
) -> list[tuple[str, list[str]]]:
    """Each reason for a missing score once, with the metrics that it affects.

    `explained` has metrics and systems whose lack is stated elsewhere, which covers their combinations too.
    """
    labels: dict[str, dict[str, None]] = defaultdict(dict)
    for key, cells in board.cells.items():
        for name, cell in cells.items():
            if cell.state.status == status and not any(
                (leaf, name) in explained for leaf in cell.metric.leaves
            ):
                labels[cell.state.reason][board.metrics[key].label] = None
    return [(reason, list(affected)) for reason, affected in labels.items()]


@dataclass
class Gaps:
    """Of the metrics that leave segments out alike."""

    coverage: str
    reasons: dict[str, list[str]]  # with the systems under each
    labels: list[str] = field(default_factory=list)
    learned: list[str] = field(default_factory=list)  # those that a lead can run on the rest
    may_retry: bool = False


def _gaps(board: Leaderboard) -> list[Gaps]:
    alike: dict[str, Gaps] = {}
    offered = still_offered(board.plan)
    for key, cells in board.cells.items():
        reasons: dict[str, list[str]] = {}
        for name, cell in cells.items():
            if cell.estimate and cell.state.reason:
                reasons.setdefault(cell.state.reason, []).append(name)
        if coverage := board.coverage(key):
            gaps = alike.setdefault(f"{coverage}{reasons}", Gaps(coverage, reasons))
            gaps.labels.append(board.metrics[key].label)
            gaps.learned += [key] * (key in offered)
            gaps.may_retry |= bool(reasons) and key in board.plan.installed
    return list(alike.values())


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    found = find_test_set(request, pk)
    computing.retry(found)
    return redirect(found)


def _versions(request: HttpRequest, board: Leaderboard) -> dict[str, Any]:
    all_series = board.plan.series | {"": [system.name for system in board.plan.systems]}
    metric, columns = choose_metric(request, board.plan)
    series = chosen(request, "series", all_series)
    campaigns = access.visible_campaigns(request.user).filter(test_set=board.plan.test_set)
    return {
        "people": people(board, all_series[series], campaigns) if columns else [],
        "all_series": list(all_series),
        "series": series,
        "versions": all_series[series],
        "columns": columns,
        "metric": board.metrics[metric.key],
        "coverage": board.coverage(metric.key),
    }


@require_safe
def versions(request: HttpRequest, pk: int) -> HttpResponse:
    board = _board(request, pk)
    context = _versions(request, board)
    cells = board.cells[context["metric"].key]
    systems = {system.name: system for system in board.plan.systems}
    rows = [
        (systems[name], cells[name], [one.points.get(name) for one in context["people"]])
        for name in context["versions"]
    ]
    return render_tab(request, "versions", board.plan, board=board, rows=rows, **context)


@require_safe
def chart(request: HttpRequest, pk: int) -> HttpResponse:
    from metrics.charts import chart_response  # matplotlib would slow every command's start.
    from metrics.results.versions import versions_chart

    board = _board(request, pk)
    context = _versions(request, board)
    figure = versions_chart(board, context["metric"].key, context["versions"], context["people"])
    return chart_response(request, figure, f"{context['series'] or 'systems'}-{context['metric'].key}")
