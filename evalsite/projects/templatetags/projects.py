"""Projects on pages that know nothing of them."""

from typing import Any

from django import template
from django.core.paginator import Paginator
from django.db.models import Count, Q

from assessments.texts.searching import contains
from assessments.views.home import PER_PAGE

from ..access import gifts, visible_projects

register = template.Library()


@register.inclusion_tag("projects/list.html", takes_context=True)
def project_list(context: Any) -> dict[str, Any]:
    request, query = context["request"], context["query"]
    projects = visible_projects(request.user).select_related("owner").order_by("-pk")
    projects = projects.filter(contains("name", query)) if query else projects
    counted = projects.annotate(size=Count("members", filter=Q(members__test_set__ready=True)))
    page = Paginator(counted, PER_PAGE).get_page(request.GET.get("projects_page"))
    return {"page": page, "query": query, "user": request.user, "has_test_sets": bool(context["test_sets"])}


@register.simple_tag
def projects_giving(shared: Any) -> list[Any]:
    """The shared projects through which leads have a test set or a campaign."""
    giving = gifts(type(shared), shared.pk, project__shared_with__isnull=False)
    return [] if giving is None else [*{one.project: None for one in giving.select_related("project")}]
