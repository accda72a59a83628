"""Test sets with their systems and segments. To create one or add a system, see Uploads."""

from collections import defaultdict
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from assessments import access, models
from assessments.forms.people import ShareForm
from assessments.importing import deletion
from evalsite.studies.views import download

from ..bodies import NAMES_IN_QUERY, Confirmation, Input, checked, confirm_loss, ids_of, names_field
from ..paging import NameQuery, PageQuery, page, page_of
from ..routing import call


class TestSet(serializers.ModelSerializer):
    owner = serializers.CharField(allow_null=True)

    class Meta:
        model = models.TestSet
        fields = [
            *("id", "name", "source_language", "target_language"),
            *("segment_count", "has_texts", "owner", "created"),
        ]


class Translation(serializers.ModelSerializer):
    class Meta:
        model = models.Translation
        fields = ["id", "name", "series", "has_tags", "created"]


class Segment(serializers.ModelSerializer):
    references = serializers.DictField(child=serializers.CharField(), help_text="Texts by name.")
    systems = serializers.DictField(child=serializers.CharField(), help_text="Texts by name.")

    class Meta:
        model = models.Segment
        fields = ["number", "document", "domain", "label", "source", "references", "systems"]


class SegmentQuery(PageQuery):
    system = names_field(NAMES_IN_QUERY, required=False, help_text="Only these systems' translations.")


class Sharing(Input):
    shared_with = names_field(help_text="The usernames of leads.")


def visible(request: Request, pk: int) -> models.TestSet:
    return get_object_or_404(access.visible_test_sets(request.user), pk=pk)


def managed(request: Request, pk: int) -> models.TestSet:
    return get_object_or_404(access.managed_test_sets(request.user), pk=pk)


def sharing(shared: models.TestSet | models.Campaign, names: list[str] | None = None) -> dict[str, Any]:
    """With whom something is shared, after changing that to `names` if they are given."""
    if names is not None:
        offered: Any = ShareForm(instance=shared).fields["shared_with"]
        leads = ids_of(names, offered.queryset, "shared_with", by="username")
        checked(ShareForm({"shared_with": leads}, instance=shared)).save()
    return {"shared_with": sorted(shared.shared_with.values_list("username", flat=True))}


@call("GET", "test-sets/", query=NameQuery, returns=page_of(TestSet))
def list_test_sets(request: Request, **query: Any) -> Any:
    """List the test sets that you own or were given."""
    return page(request, access.visible_test_sets(request.user).select_related("owner"), **query)


@call("GET", "test-sets/<int:pk>/", returns=TestSet)
def get_test_set(request: Request, pk: int) -> Any:
    """Read a test set."""
    return visible(request, pk)


@call("DELETE", "test-sets/<int:pk>/", query=Confirmation)
def delete_test_set(request: Request, pk: int, judgments: int) -> None:
    """Delete a test set with its campaigns.

    If they hold judgments, the answer is 409 and says how many. Send that number to confirm.
    """
    test_set = managed(request, pk)
    confirm_loss(judgments, deletion.count_judgments(test_set))
    deletion.delete_test_set(test_set)


@call("GET", "test-sets/<int:pk>/systems/", query=NameQuery, returns=page_of(Translation))
def list_systems(request: Request, pk: int, **query: Any) -> Any:
    """List its systems."""
    return page(request, visible(request, pk).systems, **query)


@call("GET", "test-sets/<int:pk>/references/", query=NameQuery, returns=page_of(Translation))
def list_references(request: Request, pk: int, **query: Any) -> Any:
    """List its references."""
    return page(request, visible(request, pk).references, **query)


@call("GET", "test-sets/<int:pk>/segments/", query=SegmentQuery, returns=page_of(Segment))
def list_segments(request: Request, pk: int, system: list[str] | None = None, **query: Any) -> Any:
    """List its segments with their translations."""
    test_set = visible(request, pk)
    found = page(request, test_set.segments.all(), by="number", **query)
    chosen = test_set.translations.all()
    if system:
        chosen = test_set.references | chosen.filter(pk__in=ids_of(system, test_set.systems, "system"))
    texts = {text.pk: text for text in chosen}
    lines = models.Line.objects.filter(translation__in=texts, number__in=[s.number for s in found["results"]])
    named: dict[tuple[int, bool], dict[str, str]] = defaultdict(dict)
    for text_id, number, line in lines.order_by("translation").values_list("translation", "number", "text"):
        named[number, texts[text_id].is_reference][texts[text_id].name] = line
    for segment in found["results"]:
        segment.references, segment.systems = named[segment.number, True], named[segment.number, False]
    return found


@call("GET", "test-sets/<int:pk>/sharing/", returns=Sharing)
def get_test_set_sharing(request: Request, pk: int) -> Any:
    """See with whom it is shared."""
    return sharing(managed(request, pk))


@call("PUT", "test-sets/<int:pk>/sharing/", json=Sharing, returns=Sharing)
def share_test_set(request: Request, pk: int, shared_with: list[str]) -> Any:
    """Share it with exactly these leads."""
    return sharing(managed(request, pk), shared_with)


@call("GET", "test-sets/<int:pk>/study/", downloads=["application/zip"])
def export_study(request: Request, pk: int) -> Any:
    """Download the study archive, with the campaigns that you may see."""
    return download(visible(request, pk), request.user)
