"""Test sets with their systems and segments. To create one or add a system, see Uploads."""

from collections import defaultdict
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from assessments import access, models
from assessments.texts import changes, deletion, naming, searching
from evalsite.archive.views import download

from ..bodies import NAMES_IN_QUERY, Confirmation, Input, confirm_loss, named, names_field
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
    q = serializers.CharField(
        max_length=200, default="", help_text="A part of its id or of one of its texts."
    )
    segment_id = serializers.CharField(default="", help_text="Its `label`, or else its number.")


class TestSetChanges(Input):
    name = serializers.CharField(max_length=200, required=False)
    languages = serializers.CharField(max_length=71, required=False, help_text="Such as en-de.")


class Renaming(Input):
    name = serializers.CharField(max_length=200)


class Sharing(Input):
    shared_with = names_field(help_text="The usernames of leads.")


def visible(request: Request, pk: int) -> models.TestSet:
    return get_object_or_404(access.visible_test_sets(request.user), pk=pk)


def managed(request: Request, pk: int) -> models.TestSet:
    return get_object_or_404(access.managed_test_sets(request.user), pk=pk)


def sharing(shared: models.TestSet | models.Campaign, names: list[str] | None = None) -> dict[str, Any]:
    """With whom something is shared, after changing that to `names` if they are given."""
    if names is not None:
        shared.shared_with.set(named(names, access.possible_colleagues(shared), "shared_with"))
    return {"shared_with": sorted(shared.shared_with.values_list("username", flat=True))}


@call("GET", "test-sets/", query=NameQuery, returns=page_of(TestSet))
def list_test_sets(request: Request, **query: Any) -> Any:
    """List the test sets that you own or were given."""
    return page(request, access.visible_test_sets(request.user).select_related("owner"), **query)


@call("GET", "test-sets/<int:pk>/", returns=TestSet)
def get_test_set(request: Request, pk: int) -> Any:
    """Read a test set."""
    return visible(request, pk)


@call("PATCH", "test-sets/<int:pk>/", json=TestSetChanges, returns=TestSet)
def change_test_set(request: Request, pk: int, **values: str) -> Any:
    """Rename a test set, or correct its languages. With another target, the scores are computed again."""
    naming.correct(managed(request, pk), **values)
    return managed(request, pk)


@call("PATCH", "translations/<int:pk>/", json=Renaming, returns=Translation)
def rename_translation(request: Request, pk: int, name: str) -> Any:
    """Rename a system or a reference, by the id in its list. It keeps its scores and judgments."""
    translation = get_object_or_404(access.managed_translations(request.user), pk=pk)
    naming.rename_translation(translation, name)
    return translation


@call("DELETE", "test-sets/<int:pk>/", query=Confirmation)
def delete_test_set(request: Request, pk: int, judgments: int) -> None:
    """Delete a test set with its campaigns.

    If they hold judgments, the answer is 409 and says how many. Send that number to confirm.
    """
    test_set = managed(request, pk)
    confirm_loss(judgments, deletion.count_judgments(test_set, request.user))
    deletion.delete_test_set(test_set, request.user)


@call("DELETE", "translations/<int:pk>/", query=Confirmation)
def remove_translation(request: Request, pk: int, judgments: int) -> None:
    """Remove a system or a reference.

    If judgments go with it, the answer is 409 and says how many. Send that number to confirm.
    """
    translation = get_object_or_404(access.managed_translations(request.user), pk=pk)
    changes.remove(translation, judgments, request.user)


@call("GET", "test-sets/<int:pk>/systems/", query=NameQuery, returns=page_of(Translation))
def list_systems(request: Request, pk: int, **query: Any) -> Any:
    """List its systems."""
    return page(request, visible(request, pk).systems, **query)


@call("GET", "test-sets/<int:pk>/references/", query=NameQuery, returns=page_of(Translation))
def list_references(request: Request, pk: int, **query: Any) -> Any:
    """List its references."""
    return page(request, visible(request, pk).references, **query)


@call("GET", "test-sets/<int:pk>/segments/", query=SegmentQuery, returns=page_of(Segment))
def list_segments(
    request: Request, pk: int, q: str, segment_id: str, system: list[str] | None = None, **query: Any
) -> Any:
    """List or search its segments, with their translations."""
    test_set = visible(request, pk)
    chosen = test_set.translations.all()
    if system:
        chosen = test_set.references | chosen.filter(
            name__in=map(str, named(system, test_set.systems, "system"))
        )
    texts = {text.pk: text for text in chosen}
    found = page(
        request, searching.find_segments(test_set, segment_id, q, texts.values()), by="number", **query
    )
    lines = models.Line.objects.filter(translation__in=texts, number__in=[s.number for s in found["results"]])
    found_texts: dict[tuple[int, bool], dict[str, str]] = defaultdict(dict)
    for text_id, number, line in lines.order_by("translation").values_list("translation", "number", "text"):
        found_texts[number, texts[text_id].is_reference][texts[text_id].name] = line
    for segment in found["results"]:
        segment.references, segment.systems = (
            found_texts[segment.number, True],
            found_texts[segment.number, False],
        )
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
